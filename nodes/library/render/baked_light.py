"""How baked light takes the place of ambient light, and of the lamps that are in it."""

import numpy as np
from numpy.typing import NDArray

from ....runtime.render import Frame
from ....runtime.render.baked.channel import BAKED
from .hooks import LightingHook

MOST_LAMPS = 1024  # nearest the eye, that can be known as baked: 16 to a uniform
_KINDS = {"sun": 0, "point": 1, "spot": 2}

# What a surface mirrors of the sky is dimmed as far as what it scatters is, before probes add
# their own. Where it has more than the sky's light, a rough one mirrors some of that.
_DIMS = f"""{BAKED}
vec3 $open;

vec3 $scattered(Surface s, vec3 light) {{
    return $open = light;
}}

vec3 $mirrored(Surface s, vec3 direction, vec3 light) {{
    if (ww_baked.a == 0.0) return light;
    vec3 open = $open + 1e-6, more = max(ww_baked.rgb - open, 0.0);
    return light * min(ww_baked.rgb / open, 1.0) + more * mix(0.4, 1.0, s.metallic);
}}
"""
_REPLACES = """
vec3 $scattered(Surface s, vec3 light) {
    return ww_baked.a == 0.0 ? light : ww_baked.rgb;
}
"""
_SPARES = """
uniform uvec4 $owners[%d];  // a byte for each light: the number of the lightmap that has it

vec3 $direct(Surface s, int index, vec3 light) {
    if (ww_baked.a <= 0.0 || index >= 16 * $owners.length()) return light;
    uint owner = $owners[index >> 4][index >> 2 & 3] >> 8 * (index & 3) & 255u;
    return float(owner) == ww_baked.a ? vec3(0.0) : light;
}
"""
_FIRST = LightingHook(_DIMS)


def has_baked_light(frame: Frame) -> bool:
    """Whether any surface may set `ww_baked`."""
    return frame.stage._shelf.has_baked_light


def baked_hooks(frame: Frame) -> tuple[LightingHook | None, LightingHook | None]:
    """The one that follows the sky's, and the last of all."""
    if not has_baked_light(frame):
        return None, None
    owners = _owners(frame)
    if not owners.any():
        return _FIRST, LightingHook(_REPLACES)
    rows = 1 << ((len(owners) - 1) >> 4).bit_length()  # so that few counts compile anew
    words = np.pad(owners, (0, 16 * rows - len(owners))).view("<u4").reshape(rows, 4)
    return _FIRST, LightingHook(_REPLACES + _SPARES % rows, {"owners": words.tolist()})


def _owners(frame: Frame) -> NDArray[np.uint8]:
    """A light is a lightmap's if it stands and points as one of its own did."""
    from ....runtime.render.baked.lightmaps import NEAR, numbered

    live = frame.stage.all_lights[:MOST_LAMPS]
    owners = np.zeros(len(live), np.uint8)
    for number, fixture in numbered(frame.stage._view.fixtures)[:255]:
        if not (lights := [e for e in fixture.data.lightmap.lights if e[0].kind in _KINDS]):
            continue
        kinds = np.array([_KINDS[light.kind] for light, _ in lights])[:, None]
        poses = fixture.data.to_world(fixture) @ np.array([matrix for _, matrix in lights])
        ways = -poses[:, None, :3, 2]
        ways /= np.maximum(np.linalg.norm(ways, axis=2, keepdims=True), 1e-30)
        is_there = abs(poses[:, None, :3, 3] - live["position"]).max(axis=2) < NEAR
        is_aimed = abs(ways - live["direction"]).max(axis=2) < NEAR
        is_same = (is_there | (kinds == _KINDS["sun"])) & (is_aimed | (kinds == _KINDS["point"]))
        owners[(is_same & (kinds == live["kind"])).any(axis=0)] = number
    return owners
