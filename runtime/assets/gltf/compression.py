"""Decodes Draco's meshes and meshoptimizer's buffer views, with the libraries made for them."""

import importlib
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from numpy.typing import NDArray

from ..files import Fault
from .schema import Meshopt

_POINT_CLOUD, _SEQUENTIAL, _HAS_METADATA = 0, 0, 0x80
_BEST_MESHOPT_RATIO = 1024  # two bits for a byte that is the same in 256 elements


def decode_meshopt(data: memoryview, packing: Meshopt, what: str) -> memoryview:
    """The plain bytes of a buffer view."""
    meshopt = _library("meshopt", "meshopt")
    if packing.count * packing.byte_stride > _BEST_MESHOPT_RATIO * len(data):
        raise Fault(f"{what} has damaged meshopt data: it is too short for its count")
    try:
        plain = meshopt.decode_gltf_buffer(
            data, packing.count, packing.byte_stride, packing.mode, packing.filter
        )
    except (ValueError, RuntimeError) as error:
        raise Fault(f"{what} has damaged meshopt data: {error}") from None
    return memoryview(plain.tobytes())


def decode_draco(
    data: memoryview, attributes: Mapping[str, int], most: int, what: str
) -> tuple[dict[str, NDArray[Any]], NDArray[Any] | None]:
    """Some attributes, found by their ids, and the triangles unless it is a cloud of points.

    The stream may claim at `most` so many vertices, and so many corners of triangles.
    """
    draco, damaged = _library("DracoPy", "Draco"), Fault(f"{what} has damaged Draco data")
    if data[:5] != b"DRACO" or len(data) < 11:
        raise damaged
    if (version := tuple(data[5:7])) not in ((2, 2), (2, 3)):
        raise Fault(f"{what} is Draco {version[0]}.{version[1]}, not 2.2. Export it again")
    try:
        # The library sets memory aside for whatever the stream claims.
        if _claimed(data) > most:
            raise damaged
        decoded = draco.decode(bytes(data))
        found = {name: decoded.get_attribute_by_unique_id(key) for name, key in attributes.items()}
        faces = decoded.faces if isinstance(decoded, draco.DracoMesh) else None
    except Exception:  # noqa: BLE001 (the library raises many classes)
        raise damaged from None
    if lacking := [name for name, each in found.items() if not each or each["data"] is None]:
        raise Fault(f"{what} lacks {lacking[0]} in its Draco data")
    return {name: each["data"] for name, each in found.items()}, faces


def _claimed(data: memoryview) -> int:
    """The greater of the numbers of vertices and of corners in a Draco stream's header."""
    stream = iter(data[11:])
    if data[10] & _HAS_METADATA:
        for _ in range(_varint(stream)):
            _varint(stream)
            _skip_metadata(stream)
        _skip_metadata(stream)
    if data[7] == _POINT_CLOUD:
        return int.from_bytes(_taken(stream, 4), "little")
    if data[8] == _SEQUENTIAL:
        return max(3 * _varint(stream), _varint(stream))
    next(stream)  # how the triangles are walked
    return max(_varint(stream), 3 * _varint(stream))


def _skip_metadata(stream: Iterator[int]) -> None:
    for _ in range(_varint(stream)):
        _taken(stream, next(stream))
        _taken(stream, _varint(stream))
    for _ in range(_varint(stream)):
        _taken(stream, next(stream))
        _skip_metadata(stream)


def _taken(stream: Iterator[int], count: int) -> bytes:
    return bytes([next(stream) for _ in range(count)])


def _varint(stream: Iterator[int]) -> int:
    value = 0
    for shift in range(0, 35, 7):
        byte = next(stream)
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value


def _library(module: str, method: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        advice = f"Run `pip install {module}`, or export it without compression"
        raise Fault(f"it is compressed with {method}, whose decoder is missing. {advice}") from None
