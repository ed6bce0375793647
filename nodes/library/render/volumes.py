"""Stencil shadow volumes: hard shadows that are exact at any distance."""

from typing import Annotated, Any, Literal

from pyglm import glm

from ....runtime.assets import MODEL_SUFFIXES
from ....runtime.render import EVERYTHING, Frame, Objects, ShadowMap, State, Stencil
from ... import Asset, InPlace, Range, Unit, node
from .shader_files import shader_files
from .shadow_mask import ShadowMask

VOLUMES = shader_files("volumes")
_CASTER = 128  # the stencil's bit for where an object with a proxy shows
_LAMP_STRETCH = 1e4


@node("render.shadow_volumes")
def shadow_volumes(
    frame: Frame,
    target: Annotated[ShadowMap, InPlace("depth"), "The shadow map of the lights that cast."],
    objects: Objects = EVERYTHING,
    shape: Annotated[
        Literal["mesh", "hull", "box"], "What casts: a hull or a box is made from the mesh."
    ] = "mesh",
    proxy: Annotated[
        str, Asset(*MODEL_SUFFIXES, form="model"), "A closed model that casts in place of `shape`."
    ] = "",
    bias: Annotated[
        float, Range(0), Unit("m"), "How far behind an object its shadow starts."
    ] = 0.0,
) -> ShadowMap:
    """Makes objects cast hard shadows from a shadow map's lights, without drawing on the map."""
    lights = sorted({view.light for view in target.viewports or ()} - {-1})
    if not lights or not frame.stage.count(objects):
        return target
    mask, proxy = ShadowMask.of(frame), proxy or ("" if shape == "mesh" else shape)
    casting, bits, rounds = frame, 255, [(False, 0)]
    if proxy:
        # An object lies inside its proxy's shadow. So those take only that of the far side.
        casting, bits = frame.with_proxies(objects, proxy), _CASTER - 1
        rounds = [(False, _CASTER), (True, 0)]
        mask.stamp(frame, objects, Stencil(value=_CASTER, passed="replace"))
    for light in lights:
        for far_side, spared in rounds:
            uniforms = _source(frame, light) | {"far_side": far_side, "bias": bias}
            state = _counting(bits, spared)
            casting.draw_models(
                mask.target,
                "void main() {}",
                uniforms,
                objects=objects,
                state=state,
                geometry=VOLUMES,
            )
        mask.mark(frame, light, bits)
    if proxy:
        frame.fill(
            mask.target, "void main() {}", state=State(color=False, stencil=Stencil(passed="zero"))
        )
    target.hooks = (mask, *(each for each in target.hooks if each is not mask))
    return target


def _counting(bits: int, spared: int) -> State:
    """Counts the faces behind each pixel, not those before it, so the camera may be anywhere."""
    leaving = Stencil("equal", hidden="increment", read=spared, write=bits)
    stencil = leaving._replace(hidden="decrement", back=leaving)
    return State(depth="test", cull="none", color=False, stencil=stencil, clamp=True)


def _source(frame: Frame, index: int) -> dict[str, Any]:
    light, position, direction = frame.stage.lights[index]
    is_sun, nearness = light.kind == "sun", 0.0
    if frame.stage.lens.projection == "orthographic":  # it can't show what is infinitely far
        length = 2 * glm.distance(*frame.stage.bounds()) + 1 if is_sun else _LAMP_STRETCH
        nearness = 1 / length
    source = glm.vec4(-direction, 0) if is_sun else glm.vec4(position, 1)
    return {"source": source, "range": min(light.range, 1e18), "nearness": nearness}
