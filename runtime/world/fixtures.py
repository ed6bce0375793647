"""Frozen data that a scene hangs on an object for render passes: a mirror, a probe, some fog."""

import operator
from collections.abc import Sequence
from itertools import compress
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from .looks import Look
from .searching import Rows
from .transforms import Floats
from .world import World

Data = TypeVar("Data")


class Fixture(NamedTuple, Generic[Data]):
    """What `place.add(fixture=data)` made, as a view has it while it shows."""

    data: Data
    pose: glm.mat4  # from its own space to the world
    path: str = ""
    tint: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # with its ancestors'

    @property
    def parent_tag(self) -> str:
        """A tag that its parent has for `Objects` queries, if that has a model."""
        return _tags_of(self.path)[0]

    @property
    def family_tag(self) -> str:
        """Likewise, but all that is below the parent has it too."""
        return _tags_of(self.path)[1]


def _tags_of(path: str) -> tuple[str, str]:
    return f"/{path}/..", f"/{path}/../*"


class _Shown(NamedTuple):
    data: list[Any]
    serials: bytes
    numbers: Floats  # (n, 20): each one's matrix, column by column, and its tint
    fixtures: tuple[Fixture[Any], ...]


def fixtures_of(world: World, matrices: Floats, shown: NDArray[np.bool_]) -> Sequence[Fixture[Any]]:
    """Those that show. One that hasn't changed since the last view is the same object.

    So is the whole sequence, if none has.
    """
    if not world.fixtures:
        return ()
    rows = np.fromiter(world.fixtures, np.intp)
    data, rows = list(compress(world.fixtures.values(), shown[rows].tolist())), rows[shown[rows]]
    numbers = np.hstack([matrices[rows].swapaxes(1, 2).reshape(-1, 16), world._tints[rows]])
    serials, last = world._serials[rows].tobytes(), world._shown_fixtures
    if last and last.serials == serials:
        is_same = np.fromiter(map(operator.is_, data, last.data), np.bool_, len(data))
        is_same &= (numbers == last.numbers).all(axis=1)
        if is_same.all():
            return last.fixtures
        found, changed = list(last.fixtures), (~is_same).nonzero()[0].tolist()
    else:
        found, changed = list[Any](data), range(len(rows))
    for place in changed:
        own, path = numbers[place].tolist(), world.objects[rows[place]].path
        found[place] = Fixture(data[place], glm.mat4(*own[:16]), path, tuple(own[16:]))
    world._shown_fixtures = _Shown(data, serials, numbers, tuple(found))
    return world._shown_fixtures.fixtures


def parents_tags(world: World) -> dict[int, list[str]]:
    """The tags that fixtures give the objects that they hang on, by row."""
    added: dict[int, list[str]] = {}
    for thing in (world.objects[row] for row in world.fixtures):
        if thing.parent and world.models[thing.parent.index] >= 0:
            own, shared = _tags_of(thing.path)
            added.setdefault(thing.parent.index, []).append(own)
            for each in thing.parent.family():
                added.setdefault(each.index, []).append(shared)
    return added


def tag_parents(
    added: dict[int, list[str]], rows: Rows, looks: list[Look], numbers: NDArray[np.int32]
) -> None:
    """Gives the objects that have such tags looks of their own. `numbers` are the rows' looks."""
    known: dict[Look, int] = {}
    for place in np.isin(rows, list(added)).nonzero()[0] if added else ():
        plain = looks[numbers[place]]
        look = plain._replace(tags=(*plain.tags, *added[rows[place]]))
        numbers[place] = known.setdefault(look, len(looks) + len(known))
    looks += known
