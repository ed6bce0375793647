"""What made models and steps put on the GPU: their shaders, textures and indices."""

import re
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from ..errors import WireworkError
from ..materials import Sampler
from ..world.made import MadeTexture, PartShader
from . import raw
from .device import LINGER, Device, release
from .gl_device import GlDevice
from .memory import Form, Image
from .models import Shading
from .textures import ANISOTROPY, SRGB8_ALPHA8, WRAPS, filter_of

Resource = TypeVar("Resource")

_HOOK = re.compile(r"\bvoid\s+(ww_made_(?:local|world|shape|surface))\s*\(")
_KINDS = {"uint8": "f1", "uint16": "nu2", "float16": "f2", "float32": "f4"}
_PLAIN_FILTERS = "nearest", "linear"


class _Uploads:
    """Each goes with the object that it was made of, or when frames have long stopped asking."""

    def __init__(self) -> None:
        self.held: dict[Hashable, list[Any]] = {}  # a weak reference, the resource, the last frame
        self.swept = -1

    def sweep(self, frame: int) -> None:
        self.swept = frame
        gone = [k for k, e in self.held.items() if e[0]() is None or e[2] < frame - LINGER]
        for key in gone:
            release(self.held.pop(key)[1])

    def release(self) -> None:
        while self.held:
            release(self.held.popitem()[1][1])


def while_alive(
    device: Device, owner: Any, use: Hashable, make: Callable[[], Resource]
) -> Resource:
    """What `make` gave the first time for this very object. That must not refer to it."""
    uploads, key = device.keep("made", _Uploads, LINGER), (id(owner), use)
    if uploads.swept != device._frame:
        uploads.sweep(device._frame)
    held = uploads.held.get(key)
    if held is None or held[0]() is not owner:
        made = device.make_resource(make)
        if held:
            release(held[1])
        held = uploads.held[key] = [weakref.ref(owner), made, 0]
    held[2] = device._frame
    return held[1]


def take_uploads(device: Device, is_doomed: Callable[[Hashable, Any], bool]) -> list[Any]:
    """Those that a test of their use and resource picks, for the caller to release."""
    held = kept[0].held if (kept := device._kept.get("made")) else {}
    return [held.pop(key)[1] for key in list(held) if is_doomed(key[1], held[key][1])]


def with_shader(shading: Shading, shader: PartShader | None) -> Shading:
    """A part's material, over GLSL of its own."""
    if shader is None:
        return shading
    hooks = _HOOK.findall(shader.vertex + shader.surface)
    macros = "".join(f"#define {each.upper()}\n" for each in ["ww_made", *hooks])
    return shading._replace(
        macros=shading.macros + macros,
        uniforms={**shading.uniforms, **shader.uniforms},
        own=(shader.vertex, shader.surface),
        adds=shading.adds or shader.adds,
    )


class GpuMadeTexture:
    """Plain, or an array."""

    def __init__(self, device: GlDevice, source: MadeTexture) -> None:
        pixels = source.pixels[..., None] if source.pixels.ndim == 2 else source.pixels
        pixels = pixels.astype(np.float32) if pixels.dtype == np.float64 else pixels
        kind, channels = _KINDS.get(pixels.dtype.name), pixels.shape[-1]
        is_srgb, is_array = source.is_color and kind == "f1", pixels.ndim == 4
        if pixels.ndim not in (3, 4) or not kind or not (4 if is_srgb else 1) <= channels <= 4:
            raise WireworkError(
                f"a made texture can't be {pixels.dtype} of shape {pixels.shape}. It needs uint8, "
                "uint16 or floats, in 1 to 4 channels, and all four for bytes of colour"
            )
        if is_array and source.levels:
            raise WireworkError("a made texture that has layers can't be given its mip levels")
        size, data = pixels.shape[-2::-1], np.ascontiguousarray(pixels)
        device.check_size(size[:2], "a made texture")
        if is_array:
            texture: Any = device.gl.texture_array(size, channels, dtype=kind)
            texture.use(device.gl.default_texture_unit)
            if is_srgb:
                device.raw.store_layers_as(SRGB8_ALPHA8, size)
            texture.write(data)
        else:
            encoding = SRGB8_ALPHA8 if is_srgb else None
            texture = device.gl.texture(size, channels, data, dtype=kind, internal_format=encoding)
        if source.filter not in _PLAIN_FILTERS:
            texture.build_mipmaps(0, len(source.levels) or 1000)
            for level, smaller in enumerate(source.levels, 1):
                texture.write(np.ascontiguousarray(smaller, pixels.dtype), level=level)
        texture.filter = filter_of(Sampler(filter=source.filter))
        if source.filter == "anisotropic":
            device.set_anisotropy(texture, ANISOTROPY)
        texture.use(device.gl.default_texture_unit)
        for axis in (raw.WRAP_S, raw.WRAP_T):
            target = raw.TEXTURE_2D_ARRAY if is_array else raw.TEXTURE_2D
            device.raw.texture_parameter(target, axis, WRAPS[source.wrap])
        self._image = Image(Form(size[:2], "color8" if kind == "f1" else "color16"), texture)

    def release(self) -> None:
        """Frees its memory."""
        self._image.gl.release()


def made_texture(device: GlDevice, source: MadeTexture) -> GpuMadeTexture:
    """It is uploaded if need be."""
    return while_alive(device, source, "texture", lambda: GpuMadeTexture(device, source))
