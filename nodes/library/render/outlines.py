"""Which pixels some objects cover, and a line round them."""

import math
from typing import Annotated

from ....runtime.render import EVERYTHING, Depth, Frame, Objects, State, Target, Texture
from ... import Color, InPlace, Range, Unit, node

MAX_WIDTH = 32
AMBER = Color(1.0, 0.55, 0.05, 1.0)

MASK = """
void main() {
    surface();  // for the holes of a masked material
    pixel = vec4(1.0);
}
"""

# The scene's depth may have more pixels or samples, so only what is hidden all over is left out.
SEEN = """
uniform sampler2D depth;
uniform vec2 size;

void main() {
    float own = gl_FragCoord.z - fwidth(gl_FragCoord.z) - 2e-7, farthest = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = gl_FragCoord.xy + 0.9 * (vec2(i & 1, i >> 1) - 0.5);
        farthest = max(farthest, texture(depth, corner / size).r);
    }
    surface();
    if (own > farthest) discard;
    pixel = vec4(1.0);
}
"""


@node("render.mask")
def mask(
    frame: Frame,
    objects: Objects = EVERYTHING,
    depth: Annotated[Depth | None, "The scene's, to leave out what is hidden."] = None,
    scale: Annotated[float, Range(0.01, 1), "Its size, as a share of the picture's."] = 1.0,
) -> Texture:
    """White where some objects are, and transparent black elsewhere."""
    if not frame.stage.count(objects):
        return frame.blank(frame.scaled(scale))
    target = frame.target(frame.scaled(scale), colors=["color8"])
    shader = SEEN if depth else MASK
    frame.draw_models(
        target,
        shader,
        {"depth": depth, "size": target.size},
        parts="all",
        objects=objects,
        state=State(),
        dithered=False,  # or a line would go round each hole
    )
    return frame.color(target)


# The distance to the mask is found along rows and then along columns, which is exact.
ALONG_ROWS = """
uniform sampler2D mask;
uniform vec2 size;
uniform int reach;

void main() {
    float nearest = 255.0;
    for (int x = -reach; x <= reach; x++) {
        vec3 value = textureLod(mask, uv + vec2(x, 0.0) / size, 0.0).rgb;
        if (max(value.r, max(value.g, value.b)) >= 0.5) nearest = min(nearest, abs(float(x)));
    }
    pixel = vec4(nearest / 255.0);
}
"""

OUTLINE = """
uniform sampler2D rows;
uniform int reach;
uniform float width;
uniform vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int top = textureSize(rows, 0).y - 1;
    float nearest = 255.0;
    for (int y = -reach; y <= reach; y++) {
        float x = round(255.0 * texelFetch(rows, ivec2(at.x, clamp(at.y + y, 0, top)), 0).r);
        nearest = min(nearest, length(vec2(x, y)));
    }
    float cover = min(width + 1.0 - nearest, 1.0) * color.a;
    if (nearest == 0.0 || cover <= 0.0) discard;
    pixel = vec4(color.rgb * cover, cover);
}
"""


@node("render.outline")
def outline(
    frame: Frame,
    target: Annotated[Target, InPlace("overlay")],
    mask: Annotated[Texture, "The line goes round what is brighter than a half."],
    width: Annotated[float, Range(0, MAX_WIDTH), Unit("px")] = 2.0,
    color: Color = AMBER,
) -> Target:
    """Draws a line round the outside of a mask."""
    if mask.is_blank:
        return target
    width = min(width, MAX_WIDTH)
    reach, rows = math.ceil(width), frame.target(target.size, colors=["color8"], clear=None)
    frame.fill(rows, ALONG_ROWS, {"mask": mask, "size": target.size, "reach": reach})
    state = State(blend="alpha")
    frame.fill(
        target,
        OUTLINE,
        {"rows": frame.color(rows), "reach": reach, "width": width, "color": color},
        state=state,
    )
    return target
