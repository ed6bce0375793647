"""`animation`: clips and blends, which pose all the characters that share the graph at once."""

from collections.abc import Iterator

from ....graphs import GraphFile
from ....graphs.diagnostics import Location
from ....graphs.model import items_of
from ....nodes.node_types import NodeType
from ...units import Job
from .. import CALLED, Kind


def _compile(job: Job, kind: Kind) -> None:
    from .checks import check_names
    from .emitter import write_animation
    from .flow import AnimationFlow

    flow = AnimationFlow(job, kind)
    check_names(flow)
    if flow.output and not job.report.failed:
        write_animation(flow, flow.output)


def _refuses(node_type: NodeType) -> str | None:
    if node_type.declaration.is_action:
        return "It has no actions. Game logic asks it for motions, and a clip's marks send events."
    return None


def _mentions(graph: GraphFile) -> Iterator[tuple[Location, str]]:
    if graph.settings.get("model"):
        yield ("model",), "path"
    for node in graph.nodes.values():
        marks = node.keys.get("marks") if node.type == "animation.clip" else None
        for location, mark in items_of(marks, (*node.location, "marks")):
            if isinstance(mark, dict) and mark.get("event"):
                yield (*location, "event"), "event"


KIND = Kind(
    "animation",
    _compile,
    subgraphs=(*CALLED, "animation"),
    supplies=("Context", "Posing", "Stage"),
    sections=("inputs", "variables", "outputs"),
    settings=("model",),
    mentions=_mentions,
    refuses=_refuses,
)
