"""A video's sound, as a source for a voice. Its first sample is at the first picture."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..assets.files import AssetError
from ..audio.sources.source import Samples, SoundError
from .files import header_of, opened, tell_once

_PREROLL = 0.2  # seconds that a decoder needs after a seek before its samples are right
_NEAR = 1.0  # it decodes its way to a place that is so little ahead
_JITTER = 0.03  # time stamps are rounded, so they count only when they are further off than this


class Track:
    """See `Source`. Where the file has no sound, or none at all, it gives silence."""

    def __init__(self, path: Path) -> None:
        self._path, self._files = path, contextlib.ExitStack()
        try:
            self._header = header_of(path)
            self._container = self._files.enter_context(opened(path))
        except AssetError as error:
            raise SoundError(str(error).removeprefix(f"{path}: ")) from None
        streams = [each for each in self._container.streams.audio if each.codec_context]
        self._stream = streams[0] if streams and streams[0].rate else None
        self.rate = self._stream.rate if self._stream else 48_000
        self.channels = 2 if self._stream and self._stream.channels > 1 else 1
        self._coming = self._blocks()
        self._held: tuple[int, Samples] | None = None  # a block that reaches past the last read
        self._reached = 0

    def read(self, start: int, count: int) -> Samples:
        """See `Source`."""
        count = max(min(count, round(self._header.length * self.rate) - start), 0)
        samples, end = np.zeros((count, self.channels), np.float32), start + count
        if not count:
            return samples
        if not 0 <= start - self._reached <= _NEAR * self.rate:
            self._coming, self._held = self._blocks(start / self.rate), None
        self._reached = end
        while held := self._held or next(self._coming, None):
            first, block = held
            low, high = max(first, start), min(first + len(block), end)
            if low < high:
                samples[low - start : high - start] = block[low - first : high - first]
            self._held = held if first + len(block) > end else None
            if self._held:
                break
        return samples

    def close(self) -> None:
        """See `Source`."""
        self._files.close()

    def _seek(self, time: float) -> None:
        from av.error import FFmpegError

        try:
            self._container.seek(round((time - _PREROLL) * 1e6))
        except FFmpegError:  # AVI has no place before its start
            self._container.seek(round(time * 1e6))

    def _blocks(self, seconds: float | None = None) -> Iterator[tuple[int, Samples]]:
        """Each with the number of its first sample, from before some time or from the start."""
        import av
        from av.error import FFmpegError, InvalidDataError

        if (stream := self._stream) is None:
            return
        origin, place, form, converter = self._header.origin, None, None, av.AudioResampler()
        try:
            if seconds is not None:
                self._seek(origin + seconds)
            for packet in self._container.demux(stream):
                try:
                    frames = packet.decode()
                except InvalidDataError:
                    tell_once(self._path, "some of its sound is damaged")
                    continue
                for frame in frames:
                    if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
                        layout = "stereo" if self.channels == 2 else "mono"
                        converter = av.AudioResampler("flt", layout, self.rate)
                    time = frame.time
                    stamp = (place or 0) if time is None else (time - origin) * self.rate
                    if place is None or abs(stamp - place) > _JITTER * self.rate:
                        place = round(stamp)
                    for each in converter.resample(frame):
                        yield place, each.to_ndarray().astype("f4").reshape(-1, self.channels)
                        place += each.samples
        except (FFmpegError, OSError):
            tell_once(self._path, "the file is damaged or cut short")
