"""Writes a recogniser as up to four small methods for each state, and tables that name them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from ....runtime.events import ANY_EVENT
from ....runtime.nfa import Nfa
from ...control.describing import describe, note_guard
from ...control.states import State
from ...control.transitions import Transition
from ...control.wires import Wires
from ...emit.actor_class import ActorClass, strings
from ...emit.code import quoted
from ...emit.printer import AND, Site
from .machine import ON_MATCH, Machine

_TABLES = {"arrive": "ARRIVALS", "react": "REACTIONS", "time": "TIMEOUTS", "match": "MATCHES"}


class RecogniserWriter:
    """The code grows with the transitions: no set of states is worked out beforehand."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._cls = machine, ActorClass(machine.flow, Nfa)
        self._code, self._event = self._cls.methods, self._cls.module.names.fresh("event")
        self._wires = Wires(self._cls, machine.actions, machine.uses)
        self._rows: dict[str, dict[str, str]] = {verb: {} for verb in _TABLES}
        self._timers: dict[Transition, str] = {}
        self._timer_names: dict[Transition, str] = {}

    def write(self) -> None:
        """Gives the unit its code."""
        cls, machine, states = self._cls, self._machine, self._machine.states
        cls.hears.update(e for s in states.values() for each in s.transitions for e in each.events)
        pairs = (f"{quoted(name)}: {quoted(state.id)}" for name, state in states.items())
        cls.table("STATES", f"{{{', '.join(pairs)}}}")
        cls.table("INITIAL", strings(machine.initial))
        self._set_of("FINAL", [name for name, state in states.items() if state.kind == "final"])
        self._set_of("ALPHABET", sorted(cls.hears))
        if not machine.anywhere:
            cls.constants.add("ANYWHERE = False")
        if machine.on_match != ON_MATCH[0]:
            cls.constants.add(f"ON_MATCH = {quoted(machine.on_match)}")
        for state in states.values():
            self._write_state(state)
        self._wires.write_methods(self._code, machine.live)
        for verb, table in _TABLES.items():
            cls.index(table, self._rows[verb])
        cls.finish()

    def _set_of(self, name: str, items: Sequence[str]) -> None:
        if items:
            self._cls.constants.add(
                f"{name} = {self._cls.module.refer(frozenset)}({strings(items)})"
            )

    def _method(self, verb: str, state: State) -> str:
        name = self._rows[verb][state.name] = self._cls.method(verb, state.name)
        return name

    def _write_state(self, state: State) -> None:
        cls, code, refer = self._cls, self._code, self._cls.module.refer
        usable = [each for each in state.transitions if each.can_fire]
        timed = [each for each in usable if each.after]
        self._name_timers(state, timed)
        for each in state.transitions:
            describe(cls, each, self._timer_names.get(each, ""))
        free = [each for each in usable if not each.events and not each.after]
        if timed or free:
            with code.method(self._method("arrive", state)):
                self._set_timers(state, timed)
                self._follow(state, free)
        if heard := [each for each in usable if each.events]:
            event = f"{self._event}: {refer(frozenset)}[{refer(str)}]"
            with code.method(self._method("react", state), event):
                code.docstring(cls.doc_of(state.name))
                self._follow(state, heard)
        if unheard := [each for each in timed if not each.events]:
            with code.method(self._method("time", state)):
                self._follow(state, unheard)
        if state.entry:
            with code.method(self._method("match", state)):
                code.docstring(cls.doc_of(state.name))
                self._wires.run(code, state.entry)

    def _name_timers(self, state: State, timed: Sequence[Transition]) -> None:
        """By their ends, so that a saved timer still fits after transitions are reordered."""
        counts = Counter[str]()
        for each in timed:
            name = "+".join(each.targets) or ("stay" if each.events else "lapse")
            counts[name] += 1
            name += f"/{counts[name]}" * (counts[name] > 1)
            self._timer_names[each] = name
            self._timers[each] = f"{quoted(state.name)}, {quoted(name)}"

    def _set_timers(self, state: State, timed: Sequence[Transition]) -> None:
        cls, delays = self._cls, {self._timers[each]: each.after for each in timed if each.after}
        cls.compute(self._code, cls.flow.needed(delays.values()))
        for timer, delay in delays.items():
            seconds = cls.text(delay, state.name, "after")
            self._code.add(f"self._set_timer({timer}, {seconds})", state.name)

    def _follow(self, state: State, transitions: Sequence[Transition]) -> None:
        cls, code = self._cls, self._code
        for each in transitions:
            tests, guard = self._tests(each), each.test
            code.comment(each.doc)
            if guard and (steps := cls.flow.needed([guard])):
                with self._when(tests, state):
                    cls.compute(code, steps)
                    note_guard(cls, code, each)
                    with self._when([cls.text(guard, state.name, "if")], state):
                        self._take(state, each)
                continue
            if guard:
                note_guard(cls, code, each, " and ".join(self._tests(each, is_probe=True)))
                tests.append(cls.printer.text(guard, Site(state.name, "if"), AND if tests else 0))
            with self._when(tests, state):
                self._take(state, each)

    def _when(self, tests: Sequence[str], state: State) -> AbstractContextManager[None]:
        return self._code.block(f"if {' and '.join(tests)}", state.name) if tests else nullcontext()

    def _tests(self, transition: Transition, is_probe: bool = False) -> list[str]:
        """A probe only asks: it doesn't spend a timer."""
        tests, events = [], transition.events
        if len(events) > 1 and ANY_EVENT not in events:
            tests.append(f"not {self._event}.isdisjoint({strings(events)})")
        elif events and ANY_EVENT not in events:
            tests.append(f"{quoted(events[0])} in {self._event}")
        if transition.after:
            method = "_is_due" if events or is_probe else "_expires"
            tests.append(f"self.{method}({self._timers[transition]})")
        return tests

    def _take(self, state: State, transition: Transition) -> None:
        code, name = self._code, quoted(state.name)
        self._cls.trace(code, "fired", state.name, str(transition.index))
        if transition.after and not transition.events:
            code.add(f"self._lapse({name})")
        elif not transition.targets:
            code.add(f"self._stay({name})")
        if transition.targets:
            code.add(f"self._reach({', '.join(map(quoted, transition.targets))})")
