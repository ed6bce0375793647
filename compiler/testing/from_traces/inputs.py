"""Turns the signals of devices into lines about the project's own actions."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ....runtime.clock import Clock
from ....runtime.input.actions import RAW, Actions
from ....runtime.input.bindings import read_bindings
from ....runtime.input.controls import BUTTONS, MOTIONS, NOTCHES, REST, SOURCES, STICKS, TRIGGERS
from ....runtime.input.signals import pair_of
from ....runtime.settings import Settings
from ....runtime.testing.samples import POINTER, samples_text
from ...emit.names import Names, identifier
from .script import Cue

MOST_MOVES = 24  # of one stick or mouse, past which they go in a file
_DIGITS = 4

Signals = Mapping[int, list[list[Any]]]


def input_cues(signals: Signals, settings: Settings, raw: Collection[str]) -> list[Cue]:
    """`raw` is the kinds of signal that graphs use with no action. Those stay as they are."""
    translator, cues = _Translator(settings), list[Cue]()
    for tick in sorted({*signals, *(each + 1 for each in signals)}):  # a motion lasts for one
        given = signals.get(tick, [])
        kept = _one_pointer([each for each in given if each[0] in raw])
        calls = [_raw_call(each, translator.actions) for each in kept]
        calls += translator.calls(
            [each for each in given if each[0] not in raw or each[0] == "bind"]
        )
        cues += (Cue(tick, "input", name, tuple(args)) for name, *args in _with_taps(calls))
    return cues


def with_sample_files(cues: list[Cue], start: int, folder: Path, stem: str) -> list[Cue]:
    """Long rows of moves go into files in a folder, each with one line that plays it."""

    def stream_of(cue: Cue) -> str:
        if cue.verb != "input" or cue.name not in ("move", "point"):
            return ""
        if cue.name == "point" and isinstance(cue.args[0], str):  # a widget, which keeps its line
            return ""
        return POINTER if cue.name == "point" else cue.args[0]

    streams: dict[str, list[list[float]]] = {}
    for cue in filter(stream_of, cues):
        numbers = (cue.args[0] or ()) if cue.name == "point" else cue.args[1:]
        streams.setdefault(stream_of(cue), []).append([cue.tick, *numbers])
    players, words = {}, Names()
    for name, samples in sorted(streams.items()):
        if len(samples) > MOST_MOVES:
            word = words.fresh(identifier(name.removeprefix(RAW)).lower())
            (file := folder / f"{stem}.{word}.json").write_bytes(samples_text(samples).encode())
            players[name] = Cue(start, "game", "play_samples", (name, file))
    return [*players.values(), *(each for each in cues if stream_of(each) not in players)]


class _Translator:
    """An input map of its own, which says what the signals make of each action."""

    def __init__(self, settings: Settings) -> None:
        self._told: list[tuple[str, str]] = []
        self._values: dict[str, tuple[float, ...]] = {}
        self._notches = 0.0
        self.actions = Actions(settings.input, Clock(settings.tick_rate), self._hear)

    def calls(self, signals: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
        actions = self.actions
        actions.begin_tick()
        for kind, *rest in signals:
            if kind == "action":
                actions.inject(rest[0], (rest[1], rest[2]))
            elif kind == "bind":
                actions.bind(rest[0], None if rest[1] is None else read_bindings(rest[1], None))
            elif kind in SOURCES:
                actions.set_level(kind, pair_of(rest))
                self._turn_wheel(rest[0] if kind == "mouse_wheel" else 0)
        actions.end_tick()
        told, self._told = self._told, []
        yield from (each for each in told if actions.map[each[1]].shape == "button")
        for name, action in actions.map.items():
            count = {"button": 0, "axis": 1, "vector": 2}[action.shape]
            value = _rounded(actions.state.values.get(name, REST)[:count])
            if value != self._values.get(name, REST[:count]):
                self._values[name] = value
                yield "move", name, *value

    def _turn_wheel(self, turn: float) -> None:
        whole, self._notches = divmod(self._notches + abs(turn), 1)
        for level in [(1.0, 0.0), REST] * min(int(whole), 100):
            self.actions.set_level(NOTCHES[turn < 0], level)

    def _hear(self, event: str, name: str, **_: Any) -> None:
        family, change, _name = event.split(".", 2)
        if family == "action" and change != "change":
            self._told.append((change, name))


def _one_pointer(signals: list[list[Any]]) -> list[list[Any]]:
    """Of the pointer's places in a tick, that of its first click, or else the last."""
    places = [n for n, each in enumerate(signals) if each[0] == "pointer"]
    click = next((n for n, each in enumerate(signals) if each[0] in BUTTONS), len(signals))
    kept = max((n for n in places if n < click), default=max(places, default=None))
    return [each for n, each in enumerate(signals) if n == kept or n not in places]


def _raw_call(signal: list[Any], actions: Actions) -> tuple[Any, ...]:
    kind, *rest = signal
    if kind == "pointer":
        return "point", rest[0] if len(rest) == 1 else _rounded(rest) or None
    if kind not in SOURCES:
        is_exact = kind in ("bind", "setting", "text")
        return "feed", [signal if is_exact else [kind, *_rounded(rest)]]
    name = RAW + kind if kind in actions.map else kind
    if kind in (*STICKS, *TRIGGERS, *MOTIONS):
        return "move", name, *_rounded(rest)
    return "press" if rest[0] else "release", name


def _with_taps(calls: list[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    is_spent = False
    for call, following in itertools.zip_longest(calls, calls[1:]):
        is_tap = call[0] == "press" and following == ("release", call[1])
        if not is_spent:
            yield ("tap", call[1]) if is_tap else call
        is_spent = is_tap


def _rounded(numbers: Collection[float]) -> tuple[float, ...]:
    rounded = (round(float(each), _DIGITS) for each in numbers)
    return tuple(int(each) if each.is_integer() else each for each in rounded)
