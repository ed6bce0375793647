"""Passes that fit light of any brightness to a screen."""

from typing import Annotated

from ....runtime.render import Frame, Texture
from ... import Range, node

TONE_MAP = """
uniform sampler2D color;
uniform float exposure;
const float KNEE = 0.7;

void main() {
    vec3 light = max(texture(color, uv).rgb * exposure, 0.0);
    float peak = max(KNEE, max(light.r, max(light.g, light.b)));
    // A hyperbola that leaves the knee with slope 1, and never reaches 1.
    float shown = KNEE + (peak - KNEE) / (1.0 + (peak - KNEE) / (1.0 - KNEE));
    float bleach = (peak - shown) / (peak - shown + 8.0);
    pixel = vec4(mix(light / peak, vec3(1.0), bleach) * shown, 1.0);
}
"""


@node("render.tone_map")
def tone_map(
    frame: Frame,
    color: Texture,
    exposure: Annotated[float, Range(0), "What the light is multiplied by first."] = 1.0,
) -> Texture:
    """Leaves colours up to 0.7 as they are, and rolls brighter ones off towards white."""
    return frame.fullscreen(TONE_MAP, color.size, color=color, exposure=exposure)
