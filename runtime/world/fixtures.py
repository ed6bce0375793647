"""Frozen data that a scene hangs on an object for render passes: a mirror, a probe, some fog."""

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


def fixtures_of(world: World, matrices: Floats, shown: NDArray[np.bool_]) -> list[Fixture[Any]]:
    """Those that show."""
    return [
        Fixture(
            data,
            glm.mat4(*matrices[row].T.ravel().tolist()),
            world.objects[row].path,
            tuple(world._tints[row].tolist()),
        )
        for row, data in world.fixtures.items()
        if shown[row]
    ]


def tag_parents(world: World, rows: Rows, looks: list[Look], numbers: NDArray[np.int32]) -> None:
    """Gives the objects that fixtures hang on looks of their own. `numbers` are the rows' looks."""
    added: dict[int, list[str]] = {}
    for thing in (world.objects[row] for row in world.fixtures):
        if thing.parent and world.models[thing.parent.index] >= 0:
            own, shared = _tags_of(thing.path)
            added.setdefault(thing.parent.index, []).append(own)
            for each in thing.parent.family():
                added.setdefault(each.index, []).append(shared)
    known: dict[Look, int] = {}
    for place in np.isin(rows, list(added)).nonzero()[0] if added else ():
        plain = looks[numbers[place]]
        look = plain._replace(tags=(*plain.tags, *added[rows[place]]))
        numbers[place] = known.setdefault(look, len(looks) + len(known))
    looks += known
