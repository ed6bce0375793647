"""Decodes the picture that a video shows at any time."""

import math
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import av
import numpy as np
from av.error import FFmpegError
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from .files import decoder_of, header_of, picture_stream, quarter_turns, tell_once

if TYPE_CHECKING:
    from av.container import InputContainer

_NEAR = 0.5  # seconds. It decodes its way to a time that is so little ahead, and doesn't seek
_THREADS = 2
_SD_HEIGHT, _SD_WIDTH = 576, 1024
# By H.273's numbers for matrices.
_MATRICES = {1: Colorspace.ITU709, 4: Colorspace.FCC, 7: Colorspace.SMPTE240M}
_MATRICES |= dict.fromkeys((5, 6), Colorspace.ITU601)
_UNSPECIFIED = 2


class Picture(NamedTuple):
    """One frame, and the seconds between which it shows. The first and last show for ever."""

    begins: float
    ends: float
    pixels: NDArray[np.uint8]  # (height, width, 4) sRGB with straight alpha, upright, top row first

    def shows_at(self, seconds: float) -> bool:
        """Whether it is the one for a time."""
        return self.begins <= seconds < self.ends


class _Decoded(NamedTuple):
    time: float
    frame: av.VideoFrame


class Frames:
    """For one thread. Setting `stop` makes it give up a long way to a picture."""

    def __init__(self, container: "InputContainer", path: Path, stop: threading.Event) -> None:
        self._container, self._path, self._stop = container, path, stop
        self._origin = header_of(path).origin
        self._stream = picture_stream(container, path)
        self._unit = float(self._stream.time_base or 1)
        self._decoder = decoder_of(self._stream)
        self._decoder.thread_type, self._decoder.thread_count = "AUTO", _THREADS
        self._converter = VideoReformatter()
        self._coming = self._decoded()
        self._shown: _Decoded | None = None
        self._next: _Decoded | None = None
        self._key_time = 0.0

    def at(self, seconds: float) -> Picture | None:
        """None if no picture can be decoded."""
        shown = self._shown
        # Seeking may land on the key frame that it has come from, and so cost that way again.
        if not (shown and 0 <= seconds - shown.time <= max(_NEAR, shown.time - self._key_time)):
            self._seek(seconds)
        while self._next and self._next.time <= seconds and not self._stop.is_set():
            self._advance()
        if (shown := self._shown) is None:
            return None
        begins = min(shown.time, seconds) if shown.time > 0 else -math.inf
        return Picture(begins, self._next.time if self._next else math.inf, self._rgba(shown.frame))

    def _advance(self) -> None:
        self._shown, self._next = self._next, next(self._coming, None)
        if self._shown and self._shown.frame.key_frame:
            self._key_time = self._shown.time

    def _seek(self, seconds: float) -> None:
        """An index has the times of decoding, so it may land late, or past a cut file's end."""
        back = 0.0
        while not self._stop.is_set():
            place = max(seconds - back, 0.0)
            try:
                self._container.seek(int((self._origin + place) / self._unit), stream=self._stream)
            except (FFmpegError, OSError):
                self._next = None
            else:
                self._decoder.flush_buffers()
                self._coming = self._decoded()
                self._next = next(self._coming, None)
            if not place or (self._next and self._next.time <= seconds):
                break
            back = max(2 * back, _NEAR)
        self._advance()

    def _decoded(self) -> Iterator[_Decoded]:
        """In order of time, passing over what is damaged."""
        last, beat = -math.inf, float(1 / (self._stream.guessed_rate or 25))
        # AVI's stamps are in the order of decoding.
        counts = self._container.format.name == "avi" and self._decoder.has_b_frames
        for packet in self._packets():
            try:
                frames = self._decoder.decode(packet)
            except FFmpegError:
                tell_once(self._path, "some of its pictures are damaged")
                continue
            for frame in frames:
                if frame.is_corrupt:
                    tell_once(self._path, "some of its pictures are damaged")
                if frame.pts is None or (counts and not frame.key_frame and last > -math.inf):
                    time = max(last + beat, 0.0)
                else:
                    time = frame.pts * self._unit - self._origin
                if time > last:
                    yield _Decoded(last := time, frame)

    def _packets(self) -> Iterator[Any]:
        try:
            yield from (each for each in self._container.demux(self._stream) if each.size)
        except (FFmpegError, OSError):
            tell_once(self._path, "the file is damaged or cut short")
        yield None  # for the pictures that the decoder holds back

    def _rgba(self, frame: av.VideoFrame) -> NDArray[np.uint8]:
        matrix: Any = _MATRICES.get(frame.colorspace)
        if frame.colorspace == _UNSPECIFIED:  # as players guess
            is_small = frame.height <= _SD_HEIGHT and frame.width <= _SD_WIDTH
            matrix = Colorspace.ITU601 if is_small else Colorspace.ITU709
        rgba = self._converter.reformat(frame, format="rgba", src_colorspace=matrix, threads=1)
        whole = np.rot90(rgba.to_ndarray().view(np.uint32), quarter_turns(frame))
        return np.ascontiguousarray(whole).view(np.uint8)
