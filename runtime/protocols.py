"""All that game logic knows of the world. A host program can supply its own."""

from typing import Any, Protocol

from .maths import Vec3


class Positions(Protocol):
    """Where things are. An object is whatever the world hands out."""

    def find(self, path: str) -> Any | None:
        """The object at a path such as `tower/lamp`, if there is one."""

    def position(self, thing: Any, /) -> Vec3:
        """Where an object is, in world space."""
        ...

    def forward(self, thing: Any, /) -> Vec3:
        """The unit direction that an object faces, in world space."""
        ...


class Movement(Protocol):
    """How things are moved."""

    def move(self, thing: Any, position: Vec3, /) -> None:
        """Puts an object at a point in world space."""

    def face(self, thing: Any, direction: Vec3, /) -> None:
        """Turns an object's front to a direction in world space."""


class Surroundings(Positions, Movement, Protocol):
    """What `Context.world` gives."""
