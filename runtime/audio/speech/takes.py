"""One speaking of a line, and its file."""

import zlib
from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from .scripts import SpeechError
from .visemes import Cue, Viseme, cues_of, visemes_of

FORMAT = 1
SUFFIX = ".speech"

_STEP = 0.01  # seconds
_QUIET = 0.02  # of the loudest step's level, which is -34 dB
_PAUSE = 10  # steps. Anything shorter may be the hold of a t or a k
_CHECK = 4  # bytes


class Take(msgspec.Struct, frozen=True):
    """Its samples are mono, of 16 bits, low byte first."""

    format: int
    rate: int
    cues: list[Cue]
    samples: bytes

    @property
    def length(self) -> float:
        """In seconds."""
        return len(self.samples) / 2 / self.rate

    def encoded(self) -> bytes:
        """MessagePack, and then its CRC-32."""
        body = msgspec.msgpack.encode(self)
        return body + zlib.crc32(body).to_bytes(_CHECK)


def decoded(data: bytes) -> Take:
    """Raises `SpeechError`."""
    body = data[:-_CHECK]
    try:
        take = msgspec.msgpack.decode(body, type=Take)
    except (msgspec.MsgspecError, UnicodeDecodeError):
        take = None
    is_whole = zlib.crc32(body).to_bytes(_CHECK) == data[-_CHECK:]
    if not (take and is_whole and take.format == FORMAT and take.rate > 0):
        raise SpeechError("a spoken line's file is damaged, or is for a later Wirework")
    return take


def take_of(samples: NDArray[np.float32], rate: int, phonemes: Sequence[tuple[str, int]]) -> Take:
    """Each phoneme comes with its number of samples.

    A voice puts its pauses inside whichever phoneme it likes, so they are found from the sound.
    """
    size = round(rate * _STEP)
    count = len(samples) // size
    levels = np.sqrt(np.square(samples[: count * size]).reshape(count, size).mean(axis=1))
    shapes = visemes_of([name for name, _ in phonemes])
    ends = np.cumsum([length for _, length in phonemes])
    places = np.searchsorted(ends[:-1], (np.arange(count) + 0.5) * size)
    steps: list[Viseme] = [shapes[each] for each in places]
    is_quiet = levels <= _QUIET * levels.max(initial=0)
    for begins, stops in np.flatnonzero(np.diff(is_quiet, prepend=0, append=0)).reshape(-1, 2):
        if stops - begins >= _PAUSE or begins == 0 or stops == count:
            # Lips that are closed for a p are silent too.
            steps[begins:stops] = ["PP" if each == "PP" else "sil" for each in steps[begins:stops]]
    whole = np.round(np.clip(samples, -1, 1) * 32767).astype("<i2")
    return Take(FORMAT, rate, cues_of(steps, size / rate), whole.tobytes())
