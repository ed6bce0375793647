"""Opens a video's file with av, and finds what logic and layout need to know of it."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..assets.files import AssetError
from ..assets.following import Following
from ..assets.media import open_media
from ..assets.versions import version_of
from ..audio.lengths import Facts

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.frame import VideoFrame
    from av.video.stream import VideoStream

MAX_SIDE = 8192
# FFmpeg goes by content, and would follow a playlist that is named as a video to other places.
_OPTIONS = {"format_whitelist": "avi,matroska,mov,ogg"}
_WITH_ALPHA = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own decoders drop it
_PADDING = 0.1  # seconds by which encoders make a sound longer than it was
_SHORTFALL = 0.5  # and by which a whole file's header may overstate it
_FIRST_PACKETS = 600  # among which a picture must begin
_told: set[tuple[Path, str]] = set()


class Header(NamedTuple):
    """Times are in seconds."""

    origin: float  # the time stamp of its first picture, where the playhead is at 0
    length: float
    size: tuple[float, float]  # as it is shown: upright, and in square pixels
    has_alpha: bool


@contextlib.contextmanager
def opened(path: Path) -> "Iterator[InputContainer]":
    """From the disk or a pack. Any fault inside the block is an `AssetError` too."""
    with open_media(path) as file:
        try:
            import av
            from av.error import FFmpegError
        except ImportError:
            raise AssetError(
                f"{path}: video needs the extra `media`: pip install 'wirework[media]'"
            ) from None
        try:
            with av.open(file, "r", container_options=dict(_OPTIONS)) as container:
                yield container
        except (FFmpegError, OSError, UnicodeError):
            raise AssetError(f"{path}: the file is damaged, cut short, or not a video") from None


def tell_once(path: Path, fault: str) -> None:
    """Of a file that plays none the less. However many readers find faults, one is told."""
    if (key := (path, version_of(path))) not in _told:
        _told.add(key)
        logging.getLogger("wirework").warning("%s: %s. What is left of it plays", path, fault)


def picture_stream(container: "InputContainer", path: Path) -> "VideoStream":
    """Raises `AssetError`."""
    if not container.streams.video:
        raise AssetError(f"{path}: the file has no pictures")
    stream: Any = container.streams.best("video") or container.streams.video[0]
    if stream.codec_context is None:
        raise AssetError(f"{path}: its codec is unknown. Export it as H.264 or VP9")
    if max(stream.codec_context.width, stream.codec_context.height) > MAX_SIDE:
        raise AssetError(f"{path}: a video has at most {MAX_SIDE} pixels a side")
    return stream


def decoder_of(stream: "VideoStream") -> Any:
    """One that keeps the stream's alpha."""
    import av

    name = _WITH_ALPHA.get(stream.codec_context.name)
    has_alpha = {key.lower(): each for key, each in stream.metadata.items()}.get("alpha_mode")
    return av.CodecContext.create(name, "r") if name and has_alpha == "1" else stream.codec_context


def quarter_turns(frame: "VideoFrame") -> int:
    """Anticlockwise, which make it upright. A phone records as its sensor lies."""
    return round(frame.rotation / 90) % 4


def _read_header(path: Path) -> Header:
    with opened(path) as container:
        stream = picture_stream(container, path)
        first = _first_frame(container, stream, path)
        origin = float((first.pts or 0) * (stream.time_base or 0))
        end = _end_of(container, stream)
        # Formats differ on whether this counts from 0 or from the first picture.
        if max(end, end - origin) < (stated := (container.duration or 0) / 1e6) - _SHORTFALL:
            tell_once(path, f"the file is cut short, at {end - origin:.1f} of {stated:.1f} s")
        size = first.width * float(stream.sample_aspect_ratio or 1), float(first.height)
        has_alpha = any(each.is_alpha for each in first.format.components)
        upright = (size[1], size[0]) if quarter_turns(first) % 2 else size
        return Header(origin, max(end - origin, 1e-3), upright, has_alpha)


def _first_frame(container: "InputContainer", stream: "VideoStream", path: Path) -> "VideoFrame":
    """Only a decoded picture tells how it is turned, and where an edit list starts."""
    from av.error import InvalidDataError

    decoder = decoder_of(stream)
    for _, packet in zip(range(_FIRST_PACKETS), container.demux(stream), strict=False):
        with contextlib.suppress(InvalidDataError):
            for frame in decoder.decode(packet):
                return frame
    raise AssetError(f"{path}: the file is damaged or cut short: it has no whole picture")


def _end_of(container: "InputContainer", stream: "VideoStream") -> float:
    """By its last packets, since a header may lack the length, or outlive the data."""
    from av.error import FFmpegError

    ends = {"video": 0.0, "audio": 0.0}
    beat = float(1 / (stream.guessed_rate or 25))
    for place in (1 << 50, 0):
        with contextlib.suppress(FFmpegError, OSError):
            container.seek(place)
            for packet in container.demux(stream, *container.streams.audio[:1]):
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base and not packet.is_discard:
                    lasts = float((packet.duration or 0) * packet.time_base) or beat
                    end = float(stamp * packet.time_base) + lasts
                    ends[packet.stream.type] = max(ends[packet.stream.type], end)
        if ends["video"]:
            break
    return ends["audio"] if ends["audio"] > ends["video"] + _PADDING else ends["video"]


header_of = Following(_read_header, most=256)


def video_facts(path: Path) -> Facts:
    """For `lengths.READERS`."""
    return Facts(header_of(path).length)
