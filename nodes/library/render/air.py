"""Gathers a scene's fog, and the shadows that fall in it, for the passes that draw it."""

import functools
import logging
from typing import Annotated, Any, cast

from pyglm import glm

from ....runtime.render import Frame, Stage
from ....runtime.world.air import Fog, FogVolume
from ... import Range, Unit, node
from .cascades import MAX_CASCADES
from .hooks import LightingHook
from .shader_files import shader_files
from .shadows import MAX_LAMPS, PointShadow, SpotShadow, SunShadow, lamp_layout

MAX_LAYERS, MAX_VOLUMES, MAX_STEPS = 4, 8, 64
_LIBRARY = shader_files("air", "air_sun")
# This leaves out the lamps, whose maps would take two more of a lit shader's 16 samplers.
_HOOK = """
vec3 $result(Surface s, vec3 light) {
    $aim(s.position, false);
    $Haze haze = $haze();
    float stagger = $stagger(ivec2(gl_FragCoord.xy));
    vec3 sun = $sunlight * haze.sunlit * $sunny_share(stagger);
    return min(light * haze.clear + haze.color + sun, 65000.0);
}
"""
_NO_MEDIUM = {
    "colors": (0, 0, 0, 0),
    "optics": (0, 0, 1, 1),
    "layers": (0, 0, 0, 0),
    "volumes": glm.mat4(),
}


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
    stage = frame.stage
    layers, (volumes, in_sight) = _layers(stage), _volumes(stage)
    _check_count(frame, len(layers), MAX_LAYERS, "scene.fog show", "first")
    _check_count(frame, in_sight, MAX_VOLUMES, "scene.fog_volume are in sight", "nearest")
    layers, volumes = layers[:MAX_LAYERS], volumes[:MAX_VOLUMES]
    if not layers and not volumes:
        return Air()
    # Volumes come and go, and each count mustn't compile anew.
    spare = (1 << (len(volumes) - 1).bit_length()) - len(volumes) if volumes else 0
    media = [_NO_MEDIUM | each for each in layers + volumes + [{}] * spare]
    uniforms: dict[str, Any] = {name: [each[name] for each in media] for name in _NO_MEDIUM}
    uniforms |= _sun(stage) | {"steps": min(steps, MAX_STEPS), "distance": distance}
    # The air in front of a mirror is drawn by the view that sees the mirror.
    _, _, z, w = glm.transpose(stage.view_projection)
    uniforms["threshold"] = z + w if stage.nesting else (0, 0, 0, 1)
    is_marched = steps > 0 and any(glow > 0 for glow, *_ in uniforms["optics"])
    used = [
        is_marched and bool(each and each.viewports) for each in (shadow, spot_shadow, point_shadow)
    ]
    uniforms |= _cascades(shadow if used[0] else None)
    for kind, atlas, is_used in ("spot", spot_shadow, used[1]), ("point", point_shadow, used[2]):
        layout = lamp_layout(atlas if is_used else None)
        uniforms |= {f"{kind}_{name}": value for name, value in layout.items()}
    gathered = Air(_glsl(len(layers), len(media), *used), uniforms)
    gathered.has_shafts = any(used)
    return gathered


def _check_count(frame: Frame, count: int, most: int, what: str, which: str) -> None:
    """Warns once, and again only after a spell within the limit."""
    if count > most:
        message = f"{count} of {what}, and only the {which} {most} are drawn."
        frame.keep(("too much fog", what), lambda: logging.getLogger("wirework").warning(message))


@functools.lru_cache(maxsize=64)
def _glsl(layers: int, media: int, sun: bool, spots: bool, points: bool) -> str:
    counts = f"$LAYERS = {layers}, $MEDIA = {media}"
    limits = f"$CASCADES = {MAX_CASCADES}, $MAX_LAMPS = {MAX_LAMPS}"
    flags = f"$SUN_SHADOWED = {sun:d} > 0, $SPOTS = {spots:d} > 0, $POINTS = {points:d} > 0"
    return f"const int {counts}, {limits};\nconst bool {flags};\n{_LIBRARY}{_HOOK}"


def _layers(stage: Stage) -> list[dict[str, Any]]:
    layers = []
    for placed in stage.fixtures(Fog):
        fog, pose, tint = placed.data, placed.pose, glm.vec4(*placed.tint)
        thinning = 1 / max(fog.falloff, 1e-3) if fog.falloff > 0 else 0
        start = max(fog.start, 0)
        layer = pose[3].y, thinning, start, max(start, fog.end)
        layers.append(_medium(fog, tint) | {"layers": layer})
    shown = [each for each in layers if each["colors"].w > 0]
    # One that has faded out keeps its place while there is room, which spares a new shader.
    return layers if len(layers) <= MAX_LAYERS else shown


def _volumes(stage: Stage) -> tuple[list[dict[str, Any]], int]:
    """All, and how many can be seen. Those come first, by how near the eye their edges are."""
    x, y, z, w = glm.transpose(stage.view_projection)
    planes, found = (w + x, w - x, w + y, w - y, w + z), []
    for placed in stage.fixtures(FogVolume):
        volume, pose, tint = placed.data, placed.pose, glm.vec4(*placed.tint)
        outward = pose * glm.scale(glm.vec3(volume.size) / 2)
        if abs(glm.determinant(outward)) > 1e-18:
            inward = glm.inverse(outward)
            nearest = outward * glm.clamp(inward * stage.eye, -1, 1)
            shape = max(volume.softness, 1e-5), volume.shape == "sphere"
            entry = _medium(volume, tint, *shape) | {"volumes": inward}
            sides = (plane * outward for plane in planes)
            is_outside = any(each.w + glm.l1Norm(glm.vec3(each)) < 0 for each in sides)
            is_unseen = is_outside or cast(glm.vec4, entry["colors"]).w == 0
            found.append((is_unseen, glm.distance(nearest, stage.eye), entry))
    found.sort(key=lambda each: each[:2])
    return [entry for *_, entry in found], sum(not is_unseen for is_unseen, *_ in found)


def _medium(
    medium: Fog | FogVolume, tint: glm.vec4, softness: float = 1, is_round: bool = False
) -> dict[str, Any]:
    anisotropy = glm.clamp(medium.anisotropy, -0.95, 0.95)
    return {
        "colors": glm.clamp(glm.vec4(*medium.color, medium.density) * tint, 0, 65000),
        "optics": (medium.glow, anisotropy, min(softness, 1), is_round),
    }


def _sun(stage: Stage) -> dict[str, Any]:
    if stage.sun is None:
        return {"sunlight": (0, 0, 0), "to_sun": (0, 1, 0)}
    light = stage.lights[0].light
    return {"sunlight": glm.vec3(light.color) * light.intensity, "to_sun": -stage.sun}


def _cascades(shadow: SunShadow | None) -> dict[str, Any]:
    views = (shadow and shadow.viewports) or []
    across, up = shadow.size if shadow else (1, 1)
    size = glm.vec4(across, up, across, up)
    tiles = [
        glm.vec4(x + width / 2, y + height / 2, width / 2, height / 2) / size
        for x, y, width, height in (each.rectangle for each in views)
    ]
    matrices = [each.view_projection for each in views]
    return {"atlas": shadow, "cascade_count": len(views), "cascades": matrices, "tiles": tiles}
