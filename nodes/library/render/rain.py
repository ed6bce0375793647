"""The pass that draws falling rain, and its splashes."""

from typing import Annotated

from pyglm import glm

from ....runtime.render import Frame, Target
from ....runtime.sky import Weather, weather_of
from ... import InPlace, Range, node
from .air import SUBMERGED
from .rain_shelter import rain_velocity, shelter_uniforms
from .shader_files import shader_files

_WIDEST = 36  # as in rain.glsl
_CORNERS = shader_files("rain")
_STREAK = """
uniform sampler2DShadow roofs;
in vec2 corner;
in vec3 in_roofs;
flat in vec4 light;

void main() {
    float shape = (1.0 - abs(corner.x)) * (1.0 - corner.y * corner.y);
    pixel = light * shape * textureLod(roofs, in_roofs, 0.0) * vec4(1.5, 1.5, 1.5, 1.0);
}
"""
# Five droplets fly out of a low crown.
_SPLASH = """
in vec2 corner;
flat in vec4 light;
flat in vec2 age_and_chance;

void main() {
    vec2 at = vec2(corner.x, 0.5 + 0.5 * corner.y);
    float age = age_and_chance.x, off = length(at * vec2(1.0, 3.0)) - 0.15 - 0.6 * age;
    float shape = 0.6 * max(1.0 - 7.0 * abs(off), 0.0) * (1.0 - age);
    for (float i = -2.0; i < 2.5; i++) {
        float height = 0.4 + 0.5 * fract(age_and_chance.y * (7.3 + 3.1 * i));
        vec2 droplet = vec2(0.42 * i * age, 4.0 * height * age * (1.0 - 0.85 * age) * 0.85);
        shape += max(1.0 - 9.0 * distance(at, droplet), 0.0);
    }
    pixel = light * min(shape, 1.0) * (1.0 - age * age);
}
"""


@node("render.rain")
def rain(
    frame: Frame,
    target: Annotated[Target, InPlace("effect")],
    drops: Annotated[int, Range(0, 200_000), "Round the camera, in the heaviest rain."] = 20_000,
    splashes: Annotated[int, Range(0, 20_000), "At one moment, likewise."] = 1_500,
) -> Target:
    """Draws the rain of a `scene.sky`, wherever nothing shelters from it."""
    stage = frame.stage
    weather = weather_of(stage.fixtures(Weather))
    if not weather or not (strength := weather.rain) or frame.notes.get(SUBMERGED):
        return target
    shelter, velocity, time = shelter_uniforms(frame, weather), rain_velocity(weather), frame.time
    is_flat = stage.lens.projection != "perspective"
    uniforms = shelter | {
        "to_clip": stage.view_projection,
        "from_roofs": glm.inverse(shelter["to_roofs"]),
        "velocity": velocity,
        "fallen": tuple(each * time % _WIDEST for each in velocity),
        "time": time % 1000,
        "pixel_angle": 0.001 if is_flat else 2 / abs(stage.projection[1][1]) / target.size[1],
        "strength": strength,
    }
    share = strength**0.7 * (1 if frame.allows("medium") else 0.5)
    if not stage.nesting and (count := round(splashes * share)):
        frame.draw_quads(target, "#define SPLASHES\n" + _CORNERS, _SPLASH, uniforms, count)
    if count := round(drops * share):
        frame.draw_quads(target, _CORNERS, _STREAK, uniforms, count)
    return target
