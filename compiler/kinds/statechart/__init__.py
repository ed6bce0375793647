"""`statechart`: nested states, with guarded and timed transitions, and their actions."""

from ....runtime.statechart import Statechart
from ...dataflow import Dataflow
from ...emit.graph_class import GraphClass
from ...units import Job
from .. import Kind
from .chart import Chart, mentions
from .emitter import write_chart


def _compile(job: Job, kind: Kind) -> None:
    chart = Chart(Dataflow(job, kind))
    if not job.report.failed:
        write_chart(GraphClass(chart.flow, Statechart, keeps_inputs=True), chart)


KIND = Kind(
    "statechart",
    _compile,
    subgraphs=("function",),
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("initial",),
    has_actions=True,
    has_children=True,
    mentions=mentions,
)
