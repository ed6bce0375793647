"""Records a game, plays the record again, and goes back in time.

    game ──► tape ──► Recording ──► Recorder ──► file ──► Trace ──► Replay, which compares
                          └───────► Timeline, which seeks, and writes and opens files

A recording holds all that entered the game (`entries`), snapshots, and for each move the evidence
of what it changed (`witness`). A node gets a recorded answer from outside by `runtime.tape.ask`.
"""

from .checking import Finding, Replay
from .comparing import Difference
from .entries import Header, TraceError
from .files import Trace
from .header import changes_since
from .recorder import Recorder
from .timeline import Timeline

__all__ = [
    "Difference",
    "Finding",
    "Header",
    "Recorder",
    "Replay",
    "Timeline",
    "Trace",
    "TraceError",
    "changes_since",
]
