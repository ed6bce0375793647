"""Cuts a SoundFont down to the samples that one piece plays.

tinysoundfont holds Python's lock while it loads, which for a whole .sf3 would stop all sound for
seconds. Here the decoding lets go of the lock, and what is left loads at once.
"""

import contextlib
import io
import itertools
import struct
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...assets.files import Fault, naming
from ...assets.media import open_media
from ..sources.decoder import Decoder
from ..sources.source import SoundError
from .soundfont_checks import COMPRESSED, IN_ROM, LINKS, MAX_BYTES, read_tables

_KITS = 128  # their bank
_GAP = bytes(2 * 46)  # the silence that the format puts after each sample
_PAGE = 1 << 16  # frames
_RANGES = 43, 44  # the generators that give a zone's keys and its velocities


class Strike(NamedTuple):
    """All of a note that decides which samples it plays."""

    program: int
    is_drum: bool
    key: int
    velocity: int


def excerpt_of(path: Path, strikes: Collection[Strike]) -> bytes:
    """An .sf2 with the same tables, whose other samples are empty. Raises `AssetError`."""
    with open_media(path) as file, naming(path):
        tables, samples_at = read_tables(file)
        headers = tables["shdr"].copy()
        places = headers[:, 10:18].copy().view("<u4").astype(np.int64)  # its ends, and its loop's
        moved, parts, frames = np.zeros(places.shape, "<u4"), list[bytes](), 0
        for row in _samples_of(tables, strikes):
            (start, end, *_), kind = places[row], headers[row, 22]
            if kind & IN_ROM:
                continue
            width = 1 if kind & COMPRESSED else 2
            file.seek(samples_at + start * width)
            content, loop = file.read((end - start) * width), places[row, 2:]
            if kind & COMPRESSED:
                content = _decoded(content, MAX_BYTES - 2 * frames)
            else:
                loop = loop - start
            length = len(content) // 2
            moved[row] = frames + np.clip([0, length, *loop], 0, length)
            parts += content, _GAP
            frames += length + len(_GAP) // 2
    headers[:, 10:18] = moved.view("<u2")
    headers[:, 22] &= 0xFFFF ^ COMPRESSED
    rows = [_chunk(name, each.tobytes()) for name, each in (tables | {"shdr": headers}).items()]
    lists = (b"sdta", _chunk("smpl", *parts, _GAP)), (b"pdta", *rows)
    return _chunk("RIFF", b"sfbk", *(_chunk("LIST", *each) for each in lists))


def _samples_of(tables: dict[str, Any], strikes: Collection[Strike]) -> list[int]:
    presets = [(bank, number) for number, bank in tables["phdr"][:-1, 10:12].tolist()]
    by_preset: dict[tuple[int, int], set[Strike]] = {}
    for strike in strikes:  # with tinysoundfont's stand-ins for a kit that is missing
        choices = [(_KITS, strike.program), (_KITS, 0)] * strike.is_drum + [(0, strike.program)]
        if found := next((each for each in choices if each in presets), None):
            by_preset.setdefault(found, set()).add(strike)
    reached = {row: by_preset[each] for row, each in enumerate(presets) if each in by_preset}
    owners = (tables["phdr"][:, 12], tables["pbag"]), (tables["inst"][:, 10], tables["ibag"])
    for (first_zones, zones), (name, link, _) in zip(owners, LINKS, strict=True):
        above, reached = reached, dict[int, set[Strike]]()  # instruments, and then samples
        for row, own in above.items():
            firsts = zones[first_zones[row] : int(first_zones[row + 1]) + 1, 0]
            for first, last in itertools.pairwise(firsts):
                zone = dict(tables[name][first:last].tolist())
                if link in zone and (inside := _in_zone(own, zone)):
                    reached.setdefault(zone[link], set()).update(inside)
    return sorted(reached)


def _in_zone(strikes: set[Strike], zone: dict[int, int]) -> list[Strike]:
    (top, bottom), (hardest, softest) = (divmod(zone.get(n, 127 << 8), 256) for n in _RANGES)
    # tinysoundfont takes a velocity as a fraction, and may round it down.
    return [e for e in strikes if bottom <= e.key <= top and softest <= e.velocity <= hardest + 1]


def _decoded(ogg: bytes, room: int) -> bytes:
    content = bytearray()
    try:
        with contextlib.closing(Decoder(io.BytesIO(ogg))) as decoder:
            while len(page := decoder.read(len(content) // 2, _PAGE)):
                content += np.rint(page[:, 0] * 32768).clip(-32768, 32767).astype("<i2").tobytes()
                if len(content) > room:
                    raise Fault(f"its samples are over the limit of {MAX_BYTES >> 20} MiB")
    except SoundError:
        raise Fault("the SoundFont is damaged, in one of its samples") from None
    return bytes(content)


def _chunk(name: str, *parts: bytes) -> bytes:
    return b"".join((name.encode(), struct.pack("<I", sum(map(len, parts))), *parts))
