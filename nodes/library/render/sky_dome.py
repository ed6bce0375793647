"""Draws a `scene.sky`: behind the picture, and on the small maps that surfaces mirror."""

import dataclasses
from typing import Any

import numpy as np
from pyglm import glm

from ....runtime.render import Frame, State, Target, Texture
from ....runtime.sky import SkyLight, Weather
from . import sky_clouds as clouds
from .shader_files import shader_files

HORIZON = shader_files("sky_horizon")
MAP_SIDE = 128
# The steps through the clouds, and the most rows of pixels that they are drawn with.
_EFFORT = {"low": (6, 180), "medium": (8, 270), "high": (12, 360)}
_DOME = (HORIZON + shader_files("sky_dome")).replace("$", "")
_BODIES = shader_files("sky_bodies")
_SEEN = """
uniform mat3 rays;

void main() {
    pixel = dome(normalize(rays * vec3(2.0 * uv - 1.0, 1.0)), stagger());
}
"""
_AVERAGED = """
uniform sampler2D dome;

void main() {
    pixel = textureLod(dome, uv + 0.5 / vec2(textureSize(dome, 0)), 0.0);
}
"""
# The upper half of the sky fills a circle, stereographically. Its horizon goes on outside that.
_ALL_ROUND = """
void main() {
    vec2 flat_way = (2.0 * uv - 1.0) / 0.98;
    flat_way /= max(length(flat_way) / 0.999, 1.0);
    float square = dot(flat_way, flat_way);
    pixel = dome(vec3(2.0 * flat_way, 1.0 - square).xzy / (1.0 + square), stagger());
}
"""
# Side by side: that map, and the same as a rougher surface mirrors it.
_SHARP_AND_SOFT = """
uniform sampler2D dome;

void main() {
    vec2 at = vec2(fract(2.0 * uv.x), uv.y) + 0.5 / vec2(textureSize(dome, 0));
    pixel = textureLod(dome, at, 0.0);
    if (uv.x < 0.5) return;
    for (float i = 0.5; i < 23.0; i++) {
        vec2 tap = 0.09 * vec2(cos(2.39996 * i), sin(2.39996 * i)) * i / 23.0;
        pixel += textureLod(dome, at + tap, 0.0);
    }
    pixel /= 24.0;
}
"""


def draw_sky(frame: Frame, target: Target, weather: Weather, rays: glm.mat3) -> None:
    """Fills what has no depth. Only the sun, the moon and the stars are worked out at full size."""
    light, (steps, rows) = weather.light, _EFFORT[frame.quality]
    height = target.size[1]
    size = frame.scaled(min((rows if weather.cover else 180) / height, 1), target.size)
    uniforms = _dome_uniforms(frame, weather, frame.stage.eye) | {"rays": rays, "steps": steps}
    dome = frame.fullscreen(_DOME + _SEEN, uniforms, size=size)
    if weather.cover:
        dome = frame.fullscreen(_AVERAGED, {"dome": dome}, size=size)
    uniforms |= {
        "dome": dome,
        "to_sun": light.sun,
        "sun_disc": rgb(light.sun_disc),
        "moon_disc": rgb(light.moon_disc),
        "pixel_angle": 2 * glm.length(glm.vec3(rays[1])) / height,
    }
    frame.fill(target, _BODIES, uniforms, state=State(depth="test"))


def sky_maps(frame: Frame, weather: Weather) -> Texture:
    """Made again only when the hour, the weather or the clouds have moved by a step.

    They are of the step's own moment, so a picture doesn't depend on those before it.
    """
    stepped = dataclasses.replace(
        weather,
        hour=_stepped(weather.hour, 1 / 60),
        cover=_stepped(weather.cover, 1 / 100),
        rain=_stepped(weather.rain, 1 / 50),
        wet=0.0,
        wind=(0.0, 0.0),
        drift=(_stepped(weather.drift[0], 20), _stepped(weather.drift[1], 20)),
    )
    kept = frame.keep("sky maps", dict[Weather, Texture])
    if stepped not in kept:
        kept.clear()
        uniforms = _dome_uniforms(frame, stepped, glm.vec3()) | {"steps": 8}
        dome = frame.fullscreen(_DOME + _ALL_ROUND, uniforms, size=(MAP_SIDE, MAP_SIDE))
        size = 2 * MAP_SIDE, MAP_SIDE
        kept[stepped] = frame.fullscreen(_SHARP_AND_SOFT, {"dome": dome}, size=size)
    return kept[stepped]


def horizon_uniforms(light: SkyLight) -> dict[str, Any]:
    """Those of `HORIZON`."""
    bearing = glm.vec2(light.sun.x + 1e-6, light.sun.z)
    return {"horizon": [rgb(each) for each in light.horizon], "bearing": glm.normalize(bearing)}


def cloud_place(weather: Weather, point: glm.vec3) -> tuple[float, float]:
    """Where a point lies in the clouds' image. The wisps repeat only after 8 periods."""
    x, z = point.x - weather.drift[0], point.z - weather.drift[1]
    return x / clouds.PERIOD % 8, z / clouds.PERIOD % 8


def rgb(color: Any) -> tuple[float, ...]:
    """An array as a uniform."""
    return tuple(np.asarray(color).tolist())


def _dome_uniforms(frame: Frame, weather: Weather, eye: glm.vec3) -> dict[str, Any]:
    light = weather.light
    colors = "cloud_direct", "cirrus_direct", "cloud_ambient", "deck"
    return {
        **horizon_uniforms(light),
        **{name: rgb(getattr(light, name)) for name in colors},
        "table": frame.upload(light.table),
        "shapes": frame.sampler(clouds.shapes()),
        "billows": frame.sampler(clouds.billows()) if weather.cover else None,
        "cloud_way": light.cloud_way,
        "ground": rgb(light.below),
        "to_moon": light.moon,
        "moon_halo": rgb(light.moon_halo),
        "to_stars": light.stars,
        "starlight": light.starlight,
        "place": cloud_place(weather, eye),
        "cover": weather.cover,
        "overcast": light.overcast,
        "thickness": 0.018 + 0.05 * weather.haze + 0.09 * weather.rain,
    }


def _stepped(value: float, step: float) -> float:
    return round(value / step) * step
