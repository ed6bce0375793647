"""`particles`: emitters, the fields that push their particles, and how those are drawn."""

from ....nodes.node_types import NodeType
from ....runtime.actor import DONE
from ...units import Job
from .. import CALLED, Kind
from .emitter import write_particles
from .flow import ParticleFlow
from .plan import SETTINGS, plan_of

_OWN = "attributes colliders emitter meshes plane random remove sprites sub_emitter terrain"


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    flow = ParticleFlow(job, kind)
    if not job.report.failed:
        plan = plan_of(flow)
        if not job.report.failed:
            write_particles(flow, plan)


def _refuses(node_type: NodeType) -> str | None:
    if node_type.declaration.is_action:
        return "It has no actions. Drive it from an activity, with particles.start and the like."
    if node_type.name.startswith("random."):
        return "Use particles.random, or `random` in an expression."
    if node_type.has_state or node_type.name == "time.previous" or "Context" in node_type.needs:
        return (
            "Particles are stepped only for pictures, so their nodes have no memory or world. "
            "Use `time` or `elapsed` in an expression, or have another graph set a shared variable."
        )
    return None


KIND = Kind(
    "particles",
    _compile,
    subgraphs=CALLED,
    supplies=("Body",),
    sections=("inputs", "variables", "events"),
    settings=SETTINGS,
    has_actions=True,  # it runs in time, so it hears events and shares variables
    own_types=(
        *(f"particles.{each}" for each in _OWN.split()),
        *("field.box", "field.point_of", "field.sphere"),
    ),
    refuses=_refuses,
)
