"""`bake`: sources to saved results, as steps that `compiler/baking` runs when it must."""

from ....nodes.library import structure
from ....nodes.node_types import NodeType
from ...dataflow import Dataflow
from ...emit.callable_graph import read_outputs
from ...units import Job
from .. import CALLED, Kind
from .checks import check_saves
from .emitter import write_steps


def _compile(job: Job, kind: Kind) -> None:
    flow = Dataflow(job, kind)
    outputs = read_outputs(flow)
    check_saves(flow)
    if not job.report.failed:
        write_steps(flow, outputs)


def _refuses(node_type: NodeType) -> str | None:
    remembers = node_type.has_state or node_type.definition is structure.previous
    if remembers and not node_type.declaration.is_action:
        return "It remembers earlier steps, and a bake has only one."
    return None


KIND = Kind(
    "bake",
    _compile,
    subgraphs=("bake", *CALLED),
    supplies=("Work",),
    sections=("inputs", "outputs"),
    refuses=_refuses,
)
