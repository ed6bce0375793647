"""Reads what was done to a recorded game, and what was seen of it, without playing it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ....runtime.input.controls import MOTIONS, STICKS
from ....runtime.replay import Trace
from ....runtime.replay.cells import PARTS, WORD, id_of
from ....runtime.replay.entries import Deed, Reel, Seen, Step, Still

# A hot reload takes poses through text and back, and a turn may differ in its last digits.
_UNMOVED = 1e-4
_UNPUSHED = 0.01  # m/s, between a body's velocity and what the last tick left it with
_NOT_VARIABLES = ("states", "running", "outcome")

Stays = list[
    tuple[int, tuple[str, ...]]
]  # each tick at which a graph's states changed, and to what


class Change(NamedTuple):
    """Something that a console or a hot reload has altered. A trace doesn't say which it was."""

    tick: int
    still: int  # the index of the entry that has its result
    subject: str
    name: str  # a variable's, a part of a pose, `exists`, `velocity` or `clock`
    value: Any
    is_variable: bool = False


@dataclass
class Recorded:
    """A trace from one of its snapshots on. Its ticks are those of that snapshot's clock."""

    snapshot: dict[str, Any]
    shift: int  # from the trace's ticks to these
    signals: dict[int, list[list[Any]]] = field(default_factory=dict)  # by the tick before
    doings: list[Deed | Change] = field(default_factory=list)
    stays: dict[str, Stays] = field(default_factory=dict)
    values: dict[tuple[str, str], Any] = field(
        default_factory=dict
    )  # by subject and name, at its end
    jump: Change | None = None  # the last time that a load or a restore set the clock


def stills_of(trace: Trace) -> list[tuple[int, int]]:
    """The index of each reel that has a snapshot, and its tick."""
    return [(index, reel.first) for index, reel in enumerate(trace.reels()) if reel.still]


def read(trace: Trace, base: int, last: int) -> Recorded:
    """From the snapshot of the reel `base`, up to a tick of the trace."""
    reels = ((index, reel) for index, reel in enumerate(trace.reels()) if index >= base)
    _, reel = next(reels)
    still = reel.unpack_still()
    reader = _Reader(Recorded(still.snapshot, still.snapshot["clock"][0] - reel.first))
    reader.take_still(reel.first, still)
    reader.take_moves(reel, last)
    for index, reel in reels:
        if reel.first >= last:
            break
        if reel.still:
            still = reel.unpack_still()
            if reel.replaces:
                reader.recorded.doings += reader.changes(index, reel.first, still)
            reader.take_still(reel.first, still)
        reader.take_moves(reel, last)
    return reader.recorded


def held_in(snapshot: Mapping[str, Any]) -> list[list[Any]]:
    """The signals that bring a new game's input to where a snapshot has it."""
    actions, pointer = snapshot["input"]["actions"], snapshot["input"]["pointer"]
    signals = [["bind", name, bindings] for name, bindings in actions["rebound"].items()]
    signals += [["setting", *each] for each in snapshot["input"].get("settings", {}).items()]
    signals += [["aspect", pointer["aspect"]]] if pointer.get("aspect") else []
    signals += [["pointer", *pointer["position"]]] if pointer.get("is_inside") else []
    signals += [["action", name, *value] for name, value in actions["injected"].items()]
    held = actions["levels"] | actions.get("withheld", {})
    levels = ((name, level) for name, level in held.items() if name not in MOTIONS)
    return signals + [[name, *level[: 1 + (name in STICKS)]] for name, level in levels]


class _Reader:
    """The evidence of the moves gives the state just before a snapshot has replaced it."""

    def __init__(self, recorded: Recorded) -> None:
        self.recorded = recorded
        self._values = recorded.values
        self._objects: Mapping[str, Any] = {}  # as the last snapshot has them
        self._since: list[Seen] = []

    def take_still(self, tick: int, still: Still) -> None:
        self._objects, self._since = still.snapshot["objects"], []
        self._values.clear()
        self._see(tick, Seen(values=still.values))

    def take_moves(self, reel: Reel, last: int) -> None:
        recorded = self.recorded
        for move in (each for each in reel.unpack_moves() if each.tick <= last):
            if move.seen:
                self._see(move.tick, move.seen)
            if not isinstance(move, Step):
                move.tick += recorded.shift
                recorded.doings += [] if move.failure else [move]
            elif move.signals:
                recorded.signals[move.tick - 1 + recorded.shift] = move.signals

    def changes(self, index: int, tick: int, still: Still) -> Iterator[Change]:
        at, snapshot = (tick + self.recorded.shift, index), still.snapshot
        if snapshot["clock"][0] != at[0]:
            self.recorded.jump = Change(*at, "the game", "clock", None)
            self.recorded.shift = snapshot["clock"][0] - tick
            return
        for subject, name, value in still.values:
            if name not in _NOT_VARIABLES and self._values.get((subject, name), value) != value:
                yield Change(*at, subject, name, value, is_variable=True)
        yield from (Change(*at, *each) for each in self._moved(snapshot["objects"]))
        for path, body in snapshot["systems"].get("bodies", {}).get("bodies", {}).items():
            # What is moved by its pose, as a character is, has no velocity of its own.
            if (
                any(body["velocity"])
                and math.dist(body["velocity"], body["stepped"][0]) > _UNPUSHED
            ):
                yield Change(*at, path, "velocity", None)

    def _see(self, tick: int, seen: Seen) -> None:
        self._since.append(seen)
        for subject, name, value in seen.values:
            self._values[subject, name] = value
            if name == "states" and isinstance(value, list | tuple):
                stays = self.recorded.stays.setdefault(subject, [])
                note_stay(stays, tick + self.recorded.shift, tuple(value))

    def _moved(self, objects: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
        paths, cells = set(self._objects), dict[int, float]()
        for seen in self._since:
            paths = (paths - set(seen.gone)) | set(seen.came)
            ids, numbers = np.frombuffer(seen.cells, WORD), np.frombuffer(seen.numbers, "<f4")
            cells.update(zip(ids.tolist(), numbers.tolist(), strict=True))
        yield from ((path, "exists", path in objects) for path in sorted(paths ^ objects.keys()))
        if any(seen.checksum is not None for seen in self._since):  # too many moved to be told of
            return
        for path in sorted(paths & objects.keys()):
            for part in ("position", "rotation", "scale", "visible"):
                now = objects[path][part]
                kept = np.atleast_1d(self._objects.get(path, objects[path])[part]).tolist()
                first = id_of(path) + PARTS[part].start
                was = [cells.get(first + n, each) for n, each in enumerate(kept)]
                if not is_near(was, now):
                    yield path, part, now


def is_near(one: Any, other: Any) -> bool:
    """Of two parts of a pose."""
    return bool(np.allclose(np.array(one, float), np.array(other, float), 0, _UNMOVED))


def note_stay(stays: Stays, tick: int, states: tuple[str, ...]) -> None:
    """Keeps only changes, and of a tick's only the last."""
    if stays and stays[-1][0] == tick:
        stays.pop()
    if not stays or stays[-1][1] != states:
        stays.append((tick, states))
