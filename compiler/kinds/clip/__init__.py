"""`clip`: tracks of keys, which play on objects in time."""

from collections.abc import Iterator
from typing import Annotated

from ....graphs import GraphFile
from ....graphs.diagnostics import Location
from ....graphs.model import items_of
from ....nodes.ports import Seconds, port_of
from ....nodes.reaching import Path
from ....runtime.actor import DONE
from ...dataflow.binding import bind_nodes
from ...units import Job
from .. import Kind
from .channels import TRACK_TYPES
from .checks import check_clip, swapped_files
from .emitter import write_clip
from .reading import SETTINGS, read_clip

_ROLES = {"track.cuts": "object", "track.model": "path", "track.marks": "event"}
_ROLES |= {"track.texture": "path"}


def _compile(job: Job, kind: Kind) -> None:
    bind_nodes(job, kind, job.files.events)
    clip, interface = read_clip(job.graph), job.unit.interface
    ports = (
        port_of("speed", Annotated[float, "Below 0 it plays backwards, from its end."], 1.0),
        port_of("loop", Annotated[bool, "Whether it goes round until it is cancelled."], clip.loop),
        port_of("start", Annotated[Seconds, "How much of it is skipped."], 0.0),
        port_of("object", Path, "."),
    )
    interface.inputs = {port.name: port for port in ports}
    interface.keywords = {name: name for name in interface.inputs}
    interface.exits, interface.uses_context = (DONE,), True
    check_clip(job, clip)
    files = swapped_files(job, clip)
    if not job.report.failed:
        write_clip(job, clip, files)


def _mentions(graph: GraphFile) -> Iterator[tuple[Location, str]]:
    for name, role in ("scene", "path"), ("model", "path"), ("object", "object"):
        if graph.settings.get(name):
            yield (name,), role
    for node in graph.nodes.values():
        if role := _ROLES.get(node.type):
            for location, key in items_of(node.keys.get("keys"), (*node.location, "keys")):
                if isinstance(key, dict) and key.get("value"):
                    yield (*location, "value"), role


KIND = Kind(
    "clip",
    _compile,
    subgraphs=(),
    supplies=(),
    sections=(),
    settings=SETTINGS,
    mentions=_mentions,
    own_types=TRACK_TYPES,
    refuses=lambda _: "A clip holds only tracks, such as track.position.",
)
