"""`activity`: responses that take time. Triggers start runs, and control wires order the steps."""

import dataclasses
from typing import Annotated

from ....nodes.decorators import Again
from ....nodes.node_types import NodeType
from ....nodes.ports import Setting, port_of
from ....runtime.actor import DONE
from ...control import SUBGRAPHS
from ...control.chart import Chart
from ...control.checks import warn
from ...control.transitions import mentions
from ...dataflow import Dataflow
from ...units import Job
from .. import Kind
from .emitter import HALTED, write_activity

_Again = Annotated[Again, Setting, "What it does when it fires while its last run is still going."]
_Halt = Annotated[bool, "Ends the run early. It is tested on every tick, event and pass of a loop."]


def with_policy(node_type: NodeType) -> NodeType:
    """Gives a trigger the ports that say how its runs go."""
    if not node_type.declaration.trigger:
        return node_type
    policy = port_of("again", _Again, node_type.declaration.again), port_of("halt", _Halt, False)
    inputs = {**node_type.inputs, **{port.name: port for port in policy}}
    exits = (*node_type.exits, HALTED)
    return dataclasses.replace(node_type, inputs=inputs, exits=exits)


def check_halts(chart: Chart) -> None:
    """Reports what can't follow a trigger's `halted`."""
    job = chart.flow.job
    for name in chart.actions.triggers:
        action = chart.actions[name]
        chart.actions.require_instant(action.exits.get(HALTED, []), action.bound.at(HALTED))
        if any(map(chart.actions.states_in, action.exits.get(HALTED, ()))):
            job.report.error(action.bound.at(HALTED), "a run that has halted can't enter a state.")


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    chart = Chart(Dataflow(job, kind), has_runs=True)
    check_halts(chart)
    has_trigger = any(each.type.declaration.trigger for each in chart.flow.nodes.values())
    if not has_trigger and not job.report.failed:
        job.report.error(("kind",), "an activity needs a trigger. Add an on.event node.")
    warn(chart)
    if not job.report.failed:
        write_activity(chart)


KIND = Kind(
    "activity",
    _compile,
    subgraphs=SUBGRAPHS,
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("while_paused",),
    has_actions=True,
    has_children=True,
    mentions=mentions,
    adapts=with_policy,
)
