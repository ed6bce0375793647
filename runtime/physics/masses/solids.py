"""Cuts the scene's colliders into convex pieces, as the kernels read them."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from pyglm import glm

from ...world import World
from ..fields import Doubles
from ..frames import frame_of
from .columns import AXES, CENTRE, CORNERS, HALF_SIZE, PIECE, ROUNDING, TRIANGLE
from .grid import Ints

if TYPE_CHECKING:
    from ..rigid.forms import Form
    from ..rigid.records import Solid

_MOST_SHEAR = 1e-4


def has_triangles(form: "Form") -> bool:
    """Whether it is a hull, a mesh or a height field. Each of the others is one piece."""
    return form.surface is not None or form.heights is not None


@functools.lru_cache(maxsize=64)
def _triangles(form: "Form") -> Doubles:
    """Their (n, 3, 3) corners, in its collider's space."""
    if form.heights is None:
        assert form.surface
        return form.surface.points.astype(float)[form.surface.triangles] + np.array(form.centre)
    rows, columns = form.heights.shape
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, columns), np.linspace(-0.5, 0.5, rows))
    grid = np.stack([x, form.heights, z], axis=2) * np.array(form.size) + np.array(form.centre)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    # Each cell is split as rapier splits it.
    return np.stack([a, b, c, b, d, c], axis=2, dtype=np.float64).reshape(-1, 3, 3)


class Solids:
    """Some colliders, which stay the same but for their poses."""

    def __init__(self, solids: Sequence["Solid"], numbers: Sequence[int]) -> None:
        """`numbers` picks them out."""
        self.numbers = np.array(numbers, np.int32)
        self.solids = [solids[each] for each in numbers]
        forms = [each.form for each in self.solids]
        self._is_round = np.array([each.shape in ("sphere", "capsule") for each in forms], bool)
        self._is_plain = np.array([not has_triangles(each) for each in forms], bool)
        self._centres, self._halves = (
            np.array([*map(_bounds, forms)]).reshape(-1, 2, 3).swapaxes(0, 1)
        )
        self.most_pieces = sum(len(_triangles(f)) if has_triangles(f) else 1 for f in forms)

    def matrices(self, world: World) -> Doubles:
        """The top three rows of each one's."""
        return world.matrices()[[each.thing.index for each in self.solids], :3].astype(float)

    def boxes(self, matrices: Doubles) -> Doubles:
        """The lowest and the highest corner of each one's bounds."""
        return _boxes(_placed(matrices, self._centres), np.abs(matrices[:, :, :3]), self._halves)

    def pieces(self, matrices: Doubles, chosen: np.ndarray) -> tuple[Doubles, Doubles, Ints]:
        """Those of some of them, with each piece's bounds and the number of its collider."""
        plain = np.flatnonzero(chosen & self._is_plain)
        found = [(*self._plain_pieces(matrices[plain], plain), self.numbers[plain])]
        for index in np.flatnonzero(chosen & ~self._is_plain):
            pieces, boxes = _triangle_pieces(_triangles(self.solids[index].form), matrices[index])
            found.append((pieces, boxes, self.numbers[index].repeat(len(pieces))))
        pieces, boxes, numbers = map(np.concatenate, zip(*found, strict=True))
        return pieces, boxes, numbers

    def _plain_pieces(self, matrices: Doubles, indices: np.ndarray) -> tuple[Doubles, Doubles]:
        scales = np.sqrt((matrices[:, :, :3] ** 2).sum(axis=1))
        axes = matrices[:, :, :3].swapaxes(1, 2) / np.maximum(scales, 1e-300)[:, :, None]
        shear = np.abs(np.einsum("nij,nkj->nik", axes, axes) - np.eye(3)).max(axis=(1, 2))
        for row in np.flatnonzero(shear > _MOST_SHEAR):  # it stays square, as rapier has it
            rotation = glm.dquat(frame_of(self.solids[indices[row]].thing).rotation)
            axes[row] = glm.mat3_cast(glm.normalize(rotation)).to_list()
        centres, halves = _placed(matrices, self._centres[indices]), self._halves[indices] * scales
        pieces = np.empty((len(indices), PIECE))
        pieces[:, ROUNDING] = rounding = halves.min(axis=1) * self._is_round[indices]
        pieces[:, CENTRE : CENTRE + 3], pieces[:, AXES : AXES + 9] = centres, axes.reshape(-1, 9)
        pieces[:, HALF_SIZE : HALF_SIZE + 3] = halves - rounding[:, None]
        return pieces, _boxes(centres, np.abs(axes).swapaxes(1, 2), halves)


def _bounds(form: "Form") -> tuple[Doubles, Doubles]:
    """Their centre and half their size."""
    if not has_triangles(form):
        return np.array(form.centre, float), np.array(form.size, float) / 2
    corners = _triangles(form).reshape(-1, 3)
    low, high = corners.min(axis=0), corners.max(axis=0)
    return (high + low) / 2, (high - low) / 2


def _placed(matrices: Doubles, points: Doubles) -> Doubles:
    return np.einsum("nij,nj->ni", matrices[:, :, :3], points) + matrices[:, :, 3]


def _boxes(centres: Doubles, spans: Doubles, halves: Doubles) -> Doubles:
    reach = np.einsum("nij,nj->ni", spans, halves)
    return np.concatenate([centres - reach, centres + reach], axis=1)


def _triangle_pieces(triangles: Doubles, matrix: Doubles) -> tuple[Doubles, Doubles]:
    a, b, c = np.einsum("ij,tcj->cti", matrix[:, :3], triangles) + matrix[:, 3]
    has_area = (np.cross(b - a, c - a) ** 2).sum(axis=1) > 1e-30
    a, b, c = a[has_area], b[has_area], c[has_area]
    pieces = np.zeros((len(a), PIECE))
    pieces[:, CORNERS : CORNERS + 9], pieces[:, ROUNDING] = np.concatenate([a, b, c], 1), TRIANGLE
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    return pieces, np.concatenate([low, high], axis=1)
