"""Where models, material libraries, shaders and plain TOML name other files."""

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

from ...runtime.assets.settings import FILE_KEYS, SUFFIX
from .slots import Slot, Splice, bytes_of, text_of

Data = bytes | mmap.mmap
Reader = Callable[[Data], Iterator[Slot]]

_GLB_JSON = 20  # where the JSON chunk's data starts
_URI = re.compile(rb'"uri"\s*:\s*"(?!(?i:[a-z][a-z0-9+.-]+):)((?:[^"\\]++|\\.)++)"')
_NAME = rb"(?:[ \t]|\\\r?\n)+([^\s#][^\r\n]{0,1000}?)"
_END = rb"[ \t]*(?=[ \t]#|[\r\n]|\Z)"
_LIBRARY = re.compile(rb"(?i:mtllib)" + _NAME + _END)
_START = rb"(?:\A(?:\xef\xbb\xbf)?|(?<=[\r\n]))[ \t]*"
_NUMBERS = rb"(?:[ \t]+[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\S)){1,3}"
_OPTION_NAMES = rb"blendu|blendv|bm|boost|cc|clamp|colorspace|imfchan|mm|o|s|t|texres|type"
_OPTIONS = rb"(?i:[ \t]+-(?:%s)(?:%s|[ \t]+\w+(?!\S)))*+" % (_OPTION_NAMES, _NUMBERS)
# The format puts options before the name, and Maya puts some after it.
_MAP = re.compile(
    _START + rb"(?i:(map_\w+|bump|disp|decal|refl|norm))" + _OPTIONS + _NAME + _OPTIONS + _END
)
_TEXTURE = re.compile(_START + rb"(?i:comment[ \t]+(TextureFile))[ \t]+([^\r\n]*[^\s])")
_INCLUDE = re.compile(_START + rb'#[ \t]*(include)[ \t]*"([^"\r\n]+)"')
_TOML = re.compile(rb"""#[^\r\n]*|("(?:[^"\\\r\n]|\\.)*"|'[^'\r\n]*')(?P<key>[ \t]*[=.])?""")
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


def _lines(data: Data) -> Callable[[int], int]:
    """The line of each offset, which must be asked for in order."""
    line, reached = 1, 0

    def line_of(offset: int) -> int:
        nonlocal line, reached
        while reached < offset:
            block = data[reached : min(offset, reached + (1 << 20))]
            line, reached = line + block.count(b"\n"), reached + len(block)
        return line

    return line_of


def _in_gltf(data: Data) -> Iterator[Slot]:
    is_binary, line_of = data[:4] == b"glTF", _lines(data)
    end = _GLB_JSON + int.from_bytes(data[12:16], "little") if is_binary else len(data)
    for found in _URI.finditer(data, 0, end) if end <= len(data) else ():
        with contextlib.suppress(ValueError):
            name = json.loads(b'"%s"' % found[1])
            line = 0 if is_binary else line_of(found.start())
            yield Slot(line, "uri", (name,), found.start(1), found[1], _as_uri)


def _as_uri(names: Sequence[str]) -> bytes:
    return quote(bytes_of(names[0])).encode()


def _in_obj(data: Data) -> Iterator[Slot]:
    line_of = _lines(data)
    for start in sorted(
        at for word in (b"mtllib", b"MTLLIB", b"Mtllib") for at in _all(data, word)
    ):
        before = re.split(rb"[\r\n]", data[max(0, start - 80) : start])[-1]
        if before.strip(b" \t\xef\xbb\xbf") or not (found := _LIBRARY.match(data, start)):
            continue
        # The format parts names by spaces, but exporters write single names with spaces too.
        words = text_of(found[1]).split()
        if len(words) > 1 and all(word.lower().endswith(".mtl") for word in words):
            ending = "\r\n" if b"\r\n" in data[start : found.end() + 200] else "\n"
            spell = functools.partial(_as_libraries, ending)
            yield Slot(line_of(start), "mtllib", tuple(words), found.start(1), found[1], spell)
        else:
            yield _single(line_of(start), "mtllib", found.start(1), found[1], _as_statement)


def _all(data: Data, word: bytes) -> Iterator[int]:
    """Some twenty times as fast as a pattern that ignores case."""
    at = -1
    while (at := data.find(word, at + 1)) >= 0:
        yield at


def _as_libraries(ending: str, names: Sequence[str]) -> bytes:
    between = f"{ending}mtllib " if any(len(name.split()) > 1 for name in names) else " "
    return between.encode().join(_as_statement([name]) for name in names)


def _as_statement(names: Sequence[str]) -> bytes:
    if re.search(r"\s#", names[0]):
        raise ValueError("a # after a space starts a comment there")
    return bytes_of("./" * names[0].startswith(("-", "#", " ")) + names[0])


def _as_it_is(names: Sequence[str]) -> bytes:
    return bytes_of(names[0])


def _single(
    line: int, label: str, start: int, raw: bytes, spell: Callable[[Sequence[str]], bytes]
) -> Slot:
    if len(raw) > 2 and raw[:1] == raw[-1:] == b'"':
        start, raw = start + 1, raw[1:-1]
    return Slot(line, label, (text_of(raw),), start, raw, spell)


def _statements(
    pattern: re.Pattern[bytes], spell: Callable[[Sequence[str]], bytes], data: Data
) -> Iterator[Slot]:
    line_of = _lines(data)
    for found in pattern.finditer(data):
        yield _single(line_of(found.start(2)), text_of(found[1]), found.start(2), found[2], spell)


def _in_ply(data: Data) -> Iterator[Slot]:
    return _statements(
        _TEXTURE, _as_it_is, data[: max(0, data.find(b"end_header", 0, _PLY_HEADER))]
    )


def slots_in_toml(data: Data) -> Iterator[Slot]:
    """Every text that is no key. It needs no parser, so it also serves a file that has none."""
    line_of = _lines(data)
    for found in _TOML.finditer(data):
        if found[1] and not found["key"]:
            try:
                name = toml_rs.loads(f"a = {found[1].decode()}")["a"]
            except ValueError:  # such as "assets\ship.glb"
                name = text_of(found[1][1:-1])
            before = data[max(0, found.start() - 80) : found.start()]
            key = re.search(rb"""([\w-]+)["']?[ \t]*=[ \t\[]*\Z""", before)
            label = text_of(key[1]) if key else ""
            yield Slot(line_of(found.start()), label, (name,), found.start(), found[1], _as_toml)


def _as_toml(names: Sequence[str]) -> bytes:
    return bytes_of(json.dumps(names[0], ensure_ascii=False))


def _in_settings(data: Data) -> Iterator[Slot]:
    return (slot for slot in slots_in_toml(data) if slot.label in FILE_KEYS and slot.names[0])


def _reader_of(path: Path) -> Reader | None:
    return _in_settings if path.name.endswith(SUFFIX) else _READERS.get(path.suffix.lower())


_READERS: dict[str, Reader] = {
    ".gltf": _in_gltf,
    ".glb": _in_gltf,
    ".obj": _in_obj,
    ".mtl": functools.partial(_statements, _MAP, _as_statement),
    ".ply": _in_ply,
    **dict.fromkeys(
        (".glsl", ".vert", ".frag"), functools.partial(_statements, _INCLUDE, _as_it_is)
    ),
}
