"""Reads and checks actions, and the control wires between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...graphs.diagnostics import Location, listing, suggestion
from ...graphs.model import split_reference
from ...nodes.library import network, screen, structure
from ...nodes.node_types import DONE
from ...runtime.events import descriptor
from ..dataflow import Dataflow
from ..dataflow.binding import Bound, setting_of
from ..dataflow.events import name_fault
from ..dataflow.sorting import sort, spelled
from ..expressions.form import Const, Expr
from ..report import Problem
from .teaching import read_lesson

# Each fork is a call within the one before, and Python limits how deep calls go.
MAX_FORKS = 100
# Joins the states that one exit enters together into one target. No node's name has it.
TOGETHER = "/"


@dataclass
class Action:
    """An action, with its arguments, and the actions, entries or states that each exit leads to."""

    bound: Bound
    values: dict[str, Expr] = field(default_factory=dict)
    exits: dict[str, list[str]] = field(default_factory=dict)

    @property
    def takes_time(self) -> bool:
        """Whether it has a `tick`."""
        return "tick" in self.bound.type.methods

    @property
    def is_loop(self) -> bool:
        """Whether it has a `next`. It takes time only if its body does."""
        return "next" in self.bound.type.methods

    @property
    def lasts(self) -> bool:
        """Whether it counts as running between its start and its end."""
        return self.takes_time or self.is_loop

    @property
    def is_trigger(self) -> bool:
        """Whether it starts with the graph, and outlasts its exits."""
        return self.bound.type.declaration.trigger

    @property
    def is_fired(self) -> bool:
        """Whether it is a trigger that the player fires, and so has no code of its own."""
        return self.bound.type.declaration.is_widget or self.bound.type.definition is screen.on_back

    @property
    def is_race(self) -> bool:
        """Whether its targets are rivals."""
        return self.bound.type.definition is structure.race

    @property
    def awaited(self) -> list[str]:
        """The descriptors that are typed into its ports for events."""
        ports = (port for port, each in self.bound.type.inputs.items() if each.refers == "event")
        values = map(self.values.get, ports)
        return [descriptor(each.value) for each in values if isinstance(each, Const)]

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
        if self.first_method is None or self.is_loop or self.is_race:
            return False
        is_computed = bool(node_type.declaration.ports) and node_type.exits != ("then",)
        return bool(node_type.methods[self.first_method].exits) or is_computed

    @property
    def targets(self) -> list[str]:
        """Where all its exits lead."""
        return [target for targets in self.exits.values() for target in targets]

    @property
    def body_targets(self) -> list[str]:
        """Where a loop's exits lead before it is done."""
        return [each for exit, targets in self.exits.items() if exit != DONE for each in targets]

    @property
    def immediate_targets(self) -> list[str]:
        """Where it can lead in the tick that starts it."""
        if not self.takes_time:
            return self.targets
        if not self.chooses_at_once:
            return []
        early = self.bound.type.methods["start"].exits or self.exits
        return [target for exit in early for target in self.exits.get(exit, ())]


