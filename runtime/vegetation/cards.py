"""Tells a tree's leaves from its wood, and puts the leaves on a few flat cards."""

import math

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, Mesh, Part
from .rasters import Sheet, picture, sheet_of
from .soup import Rows, Soup, unit

MOST_CARDS = 98  # whose two sides fill a sheet of 14 by 14
CARD_SIDE = 48
_LEAVES_A_CARD = 12  # triangles, at the least
# As shares of the tree's size: a piece that is this short is a leaf, and one this thin a twig.
_LONGEST_LEAF, _THICKEST_TWIG = 0.1, 0.004
_BLADE_TRIANGLES, _LONGEST_BLADE = 5, 0.4  # a piece of so few may be longer, and still a leaf
_TURN_WEIGHT = 0.3  # lying crosswise to a card counts as being this far from it
_MARGIN = 1.1  # round each picture, so that its neighbours stay out of its mipmaps
_DRAWN = 1.02 / _MARGIN  # the share of a picture's side that its card has
_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


def leaves_of(part: Part, size: float) -> NDArray[np.bool_]:
    """Which triangles have holes, or are of small or thin pieces that hang together."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    mesh = part.mesh
    if part.material.alpha_mode != "OPAQUE":
        return np.ones(len(mesh.indices), bool)
    points, welded = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)
    a, b, c = welded.ravel()[mesh.indices].T
    edges = np.ones(2 * len(a), bool), (np.append(a, a), np.append(b, c))
    count, pieces = connected_components(coo_array(edges, (len(points),) * 2), directed=False)
    lows, highs = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(lows, pieces, points)
    np.maximum.at(highs, pieces, points)
    lengths = np.linalg.norm(highs - lows, axis=1)
    doubled = np.linalg.norm(np.cross(points[b] - points[a], points[c] - points[a]), axis=1)
    girths = np.bincount(pieces[a], doubled / 2, count) / np.maximum(lengths, 1e-20)
    is_blade = np.bincount(pieces[a], minlength=count) <= _BLADE_TRIANGLES
    is_short = lengths < np.where(is_blade, _LONGEST_BLADE, _LONGEST_LEAF) * size
    return (is_short | (girths < math.pi * _THICKEST_TWIG * size))[pieces[a]]


def cards_of(soup: Soup, leaves: Rows, size: float) -> tuple[Mesh, Sheet]:
    """Each leaf is on one card, near to it and nearly in its plane. Each side has a picture."""
    pictures, corners, normals = [], [], []
    groups = _grouped(soup, leaves, size)
    # The highest come first, as they hide the others from the sun and from the air.
    for group in sorted(groups, key=lambda each: -soup.corners[each, :, 1].mean()):
        middle, axes, half, flat = _laid_flat(soup, group)
        for turn in np.array([[1, 1, 1], [-1, 1, -1]], np.float32):
            pictures.append(picture(soup, group, flat * turn, CARD_SIDE))
            corners.append(middle + (_DRAWN * _QUAD * half[:2] * turn[:2]) @ axes[:2])
            normals.append(axes[2] * turn[2])
    columns = math.ceil(math.sqrt(count := len(pictures)))
    cells = np.stack(np.divmod(np.arange(count), columns)[::-1], axis=1)
    uvs = (cells[:, None] + _DRAWN * _QUAD / 2 + 0.5) / (columns, -(-count // columns))
    mesh = Mesh(
        quads(count),
        np.concatenate(corners, dtype=np.float32),
        np.repeat(normals, 4, axis=0).astype(np.float32),
        uvs={0: uvs.reshape(-1, 2).astype(np.float32)},
    )
    return mesh, sheet_of(pictures, columns)


def quads(count: int) -> NDArray[np.uint32]:
    """The triangles of vertices that come four by four, anticlockwise."""
    return (4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3).astype(np.uint32)


def _grouped(soup: Soup, leaves: Rows, size: float) -> list[Rows]:
    """By k-means, over where they are and which way they lie. Either side may be up."""
    from scipy.cluster.vq import vq

    # By their lengths, or the small leaves of a tree's tip would get no card of their own.
    lengths, normals = np.linalg.norm(soup.faces[leaves], axis=1) ** 0.5, unit(soup.faces[leaves])
    lie = (normals[:, :, None] * normals[:, None]).reshape(-1, 9) * _TURN_WEIGHT / math.sqrt(2)
    traits = np.hstack([soup.corners[leaves].mean(axis=1) / size, lie]).astype(np.float64)
    count = max(1, min(MOST_CARDS, len(leaves) // _LEAVES_A_CARD))
    evenly = (np.arange(count) + 0.5) / count * lengths.sum()
    means = traits[np.unique(np.cumsum(lengths).searchsorted(evenly).clip(max=len(leaves) - 1))]
    for _ in range(8):
        groups = np.unique(vq(traits, means)[0], return_inverse=True)[1]
        sums = np.stack([np.bincount(groups, each * lengths) for each in traits.T], axis=1)
        means = sums / np.bincount(groups, lengths)[:, None]
    groups = vq(traits, means)[0]
    return [leaves[groups == each] for each in np.unique(groups)]


def _laid_flat(soup: Soup, group: Rows) -> tuple[Floats, Floats, Floats, Floats]:
    """A card's middle, axes and half size, and its triangles' corners from -1 to 1 along those."""
    faces, corners = soup.faces[group], soup.corners[group]
    normal = np.linalg.eigh(faces.T @ unit(faces))[1][:, -1]
    # A leaf that slants to the card is made larger, so that it covers as much as it did.
    growth = np.abs(unit(faces) @ normal).clip(0.5) ** -0.5
    middles = corners.mean(axis=1, keepdims=True)
    corners = middles + (corners - middles) * growth[:, None, None]
    across = np.linalg.svd(normal[None])[2][1:]
    spread = corners.reshape(-1, 3) @ across.T
    right = np.linalg.eigh(np.cov(spread.T))[1][:, -1] @ across
    axes = np.array([right, np.cross(normal, right), normal], np.float32)
    along = corners @ axes.T
    low, high = along.min(axis=(0, 1)), along.max(axis=(0, 1))
    middle, half = (low + high) / 2, np.maximum((high - low) / 2 * _MARGIN, 1e-9)
    middle[2] = np.average(along[..., 2].mean(axis=1), weights=np.linalg.norm(faces, axis=1))
    return middle @ axes, axes, half, ((along - middle) / half).astype(np.float32)
