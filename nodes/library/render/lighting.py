"""Puts together the GLSL that lights a surface, for forward and deferred passes alike."""

import functools
from collections.abc import Sequence
from typing import Any

from ....runtime.render import Frame
from ....runtime.render.baked.channel import BAKED
from .baked_light import baked_hooks
from .cascades import HANDOVER, MAX_CASCADES
from .clusters import LIMITS, SPOT, cluster_uniforms
from .distant_light import offer_distant_light
from .environment import Environment
from .hooks import LightingHook, hooked_glsl, hooked_uniforms, unwired_hooks
from .light_probes import grid_hook
from .shader_files import shader_files
from .shadows import MAX_LAMPS, PointShadow, SpotShadow, SunShadow, lamp_layout

_IS_LIGHTMAPPED = f"""
#ifdef WW_SOME_BAKED{BAKED}bool is_lightmapped() {{ return ww_baked.a > 0.0; }}
#else
bool is_lightmapped() {{ return false; }}
#endif
"""
_BEFORE_HOOKS = _IS_LIGHTMAPPED + shader_files("lit_tools", "brdf", "toon", "panorama", "shadows")
_AFTER_HOOKS = shader_files("ambient", "falloff", "lamps", "clusters", "lit")
_LIMITS = f"HANDOVER {HANDOVER}", f"MAX_LAMPS {MAX_LAMPS}", *LIMITS
FEW_LAMPS = 8  # so many are summed at every pixel faster than they are looked up


def lighting(
    frame: Frame,
    shader: str,
    *,
    shadow: SunShadow | None = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    environment: Environment | None = None,
    hooks: Sequence[LightingHook | None] | None = None,
    skips_dark: bool = False,
) -> tuple[str, dict[str, Any]]:
    """The shader with `vec3 lit(Surface)` put before it, and the uniforms that this needs.

    It has no code for kinds of light that the scene lacks, or for maps that are empty.
    `skips_dark` leaves out lamps that reach nothing in sight. It is only for a draw of all
    objects, with a depth test, through the camera that the maps were made for.
    """
    kinds = [each.light.kind for each in frame.stage.lights]
    environment = environment or Environment()
    brought = [hook for each in (shadow, spot_shadow, point_shadow) if each for hook in each.hooks]
    sky = environment._sky_hook(frame)
    dims, replaces = baked_hooks(frame)
    offer_distant_light(frame, environment)
    first = sky, dims, grid_hook(frame)
    given = dict.fromkeys([*first, *unwired_hooks(frame), *brought, *(hooks or ()), replaces])
    active = [each for each in given if each and each.glsl]
    uniforms = environment.uniforms() | hooked_uniforms(active)
    uniforms["ww_world_to_clip"] = frame.stage.view_projection
    macros, casting = [f"SUNS {kinds.count('sun')}"], set[int]()
    for kind, atlas in ("sun", shadow), ("spot", spot_shadow), ("point", point_shadow):
        if not (atlas and (views := atlas.viewports)):
            continue
        macros.append(f"{kind.upper()}_SHADOW")
        if kind == "sun":
            # Cascades come and go as the camera moves, and each count mustn't compile anew.
            macros.append(f"CASCADES {MAX_CASCADES if len(views) > 1 else 1}")
            layout = {"atlas": atlas, "side": float(views[0].rectangle[2]), "count": len(views)}
            layout |= {"matrices": [each.view_projection for each in views]}
        else:
            casting |= {each.light for each in views}
            layout = lamp_layout(atlas, skips_dark=skips_dark)
        uniforms |= {f"ww_{kind}_{name}": value for name, value in layout.items()}
    bits = sum(1 << each for each in casting)
    uniforms["ww_casting"] = tuple(bits >> 32 * word & 0xFFFFFFFF for word in range(4))
    lamps = len(frame.stage.all_lights) - kinds.count("sun")
    if lamps > FEW_LAMPS:
        uniforms |= cluster_uniforms(frame, casting)
    texts = tuple(each.glsl for each in active)
    optional = {
        "TOON": frame.stage.has_toon or any("toon_bands" in each for each in (shader, *texts)),
        "CLUSTERS": lamps > FEW_LAMPS,
        "PLAIN_LAMPS": len(casting) < lamps <= FEW_LAMPS,
        "SPOTS": SPOT in frame.stage.all_lights["kind"],
        "SOME_BAKED": dims is not None,
        "PANORAMA": bool(environment.maps),
    }
    macros += [name for name, is_on in optional.items() if is_on]
    return _shader(tuple(macros), texts, shader), uniforms


@functools.lru_cache(maxsize=64)
def _shader(macros: tuple[str, ...], hooks: tuple[str, ...], main: str) -> str:
    defines = "".join(f"#define WW_{each}\n" for each in _LIMITS + macros)
    return f"{defines}{_BEFORE_HOOKS}{hooked_glsl(hooks)}{_AFTER_HOOKS}#line 1\n{main}"
