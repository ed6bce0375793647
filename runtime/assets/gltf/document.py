"""Decodes the buffers, images and accessors that a glTF file's JSON describes."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..files import Fault
from ..images import decode_texture
from ..model import Floats, Indices
from ..pixels import AnyPixels
from .compression import decode_draco, decode_meshopt
from .container import TEXTURE_ADVICE, fetch, open_file
from .schema import TRIANGLE_STRIP, BufferView, Meshopt, Primitive, pick

# A few bytes of JSON can ask for any amount of memory, so all that is decoded counts against these.
MAX_NUMBERS = 250_000_000
MAX_PIXELS = 1_000_000_000

_CODES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_COMPONENTS = {number: np.dtype(code) for number, code in _CODES.items()}
# Columns and rows.
_SHAPES = {"SCALAR": (1, 1), "VEC2": (1, 2), "VEC3": (1, 3), "VEC4": (1, 4)}
_SHAPES |= {"MAT2": (2, 2), "MAT3": (3, 3), "MAT4": (4, 4)}


class Document:
    """One file's JSON, as `root`, and its binary data."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.root, self._binary = open_file(path)
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}  # those that were compressed
        self._inflated: dict[int, NDArray[Any]] = {}  # the accessors of one Draco primitive
        self._images: dict[int, AnyPixels] = {}
        self._spent = self._pixels = 0

    def spend(self, numbers: int, what: str) -> None:
        """Counts numbers that are about to be made."""
        self._spent += numbers
        if self._spent > MAX_NUMBERS:
            raise Fault(f"{what} takes the model past the limit of {MAX_NUMBERS:,} numbers")

    def image(self, index: int) -> AnyPixels:
        """An image's pixels."""
        if index not in self._images:
            image, what = pick(self.root.images, index, "image"), f"image {index}"
            if image.buffer_view is not None:
                data = self._view(image.buffer_view)
            elif image.uri is not None:
                data, what = fetch(self._path, image.uri, what)
            else:
                raise Fault(f"{what} has neither a URI nor a buffer view")
            if data[1:7] == b"KTX 20":
                raise Fault(f"{what} can't be decoded. {TEXTURE_ADVICE}")
            self._images[index] = decode_texture(data, what)
            self._pixels += self._images[index].size // 4
            if self._pixels > MAX_PIXELS:
                raise Fault(f"{what} takes the model past the limit of {MAX_PIXELS:,} pixels")
        return self._images[index]

    def inflate(self, primitive: Primitive) -> None:
        """Fills a primitive's accessors from its Draco data, if it has any, until the next call."""
        self._inflated = {}
        if not (draco := primitive.extensions.draco):
            return
        what, named = f"buffer view {draco.buffer_view}", primitive.attributes
        order = named["POSITION"] if primitive.indices is None else primitive.indices
        corners = self.count(order) * (3 if primitive.mode == TRIANGLE_STRIP else 1)
        most = max(self.count(named["POSITION"]), corners)
        self.spend(most * (1 + len(draco.attributes)), f"{what}, with a count of {most:,},")
        wanted = {name: key for name, key in draco.attributes.items() if name in named}
        values, faces = decode_draco(self._view(draco.buffer_view), wanted, most, what)
        if faces is not None and primitive.indices is None:
            values = {name: each[faces.ravel()] for name, each in values.items()}
        elif faces is not None:
            self._inflated[order] = faces.reshape(-1, 1)
        self._inflated |= {named[name]: each for name, each in values.items()}

    def count(self, index: int) -> int:
        """An accessor's count. Draco drops and splits vertices, and not all exporters say so."""
        if index in self._inflated:
            return len(self._inflated[index])
        return pick(self.root.accessors, index, "accessor").count

    def floats(self, index: int, *types: str, rows: Indices | None = None) -> Floats:
        """An accessor's elements, or some of them, one a row. It must have one of the types."""
        raw = self._elements(index, types, rows)
        values = raw.astype(np.float32)
        if raw.dtype.kind == "f":
            if np.count_nonzero(np.isfinite(values)) < values.size:
                raise Fault(f"accessor {index} holds numbers that are not finite")
        elif self.root.accessors[index].normalized:
            return np.maximum(values / np.float32(np.iinfo(raw.dtype).max), np.float32(-1))
        return values

    def indices(
        self, index: int, kind: str, count: int, noun: str, rows: Indices | None = None
    ) -> Indices:
        """An accessor's elements, each of which must be the number of one of `count` things."""
        raw = self._elements(index, (kind,), rows)
        if raw.dtype.kind != "u":
            raise Fault(f"accessor {index} holds indices, so it must have an unsigned type")
        if raw.size and raw.flat[raw.argmax()] >= count:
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
        if (values := self._inflated.get(index)) is not None:
            if values.shape[1:] != (width,):
                raise Fault(f"{what} is {accessor.type!r}, unlike its Draco data")
            return values if rows is None else values[rows]
        made = len(rows) if rows is not None and is_stored else count
        self.spend(made * width, what)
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
        self, view: int, offset: int, dtype: np.dtype[Any], shape: tuple[int, int, int], what: str
    ) -> NDArray[Any]:
        """Elements of so many columns and rows, where they lie in a buffer view."""
        data, size = self._view(view), dtype.itemsize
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
        if not (packing := view.extensions and (view.extensions.khr or view.extensions.ext)):
            return self._range(view, index)
        if index not in self._views:
            what, size = f"buffer view {index}", packing.count * packing.byte_stride
            if size != view.byte_length:
                raise Fault(f"{what} is {view.byte_length} bytes long, but decompresses to {size}")
            self.spend(size // 4, what)
            self._views[index] = decode_meshopt(self._range(packing, index), packing, what)
        return self._views[index]

    def _range(self, view: BufferView | Meshopt, index: int) -> memoryview:
        data, end = self._buffer(view.buffer), view.byte_offset + view.byte_length
        if end > len(data):
            raise Fault(f"buffer view {index} does not fit in buffer {view.buffer}")
        return data[view.byte_offset : end]

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            buffer, what = pick(self.root.buffers, index, "buffer"), f"buffer {index}"
            if buffer.uri is not None:
                data, what = fetch(self._path, buffer.uri, what)
            elif index == 0 and self._binary is not None:
                data = self._binary
            else:
                raise Fault(f"{what} has no data")
            if len(data) < buffer.byte_length:
                raise Fault(f"{what} is cut short: {len(data)} bytes of {buffer.byte_length}")
            self._buffers[index] = data
        return self._buffers[index]
