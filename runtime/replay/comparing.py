"""Compares what a replay does with what was recorded, and words the differences."""

import base64
import itertools
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .cells import PARTS, WORD, Cells, id_of, part_of
from .entries import Failure, Seen, Still, Value
from .probes import CHECKSUM, COUNT
from .witness import GAME, Witness

_LONGEST = 120
_FIRST_FIELDS = ("states", "outcome", "running")
_EXISTS = "exists"
# What isn't the game's state: input that has yet to be taken, and the time that a caller is owed.
_PASSED_OVER = {("input", "waiting"), ("clock", 1), ("objects",)}
# Tables to which an edit may add, or from which it may take, with no change to what happens.
_EDITABLE = {"graphs", "variables", "nodes", "agents", "squads", "draws"}


class Difference(NamedTuple):
    """One value that isn't as it was recorded. None stands for one that is absent."""

    subject: str  # an object's path, a graph's name, or `game`
    field: str
    recorded: Any
    replayed: Any

    @property
    def name(self) -> str:
        """What a pattern to ignore is matched with."""
        return f"{self.subject}.{self.field}"

    @property
    def is_coarse(self) -> bool:
        """Whether it stands for many values, of which only a snapshot can name one."""
        return self.field.endswith(CHECKSUM) or self.field.startswith(f"{COUNT} ")

    def __str__(self) -> str:
        recorded, replayed = _spelled(self.recorded), _spelled(self.replayed)
        return f"{self.name}: recorded {recorded}, replayed {replayed}"


def _spelled(value: Any) -> str:
    if isinstance(value, Failure):
        return str(value)
    if value is None:
        return "none"
    text = json.dumps(_shortest(value), ensure_ascii=False, default=repr)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def _shortest(value: Any) -> Any:
    """A float32 is spelled with the digits that it has, and no more."""
    if isinstance(value, float) and abs(value) < 1e38 and float(np.float32(value)) == value:
        return float(str(np.float32(value)))
    if isinstance(value, Mapping):
        return {str(key): _shortest(each) for key, each in value.items()}
    return [_shortest(each) for each in value] if isinstance(value, list | tuple) else value


def is_same(one: Any, other: Any) -> bool:
    """Equality of plain data, in which a tuple is a list and NaN is NaN."""
    if one == other:
        return True
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    return all(isinstance(each, float) and math.isnan(each) for each in (one, other))


def of_failures(recorded: Failure | None, replayed: Failure | None) -> Iterator[Difference]:
    """Messages aren't compared, since they may hold a path or an address."""
    if len({each and (each.type, each.where) for each in (recorded, replayed)}) > 1:
        yield Difference(GAME, "error", recorded, replayed)


class Judge:
    """Follows the recorded values, and compares them with those that a witness sees.

    A variable that only one side has is no difference: an edit has added it, or removed it.
    """

    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._recorded: dict[tuple[str, str], Any] = {}

    def of_still(self, still: Still, snapshot: Mapping[str, Any]) -> list[Difference]:
        """In what the evidence of moves covers, between a recorded snapshot and the game's."""
        self._recorded = {}
        found = self._of_values(still.values, ())
        recorded, replayed = still.snapshot.get("objects", {}), snapshot["objects"]
        for path in sorted(recorded.keys() | replayed.keys()):
            if (path in recorded) != (path in replayed):
                found.append(Difference(path, _EXISTS, path in recorded, path in replayed))
                continue
            was, now = recorded[path], replayed[path]
            found += [
                Difference(path, part, was.get(part), now.get(part))
                for part in (dict.fromkeys([*was, *now]) if was != now else ())
                if not is_same(was.get(part), now.get(part))
            ]
        return found

    def of_move(self, recorded: Seen, replayed: Seen) -> list[Difference]:
        """Causes come before what they tend to cause."""
        found = self._of_values(recorded.values, replayed.values)
        if recorded.events != replayed.events:
            found += _of_events(recorded.events, replayed.events)
        strays = set[str]()
        for is_there, was, now in (
            (True, recorded.came, replayed.came),
            (False, recorded.gone, replayed.gone),
        ):
            for path in sorted({*was} ^ {*now}):
                found.append(
                    Difference(path, _EXISTS, (path in was) == is_there, (path in now) == is_there)
                )
                strays.add(path)
        if recorded.checksum is not None or replayed.checksum is not None:
            if recorded.checksum != replayed.checksum:
                sums = recorded.checksum, replayed.checksum
                found.append(Difference(GAME, f"poses {CHECKSUM}", *sums))
        elif (recorded.cells, recorded.numbers) != (replayed.cells, replayed.numbers):
            moved = _of_cells(recorded, replayed, self._witness.cells)
            found += [each for each in moved if each.subject not in strays]
        return found

    def _of_values(self, recorded: Sequence[Value], replayed: Iterable[Value]) -> list[Difference]:
        was, found = self._recorded, {}
        for subject, field, value in recorded:
            was[subject, field] = value
        for subject, field, _ in (*recorded, *replayed):
            now = self._witness.values.get(subject, {})
            if field in now and not is_same(
                old := was.get((subject, field), now[field]), now[field]
            ):
                found[subject, field] = Difference(subject, field, old, now[field])
        return sorted(found.values(), key=_rank)


