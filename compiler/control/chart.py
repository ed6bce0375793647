"""Puts states, transitions and actions together, and finds what each running action belongs to."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...graphs.diagnostics import Location
from ..dataflow import Dataflow
from .actions import TOGETHER, Action, Actions
from .bodies import Fork, fork_of_triggers, shared_steps
from .states import State, States
from .transitions import Transition, TransitionReader, exit_key


class Chart:
    """A checked graph of states and actions. It may have no states, as a plain activity has."""

    def __init__(self, flow: Dataflow, first: Sequence[Any] = (), has_runs: bool = False) -> None:
        """`first` names the states that lead the document order.

        With `has_runs`, each firing of a trigger has states and actions of its own.
        """
        self.flow, self._report, self.has_runs = flow, flow.job.report, has_runs
        self.states = States(flow, first)
        self.actions = Actions(flow, self.states)
        for action in self.actions.values():
            self._join_states(action)
        reader = TransitionReader(flow, self.states, self.actions)
        for state in self.states.values():
            self._read_wires(state)
            state.transitions = reader.read(state)
        # What the triggers start belongs to the whole graph, or in an activity to one run.
        self.owned, self.exits = self._claim(None, self.actions.triggers)
        for state in self.states.values():
            state.owned, exits = self._claim(state.name, state.entry + state.tick)
            state.transitions[:0] = exits
        self._check_owners()
        starts = [*self.actions.triggers]
        for state in self.states.values():
            starts += [*state.entry, *state.tick, *state.exit, *state.initial_actions]
            starts += [name for each in state.transitions for name in each.actions]
        self.live = self.actions.reachable(starts)
        self.uses = Counter(starts + [t for name in self.live for t in self.actions[name].targets])
        self.actions.check_races(self.uses)
        if not self._report.failed:
            self._check_bodies()

    def _join_states(self, action: Action) -> None:
        """An exit that is wired to several states is one transition to them all."""
        for exit, targets in action.exits.items():
            if len(states := list(dict.fromkeys(filter(self.states.__contains__, targets)))) > 1:
                with self._report.catching(action.bound.at(exit), f"port {exit!r}: "):
                    joined = TOGETHER.join(self.states.targets(states))
                    action.exits[exit] = [*(n for n in targets if n not in self.states), joined]

    def _read_wires(self, state: State) -> None:
        bound = state.bound
        for hook in ("entry", "tick", "exit"):
            if hook in bound.type.exits:
                setattr(state, hook, self.actions.wires(bound.keys.get(hook, []), bound.at(hook)))
        self.actions.require_instant(state.exit, bound.at("exit"))
        for key in ("initial", "default"):
            if key in bound.type.exits and key in bound.keys:
                self._read_initial(state, bound.keys[key], bound.at(key))

    def _read_initial(self, state: State, written: Any, location: Location) -> None:
        wires = self.actions.wires(written, location, to_states=True)
        state.initial_actions = [name for name in wires if name not in self.states]
        self.actions.require_instant(state.initial_actions, location)
        inside = state.parent if state.kind == "history" else state.name
        with self._report.catching(location, f"`{location[-1]}`: "):
            state.initial = self.states.targets([n for n in wires if n in self.states], inside)
        is_sibling = (self.states[name].parent == inside for name in state.initial)
        kinds = [self.states[name].kind for name in itertools.compress(state.initial, is_sibling)]
        if state.kind == "history" and "history" in kinds:
            self._report.error(location, "it leads to a history of the same state. Choose a state.")

    def _claim(self, owner: str | None, starts: list[str]) -> tuple[list[str], list[Transition]]:
        """The actions that last, of those that some wires lead to, and their exits to states."""
        states, exits = self.states, []
        reached = self.actions.reachable(starts)
        for name in reached:
            for target in dict.fromkeys(filter(self.actions.states_in, self.actions[name].targets)):
                targets = self.actions.states_in(target)
                domain = states.domain(owner, targets, False) if owner else None
                each = Transition(owner, None, targets, domain, reached=exit_key(name, target))
                each.location = "nodes", name
                exits.append(each)
        return [name for name in reached if self.actions[name].lasts], exits

    def _check_bodies(self) -> None:
        forks = [Fork(state.entry + state.tick * 2) for state in self.states.values()]
        forks += [] if self.has_runs else [fork_of_triggers(self.actions)]
        for name, loop in shared_steps(self.actions, self.live, self.uses, forks):
            message = f"{loop!r} waits for it, and a wire from outside that body can start it too."
            self._report.error(("nodes", name), f"{message} Give each its own node.")

    def _check_owners(self) -> None:
        """One node holds one action's state, so no two owners can be active together."""
        owners: dict[str, list[str]] = {}
        for state in self.states.values():
            for name in state.owned:
                owners.setdefault(name, []).append(state.name)
        for name, states in owners.items():
            if not any(
                self.actions[each].takes_time for each in self.actions.bodies.get(name, [name])
            ):
                continue
            clashes = [f"a trigger and {states[0]!r}"] if name in self.owned else []
            for first, second in itertools.pairwise(states):
                if self.states.holds(first, second):
                    clashes.append(f"{first!r} and {second!r} inside it")
                elif self.states.are_orthogonal(first, second):
                    clashes.append(f"{first!r} and {second!r} beside it")
            if clashes:
                message = f"both {clashes[0]} start it. Give each its own node."
                self._report.error(("nodes", name), message)
