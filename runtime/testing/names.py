"""Refuses a name that nothing has, so that no assertion passes because it can't fail."""

import difflib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..events import ANY_EVENT, descriptors

# Marks an error that needs no story. pytest would spell out a subclass in every failure.
IS_TOLD = "_wirework_is_told"
_MOST_LISTED = 12


def listed(names: Iterable[str]) -> str:
    """Some names for a message, cut short if there are many."""
    quoted = [repr(name) for name in names]
    return ", ".join(quoted[:_MOST_LISTED] + ["…"] * (len(quoted) > _MOST_LISTED)) or "none"


def unknown(owner: str, what: str, name: object, known: Iterable[str]) -> LookupError:
    """`OWNER has no WHAT 'name'`, with the nearest name or else all of them."""
    names, written = sorted(known), str(name)[:200]
    by_folded = {each.casefold(): each for each in names}
    near = [each for each in names if written in each.split("/")]
    near = near or [by_folded[e] for e in difflib.get_close_matches(written.casefold(), by_folded)]
    advice = f"Did you mean {near[0]!r}?" if near else f"It has {listed(names)}."
    error = LookupError(f"{owner} has no {what} {name!r}. {advice}")
    vars(error)[IS_TOLD] = True
    return error


def require(owner: str, what: str, name: str, known: Collection[str]) -> None:
    """Raises `LookupError` unless a name is known."""
    if name not in known:
        raise unknown(owner, what, name, known)


@dataclass
class GraphNames:
    """What one graph file calls things."""

    kind: str
    types: dict[str, str]  # of each node. A subgraph's is its path from the project
    states: dict[str, str]  # the node that each state's name or id stands for
    actions: list[str]
    values: dict[str, str]  # how Python spells each of its inputs, variables and outputs
    ports: dict[str, list[str]]  # of each stubbed node
    idle: list[str]  # the nodes that a stub can only switch off


@dataclass
class Names:
    """What the graphs of one build call things."""

    graphs: dict[str, GraphNames] = field(default_factory=dict)  # by path from the project
    events: set[str] = field(default_factory=set)  # all that are declared, sent or heard
    quoted: set[str] = field(default_factory=set)  # texts in the project's nodes, which may be too
    sounds: set[str] = field(default_factory=set)  # the media files that its graphs name
    fields: dict[str, dict[str, Any]] = field(default_factory=dict)  # with their defaults
    tick_rate: int = 60  # the project's

    def inside(self, source: str, use: str = "") -> Iterator[tuple[str, GraphNames]]:
        """A graph, and each use of a subgraph in it, with the prefix of its names: `node/`."""
        yield use, (names := self.graphs[source])
        for node, kind in names.types.items():
            if kind in self.graphs and node not in names.ports:  # a stub has no inside
                yield from self.inside(kind, f"{use}{node}/")

    def fields_of(self, event: str) -> dict[str, Any]:
        """Those of an event, of the families that it is in, and of its own family."""
        related = (n for n in self.fields if n in descriptors(event) or event in descriptors(n))
        return {key: value for name in sorted(related) for key, value in self.fields[name].items()}

    def require_event(self, event: str, seen: Iterable[str] = ()) -> None:
        """For an assertion: an event that is known or was seen, or a family of such."""
        known = {*self.events, *seen} - {ANY_EVENT}
        if event not in self.quoted and not any(event in descriptors(each) for each in known):
            error = unknown("the game", "event", event, known)
            raise LookupError(f"{error} One that is made up at run time must be in `[events]`.")

    def require_sendable(self, event: str, source: str = "") -> None:
        """Also lets through a new member of a known family, unless it looks like a slip."""
        if event in self.events or event in self.quoted:
            return
        is_heard = not descriptors(event).isdisjoint(self.events)
        if not is_heard or difflib.get_close_matches(event[:200], self.events, 1, 0.88):
            raise unknown(source or "the game", "event", event, self.events - {ANY_EVENT})
