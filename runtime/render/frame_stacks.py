"""A texture sequence on the GPU: an array texture, whose layers can't bleed into each other."""

import functools
from pathlib import Path

import numpy as np

from ..assets.frames import Frames, premultiplied
from ..materials import Sampler
from ..node_packs import asset_path
from . import raw
from .device import LINGER, AllocationError
from .gl_device import GlDevice
from .memory import Form, Image
from .textures import ANISOTROPY, SRGB8_ALPHA8, WRAPS, filter_of

_MAX_LAYERS = "GL_MAX_ARRAY_TEXTURE_LAYERS"


class FrameStack:
    """Its pixels are premultiplied by alpha.

    Attributes:
        is_clear: Whether any pixel is less than opaque.
    """

    def __init__(self, device: GlDevice, folder: Path, sampler: Sampler) -> None:
        frames, texture, self.is_clear = Frames(sampler.path, *sampler.sheet), None, False
        pictures = frames.pictures(functools.partial(asset_path, folder))
        if not sampler.path:
            frames, pictures = Frames(""), [np.array([[sampler.blank]], np.float32)]
        if frames.length > (most := device.gl.info[_MAX_LAYERS]):
            raise AllocationError(f"{frames.path}: this device holds {most} frames at most")
        size, as_bytes = (0, 0), True
        try:
            for layer, pixels in enumerate(pictures):
                if texture is None:
                    size, as_bytes = (pixels.shape[1], pixels.shape[0]), pixels.dtype == np.uint8
                    device.check_size(size, f"a frame of {frames.path}")
                    shape = (*size, frames.length)
                    texture = device.gl.texture_array(shape, 4, dtype="f1" if as_bytes else "f2")
                    if as_bytes and sampler.is_color:
                        texture.use(device.gl.default_texture_unit)
                        device.raw.store_layers_as(SRGB8_ALPHA8, shape)
                pixels = premultiplied(pixels, is_color=sampler.is_color, as_bytes=as_bytes)
                self.is_clear |= bool(pixels[..., 3].min() < (255 if as_bytes else 1))
                texture.write(np.ascontiguousarray(pixels), (0, 0, layer, size[0], size[1], 1))
        except Exception:
            if texture is not None:
                texture.release()
            raise
        assert texture is not None
        texture.build_mipmaps()
        texture.filter = filter_of(sampler)
        if sampler.filter == "anisotropic":
            device.set_anisotropy(texture, ANISOTROPY)
        texture.use(device.gl.default_texture_unit)
        for axis, wrap in zip((raw.WRAP_S, raw.WRAP_T), sampler.wrap, strict=True):
            device.raw.texture_parameter(raw.TEXTURE_2D_ARRAY, axis, WRAPS[wrap])
        self._image = Image(Form(size, "color8" if as_bytes else "color16"), texture)

    def release(self) -> None:
        """Frees its memory."""
        self._image.gl.release()


def stack_for(device: GlDevice, folder: Path, sampler: Sampler) -> FrameStack:
    """The frames at a sampler's path, read as that says."""
    key = "frames", folder, sampler._replace(input="")
    return device.keep(key, lambda: FrameStack(device, folder, sampler), LINGER)
