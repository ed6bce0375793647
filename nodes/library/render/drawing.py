"""Passes that start a picture, and light the scene's models as they draw them on it."""

from typing import Annotated

from ....runtime.render import EVERYTHING, Frame, Objects, Target
from ... import Color, InPlace, Range, node
from ...lighting import Environment, LightingHook, PointShadow, SpotShadow, SunShadow, lighting

Hooks = Annotated[
    list[LightingHook] | None, "What else changes the light, such as ambient occlusion or fog."
]

BACKDROP = Color(0.03, 0.04, 0.06, 1.0)
FORWARD = """
void main() {
    Surface s = surface();
    pixel = vec4(lit(s), 1.0) * s.alpha;
}
"""


@node("render.clear")
def clear(
    frame: Frame,
    color: Color = BACKDROP,
    samples: Annotated[int, Range(1, 16), "Samples a pixel. More than 1 smooths edges."] = 4,
    scale: Annotated[float, Range(0.01, 4), "Its size, as a share of the picture's."] = 1.0,
) -> Target:
    """A fresh target, filled with a colour."""
    return frame.target(frame.scaled(scale), depth=True, samples=samples, clear=color)


@node("render.draw")
def draw(
    frame: Frame,
    target: Annotated[Target, InPlace("opaque")],
    objects: Objects = EVERYTHING,
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    environment: Environment | None = None,
    hooks: Hooks = None,
) -> Target:
    """Draws opaque and masked parts, lit and textured."""
    is_partial = objects.tag or objects.without or objects.effect
    shader, uniforms = lighting(
        frame,
        FORWARD,
        shadow=shadow,
        spot_shadow=spot_shadow,
        point_shadow=point_shadow,
        environment=environment,
        hooks=hooks,
        skips_dark=not (is_partial or target.viewports or frame.stage.nesting),
    )
    frame.draw_models(target, shader, uniforms, objects=objects)
    return target


@node("render.transparent")
def transparent(
    frame: Frame,
    target: Annotated[Target, InPlace("transparent")],
    objects: Objects = EVERYTHING,
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    environment: Environment | None = None,
    hooks: Hooks = None,
) -> Target:
    """Draws blended parts, farthest first, lit like the rest."""
    shader, uniforms = lighting(
        frame,
        FORWARD,
        shadow=shadow,
        spot_shadow=spot_shadow,
        point_shadow=point_shadow,
        environment=environment,
        hooks=hooks,
    )
    frame.draw_models(target, shader, uniforms, parts="blended", objects=objects)
    return target
