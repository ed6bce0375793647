"""Where models, material libraries and plain TOML name other files."""

import contextlib
import functools
import json
import mmap
import os
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

import toml_rs

from ...runtime.assets.gltf.container import file_named
from ...runtime.assets.music_settings import MUSIC_FILE_KEYS
from ...runtime.assets.settings import FILE_KEYS, SUFFIX
from .in_wavefront import slots_in_mtl, slots_in_obj
from .slots import LINE_START, Data, Slot, Splice, bytes_of, lines_of, text_of

Reader = Callable[[Data], Iterator[Slot]]

_GLB_JSON = 20  # where the JSON chunk's data starts
_URI = re.compile(rb'"uri"\s*:\s*"(?!data:)((?:[^"\\]++|\\.)++)"')
_TEXTURE = re.compile(LINE_START + rb'(?i:comment[ \t]+(TextureFile))[ \t]+"?([^\r\n]*[^\s"])')
_HEADER_END = re.compile(rb"[\r\n][ \t]*end_header")
_TOML_TEXTS = (
    rb'"{3}(?:[^"\\]|\\(?s:.)|"(?!""))*+"{3,5}',
    rb"'{3}(?:[^']|'(?!''))*+'{3,5}",
    rb'"(?:[^"\\\r\n]|\\.)*+"',
    rb"'[^'\r\n]*'",
)
_TOML = re.compile(rb"#[^\r\n]*|(%s)(?P<key>[ \t]*[=.])?" % b"|".join(_TOML_TEXTS))
_PLY_HEADER = 1 << 20


def slots_in(path: Path, content: bytes | None = None) -> Sequence[Slot]:
    """The paths in a file, which start from its folder. `content` stands in for it."""
    if (reader := _reader_of(path)) is None:
        return ()
    if content is not None:
        return list(reader(content))
    if not os.path.isfile(path):
        return ()
    status = path.stat()
    return _on_disk(
        path, reader, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    )


@functools.lru_cache(maxsize=16_384)
def _on_disk(path: Path, reader: Reader, _inode: int, size: int, *_times: int) -> Sequence[Slot]:
    if not size:
        return ()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return list(reader(data))


def with_container(path: Path, splices: list[Splice]) -> list[Splice]:
    """Adds what a GLB needs when its JSON changes in length: two sizes, and padding."""
    if path.suffix.lower() not in (".glb", ".gltf"):
        return splices
    with path.open("rb") as file:
        header = file.read(_GLB_JSON)
        if not header.startswith(b"glTF"):
            return splices
        total, length = struct.unpack_from("<II", header, 8)
        file.seek(_GLB_JSON + length - 3)
        padding = 3 - len(file.read(3).rstrip(b" "))
    bare = length - padding + sum(len(new) - len(old) for _, old, new in splices)
    grown = bare + -bare % 4
    return [
        Splice(8, header[8:16], struct.pack("<II", total + grown - length, grown)),
        *splices,
        Splice(_GLB_JSON + length - padding, b" " * padding, b" " * (grown - bare)),
    ]


def _in_gltf(data: Data) -> Iterator[Slot]:
    is_binary, line_of = data[:4] == b"glTF", lines_of(data)
    end = _GLB_JSON + int.from_bytes(data[12:16], "little") if is_binary else len(data)
    for found in _URI.finditer(data, 0, end) if end <= len(data) else ():
        with contextlib.suppress(ValueError):
            if name := file_named(json.loads(b'"%s"' % found[1])):
                line = 0 if is_binary else line_of(found.start())
                yield Slot(line, "uri", (name,), found.start(1), found[1], _as_uri)


def _as_uri(names: Sequence[str]) -> bytes:
    return quote(bytes_of(names[0])).encode()


def _in_ply(data: Data) -> Iterator[Slot]:
    line_of, end = lines_of(data), _HEADER_END.search(data, 0, _PLY_HEADER)
    for found in _TEXTURE.finditer(data, 0, end.start() if end else 0):
        start, label = found.start(2), text_of(found[1])
        yield Slot(line_of(start), label, (text_of(found[2]),), start, found[2], _as_it_is)


def _as_it_is(names: Sequence[str]) -> bytes:
    return bytes_of(names[0])


def slots_in_toml(data: Data) -> Iterator[Slot]:
    """Every text that is no key. It needs no parser, so it also serves a file that has none."""
    line_of = lines_of(data)
    for found in _TOML.finditer(data):
        if found[1] and not found["key"]:
            try:
                name = toml_rs.loads(f"a = {found[1].decode()}")["a"]
            except ValueError:  # such as "assets\ship.glb"
                name = text_of(found[1][1:-1])
            before = data[max(0, found.start() - 80) : found.start()]
            key = re.search(rb"""([\w-]+)["']?[ \t]*=[ \t]*(?:\[(?:\s|#[^\n]*\n)*+)*\Z""", before)
            label = text_of(key[1]) if key else ""
            yield Slot(line_of(found.start()), label, (name,), found.start(), found[1], _as_toml)


def _as_toml(names: Sequence[str]) -> bytes:
    return bytes_of(json.dumps(names[0], ensure_ascii=False))


def _in_settings(data: Data) -> Iterator[Slot]:
    keys, label = (*FILE_KEYS, *MUSIC_FILE_KEYS, "graph", "level_files"), ""
    for slot in slots_in_toml(data):
        label = slot.label or label * (label == "level_files")  # only a list's first has its key
        if label in keys and slot.names[0]:
            yield slot._replace(label=label)


def _reader_of(path: Path) -> Reader | None:
    return _in_settings if path.name.endswith(SUFFIX) else _READERS.get(path.suffix.lower())


_READERS: dict[str, Reader] = {
    ".gltf": _in_gltf,
    ".glb": _in_gltf,
    ".obj": slots_in_obj,
    ".mtl": slots_in_mtl,
    ".ply": _in_ply,
}
