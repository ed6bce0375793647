"""Tells shaders how much of the sun and of each lamp reaches a point that is on no surface."""

import functools
from typing import Any

from pyglm import glm

from .cascades import MAX_CASCADES
from .shader_files import shader_files
from .shadows import MAX_LAMPS, PointShadow, SpotShadow, SunShadow, lamp_layout

# A shader that is given to `lighting` has shadows.glsl already.
_LIBRARY = (
    f"#ifndef WW_MAX_LAMPS\n#define WW_MAX_LAMPS {MAX_LAMPS}\n{shader_files('shadows')}#endif\n"
)
_LIBRARY += shader_files("light_in_air")


def light_in_air(
    shader: str,
    *,
    shadow: SunShadow | None = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    for_hook: bool = False,
) -> tuple[str, dict[str, Any]]:
    """The shader with `sun_between` and `lamplight_at` put before it, and the uniforms they need.

    With `for_hook`, it is a `LightingHook`'s GLSL, and their names start with `$`.
    """
    layouts = {
        "sun": _cascade_layout(shadow),
        "spot": lamp_layout(spot_shadow),
        "point": lamp_layout(point_shadow),
    }
    uniforms = {
        f"ww_air_{kind}_{name}": value
        for kind, layout in layouts.items()
        for name, value in layout.items()
    }
    used = (layout["count"] > 0 for layout in layouts.values())
    return _shader(shader, for_hook, *used), uniforms


@functools.lru_cache(maxsize=64)
def _shader(main: str, for_hook: bool, sun: bool, spots: bool, points: bool) -> str:
    flags = {"SUN": sun, "SPOTS": spots, "POINTS": points}
    text = "".join(f"const bool $WW_AIR_{name} = {on:d} > 0;\n" for name, on in flags.items())
    text += f"const int $WW_AIR_TILES = {MAX_CASCADES};\n{_LIBRARY}"
    return text + main if for_hook else f"{text.replace('$', '')}#line 1\n{main}"


def _cascade_layout(atlas: SunShadow | None) -> dict[str, Any]:
    views = (atlas and atlas.viewports) or []
    across, up = atlas.size if atlas else (1, 1)
    size = glm.vec4(across, up, across, up)
    tiles = [
        glm.vec4(x + width / 2, y + height / 2, width / 2, height / 2) / size
        for x, y, width, height in (each.rectangle for each in views)
    ]
    matrices = [each.view_projection for each in views]
    return {"atlas": atlas, "count": len(views), "matrices": matrices, "tiles": tiles}
