"""The one way in for a game's input, and all that graphs can ask of it."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..events import EVERYONE, Event
from ..graph import Change
from ..maths import Vec2
from ..protocols import Dragging, Hit, Reading
from .actions import Actions, ActionState
from .bindings import Binding, place_of, read_bindings, rebound
from .controls import BUTTONS, NOTCHES, REST, SOURCES, is_on_pad
from .gate import Gate, GateState
from .pointer import Pointer, PointerState
from .signals import Signal, checked, pair_of

if TYPE_CHECKING:
    from ..game import Game


@dataclass
class _Saved:
    waiting: list[Signal] = field(default_factory=list)
    actions: ActionState = field(default_factory=ActionState)
    pointer: PointerState = field(default_factory=PointerState)
    gate: GateState = field(default_factory=GateState)
    pads: int = 0
    uses_pad: bool = False
    notches: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)  # the player's


class Door:
    """Holds signals until a tick starts. It is the game's, and so outlives a level.

    It is also the `input` of the game's world, and meets the protocols of that.
    """

    def __init__(self, game: "Game") -> None:
        self.waiting: list[Signal] = []
        self.taken: Sequence[Signal] = ()  # by the last tick, which is all that a replay needs
        self.pads = 0
        self.uses_pad = False  # whether the last thing that was pressed is a gamepad's
        self.is_restored = False  # so that the devices may no longer be as the state has them
        self.on_rebound: Callable[[str, list[Any] | None], None] | None = None
        self.actions = Actions(game.settings.input, game.clock, self._tell)
        self.pointer = Pointer(game, self._tell)
        self.gate = Gate(game, self)
        self._game = game
        self._bound: dict[tuple[str, bool, str, int], tuple[Sequence[Binding], str]] = {}
        self._notches = 0.0  # a touchpad scrolls by fractions

    def feed(self, signals: Iterable[Sequence[Any]]) -> None:
        """Takes signals for the next tick: all of them, or with an error none."""
        self.waiting += [self._checked(signal) for signal in signals]

    def _checked(self, signal: Sequence[Any]) -> Signal:
        if signal[0] != "setting":
            return checked(signal, self.actions)
        kind, name, value = signal
        return [kind, name, self._game.preferences._checked(name, value)]

    def begin_tick(self) -> None:
        """Brings the state up to date, and posts the events that follow."""
        self.taken, actions, gate = (), self.actions, self.gate
        self.pointer.begin_tick()
        is_busy = self.waiting or gate.state.deferred or not actions.state.is_settled
        if is_busy:
            actions.begin_tick()
        if gate.begin_tick() or is_busy:
            self.taken, self.waiting = self.waiting, []
            self._note_device()
            for signal in gate.admitted(self.taken):
                self._take(*signal)
            actions.end_tick()
        gate.end_tick()
        self.pointer.end_tick()

    def _note_device(self) -> None:
        """What a menu takes counts too, but not a drifting stick or a nudged mouse."""
        for kind, *levels in self.taken:
            if kind in SOURCES and kind != "mouse_motion" and max(map(abs, levels)) >= 0.5:
                self.uses_pad = is_on_pad(kind)

    def _take(self, kind: str, *rest: Any) -> None:
        actions = self.actions
        if kind == "pointer":
            self.pointer.move_to((rest[0], rest[1]) if rest else None)
        elif kind == "aspect":
            self.pointer.state.aspect = rest[0]
        elif kind == "pads":
            before, self.pads = self.pads, int(rest[0])
            if self.pads != before:
                self._tell("input.pads", count=self.pads, before=before)
        elif kind == "action":
            actions.inject(rest[0], (rest[1], rest[2]))
        elif kind == "setting":
            self._game.preferences._choose(*rest)
        elif kind == "bind":
            self._bind(rest[0], None if rest[1] is None else read_bindings(rest[1], None))
        else:
            actions.set_level(kind, pair_of(rest))
            if kind in BUTTONS and kind not in actions.state.swallowed:
                self.pointer.set_button(kind, is_down=kind in actions.state.levels)
            elif kind == "mouse_wheel":
                self._tap_notches(rest[0])

    def _tap_notches(self, turn: float) -> None:
        self._notches = turn + (self._notches if self._notches * turn > 0 else 0)
        whole = int(self._notches)
        self._notches -= whole
        for _ in range(min(abs(whole), 100)):
            for level in (1.0, 0.0), REST:
                self.actions.set_level(NOTCHES[whole < 0], level)

    def _tell(self, event: str, to: str = EVERYONE, /, **payload: Any) -> None:
        if event.startswith(("input.press", "input.release")):
            payload["position"] = list(self.pointer.state.position)
        self._game._post(Event(event, to, "", payload))

    def _bind(self, name: str, bindings: Sequence[Binding] | None) -> None:
        before = self.actions.state.rebound.get(name)
        if (written := self.actions.bind(name, bindings)) != before:
            self._tell("input.rebound", name=name)
            if self.on_rebound:
                self.on_rebound(name, written)

    def read(self, name: str) -> Reading:
        """An action, or else a control, in this tick."""
        return self.actions.read(name)

    def presses(self, names: Sequence[str]) -> Sequence[tuple[int, str]]:
        """The recent presses of some buttons, each with its tick, oldest first."""
        return self.actions.presses(names)

    def to_come(self) -> list[Signal]:
        """The signals that have yet to be taken, in order."""
        return self.gate.state.deferred + self.waiting

    def bindings_to_come(self, action: str) -> list[Any]:
        """An action's bindings as they are written, once the waiting signals have been taken."""
        bindings = self.actions.action(action).bindings
        for kind, *rest in self.to_come():
            if kind == "bind" and rest[0] == action:
                default = self.actions.defaults[action].bindings
                bindings = default if rest[1] is None else read_bindings(rest[1], None)
        return [each.written() for each in bindings]

    def bound(self, action: str, on_pad: bool, direction: str, slot: int) -> str:
        """The control in one place of an action's bindings, or nothing."""
        bindings = self.actions.action(action).bindings
        known = self._bound.get(place := (action, on_pad, direction, slot))
        if known is None or known[0] is not bindings:  # a HUD's hints ask in every tick
            index = place_of(bindings, on_pad, direction, slot)
            control = "" if index is None else bindings[index].parts.get(direction or "control", "")
            known = self._bound[place] = bindings, control
        return known[1]

    def rebind(self, action: str, control: str, direction: str, slot: int) -> None:
        """Puts a control in that place, on its own device."""
        try:
            bindings = rebound(self.actions.action(action), control, direction, slot)
        except ValueError as error:
            raise ValueError(f"input action {action!r}: {error}") from None
        self._bind(action, bindings)

    def reset(self, action: str) -> None:
        """Goes back to the project's bindings, for one action or with no name for all."""
        if action:
            self.actions.action(action)
        for name in [action] if action else self.actions.defaults:
            self._bind(name, None)

    def listen(self) -> None:
        """Keeps the next tick's presses from the actions, until each is released."""
        self.actions.state.listened_at = self._game.clock.tick

    def caught(self) -> str:
        """The first control that was so kept in this tick, or nothing."""
        return self.actions.state.caught

    @property
    def is_captured(self) -> bool:
        """Whether the pointer is to be hidden and held. A menu frees it for as long as it shows."""
        return self.wants_capture and not self.gate.has_menu

    @property
    def wants_capture(self) -> bool:
        """Whether the game would have it so."""
        wish = self.pointer.state.is_captured
        return self._game.settings.capture_pointer if wish is None else wish

    @property
    def takes_escape(self) -> bool:
        """Whether the game has a use for Escape, which otherwise closes its window."""
        is_asking = self.actions.state.listened_at == self._game.clock.tick
        return is_asking or self.actions.is_bound("escape") or self.gate.takes_escape

    def capture(self, captured: bool) -> None:
        """Changes that."""
        self.pointer.state.is_captured = captured

    def position(self) -> Vec2:
        """Where the pointer is in the picture, or was when it left."""
        return Vec2(*self.pointer.state.position)

    def under(self) -> Hit | None:
        """The model that the pointer is on."""
        return self.pointer.under()

    def dragging(self, carried: str) -> Dragging | None:
        """The drag that is under way."""
        return self.pointer.dragging(carried)

    def snapshot(self) -> dict[str, Any]:
        """Its state, as data that `json` can write."""
        from ..plain_data import to_plain

        return to_plain(self._state(), "the input")

    def _state(self) -> _Saved:
        states = self.actions.state, self.pointer.state, self.gate.state
        chosen = self._game.preferences._chosen
        return _Saved(self.waiting, *states, self.pads, self.uses_pad, self._notches, chosen)

    def plan_restore(self, data: object) -> Change:
        """Checks a state, which may be empty. The change runs once the world is restored."""
        from ..plain_data import from_plain

        saved: _Saved = copy.deepcopy(from_plain(data, _Saved, "the input"))

        def restore() -> None:
            own = {name: self.bindings_to_come(name) for name in self.actions.map}
            chosen = self._game.preferences._to_come()
            self._load(saved)
            self._game.preferences._insist_on(chosen)
            self.is_restored = True
            if self.on_rebound:  # they are a player's, and an old save must not take them away
                changed = (name for name in own if own[name] != self.bindings_to_come(name))
                self.feed(["bind", name, own[name]] for name in changed)

        return restore

    def inherit(self, other: "Door") -> None:
        """Goes on from where another build of the game is."""
        self._load(copy.deepcopy(other._state()))
        self.actions.state.is_settled &= self.actions.map == other.actions.map

    def _load(self, saved: _Saved) -> None:
        self.actions.load(saved.actions)
        self._game.preferences._load(saved.settings)
        self.pointer.state, self.gate.state = saved.pointer, saved.gate
        self.pads, self.uses_pad, self._notches = saved.pads, saved.uses_pad, saved.notches
        self.waiting = [*self._still_good(saved.waiting)]
        saved.gate.deferred = [*self._still_good(saved.gate.deferred)]

    def _still_good(self, signals: Iterable[Signal]) -> Iterator[Signal]:
        for signal in signals:
            try:
                yield self._checked(signal)
            except (LookupError, TypeError, ValueError):
                continue  # it was for an action that has since been changed or removed
