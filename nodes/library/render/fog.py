"""The pass that draws the air in front of opaque parts and the sky."""

from typing import Annotated

from pyglm import glm

from ....runtime.render import Frame, State, Target
from ... import InPlace, Range, node
from .air import Air
from .shader_files import shader_files
from .shafts import air_shader, shafts

_VEIL = shader_files("fog")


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
        uniforms["shafts"] = shafts(frame, air.glsl, uniforms, small)
    macro = "#define SHAFTS\n" * air.has_shafts
    uniforms["nearest"] = uniforms["depth"]
    if target.samples > 1:
        uniforms["nearest"] = frame.depth(target, nearest=True)
        behind = air_shader(air.glsl, macro, "#define BEHIND\n", _VEIL)
        frame.fill(target, behind, uniforms, state=State("alpha", "test"))
    frame.fill(target, air_shader(air.glsl, macro, _VEIL), uniforms, state=State("alpha"))
    target.hooks = (*target.hooks, air)
    return target
