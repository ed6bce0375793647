"""Reads and checks a recogniser: flat states, their transitions, and what a match does."""

from collections import Counter
from typing import Any

from ....graphs.diagnostics import listing, suggestion
from ....graphs.model import items_of
from ....nodes.library import structure
from ....nodes.node_types import NodeType
from ...control.actions import Actions
from ...control.states import State, States
from ...control.transitions import Transition, TransitionReader
from ...dataflow import Dataflow
from ...report import Problem

ON_MATCH = ("continue", "restart", "finish")

_ONLY_ON_A_MATCH = "A state is only a possibility. Run actions from the `entry` of a chart.final."
_REFUSED_IN_TRANSITIONS = {
    "do": _ONLY_ON_A_MATCH,
    "weight": "Every enabled transition is followed. For a random choice, use a statechart.",
    "poll": "A guard is tested once: on its event, at its `after`, or as its state is reached.",
    "internal": "To stay in a state and keep its timers, leave out `to`.",
}


def refusal(node_type: NodeType) -> str | None:
    """Why a recogniser can't have a type of node, and what it has instead."""
    kind = structure.kind_of_state(node_type.definition)
    if kind == "parallel":
        return "All its possible states are active at once: list several in `to` or `initial`."
    if kind == "history":
        return "Its states are flat, so there is nothing to remember."
    if node_type.declaration.trigger:
        return "It has no triggers. Put the event in a transition's `on`."
    if "tick" in node_type.methods or node_type.definition is structure.race:
        return "Its actions can't take time. Send an event, and answer that in an activity."
    return None


class _Reader(TransitionReader):
    """Any states can be possible together, and a transition with only `after` ends one."""

    def _read_parts(self, transition: Transition, table: dict[str, Any], subject: str) -> None:
        for key in filter(table.__contains__, _REFUSED_IN_TRANSITIONS):
            message = f"{subject}an nfa has no `{key}`. {_REFUSED_IN_TRANSITIONS[key]}"
            self._report.error((*transition.location, key), message)
        rest = {key: value for key, value in table.items() if key not in _REFUSED_IN_TRANSITIONS}
        super()._read_parts(transition, rest, subject)

    def _read_ends(self, transition: Transition, table: dict[str, Any], state: State) -> None:
        written = [target for _, target in items_of(table.get("to"), ())]
        if not (written or transition.events or "after" in table):
            raise Problem("it needs `to`, an event in `on`, or a time in `after`.")
        transition.targets = sorted({self._states.targets([name])[0] for name in written})


class Machine:
    """Reports every fault on construction."""

    def __init__(self, flow: Dataflow) -> None:
        self.flow, self._report, settings = flow, flow.job.report, flow.job.graph.settings
        self.states = States(flow)
        self.actions = Actions(flow, self.states)
        reader = _Reader(flow, self.states, self.actions)
        for state in self.states.values():
            self._read_wires(state)
            state.transitions = reader.read(state)
        starts = [name for state in self.states.values() for name in state.entry]
        self.live = self.actions.reachable(starts)
        self.uses = Counter(starts + [t for name in self.live for t in self.actions[name].targets])
        for name, action in self.actions.items():
            if target := next(filter(self.states.__contains__, action.targets), None):
                message = f"it leads to the state {target!r}, and in an nfa only a transition can."
                self._report.error(("nodes", name), f"{message} Remove the wire.")
        self.anywhere = settings.get("anywhere", True)
        if not isinstance(self.anywhere, bool):
            self._report.error(("anywhere",), "`anywhere` must be true or false.")
        self.on_match = settings.get("on_match", ON_MATCH[0])
        if self.on_match not in ON_MATCH:
            advice = suggestion(str(self.on_match), ON_MATCH, f"Use {listing(ON_MATCH)}.")
            self._report.error(("on_match",), f"`on_match` can't be {self.on_match!r}.{advice}")
        self.initial: list[str] = []
        with self._report.catching(("initial",) if "initial" in settings else ("kind",)):
            self.initial = self._initial([n for _, n in items_of(settings.get("initial"), ())])

    def warn(self) -> None:
        """Reports what is probably a mistake, in a machine that has no errors."""
        report, reached, pending = self._report, set(self.initial), list(self.initial)
        while pending:
            transitions = self.states[pending.pop()].transitions
            found = {name for each in transitions if each.can_fire for name in each.targets}
            pending += found - reached
            reached |= found
        for name in sorted(self.states.keys() - reached):
            message = (
                "nothing leads to it, so it is never possible. Add a transition, or remove it."
            )
            report.warning(("nodes", name), message)
        for name in sorted(self.actions.keys() - set(self.live)):
            report.warning(("nodes", name), "no control wire leads to it, so it never runs.")
        if all(state.kind != "final" for state in self.states.values()):
            report.warning(("kind",), "it never matches anything. Add a chart.final node.")

    def _read_wires(self, state: State) -> None:
        bound = state.bound
        for key in bound.type.exits:
            if (key, state.kind) == ("entry", "final"):
                state.entry = self.actions.wires(bound.keys.get(key, []), bound.at(key))
            elif key != "transitions" and key in bound.keys:
                advice = "Its states are flat." if key == "initial" else _ONLY_ON_A_MATCH
                self._report.error(bound.at(key), f"in an nfa it can't have `{key}`. {advice}")

    def _initial(self, written: list[Any]) -> list[str]:
        states, graph = self.states, self.flow.job.graph
        for name in written:
            is_faulty = str(name) in graph.nodes and name not in self.flow.nodes
            if not (isinstance(name, str) and name in states) and not is_faulty:
                advice = suggestion(str(name), states, f"The states are {listing(states)}.")
                raise Problem(f"`initial` is {name!r}, which is no state.{advice}")
        if not written and not self._report.failed:
            if not states:
                raise Problem("an nfa needs a state. Add a chart.state node.")
            if len(states) > 1:
                first = min(states, key=lambda name: states[name].kind == "final")
                raise Problem(
                    f'an nfa must say where it starts. Add `initial = "{first}"` at the top.'
                )
        return sorted(set(written or states))
