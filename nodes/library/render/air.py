"""Puts a scene's fog layers, fog volumes and the sun's shafts along one ray."""

import functools
from typing import Annotated, Any

from pyglm import glm

from ....runtime.render import Frame, Stage
from ....runtime.sky import Weather, weather_of
from ... import Range, Unit, node
from ...lighting import LightingHook, PointShadow, SpotShadow, SunShadow, light_in_air
from .fog_layers import LAYERS, NO_LAYER, fog_layers
from .fog_volumes import NO_VOLUME, VOLUMES, fog_volumes
from .shader_files import shader_files
from .shafts import MAX_STEPS, SUN_SHAFTS

SUBMERGED = "submerged"  # the note that a pass leaves if the camera is out of the air
_RAY = LAYERS + VOLUMES + shader_files("air") + SUN_SHAFTS
_HOOK = """
vec3 $result(Surface s, vec3 light) {
    $aim(s.position, false);
    $Haze haze = $haze();
    float stagger = $stagger(ivec2(gl_FragCoord.xy));
    vec3 sun = $sunlight * haze.sunlit * $sunny_share(stagger);
    return min(light * haze.clear + haze.color + sun, 65000.0);
}
"""
_NO_MEDIUM = {"colors": (0, 0, 0, 0), "optics": (0, 0)} | NO_LAYER | NO_VOLUME


class Air(LightingHook):
    """A frame's fog. As a hook, it fogs each surface at its own distance.

    Attributes:
        has_shafts: Whether any shadow map falls in it.
    """

    has_shafts = False


@node("render.air")
def air(
    frame: Frame,
    shadow: Annotated[SunShadow | None, "Cuts the sun's glow into shafts."] = None,
    spot_shadow: Annotated[SpotShadow | None, "Its lights show their beams."] = None,
    point_shadow: Annotated[PointShadow | None, "Its lights show their haloes."] = None,
    steps: Annotated[int, Range(0, MAX_STEPS), "Along each ray. With 0 there are no shafts."] = 12,
    distance: Annotated[float, Range(0), Unit("m"), "How far the sun's shafts reach."] = 60.0,
) -> Air:
    """The scene's fog and its light shafts, for `render.fog` and for blended parts' `hooks`."""
    layers, volumes = fog_layers(frame), fog_volumes(frame)
    if not (layers or volumes) or frame.notes.get(SUBMERGED):
        return Air()
    # Volumes come and go, and each count mustn't compile anew.
    spare = (1 << (len(volumes) - 1).bit_length()) - len(volumes) if volumes else 0
    media = [_NO_MEDIUM | each for each in layers + volumes + [{}] * spare]
    uniforms: dict[str, Any] = {name: [each[name] for each in media] for name in _NO_MEDIUM}
    if weather := weather_of(frame.stage.fixtures(Weather)):
        tint = glm.vec4(glm.vec3(weather.light.fog_tint.tolist()), 1)
        uniforms["colors"] = [tint * each for each in uniforms["colors"]]
    uniforms |= _view(frame.stage) | {"steps": min(steps, MAX_STEPS), "distance": distance}
    uniforms["is_mixed"] = len({(*each["colors"].rgb, *each["optics"]) for each in layers}) > 1
    if steps <= 0 or not any(glow > 0 for glow, _ in uniforms["optics"]):
        shadow = spot_shadow = point_shadow = None
    glsl, maps = light_in_air(
        _glsl(len(layers), len(media), bool(shadow and shadow.viewports)),
        shadow=shadow,
        spot_shadow=spot_shadow,
        point_shadow=point_shadow,
        for_hook=True,
    )
    gathered = Air(glsl, uniforms | maps)
    gathered.has_shafts = any(
        each and each.viewports for each in (shadow, spot_shadow, point_shadow)
    )
    return gathered


@functools.lru_cache(maxsize=64)
def _glsl(layers: int, media: int, is_shadowed: bool) -> str:
    counts = f"const int $LAYERS = {layers}, $MEDIA = {media};"
    return f"{counts}\nconst bool $SUN_SHADOWED = {is_shadowed:d} > 0;\n{_RAY}{_HOOK}"


def _view(stage: Stage) -> dict[str, Any]:
    # The air in front of a mirror is drawn by the view that sees the mirror.
    _, _, z, w = glm.transpose(stage.view_projection)
    threshold = z + w if stage.nesting else (0, 0, 0, 1)
    if stage.sun is None:
        return {"threshold": threshold, "sunlight": (0, 0, 0), "to_sun": (0, 1, 0)}
    sun = stage.lights[0].light
    sunlight = glm.vec3(sun.color) * sun.intensity
    return {"threshold": threshold, "sunlight": sunlight, "to_sun": -stage.sun}
