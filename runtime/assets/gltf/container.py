"""Opens a `.gltf` or `.glb` file: its JSON, its binary chunk, and what its URIs point to."""

import base64
import contextlib
import re
import struct
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, unquote_to_bytes

import msgspec

from ..files import Fault, read_beside, read_bytes
from .schema import Header, Links, Root

EXTENSIONS = (
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "MSFT_lod",
)
TEXTURE_ADVICE = (
    "Export it with PNG, JPEG or WebP textures in place of KTX2 (Basis), "
    "or convert it with `gltf-transform ktxdecompress`"
)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:", re.IGNORECASE)

Shape = TypeVar("Shape")


def open_file(path: Path) -> tuple[Root, memoryview | None]:
    """The JSON, and the binary chunk if there is one."""
    data, binary = _contents(path)
    text = _text(data)
    header = _parse(text, Header)
    if not header.asset.version.startswith("2."):
        raise Fault(f"it is glTF {header.asset.version!r}. Export it as glTF 2.0")
    if header.asset.min_version != "2.0":
        raise Fault(f"it needs glTF {header.asset.min_version!r}. Export it as glTF 2.0")
    if lacking := [name for name in header.extensions_required if name not in EXTENSIONS]:
        advice = TEXTURE_ADVICE if lacking == ["KHR_texture_basisu"] else "Export it without"
        raise Fault(f"it requires {', '.join(lacking)}, which Wirework lacks. {advice}")
    return _parse(text, Root), binary


def files_named_by(path: Path) -> list[str]:
    """Its buffers and images that are files of their own."""
    links = _parse(_text(_json_chunk(path) or _contents(path)[0]), Links)
    entries = (*(each for each in links.buffers if not each.is_fallback), *links.images)
    return [name for each in entries if each.uri and (name := file_named(each.uri))]


def root_mentioning(path: Path, word: str) -> Root | None:
    """The JSON alone, if it has a word anywhere. Finding out is far quicker than parsing."""
    text = _text(_json_chunk(path) or _contents(path)[0])
    return _parse(text, Root) if word in text else None


def file_named(uri: str) -> str:
    """The path in a URI. It is empty for data, and for what is no local file."""
    return "" if _SCHEME.match(uri := _tidied(uri)) else unquote(uri)


def fetch(path: Path, uri: str, what: str) -> tuple[memoryview, str]:
    """The data at one of a file's URIs, and what to call it in a message."""
    uri = _tidied(uri)
    if uri[:5].lower() == "data:":
        form, _, text = uri.partition(",")
        data = unquote_to_bytes(text)
        try:
            is_coded = form.lower().endswith(";base64")
            return memoryview(base64.b64decode(data, validate=True) if is_coded else data), what
        except ValueError:
            raise Fault(f"the data URI of {what} is not valid base64") from None
    if _SCHEME.match(uri):
        raise Fault(f"it needs {uri!r}, which is not a local file. Copy it beside the model")
    return memoryview(read_beside(path, unquote(uri))), f"{what} ({unquote(uri)!r})"


def _tidied(uri: str) -> str:
    return uri.strip().replace("\t", "").replace("\n", "").replace("\r", "")


def _contents(path: Path) -> tuple[memoryview, memoryview | None]:
    data = memoryview(read_bytes(path, "the file"))
    if not data:
        raise Fault("it is empty")
    return _chunks(data) if data[:4] == b"glTF" else (data, None)


def _json_chunk(path: Path) -> memoryview | None:
    """That of a sound GLB container, without reading the rest."""
    with contextlib.suppress(OSError, struct.error):
        if path.is_file():
            with path.open("rb") as file:
                magic, size, kind = struct.unpack("<4s8xI4s", file.read(20))
                if (magic, kind) == (b"glTF", b"JSON") and size < path.stat().st_size:
                    return memoryview(file.read(size))
    return None


def _text(data: memoryview) -> str:
    try:
        return str(data, "utf-8-sig").rstrip("\0")
    except UnicodeDecodeError:
        raise Fault("it is not glTF: it is neither a GLB container nor UTF-8 text") from None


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


def _parse(text: str, shape: type[Shape]) -> Shape:
    try:
        try:
            return msgspec.json.decode(text, type=shape)
        except msgspec.ValidationError:
            # The specification lets a whole number be written as `100.0`, which takes longer.
            return msgspec.convert(msgspec.json.Decoder(float_hook=_number).decode(text), shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Fault(f"it is not valid glTF: {error}") from None


def _number(text: str) -> float:
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
