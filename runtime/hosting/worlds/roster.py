"""Which of a host's objects graphs know, and by what names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...blackboard import Blackboard
from ...maths import Vec3
from .footing import Footing

_FIRST_SWEEP = 64


@dataclass(slots=True, eq=False)
class Entry:
    """What is kept of one object. It holds the object, so that no other can take its `id`."""

    thing: Any
    name: str
    tags: frozenset[str]
    variables: Blackboard = field(default_factory=Blackboard)
    footing: Footing = field(default_factory=Footing)
    has_lived: bool = False
    is_removed: bool = False


@dataclass
class Memory:
    """What a roster knows and its host doesn't, which a runner's snapshot therefore holds."""

    names: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    headings: dict[str, Vec3] = field(default_factory=dict)


class Roster:
    """Objects are told apart by identity, so they need be neither hashable nor unequal."""

    def __init__(self) -> None:
        self._by_id: dict[int, Entry] = {}
        self._by_name: dict[str, Entry] = {}
        self._by_tag: dict[str, list[Entry]] = {}
        self._counts: Counter[str] = Counter()  # of the names that were made up, by class
        self._given: set[str] = set()  # the other names
        self._next_sweep = _FIRST_SWEEP

    # What a host calls.

    def add(self, thing: Any, name: str = "", tags: Iterable[str] = ()) -> str:
        """Lets graphs know an object, and gives its name: by default its class's, with a count.

        A name may be used again once its object is gone. One that is here already gains the tags.
        """
        tags = frozenset([tags] if isinstance(tags, str) else tags)
        entry = self._by_id.get(id(thing))
        if entry is None or not self._lives(entry):
            entry = self._enter(thing, name)
        elif name and name != entry.name:
            raise ValueError(f"{thing!r:.60} is {entry.name!r} already, and can't be {name!r} too")
        for tag in tags - entry.tags:
            self._by_tag.setdefault(tag, []).append(entry)
        entry.tags |= tags
        return entry.name

    def remove(self, thing: Any) -> None:
        """Makes an object gone. Whoever was going to it has `lost` it."""
        if entry := self._by_id.get(id(thing)):
            entry.is_removed = True

    # What a host may fill in.

    def is_alive(self, thing: Any) -> bool:
        """An object that has been alive, and no longer is, is gone, with no call of `remove`."""
        return True

    def kill(self, thing: Any) -> None:
        """A graph has destroyed an object."""

    # The protocols.

    def find(self, path: str) -> Any | None:
        """The object of a name, unless it is gone."""
        entry = self._by_name.get(path)
        return entry.thing if entry and self._lives(entry) else None

    def path(self, thing: Any, /) -> str:
        """An object's name. What a ray has met, and was never added, has the empty one."""
        return entry.name if (entry := self._by_id.get(id(thing))) else ""

    def is_gone(self, path: str, /) -> bool:
        """Whether there was an object of a name, and no longer is."""
        if entry := self._by_name.get(path):
            return not self._lives(entry)
        stem, _, count = path.rpartition(".")
        return path in self._given or (count.isdecimal() and 0 < int(count) <= self._counts[stem])

    def destroy(self, thing: Any, /) -> None:
        """Removes an object, and has the host `kill` it."""
        if (entry := self._by_id.get(id(thing))) and self._lives(entry):
            entry.is_removed = True
            self.kill(thing)

    def tagged(self, tag: str, /) -> Sequence[Any]:
        """The objects that have a tag, or with the empty one any, in the order of their adding."""
        if not tag:
            return [
                each.thing for each in self._by_name.values() if each.tags and self._lives(each)
            ]
        return [each.thing for each in self._by_tag.get(tag, ()) if self._lives(each)]

    def variables(self, thing: Any, /) -> Blackboard:
        """The `agent` variables of an object's graphs."""
        return self._entry(thing).variables

    def _memory(self) -> Memory:
        entries = (each for each in self._by_name.values() if self._lives(each))
        headings = {e.name: way for e in entries if (way := e.footing.heading) is not None}
        return Memory(sorted(self._given), dict(self._counts), headings)

    def _recall(self, memory: Memory) -> None:
        """In a new process too, what had gone before a save is then gone, and not misspelt."""
        self._given.update(memory.names)
        self._counts |= Counter(memory.counts)
        for name, entry in self._by_name.items():
            entry.footing.heading = memory.headings.get(name)

    def _entry(self, thing: Any) -> Entry:
        """A graph's own object joins on first use, so nobody has to add it."""
        return self._by_id.get(id(thing)) or self._enter(thing, "")

    def _lives(self, entry: Entry) -> bool:
        if not entry.is_removed:
            is_alive = bool(self.is_alive(entry.thing))
            entry.is_removed = entry.has_lived and not is_alive
            entry.has_lived |= is_alive
        return not entry.is_removed

    def _enter(self, thing: Any, name: str) -> Entry:
        if thing is None:
            raise ValueError("None is no object. Attach the graph to one of the program's own")
        if not name:
            stem = type(thing).__name__
            while not name or name in self._by_name:
                self._counts[stem] += 1
                name = f"{stem}.{self._counts[stem]}"
        elif not isinstance(name, str):
            raise TypeError(f"the object comes first, and then its name, which isn't {name!r:.60}")
        elif name.startswith((".", "*", "@")):
            raise ValueError(f"{name!r} can't be an object's name: it starts with {name[0]!r}")
        elif self.find(name) is not None:
            raise ValueError(f"there is an object named {name!r} already. Remove that one first")
        else:
            self._given.add(name)
        if len(self._by_id) >= self._next_sweep:
            self._sweep()
        self._by_id[id(thing)] = self._by_name[name] = entry = Entry(thing, name, frozenset())
        self._lives(entry)
        return entry

    def _sweep(self) -> None:
        """Lets go of the objects that are gone."""
        self._by_id = {key: each for key, each in self._by_id.items() if self._lives(each)}
        self._by_name = {each.name: each for each in self._by_id.values()}
        for entries in self._by_tag.values():
            entries[:] = [each for each in entries if not each.is_removed]
        self._next_sweep = max(_FIRST_SWEEP, 2 * len(self._by_id))
