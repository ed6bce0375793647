"""Keeps compressed clips in the cache by themselves, so that few edits compress one again."""

from dataclasses import replace

import numpy as np
import xxhash

from . import cache
from .clip_error import extents_of
from .clips import Clip
from .compressing import compress
from .model import Model
from .rigs import Rig


def compressed(clip: Clip, rig: Rig, error: float) -> Clip:
    """What `compress` gives. It is named by all that that reads, so not by its name or marks."""
    if clip.size < cache.LEAST_SOURCE_BYTES // 16:  # byte for byte, far slower than other work
        return compress(clip, rig, error)
    skeleton, morphs = rig.skeleton, rig.morphs
    arrays = clip.times, clip.words, skeleton.parents, skeleton.rest, skeleton.base, morphs.rest
    arrays += extents_of(rig)
    names = clip.targets, skeleton.names, morphs.names
    total = xxhash.xxh3_128(repr((error, clip.seconds, names, [e.shape for e in arrays])).encode())
    for each in arrays:
        total.update(np.ascontiguousarray(each).tobytes())

    def make() -> Model:
        return Model((), rig=Rig(skeleton, clips={"": compress(clip, rig, error)}))

    holder = cache.remembered(total.hexdigest(), make).rig
    assert holder
    return replace(holder.clips[""], name=clip.name, marks=clip.marks, skeleton=skeleton)
