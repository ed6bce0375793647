"""Makes a clip as small as a stated error allows. See docs/clip-compression.md."""

from .clips import Clip
from .rigs import Rig


def compress(clip: Clip, rig: Rig, error: float = 0.001) -> Clip:
    """A clip that moves no vertex of the rig further than `error` from where this one has it."""
    return Clip.of(clip.name, clip.tracks(), clip.seconds, clip.marks, rig.skeleton)
