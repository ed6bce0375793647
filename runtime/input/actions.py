"""Turns the levels of controls into the state of named actions, and into events.

Changes are taken one at a time and in order, so a tap that fits between two ticks gives both its
events, and reads as held for one tick.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..clock import Clock
from ..maths import Vec2
from ..protocols import Reading
from .bindings import DEAD_ZONE, Action, Binding, read_action, read_bindings
from .controls import (
    LEANS,
    MOTIONS,
    PARTS,
    REST,
    SHAPES,
    STICKS,
    Pair,
    did_you_mean,
    level_of,
)

# A trigger or a stick is pressed past the one, and released below the other, so it can't chatter.
PRESS_AT, RELEASE_AT = 0.5, 0.4
REMEMBERED_PRESSES = 256
RAW = "control:"  # before the name of a control, since an action may have the same one
_PIXELS = 1000  # of mouse motion a second, that read as 1


@dataclass
class ActionState:
    """All that is saved. Its keys are actions' names, and controls' after `RAW`, unless noted."""

    levels: dict[str, Pair] = field(default_factory=dict)  # by source
    withheld: dict[str, Pair] = field(default_factory=dict)  # likewise: those that screens have
    injected: dict[str, Pair] = field(default_factory=dict)
    rebound: dict[str, list[Any]] = field(default_factory=dict)
    values: dict[str, Pair] = field(default_factory=dict)  # of the actions, for this tick
    since: dict[str, int] = field(default_factory=dict)  # the tick at which each went down
    pressed: dict[str, Pair] = field(default_factory=dict)  # in this tick, and how far
    released: dict[str, int] = field(default_factory=dict)  # likewise, after how many ticks
    presses: list[tuple[int, str]] = field(default_factory=list)
    swallowed: list[str] = field(default_factory=list)  # the sources that no action hears for now
    listened_at: int | None = None
    caught: str = ""
    is_settled: bool = True


class Actions:
    """The input map in play. `tell` is given each event's name and fields."""

    def __init__(self, written: Mapping[str, Any], clock: Clock, tell: Callable[..., None]) -> None:
        self.defaults = {name: read_action(written[name]) for name in sorted(written)}
        self._clock, self._tell = clock, tell
        self.load(ActionState())

    def load(self, state: ActionState) -> None:
        """Takes on a state. Bindings that no longer fit the map give way to its own."""
        self.state, self.map = state, dict(self.defaults)
        for name, written in list(state.rebound.items()):
            try:
                self.map[name] = self._with(name, written)
            except (LookupError, ValueError):
                del state.rebound[name]
        for table in (state.injected, state.values, state.since):
            for name in [each for each in table if each not in self.map and RAW not in each]:
                del table[name]
        self._index()

    def _with(self, name: str, written: Any) -> Action:
        action = self.action(name)
        return action._replace(bindings=read_bindings(written, action.shape))

    def _index(self) -> None:
        self._by_source: dict[str, dict[str, None]] = {}
        for name, action in self.map.items():
            for control in (part for each in action.bindings for part in each.parts.values()):
                source = PARTS[control][0] if control in PARTS else control
                self._by_source.setdefault(source, {})[name] = None

    def action(self, name: str) -> Action:
        """An action as it is bound now."""
        if name not in self.map:
            advice = did_you_mean(name, self.map) or " Add it under [input] in wirework.toml."
            raise LookupError(f"there is no input action {name!r}.{advice}")
        return self.map[name]

    def is_bound(self, source: str) -> bool:
        """Whether any action reads a key, a button or a stick."""
        return source in self._by_source

    def is_down(self, source: str) -> bool:
        """Whether a key or a button is held, for the game or for a screen."""
        return RAW + source in self.state.since or source in self.state.withheld

    @property
    def is_listening(self) -> bool:
        """Whether a press of this tick is to be caught, for a new binding."""
        return self.state.listened_at == self._clock.tick - 1

    @property
    def has_called_menu(self) -> bool:
        """Whether an action `in_menus` has been pressed in this tick."""
        return any(name in self.map and self.map[name].in_menus for name in self.state.pressed)

    def key_of(self, name: str) -> str:
        """How the state knows an action, or else a control."""
        if name in self.map:
            return name
        if (control := name.removeprefix(RAW)) not in SHAPES:
            advice = did_you_mean(control, self.map) or did_you_mean(control, SHAPES)
            raise LookupError(f"there is no input action or control {name!r}.{advice}")
        return RAW + control

    def read(self, name: str) -> Reading:
        """An action, or else a control, in this tick."""
        state, key = self.state, self.key_of(name)
        if key in self.map:
            value = state.values.get(key, REST)
        else:
            value = self._latched(key, level_of(key.removeprefix(RAW), state.levels))
        is_pressed, is_released = key in state.pressed, key in state.released
        ticks = self._clock.tick - state.since[key] if key in state.since else None
        held_for = state.released.get(key, 0) if ticks is None else ticks
        is_held = is_pressed or ticks is not None
        return Reading(is_held, is_pressed, is_released, held_for, Vec2(*value))

    def presses(self, names: Sequence[str]) -> list[tuple[int, str]]:
        """The recent presses of some buttons, each with its tick, oldest first."""
        by_key = {self.key_of(name): name for name in names}
        return [(tick, by_key[key]) for tick, key in self.state.presses if key in by_key]

    def bind(self, name: str, bindings: Sequence[Binding] | None) -> list[Any] | None:
        """Changes an action's bindings. Gives them as written, or None if they are the map's."""
        default = self.defaults[name]
        self.map[name] = default if bindings is None else default._replace(bindings=(*bindings,))
        self.state.rebound.pop(name, None)
        if self.map[name] != default:
            self.state.rebound[name] = [each.written() for each in self.map[name].bindings]
        self.state.is_settled = False
        self._index()
        return self.state.rebound.get(name)

    def begin_tick(self) -> None:
        """Forgets what lasts for one tick."""
        state = self.state
        state.pressed, state.released, state.caught = {}, {}, ""
        for source in MOTIONS:
            state.levels.pop(source, None)

    def end_tick(self) -> None:
        """Settles each action's value for the tick."""
        state = self.state
        for name in self.map:
            value = self._latched(name, self._follow(name))
            if value != state.values.get(name, REST):
                _put(state.values, name, value)
                self._announce("change", name, value)
        is_moving = not state.levels.keys().isdisjoint(MOTIONS)
        state.is_settled = not (state.pressed or state.released or is_moving)

    def set_level(self, source: str, level: Pair) -> None:
        """Takes a device's report."""
        state = self.state
        if source in MOTIONS:  # as a speed, so that it mixes with a stick at any tick rate
            rate = self._clock.rate / (_PIXELS if source == "mouse_motion" else 1)
            x, y = state.levels.get(source, REST)
            _put(state.levels, source, (x + level[0] * rate, y + level[1] * rate))
            return
        _put(state.levels, source, level)
        leans = (name for name, (stick, _, _) in LEANS.items() if stick == source)
        for control in leans if source in STICKS else [source]:
            self._follow_control(control, source)
        is_at_rest = math.hypot(*level) <= DEAD_ZONE and source not in state.withheld
        if is_at_rest and source in state.swallowed:
            state.swallowed.remove(source)
        for name in self._by_source.get(source, ()):
            self._follow(name)

    def withhold(self, source: str, level: Pair, *, is_used: bool = False) -> None:
        """Takes a report that only actions `in_menus` hear, or none if a screen has used it.

        The source is the game's again once it is released. A worn stick never quite comes to rest.
        """
        state = self.state
        _put(state.withheld, source, level if math.hypot(*level) >= RELEASE_AT else REST)
        if is_used and source not in state.swallowed:
            state.swallowed.append(source)
        self.set_level(source, REST)

    def withhold_all(self) -> None:
        """Releases what is held, as a modal screen comes between the player and the game."""
        state = self.state
        for source in [each for each in state.levels if each not in MOTIONS]:
            self.withhold(source, state.levels[source])
        for name in [each for each in state.injected if not self.map[each].in_menus]:
            self.inject(name, REST)

    def inject(self, name: str, value: Pair) -> None:
        """Holds an action at a value, as one more binding would."""
        _put(self.state.injected, name, value)
        self._follow(name)

    def pretend(self, name: str, value: Pair) -> None:
        """Like `inject`, but at once and with no events."""
        tell, self._tell = self._tell, lambda *_, **__: None
        try:
            self.inject(name, value)
            self.end_tick()
        finally:
            self._tell = tell

    def _follow_control(self, control: str, source: str) -> None:
        state, level = self.state, level_of(control, self.state.levels)
        change = self._change(RAW + control, level, is_button=True)
        if change == "press" and self.is_listening:
            state.caught = state.caught or control
            state.swallowed += [source] * (source not in state.swallowed)
        if change:
            self._tell(f"input.{change}.{control}", name=control)

    def _follow(self, name: str) -> Pair:
        state, action = self.state, self.map[name]
        levels = state.levels | state.withheld if action.in_menus else state.levels
        if state.swallowed:
            levels = {key: each for key, each in levels.items() if key not in state.swallowed}
        value = state.injected.get(name, REST)
        if levels:
            offers = [each.value(levels, action.dead_zone) for each in action.bindings]
            value = max([value, *offers], key=lambda pair: math.hypot(*pair))
        if change := self._change(name, value, is_button=action.shape == "button"):
            self._announce(change, name, value)
        return value

    def _change(self, key: str, value: Pair, *, is_button: bool) -> str | None:
        state, tick = self.state, self._clock.tick
        was_down = key in state.since
        threshold = RELEASE_AT if was_down else PRESS_AT
        if was_down == (abs(value[0]) >= threshold if is_button else value != REST):
            return None
        if was_down:
            state.released[key] = tick - state.since.pop(key)
            return "release"
        state.since[key], state.pressed[key] = tick, value
        if is_button:
            state.presses.append((tick, key))
            del state.presses[:-REMEMBERED_PRESSES]
        return "press"

    def _latched(self, key: str, value: Pair) -> Pair:
        """What has come and gone within the tick keeps its value until the next."""
        return value if key in self.state.since else self.state.pressed.get(key, value)

    def _announce(self, change: str, name: str, value: Pair) -> None:
        number = math.hypot(*value) if self.map[name].shape == "vector" else value[0]
        self._tell(f"action.{change}.{name}", name=name, value=number, vector=list(value))


def _put(table: dict[str, Pair], key: str, value: Pair) -> None:
    if value == REST:
        table.pop(key, None)
    else:
        table[key] = value
