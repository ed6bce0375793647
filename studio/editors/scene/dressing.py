"""The child's own passes, after the project's pipeline: the grid, and the selection's outline."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ....runtime.maths import Color, Vec3
from ....runtime.render import Frame, Objects, State, Texture
from ....runtime.render.residency.marks import streams
from ....runtime.render.stand_ins import run_pipeline

SELECTED = "editor/selected"  # a tag. No scene is likely to use it

_PLAIN = "void main() { pixel = vec4(1.0); }"
_DRESS = """
uniform sampler2D picture;
uniform sampler2D mask;
uniform sampler2D depth;
uniform vec3 normal;
uniform vec3 first;
uniform vec3 second;
uniform float spacing;
uniform float reach;
uniform float width;

float lines(vec2 at, vec2 span, float gap) {
    vec2 away = abs(fract(at / gap + 0.5) - 0.5) * gap / span;
    vec2 strength = clamp(1.0 - away, 0.0, 1.0) * smoothstep(3.0, 14.0, gap / span);
    return max(strength.x, strength.y);
}

vec3 with_grid(vec3 color) {
    vec3 start = world_at(uv, 0.0), way = world_at(uv, 0.9) - start;
    float share = -dot(start, normal) / dot(way, normal);
    vec3 point = start + share * way;
    vec2 at = vec2(dot(point, first), dot(point, second));
    vec2 span = max(fwidth(at), 1e-9);
    float behind = distance(start, point) - distance(start, world_at(uv, texture(depth, uv).r));
    // A floor in the grid's own plane doesn't hide it. In an orthographic view, nothing does.
    bool is_flat = ww_viewer.w == 0.0;
    if (!(share > 0.0) || (!is_flat && behind > 0.004 * distance(start, point))) return color;
    float fade = is_flat ? 1.0 : 1.0 - smoothstep(0.3 * reach, reach, distance(point, eye));
    float strength = max(0.07 * lines(at, span, spacing), 0.16 * lines(at, span, 10.0 * spacing));
    color = mix(color, vec3(dot(color, vec3(1.0)) > 1.5 ? -1.0 : 0.6), strength * fade);
    vec2 axes = clamp(1.2 - abs(at) / span, 0.0, 1.0) * 0.5 * fade;
    return mix(mix(color, 0.1 + 0.7 * first, axes.y), 0.1 + 0.7 * second, axes.x);
}

void main() {
    vec3 color = clamp(texture(picture, uv).rgb, 0.0, 1.0);
#ifdef GRID
    color = with_grid(color);
#endif
#ifdef OUTLINE
    vec2 step = width / vec2(textureSize(mask, 0));
    float around = texture(mask, uv + step * vec2(1.0, 0.4)).r
        + texture(mask, uv + step * vec2(-0.4, 1.0)).r
        + texture(mask, uv + step * vec2(-1.0, -0.4)).r
        + texture(mask, uv + step * vec2(0.4, -1.0)).r;
    color = mix(color, vec3(1.0, 0.36, 0.03), min(around, 1.0) * (1.0 - texture(mask, uv).r));
#endif
    pixel = vec4(color, 1.0);
}
"""


class Outputs(NamedTuple):
    """What a renderer expects of a pipeline."""

    screen: Any


class Dressed:
    """A pipeline, with what the editor adds to its picture."""

    def __init__(self, pipeline: Callable[[Frame], Any]) -> None:
        self.pipeline = pipeline
        self.floor: int | None = 1  # the axis that the grid lies across, if there is a grid
        self.distance = 10.0  # from the eye to what it looks at
        self.outline = 0.0  # its width in pixels

    @property
    def STREAMS(self) -> bool:
        """Whether the pipeline has a budget, which then holds in the editor too."""
        return streams(self.pipeline)

    def __call__(self, frame: Frame) -> Outputs:
        picture = getattr(run_pipeline(self.pipeline, frame), "screen", None)
        if not isinstance(picture, Texture) or (self.floor is None and not self.outline):
            return Outputs(picture)
        frame = frame.at("editor")
        first, second = (axis for axis in range(3) if axis != (self.floor or 0))
        uniforms: dict[str, Any] = {"picture": picture, "width": self.outline}
        macros = ""
        if self.floor is not None:
            solid = frame.target(colors=(), depth=True)
            frame.draw_models(solid, _PLAIN, state=State(depth="write", color=False))
            axes = {"normal": self.floor, "first": first, "second": second}
            uniforms |= {name: Vec3(*(n == axis for n in range(3))) for name, axis in axes.items()}
            spacing = 10.0 ** math.floor(math.log10(self.distance / 5))
            uniforms |= {"spacing": spacing, "reach": 6 * self.distance}
            uniforms["depth"] = frame.depth(solid)
            macros += "#define GRID\n"
        if self.outline:
            mask = frame.target(colors=["color8"], clear=Color(0))
            chosen = Objects(tag=SELECTED)
            frame.draw_models(mask, _PLAIN, parts="all", objects=chosen, state=State(cull="none"))
            uniforms["mask"] = frame.color(mask)
            macros += "#define OUTLINE\n"
        return Outputs(frame.fullscreen(macros + _DRESS, uniforms))
