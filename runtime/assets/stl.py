"""Reads STL files, binary or text. Facets are shaded flat by their corners, in their order."""

import codecs
import re
from pathlib import Path

import numpy as np

from .files import Fault, read_bytes
from .geometry import face_normals
from .model import Floats, Material, Mesh, Model, Part
from .pixels import from_srgb
from .text_numbers import parse_numbers

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
_NAME = re.compile(rb"solid[^\r\n]*")
_VERTEX = re.compile(rb"vertex([^\r\n]*)")


def read_model(path: Path, with_images: bool = True) -> Model:
    """All the file's solids as one mesh."""
    data = read_bytes(path, "the file")
    # Binary files may start with "solid" too. Text has no byte of zero.
    if b"\0" in data[:4096]:
        corners, colors = _binary(data)
    else:
        corners, colors = _text(data), None
    if not len(corners):
        raise Fault("it has no facets")
    mesh = Mesh(
        np.arange(3 * len(corners), dtype=np.uint32).reshape(-1, 3),
        corners.reshape(-1, 3),
        face_normals(corners).repeat(3, axis=0),
        colors,
    )
    grey = 0.8 if colors is None else 1.0
    return Model((Part(mesh, Material(base_color=(grey, grey, grey, 1.0), double_sided=True)),))


def files_named_by(path: Path) -> list[str]:
    """It has none."""
    return []


def _binary(data: bytes) -> tuple[Floats, Floats | None]:
    if data.startswith((codecs.BOM_UTF16_LE + b"s\0", codecs.BOM_UTF16_BE + b"\0s")):
        raise Fault("it is not plain text. Save it as UTF-8")
    held = (len(data) - _HEADER) // _FACET.itemsize
    # An exporter that streams its facets may leave their count at zero.
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little") or max(held, 0)
    if count != held:
        size = _HEADER + count * _FACET.itemsize
        state = "cut short" if count > held else "too long"
        raise Fault(
            f"it is {state}, or is not STL: {count:,} facets take {size:,} bytes, not {len(data):,}"
        )
    facets = np.frombuffer(data, _FACET, count, _HEADER)
    colors = None
    # Materialise's colours: the header has one for all, and a facet's top bit says to use that.
    if (at := data.find(b"COLOR=", 0, _HEADER - 8)) >= 0:
        extra = facets["extra"][:, None]
        own = (extra >> np.array([0, 5, 10], np.uint16) & 31) / np.float32(31)
        colors = np.ones((count, 4), np.float32)
        common = np.frombuffer(data, np.uint8, 3, at + 6) / np.float32(255)
        colors[:, :3] = from_srgb(np.where(extra >> 15, common, own))
        colors = colors.repeat(3, axis=0)
    return facets["corners"].astype(np.float32), colors


def _text(data: bytes) -> Floats:
    text = data.removeprefix(codecs.BOM_UTF8).lower()
    if not text.lstrip().startswith(b"solid"):
        raise Fault(
            "it is not STL: as text, it would start with 'solid'" if text else "it is empty"
        )
    text = _NAME.sub(b"solid", text)  # a name may have any word in it
    rows = _VERTEX.findall(text)
    values = parse_numbers(b" ".join(rows))
    if not text[text.rfind(b"facet") + 1 :].count(b"endsolid"):
        raise Fault("it is cut short: it doesn't end with 'endsolid'")
    if values is None or len(values) != 3 * len(rows):
        for row in _VERTEX.finditer(text):
            if (found := parse_numbers(row[1])) is None or len(found) != 3:
                line, shown = len(text[: row.end()].splitlines()), row[1].decode(errors="replace")
                cause = f"expected 3 numbers such as 1.5, but found {shown.strip()[:60]!r}"
                raise Fault(f"line {line}: {cause}")
    if values is None or len(rows) != 3 * (facets := text.count(b"endfacet")):
        raise Fault(f"it has {len(rows)} vertices, which is not three for each facet")
    return values.astype(np.float32).reshape(facets, 3, 3)
