"""The colliders near strolling characters, as boxes that a kernel can read."""

import math
from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
import rapier3d as rapier

from ...maths import Vec3
from .assembly import Assembly
from .clearance import BOUND, BOX, CENTRE, HALF
from .conversions import pose_numbers
from .patches import patches_of
from .records import Body, Solid
from .strolling import FARTHEST

_CELL, _COMPILED_CELL = 6.0, 10.0  # metres along a side. A larger one lasts longer, and lists more
_SLACK = 0.1  # metres, by which searches are wider than they must be

Corner = tuple[float, float, float]
Run = tuple[int, int]


class Table:
    """Rows of numbers: an array for compiled code, or lists, which plain Python reads faster."""

    def __init__(self, width: int, is_compiled: bool) -> None:
        self.cells: Any = np.zeros((64, width)) if is_compiled else []
        self.count = 0

    def extend(self, rows: Sequence[list[float]]) -> Run:
        """Gives where they start and end."""
        start, self.count = self.count, self.count + len(rows)
        if isinstance(self.cells, list):
            self.cells += rows
        elif rows:
            if self.count > len(self.cells):
                self.cells = np.resize(self.cells, (2 * self.count, self.cells.shape[1]))
            self.cells[start : self.count] = rows
        return start, self.count


class Surroundings:
    """It learns a cell of space when a walker first needs it, and holds for one revision."""

    def __init__(
        self, assembly: Assembly, walkers: Container[Body | None], size: float, is_compiled: bool
    ) -> None:
        """The `walkers` get no boxes. None is higher or wider than `size`."""
        self._assembly, self._walkers, self._size = assembly, walkers, size
        self.boxes, self.lists = Table(BOX, is_compiled), Table(1, is_compiled)
        self._side = _COMPILED_CELL if is_compiled else _CELL
        self.moving: Run = 0, 0
        self._rows: dict[Solid, int] = {}
        self._patch_rows: dict[Solid, dict[int, int]] = {}
        self._grounds: dict[str, int] = {}
        self._cells: dict[Corner, Run] = {}
        self._awake: Sequence[Body] = ()
        self._movers: list[Solid] = []

    def row_of(self, solid: Solid) -> int:
        """Among the boxes."""
        if solid not in self._rows:
            self._rows[solid], _ = self.boxes.extend([self._box(solid)])
        return self._rows[solid]

    def ground_row(self, path: str) -> int:
        """That, for a fixed collider that is a box, or else -1."""
        if path not in self._grounds:
            solid = self._assembly.solid_named(path)
            is_flat = solid and solid.is_fixed and solid.form.shape == "box"
            self._grounds[path] = self.row_of(solid) if solid and is_flat else -1
        return self._grounds[path]

    def _box(self, solid: Solid) -> list[float]:
        if shape := solid.rounded_box:
            return [*pose_numbers(solid.collider.position), *shape, *_bits(solid)]
        bounds = solid.collider.compute_aabb()
        return _unturned(solid, bounds.center.to_tuple(), bounds.half_extents.to_tuple())

    def _rows_within(self, solid: Solid, region: rapier.Aabb) -> list[int]:
        if (patches := patches_of(solid)) is None:
            return [self.row_of(solid)]
        (centres, halves), rows = patches, self._patch_rows.setdefault(solid, {})
        gaps = np.abs(centres - region.center.to_tuple()) - halves
        near = np.flatnonzero((gaps <= region.half_extents.to_tuple()).all(axis=1)).tolist()
        for each in near:
            if each not in rows:
                box = _unturned(solid, centres[each].tolist(), halves[each].tolist())
                rows[each], _ = self.boxes.extend([box])
        return [rows[each] for each in near]

    def cell_round(self, point: Vec3) -> tuple[float, ...]:
        """A cell's corner and side, and the run of the boxes that a walker in it could come near.

        Cells overlap by half, so that nobody paces to and fro between two.
        """
        half = self._side / 2
        x, y, z = (round(each / half) * half - half for each in point)
        corner = x, y, z
        if corner not in self._cells:
            found, region = list[rapier.ColliderHandle](), self._round(corner)
            self._assembly.queries.intersect_aabb_conservative(region, found.append)
            solids = map(self._assembly.solid_at.__getitem__, found)
            rows = (self._rows_within(e, region) for e in solids if e.body not in self._walkers)
            self._cells[corner] = self.lists.extend([[row] for each in rows for row in each])
        return *corner, self._side, *self._cells[corner]

    def _round(self, corner: Corner) -> rapier.Aabb:
        (x, y, z), beside = corner, self._size / 2 + FARTHEST + _SLACK
        across = self._side + beside
        far = x + across, y + self._size + across, z + across
        return rapier.Aabb((x - beside, y - beside, z - beside), far)

    def catch_up(self, awake: Sequence[Body]) -> bool:
        """Follows the bodies through a step. Says whether cells have been forgotten."""
        stopped: list[Solid] = []
        if awake is not self._awake:
            movers = [each for body in awake if body not in self._walkers for each in body.solids]
            if movers != self._movers:
                stopped = list(set(self._movers).difference(movers))
                self.moving = self.lists.extend([[self.row_of(each)] for each in movers])
            self._awake, self._movers = awake, movers
        for solid in self._movers + stopped:
            box = self.boxes.cells[self._rows[solid]]
            if solid.rounded_box:
                box[CENTRE:HALF] = pose_numbers(solid.collider.position)
            else:
                box[:] = self._box(solid)
        for solid in stopped:  # it may have come to rest in cells that don't list it
            self._forget_near(self.boxes.cells[self._rows[solid]])
        return bool(stopped)

    def look_again(self, solids: Iterable[Solid]) -> None:
        """At some that have been moved, scaled or switched by anything but a step."""
        for solid in solids:
            if self._patch_rows.pop(solid, None) is not None or patches_of(solid):
                self._cells.clear()
            row = self.row_of(solid)
            box = self.boxes.cells[row]
            box[:] = self._box(solid)
            self._forget_near(box)

    def _forget_near(self, box: Any) -> None:
        centre, bound = box[CENTRE : CENTRE + 3], box[BOUND]
        x, y, z = (float(each) - self._side / 2 for each in centre)
        span = float(bound) + self._side / 2 + 1.5 * self._size + FARTHEST + _SLACK
        self._cells = {
            corner: run
            for corner, run in self._cells.items()
            if max(abs(corner[0] - x), abs(corner[1] - y), abs(corner[2] - z)) > span
        }


def _bits(solid: Solid) -> tuple[float, float]:
    groups = solid.collider.collision_groups
    return float(groups.memberships.bits), float(groups.filter.bits)


def _unturned(solid: Solid, centre: Sequence[float], half: Sequence[float]) -> list[float]:
    return [*centre, 0.0, 0.0, 0.0, 1.0, *half, 0.0, math.hypot(*half), *_bits(solid)]
