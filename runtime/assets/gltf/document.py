"""Opens a glTF file, and decodes the buffers, images and accessors that its JSON describes."""

import base64
import re
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..files import Fault, read_beside, read_bytes
from ..images import decode_image
from ..model import Floats, Indices, Pixels
from .schema import Header, Root, pick

EXTENSIONS = (
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
)
# A few bytes of JSON can ask for any amount of memory, so all that is decoded counts against these.
MAX_NUMBERS = 250_000_000
MAX_PIXELS = 1_000_000_000

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
# Columns and rows.
_SHAPES = {"SCALAR": (1, 1), "VEC2": (1, 2), "VEC3": (1, 3), "VEC4": (1, 4)}
_SHAPES |= {"MAT2": (2, 2), "MAT3": (3, 3), "MAT4": (4, 4)}


class Document:
    """One file's JSON, as `root`, and its binary data."""

    def __init__(self, path: Path) -> None:
        self._path = path
        data = memoryview(read_bytes(path, "the file"))
        if not data:
            raise Fault("it is empty")
        text, self._binary = _chunks(data) if data[:4] == b"glTF" else (data, None)
        self.root = _parse(text)
        self._buffers: dict[int, memoryview] = {}
        self._images: dict[int, Pixels] = {}
        self._spent = self._pixels = 0

    def spend(self, numbers: int, what: str) -> None:
        """Counts numbers that are about to be made."""
        self._spent += numbers
        if self._spent > MAX_NUMBERS:
            raise Fault(f"{what} takes the model past the limit of {MAX_NUMBERS:,} numbers")

    def image(self, index: int) -> Pixels:
        """An image's pixels."""
        if index not in self._images:
            image, what = pick(self.root.images, index, "image"), f"image {index}"
            if image.buffer_view is not None:
                data = self._view(image.buffer_view)
            elif image.uri is not None:
                data, what = self._fetch(image.uri, what)
            else:
                raise Fault(f"{what} has neither a URI nor a buffer view")
            self._images[index] = decode_image(data, what)
            self._pixels += self._images[index].size // 4
            if self._pixels > MAX_PIXELS:
                raise Fault(f"{what} takes the model past the limit of {MAX_PIXELS:,} pixels")
        return self._images[index]

    def floats(self, index: int, *types: str, rows: Indices | None = None) -> Floats:
        """An accessor's elements, or some of them, one a row. It must have one of the types."""
        raw = self._elements(index, types, rows)
        values = raw.astype(np.float32)
        if not np.isfinite(values).all():
            raise Fault(f"accessor {index} holds numbers that are not finite")
        if self.root.accessors[index].normalized and raw.dtype.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(raw.dtype).max), np.float32(-1))
        return values

    def indices(
        self, index: int, kind: str, count: int, noun: str, rows: Indices | None = None
    ) -> Indices:
        """An accessor's elements, each of which must be the number of one of `count` things."""
        raw = self._elements(index, (kind,), rows)
        if raw.dtype.kind != "u":
            raise Fault(f"accessor {index} holds indices, so it must have an unsigned type")
        if raw.size and raw.max() >= count:
            raise Fault(f"accessor {index} refers to {noun} {raw.max()}, but there are {count}")
        return raw.astype(np.uint32)

    def _elements(self, index: int, types: tuple[str, ...], rows: Indices | None) -> NDArray[Any]:
        accessor, what = pick(self.root.accessors, index, "accessor"), f"accessor {index}"
        if accessor.type not in types:
            raise Fault(f"{what} is {accessor.type!r} where {' or '.join(types)} is needed")
        count, dtype, shape = (
            accessor.count,
            _COMPONENTS[accessor.component_type],
            _SHAPES[accessor.type],
        )
        width, is_stored = (
            shape[0] * shape[1],
            accessor.buffer_view is not None and not accessor.sparse,
        )
        made = len(rows) if rows is not None and is_stored else count
        self.spend(made * width, f"{what}, with a count of {count:,},")
        if accessor.buffer_view is None:
            values = np.zeros((count, *shape), dtype)
        else:
            values = self._array(
                accessor.buffer_view, accessor.byte_offset, dtype, (count, *shape), what
            )
        if sparse := accessor.sparse:
            where, new = sparse.indices, sparse.values
            kind = _COMPONENTS[where.component_type]
            places = self._array(
                where.buffer_view, where.byte_offset, kind, (sparse.count, 1, 1), what
            )
            if places.max() >= count:
                raise Fault(f"{what} has the sparse index {places.max()}, past its count")
            values = values.copy()
            values[places.ravel()] = self._array(
                new.buffer_view, new.byte_offset, dtype, (sparse.count, *shape), what
            )
        return (values if rows is None else values[rows]).reshape(-1, width)

    def _array(
        self, view: int, offset: int, dtype: str, shape: tuple[int, int, int], what: str
    ) -> NDArray[Any]:
        """Elements of so many columns and rows, where they lie in a buffer view."""
        data, size = self._view(view), np.dtype(dtype).itemsize
        count, columns, rows = shape
        column = size * rows if columns == 1 else (size * rows + 3) // 4 * 4  # a matrix pads each
        element = column * columns
        stride = self.root.buffer_views[view].byte_stride or element
        if not count:
            return np.zeros(shape, dtype)
        if stride < element or offset + stride * (count - 1) + element > len(data):
            raise Fault(f"{what} does not fit in buffer view {view}")
        return np.ndarray(shape, dtype, data, offset, (stride, column, size))

    def _view(self, index: int) -> memoryview:
        view = pick(self.root.buffer_views, index, "buffer view")
        data, end = self._buffer(view.buffer), view.byte_offset + view.byte_length
        if end > len(data):
            raise Fault(f"buffer view {index} does not fit in buffer {view.buffer}")
        return data[view.byte_offset : end]

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer, what = pick(self.root.buffers, index, "buffer"), f"buffer {index}"
            if buffer.uri is not None:
                data, what = self._fetch(buffer.uri, what)
            elif index == 0 and self._binary is not None:
                data = self._binary
            else:
                raise Fault(f"{what} has no data")
            if len(data) < buffer.byte_length:
                raise Fault(f"{what} is cut short: {len(data)} bytes of {buffer.byte_length}")
            self._buffers[index] = data
        return self._buffers[index]

    def _fetch(self, uri: str, what: str) -> tuple[memoryview, str]:
        """The data at a URI, and what to call it in a message."""
        uri = uri.strip().replace("\t", "").replace("\n", "").replace("\r", "")
        if uri[:5].lower() == "data:":
            form, _, text = uri.partition(",")
            data = unquote_to_bytes(text)
            try:
                is_coded = form.lower().endswith(";base64")
                return memoryview(base64.b64decode(data, validate=True) if is_coded else data), what
            except ValueError:
                raise Fault(f"the data URI of {what} is not valid base64") from None
        if re.match(r"[a-z][a-z0-9+.-]+:", uri, re.IGNORECASE):
            raise Fault(f"it needs {uri!r}, which is not a local file. Copy it beside the model")
        return memoryview(read_beside(self._path, unquote(uri))), f"{what} ({unquote(uri)!r})"


