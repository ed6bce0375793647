"""Compresses images for the GPU, with Intel's ISPC Texture Compressor."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import xxhash

from .blocks import BlockFormat, Blocks, level_bytes
from .cache import remembered
from .dds import write_dds
from .files import Fault
from .mipmaps import mip_chain
from .model import Floats, Material, Model, Pixels, Slot
from .pixels import AnyPixels, as_linear, as_numbers, to_srgb
from .settings import Compression, Content

Effort = Literal["fast", "basic", "slow"]
Spread = Callable[[Callable[[Pixels], bytes], Sequence[Pixels]], Iterable[bytes]]

_PROFILES = {"fast": "veryfast", "basic": "basic", "slow": "slow"}
_STRIP_TEXELS = 1 << 17  # one piece of work, which takes a fraction of a second


def format_for(wanted: Compression, content: Content, *, has_alpha: bool) -> BlockFormat:
    """The format that a word stands for."""
    if wanted == "none":
        return "rgba8"
    if wanted not in ("auto", "small"):
        return wanted
    if content == "normal":
        return "bc5"
    return "bc7" if wanted == "auto" else "bc3" if has_alpha else "bc1"


def has_alpha(pixels: Pixels) -> bool:
    """Whether any of it is less than solid."""
    return bool(pixels[..., 3].min() < 255)


def as_bytes(pixels: Floats, *, is_color: bool) -> Pixels:
    """Linear RGBA in 8 bits, with colours in sRGB."""
    values = np.nan_to_num(pixels).clip(0, 1)
    if is_color:
        values[..., :3] = to_srgb(values[..., :3])
    return np.rint(values * 255).astype(np.uint8)


def compressed(
    levels: Sequence[Pixels], format: BlockFormat, effort: Effort = "basic", spread: Spread = map
) -> Blocks:
    """Some levels of 8-bit RGBA. `spread` may share out the strips. Raises `Fault`."""
    size = levels[0].shape[1], levels[0].shape[0]
    if format == "rgba8":
        return Blocks(format, size, tuple(each.ravel() for each in levels))
    encode = _encoder(format, effort, has_alpha=has_alpha(levels[0]))
    strips = [_strips(each) for each in levels]
    done = iter(spread(encode, [strip for level in strips for strip in level]))
    joined = (b"".join([next(done) for _ in level]) for level in strips)
    return Blocks(format, size, tuple(np.frombuffer(each, np.uint8) for each in joined))


def compressed_file(
    pixels: AnyPixels, wanted: Compression, content: Content, cutoff: float = 0.5
) -> Pixels:
    """The DDS file of an image of whole numbers, with its mips. It is made once, and kept."""

    def make() -> Pixels:
        is_color = content in ("color", "mask")
        chain = mip_chain((as_linear if is_color else as_numbers)(pixels), content, cutoff)
        levels = [as_bytes(each, is_color=is_color) for each in chain]
        format = format_for(wanted, content, has_alpha=has_alpha(levels[0]))
        with ThreadPoolExecutor(os.cpu_count()) as pool:  # the library frees Python's lock
            return write_dds(compressed(levels, format, "fast", pool.map), is_color=is_color)

    digest = xxhash.xxh3_128_hexdigest(np.ascontiguousarray(pixels).data)
    return remembered(repr((digest, pixels.shape, wanted, content, cutoff)), make)


def with_compressed_maps(model: Model, wanted: Compression) -> Model:
    """Normal maps become BC5. Floats, and what is compressed already, stay. Raises `Fault`."""
    if wanted in ("bc4", "bc5"):
        raise Fault(f'`compress` is "{wanted}", which would drop its colours. Use "auto"')
    files: dict[tuple[int, Content, float, bool], Pixels] = {}

    def file_of(material: Material, slot: Slot) -> AnyPixels:
        if (pixels := material.maps[slot].stored).ndim == 1 or pixels.dtype.kind == "f":
            return pixels
        content, cutoff = _content_of(material, slot)
        has_cover = slot == "base_color" and material.alpha_mode != "OPAQUE"
        if (key := (id(pixels), content, cutoff, has_cover)) not in files:
            if not has_cover:  # by glTF its alpha means nothing
                pixels = pixels.copy()
                pixels[..., 3] = np.iinfo(pixels.dtype).max
            format = "bc5" if slot == "normal" else wanted
            format = "bc3" if format == "bc1" and has_cover else format
            files[key] = compressed_file(pixels, format, content, cutoff)
        return files[key]

    @functools.cache
    def material_for(old: Material) -> Material:
        maps = {slot: replace(each, pixels=file_of(old, slot)) for slot, each in old.maps.items()}
        return replace(old, maps=maps)

    return model.with_each_part(lambda part: replace(part, material=material_for(part.material)))


def _content_of(material: Material, slot: Slot) -> tuple[Content, float]:
    if slot == "base_color" and material.alpha_mode == "MASK":
        return "mask", material.alpha_cutoff / max(material.base_color[3], 1e-6)
    if slot in ("base_color", "emissive"):
        return "color", 0.5
    return "normal" if slot == "normal" else "data", 0.5


def _strips(pixels: Pixels) -> list[Pixels]:
    """Of whole blocks: the library leaves out any that overhangs the edge."""
    height, width, _ = pixels.shape
    whole = np.pad(pixels, ((0, -height % 4), (0, -width % 4), (0, 0)), "edge")
    rows = max(4, _STRIP_TEXELS // whole.shape[1] // 4 * 4)
    return [whole[top : top + rows] for top in range(0, len(whole), rows)]


def _encoder(format: BlockFormat, effort: Effort, *, has_alpha: bool) -> Callable[[Pixels], bytes]:
    try:
        import ispc_texcomp as ispc
    except ImportError:
        raise Fault("compressing needs a library. Run `pip install ispc-texcomp`") from None
    compress = getattr(ispc, f"compress_blocks_{format}")
    profile: Any = "alpha_" * has_alpha + _PROFILES[effort]
    settings = [ispc.BC7EncSettings.from_profile(profile)] if format == "bc7" else []
    channels = {"bc4": 1, "bc5": 2}.get(format, 4)  # it takes those two with no others between

    def encode(strip: Pixels) -> bytes:
        height, width, _ = strip.shape
        data = strip[..., :channels].tobytes()
        blocks = compress(ispc.RGBASurface(data, width, height, width * channels), *settings)
        return blocks[: level_bytes(format, (width, height))]  # for BC1 it gives twice as many

    return encode
