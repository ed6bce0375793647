"""Reads the header of a PLY file, which says what its body holds."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from ..files import Fault, read_bytes

_ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
# Codes that numpy and `struct` agree on.
_TYPES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"}
_TYPES |= {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
_TYPES |= {"float": "f", "double": "d", "float32": "f", "float64": "d"}
_END = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n|\Z)")
_TEXTURE = re.compile(r"\s*comment\s+TextureFile\s+(.+?)\s*", re.IGNORECASE)


class Property(NamedTuple):
    """A number in each row of an element, or a list of them."""

    name: str
    type: str
    count_type: str | None = None  # if it is a list


class Element(NamedTuple):
    """A table, such as that of the vertices."""

    name: str
    rows: int
    properties: list[Property]


class Header(NamedTuple):
    """All that comes before the body."""

    order: str | None  # of a number's bytes, or None for text
    elements: list[Element]
    textures: list[str]
    size: int


def read_header(data: bytes) -> Header:
    """The header at the start of a file's content."""
    if data[:80].removeprefix(codecs.BOM_UTF8).lstrip()[:3].lower() != b"ply":
        raise Fault(
            "it is not PLY: it would start with 'ply', in plain text" if data else "it is empty"
        )
    if not (end := _END.search(data)):
        raise Fault("it is cut short: it has no 'end_header'")
    form, elements, textures = None, [], []
    for number, line in enumerate(data[: end.start()].splitlines(), 1):
        text = line.decode("utf-8", "surrogateescape")
        match text.lower().split():
            case ["format", form, *_] if form in _ORDERS:
                pass
            case ["element", name, rows] if re.fullmatch("[0-9]{1,18}", rows):
                elements.append(Element(name, int(rows), []))
            case ["property", "list", count, kind, name] if elements and {count, kind} <= {*_TYPES}:
                elements[-1].properties.append(Property(name, _TYPES[kind], _TYPES[count]))
            case ["property", kind, name] if elements and kind in _TYPES:
                elements[-1].properties.append(Property(name, _TYPES[kind]))
            case ["format" | "element" | "property", *_]:
                raise Fault(f"line {number}: PLY has no such thing as {text.strip()[:60]!r}")
            case _:
                if texture := _TEXTURE.fullmatch(text):
                    textures.append(texture[1].strip('"'))
    if form is None:
        raise Fault("its header has no 'format'")
    # In a binary file, the byte after a lone carriage return may happen to be a line feed.
    is_spare = end[1] == b"\r\n" and data.count(b"\n", 0, end.start() + 1) == 0
    return Header(_ORDERS[form], elements, textures, end.end() - is_spare)


def files_named_by(path: Path) -> list[str]:
    """Its textures."""
    return read_header(read_bytes(path, "the file")).textures
