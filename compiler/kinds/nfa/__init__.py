"""`nfa`: recognises sequences of events, by keeping the set of states that it could be in."""

from ....runtime.actor import DONE
from ...control.transitions import mentions
from ...dataflow import Dataflow
from ...units import Job
from .. import CALLED, Kind
from .emitter import RecogniserWriter
from .machine import Machine, refusal


def _compile(job: Job, kind: Kind) -> None:
    job.unit.interface.exits = (DONE,)
    machine = Machine(Dataflow(job, kind))
    if not job.report.failed:
        machine.warn()
        RecogniserWriter(machine).write()


KIND = Kind(
    "nfa",
    _compile,
    subgraphs=CALLED,
    supplies=("Context",),
    sections=("inputs", "variables", "events"),
    settings=("initial", "anywhere", "on_match", "while_paused"),
    has_actions=True,
    mentions=mentions,
    refuses=refusal,
)
