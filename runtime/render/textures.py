"""The images of materials, on the GPU."""

import math
from collections.abc import Collection, Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from ..assets import TextureMap
from ..assets.blocks import Blocks, level_size
from ..assets.dds import read_dds
from ..assets.images import load_texture, size_of
from ..assets.media_suffixes import VIDEO_SUFFIXES
from ..assets.pixels import AnyPixels, as_halves, as_linear
from ..frame_runs import frames_of
from ..materials.graph import FROM_PIPELINE, Filter, Sampler, Wrap
from ..node_packs import asset_path
from . import block_textures
from .coverage import bled, keep_coverage
from .device import LINGER
from .gl_device import GlDevice
from .memory import Form, Image

SRGB8_ALPHA8 = 0x8C43
_NEAREST, _LINEAR = 0x2600, 0x2601
WRAPS: dict[Wrap, int] = {"repeat": 0x2901, "clamp": 0x812F, "mirror": 0x8370, "border": 0x812D}
_FILTERS: dict[Filter, tuple[int, int]] = {  # when shrunk, and when enlarged
    "nearest": (_NEAREST, _NEAREST),
    "linear": (_LINEAR, _LINEAR),
    "nearest_mipmap": (0x2700, _NEAREST),
    "nearest_trilinear": (0x2702, _NEAREST),
    "bilinear": (0x2701, _LINEAR),
    "trilinear": (0x2703, _LINEAR),
    "anisotropic": (0x2703, _LINEAR),
}
ANISOTROPY = 16.0  # moderngl lowers it to what the device has
_LEAST_SIDE = 16  # that a budget shrinks the longer side of a texture to


class Offered(NamedTuple):
    """Stands for a texture that a pass may offer before the draw, or for a video's picture."""

    name: str
    sampler: Sampler = Sampler()
    is_video_file: bool = False