def _chunks(data: memoryview) -> tuple[memoryview, memoryview | None]:
    """The JSON and the binary chunk of a GLB container."""
    if len(data) < 20:
        raise Fault(f"it is cut short after {len(data)} bytes")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise Fault(f"it is binary glTF version {version}. Export it as glTF 2.0")
    if length > len(data):
        raise Fault(f"it is cut short: {len(data)} bytes of {length}")
    chunks, start = {}, 20
    while start <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", data, start - 8)
        if start + size > length or kind in chunks:
            raise Fault("its chunks are damaged")
        chunks[kind] = data[start : start + size]
        start += size + 8
    if b"JSON" not in chunks:
        raise Fault("it has no JSON chunk")
    return chunks[b"JSON"], chunks.get(b"BIN\0")


def _number(text: str) -> float:
    """The specification lets a whole number be written as `100.0` or `1e2`."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _parse(data: memoryview) -> Root:
    try:
        text = str(data, "utf-8-sig").rstrip("\0")
        tree = msgspec.json.Decoder(float_hook=_number).decode(text)
        header = msgspec.convert(tree, Header)
        if not header.asset.version.startswith("2."):
            raise Fault(f"it is glTF {header.asset.version!r}. Export it as glTF 2.0")
        if header.asset.min_version != "2.0":
            raise Fault(f"it needs glTF {header.asset.min_version!r}. Export it as glTF 2.0")
        if lacking := [name for name in header.extensions_required if name not in EXTENSIONS]:
            raise Fault(
                f"it requires {', '.join(lacking)}, which Wirework lacks. Export it without"
            )
        return msgspec.convert(tree, Root)
    except UnicodeDecodeError:
        raise Fault("it is not glTF: it is neither a GLB container nor UTF-8 text") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Fault(f"it is not valid glTF: {error}") from None
