"""Reads and checks a state's `transitions`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...graphs.diagnostics import Location, listing, suggestion
from ...graphs.model import GraphFile, items_of
from ...nodes.port_types import BOOL, FLOAT, PortType
from ...runtime.events import ANY_EVENT, descriptor
from ..dataflow import Dataflow
from ..dataflow.events import name_fault
from ..expressions.conversions import convert
from ..expressions.form import Const, Expr, Read
from ..report import Problem
from .actions import Actions
from .states import State, States

KEYS = ("to", "on", "if", "after", "do", "internal", "weight", "poll", "doc")
# As SCXML and XState have them.
_OTHER_SPELLINGS = {
    **dict.fromkeys(("cond", "condition", "guard", "when"), "if"),
    **dict.fromkeys(("action", "actions"), "do"),
    "event": "on",
    "target": "to",
    "delay": "after",
}
_ROLES = {"if": "expression", "after": "expression", "weight": "expression", "on": "event"}


@dataclass(eq=False)
class Transition:
    """It is enabled when all of its event, time and guard allow."""

    source: str | None  # None for one that a trigger's wires take
    index: int | None  # among the state's `transitions`; None for an action's exit
    targets: list[str] = field(default_factory=list)
    domain: str | None = None
    events: list[str] = field(default_factory=list)  # as descriptors
    guard: Expr | None = None
    after: Expr | None = None
    weight: Expr | None = None
    poll: tuple[str, float] | None = None  # `seconds` or `frames`, and how many
    actions: list[str] = field(default_factory=list)
    doc: str = ""
    reached: str | None = None  # for an action's exit, its `exit_key`
    location: Location = ()

    @property
    def can_fire(self) -> bool:
        """False if its guard is known to fail."""
        return not (isinstance(self.guard, Const) and not self.guard.value)

    @property
    def test(self) -> Expr | None:
        """Its guard, unless that is known already."""
        return None if isinstance(self.guard, Const) else self.guard

    @property
    def is_always_tried(self) -> bool:
        """Whether it may become enabled in any tick, with no event or timer to tell of that."""
        may_gain_weight = self.weight and not (self.after or isinstance(self.weight, Const))
        return bool(self.test or may_gain_weight) and not (self.events or self.poll)


def exit_key(action: str, state: str) -> str:
    """What marks that an action's exit has led to a state. No node's name has a slash."""
    return f"{action}/{state}"


def mentions(graph: GraphFile) -> Iterator[tuple[Location, str]]:
    """The expressions and events of every transition, whether or not it is sound."""
    for node in graph.nodes.values():
        for at, table in items_of(node.keys.get("transitions"), (*node.location, "transitions")):
            for key, role in _ROLES.items() if isinstance(table, dict) else ():
                yield from ((inner, role) for inner, _ in items_of(table.get(key), (*at, key)))


class TransitionReader:
    """Reports the faults of each, and leaves out those that can't be understood."""

    def __init__(self, flow: Dataflow, states: States, actions: Actions) -> None:
        self._flow, self._report = flow, flow.job.report
        self._states, self._actions = states, actions

    def read(self, state: State) -> list[Transition]:
        """A state's transitions, in order of priority."""
        bound, found = state.bound, []
        written = bound.keys.get("transitions") if "transitions" in bound.type.exits else None
        for index, (location, table) in enumerate(items_of(written, bound.at("transitions"))):
            with self._report.catching(location, f"transition {index + 1}: "):
                if not isinstance(table, dict):
                    raise Problem('it must be a table, such as { on = "alarm", to = "alert" }.')
                transition = Transition(state.name, index, location=location)
                self._read_parts(transition, table, f"transition {index + 1}: ")
                self._read_ends(transition, table, state)
                found.append(transition)
        return found

    def _read_parts(self, transition: Transition, table: dict[str, Any], subject: str) -> None:
        location, report = transition.location, self._report
        for key in table:
            if key not in KEYS:
                # An error, since a misspelt guard or event would let the transition fire freely.
                meant = _OTHER_SPELLINGS.get(key, key)
                advice = suggestion(meant, KEYS, f"Use {listing(KEYS)}.")
                report.error((*location, key), f"{subject}unknown key {key!r}.{advice}")
        transition.doc = str(table.get("doc", ""))
        transition.actions = self._actions.wires(table.get("do", []), (*location, "do"))
        self._actions.require_instant(transition.actions, (*location, "do"))
        with report.catching((*location, "if"), f"{subject}`if`: "):
            transition.guard = self._value(table.get("if"), BOOL)
        with report.catching((*location, "after"), f"{subject}`after`: "):
            transition.after = self._amount(table.get("after"), "a number of seconds")
        with report.catching((*location, "weight"), f"{subject}`weight`: "):
            transition.weight = self._amount(table.get("weight"), "a number")
        with report.catching((*location, "poll"), f"{subject}`poll`: "):
            transition.poll = _interval(table.get("poll"))
            if transition.poll and "on" in table:
                raise Problem("a guard is tested when its event comes. Remove `poll` or `on`.")
        transition.events = _descriptors(table.get("on", []))
        read = {"if": transition.guard, "after": transition.after, "weight": transition.weight}
        if table.keys() - set(KEYS) or any(key in table and not read[key] for key in read):
            # So that no check takes a faulty transition for one that fires freely.
            transition.guard = Read(BOOL, "node", subject)

    def _read_ends(self, transition: Transition, table: dict[str, Any], state: State) -> None:
        targets = [target for _, target in items_of(table.get("to"), ())]
        has_moment = transition.events or table.keys() & {"if", "after", "poll"}
        if not targets and not (transition.events or (has_moment and "do" in table)):
            raise Problem("it needs `to`, or else an event in `on`.")
        if not isinstance(is_internal := table.get("internal", False), bool):
            raise Problem("`internal` must be true or false.")
        transition.targets = self._states.targets(targets)
        transition.domain = self._states.domain(state.name, transition.targets, is_internal)

    def _amount(self, written: Any, what: str) -> Expr | None:
        value = self._value(written, FLOAT)
        if isinstance(value, Const) and not 0 <= value.value < math.inf:
            raise Problem(f"it must be {what}, 0 or more.")
        return value

    def _value(self, written: Any, wanted: PortType) -> Expr | None:
        if isinstance(written, str):
            return convert(self._flow.values.expression(written), wanted)
        return None if written is None else self._flow.values.read(written, wanted)


def _descriptors(written: Any) -> list[str]:
    names = written if isinstance(written, list) else [written]
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise Problem("`on` must be an event's name, or a list of them.")
    found = list(dict.fromkeys(map(descriptor, names)))
    for name in found:
        if name != ANY_EVENT and name_fault(name):
            raise Problem(f"`on` has {name[:60]!r}. Write a name, `name.*` or `*`.")
    return found


def _interval(written: Any) -> tuple[str, float] | None:
    if written is None:
        return None
    table = written if isinstance(written, dict) else {"seconds": written}
    match list(table.items()):
        case [("frames", int() as frames)] if frames >= 1 and frames is not True:
            return "frames", frames
        case [("seconds", int() | float() as time)] if 0 < time < math.inf and time is not True:
            return "seconds", float(time)
    raise Problem("it must be seconds, such as 0.5, or ticks, such as { frames = 10 }.")
