"""Reads a Standard MIDI File as one list of events.

mido drops the delay before a meta event that it doesn't know, such as a program's name, which
puts the rest of that track early. It also refuses odd key signatures and unknown chunks.
"""

import struct
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ...assets.files import Fault
from ...assets.media import open_media

MAX_BYTES = 2 << 20

NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, PRESSURE, BEND = 0x80, 0x90, 0xB0, 0xC0, 0xD0, 0xE0
META = 0xFF
MARKER, CUE_POINT, END_OF_TRACK, TEMPO = 0x06, 0x07, 0x2F, 0x51
_SYSTEM_EXCLUSIVE = 0xF0, 0xF7


class Events(NamedTuple):
    """All the tracks together, in order of time."""

    division: int  # as the header has it
    messages: list[tuple[int, int, int, int]]  # a tick, a status and two data bytes
    metas: list[tuple[int, int, bytes]]  # a tick, a type and the content
    end: int  # the tick of the last event


def read_events(path: Path) -> Events:
    """Raises `Fault`, or an `AssetError` if it can't be opened."""
    with open_media(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Fault(f"it is over the limit of {MAX_BYTES >> 20} MiB for a MIDI file")
    if data[:4] == b"RIFF" and data[8:12] == b"RMID":
        data = next((body for name, body in _chunks(data, 12, "<") if name == b"data"), b"")
    if not data.startswith(b"MThd"):
        raise Fault("it is not a MIDI file" if data else "the file is empty")
    chunks = _chunks(data, 0, ">")
    header = next(chunks, (b"", b""))[1]
    if len(header) < 6:
        raise Fault("it is cut short in its header")
    form, count, division = struct.unpack_from(">HHh", header)
    if form > 2 or (form == 2 and count > 1):
        raise Fault(f"it is a MIDI file of type {form}. Export it as type 0 or 1")
    events, end = Events(division, [], [], 0), 0
    for number in range(1, count + 1):
        if (track := next((body for name, body in chunks if name == b"MTrk"), None)) is None:
            raise Fault(f"it is cut short: track {number} of {count} is missing")
        try:
            end = max(end, _read_track(track, events))
        except (IndexError, ValueError):
            raise Fault(f"track {number} is damaged") from None
    events.messages.sort(key=itemgetter(0))
    events.metas.sort(key=itemgetter(0))
    return events._replace(end=end)


def _chunks(data: bytes, at: int, order: str) -> Iterator[tuple[bytes, bytes]]:
    while at + 8 <= len(data):
        name, size = struct.unpack_from(order + "4sI", data, at)
        if at + 8 + size > len(data):
            raise Fault("it is damaged or cut short")
        yield name, data[at + 8 : at + 8 + size]
        at += 8 + size + (size % 2 if order == "<" else 0)  # only RIFF pads


def _read_track(data: bytes, events: Events) -> int:
    """Gives the tick at which it ends."""
    at = tick = running = 0
    while at < len(data):
        delay, at = _quantity(data, at)
        tick += delay
        if (status := data[at]) < 0x80:
            status = running
        else:
            at += 1
        if NOTE_OFF <= status < 0xF0:
            is_short = status & 0xF0 in (PROGRAM, PRESSURE)
            first, second = data[at], 0 if is_short else data[at + 1]
            if (first | second) > 127:
                raise ValueError
            events.messages.append((tick, status, first, second))
            running, at = status, at + (1 if is_short else 2)
        elif status == META:
            kind, (size, at) = data[at], _quantity(data, at + 1)
            if kind == END_OF_TRACK:
                break
            events.metas.append((tick, kind, data[at : at + size]))
            at += size
        elif status in _SYSTEM_EXCLUSIVE:
            size, at = _quantity(data, at)
            at += size
        else:
            raise ValueError
    if at > len(data):
        raise ValueError
    return tick


def _quantity(data: bytes, start: int) -> tuple[int, int]:
    """A number of variable length, and the place after it."""
    value = 0
    for at in range(start, start + 4):
        value = value << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    raise ValueError
