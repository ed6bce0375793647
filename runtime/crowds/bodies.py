"""The world as one agent's single instance sees it, when its body is a row of a crowd."""

from collections.abc import Callable
from typing import Any

from ..errors import WireworkError
from ..maths import Vec3, distance, facing, normalize
from ..protocols import PosePart, Surroundings
from .rows import Row

AHEAD = Vec3(0, 0, 1)
# What a walk asks of a character. An agent is none, so each answer is no.
_OF_CHARACTERS = ("gives_up", "has_met")


class Body(Row):
    """Where an agent is, and the direction that it faces."""

    position: Vec3
    forward: Vec3 = AHEAD


class WithBody:
    """Another world, or none, and one body that it knows nothing of."""

    def __init__(
        self,
        world: Surroundings | None,
        body: Body,
        path: str,
        is_on_foot: Callable[[], bool] = bool,
    ) -> None:
        self._world, self._body, self._path, self._is_on_foot = world, body, path, is_on_foot

    def is_on_foot(self, thing: Any, /) -> bool:
        """Whether its height is the ground's."""
        ask = getattr(self._world, "is_on_foot", None)
        return self._is_on_foot() if thing is self._body else bool(ask and ask(thing))

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._world, name)

        def without_body(*arguments: Any) -> Any:
            if name != "path_map" and any(each is self._body for each in arguments):
                if name in _OF_CHARACTERS:
                    return False
                raise WireworkError(
                    f"the world's `{name}` takes an object, and an agent of a crowd has only a "
                    "position and a heading"
                )
            return method(*arguments)

        return without_body if callable(method) else method

    def is_gone(self, path: str, /) -> bool:
        """Whether an object was destroyed."""
        return path != self._path and getattr(self._world, "is_gone", lambda _: True)(path)

    def nearest(self, thing: Any, tag: str, radius: float, /) -> Any | None:
        """The closest object that has a tag and is within a radius, if there is one."""
        world: Any = self._world
        if thing is not self._body or not hasattr(world, "tagged"):
            return world and world.nearest(thing, tag, radius)
        gaps = [
            (distance(thing.position, world.position(each)), each) for each in world.tagged(tag)
        ]
        gap, found = min(gaps, key=lambda pair: pair[0], default=(0.0, None))
        return found if gap <= radius else None

    def local(self, thing: Any, part: PosePart, /) -> Any:
        """A body's position and rotation are in world space."""
        if thing is not self._body or part == "scale":
            return self.__getattr__("local")(thing, part)
        return thing.position if part == "position" else facing(thing.forward)

    def set_local(self, thing: Any, part: PosePart, value: Any, /) -> None:
        """Changes what `local` gives."""
        if thing is not self._body or part == "scale":
            self.__getattr__("set_local")(thing, part, value)
        elif part == "position":
            thing.position = value
        else:
            face(thing, value * AHEAD)

    def find(self, path: str) -> Any | None:
        """The object at a path, if there is one."""
        return self._body if path == self._path else self._world and self._world.find(path)

    def path(self, thing: Any, /) -> str:
        """The path at which `find` gives an object."""
        return self._path if thing is self._body else self._outer.path(thing)

    def position(self, thing: Any, /) -> Vec3:
        """Where an object is."""
        return self._body.position if thing is self._body else self._outer.position(thing)

    def forward(self, thing: Any, /) -> Vec3:
        """The direction that an object faces."""
        return self._body.forward if thing is self._body else self._outer.forward(thing)

    def move(self, thing: Any, position: Vec3, /) -> None:
        """Puts an object at a point."""
        if thing is self._body:
            self._body.position = position
        else:
            self._outer.move(thing, position)

    def face(self, thing: Any, direction: Vec3, /) -> None:
        """Turns an object's front to a direction. Zero leaves it as it is."""
        if thing is self._body:
            face(self._body, direction)
        else:
            self._outer.face(thing, direction)

    @property
    def _outer(self) -> Surroundings:
        assert self._world
        return self._world


def face(body: Body, direction: Vec3) -> None:
    """Turns a body's front to a direction. Zero leaves it as it is."""
    if direction != Vec3(0.0, 0.0, 0.0):
        body.forward = normalize(direction)
