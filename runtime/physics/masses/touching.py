"""Who touched whom in one tick. It stays in arrays until somebody asks."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...maths import Vec3
from ...protocols import Contact
from .columns import BLOW, NORMAL, TOUCH
from .grid import Ints
from .table import AN_OBJECT

# A point, a normal and an impulse, by one side's number and the other's path.
_Found = dict[tuple[int, str], tuple[Vec3, Vec3, float]]


def path_of(path: str, number: int) -> str:
    """That of an object, or of one in the swarm at a path."""
    return path if number == AN_OBJECT else f"{path}#{number}"


@dataclass
class Touches:
    """Each row of `ends` has an index in `paths` and a number in a swarm, for either side."""

    paths: list[str] = field(default_factory=list)
    ends: Ints = field(default_factory=lambda: np.empty((0, 4), np.int32))
    # The point, the normal towards the first side, and the impulse.
    details: NDArray[np.float32] = field(default_factory=lambda: np.empty((0, TOUCH), np.float32))

    def __post_init__(self) -> None:
        self._indices = {path: index for index, path in enumerate(self.paths)}
        self._asked: dict[tuple[str, int | None], _Found] = {}  # it is asked again as `before`

    def of(self, path: str, number: int | None) -> _Found:
        """Of several between the same two, the hardest gives the point, and the impulses add."""
        if (index := self._indices.get(path)) is None:
            return {}
        if (found := self._asked.get((path, number))) is None:
            found = self._asked[path, number] = {}
            for (_, own, whose, which), each in zip(*self._rows(index, number), strict=True):
                key = own, path_of(self.paths[whose], which)
                earlier = found[key][2] if key in found else 0.0
                found[key] = Vec3(*each[:3]), Vec3(*each[3:6]), each[BLOW] + earlier
        return found

    def _rows(self, index: int, number: int | None) -> tuple[list[list[int]], list[list[float]]]:
        """The ends and the details as one side sees them, the gentlest first."""
        whose, which = self.ends[:, 0::2], self.ends[:, 1::2]
        is_own = which != AN_OBJECT if number is None else which == number
        rows, sides = np.nonzero((whose == index) & is_own)
        ends, details, is_second = self.ends[rows], self.details[rows], sides == 1
        ends[is_second] = ends[is_second][:, (2, 3, 0, 1)]
        details[is_second, NORMAL : NORMAL + 3] *= -1
        order = details[:, BLOW].argsort(kind="stable")
        return ends[order].tolist(), details[order].tolist()


def contacts_of(
    path: str, number: int | None, before: Touches, now: Touches
) -> list[tuple[int, Contact]]:
    """Those of an object, of one in a swarm, or with None of all in it. Each follows its number."""
    old, new = before.of(path, number), now.of(path, number)
    found = [(k[0], Contact("stay" if k in old else "enter", k[1], *v)) for k, v in new.items()]
    return found + [(k[0], Contact("leave", k[1], *old[k][:2], 0.0)) for k in old if k not in new]
