"""Where a voice's samples come from: clips, streams, and whatever else gives them by position."""

from .opening import open_source
from .source import Clip, Samples, SoundError, Source

__all__ = ["Clip", "Samples", "SoundError", "Source", "open_source"]
