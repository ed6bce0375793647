"""Who touched whom in one tick. It stays in arrays until somebody asks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...maths import Vec3
from ...protocols import Contact
from .columns import TOUCH
from .grid import Ints
from .table import AN_OBJECT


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

    def of(self, path: str, number: int) -> dict[str, tuple[Vec3, Vec3, float]]:
        """By the other's path. Of several, the hardest gives the point, and the impulses add."""
        found: dict[str, tuple[Vec3, Vec3, float]] = {}
        for impulse, other, point, normal in sorted(self._each(path, number), key=lambda e: e[0]):
            found[other] = point, normal, impulse + (found[other][2] if other in found else 0)
        return found

    def _each(self, path: str, number: int) -> Iterator[tuple[float, str, Vec3, Vec3]]:
        if (index := self._indices.get(path)) is None:
            return
        for own, theirs, sign in (0, 2, 1), (2, 0, -1):
            rows = (self.ends[:, own] == index) & (self.ends[:, own + 1] == number)
            others = self.ends[rows, theirs : theirs + 2].tolist()
            for (whose, which), each in zip(others, self.details[rows].tolist(), strict=True):
                other = path_of(self.paths[whose], which)
                yield each[6], other, Vec3(each[:3]), Vec3(each[3:6]) * sign


def contacts_of(path: str, number: int, before: Touches, now: Touches) -> list[Contact]:
    """Those of an object, or of one in a swarm."""
    old, new = before.of(path, number), now.of(path, number)
    return [
        *(Contact("stay" if other in old else "enter", other, *new[other]) for other in new),
        *(Contact("leave", other, *old[other][:2], 0.0) for other in old if other not in new),
    ]
