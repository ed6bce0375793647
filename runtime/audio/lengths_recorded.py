"""The lengths of recorded sound, from headers alone, and a WAV's cue points and loop."""

import os
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..assets.files import Fault, naming
from ..assets.media import open_media
from .lengths import Facts, cue

_MAX_CHUNKS = 1000
_MAX_NOTES_BYTES = 1 << 20  # of a chunk that is read whole
_PLAIN_WAVES = 1, 3, 6, 7  # integers, floats, A-law and mu-law
_MS_ADPCM, _IMA_ADPCM, _EXTENSIBLE = 2, 0x11, 0xFFFE
_SURROUND = 6  # channels, which the decoder garbles
_OGG_TAIL = 1 << 17  # twice the longest page

# Layer III's, by whether it is MPEG 1.
_MP3_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
_MP3_RATES = 44100, 48000, 32000, 0
_MP3_SYNC = re.compile(rb"\xff(?=[\xe2\xe3\xf2\xf3\xfa\xfb])")
_MP3_SEARCH = 1 << 16
_MP3_DECODER_DELAY = 529


def recorded_facts(path: Path) -> Facts:
    """It goes by what is inside, as the decoder does. Raises `AssetError`."""
    with open_media(path) as file, naming(path):
        size = file.seek(0, os.SEEK_END)
        try:
            start = _past_id3(file)
            reader = {b"RIFF": _wave, b"RF64": _wave, b"fLaC": _flac, b"OggS": _vorbis}
            facts = reader.get(_read(file, start, 4), _mp3)(file, start, size)
        except (struct.error, IndexError, ZeroDivisionError):
            raise Fault("it is damaged or cut short") from None
        except OSError as error:
            raise Fault(f"it can't be read: {error.strerror or error}") from None
        if facts.length <= 0:
            raise Fault("it holds no sound")
        return facts


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)


def _past_id3(file: BinaryIO) -> int:
    if not (head := _read(file, 0, 10)):
        raise Fault("the file is empty")
    if not head.startswith(b"ID3"):
        return 0
    return 10 + 10 * bool(head[5] & 0x10) + (head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9])


