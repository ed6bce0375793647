"""Runs `audio` graphs: buses of samples in, the mix out. It is presentation, and never saved."""

from .blocks import LONGEST_BLOCK, RATE, Block, Samples, is_silent, silence
from .graph import MASTER, STOCK_BUSES, AudioGraph
from .mixing import Mixing
from .ramps import Ramp

__all__ = [
    "LONGEST_BLOCK",
    "MASTER",
    "RATE",
    "STOCK_BUSES",
    "AudioGraph",
    "Block",
    "Mixing",
    "Ramp",
    "Samples",
    "is_silent",
    "silence",
]
