"""Turns the program's raw light and depth into the picture on the screen.

Generated from graphs/post.graph.toml.
Edit the graph, not this file.
"""

from typing import NamedTuple

from wirework.nodes.library.render.authored import glsl
from wirework.nodes.library.render.bloom import bloom as render_bloom
from wirework.nodes.library.render.fxaa import fxaa
from wirework.nodes.library.render.tone import tone_map
from wirework.runtime import Frame, Graph, name_nodes
from wirework.runtime.render import Depth, Texture

INK_SHADER = """\
uniform sampler2D color, depth;
uniform vec2 resolution;
uniform float jump = 0.02;  // 0.001..0.5 What share of the distance makes an edge.
uniform vec4 line = vec4(0.1, 0.16, 0.3, 1.0);

// Across a flat surface this changes evenly, so only an edge bends it.
float nearness(float x, float y) {
    return 1.0 / metres_at(texture(depth, uv + vec2(x, y) / resolution).r);
}

void main() {
    float here = nearness(0, 0);
    float around = nearness(1, 0) + nearness(-1, 0) + nearness(0, 1) + nearness(0, -1);
    pixel = texture(color, uv) + line * smoothstep(jump, 2.0 * jump, 4.0 - around / here);
}
"""
FOG_SHADER = """\
uniform sampler2D color, depth;
uniform float time;
uniform float thickness = 0.3;  // 0..2 How much light a metre of it takes, at the ground.
uniform float height = 0.45;  // 0.05..5 In how many metres it thins to a third.
uniform vec4 tint = vec4(0.035, 0.05, 0.13, 1.0);

void main() {
    vec3 point = world_at(uv, texture(depth, uv).r);
    float far = distance(point, eye);
    // The density falls off exponentially, so its mean along the ray has a closed form.
    float low = max(min(point.y, eye.y), 0.0) / height, rise = abs(point.y - eye.y) / height + 1e-3;
    float mean = exp(-low) * (1.0 - exp(-rise)) / rise;
    float drift = 1.0 + 0.3 * sin(0.5 * point.x + 0.4 * time) * sin(0.4 * point.z - 0.3 * time);
    float haze = 0.012 * min(far, 90.0) * exp(-0.09 * max(point.y, 0.0));
    float depth_of_mist = mean * far * mix(1.0, drift, exp(-far / 30.0)) + 6.0 * haze * haze;
    pixel = mix(tint, texture(color, uv), exp(-thickness * depth_of_mist));
}
"""


class Outputs(NamedTuple):
    screen: Texture


class Post(Graph):
    SOURCE = "graphs/post.graph.toml"

    def __call__(
        self,
        frame: Frame,
        *,
        color: Texture,
        depth: Depth,
        mist: float = 0.3,
    ) -> Outputs:
        """color: Linear light, which may be far above 1.
        mist: How thick the mist is at the ground.
        """
        try:
            # A pale line wherever something stands in front of something else.
            ink = glsl(frame.at("ink"), shader=INK_SHADER, color=color, depth=depth)
            # Mist that lies on the ground, and thins with height.
            fog = glsl(
                frame.at("fog"),
                shader=FOG_SHADER,
                color=ink,
                depth=depth,
                thickness=mist,
            )
            del ink
            bloom = render_bloom(frame.at("bloom"), color=fog, strength=0.9, spread=0.6)
            del fog
            tone = tone_map(frame.at("tone"), color=bloom, exposure=1.5, curve="aces")
            del bloom
            smooth = fxaa(frame.at("smooth"), color=tone)
            return Outputs(smooth)
        except Exception as error:
            name_nodes(error)
            raise
