"""Pictures of a whole tree from all round and above, and the planes that show them.

The two portraits_*.glsl read them, and must agree on each figure here.
"""

import math
from typing import NamedTuple

import numpy as np

from ..assets.model import Floats, Mesh
from .cards import quads
from .rasters import Sheet, picture, sheet_of
from .soup import Soup

PORTRAIT_SIDE = 128
_BEARINGS, _RINGS, _COLUMNS = 8, 3, 5  # at 0°, 30° and 60° up. The last picture is from the top
_MARGIN = 1.06
_SLACK = 0.08  # round an outline: for mipmaps' blur, and for views between two rings
_QUAD = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)


class Figure(NamedTuple):
    """An upright cylinder round a tree, with a margin. Its axis is the trunk's."""

    middle: tuple[float, float, float]
    radius: float
    half_height: float

    @classmethod
    def round(cls, points: Floats) -> "Figure":
        """The trunk is taken to rise from the origin, if that is under the tree."""
        low, high = points.min(axis=0), points.max(axis=0)
        x, y, z = ((low + high) / 2).tolist()
        if (low[::2] <= 0).all() and (high[::2] >= 0).all():
            x = z = 0.0
        radius = float(np.hypot(points[:, 0] - x, points[:, 2] - z).max())
        least = max(radius, float(high[1]) - y, 1e-6) / 1000
        return cls(
            (x, y, z), max(radius, least) * _MARGIN, max(float(high[1]) - y, least) * _MARGIN
        )

    @property
    def size(self) -> float:
        """The tree's height or its width, whichever is more."""
        return 2 * max(self.radius, self.half_height) / _MARGIN


def portraits_of(soup: Soup, figure: Figure) -> Sheet:
    """Each is seen from far away."""
    ways = [(ring, bearing) for ring in range(_RINGS) for bearing in range(_BEARINGS)]
    corners, every = (
        soup.corners - np.array(figure.middle, np.float32),
        np.arange(len(soup.corners)),
    )
    pictures = []
    for ring, bearing in [*ways, (_RINGS, 0)]:
        rise = math.pi / 2 * ring / _RINGS
        tall = figure.half_height * math.cos(rise) + figure.radius * math.sin(rise)
        half = figure.radius, tall, math.hypot(figure.radius, figure.half_height)
        axes = _axes(2 * math.pi * bearing / _BEARINGS, rise) / np.array(half, np.float32)[:, None]
        pictures.append(
            picture(soup, every, np.asarray(corners @ axes.T, np.float32), PORTRAIT_SIDE)
        )
    return sheet_of(pictures, _COLUMNS)


def outlines_of(sheet: Sheet) -> list[tuple[float, ...]]:
    """For each ring, the least trapezium round its portraits, since empty pixels take time too.

    Each is a bottom, a top, and the half widths there, from -1 to 1.
    """
    cover = sheet.color[..., 3].reshape(-1, PORTRAIT_SIDE, _COLUMNS, PORTRAIT_SIDE)
    cells = cover.swapaxes(1, 2).reshape(-1, PORTRAIT_SIDE, PORTRAIT_SIDE) > 0
    along, slopes = np.linspace(-1, 1, PORTRAIT_SIDE), np.linspace(-1, 1, 41)[:, None]
    outlines: list[tuple[float, ...]] = []
    for ring in range(_RINGS):
        widths = (cells[ring * _BEARINGS :][:_BEARINGS].any(axis=0) * np.abs(along)).max(axis=1)
        rows = np.flatnonzero(widths) if widths.any() else np.arange(PORTRAIT_SIDE)
        low, high = float(along[rows[0]]) - _SLACK, float(along[rows[-1]]) + _SLACK
        middles = (widths[rows] - slopes * (along[rows] - (low + high) / 2)).max(axis=1) + _SLACK
        middle, flare = middles.min(), slopes[middles.argmin(), 0] * (high - low) / 2
        outlines.append((low, high, max(middle - flare, 0), max(middle + flare, 0)))
    return [*outlines, (-1, 1, 1, 1)]  # the view from the top turns any way


def crossed_planes(figure: Figure) -> Mesh:
    """Four upright planes, with a face on each side, and a level one."""
    turns = [(2 * math.pi * each / _BEARINGS, 0.0) for each in range(_BEARINGS)]
    return _planes(figure, [*turns, (0.0, math.pi / 2)])


def billboard(figure: Figure) -> Mesh:
    """One plane, which its shader turns."""
    return _planes(figure, [(0.0, 0.0)])


def _planes(figure: Figure, turns: list[tuple[float, float]]) -> Mesh:
    axes = np.array([_axes(*each) for each in turns])
    half = figure.radius, figure.half_height, figure.radius
    positions = (_QUAD @ axes[:, :2]) * half + figure.middle
    normals, uvs = np.repeat(axes[:, 2], 4, axis=0), np.tile(_QUAD, (len(turns), 1))
    return Mesh(quads(len(turns)), positions.reshape(-1, 3).astype("f4"), normals, uvs={0: uvs})


def _axes(bearing: float, rise: float) -> Floats:
    """A picture's right and up, and the way to its viewer."""
    right = np.array([math.cos(bearing), 0, -math.sin(bearing)])
    toward = np.cross(right, (0, 1, 0)) * math.cos(rise) + (0, math.sin(rise), 0)
    return np.array([right, np.cross(toward, right), toward], np.float32)
