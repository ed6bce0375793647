"""`statechart`: states, transitions and their actions, with the semantics of W3C SCXML."""

from ....graphs.diagnostics import listing, suggestion
from ....graphs.model import items_of
from ....runtime.actor import DONE
from ....runtime.statechart import Statechart
from ...control import SUBGRAPHS
from ...control.chart import Chart
from ...control.checks import warn
from ...control.emitter import ChartWriter
from ...control.transitions import mentions
from ...crowds import CrowdModule
from ...dataflow import Dataflow
from ...emit.actor_class import ActorClass
from ...report import Problem
from ...units import Job
from .. import Kind
from .scxml import import_scxml


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    written = [name for _, name in items_of(job.graph.settings.get("initial"), ())]
    chart = Chart(Dataflow(job, kind), written)
    with job.report.catching(("initial",) if written else ("kind",)):
        initial = _initial(chart, written)
        warn(chart, initial)
        if not job.report.failed:
            cls = ActorClass(chart.flow, Statechart)
            writer = ChartWriter(cls, chart)
            writer.begin(initial)
            writer.write()
            cls.finish()
            job.unit.write_crowd = _write_crowd


def _write_crowd(module: CrowdModule) -> None:
    from .crowd import write_crowd  # on first use, as it brings numpy

    write_crowd(module)


def _initial(chart: Chart, written: list[object]) -> list[str]:
    states, graph = chart.states, chart.flow.job.graph
    for name in map(str, written):
        if name not in states and (name in chart.flow.nodes or name not in graph.nodes):
            advice = suggestion(name, states, f"The states are {listing(sorted(states))}.")
            raise Problem(f"`initial` is {name!r}, which is no state.{advice}")
    if len(states.roots) > 1 and not written:
        raise Problem(
            "a statechart has several outer states, so it must say which state is first. "
            f'Add `initial = "{states.roots[0]}"` at the top.'
        )
    if not states and not chart.flow.job.report.failed:
        raise Problem("a statechart needs a state. Add a chart.state node.")
    return states.targets(written or states.roots)


KIND = Kind(
    "statechart",
    _compile,
    subgraphs=SUBGRAPHS,
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("initial", "while_paused"),
    has_actions=True,
    has_children=True,
    mentions=mentions,
    importers={".scxml": import_scxml},
)
