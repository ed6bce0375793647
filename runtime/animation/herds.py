"""The animation of a `scene.crowd`, which follows its agents' states and variables as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..assets.rigs import Rig
from ..context import _nth, _stream
from ..events import Event, descriptors
from ..graph import _state_of
from ..scene_crowds import SceneCrowd
from ..scene_crowds.showing import _matrices
from ..world import GameObject, View
from ..world.view import Posed
from .clip_cast import ClipCast
from .parts import Animator
from .poses import matrices
from .scenery import Array
from .troupes import Character, Troupe

if TYPE_CHECKING:
    from ..scene_world import SceneWorld


class Herd(Troupe):
    """An agent's row is its number. It plays a motion on entering the state of that name."""

    def __init__(
        self, world: "SceneWorld", animator: GameObject, rig: Rig, files: Callable[[str], Any]
    ) -> None:
        assert isinstance(animator.part, Animator) and animator.parent
        super().__init__(world, animator.part, rig, files)
        self.path, self.part, self._owner = animator.path, animator.part, animator.parent
        self._was_in: dict[str, Array] = {}  # by motion
        self._fed: list[str] = []  # the inputs that the chart has a value for

    @property
    def crowd(self) -> SceneCrowd | None:
        """None until it has started. A restore may make another."""
        entries = self._world._schedule._by_object.get(self._owner.path, ())
        return next((e.actor for e in entries if isinstance(e.actor, SceneCrowd)), None)

    def gather(self) -> None:
        """Gives the agents their rows, once their crowd has started."""
        if self.characters or not (crowd := self.crowd) or not (count := crowd.plan.count):
            return
        part, owner, cast = self.part, self._owner, self.cast
        self.characters = [
            Character(f"{self.path}#{row}", part, owner, owner, self, row) for row in range(count)
        ]
        if isinstance(cast, ClipCast):
            stream = np.uint64(_stream(crowd.context._agent.seed, self.path, "start"))
            cast.add_apart(_nth(stream, np.arange(count, dtype=np.uint64)) / 2.0**64, **part.inputs)
        else:
            is_needed = cast.graph.VARIABLES or cast._stage._memories
            contexts = [self._context_of(each) if is_needed else None for each in self.characters]
            cast.add_many(contexts, **part.inputs)
            self._fed = [n for n in cast.inputs if ("variables", n) in _state_of(crowd.graph)]
        chart: Any = crowd.graph
        states = chart._OUTLINE.names
        self._was_in = {e: np.zeros(count, bool) for e in self.characters[0].motions if e in states}
        self._follow(crowd)

    def take_as_played(self) -> None:
        """After a restore, the states that agents are in have had their motions."""
        if crowd := self.crowd:
            self._was_in = {motion: crowd.agents.is_in(motion).copy() for motion in self._was_in}

    def advance(self, seconds: float) -> Iterator[tuple[str, Event]]:
        self._follow(crowd := self._started())
        heard = crowd._listening()
        for row, mark in self.cast.step(seconds).marks:
            if not heard.isdisjoint(descriptors(mark)):  # or a herd's footsteps would cost dearly
                yield self.characters[row].path, Event(mark, f"{crowd.name}#{row}")

    def added_to(self, view: View, share: float) -> View:
        """A view whose last instances of the model are the agents, with their poses."""
        if not len(rows := np.arange(len(self.characters))[self._started().present()]):
            return view
        pose, end = self.cast.pose(rows, None, share), len(view.models[self.model])
        posed = Posed(np.arange(end - len(rows), end), matrices(pose), pose.morphs)
        if earlier := view.poses.get(self.model):
            both: Any = zip(earlier, posed, strict=True)
            posed = Posed(*(np.concatenate(each) for each in both))
        return replace(view, poses={**view.poses, self.model: posed})

    def velocities(self) -> Array:
        crowd = self._started()
        return (crowd.agents.positions - crowd.before[:, :3]) * self._world._clock.rate

    def matrices(self) -> Array:
        return _matrices(self._started(), 1.0)

    def move(self, shifts: Array, turns: Array) -> None:
        agents = self._started().agents
        shifts, turns = shifts * ~agents.finished[:, None], turns * ~agents.finished
        agents.positions[:] += np.einsum("nij,nj->ni", self.matrices()[:, :3, :3], shifts)
        (x, _, z), sines, cosines = agents.forwards.T.copy(), np.sin(turns), np.cos(turns)
        agents.forwards[:, 0], agents.forwards[:, 2] = (
            x * cosines + z * sines,
            z * cosines - x * sines,
        )

    def _started(self) -> SceneCrowd:
        crowd = self.crowd
        assert crowd
        return crowd

    def _follow(self, crowd: SceneCrowd) -> None:
        cast = self.cast
        for name in self._fed:
            assert not isinstance(cast, ClipCast)
            cast.inputs[name][:] = crowd.column(name)
        for motion, was_in in self._was_in.items():
            is_in = crowd.agents.is_in(motion)
            if len(rows := np.flatnonzero(is_in & ~was_in)):
                if isinstance(cast, ClipCast):
                    for row in rows.tolist():
                        cast.play(motion, row)
                else:
                    cast.play(motion, rows)
            was_in[:] = is_in