def _chunks(file: BinaryIO, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each one's name, start and size. One that claims too much ends with the file."""
    for _ in range(_MAX_CHUNKS):
        if at + 8 > end:
            return
        name, size = struct.unpack("<4sI", _read(file, at, 8))
        yield name, at + 8, min(size, end - at - 8)
        at += 8 + size + size % 2


def _wave(file: BinaryIO, start: int, size: int) -> Facts:
    # Some tools miscount a header, and one that writes to a pipe claims about 2 or 4 GiB.
    if size + 1024 < (claimed := int.from_bytes(_read(file, start + 4, 4), "little")) < 0x7FFF_0000:
        raise Fault(f"it is cut short: it has {size:,} bytes of {claimed + 8:,}")
    found: dict[bytes, bytes] = {}
    labels: dict[int, str] = {}
    data = 0
    for name, at, length in _chunks(file, start + 12, size):
        if name == b"data":
            data = length
        elif name in (b"fmt ", b"cue ", b"smpl"):
            found[name] = _read(file, at, min(length, _MAX_NOTES_BYTES))
        elif name == b"LIST" and _read(file, at, 4) == b"adtl":
            labels |= _labels(file, at + 4, at + length)
    if b"fmt " not in found:
        raise Fault("it is damaged or cut short")
    rate, frames = _wave_frames(found[b"fmt "], data)
    cues = found.get(b"cue ", bytes(4))[4:]
    points = struct.iter_unpack("<I16xI", cues[: len(cues) - len(cues) % 24])
    markers = sorted(cue(frame / rate, labels.get(number, "")) for number, frame in points)
    loop = found.get(b"smpl", b"")
    first, last = struct.unpack_from("<II", loop, 44) if len(loop) >= 60 else (0, 0)
    end = (last + 1) / rate if first < last < frames - 1 else None  # its last frame is played
    return Facts(frames / rate, tuple(markers), first / rate if first < frames else 0.0, end)


def _wave_frames(form: bytes, data: int) -> tuple[int, int]:
    coding, channels, rate, _, block = struct.unpack_from("<HHIIH", form)
    if coding == _EXTENSIBLE:
        coding = struct.unpack_from("<H", form, 24)[0]
    if coding in _PLAIN_WAVES:
        return rate, data // block
    if coding not in (_MS_ADPCM, _IMA_ADPCM):
        raise Fault(f"its samples are in the coding {coding:#x}. Export it as PCM")
    head, first = (7, 2) if coding == _MS_ADPCM else (4, 1)  # a block's bytes and frames
    blocks = -(-data // block)
    return rate, (data - blocks * head * channels) * 2 // channels + blocks * first


def _labels(file: BinaryIO, start: int, end: int) -> dict[int, str]:
    texts = (
        _read(file, at, min(size, 256))
        for name, at, size in _chunks(file, start, end)
        if name == b"labl"
    )
    return {
        int.from_bytes(each[:4], "little"): each[4:].partition(b"\0")[0].decode("utf-8", "replace")
        for each in texts
    }


def _flac(file: BinaryIO, start: int, size: int) -> Facts:
    [bits] = struct.unpack(">Q", _read(file, start + 18, 8))
    if not (frames := bits % (1 << 36)):
        raise Fault("its header gives no length, as when it is written to a pipe. Export it again")
    return Facts(frames / (bits >> 44))


def _vorbis(file: BinaryIO, start: int, size: int) -> Facts:
    page = _read(file, start, 512)
    packet, stream = page[27 + page[26] :], page[14:18]
    if not packet.startswith(b"\x01vorbis"):
        inside = "Opus" if packet.startswith(b"OpusHead") else "no Vorbis sound"
        raise Fault(f"it holds {inside}. Export it as OGG Vorbis")
    channels, rate = struct.unpack_from("<BI", packet, 11)
    if channels == _SURROUND:
        raise Fault("OGG in 5.1 can't be decoded. Export it in stereo, or as FLAC")
    tail = _read(file, max(size - _OGG_TAIL, 0), _OGG_TAIL)
    heads = (tail[each.start() :][:18] for each in re.finditer(b"OggS\0", tail))
    ends = [struct.unpack_from("<q", head, 6)[0] for head in heads if head[14:] == stream]
    return Facts(max(ends, default=0) / rate)


def _mp3_frame(head: bytes) -> tuple[int, int, int] | None:
    """Its bytes, its samples and its rate, if it is the header of one."""
    if len(head) < 4 or not _MP3_SYNC.match(head):
        return None
    version = head[1] >> 3 & 3
    kilobits = _MP3_KILOBITS[version == 3][head[2] >> 4]
    rate = _MP3_RATES[head[2] >> 2 & 3] >> {3: 0, 2: 1, 0: 2}[version]
    if not (kilobits and rate):
        return None
    samples = 1152 if version == 3 else 576
    return samples * kilobits * 125 // rate + (head[2] >> 1 & 1), samples, rate


def _next_mp3_frame(file: BinaryIO, start: int, size: int) -> int | None:
    """Where one begins that another follows, or that ends the file."""
    text = _read(file, start, _MP3_SEARCH)
    for at in (each.start() for each in _MP3_SYNC.finditer(text)):
        if frame := _mp3_frame(text[at : at + 4]):
            after = start + at + frame[0]
            if after == size or _mp3_frame(_read(file, after, 4)):
                return start + at
    return None


def _mp3(file: BinaryIO, start: int, size: int) -> Facts:
    at = _next_mp3_frame(file, start, size)
    if at is None or not (frame := _mp3_frame(first := _read(file, at, 256))):
        raise Fault("it is damaged, or is not WAV, OGG Vorbis, FLAC or MP3 inside")
    _, samples, rate = frame
    if (told := _told_by_encoder(first, samples)) is not None:
        return Facts(told / rate)
    count = 0
    while at is not None and at < size:
        if frame := _mp3_frame(_read(file, at, 4)):
            at += frame[0]
            count += at <= size
        else:
            at = _next_mp3_frame(file, at, size)
    return Facts(count * samples / rate)


def _told_by_encoder(frame: bytes, samples: int) -> int | None:
    """The samples in a file whose first frame is a Xing header, less the silence at both ends."""
    is_mono = frame[3] >> 6 == 3
    at = 4 + ((17 if is_mono else 32) if samples == 1152 else (9 if is_mono else 17))
    at += 2 * (not frame[1] & 1)  # a checksum
    if frame[at : at + 4] not in (b"Xing", b"Info") or not (flags := frame[at + 7]) & 1:
        return None
    [count] = struct.unpack_from(">I", frame, at + 8)
    at += 12 + 4 * bool(flags & 2) + 100 * bool(flags & 4) + 4 * bool(flags & 8)
    if not frame[at]:  # where the encoder's name begins
        return count * samples
    delay, padding = divmod(int.from_bytes(frame[at + 21 : at + 24]), 1 << 12)
    return count * samples - delay - max(padding, _MP3_DECODER_DELAY)
