"""`game.input`: what a test, or a program, does in the player's place."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..maths import Vec3
from ..object_paths import is_within
from ..protocols import Reading
from .actions import RAW
from .controls import BUTTONS, MOTIONS, PARTS, REST, SHAPES, STICKS, Pair
from .door import Door
from .signals import Signal

if TYPE_CHECKING:
    from ..game import Game

# An object's path, a widget after `WIDGET`, a point of the world, or a point of the picture.
Target = str | Vec3 | Sequence[float]
WIDGET = "ui:"
_PARTS_TRIED = 16


class Input:
    """The input of a game. What is done here takes effect at the start of the next tick.

    A name is an action's, or else a control's, such as `space`. `control:left` is always a control.
    """

    def __init__(self, game: "Game") -> None:
        self._game, self._door = game, Door(game)

    def __getitem__(self, name: str) -> Reading:
        """An action or a control, as graphs saw it in the last tick."""
        return self._door.read(name)

    def feed(self, signals: Iterable[Sequence[Any]]) -> None:
        """Takes plain data for the next tick. Every other way in leads here."""
        self._door.feed(signals)

    @property
    def taken(self) -> Sequence[Signal]:
        """The signals that the last tick took. Feeding them to the same tick repeats it."""
        return self._door.taken

    def press(self, *names: str) -> None:
        """Puts buttons down, until they are released."""
        for name in names:
            if self._shape_of(name) != "button":
                raise ValueError(f"{name!r} is no button, so say how far: move({name!r}, …)")
            self.move(name, 1)

    def release(self, *names: str) -> None:
        """Lets buttons come up, and axes come to rest."""
        for name in names:
            self.move(name, *REST[: 2 if self._shape_of(name) == "vector" else 1])

    def tap(self, *names: str) -> None:
        """Presses and releases each in turn, all within one tick."""
        for name in names:
            self.press(name)
            self.release(name)

    def move(self, name: str, x: float, y: float | None = None) -> None:
        """Holds an axis or a vector at a value, until it is released. Right and up are positive.

        The mouse moves once: by so many pixels, or notches of its wheel.
        """
        if (self._shape_of(name) == "vector") == (y is None):
            raise ValueError(f"{name!r} takes {'x and y' if y is None else 'one number'}")
        key = self._door.actions.key_of(name)
        if not key.startswith(RAW):
            self.feed([["action", name, x, y or 0]])
        elif (control := key.removeprefix(RAW)) in PARTS:
            source, axis, sign = PARTS[control]
            level = list(self._level_to_come(source))
            level[axis] = x * sign
            self.feed([[source, *level]])
        else:
            self.feed([[control, x] if y is None else [control, x, y]])

    def hold(self, name: str, seconds: float, value: float | Sequence[float] | None = None) -> None:
        """Presses a button, or moves an axis or a vector, and plays for a time. Then lets go."""
        if value is None:
            self.press(name)
        else:
            self.move(name, *([value] if isinstance(value, int | float) else value))
        self._game.advance(seconds)
        self.release(name)

    def point(self, target: Target | None) -> None:
        """Moves the pointer to an object, a `Vec3` or (x, y) of the picture; with None, away."""
        self.feed([["pointer", *(() if target is None else self._place_of(target))]])

    def click(self, target: Target, button: str = "mouse_left") -> None:
        """Points and clicks. An object that is out of sight is a `LookupError`."""
        self.point(target)
        self.tap(_mouse(button))

    def drag(
        self, target: Target, to: Target, seconds: float = 0.25, button: str = "mouse_left"
    ) -> None:
        """Plays while it presses on one thing, moves to another and lets go."""
        game, start, end = self._game, self._place_of(target), self._place_of(to)
        self.point(start)
        self.press(_mouse(button))
        game.step()
        for tick in range(ticks := max(1, game.clock.ticks(seconds))):
            self.point([a + (b - a) * (tick + 1) / ticks for a, b in zip(start, end, strict=True)])
            game.step()
        self.release(_mouse(button))
        game.step()

    def bindings(self, action: str) -> list[Any]:
        """An action's bindings, as `bind` and `wirework.toml` take them."""
        return self._door.bindings_to_come(action)

    def bind(self, action: str, bindings: Any) -> None:
        """Replaces an action's bindings with one, or with a list."""
        self.feed([["bind", action, bindings]])

    def reset(self, *actions: str) -> None:
        """Goes back to the project's bindings, for some actions or for all."""
        self.feed(["bind", name, None] for name in actions or self._door.actions.defaults)

    def _shape_of(self, name: str) -> str:
        actions = self._door.actions
        key = actions.key_of(name)
        return SHAPES[key.removeprefix(RAW)] if key.startswith(RAW) else actions.map[key].shape

    def _level_to_come(self, source: str) -> Pair:
        state = self._door.actions.state
        level = (state.levels | state.withheld).get(source, REST)
        for kind, *rest in self._door.to_come() if source in STICKS else ():
            level = (rest[0], rest[1]) if kind == source else level
        return REST if source in MOTIONS else level

    def _place_of(self, target: Target) -> Pair:
        if isinstance(target, str) and target.startswith(WIDGET):
            x, y = self._game.ui._place(target.removeprefix(WIDGET))
            return x, y
        if not isinstance(target, str | Vec3) and len(target) == 2:
            return target[0], target[1]
        if (picture := self._door.pointer.picture()) is None:
            raise LookupError("nothing can be pointed at in a scene that has no camera")
        if not isinstance(target, str):
            if (place := picture.place_of(Vec3(*target))) is None:
                raise LookupError(f"{tuple(target)} is behind the camera")
            return place.x, place.y
        thing, covers = self._game._require(target), set[str]()
        for point in self._points_on(thing):
            if (place := picture.place_of(point)) is None or not all(0 <= n <= 1 for n in place):
                continue
            if hit := self._door.pointer.hit((place.x, place.y)):
                if is_within(hit.object.path, thing.path):
                    return place.x, place.y
                covers.add(hit.object.path)
        behind = f"is behind {min(covers)!r}" if covers else "has no model that is in the picture"
        raise LookupError(f"{target!r} can't be pointed at: it {behind}")

    def _points_on(self, thing: Any) -> Iterable[Vec3]:
        """The middles of it and its parts, and then a lattice, in case those are hidden."""
        boxes = [self._game.world.bounds(each) for each in thing.family()[:_PARTS_TRIED]]
        shares = (0.5, 0.25, 0.75, 0.05, 0.95)
        for share in (Vec3(x, y, z) for x in shares for y in shares for z in shares):
            yield from (low + (high - low) * share for low, high in boxes)


def _mouse(button: str) -> str:
    if button not in BUTTONS:
        raise ValueError(f"{button!r} is none of {', '.join(BUTTONS)}")
    return RAW + button
