"""The states and arrows of a diagram. Parts that look the same compare equal."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ....graphs.diagnostics import Diagnostic, Location

Shape = Literal["state", "parallel", "final", "history"]
SHAPES: dict[str, Shape] = {
    "chart.state": "state",
    "chart.parallel": "parallel",
    "chart.final": "final",
    "chart.history": "history",
}
TRANSITIONS = "transitions"
KEY_ORDER = (
    "on",
    "if",
    "after",
    "poll",
    "weight",
    "to",
    "internal",
    "do",
    "doc",
)  # in a transition
CHART = ""  # stands for the parent of the outer states


class Word(NamedTuple):
    """One part of a label."""

    text: str
    role: Literal["event", "guard", "time", "action", "aside"]


class ArrowId(NamedTuple):
    """Names a transition, a history's `default`, or the `initial` of a state or of the chart."""

    state: str
    key: str = TRANSITIONS
    number: int = 0  # among the state's transitions, from 0


@dataclass(frozen=True)
class Arrow:
    """With no targets it is drawn as a row of its state."""

    id: ArrowId
    path: Location  # from its state's table
    targets: tuple[str, ...]
    words: tuple[Word, ...] = ()
    priority: int = 0  # from 1, or 0 if it has no rival
    doc: str = ""
    faults: tuple[Diagnostic, ...] = ()

    @property
    def source(self) -> str:
        """The state that it leaves, or the initial mark."""
        return mark_of(self.id.state) if self.id.key == "initial" else self.id.state

    @property
    def title(self) -> str:
        """What a message calls it."""
        ends = f"{self.source} → {', '.join(self.targets)}" if self.targets else f"of {self.source}"
        return f"{ends} ({' '.join(word.text for word in self.words) or 'at once'})"


class Row(NamedTuple):
    """A line in a state's box."""

    words: tuple[Word, ...]
    path: Location  # of the key or the transition that it tells of
    arrow: Arrow | None = None


@dataclass(frozen=True)
class State:
    """How a state's box looks."""

    shape: Shape
    parent: str = CHART
    children: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    note: str = ""  # beside its name
    is_region: bool = False
    is_deep: bool = False
    is_possibility: bool = False  # in a recogniser, where only a match runs actions
    faults: tuple[Diagnostic, ...] = ()  # less those of its transitions


class Span(NamedTuple):
    """The two children of a parent that an arrow joins. An end at the parent is the parent."""

    one: str
    other: str
    arrow: ArrowId
    target: str


@dataclass(frozen=True)
class Chart:
    """`states` has parents before their children."""

    states: Mapping[str, State] = field(default_factory=dict)
    arrows: Mapping[ArrowId, Arrow] = field(default_factory=dict)
    is_flat: bool = False

    def can_hold(self, name: str) -> bool:
        """Whether states can be put inside one."""
        return not self.is_flat and self.states[name].shape in ("state", "parallel")

    def children(self, name: str) -> tuple[str, ...]:
        """Those of a state, or of the chart."""
        if name != CHART:
            return self.states[name].children
        return tuple(each for each, state in self.states.items() if state.parent == CHART)

    def lineage(self, name: str) -> list[str]:
        """A state's ancestors, outermost first, and then the state."""
        return [*self.lineage(self.states[name].parent), name] if name != CHART else []

    def family(self, name: str) -> Iterator[str]:
        """A state and all that is inside it."""
        yield name
        for child in self.states[name].children:
            yield from self.family(child)

    def first(self, name: str) -> str | None:
        """The child that the initial mark of a state, or of the chart, stands beside."""
        arrow = self.arrows.get(ArrowId(name, "initial"))
        return self.lineage(arrow.targets[0])[len(self.lineage(name))] if arrow else None

    @functools.cached_property
    def spans(self) -> dict[str, list[Span]]:
        """The arrows that each parent is the innermost to hold."""
        found: dict[str, list[Span]] = {}
        for key, arrow in self.arrows.items():
            for target in arrow.targets if key.key != "initial" else ():
                a, b = [CHART, *self.lineage(key.state)], [CHART, *self.lineage(target)]
                shared = sum(x == y for x, y in zip(a, b, strict=False)) - (a == b)
                ends = (each[min(shared, len(each) - 1)] for each in (a, b))
                found.setdefault(a[shared - 1], []).append(
                    Span(next(ends), next(ends), key, target)
                )
        return found


def mark_of(parent: str) -> str:
    """The name of an initial mark. No node's name has a slash."""
    return f"{parent}/initial"
