"""Picking and dragging, worked out from the camera and the pointer with no picture drawn.

No ray is cast unless a graph is listening for what it would find.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pyglm import glm

from ..cameras import Picture, Ray, camera_of
from ..events import EVERYONE, POINTER_EVENTS
from ..maths import Vec2, Vec3
from ..object_paths import is_within
from ..protocols import Dragging, Hit
from .controls import Pair

if TYPE_CHECKING:
    from ..game import Game

DRAG_AT = 0.01  # of the picture's height. A hand that moves less has clicked
_UP = Vec3(0, 1, 0)
_FAMILIES = "pointer", "picked"
_HOVERING, _GRABBING = (
    frozenset([*_FAMILIES, *(f"{family}.{name}" for family in _FAMILIES for name in names)])
    for names in (POINTER_EVENTS[:2], POINTER_EVENTS[2:])
)


@dataclass
class Grab:
    """A mouse button that is down, and what it went down on."""

    start: Pair
    object: str = ""
    point: Vec3 = field(default_factory=Vec3)
    normal: Vec3 = field(default_factory=Vec3)
    has_moved: bool = False
    facing: Vec3 = field(default_factory=Vec3)  # where `point` has been dragged to, in two ways
    level: Vec3 = field(default_factory=Vec3)
    carried: str = ""  # what follows it, which may be an ancestor of `object`


@dataclass
class PointerState:
    """All that is saved."""

    position: Pair = (0.5, 0.5)
    is_inside: bool = False
    is_covered: bool = False  # a screen is between it and the world
    aspect: float | None = None  # until a picture says, that of the project's window
    is_captured: bool | None = None  # until a graph says, as the project has it
    hovered: str = ""
    camera: str | None = None
    grabs: dict[str, Grab] = field(default_factory=dict)
    dropped: Grab | None = None  # in this tick


class Pointer:
    """The pointer of a game, whichever world that has now."""

    def __init__(self, game: "Game", tell: Callable[..., None]) -> None:
        self._game, self._tell = game, tell
        self.state = PointerState()

    def leave_world(self) -> None:
        """Lets go of the objects of a level that has ended."""
        self.state.hovered, self.state.grabs, self.state.dropped = "", {}, None

    def begin_tick(self) -> None:
        """Notices another camera."""
        state, world = self.state, self._game.world
        state.dropped = None
        camera = thing.path if (thing := camera_of(world)) else ""
        if camera != state.camera:
            if state.camera is not None:
                self._tell("camera.changed", camera=camera, before=state.camera)
            state.camera = camera

    def picture(self) -> Picture | None:
        """What the game's camera shows, if it has one."""
        world = self._game.world
        if (thing := camera_of(world)) is None:
            return None
        return Picture(thing, world.cameras[thing.index], self.aspect())

    def aspect(self) -> float:
        """The picture's width over its height."""
        width, height = self._game.settings.size
        return self.state.aspect or width / height

    def hit(self, at: Pair, through: Iterable[str] = ()) -> Hit | None:
        """The nearest model that shows at a point of the picture."""
        if (picture := self.picture()) is None:
            return None
        ignore = [thing for path in through if (thing := self._game.world.find(path))]
        return next(iter(self._game.world.on_ray(*picture.ray(*at), ignore=ignore, limit=1)), None)

    def under(self) -> Hit | None:
        """What the pointer is on."""
        state = self.state
        return self.hit(state.position) if state.is_inside and not state.is_covered else None

    def dragging(self, carried: str) -> Dragging | None:
        """The drag that has ended in this tick, or else the oldest that is under way."""
        if (grab := self.state.dropped or next(iter(self._drags()), None)) is None:
            return None
        grab.carried = carried
        return Dragging(grab.point, grab.facing, grab.level, grab is self.state.dropped)

    def move_to(self, position: Pair | None) -> None:
        """Takes a report of where it is. A drag goes on outside the picture."""
        state = self.state
        state.position = position or state.position
        state.is_inside = position is not None and all(0 <= each <= 1 for each in position)
        for button, grab in state.grabs.items():
            if grab.has_moved:
                continue
            x, y = (now - then for now, then in zip(state.position, grab.start, strict=True))
            grab.has_moved = math.hypot(x * self.aspect(), y) > DRAG_AT
            if grab.has_moved and grab.object:
                self._announce("drag_start", grab.object, **self._of_drag(button, grab))

    def set_button(self, button: str, *, is_down: bool) -> None:
        """Takes a report of a mouse button."""
        state = self.state
        if not is_down:
            self._let_go(button)
        elif button not in state.grabs and state.is_inside and self._is_heard(_GRABBING):
            self._hover()
            grab = Grab(state.position)
            if hit := self.under():
                at = hit.point
                grab = Grab(state.position, hit.object.path, at, hit.normal, False, at, at)
            state.grabs[button] = grab

    def let_go(self) -> None:
        """Drops what is being dragged. A button that is down makes no click."""
        grabs = self.state.grabs
        self.state.grabs = {button: each for button, each in grabs.items() if each.has_moved}
        for button in list(self.state.grabs):
            self._let_go(button)

    def end_tick(self) -> None:
        """Follows the scene too, which may have moved under a still pointer."""
        state = self.state
        # What is dragged lags a tick behind the pointer, and would be left and entered each time.
        if (state.is_inside or state.hovered) and not self._drags():
            self._hover()
        for button, grab in state.grabs.items():
            self._drag(button, grab)

    def _drags(self) -> list[Grab]:
        return [each for each in self.state.grabs.values() if each.object and each.has_moved]

    def _is_heard(self, names: frozenset[str]) -> bool:
        return self._game._schedule.is_heard(names)

    def _hover(self) -> None:
        state = self.state
        hit = self.under() if self._is_heard(_HOVERING) else None
        before, state.hovered = state.hovered, hit.object.path if hit else ""
        if before and before != state.hovered:
            self._announce("leave", before, apart_from=state.hovered)
        if hit and before != state.hovered:
            self._announce("enter", state.hovered, before, point=hit.point, normal=hit.normal)

    def _drag(self, button: str, grab: Grab) -> None:
        if not (grab.object and grab.has_moved and (picture := self.picture())):
            return
        ray, before = picture.ray(*self.state.position), (grab.facing, grab.level)
        grab.facing = _crossing(ray, grab.point, picture.ahead, grab.facing)
        x, _, z = _crossing(ray, grab.point, _UP, grab.level)
        grab.level = Vec3(x, grab.point.y, z)  # or each drag would sink it by a rounding error
        if before != (grab.facing, grab.level):
            self._announce("drag", grab.object, **self._of_drag(button, grab))

    def _let_go(self, button: str) -> None:
        if (grab := self.state.grabs.pop(button, None)) is None:
            return
        if not grab.has_moved:
            self._announce(
                "click", grab.object, button=button, point=grab.point, normal=grab.normal
            )
        elif grab.object:
            self._drag(button, grab)
            self.state.dropped = grab
            through = grab.object, grab.carried
            below = self.hit(self.state.position, through) if self.state.is_inside else None
            onto = below.object.path if below else ""
            self._announce("drop", grab.object, onto=onto, **self._of_drag(button, grab))

    def _of_drag(self, button: str, grab: Grab) -> dict[str, Any]:
        return {"button": button, "point": grab.facing, "normal": grab.normal, "ground": grab.level}

    def _announce(self, name: str, path: str, apart_from: str = "", **fields: Any) -> None:
        """To everyone, and then to the object and its ancestors.

        An ancestor of both is neither left nor entered as the pointer goes between two objects.
        """
        fields |= {"object": path, "position": Vec2(*self.state.position)}
        self._tell(f"pointer.{name}", EVERYONE, **fields)
        while path:
            if self._game.world.find(path) and not is_within(apart_from, path):
                self._tell(f"picked.{name}", path, **fields)
            path = path.rpartition("/")[0]


def _crossing(ray: Ray, point: Vec3, normal: Vec3, otherwise: Vec3) -> Vec3:
    """Where a ray meets a plane, within its reach."""
    slope = glm.dot(ray.direction, normal)
    distance = glm.dot(point - ray.origin, normal) / slope if slope else -1.0
    return ray.origin + ray.direction * distance if 0 <= distance <= ray.reach else otherwise
