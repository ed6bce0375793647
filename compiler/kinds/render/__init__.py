"""`render`: the passes of a frame, ordered by the resources that they hand on."""

from ...dataflow import Dataflow
from ...emit.callable_graph import read_outputs, write_call
from ...emit.graph_class import GraphClass
from ...emit.module import RUNTIME
from ...units import Job
from .. import Kind
from .writes import order_writes


def _compile(job: Job, kind: Kind) -> None:
    flow = Dataflow(job, kind)
    results = read_outputs(flow)
    if job.report.failed:
        return
    steps = order_writes(flow, flow.needed(results.values()), results)
    if not job.report.failed:
        cls = GraphClass(flow)
        frame = cls.supplied["Frame"] = cls.module.names.fresh("frame")
        write_call(cls, steps, results, [f"{frame}: {cls.module.use(RUNTIME, 'Frame')}"])


KIND = Kind(
    "render",
    _compile,
    subgraphs=("function", "render"),
    supplies=("Frame",),
    sections=("inputs", "variables", "outputs"),
)
