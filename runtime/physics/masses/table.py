"""All the point masses of a world, as arrays in the order of their paths."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ...world import GameObject
from ..fields import Doubles, Matter
from ..frames import frame_of
from . import columns
from .parts import PointMass, Swarm
from .scattering import Scatter

if TYPE_CHECKING:
    from ...scene_world import SceneWorld

AN_OBJECT = -1  # in place of a number in a swarm
_CRAMPED_SECONDS = 2.0
MOST_UNCOMPILED = 32  # fewer than for fields, since collisions are much more work


@dataclass(eq=False)
class Group:
    """The point masses of one node."""

    owner: GameObject  # the swarm, or the object that is a point mass
    part: PointMass

    @property
    def tags(self) -> tuple[str, ...]:
        """Those of each of its point masses."""
        return self.part.look.tags if isinstance(self.part, Swarm) else self.owner.tags

    @property
    def path(self) -> str:
        """Its owner's."""
        return self.owner.path

    def start(self, world: "SceneWorld") -> "State":
        """Its point masses as they begin, where the owner is now."""
        part, (origin, rotation, scale) = self.part, frame_of(self.owner)
        if isinstance(part, Swarm):
            seed = world._context_of(self.owner, self.path)._agent.seed
            scatter, number = Scatter(part, seed, self.path), np.arange(part.count)
            radius, velocity = scatter.radii(), scatter.velocities()
            offset, is_cramped = scatter.positions()
        else:
            number, radius = np.array([AN_OBJECT]), np.array([part.radius], float)
            offset, velocity, is_cramped = np.zeros((1, 3)), np.array([part.velocity], float), False
        axes = np.array(glm.mat3_cast(glm.normalize(glm.dquat(rotation))).to_list())
        position = np.array(origin) + np.einsum("ij,jk", offset * np.array(scale), axes)
        return State(
            number.astype(np.int32),
            radius,
            position,
            np.einsum("ij,jk", velocity, axes),
            np.zeros(len(number)),
            np.full(len(number), _CRAMPED_SECONDS * is_cramped),
            np.zeros((len(number), 3), np.float32),
            position.copy(),
        )


@dataclass
class State:
    """What differs from one point mass to the next."""

    number: NDArray[np.int32]  # rising within a group
    radius: Doubles
    position: Doubles
    velocity: Doubles
    owed: Doubles  # seconds of acceleration that its velocity has yet to get
    cramped: Doubles  # seconds in which its overlaps are still put down to how it started
    acceleration: NDArray[np.float32]
    before: Doubles  # its position when the tick began

    def __getitem__(self, rows: Any) -> "State":
        return State(*(array[rows] for array in vars(self).values()))

    @staticmethod
    def at_rest(count: int) -> "State":
        """Of radius 1, at the origin."""
        (position, velocity, before), (owed, cramped) = (
            np.zeros((3, count, 3)),
            np.zeros((2, count)),
        )
        number, acceleration = np.arange(count, dtype=np.int32), np.zeros((count, 3), np.float32)
        return State(
            number, np.ones(count), position, velocity, owed, cramped, acceleration, before
        )

    @staticmethod
    def joined(states: Sequence["State"]) -> "State":
        """One after the other."""
        empty = State.at_rest(0)
        names = [each.name for each in fields(State)]
        return State(*(np.concatenate([vars(s)[n] for s in (empty, *states)]) for n in names))


class Table:
    """Its rows are fixed: when point masses come or go, another is made."""

    def __init__(self, groups: Sequence[Group], counts: Sequence[int], state: State) -> None:
        self.groups, self.state = groups, state
        self.ranks = {group.path: rank for rank, group in enumerate(groups)}
        self.starts: list[int] = np.cumsum([0, *counts]).tolist()
        self.group = np.arange(len(groups), dtype=np.int32).repeat(counts)  # of each row
        self.matter = Matter(groups, counts)
        self.matter.most_uncompiled = MOST_UNCOMPILED
        rows = zip(self.starts, groups, strict=False)
        self.objects = [(row, each) for row, each in rows if not isinstance(each.part, Swarm)]
        parts = [group.part for group in groups]
        given = [(each.mass, each.radius, each.bounce, each.friction) for each in parts]
        mass, radius, bounce, friction = np.array(given, float).reshape(-1, 4)[self.group].T
        self.matter.mass, self.matter.radius = mass * (state.radius / radius) ** 3, state.radius
        self.matter.velocity = state.velocity
        self.traits = traits = np.zeros((len(self.group), columns.TRAITS))
        traits[:, columns.RADIUS] = state.radius
        traits[:, columns.INVERSE_MASS] = 1 / self.matter.mass
        traits[:, columns.BOUNCE], traits[:, columns.FRICTION] = bounce, friction
        traits[:, columns.GROUP] = self.group
        self.bumps = self.chosen([each.collides == "everything" for each in parts])
        self.is_solid = self.chosen([each.collides != "nothing" for each in parts])

    def __len__(self) -> int:
        return len(self.group)

    def chosen(self, groups: Sequence[bool]) -> NDArray[np.bool_]:
        """A choice of groups, as one of rows."""
        return np.array(groups, np.bool_)[self.group]

    def rows(self, rank: int) -> slice:
        """Those of a group."""
        return slice(self.starts[rank], self.starts[rank + 1])

    def row(self, path: str, number: int = AN_OBJECT) -> int | None:
        """That of an object, or of one in the swarm at a path."""
        if (rank := self.ranks.get(path)) is None:
            return None
        rows, numbers = self.rows(rank), self.state.number
        row = rows.start + (0 if number < 0 else int(numbers[rows].searchsorted(number)))
        return row if row < rows.stop and numbers[row] == number else None

    def changed(self, kept: NDArray[np.bool_], added: Sequence[tuple[Group, State]]) -> "Table":
        """With only some of its rows, and more groups."""
        groups = [*self.groups, *(group for group, _ in added)]
        sizes = np.array([len(state.number) for _, state in added], np.intp)
        whose = np.concatenate(
            [self.group[kept], np.arange(len(self.groups), len(groups)).repeat(sizes)]
        )
        counts = np.bincount(whose, minlength=len(groups))
        order = sorted(range(len(groups)), key=lambda index: groups[index].path)
        rows = np.argsort(order)[whose].argsort(kind="stable")
        state = State.joined([self.state[kept], *(state for _, state in added)])[rows]
        order = [index for index in order if counts[index]]
        return Table([groups[index] for index in order], counts[order].tolist(), state)
