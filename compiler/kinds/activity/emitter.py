"""Writes an activity: a chart whose triggers start runs, in place of following their wires."""

import dataclasses
from collections.abc import Sequence

from ....nodes.node_types import THEN
from ....runtime.activity import Activity
from ...control.actions import Action
from ...control.chart import Chart
from ...control.emitter import ChartWriter
from ...control.wires import Wires
from ...emit.actor_class import ActorClass, strings
from ...emit.code import Code, quoted
from ...emit.module import RUNTIME
from ...expressions.form import Const

HALTED = "halted"


def write_activity(chart: Chart) -> None:
    """Gives the unit its code."""
    cls = ActorClass(chart.flow, Activity)
    write_runs(cls, chart)
    cls.finish()


def write_runs(cls: ActorClass, chart: Chart, per_run: Sequence[str] = ()) -> None:
    """Adds the triggers and all that they lead to. `per_run` has more of each run's attributes."""
    writer = ChartWriter(cls, chart, _fire)
    every = ((name, chart.actions[name]) for name in chart.actions.triggers)
    triggers = {name: each for name, each in every if each.targets or not each.is_fired}
    # The policy is the activity's business, and none of the trigger's own.
    chart.actions.update({n: _without_policy(a) for n, a in triggers.items() if not a.is_fired})
    if chart.actions.starters:
        writer.begin()
    rows = {name: _write_run(cls, writer.wires, each) for name, each in triggers.items()}
    cls.index("TRIGGERS", rows)
    writer.write()
    _write_per_run(cls, chart, per_run)


def _without_policy(trigger: Action) -> Action:
    bound = trigger.bound
    node_type = dataclasses.replace(bound.type, exits=bound.type.exits[:-1])
    return Action(
        dataclasses.replace(bound, type=node_type),
        {port: value for port, value in trigger.values.items() if port not in ("again", "halt")},
        {exit: targets for exit, targets in trigger.exits.items() if exit != HALTED and targets},
    )


def _fire(code: Code, trigger: Action, exit: str) -> None:
    arguments = [trigger.bound.name] + [exit] * (exit != THEN)
    code.add(f"self._trigger({', '.join(map(quoted, arguments))})", trigger.bound.name)


def _write_run(cls: ActorClass, wires: Wires, trigger: Action) -> str:
    """Adds what a run begins with and halts on, and returns the trigger's row of the table."""
    code, name, methods = cls.methods, trigger.bound.name, {}
    for exit, targets in trigger.exits.items():
        if targets:
            methods[exit] = cls.method("run", name if exit == THEN else f"{name} {exit}")
            with code.method(methods[exit]):
                if trigger.is_fired and exit != HALTED:
                    cls.trace(code, "ran", name)
                    if exit != THEN:
                        cls.trace(code, "took", name, quoted(exit))
                wires.run(code, targets, name)
    halted = methods.pop(HALTED, None)
    row = ["{" + ", ".join(f"{quoted(exit)}: {method}" for exit, method in methods.items()) + "}"]
    if isinstance(again := trigger.values.get("again"), Const):
        row.append(f"again={quoted(again.value)}")
    elif (default := trigger.bound.type.declaration.again) != "ignore":
        row.append(f"again={quoted(default)}")
    if (halt := trigger.values.get("halt")) and not (isinstance(halt, Const) and not halt.value):
        with code.method(cls.method("halts", name), returns=cls.module.refer(bool)):
            cls.compute(code, cls.flow.needed([halt]))
            code.add(f"return {cls.text(halt, name, 'halt')}", name)
        row.append(f"halt={cls.method('halts', name)}")
    row += [f"halted={halted}"] if halted else []
    return f"{cls.module.use(RUNTIME, 'Trigger')}({', '.join(row)})"


def _write_per_run(cls: ActorClass, chart: Chart, more: Sequence[str]) -> None:
    """Gates and the like are left out, since they are there to remember from run to run."""
    actions = [chart.actions[name] for name in chart.live if not chart.actions[name].is_fired]
    own = [a for a in actions if a.bound.type.outputs or (a.lasts and not a.is_trigger)]
    attributes = [cls.memory(each.bound.name).removeprefix("self.") for each in own]
    if attributes := [*attributes, *more, *cls.payloads.values()]:
        cls.table("PER_RUN", strings(attributes))
