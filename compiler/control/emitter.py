"""Writes a chart as a few small methods for each state, and a table that names them."""

from collections.abc import Sequence

from ..emit.actor_class import ActorClass
from ..emit.code import quoted
from ..emit.module import RUNTIME
from .chart import Chart
from .entering import Entering
from .reacting import Reacting
from .states import State
from .wires import Fire, Wires


class ChartWriter:
    """A kind calls `begin`, may add methods of its own through `wires`, and calls `write`."""

    def __init__(self, cls: ActorClass, chart: Chart, fire: Fire | None = None) -> None:
        self._cls, self._chart, self._code, self._states = cls, chart, cls.methods, chart.states
        self.wires = Wires(cls, chart.actions, chart.uses, fire)
        self._entering = Entering(cls, chart.states, self.wires)
        self._reacting = Reacting(cls, chart, self.wires, self._entering)

    def begin(self, initial: Sequence[str] = ()) -> None:
        """Writes what enters the first states, and starts the triggers."""
        with self._code.method("_begin"):
            self._entering.enter(self._code, None, initial)
            self.wires.run(self._code, self._chart.actions.starters)

    def write(self) -> None:
        """Writes the states and the actions."""
        code, chart, rows = self._code, self._chart, {}
        if chart.exits:
            self._reacting.write_exits(code, chart.exits)
        for state in self._states.values():
            if state.kind != "history":
                self._write_enter(state)
                self._write_tick(state)
                self._reacting.write(code, state)
                self._write_exit(state)
                rows[state.name] = self._row(state)
        self._entering.write_methods(code)
        self.wires.write_methods(code, chart.live)
        if chart.owned:
            with code.method("_cancel"):
                self.wires.cancel(code, chart.owned)
        self._cls.index("STATES", rows)

    def _region_of(self, state: State) -> str | None:
        pairs = zip(state.path[-2::-1], state.path[::-1], strict=False)
        return next((b for a, b in pairs if self._states[a].kind == "parallel"), None)

    def _innermost(self, state: State) -> str:
        """What holds the innermost active state of a state's region."""
        region = self._region_of(state)
        return f"self._regions[{quoted(region)}]" if region else "self._state"

    def _write_enter(self, state: State) -> None:
        cls, code, name, timers = self._cls, self._code, state.name, self._reacting.timers
        with code.method(cls.method("enter", name)):
            code.docstring(cls.doc_of(name))
            code.add(f"{self._innermost(state)} = {quoted(name)}", name)
            cls.trace(code, "entered", name)
            self.wires.run(code, state.entry)
            delays = {timers[t]: t.after for t in state.transitions if t.after and t in timers}
            cls.compute(code, cls.flow.needed(delays.values()))
            for timer, delay in delays.items():
                seconds = cls.text(delay, name, "after")
                code.add(f"self._set_timer({quoted(timer)}, {seconds})", name)
            if state.kind == "final":
                self._write_done(state)

    def _write_done(self, final: State) -> None:
        code = self._code
        if final.parent is None:
            code.add("self._halt()", final.name)
            return
        parent = self._states[final.parent]
        code.add(f"self._raise({quoted(f'done.state.{parent.id}')})", final.name)
        if parent.parent and (outer := self._states[parent.parent]).kind == "parallel":
            with code.block(f"if self._is_done({quoted(outer.name)})"):
                code.add(f"self._raise({quoted(f'done.state.{outer.id}')})", final.name)

    def _write_tick(self, state: State) -> None:
        if state.tick:
            with self._code.method(self._cls.method("tick", state.name)):
                self.wires.run(self._code, state.tick)

    def _write_exit(self, state: State) -> None:
        code, name, timers = self._code, state.name, self._reacting.timers
        with code.method(self._cls.method("exit", name)):
            if state.kind == "parallel" and state.children:
                code.add(f"self._leave_regions({quoted(name)})")
            self.wires.cancel(code, state.owned)
            self.wires.run(code, state.exit)
            for each in state.transitions:
                if each.reached:
                    code.add(f"self._reached.discard({quoted(each.reached)})", name)
                for suffix, is_used in (("", each.after), ("/poll", each.poll)):
                    if is_used and each in timers:
                        code.add(f"self._timers.pop({quoted(timers[each] + suffix)}, None)", name)
            if self._region_of(state) == name:
                code.add(f"del {self._innermost(state)}", name)
            else:
                code.add(f"{self._innermost(state)} = {_name_or_none(state.parent)}", name)
            self._cls.trace(code, "exited", name)

    def _row(self, state: State) -> str:
        cls, name, methods = self._cls, state.name, self._reacting.methods
        row = [_name_or_none(state.parent), cls.method("enter", name), cls.method("exit", name)]
        row += [f"{v}={methods[v, name]}" for v in ("react", "check") if (v, name) in methods]
        if state.tick:
            row.append(f"tick={cls.method('tick', name)}")
        if state.kind != "state":
            row.append(f"kind={quoted(state.kind)}")
        if state.id != name:
            row.append(f"id={quoted(state.id)}")
        if any(each.is_always_tried for each in state.transitions):
            row.append("polled=True")
        for key, is_deep in (("shallow", False), ("deep", True)):
            if names := [quoted(h) for h in state.histories if self._states[h].deep == is_deep]:
                row.append(f"{key}=[{', '.join(names)}]")
        return f"{cls.module.use(RUNTIME, 'State')}({', '.join(row)})"


def _name_or_none(name: str | None) -> str:
    return quoted(name) if name else "None"
