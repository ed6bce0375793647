"""Blended parts and sprites beyond a surface, whose depth hides them from their own passes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....runtime.render import Depth, Frame, State, Target, Texture
from ....runtime.render.water.sheets import draw_sheet
from ....runtime.water.waters import Water
from ... import Color
from ...lighting import LightingHook
from ..particles.drawing import sprites
from ..render.drawing import transparent

_CLEAR = Color(0, 0, 0, 0)
_SURFACES = """
uniform vec3 absorption;

void main() {
    pixel = vec4(absorption, metres_at(gl_FragCoord.z));
}
"""
_SOLIDS = """
uniform sampler2D depths;

void main() {
    gl_FragDepth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    pixel = vec4(0.0);
}
"""
_HOOK = """
uniform sampler2D $surfaces;
uniform float $murkiness;

vec3 $result(Surface s, vec3 light) {
    vec4 surface = texelFetch($surfaces, ivec2(gl_FragCoord.xy), 0);
    float gap = metres_at(gl_FragCoord.z) - 0.999 * surface.a;
    if (surface.a <= 0.0 || gap < 0.0) discard;
    float path = gap * (1.0 + abs(direction_to_eye(s.position).y)) * $murkiness;
    return mix($deep * $daylight(), light, exp(-surface.rgb * path));
}
"""


class Sheet(NamedTuple):
    """How one water is drawn."""

    grid: tuple[int, int]
    vertex: str
    shader: str
    uniforms: dict[str, Any]


def has_any_beyond(frame: Frame, waters: Sequence[Water], level: float | None) -> bool:
    """Whether any is in the water, or else above it, if the camera is under some level."""
    boxes = np.concatenate([frame.stage.blended_boxes(), _sprites_boxes(frame)])
    if level is not None:
        return bool((boxes[:, 1, 1] > level).any())
    for each in waters:
        low, high = each.boxes.swapaxes(0, 1)
        low = low - (0, each.data.depth, 0)
        if ((boxes[:, :1] <= high) & (boxes[:, 1:] >= low)).all(axis=2).any():
            return True
    return False


def drawn_beyond(
    frame: Frame, sheets: Sequence[Sheet], depths: Depth, murk: str, is_under: bool, **light: Any
) -> Texture:
    """Their colour, multiplied by alpha, as it reaches the surface. Solid things hide them."""
    surfaces = frame.target(depths.size, depth=True, clear=_CLEAR)
    for grid, vertex, _, uniforms in sheets:
        draw_sheet(frame, surfaces, grid, vertex, _SURFACES, uniforms, "replace")
    layer: Target = frame.target(depths.size, depth=True, clear=None)
    frame.fill(layer, _SOLIDS, {"depths": depths}, state=State(depth="replace"))
    own = {"surfaces": frame.color(surfaces), "murkiness": float(not is_under)}
    hook = LightingHook(murk + _HOOK, own | {"deep": sheets[0].uniforms["deep"]})
    layer.hooks = (hook,)
    transparent(frame, layer, hooks=[hook], **light)
    return frame.color(sprites(frame, layer, **light))


def _sprites_boxes(frame: Frame) -> Any:
    from ....runtime.particles.showing import Emission

    stage = frame.stage
    seen = (e.data for e in stage.fixtures(Emission) if stage.sees_box(*e.data.box))
    middles = [rows[:, :3] for each in seen for _, rows in each.sprites if len(rows)]
    return np.array([(each.min(axis=0), each.max(axis=0)) for each in middles]).reshape(-1, 2, 3)
