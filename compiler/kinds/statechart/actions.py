"""Reads and checks actions, and the control wires between them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ....graphs.diagnostics import Location, suggestion
from ....nodes.library import structure
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...dataflow.sorting import sort, spelled
from ...expressions.form import Expr
from ...report import Problem

# Each fork is a call within the one before, and Python limits how deep calls go.
MAX_FORKS = 100


@dataclass
class Action:
    """An action, with its arguments, and the actions or states that each exit leads to."""

    bound: Bound
    values: dict[str, Expr] = field(default_factory=dict)
    exits: dict[str, list[str]] = field(default_factory=dict)

    @property
    def takes_time(self) -> bool:
        """Whether it has a `tick`."""
        return "tick" in self.bound.type.methods

    @property
    def first_method(self) -> str | None:
        """What is called to start it."""
        return next(
            (name for name in ("__call__", "start") if name in self.bound.type.methods), None
        )

    @property
    def chooses_at_once(self) -> bool:
        """Whether starting it returns the name of an exit."""
        node_type = self.bound.type
        if self.first_method is None:
            return False
        is_computed = bool(node_type.declaration.ports) and node_type.exits != ("then",)
        return bool(node_type.methods[self.first_method].exits) or is_computed

    @property
    def targets(self) -> list[str]:
        """Where all its exits lead."""
        return [target for targets in self.exits.values() for target in targets]


class Actions(dict[str, Action]):
    """A chart's actions by name, less those that are bypassed."""

    def __init__(self, flow: Dataflow, states: Iterable[str]) -> None:
        self._flow, self._report, self._states = flow, flow.job.report, set(states)
        every = {
            name: Action(bound)
            for name, bound in flow.nodes.items()
            if bound.type.declaration.is_action and name not in self._states
        }
        self._every = every
        super().__init__({n: each for n, each in every.items() if not each.bound.node.bypass})
        for action in every.values():
            self._read(action)
        self._skipped: dict[str, list[str]] = {}
        self._skip_bypassed()

    def wires(self, written: Any, location: Location, to_states: bool = False) -> list[str]:
        """What a control port runs, in order, past any bypassed actions."""
        targets = self._past_bypassed(self._targets(written, location))
        if not to_states and (states := [each for each in targets if each in self._states]):
            message = (
                f"`{location[-1]}` runs actions, and {states[0]!r} is a state. Use a transition."
            )
            self._report.error(location, message)
            return []
        return targets

    def reachable(self, starts: Iterable[str]) -> list[str]:
        """Every action that some control wires lead to, sooner or later."""
        found: dict[str, None] = {}
        pending = list(starts)
        while pending:
            if (name := pending.pop()) in self and name not in found:
                found[name] = None
                pending += self[name].targets
        return sorted(found)

    def _read(self, action: Action) -> None:
        bound = action.bound
        for name in bound.type.exits:
            if targets := self._targets(bound.keys.get(name, []), bound.at(name)):
                action.exits[name] = targets
        if not bound.node.bypass:
            with self._report.catching(bound.node.location):
                is_set = bound.type.definition is structure.set_variable
                action.values = (
                    self._assignment(bound) if is_set else self._flow.check_arguments(bound).values
                )

    def _assignment(self, bound: Bound) -> dict[str, Expr]:
        """The variable that a `variable.set` writes, as `variable`, and its new `value`."""
        graph, values = self._flow.job.graph, self._flow.values
        name = setting_of(bound, "variable")
        if name not in graph.variables:
            otherwise = "An input can't be set." if name in graph.inputs else "Declare it first."
            advice = suggestion(name, graph.variables, otherwise)
            raise Problem(f"there is no variable {name!r}.{advice}", bound.at("variable"))
        variable = values.wire(f"variables.{name}")
        if "value" not in bound.keys:
            raise Problem("port 'value' has no value. Type one, or wire it.")
        try:
            return {"variable": variable, "value": values.read(bound.keys["value"], variable.type)}
        except Problem as problem:
            raise Problem(f"port 'value': {problem}", bound.at("value")) from None

    def _targets(self, written: Any, location: Location) -> list[str]:
        targets = []
        for wire in written if isinstance(written, list) else [written]:
            with self._report.catching(location, f"port {location[-1]!r}: "):
                if not (isinstance(wire, dict) and isinstance(wire.get("to"), str)):
                    raise Problem('it leads to what runs next, and is written { to = "node" }.')
                if extra := sorted(wire.keys() - {"to", "doc"}):
                    raise Problem(
                        f"its wire can't have `{extra[0]}`. For a choice, use flow.branch."
                    )
                targets += self._target(wire["to"])
        return targets

    def _target(self, name: str) -> list[str]:
        if name in self._every or name in self._states:
            return [name]
        if name in self._flow.nodes:
            raise Problem(f"{name!r} is not an action. Wire its output to where it is needed.")
        if name in self._flow.job.graph.nodes:
            return []  # its type has been reported
        advice = suggestion(name, [*self._every, *self._states], "Add it, or remove the wire.")
        raise Problem(f"it is wired to {name[:80]!r}, which doesn't exist.{advice}")

    def _skip_bypassed(self) -> None:
        """Also refuses loops that take no time, which could never end within their tick."""
        edges = [
            (name, target)
            for name, action in self._every.items()
            if name not in self or not action.takes_time or action.chooses_at_once
            for target in action.targets
        ]
        order, cycles = sort(self._every, edges)
        for cycle in cycles:
            message = f"its control wires go round without taking time: {spelled(cycle)}."
            self._report.error(("nodes", cycle[0]), f"{message} Put a flow.wait in the loop.")
        for name in reversed(order):
            action = self._every[name]
            if name not in self:
                first = action.exits.get(next(iter(action.bound.type.exits), ""), [])
                self._skipped[name] = list(dict.fromkeys(self._past_bypassed(first)))
        forks: dict[str, int] = {}
        for name in reversed(order):
            if action := self.get(name):
                action.exits = {exit: self._past_bypassed(to) for exit, to in action.exits.items()}
                deepest = max((forks.get(target, 0) for target in action.targets), default=0)
                forks[name] = deepest + action.chooses_at_once
                if forks[name] == MAX_FORKS + 1 and action.chooses_at_once:
                    message = (
                        f"over {MAX_FORKS} choices follow it in a row. Split them over states."
                    )
                    self._report.error(("nodes", name), message)

    def _past_bypassed(self, targets: list[str]) -> list[str]:
        return [each for target in targets for each in self._skipped.get(target, [target])]
