"""`physics`: fields that push bodies, and probes that measure them and send events."""

from ....nodes.node_types import NodeType
from ....runtime.actor import DONE
from ...emit.callable_graph import read_outputs
from ...units import Job
from .. import CALLED, Kind
from .checks import check
from .emitter import write_physics
from .flow import PhysicsFlow
from .timing import plan_passes


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    flow = PhysicsFlow(job, kind)
    outputs = read_outputs(flow)
    if not job.report.failed:
        passes = plan_passes(flow, outputs)
        check(flow, passes, outputs)
        if not job.report.failed:
            write_physics(flow, passes, outputs)


def _refuses(node_type: NodeType) -> str | None:
    if not node_type.declaration.is_action:
        return None
    if node_type.name.startswith("event."):
        return "Use probe.send or probe.when to send an event, and a probe's `on` to hear one."
    return "It has no actions. Send an event with probe.send, to an activity that has this one."


KIND = Kind(
    "physics",
    _compile,
    subgraphs=CALLED,
    supplies=("Body", "Context", "Probe"),
    sections=("inputs", "variables", "events", "outputs"),
    has_actions=True,  # it runs in time, so it hears events and shares variables
    own_types=("field.box", "field.point_of", "field.sphere"),
    refuses=_refuses,
)
