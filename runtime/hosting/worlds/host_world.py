"""Meets the world's protocols by asking a host a few questions, in the host's own terms."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, NoReturn, Self, TypeVar

from pyglm import glm

from ...errors import WireworkError
from ...maths import Quat, Vec3, distance, facing, normalize
from ...plane import Point
from ...protocols import Hit
from ...world_faults import lacking, wrong_parameters, wrong_result
from .roster import Roster

Numbers = TypeVar("Numbers", tuple[float, float], tuple[float, float, float])

_FARTHEST = 1e6  # of a ray that has no end
_FILLED_IN = (
    *("position_of", "set_position", "direction_of", "set_direction", "first_hit"),
    *("is_alive", "kill"),
)
# What a host might take for the method to write.
_MISTAKEN = {
    "position": "position_of",
    "move": "set_position",
    "forward": "direction_of",
    "face": "set_direction",
}


class RayHit(NamedTuple):
    """Where a line meets something, for a host that can tell more than the point."""

    point: Point
    thing: Any = None
    normal: Point | None = None


class HostWorld(Roster, Generic[Numbers]):
    """What `World2D` and `World3D` share. Build on one of those."""

    _AHEAD: ClassVar[Vec3]  # the way that an object faces until it turns
    _POINT: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, meant in _MISTAKEN.items():
            if name in vars(cls):
                raise TypeError(f"{cls.__name__}.{name} would replace Wirework's. Name it {meant}")

    def __new__(cls, *_: Any, **__: Any) -> Self:
        world = super().__new__(cls)
        Roster.__init__(world)  # here, so that a host's `__init__` needn't call ours
        for name in _FILLED_IN:
            if fault := wrong_parameters(world, getattr(HostWorld, name)):
                raise TypeError(fault)
        return world

    def __init__(self) -> None:
        """All is ready by now."""

    # What a host fills in.

    def position_of(self, thing: Any) -> Point:
        """Where an object's middle is."""
        self._lacks("position_of")

    def set_position(self, thing: Any, position: Numbers) -> None:
        """Moves an object to a point, or as far that way as the host's collisions allow."""
        self._lacks("set_position")

    def direction_of(self, thing: Any) -> Point:
        """The way that an object faces. By default, the way that a graph last turned it."""
        heading = self._entry(thing).footing.heading
        return self._outward(self._AHEAD if heading is None else heading)

    def set_direction(self, thing: Any, direction: Numbers) -> None:
        """A graph has turned an object to a direction, whose length is 1."""

    def first_hit(
        self, start: Numbers, end: Numbers, ignore: Sequence[Any]
    ) -> Point | RayHit | None:
        """The first point at which a line meets something solid, other than those to ignore."""
        self._lacks("first_hit")

    def to_host(self, value: Any) -> Any:
        """A value from a graph, with its places in the host's terms."""
        return value

    def to_space(self, point: Any) -> Vec3:
        """One of the host's points, as nodes have it."""
        raise NotImplementedError

    # The protocols.

    def position(self, thing: Any, /) -> Vec3:
        """Where an object is, with the fraction that the host may have dropped."""
        return self._entry(thing).footing.place(self._reported(thing))

    def forward(self, thing: Any, /) -> Vec3:
        """The unit direction that an object faces."""
        way = normalize(self._inward(self.direction_of(thing), "direction_of"))
        return way if any(way) else Vec3(self._AHEAD)

    def move(self, thing: Any, position: Vec3, /) -> None:
        """Asks the host to put an object at a point."""
        footing, point = self._entry(thing).footing, self._outward(position)
        footing.place(self._reported(thing))
        self.set_position(thing, point)
        footing.moved(self._inward(point, ""), self._reported(thing))

    def face(self, thing: Any, direction: Vec3, /) -> None:
        """Turns an object's front to a direction."""
        if any(way := normalize(self._inward(self._outward(direction), ""))):
            self._entry(thing).footing.heading = way
            self.set_direction(thing, self._outward(way))

    def gives_up(self, thing: Any, ticks: int, /) -> bool:
        """Whether the host's collisions have held an object up for so long."""
        return self._entry(thing).footing.gives_up(ticks)

    def middle(self, thing: Any, /) -> Vec3:
        """Its position."""
        return self.position(thing)

    def cast_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        ignore: Sequence[Any] = (),
        layers: Sequence[str] = (),
        /,
    ) -> Hit | None:
        """What `first_hit` finds. A host's solids are in every layer."""
        start, end = map(self._outward, (origin, origin + direction * min(reach, _FARTHEST)))
        if (found := self.first_hit(start, end, ignore)) is None:
            return None
        point, thing, normal = found if isinstance(found, RayHit) else RayHit(found)
        place = self._inward(point, "first_hit", " or None")
        away = -direction if normal is None else self._inward(normal, "first_hit")
        return Hit(thing, place, away, distance(self._inward(start, ""), place))

    def frame(self, thing: Any, /) -> tuple[Vec3, Quat]:
        """An object's position and rotation."""
        return self.position(thing), facing(self.forward(thing))

    def nearest(self, thing: Any, tag: str, radius: float, /) -> Any | None:
        """The closest other object that has a tag and is within a radius, if there is one."""
        here, found, least = self.position(thing), None, math.inf
        for each in self.tagged(tag):
            gap = distance(here, self.position(each))
            if each is not thing and gap <= radius and gap < least:
                found, least = each, gap
        return found

    def overlapping(
        self,
        shape: Literal["sphere", "box"],
        size: Vec3,
        centre: Vec3,
        rotation: Quat,
        tag: str = "",
        layers: Sequence[str] = (),
        /,
    ) -> Sequence[Any]:
        """The objects whose positions are in a volume."""
        back, half = glm.inverse(rotation), size / 2

        def holds(thing: Any) -> bool:
            offset = back * (self.position(thing) - centre)
            if shape == "sphere":
                return glm.length(offset) <= half.x
            return all(abs(part) <= most for part, most in zip(offset, half, strict=True))

        things = self.tagged(tag) if tag else map(self.find, list(self._by_name))
        return [each for each in things if each is not None and holds(each)]

    def spawn(self, prefab: str, *_: Any, **__: Any) -> NoReturn:
        """A prefab is made of Wirework's own objects."""
        raise WireworkError(
            f"{type(self).__name__} can't hold {prefab}. Send an event, and make the object there"
        )

    # The host's points.

    def _outward(self, vector: Vec3) -> Numbers:
        raise NotImplementedError

    def _inward(self, point: Any, method: str, otherwise: str = "") -> Vec3:
        try:
            vector = self.to_space(point)
            if math.isfinite(vector.x + vector.y + vector.z):
                return vector
        except (TypeError, ValueError):
            pass
        if not method:
            raise ValueError(f"{point} is no place to go to")
        wanted = self._POINT + otherwise
        raise WireworkError(wrong_result(self, getattr(HostWorld, method), point, wanted))

    def _reported(self, thing: Any) -> Vec3:
        return self._inward(self.position_of(thing), "position_of")

    def _lacks(self, name: str) -> NoReturn:
        advice = lacking(self, getattr(HostWorld, name))
        raise WireworkError(f"this node needs more of the world. {advice}")
