"""Writes how a state chooses among its transitions, and how each is taken."""

import itertools
from collections.abc import Callable, Sequence

from ...runtime.events import ANY_EVENT
from ..emit.actor_class import ActorClass, word
from ..emit.code import Code, quoted
from ..emit.printer import AND, Site
from .chart import Chart
from .describing import describe, note_guard
from .entering import Entering
from .states import State
from .transitions import Transition
from .wires import Wires


class Reacting:
    """A state's `react` tries the transitions with an event, and its `check` those with none."""

    def __init__(self, cls: ActorClass, chart: Chart, wires: Wires, entering: Entering) -> None:
        self._cls, self._states, self._wires, self._entering = cls, chart.states, wires, entering
        fresh = cls.module.names.fresh
        self._event, self._weights, self._choice = map(fresh, ("event", "weights", "choice"))
        self.methods: dict[tuple[str, str], str] = {}  # by `react` or `check`, and state
        self.timers: dict[Transition, str] = {}
        self._idle: set[Transition] = set()
        self._offered: list[tuple[Transition, str | None, str | None]] = []
        parallels = [state for state in self._states.values() if state.kind == "parallel"]
        self._forks = {state.name for state in parallels if state.children}
        self._round_forks = {name for state in parallels for name in state.path}
        owners = [state for state in self._states.values() if state.histories]
        self._round_histories = {name for state in owners for name in (None, *state.path[:-1])}
        for state in self._states.values():
            self._name_timers(state)

    def write(self, code: Code, state: State) -> None:
        """Adds a state's methods. Those of the states round it must have been written."""
        usable = [each for each in state.transitions if each.can_fire]
        self._cls.hears.update(event for each in usable for event in each.events)
        exits = [each.reached for each in usable if each.reached]
        self._write_choice(code, state, "react", [each for each in usable if each.events], exits)
        self._write_choice(code, state, "check", [each for each in usable if not each.events])
        for each in state.transitions:
            timer = self.timers.get(each, "")
            describe(self._cls, each, timer, is_idle=each in self._idle)
        offered, self._offered = self._offered, []
        for transition, do, enter in offered:
            self._write_halves(code, transition, do, enter)

    def write_exits(self, code: Code, exits: Sequence[Transition]) -> None:
        """Adds what goes to the states that triggers' wires lead to."""
        with code.method("_follow_exits", returns=self._cls.module.refer(bool)):
            for each in exits:
                with code.block(f"if {quoted(each.reached or '')} in self._reached"):
                    code.add(f"self._reached.remove({quoted(each.reached or '')})")
                    self._trace(code, each)
                    self._leave_all(code, None)
                    self._entering.enter(code, None, each.targets)
                    code.add("return True")
            code.add("return False")

    def _name_timers(self, state: State) -> None:
        """By their ends, so that a saved timer still fits after transitions are reordered."""
        counts: dict[str, int] = {}
        for each in state.transitions:
            if each.can_fire and (each.after or each.poll):
                name = f"{state.name}/{'+'.join(each.targets)}"
                counts[name] = counts.get(name, 0) + 1
                self.timers[each] = name + f"/{counts[name]}" * (counts[name] > 1)

    def _write_choice(
        self, code: Code, state: State, verb: str, own: list[Transition], exits: Sequence[str] = ()
    ) -> None:
        refer, event = self._cls.module.refer, self._event if verb == "react" else ""
        outer = (self.methods.get((verb, name)) for name in reversed(state.path[:-1]))
        fallback = next(filter(None, outer), None)
        while own and not (fallback or own[-1].targets or own[-1].actions or own[-1].weight):
            self._idle.add(
                own.pop()
            )  # it could only keep the event from others, and there are none
        if not own and not (exits and fallback):
            return
        name = self.methods[verb, state.name] = self._cls.method(verb, state.name)
        parameters = [f"{event}: {refer(frozenset)}[{refer(str)}]"] if event else []
        with code.method(name, *parameters, returns=refer(bool)):
            if exits:  # the event may have ended an action, whose exit then has the first say
                tests = " or ".join(f"{quoted(key)} in self._reached" for key in exits)
                with code.block(f"if {tests}"):
                    code.add(f"return self.{self._cls.method('check', state.name)}()")
            for is_weighted, group in itertools.groupby(own, lambda each: bool(each.weight)):
                if is_weighted:
                    self._draw(code, state, list(group))
                elif not all(self._when(code, each, self._take) for each in group):
                    return
            code.add(f"return self.{fallback}({event})" if fallback else "return False")

    def _when(
        self, code: Code, transition: Transition, then: Callable[[Code, Transition], None]
    ) -> bool:
        """Adds what happens if a transition is enabled, and says whether it might not be."""
        cls, guard, source = self._cls, transition.test, transition.source or ""
        conditions = self._conditions(transition)
        steps = cls.flow.needed([guard]) if guard else []
        if guard and not steps:
            tightness = AND if conditions else 0
            conditions.append(cls.printer.text(guard, Site(source, "if"), tightness))
        elif len(conditions) == 1:
            conditions[0] = _bare(conditions[0])

        def inside() -> None:
            if guard and steps:
                cls.compute(code, steps)
                note_guard(cls, code, transition)
                with code.block(f"if {cls.text(guard, source, 'if')}", source):
                    then(code, transition)
            else:
                then(code, transition)

        code.comment(transition.doc)
        if guard and not steps:
            before = self._conditions(transition, is_probe=True)
            note_guard(
                cls, code, transition, _bare(*before) if len(before) == 1 else " and ".join(before)
            )
        if not conditions:
            inside()
            return guard is not None
        with code.block(f"if {' and '.join(conditions)}", source):
            inside()
        return True

    def _conditions(self, transition: Transition, is_probe: bool = False) -> list[str]:
        """A probe only asks: it doesn't start the next interval of a poll."""
        conditions = []
        if transition.events and ANY_EVENT not in transition.events:
            tests = [f"{quoted(each)} in {self._event}" for each in transition.events]
            conditions.append(tests[0] if len(tests) == 1 else f"({' or '.join(tests)})")
        if transition.reached:
            conditions.append(f"{quoted(transition.reached)} in self._reached")
        if transition.after:
            conditions.append(f"self._due({quoted(self.timers[transition])})")
        if transition.poll:
            timer, (unit, amount) = quoted(f"{self.timers[transition]}/poll"), transition.poll
            call = f"_may_poll({timer})" if is_probe else f"_poll({timer}, {unit}={amount})"
            conditions.append(f"self.{call}")
        return conditions

    def _draw(self, code: Code, state: State, group: list[Transition]) -> None:
        cls, refer = self._cls, self._cls.module.refer

        def weigh(code: Code, transition: Transition) -> None:
            assert transition.weight
            cls.trace(code, "offered", state.name, str(transition.index))
            cls.compute(code, cls.flow.needed([transition.weight]))
            weight = cls.text(transition.weight, state.name, "weight")
            code.add(f"{self._weights}[{_number(transition)}] = {weight}", state.name)

        code.add(f"{self._weights}: {refer(dict)}[{refer(int)}, {refer(float)}] = {{}}")
        for transition in group:
            self._when(code, transition, weigh)
        code.add(f"{self._choice} = self._draw({quoted(state.name)}, {self._weights})", state.name)
        for transition in group:
            with code.block(f"if {self._choice} == {_number(transition)}"):
                self._take(code, transition)

    def _take(self, code: Code, transition: Transition) -> None:
        state = self._states[transition.source or ""]
        if state.name in self._round_forks or not self._forks.isdisjoint(state.path):
            self._offer(code, transition, state)
            return
        self._trace(code, transition)
        if transition.targets:
            self._leave(code, state, transition.domain)
        self._spend_timer(code, transition)
        self._wires.run(code, transition.actions)
        if transition.targets:
            self._entering.enter(code, transition.domain, transition.targets)
        if transition.targets or transition.actions:
            code.add("return True")
        else:
            code.add("return self._absorb()")

    def _leave(self, code: Code, state: State, domain: str | None) -> None:
        left = state.path[len(self._states[domain].path) if domain else 0 :]
        if state.children or any(self._states[name].histories for name in left):
            self._leave_all(code, domain)
        else:
            for name in reversed(left):
                code.add(f"self.{self._cls.method('exit', name)}()")

    def _leave_all(self, code: Code, domain: str | None) -> None:
        inside = quoted(domain) if domain else None
        if domain in self._round_histories:
            code.add(f"self._remember({inside})")
        code.add(f"self._leave({inside})")

    def _stays(self, transition: Transition) -> bool:
        return not transition.targets or transition.domain == transition.source

    def _spend_timer(self, code: Code, transition: Transition) -> None:
        """A timed transition that doesn't leave its state fires once, and not for ever after."""
        if transition.after and self._stays(transition) and not transition.events:
            code.add(f"del self._timers[{quoted(self.timers[transition])}]")

    def _trace(self, code: Code, transition: Transition) -> None:
        if transition.index is not None:
            self._cls.trace(code, "fired", transition.source or "", str(transition.index))
        elif transition.reached:
            for target in transition.targets:
                self._cls.trace(code, "fired", str(transition.location[1]), quoted(target))

    def _offer(self, code: Code, transition: Transition, state: State) -> None:
        title = f"{state.name} to {' and '.join(transition.targets)}"
        if not transition.targets:
            title = f"{state.name} {_number(transition)}"
        fresh = self._cls.members.fresh
        do = fresh(f"_take_{word(title)}") if transition.actions or not transition.targets else None
        enter = fresh(f"_{word(title)}") if transition.targets else None
        self._offered.append((transition, do, enter))
        arguments = [quoted(state.name)]
        if transition.targets and transition.domain:
            arguments.append(f"within={quoted(transition.domain)}")
        arguments += [f"{key}=self.{name}" for key, name in (("do", do), ("enter", enter)) if name]
        if transition.index is not None and not transition.weight:
            self._cls.trace(code, "offered", state.name, str(transition.index))
        code.add(f"return self._offer({', '.join(arguments)})", state.name)

    def _write_halves(
        self, code: Code, transition: Transition, do: str | None, enter: str | None
    ) -> None:
        """All the regions' exits come before any `do`, and all those before any entry."""
        for name in filter(None, (do, enter)):
            with code.method(name):
                if name == (do or enter):
                    self._trace(code, transition)
                    self._spend_timer(code, transition)
                if name == do:
                    self._wires.run(code, transition.actions)
                else:
                    self._entering.enter(code, transition.domain, transition.targets)


def _number(transition: Transition) -> int:
    return (transition.index or 0) + 1


def _bare(condition: str) -> str:
    return condition[1:-1] if condition.startswith("(") else condition
