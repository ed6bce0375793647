"""Values that lie over one object's pose: a keyed clip's tracks, or a morph that logic sets."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..assets.clips import COLUMNS
from ..spelling import nearest
from .poses import Body, Pose, blend

Part = Literal["position", "rotation", "scale", "weight"]
_SIZES = {"position": 3, "rotation": 4, "scale": 3, "weight": 1}


class Laid(NamedTuple):
    """One value, and how much of the pose beneath it covers."""

    value: tuple[float, ...]
    weight: float


_Table = dict[tuple[str, Part], Laid]  # by the rig's own names


class Overlay:
    """It remembers what it was as the last tick began, for pictures between ticks."""

    def __init__(self, values: _Table | None = None) -> None:
        self.values: _Table = values or {}
        self._before: _Table = {}
        self._changed_in = -1

    def change(self, tick: int) -> _Table:
        """`values`, which are about to be written to."""
        if tick != self._changed_in:
            self._before, self._changed_in = dict(self.values), tick
        return self.values

    def is_needed(self, tick: int) -> bool:
        """Whether it holds anything, or did when the last tick began."""
        return bool(self.values) or tick == self._changed_in

    def cover(self, pose: Pose, row: int, tick: int, share: float) -> None:
        """Changes one row of a pose in place."""
        own = Pose(pose.body, pose.joints[row : row + 1], pose.morphs[row : row + 1])
        found = _covered(own, self.values)
        if share < 1 and tick == self._changed_in:
            found = blend(_covered(own, self._before), found, share)
        own.joints[:], own.morphs[:] = found.joints, found.morphs


def name_in(body: Body, name: str, part: Part) -> str:
    """A joint's or a morph's name as its rig has it. Raises `LookupError`."""
    if part != "weight":
        return body.skeleton.names[body.joint(name)]
    if name not in (names := body.rig.morphs.names):
        hint = f": did you mean {close!r}?" if (close := nearest(name, names)) else ""
        raise LookupError(f"the model has no morph {name!r}{hint}")
    return name


def checked(part: Part, value: float | Sequence[float], weight: float) -> Laid:
    """Raises `ValueError`."""
    numbers = tuple(map(float, np.ravel(value)))
    is_sound = len(numbers) == _SIZES.get(part) and math.isfinite(sum(numbers) + weight)
    if not is_sound or (part == "rotation" and not any(numbers)):
        raise ValueError(f"a {part} can't be {value}, at a weight of {weight}")
    return Laid(numbers, min(max(float(weight), 0.0), 1.0))


def value_in(pose: Pose, row: int, name: str, part: Part) -> np.ndarray | None:
    """A view of the numbers, if the pose has that joint or morph."""
    body = pose.body
    if part == "weight":
        names = body.rig.morphs.names[: pose.morphs.shape[1]]
        return pose.morphs[row, names.index(name) :][:1] if name in names else None
    place = body.places[body.skeleton.numbers.get(name, -1)]
    return pose.joints[row, place, COLUMNS[part]] if place >= 0 else None


def _covered(pose: Pose, values: _Table) -> Pose:
    found = Pose(pose.body, pose.joints.copy(), pose.morphs.copy())
    for (name, part), (value, weight) in values.items():
        if (own := value_in(found, 0, name, part)) is None:
            continue
        is_turn = part == "rotation"
        way = -1 if is_turn and np.dot(own, value) < 0 else 1
        mixed = own * (1 - weight) + np.multiply(value, weight * way)
        own[:] = mixed / math.hypot(*mixed) if is_turn else mixed
    return found
