"""A statechart's table of states, and what is worked out from it once for each class."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

Method = Callable[[Any], object]
Reaction = Callable[[Any, frozenset[str]], bool]
Check = Callable[[Any], bool]


class State(NamedTuple):
    """One row of a generated `STATES`, which is in document order.

    `react` and `check` take the first enabled transition with and without an event, and fall back
    on the states round this one.
    """

    parent: str | None
    enter: Method
    exit: Method
    react: Reaction | None = None
    check: Check | None = None
    tick: Method | None = None
    kind: Literal["state", "parallel", "final"] = "state"
    id: str | None = None  # what it is called outside, if not by its name
    polled: bool = False  # it has a guard to test on every tick
    shallow: Sequence[str] = ()  # its history states
    deep: Sequence[str] = ()


def _ignore(*_: object) -> bool:
    return False


class Outline:
    """Tables by state. `None` stands for the chart itself, with no state active."""

    def __init__(self, states: Mapping[str, State]) -> None:
        self.order = {name: index for index, name in enumerate(states)}
        self.names = {name: name for name in states} | {s.id: n for n, s in states.items() if s.id}
        self.exits: dict[str | None, Method] = {name: each.exit for name, each in states.items()}
        self.has_history = any(each.shallow or each.deep for each in states.values())
        self.owners = {h: n for n, each in states.items() for h in (*each.shallow, *each.deep)}
        self.children: dict[str | None, list[str]] = {None: []}
        self.path: dict[str | None, tuple[str, ...]] = {None: ()}  # outermost first, and itself
        # The nearest child of a parallel state that it is, or is in.
        self.region: dict[str | None, str | None] = {None: None}
        self.reactions: dict[str | None, Reaction] = {None: _ignore}
        self.checks: dict[str | None, Check] = {None: _ignore}
        self.polled: set[str] = set()  # it, or one round it, has work on every tick
        self.ticking: set[str] = set()  # those whose work is more than a guard
        for name, state in states.items():
            parent = state.parent
            self.children[name] = []
            self.children[parent].append(name)
            self.path[name] = (*self.path[parent], name)
            is_region = parent is not None and states[parent].kind == "parallel"
            self.region[name] = name if is_region else self.region[parent]
            self.reactions[name] = state.react or self.reactions[parent]
            self.checks[name] = state.check or self.checks[parent]
            if state.polled or state.tick or parent in self.polled:
                self.polled.add(name)
            if state.tick or parent in self.ticking:
                self.ticking.add(name)
        self.forks = {n for n, s in states.items() if s.kind == "parallel" and self.children[n]}
        # Those in or under which a transition needs no event.
        self.restless = {
            outer
            for name, check in self.checks.items()
            if check is not _ignore
            for outer in self.path[name]
            if outer == name or outer in self.forks
        }

    def holds(self, outer: str | None, inner: str | None) -> bool:
        """Whether a state is another, or lies round it."""
        return outer is None or outer in self.path[inner]

    def is_configuration(self, active: Sequence[str], inside: str | None = None) -> bool:
        """Whether some states could all be active, with none missing."""
        chosen, found, pending = set(active), 0, [inside]
        while pending:
            children = self.children[outer := pending.pop()]
            inner = [child for child in children if child in chosen]
            if len(inner) != (len(children) if outer in self.forks else min(len(children), 1)):
                return False
            found += len(inner)
            pending += inner
        return found == len(active)
