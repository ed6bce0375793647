"""`audio`: a mixer, or any other graph of signals, in straight-line code on blocks of samples."""

import dataclasses

from ....nodes.library import structure
from ....nodes.node_types import RESULT, NodeType
from ....nodes.port_types import SIGNAL
from ....nodes.ports import Port
from ...units import Job, Unit
from .. import CALLED, Kind


def _compile(job: Job, kind: Kind) -> None:
    from .emitter import AudioClass
    from .flow import AudioFlow

    flow = AudioFlow(job, kind)
    if not job.report.failed:
        AudioClass(flow).write()


def _adapts(node_type: NodeType) -> NodeType:
    """A Previous node is a fixed delay, since a step is as long as a block happens to be."""
    if node_type.definition is not structure.previous:
        return node_type
    ports = {RESULT: Port(RESULT, SIGNAL)}
    doc = "The signal of 128 frames (2.7 ms) before. It closes a loop of wires."
    return dataclasses.replace(node_type, inputs=ports, outputs=ports, doc=doc)


def _refuses(node_type: NodeType) -> str | None:
    if node_type.declaration.is_action:
        return "It has no actions. Game logic plays sounds, and sets the graph's inputs."
    unit = node_type.definition
    if "Block" in node_type.needs or getattr(unit, "kind", "") == "audio":
        return None
    remembers = unit.interface.has_memory if isinstance(unit, Unit) else node_type.has_state
    if remembers or "Context" in node_type.needs:
        return (
            "It has no ticks and no world. Use audio.oscillator, audio.noise or audio.glide, "
            "or have game logic set an input."
        )
    return None


KIND = Kind(
    "audio",
    _compile,
    subgraphs=(*CALLED, "audio"),
    supplies=("Block",),
    sections=("inputs", "outputs"),
    adapts=_adapts,
    refuses=_refuses,
)
