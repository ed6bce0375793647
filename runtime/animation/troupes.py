"""A cast in a game: which object each of its rows is, and what those see of the world."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from ..assets.rigs import Rig
from ..context import Context
from ..events import Event, motion_news
from ..maths import Vec3
from ..object_paths import whole_path
from ..world import GameObject
from .cast import Cast
from .clip_cast import ClipCast
from .parts import Animator
from .placing import place
from .scenery import Array, Scenery

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

_UP, _NOWHERE = Vec3(0, 1, 0), (np.nan,) * 3


@dataclass(eq=False)
class Character:
    """An object whose model is animated."""

    path: str  # of its animator
    part: Animator
    thing: GameObject
    driver: GameObject  # whose graphs hear its marks, and share their variables with it
    troupe: "Troupe"
    row: int = -1

    @property
    def cast(self) -> Cast | ClipCast:
        """The one that it has a row in."""
        return self.troupe.cast

    @property
    def motions(self) -> Collection[str]:
        """All that it can be asked for."""
        return self.part.graph.MOTIONS if self.part.graph else self.cast.body.rig.clips


class Troupe(Scenery):
    """The characters that share a model and a graph."""

    def __init__(
        self, world: "SceneWorld", part: Animator, rig: Rig, files: Callable[[str], Any]
    ) -> None:
        self.model, self._world = part.model, world
        self.characters: list[Character] = []
        self.cast = Cast(part.graph, rig, self, files) if part.graph else ClipCast(part.model, rig)
        self.moves = bool(part.graph and part.graph.HAS_ROOT_MOTION)
        self._roster = -1
        self._rows = np.zeros(0, np.intp)
        self._movers: list[GameObject] = []
        self._holders: list[Any] = []  # the system that knows each one's velocity
        self._are_rigid = False

    def add(self, character: Character) -> None:
        """Gives one a row, with its scene's inputs."""
        character.row = self.cast.add(self._context_of(character), **character.part.inputs)
        self.characters.append(character)
        self._roster = -1

    def remove(self, character: Character) -> None:
        """The last one takes its row."""
        self.cast.remove(character.row)
        if (last := self.characters.pop()) is not character:
            self.characters[character.row], last.row = last, character.row
        self._roster = -1

    def advance(self, seconds: float) -> Iterator[tuple[str, Event]]:
        """Runs a tick, and gives each event that comes of it, after its character's path."""
        (marks, ended), own = self.cast.step(seconds), self.characters
        for row, mark in marks:
            yield own[row].path, Event(mark, own[row].driver.path)
        for row, motion in ended:
            yield own[row].path, Event(motion_news(own[row].path, motion, "done"))

    def velocities(self) -> Array:
        self._follow_world()
        if self._are_rigid:
            found = glm.array(self._holders[0].velocities(self._movers))
        else:
            pairs = zip(self._holders, self._movers, strict=True)
            found = glm.array([holder.velocity(mover) for holder, mover in pairs])
        return np.frombuffer(found.to_bytes(), np.float32).reshape(-1, 3).astype(float)

    def matrices(self) -> Array:
        self._follow_world()
        matrices = np.empty((len(self._rows), 4, 4))
        place(matrices, self._rows, self._world.poses, self._world._parents)
        return matrices

    def positions(self, paths: Array | str) -> Array:
        listed = [paths] * len(self.characters) if isinstance(paths, str) else paths.tolist()
        # Most often all name one object, by a path that is the same from anywhere.
        if listed.count(first := listed[0]) == len(listed) and not first.startswith("."):
            return np.array([self._position(self.characters[0], first)])
        known, found = dict[str, Any](), []
        for character, written in zip(self.characters, listed, strict=True):
            if (path := whole_path(character.thing.path, written)) not in known:
                known[path] = self._position(character, path)
            found.append(known[path])
        return np.array(found)

    def move(self, shifts: Array, turns: Array) -> None:
        self._follow_world()
        world, bodies = self._world, self._world._rigid()
        for row in sorted({*shifts.nonzero()[0].tolist(), *turns.nonzero()[0].tolist()}):
            character, mover = self.characters[row], self._movers[row]
            shift, turn = shifts[row].tolist(), float(turns[row])
            if any(shift):
                way = glm.mat3(character.thing.matrix()) * Vec3(*shift)
                if bodies and bodies.is_dynamic(mover):  # which a move would put through a wall
                    velocity = way * world._clock.rate
                    bodies.set_velocity(
                        mover, Vec3(velocity.x, bodies.velocity(mover).y, velocity.z)
                    )
                else:
                    world.move(mover, world.position(mover) + way)
            if turn:
                if glm.determinant(character.thing.matrix()) < 0:  # a mirror turns the other way
                    turn = -turn
                mover.rotation = mover.rotation * glm.angleAxis(turn, _UP)

    def _position(self, asker: Character, path: str) -> tuple[float, ...]:
        if path and (thing := self._world.find(path)):
            return self._world.position(thing).to_tuple()
        if path and not self._world.is_gone(path):
            raise LookupError(f"{asker.path}: there is no object {path!r} in the world")
        return _NOWHERE

    def _context_of(self, character: Character) -> Context | None:
        if character.part.graph is None:
            return None
        context = self._world._context_of(character.driver, character.path)
        context._agent.object = character.thing
        return context

    def _follow_world(self) -> None:
        if self._roster != self._world._roster:
            self._roster = self._world._roster
            self._rows = np.array([each.thing.index for each in self.characters], np.intp)
            self._movers = list(map(self._mover_of, self.characters))
            self._holders = list(map(self._world._holder, self._movers))
            self._are_rigid = set(self._holders) == {self._world._rigid()}

    def _mover_of(self, character: Character) -> GameObject:
        """The nearest that physics moves, as far up as its driver, or else its own object."""
        thing, systems = character.thing, self._world._solid_systems()
        while not any(each.holds(thing) for each in systems):
            if thing is character.driver or thing.parent is None:
                return character.thing
            thing = thing.parent
        return thing
