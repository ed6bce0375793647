"""The images of materials, on the GPU."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..assets import TextureMap, load_image
from ..assets.pixels import as_halves, as_linear
from ..frame_runs import frames_of
from ..materials.graph import FROM_PIPELINE, Filter, Sampler, Wrap
from ..node_packs import asset_path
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


class Offered(NamedTuple):
    """Stands for a texture that a pass may offer before the draw."""

    name: str


class GpuTexture:
    """One image of a material."""

    def __init__(self, device: GlDevice, source: TextureMap, is_color: bool) -> None:
        height, width, _ = source.pixels.shape
        pixels, encoding = source.pixels, None
        if pixels.dtype == np.uint8:
            kind, encoding = "f1", SRGB8_ALPHA8 if is_color else None
        elif pixels.dtype == np.uint16 and not is_color:
            kind = "nu2"
        else:  # OpenGL has no sRGB of 16 bits
            kind, pixels = "f2", as_halves(as_linear(pixels))
        data = np.ascontiguousarray(pixels)
        texture = device.gl.texture((width, height), 4, data, dtype=kind, internal_format=encoding)
        texture.build_mipmaps()
        texture.filter = source.filter
        device.set_wrap(texture, source.wrap)
        self._image = Image(Form((width, height), "color8" if kind == "f1" else "color16"), texture)

    def release(self) -> None:
        """Frees its memory."""
        self._image.gl.release()


def filter_of(sampler: Sampler) -> tuple[int, int]:
    """OpenGL's numbers for it: when shrunk, and when enlarged."""
    return _FILTERS[sampler.filter] if isinstance(sampler.filter, str) else sampler.filter


def texture_for(device: GlDevice, folder: Path, sampler: Sampler) -> GpuTexture | Offered:
    """The image at a sampler's path, read as that says. Of a run, it is the first frame."""
    if sampler.path.startswith(FROM_PIPELINE):
        return Offered(sampler.path.removeprefix(FROM_PIPELINE))

    def upload() -> GpuTexture:
        if sampler.path:
            pixels = load_image(path := asset_path(folder, frames_of(sampler.path)[0]))
            device.check_size(pixels.shape[1::-1], str(path))
        else:
            pixels = np.array([[sampler.blank]], np.float32)
        wrap_u, wrap_v = sampler.wrap if sampler.path else ("repeat", "repeat")
        source = TextureMap(pixels, (WRAPS[wrap_u], WRAPS[wrap_v]), filter_of(sampler))
        texture = GpuTexture(device, source, sampler.is_color)
        if sampler.filter == "anisotropic":
            texture._image.gl.anisotropy = ANISOTROPY
        return texture

    return device.keep(("texture", folder, sampler._replace(input="")), upload, LINGER)
