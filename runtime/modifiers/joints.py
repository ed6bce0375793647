"""Modifiers whose target is a joint of an animated model. Only a game that has some loads this."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..crowds.kernels import kernel
from ..maths import Vec3, from_euler
from ..world import GameObject
from .columns import Columns, inverse, product, rotated
from .motions import OFFSET, RUNNING, STAGE
from .parts import Anchor
from .ties import Tie

if TYPE_CHECKING:
    from ..animation.system import Animations
    from ..scene_world import SceneWorld

_OFFSET_AT = OFFSET.start
_Vector = tuple[float, float, float]


class Joints:
    """One joint of each of some targets, while all their objects keep their rows."""

    def __init__(
        self, world: "SceneWorld", ties: Sequence[Tie], targets: Sequence[GameObject]
    ) -> None:
        self._world, self._ties = world, ties
        animations: Animations = world._systems["animation"]
        joint = ties[0].joint
        try:
            self.reader = animations.reader(targets, joint)
        except LookupError as error:
            has_it = [animations.has_joint(each, joint) for each in targets]
            raise LookupError(f"{ties[has_it.index(False)].path!r}: {error}") from None
        self._own = np.array([tie.thing.index for tie in ties], np.intp)
        slots, rows = [tie.slot for tie in ties], [each.index for each in targets]
        self._rows = np.array([self._own, rows, slots], np.intp).T.copy()
        part = ties[0].part
        turn = from_euler(Vec3(part.rotation if isinstance(part, Anchor) else 0))
        self._turn = np.array([turn.x, turn.y, turn.z, turn.w, "rotation" in part.writes], float)

    def poses(self) -> list[Columns]:
        """Each joint in its object's space, as the pose of a child that isn't scaled."""
        return [
            [*matrix[:3, 3].tolist(), *_rotation_of(matrix), 1.0, 1.0, 1.0]
            for matrix in self.reader.matrices(1.0).astype(float)
        ]

    def carry(self, table: Any) -> list[Tie]:
        """Puts anchors' objects on their joints, and gives those that weren't yet under way."""
        is_new = self._place(table, 1.0)
        self._world._moved_rows.add_all(self._own)
        self._outdate()
        return [tie for tie in self._ties if table[tie.slot, STAGE] != RUNNING] if is_new else []

    @contextmanager
    def carried_at(self, table: Any, share: float) -> Iterator[None]:
        """For a picture between ticks: a joint goes along an arc, and an object along a chord."""
        world, own = self._world, self._own
        before, after = world._before[own], world.poses[own]
        try:
            self._place(table, share)
            world._before[own] = world.poses[own]
            yield
        finally:
            world._before[own], world.poses[own] = before, after

    @contextmanager
    def drawn_at(self, table: Any, share: float) -> Iterator[None]:
        """For a picture of anchors that are off, whose objects the world has elsewhere."""
        try:
            with self.carried_at(table, share):
                self._outdate()
                yield
        finally:
            self._outdate()

    def _outdate(self) -> None:
        self._world._reshaped[self._own] = True
        self._world._stale_rows.add_all(self._own)

    def _place(self, table: Any, share: float) -> bool:
        world, joints = self._world, self.reader.matrices(share)
        tree = world._before, world.poses, world._parents
        return _anchor(joints, *tree, self._rows, table, self._turn, share)


@kernel
def _anchor(
    joints: Any,
    before: Any,
    poses: Any,
    parents: Any,
    rows: Any,
    table: Any,
    turn: Any,
    share: float,
) -> bool:
    """`rows` has each one's object, target and slot. `turn` ends with whether it turns at all."""
    is_new = False
    for n in range(len(rows)):
        own, above, slot = rows[n, 0], rows[n, 1], rows[n, 2]
        is_new |= table[slot, STAGE] != RUNNING
        at, joint = _OFFSET_AT, joints[n]
        rotation = _rotation_of(joint)
        x, y, z = rotated(rotation, (table[slot, at], table[slot, at + 1], table[slot, at + 2]))
        x, y, z = x + joint[0, 3], y + joint[1, 3], z + joint[2, 3]
        rotation = product(rotation, (turn[0], turn[1], turn[2], turn[3]))
        while above >= 0:
            (a, b, c), spin, (u, v, w) = _blended(before, poses, above, share)
            x, y, z = rotated(spin, (x * u, y * v, z * w))
            rotation = product(spin, _mirrored(rotation, u, v, w))
            x, y, z, above = x + a, y + b, z + c, parents[above]
        inner = -1  # then down through its own ancestors, the outermost first
        while inner != parents[own]:
            above = parents[own]
            while parents[above] != inner:
                above = parents[above]
            (a, b, c), spin, (u, v, w) = _blended(before, poses, above, share)
            x, y, z = rotated(inverse(spin), (x - a, y - b, z - c))
            x, y, z = x / u if u else x, y / v if v else y, z / w if w else z
            rotation, inner = _mirrored(product(inverse(spin), rotation), u, v, w), above
        poses[own, 0], poses[own, 1], poses[own, 2] = x, y, z
        if turn[4]:
            poses[own, 3], poses[own, 4], poses[own, 5], poses[own, 6] = _unit(rotation)
    return is_new


def _blended(before: Any, after: Any, row: int, share: float) -> tuple[_Vector, Columns, _Vector]:
    """As `world.transforms.blend` gives it."""
    a, b, rest = before[row], after[row], 1 - share
    way = -rest if a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6] < 0 else rest
    x, y = a[3] * way + b[3] * share, a[4] * way + b[4] * share
    z, w = a[5] * way + b[5] * share, a[6] * way + b[6] * share
    return (
        (a[0] * rest + b[0] * share, a[1] * rest + b[1] * share, a[2] * rest + b[2] * share),
        _unit((x, y, z, w)),
        (a[7] * rest + b[7] * share, a[8] * rest + b[8] * share, a[9] * rest + b[9] * share),
    )


def _mirrored(rotation: Columns, u: float, v: float, w: float) -> Columns:
    """Through a scale's signs. As in `_rotation_of`, its Y and Z go where the mirror puts them."""
    x, y, z, s = rotation
    if (u < 0) ^ (v < 0) ^ (w < 0):
        y, z = -y, -z
    up, ahead = 1.0 * (v < 0), 1.0 * (w < 0)
    half_turn = up * ahead, (1 - up) * ahead, up * (1 - ahead), (1 - up) * (1 - ahead)
    return product(half_turn, (x, y, z, s))


def _rotation_of(m: Any) -> Columns:
    """Of a matrix that may be scaled. Its Y and Z decide, so a mirrored one has its X turned."""
    yx, yy, yz, _ = _unit((m[0, 1] + 0.0, m[1, 1] + 0.0, m[2, 1] + 0.0, 0.0))
    zx, zy, zz, _ = _unit((m[0, 2] + 0.0, m[1, 2] + 0.0, m[2, 2] + 0.0, 0.0))
    xx, xy, xz = yy * zz - yz * zy, yz * zx - yx * zz, yx * zy - yy * zx
    if xx + yy + zz >= 0:
        return _unit((yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz))
    if xx >= yy and xx >= zz:
        return _unit((1 + xx - yy - zz, xy + yx, zx + xz, yz - zy))
    if yy >= zz:
        return _unit((xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz))
    return _unit((zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx))


def _unit(parts: Columns) -> Columns:
    x, y, z, w = parts
    size = math.sqrt(x * x + y * y + z * z + w * w)
    size = size if size else 1.0  # an axis that is scaled to nothing
    return x / size, y / size, z / size, w / size
