"""miniaudio's decoder, on a file that Python has opened: so in a pack too, and under any name.

Its own generators neither tell a file's rate nor seek twice, so this calls its C library.
"""

import weakref
from typing import Any, BinaryIO

import miniaudio
import numpy as np

from . import ogg
from .source import Samples, SoundError

_ffi: Any = miniaudio.ffi
_lib: Any = miniaudio.lib

MAX_RATE = 384_000
_MAX_LEVEL = 16.0  # a file of floats can hold anything
_SKIP_SECONDS = 5  # OGG and MP3 seek by decoding from the start, so a short way on is just read

# By ITU-R BS.775: the front pair, the centre, the surrounds, and the bass, which is left out.
_SIDES = {
    "L": (1, 0),
    "R": (0, 1),
    "C": (0.707, 0.707),
    "l": (0.707, 0),
    "r": (0, 0.707),
    "-": (0, 0),
}
_WAV_ORDERS = {3: "LRC", 4: "LRlr", 5: "LRClr", 6: "LRC-lr", 7: "LRC-Clr", 8: "LRC-lrlr"}
_VORBIS_ORDERS = {3: "LCR", 4: "LRlr", 5: "LCRlr", 7: "LCRlrC-", 8: "LCRlrlr-"}


class _Bytes(miniaudio.StreamableSource):
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.is_in_header = False  # of a WAV

    def read(self, num_bytes: int) -> bytes:
        content = self.file.read(num_bytes)
        # miniaudio finds no samples in a chunk of unknown size, as FFmpeg writes it to a pipe.
        return b"\xff\xff\xff\x7f" if self.is_in_header and content == b"\xff" * 4 else content

    def seek(self, offset: int, origin: miniaudio.SeekOrigin) -> bool:
        self.file.seek(offset, origin.value)
        return True


class Decoder:
    """A `Source` that owns a file, whatever its name says that it is, and keeps no samples."""

    def __init__(self, file: BinaryIO) -> None:
        self._bytes = _Bytes(file)
        self._handle = _ffi.new_handle(self._bytes)
        try:
            head = file.read(8)
            if is_vorbis := head.startswith(ogg.MAGIC):
                ogg.check_pages(file)
            self._bytes.is_in_header = head.startswith(b"RIFF")
            self._decoder = self._opened()
            self._bytes.is_in_header = False
        except BaseException:
            file.close()
            raise
        self._close = weakref.finalize(self, _release, self._decoder, self._handle, file)
        self.rate: int = self._decoder.outputSampleRate
        self._width: int = self._decoder.outputChannels
        self.channels = min(self._width, 2)
        self._downmix = _downmix(self._width, is_vorbis) if self._width > 2 else None
        self._next = 0
        if is_vorbis and self._width == 6:  # stb_vorbis garbles what libvorbis makes of that
            self.close()
            raise SoundError("OGG in 5.1 can't be decoded. Export it in stereo, or as FLAC")
        if not 0 < self.rate <= MAX_RATE:
            self.close()
            raise SoundError(f"its rate is {self.rate:,} Hz, and the limit is {MAX_RATE:,}")

    def read(self, start: int, count: int) -> Samples:
        """See `Source`."""
        while 0 < start - self._next < _SKIP_SECONDS * self.rate:
            if not len(nothing := self._decode(min(start - self._next, self.rate // 4 + 1))):
                return nothing
        if start != self._next:
            if _lib.ma_decoder_seek_to_pcm_frame(self._decoder, start) != _lib.MA_SUCCESS:
                self._next = -_SKIP_SECONDS * self.rate  # nowhere, so the next read seeks too
                return self._decode(0)
            self._next = start
        return self._decode(count)

    def close(self) -> None:
        """See `Source`."""
        self._close()

    def _opened(self) -> Any:
        self._bytes.file.seek(0)
        decoder = _ffi.new("ma_decoder *")
        config = _lib.ma_decoder_config_init(_lib.ma_format_f32, 0, 0)
        callbacks = _lib._internal_decoder_read_callback, _lib._internal_decoder_seek_callback
        if _lib.ma_decoder_init(*callbacks, self._handle, _ffi.addressof(config), decoder):
            raise SoundError("it is damaged, or is not WAV, OGG Vorbis, FLAC or MP3 inside")
        return decoder

    def _decode(self, count: int) -> Samples:
        samples, done = np.empty((count, self._width), np.float32), _ffi.new("ma_uint64 *")
        if count:
            _lib.ma_decoder_read_pcm_frames(self._decoder, _ffi.from_buffer(samples), count, done)
        if error := self._bytes.error_in_readcallback:
            raise SoundError(f"it can't be read: {error}")
        self._next += done[0]
        samples = samples[: done[0]]
        samples[np.isnan(samples)] = 0
        samples.clip(-_MAX_LEVEL, _MAX_LEVEL, out=samples)
        return samples if self._downmix is None else np.einsum("fc,cs->fs", samples, self._downmix)


def _downmix(channels: int, is_vorbis: bool) -> Samples:
    """miniaudio's own takes Vorbis's channels for WAV's. Past 8 they have no known places."""
    order = (_VORBIS_ORDERS if is_vorbis else _WAV_ORDERS).get(channels, "C" * channels)
    return np.array([_SIDES[each] for each in order], np.float32)


def _release(decoder: Any, handle: Any, file: BinaryIO) -> None:
    """The handle is an argument so that it lives for as long as the decoder does."""
    _lib.ma_decoder_uninit(decoder)
    file.close()