class Actions(dict[str, Action]):
    """A graph's actions by name, less those that are bypassed."""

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
        self.triggers = [name for name, action in self.items() if action.is_trigger]
        self.starters = [name for name in self.triggers if not self[name].is_fired]
        # What must have ended before each loop goes on, and whom each racer cancels by ending.
        self.bodies = {name: self._body(name) for name, each in self.items() if each.is_loop}
        self.races = {r: name for name, each in self.items() if each.is_race for r in each.targets}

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

    def states_in(self, target: str) -> list[str]:
        """The states that one target of an exit stands for, if any."""
        return [name for name in target.split(TOGETHER) if name in self._states]

    def reachable(self, starts: Iterable[str]) -> list[str]:
        """Every action that some control wires lead to, sooner or later."""
        found: dict[str, None] = {}
        pending = list(starts)
        while pending:
            if (name := pending.pop()) in self and name not in found:
                found[name] = None
                pending += self[name].targets
        return sorted(found)

    def require_instant(self, starts: list[str], location: Location) -> None:
        """Reports what can't follow some wires, since nothing is there to wait for it."""
        for name in self.reachable(starts):
            action = self[name]
            if action.takes_time or any(map(self.states_in, action.targets)):
                does = "takes time" if action.takes_time else "leads to a state"
                message = f"{name!r} {does}, so it can only follow `entry`, `tick` or a trigger."
                self._report.error(location, message)

    def check_races(self, uses: Mapping[str, int]) -> None:
        """`uses` counts the wires into each action."""
        for racer, race in self.races.items():
            location = self[race].bound.at("branches")
            if racer not in self or not self[racer].lasts:
                advice = "Begin each branch with an action that takes time, or a flow.sequence."
                self._report.error(location, f"{racer!r} takes no time, so it can't race. {advice}")
            elif uses[racer] > 1:
                message = f"{racer!r} is in a race, so no other wire can start it."
                self._report.error(location, f"{message} Give the race a node of its own.")

    def _body(self, loop: str) -> list[str]:
        inside = self.reachable(self[loop].body_targets)
        if loop in inside and not self._report.failed:
            message = "its body leads back to it. A loop goes round by itself: remove that wire."
            self._report.error(("nodes", loop), message)
        return [name for name in inside if self[name].lasts]

    def _read(self, action: Action) -> None:
        bound = action.bound
        for name in bound.type.exits:
            if targets := self._targets(bound.keys.get(name, []), bound.at(name)):
                action.exits[name] = targets
        if not bound.node.bypass:
            with self._report.catching(bound.node.location):
                if bound.type.definition is structure.set_variable:
                    action.values = self._assignment(bound)
                elif bound.type.definition is network.learn:
                    action.values = read_lesson(self._flow, bound)
                else:
                    action.values = self._flow.check_arguments(bound).values
                self._note_event(action)

    def _note_event(self, action: Action) -> None:
        bound, event = action.bound, action.values.get("event")
        if not isinstance(event, Const) or bound.type.inputs["event"].refers != "event":
            return
        if not any(method.takes_computed for method in bound.type.methods.values()):
            self._flow.job.unit.interface.events.add(descriptor(event.value))
        elif fault := name_fault(event.value):
            raise Problem(fault, bound.at("event"))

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
        node, entry = split_reference(name)
        if entry is not None and node in self._every:
            entries = self._every[node].bound.type.declaration.entries
            if entry not in entries:
                otherwise = f"It has {listing(entries)}." if entries else "Name the node alone."
                advice = suggestion(entry, entries, otherwise)
                raise Problem(f"{node!r} has no entry {entry[:40]!r}.{advice}")
            return [name] if node in self else []
        if name in self._every and (found := self._every[name].bound.type.declaration).is_widget:
            entries = listing([f"{name}.{each}" for each in found.entries])
            advice = f"Wire to {entries}, or bind" if found.entries else "Bind"
            raise Problem(f"{name!r} is a widget, which can't be run. {advice} its `visible`.")
        if name in self._every and self._every[name].is_trigger:
            raise Problem(f"{name!r} is a trigger, which starts by itself. Remove the wire.")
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
            for target in (action.immediate_targets if name in self else action.targets)
        ]
        order, cycles = sort(self._every, edges)
        for cycle in cycles:
            message = f"its control wires go round without taking time: {spelled(cycle)}."
            self._report.error(("nodes", cycle[0]), f"{message} Put a flow.wait in the loop.")
        for name in reversed(order):
            action = self._every[name]
            if name not in self:
                exit = DONE if action.is_loop else next(iter(action.bound.type.exits), "")
                first = action.exits.get(exit, [])
                self._skipped[name] = list(dict.fromkeys(self._past_bypassed(first)))
        forks: dict[str, int] = {}
        for name in reversed(order):
            if action := self.get(name):
                action.exits = {exit: self._past_bypassed(to) for exit, to in action.exits.items()}
                deepest = max((forks.get(each, 0) for each in action.immediate_targets), default=0)
                is_fork = action.chooses_at_once or action.is_loop
                forks[name] = deepest + is_fork
                if forks[name] == MAX_FORKS + 1 and is_fork:
                    message = (
                        f"over {MAX_FORKS} choices follow it in a row. Split them over states."
                    )
                    self._report.error(("nodes", name), message)

    def _past_bypassed(self, targets: list[str]) -> list[str]:
        return [each for target in targets for each in self._skipped.get(target, [target])]
