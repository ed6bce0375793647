"""Finds damage in a SoundFont's tables, which tinysoundfont would follow out of its memory."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...assets.files import Fault, naming
from ...assets.media import open_media

MAX_BYTES = 512 << 20
# The bytes in a row of each table. Each ends with a row that only closes the one before.
_ROWS = {"phdr": 38, "pbag": 4, "pmod": 10, "pgen": 4, "inst": 22}
_ROWS |= {"ibag": 4, "imod": 10, "igen": 4, "shdr": 46}
# A table, a column of 16-bit words, and the table whose rows that shares out.
_SPANS = ("phdr", 12, "pbag"), ("pbag", 0, "pgen"), ("inst", 10, "ibag"), ("ibag", 0, "igen")
# A table of generators, one's number, and the table whose row that names.
LINKS = ("pgen", 41, "inst"), ("igen", 53, "shdr")
IN_ROM, COMPRESSED = 0x8000, 0x30
_MOST_CHUNKS = 256


def check_soundfont(path: Path) -> None:
    """It reads no samples. Raises `AssetError`."""
    with open_media(path) as file, naming(path):
        read_tables(file)


def read_tables(file: BinaryIO) -> tuple[dict[str, Any], int]:
    """Each as rows of 16-bit words, and the place of the samples. Raises `Fault`."""
    header, size = file.read(12), file.seek(0, 2)
    if header[:4] != b"RIFF" or header[8:] != b"sfbk":
        raise Fault("it is not a SoundFont")
    if size < (end := 8 + int.from_bytes(header[4:8], "little")):
        raise Fault("it is cut short")
    if size > MAX_BYTES:
        raise Fault(f"it is over the limit of {MAX_BYTES >> 20} MiB for a SoundFont")
    chunks, tables = _chunks(file, end), dict[str, Any]()
    for name, width in _ROWS.items():
        at, size = chunks.get(name, (0, 0))
        _require(size > 0 and size % width == 0, name)
        file.seek(at)
        tables[name] = np.frombuffer(file.read(size), "<u2").reshape(-1, width // 2)
    at, size = chunks.get("smpl", (0, 0))
    _check_tables(tables, size)
    return tables, at


def _chunks(file: BinaryIO, end: int) -> dict[str, tuple[int, int]]:
    """The place and size of each that is in a list."""
    chunks, at, list_end = {}, 12, 12
    for _ in range(_MOST_CHUNKS):
        if at + 8 > end:
            break
        file.seek(at)
        name, size = struct.unpack("<4sI", file.read(8))
        is_list = name == b"LIST"
        _require(at + 8 + size <= (end if is_list else list_end), "LIST")
        if is_list:
            at, list_end = at + 12, at + 8 + size
        else:
            chunks[name.decode("latin-1")] = at + 8, size
            at += 8 + size
    return chunks


def _check_tables(tables: dict[str, Any], sample_bytes: int) -> None:
    for name, column, target in _SPANS:
        firsts = tables[name][:, column].astype(int)
        _require((np.diff(firsts, append=len(tables[target]) - 1) >= 0).all(), name)
    for name, number, target in LINKS:
        rows = tables[name]
        _require((rows[rows[:, 0] == number, 1] < len(tables[target]) - 1).all(), name)
    samples = tables["shdr"][:-1]
    samples = samples[samples[:, 22] & IN_ROM == 0]
    starts, ends = (samples[:, n] + (samples[:, n + 1].astype(int) << 16) for n in (10, 12))
    limits = np.where(samples[:, 22] & COMPRESSED, sample_bytes, sample_bytes // 2)
    _require(((starts <= ends) & (ends <= limits)).all(), "shdr")


def _require(is_sound: Any, name: str) -> None:
    if not is_sound:
        raise Fault(f"the SoundFont is damaged, in its `{name}` chunk")
