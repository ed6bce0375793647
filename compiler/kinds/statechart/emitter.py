"""Writes a chart as three small methods for each state: enter, react and exit."""

from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.printer import AND, Site
from ...expressions.form import Const
from .chart import Chart, State, Transition
from .control import Control


def write_chart(cls: GraphClass, chart: Chart) -> None:
    """Gives the unit its code."""
    _Emitter(cls, chart).write()


def _timer(state: State, transition: Transition) -> str:
    """Named by its ends, so that a saved timer still fits after transitions are reordered."""
    alike = [each for each in state.transitions if each.after and each.target == transition.target]
    number = next(index for index, each in enumerate(alike, 1) if each is transition)
    return quoted(f"{state.name}/{transition.target or ''}" + f"/{number}" * (number > 1))


def _is_active(name: str) -> str:
    return f"{quoted(name)} in self._active"


def _can_fire(transition: Transition) -> bool:
    return not (isinstance(transition.guard, Const) and not transition.guard.value)


class _Emitter:
    def __init__(self, cls: GraphClass, chart: Chart) -> None:
        self._cls, self._chart, self._code = cls, chart, cls.methods
        self._control = Control(cls, chart)
        self._method = self._control.method
        self._event = cls.module.names.fresh("event")
        self._reacting: set[str] = set()  # states with a transition, of their own or inside
        for state in chart.states.values():
            state.transitions = list(filter(_can_fire, state.transitions))
            if state.transitions:
                self._reacting.update(chart.path_to(state.name))

    def write(self) -> None:
        cls, code, states = self._cls, self._code, self._chart.states.values()
        parents = (f"{quoted(s.name)}: {quoted(s.parent) if s.parent else None}" for s in states)
        cls.table("STATES", f"{{{', '.join(parents)}}}")
        if polled := [quoted(state.name) for state in states if self._is_polled(state)]:
            cls.constants.add(f"POLLED = {cls.module.refer(frozenset)}([{', '.join(polled)}])")
        code.blank()
        with code.block("def _begin(self) -> None"):
            self._enter(self._chart.path_to(self._chart.initial))
        self._write_react("_react", [s.name for s in states if s.parent is None], None)
        self._write_work()
        for state in states:  # reloading pairs the enter methods with STATES by this order
            self._write_enter(state)
            self._write_react(self._method("react", state.name), state.children, state)
            self._write_exit(state)
        self._control.write_methods(code)
        cls.finish(last_setup="self._start()")

    def _is_polled(self, state: State) -> bool:
        return bool(state.tick) or any(each.guard and not each.events for each in state.transitions)

    def _enter(self, path: list[str]) -> None:
        while children := self._chart.states[path[-1]].children:
            path = [*path, children[0]]
        for name in path:
            self._code.add(f"self.{self._method('enter', name)}()")

    def _write_work(self) -> None:
        code, actions = self._code, self._chart.actions
        ticking = [state for state in self._chart.states.values() if state.tick]
        running = [name for name in self._control.live if actions[name].takes_time]
        if not ticking and not running:
            return
        code.blank()
        with code.block("def _work(self) -> None"):
            for state in ticking:
                with code.block(f"if {_is_active(state.name)}"):
                    self._control.run(code, state.tick)
            for name in running:
                with code.block(f"if self._awake({quoted(name)})"):
                    code.add(f"self.{self._method('tick', name)}()")

    def _write_enter(self, state: State) -> None:
        cls, code, name = self._cls, self._code, state.name
        code.blank()
        with code.block(f"def {self._method('enter', name)}(self) -> None"):
            code.docstring(cls.doc_of(name))
            code.add(f"self._active[{quoted(name)}] = None", name)
            cls.trace(code, "entered", name)
            self._control.run(code, state.entry)
            delays = {_timer(state, each): each.after for each in state.transitions if each.after}
            cls.compute(code, cls.flow.needed(delays.values()))
            for timer, delay in delays.items():
                code.add(f"self._set_timer({timer}, {cls.text(delay, name, 'after')})", name)

    def _write_exit(self, state: State) -> None:
        code, name = self._code, state.name
        code.blank()
        with code.block(f"def {self._method('exit', name)}(self) -> None"):
            for child in state.children:
                with code.block(f"if {_is_active(child)}"):
                    code.add(f"self.{self._method('exit', child)}()")
            for action in state.owned:
                self._control.cancel(code, action)
            self._control.run(code, state.exit)
            for each in state.transitions:
                if each.reached:
                    code.add(f"self._reached.discard({quoted(each.reached)})", name)
                if each.after:
                    code.add(f"self._timers.pop({_timer(state, each)}, None)", name)
            code.add(f"del self._active[{quoted(name)}]", name)
            self._cls.trace(code, "exited", name)

    def _write_react(self, method: str, children: list[str], state: State | None) -> None:
        """The active child has the first say, and then the state's own transitions, in order."""
        code, module, event = self._code, self._cls.module, self._event
        offers = [
            f"{_is_active(child)} and self.{self._method('react', child)}({event})"
            for child in children
            if child in self._reacting
        ]
        transitions = state.transitions if state else []
        if not offers and not transitions:
            return
        last = "False" if transitions else offers.pop()
        signature = f"{event}: {module.refer(str)} | None) -> {module.refer(bool)}"
        code.blank()
        with code.block(f"def {method}(self, {signature}"):
            for offer in offers:
                with code.block(f"if {offer}"):
                    code.add("return True")
            for transition in transitions:
                assert state
                self._write_transition(state, transition)
            code.add(f"return {last}")

    def _write_transition(self, state: State, transition: Transition) -> None:
        cls, code, guard = self._cls, self._code, transition.guard
        events = [quoted(each) for each in dict.fromkeys(transition.events)]
        test = f"== {events[0]}" if len(events) == 1 else f"in ({', '.join(events)})"
        conditions = [f"{self._event} {test if events else 'is None'}"]
        if transition.reached:
            conditions = [f"{quoted(transition.reached)} in self._reached"]
        if transition.after:
            conditions.append(f"self._due({_timer(state, transition)})")
        steps = cls.flow.needed([guard]) if guard else []
        if guard and not steps and not isinstance(guard, Const):
            conditions.append(cls.printer.text(guard, Site(state.name, "if"), AND))
        code.comment(transition.doc)
        with code.block(f"if {' and '.join(conditions)}", state.name):
            if guard and steps:
                cls.compute(code, steps)
                with code.block(f"if {cls.text(guard, state.name, 'if')}", state.name):
                    self._fire(code, state, transition)
            else:
                self._fire(code, state, transition)

    def _fire(self, code: Code, state: State, transition: Transition) -> None:
        """Leaves and enters the states below the nearest one that holds both ends."""
        if transition.index is not None:
            self._cls.trace(code, "fired", state.name, str(transition.index))
        entered: list[str] = []
        if transition.target:
            here, there = self._chart.path_to(state.name), self._chart.path_to(transition.target)
            shared = sum(a == b for a, b in zip(here[:-1], there[:-1], strict=False))
            code.add(f"self.{self._method('exit', here[shared])}()")
            entered = there[shared:]
        self._control.run(code, transition.actions)
        if entered:
            self._enter(entered)
        code.add("return True")
