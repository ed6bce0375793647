"""`clip`: tracks of keys, which play on objects in time."""

from ....runtime.actor import DONE
from ...dataflow.binding import bind_nodes
from ...units import Job
from .. import Kind
from .channels import TRACK_TYPES
from .reading import SETTINGS, read_clip


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    bind_nodes(job, kind, job.files.events)
    clip = read_clip(job.graph)
    for faults in clip.faults, *(each.faults for each in clip.tracks.values()):
        for fault in faults:
            job.report.error(*fault)


KIND = Kind(
    "clip",
    _compile,
    subgraphs=(),
    supplies=(),
    sections=(),
    settings=SETTINGS,
    own_types=TRACK_TYPES,
    refuses=lambda _: "A clip holds only tracks, such as track.position.",
)
