"""Recorded sound: a short file is decoded once and kept, and a long one is read as it plays."""

import contextlib
import threading
from collections import OrderedDict
from pathlib import Path

import numpy as np

from ...assets.converted import is_in_pack
from ...assets.media import open_media
from ..lengths import facts_of
from .decoder import Decoder
from .source import Clip, Samples, SoundError, Source

MAX_CLIP_SECONDS = 10.0
MAX_CACHE_BYTES = 64 << 20
_SLACK_SECONDS = 0.1  # by which an MP3's header and its decoder may differ

_clips: OrderedDict[tuple[Path, int, int], Clip] = OrderedDict()  # the last used is last
_lock = threading.Lock()


class Stream:
    """A `Source` that decodes what it is asked for, and stops where its file's header says."""

    def __init__(self, path: Path, seconds: float) -> None:
        self._decoder = Decoder(open_media(path))
        self.rate, self.channels = self._decoder.rate, self._decoder.channels
        self.frames = round(seconds * self.rate)

    def read(self, start: int, count: int) -> Samples:
        """See `Source`."""
        if (count := min(count, self.frames - start)) <= 0:
            return np.zeros((0, self.channels), np.float32)
        samples = self._decoder.read(start, count)
        if len(samples) < count and self.frames - start - len(samples) > _SLACK_SECONDS * self.rate:
            raise SoundError(
                f"it is damaged or cut short: it should last {self.frames / self.rate:.1f} s, "
                f"and has nothing at {(start + len(samples)) / self.rate:.1f} s"
            )
        return samples

    def close(self) -> None:
        """See `Source`."""
        self._decoder.close()


def open_file(path: Path) -> Source:
    """Raises `SoundError`, or an `AssetError` that names the file."""
    key = path, *_stamp(path)
    with _lock:
        if key in _clips:
            _clips.move_to_end(key)
            return _clips[key]
    seconds = facts_of(path).length
    stream = Stream(path, seconds)
    if seconds > MAX_CLIP_SECONDS:
        return stream
    with contextlib.closing(stream):
        clip = Clip(stream.read(0, stream.frames), stream.rate)
    clip.samples.flags.writeable = False
    with _lock:
        _clips[key] = clip
        while sum(each.samples.nbytes for each in _clips.values()) > MAX_CACHE_BYTES:
            _clips.popitem(last=False)
    return clip


def _stamp(path: Path) -> tuple[int, int]:
    """What changes when a file is saved again. Whoever opens it tells if it is missing."""
    if not is_in_pack(path):
        with contextlib.suppress(OSError):
            return (status := path.stat()).st_mtime_ns, status.st_size
    return 0, 0
