"""Gathers what a window hears between ticks, as signals. The studio's viewport uses it too."""

from typing import TYPE_CHECKING, Any

from .controls import MOTIONS, REST, STICKS, Pair
from .signals import MAX_TEXT, Signal, pair_of

if TYPE_CHECKING:
    from ..game import Game


class Devices:
    """Passes on changes only, so each press is followed by just one release."""

    def __init__(self) -> None:
        self._levels: dict[str, Pair] = {}
        self._facts: dict[str, tuple[float, ...]] = {"pointer": (), "pads": (0,)}
        self._signals: list[Signal] = []
        self._told: Any = None  # the game's door

    def set_level(self, source: str, x: float, y: float = 0.0) -> None:
        """Notes where a key, a button, a trigger or a stick stands. A key's repeats are dropped."""
        if (x, y) != self._levels.get(source, REST):
            self._levels[source] = x, y
            self._signals.append(_signal(source, (x, y)))

    def add_motion(self, source: str, *amounts: float) -> None:
        """Notes how far the mouse or its wheel has gone."""
        if not any(amounts):
            return
        for signal in self._signals[-2:]:  # a fast mouse reports a thousand times a second
            if signal[0] == source and self._signals[-1][0] in (source, "pointer"):
                signal[1:] = [a + b for a, b in zip(signal[1:], amounts, strict=True)]
                return
        self._signals.append([source, *amounts])

    def add_text(self, text: str) -> None:
        """Notes what has been typed or pasted. What is over the limit of a signal is cut off."""
        if text:
            self._signals.append(["text", text[:MAX_TEXT]])

    def set_fact(self, kind: str, *numbers: float) -> None:
        """Notes the `pointer`, the `aspect` or the count of `pads`."""
        if self._facts.get(kind) == numbers:
            return
        self._facts[kind] = numbers
        for signal in self._signals[-2:] if kind == "pointer" else ():
            if signal[0] == kind and self._signals[-1][0] in (kind, "mouse_motion"):
                signal[1:] = numbers
                return
        self._signals.append([kind, *numbers])

    def release_all(self) -> None:
        """For when the window loses the keyboard, and so won't hear of the releases."""
        for source in list(self._levels):
            self.set_level(source, 0.0)

    def send_to(self, game: "Game") -> bool:
        """Hands over what has happened, for the game's next tick. Says whether anything has."""
        signals, self._signals = self._signals, []
        door = game.input._door
        if door is not self._told or door.is_restored:
            signals += self._corrections(game, signals)
            self._told, door.is_restored = door, False
        game.input.feed(signals)
        return bool(signals)

    def _corrections(self, game: "Game", signals: list[Signal]) -> list[Signal]:
        """A game that was restored has the keys that were down then, and must learn of now."""
        door = game.input._door
        is_fresh = self._told is None and not door.is_restored  # so a script's keys stay down
        if is_fresh:
            return []
        levels = door.actions.state.levels | door.actions.state.withheld
        for kind, *rest in (*door.to_come(), *signals):
            if kind in levels or kind in self._levels:
                levels[kind] = pair_of(rest)
        stale = (name for name in sorted({*levels, *self._levels}) if name not in MOTIONS)
        now = ((name, self._levels.get(name, REST)) for name in stale)
        wrong = [_signal(name, level) for name, level in now if level != levels.get(name, REST)]
        return [*([kind, *numbers] for kind, numbers in self._facts.items()), *wrong]


def _signal(source: str, level: Pair) -> Signal:
    return [source, *level[: 2 if source in STICKS else 1]]