def _rank(difference: Difference) -> tuple[int, str]:
    field = difference.field
    return [*_FIRST_FIELDS, field].index(field), difference.name


def _of_events(recorded: Sequence[Any], replayed: Sequence[Any]) -> Iterator[Difference]:
    """The same events in another order differ too, since they are heard in that order."""
    extra, missing = list(replayed), []
    for event in recorded:
        if (twin := next((each for each in extra if is_same(each, event)), None)) is None:
            missing.append(event)
        else:
            extra.remove(twin)
    if not missing and not extra and not is_same(recorded, replayed):
        orders = ([name for name, *_ in each] for each in (recorded, replayed))
        yield Difference(GAME, "order of events", *orders)
    for sender, name in dict.fromkeys((each[2], each[0]) for each in (*missing, *extra)):
        sides = (
            [
                {"to": to, **payload}
                for own, to, by, payload in events
                if (by, own) == (sender, name)
            ]
            for events in (missing, extra)
        )
        for pair in itertools.zip_longest(*sides):
            yield Difference(sender or GAME, f"event {name}", *pair)


def _of_cells(recorded: Seen, replayed: Seen, cells: Cells) -> Iterator[Difference]:
    """A cell that the recording left alone has the value that both sides had before."""
    was, now = _cells_in(recorded), _cells_in(replayed)
    if not (suspects := {cell & ~15 for cell, _ in was ^ now}):
        return
    changes = dict(was)
    for thing in sorted(cells.objects, key=lambda each: each.path):
        if (first := id_of(thing.path)) in suspects:
            before, after = cells.of(thing)
            kept = enumerate(before.tolist())
            row = np.array([changes.get(first + n, bits) for n, bits in kept], WORD)
            for part in PARTS:
                old, new = part_of(row, part), part_of(after, part)
                if old != new:
                    yield Difference(thing.path, part, old, new)


def _cells_in(seen: Seen) -> set[tuple[int, int]]:
    count = min(len(seen.cells), len(seen.numbers)) // WORD.itemsize
    columns = (np.frombuffer(each, WORD, count).tolist() for each in (seen.cells, seen.numbers))
    return set(zip(*columns, strict=True))


def of_snapshots(recorded: Any, replayed: Any, way: tuple[Any, ...] = ()) -> Iterator[Difference]:
    """In all the rest: nodes' memory, timers, velocities, and each agent of a crowd."""
    if way in _PASSED_OVER or is_same(recorded, replayed):
        return
    recorded, replayed = _listed(recorded, way), _listed(replayed, way)
    if isinstance(recorded, Mapping) and isinstance(replayed, Mapping):
        is_editable = not _EDITABLE.isdisjoint(way[-1:]) or way[:1] == ("shared",)
        for key in dict.fromkeys([*recorded, *replayed]):
            if way[:1] == ("input",) and len(way) < 3 and key not in recorded:
                continue  # a part of the input's state that is newer than the trace
            if (key in recorded and key in replayed) or not (is_editable or key in _EDITABLE):
                yield from of_snapshots(recorded.get(key), replayed.get(key), (*way, key))
    elif _are_rows(recorded, replayed) and (len(recorded) > 4 or way == ("clock",)):
        for index, pair in enumerate(zip(recorded, replayed, strict=True)):
            yield from of_snapshots(*pair, (*way, index))
    else:
        subject, rest = (way[1], way[2:]) if way[0] == "graphs" and way[2:] else (GAME, way)
        field = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in rest)
        yield Difference(subject, field[1:], recorded, replayed)


def _are_rows(one: Any, other: Any) -> bool:
    are_lists = isinstance(one, list | tuple) and isinstance(other, list | tuple)
    return are_lists and len(one) == len(other)


def _listed(value: Any, way: tuple[Any, ...]) -> Any:
    """A column of a large crowd or swarm is saved as its bytes."""
    if way[:3] == ("systems", "masses", "groups") and len(way) == 5:
        from ..physics.masses.saving import listed

        return listed(way[-1], value)
    if isinstance(value, Mapping) and value.keys() == {"type", "base64"}:
        try:
            return np.frombuffer(base64.b64decode(value["base64"]), value["type"]).tolist()
        except (TypeError, ValueError):
            return value
    return value
