"""The pass that draws the air in front of opaque parts and the sky."""

import functools
from typing import Annotated

from pyglm import glm

from ....runtime.render import Frame, State, Target
from ... import InPlace, Range, node
from .air import Air
from .shader_files import shader_files

_SHADOWS, _STEPS = shader_files("shadows"), shader_files("air_lamps", "fog")


@node("render.fog")
def fog(
    frame: Frame,
    target: Annotated[Target, InPlace("air")],
    air: Air,
    scale: Annotated[float, Range(0.1, 1), "The shafts' size, as a share of the target's."] = 0.5,
) -> Target:
    """Draws fog, fog volumes and light shafts over what has depth, and over the sky."""
    if not air.glsl:
        return target
    small = frame.scaled(scale, target.size)
    uniforms = {f"air_{name}": value for name, value in air.uniforms.items()}
    uniforms |= {"depth": frame.depth(target, copy=True), "small": small, "shafts": None}
    turn = glm.mat4(frame.stage.view)
    turn[3] = glm.vec4(0, 0, 0, 1)
    uniforms["rays"] = glm.inverse(frame.stage.projection * turn)
    if air.has_shafts:
        uniforms["shafts"] = frame.fullscreen(_shader(air.glsl, "MARCH"), uniforms, size=small)
        for uniforms["axis"] in (1, 0), (0, 1):
            uniforms["shafts"] = frame.fullscreen(_shader(air.glsl, "BLUR"), uniforms, size=small)
    flags = ["SHAFTS"] * air.has_shafts
    uniforms["nearest"] = uniforms["depth"]
    if target.samples > 1:
        uniforms["nearest"] = frame.depth(target, nearest=True)
        behind = _shader(air.glsl, "BEHIND", *flags)
        frame.fill(target, behind, uniforms, state=State("alpha", "test"))
    frame.fill(target, _shader(air.glsl, *flags), uniforms, state=State("alpha"))
    target.hooks = (*target.hooks, air)
    return target


@functools.lru_cache(maxsize=64)
def _shader(air: str, *macros: str) -> str:
    defines = "".join(f"#define {each}\n" for each in macros)
    return defines + _SHADOWS + (air + _STEPS).replace("$", "air_")