class TextureSource:
    """An image and how it is read. Any thread may make one.

    Attributes:
        key: The same for all that would give the same texture, whichever files they are from.
        most: How many times its sides may be halved.
        cutoff: The least alpha that shows, if it is a mask. Otherwise 0.
        pixels: The image's, as they are uploaded, unless it has `blocks`.
        blocks: Its own mip levels, still compressed if a device with those `formats` reads them.
    """

    def __init__(
        self,
        image: TextureMap,
        is_color: bool,
        cutoff: float = 0.0,
        anisotropy: float = 1.0,
        *,
        formats: Collection[str] = (),
    ) -> None:
        self.image, self.is_color, self.anisotropy = image, is_color, anisotropy
        self.cutoff = cutoff
        pixels = image.stored
        if pixels.ndim == 1 and image.filter[0] not in (_NEAREST, _LINEAR):
            pixels = pixels if len(read_dds(pixels).levels) > 1 else image.pixels  # to make mips of
        self.pixels = pixels
        self.size = size_of(pixels)
        self.blocks: Blocks | None = None
        self.most = max(0, (max(self.size) // _LEAST_SIDE).bit_length() - 1)
        content = xxhash.xxh3_128_digest(np.ascontiguousarray(pixels).data)
        manner = image.wrap, image.filter, is_color, cutoff, anisotropy
        self.key: Hashable = content, self.size, pixels.dtype.str, manner
        levels = range(max(self.size).bit_length())
        texel = 4 if pixels.dtype == np.uint8 else 8
        sizes = [texel * math.prod(max(1, side >> n) for side in self.size) for n in levels]
        if pixels.ndim == 1:
            self.blocks = block_textures.as_uploaded(read_dds(pixels), formats, is_color=is_color)
            sizes = [len(each) for each in self.blocks.levels]
            self.most = min(self.most, len(sizes) - 1)
        elif cutoff and pixels.dtype == np.uint8:
            self.pixels = bled(pixels)
        self._bytes = [sum(sizes[n:]) for n in levels]

    def bytes_at(self, halvings: int) -> int:
        """With its mip levels."""
        return self._bytes[halvings]


class GpuTexture:
    """One image, for all its `users`. A budget may plan some `halvings` of it."""

    def __init__(self, device: GlDevice, source: TextureSource) -> None:
        self._device, self.source = device, source
        self.users = self.halvings = self.bytes_now = 0
        self._image = Image(Form(source.size, "color8"), None)
        self._filling: Any = None

    @property
    def bytes(self) -> int:
        """What it takes at its planned size."""
        return self.source.bytes_at(self.halvings)

    @property
    def is_as_planned(self) -> bool:
        """Whether it has been uploaded at that size."""
        return self.bytes == self.bytes_now

    def upload(self, piece: float = math.inf) -> Iterator[int]:
        """In pieces of about so many bytes, if nothing can be drawing with it yet."""
        if self.source.blocks:
            return self._upload_blocks(self.source.blocks, math.inf if self.bytes_now else piece)
        return self._upload_pixels(piece)

    def _upload_blocks(self, blocks: Blocks, piece: float) -> Iterator[int]:
        device, first, left = self._device, self.halvings, self.bytes
        self._free()
        texture = self._filling = device.gl.texture((1, 1), 4)
        if isinstance(device, GlDevice):  # not a counting one
            is_color = self.source.is_color
            for sent in block_textures.fill(
                device, texture, blocks, first, piece, is_color=is_color
            ):
                left -= sent
                yield sent
                if self._filling is not texture:  # another user couldn't wait
                    return
        self._take(Image(Form(level_size(blocks.size, first), "color8"), texture), first)
        yield left

    def _upload_pixels(self, piece: float) -> Iterator[int]:
        device, source, size, halvings = self._device, self.source, self.bytes, self.halvings
        pixels = _halved(source.pixels, self.halvings)
        (height, width, _), encoding, convert = pixels.shape, None, np.ascontiguousarray
        if pixels.dtype == np.uint8:
            kind, encoding = "f1", SRGB8_ALPHA8 if source.is_color else None
        elif pixels.dtype == np.uint16 and not source.is_color:
            kind = "nu2"
        else:  # OpenGL has no sRGB of 16 bits
            kind, convert = "f2", lambda rows: np.ascontiguousarray(as_halves(as_linear(rows)))
        rows = height if self.bytes_now or piece >= size else max(1, int(height * piece / size))
        self._free()
        texture = device.gl.texture((width, height), 4, dtype=kind, internal_format=encoding)
        self._filling = texture
        for top in range(0, height, rows):
            if top:
                yield size * rows // height
                if self._filling is not texture:  # another user couldn't wait
                    return
            strip = convert(pixels[top : top + rows])
            texture.write(strip, (0, top, width, len(strip)))
        texture.build_mipmaps()
        if source.cutoff and kind == "f1" and isinstance(device, GlDevice):  # not a counting one
            keep_coverage(texture, source.pixels[..., 3], source.cutoff)
        form = Form((width, height), "color8" if kind == "f1" else "color16")
        self._take(Image(form, texture), halvings)
        yield size * ((height - 1) % rows + 1) // height

    def _take(self, image: Image, halvings: int) -> None:
        source = self.source
        image.gl.filter = source.image.filter
        self._device.set_anisotropy(image.gl, source.anisotropy)
        self._device.set_wrap(image.gl, source.image.wrap)
        self._image, self._filling, self.bytes_now = image, None, source.bytes_at(halvings)

    def filled(self) -> "GpuTexture":
        """Itself, uploaded now if it hasn't been."""
        for _ in () if self.bytes_now else self.upload():
            pass
        return self

    def release(self) -> None:
        """For one user. The last frees its memory."""
        self.users -= 1
        if not self.users:
            del self._device.textures[self.source.key]
            self._free()

    def _free(self) -> None:
        for each in filter(None, (self._image.gl, self._filling)):
            each.release()
        self._image, self._filling, self.bytes_now = Image(self._image.form, None), None, 0


def shared_texture(device: GlDevice, source: TextureSource) -> GpuTexture:
    """The device's one texture of that content, with one more user. It may not be `filled` yet."""
    if source.key not in device.textures:
        device.textures[source.key] = GpuTexture(device, source)
    device.textures[source.key].users += 1
    return device.textures[source.key]


def _halved(pixels: AnyPixels, times: int) -> AnyPixels:
    """At the size of that mip level."""
    if not times:
        return pixels
    from PIL import Image as Picture

    size = max(1, pixels.shape[1] >> times), max(1, pixels.shape[0] >> times)
    box = Picture.Resampling.BOX
    if pixels.dtype == np.uint8:  # as RGBA, Pillow would weight the colours by their alpha
        whole = Picture.frombytes("CMYK", pixels.shape[1::-1], pixels.tobytes())
        return np.asarray(whole.resize(size, box))
    planes = (Picture.fromarray(pixels[..., n].astype(np.float32)) for n in range(4))
    return np.dstack([np.asarray(each.resize(size, box)) for each in planes]).astype(pixels.dtype)


def filter_of(sampler: Sampler) -> tuple[int, int]:
    """OpenGL's numbers for it: when shrunk, and when enlarged."""
    return _FILTERS[sampler.filter] if isinstance(sampler.filter, str) else sampler.filter


def texture_for(device: GlDevice, folder: Path, sampler: Sampler) -> GpuTexture | Offered:
    """The image at a sampler's path, read as that says. Of a run, it is the first frame."""
    if sampler.path.startswith(FROM_PIPELINE):
        return Offered(sampler.path.removeprefix(FROM_PIPELINE), sampler)
    if sampler.path.lower().endswith(VIDEO_SUFFIXES):
        return Offered(sampler.path, sampler, is_video_file=True)

    sampler = sampler._replace(input="")
    if device.keeper and sampler.path:
        return device.keeper.image(folder, sampler)

    def upload() -> GpuTexture:
        if sampler.path:
            pixels = load_texture(path := asset_path(folder, frames_of(sampler.path)[0]))
            device.check_size(size_of(pixels), str(path))
        else:
            pixels = np.array([[sampler.blank]], np.float32)
        return shared_texture(device, source_for(device, pixels, sampler)).filled()

    return device.keep(("texture", folder, sampler), upload, LINGER)


def source_for(device: GlDevice, pixels: AnyPixels, sampler: Sampler) -> TextureSource:
    """An image, read as a sampler says."""
    wrap_u, wrap_v = sampler.wrap if sampler.path else ("repeat", "repeat")
    image = TextureMap(pixels, (WRAPS[wrap_u], WRAPS[wrap_v]), filter_of(sampler))
    anisotropy = ANISOTROPY if sampler.filter == "anisotropic" else 1.0
    formats = device.capabilities.block_formats
    return TextureSource(image, sampler.is_color, anisotropy=anisotropy, formats=formats)
