"""The pass that fills in what lies behind everything."""

import math
from typing import Annotated, Any

from pyglm import glm

from ....runtime.render import Frame, State, Target
from ....runtime.sky import Weather, weather_of
from ... import Color, InPlace, Range, Unit, node
from ...lighting import Environment
from .shader_files import shader_files
from .sky_dome import draw_sky

DAYLIGHT = Color(0.13, 0.26, 0.56, 1.0)
GRADIENT = shader_files("sky")
PANORAMA = "#define WW_PANORAMA\n" + shader_files("panorama", "sky")


@node("render.sky")
def sky(
    frame: Frame,
    target: Annotated[Target, InPlace("sky")],
    environment: Annotated[Environment | None, "If it has a file, that is shown."] = None,
    blur: Annotated[float, Range(0, 1), "How far the file is out of focus."] = 0.0,
    color: Annotated[Color, "Overhead."] = DAYLIGHT,
    horizon: Annotated[Color | None, "By default, `color`."] = None,
    ground: Annotated[Color | None, "Below the horizon. By default, `color`."] = None,
    dip: Annotated[float, Range(-90, 90), Unit("°"), "How far below level the horizon is."] = 0.0,
) -> Target:
    """Shows the environment's file, the `scene.sky` or a gradient, where nothing is drawn."""
    lens = frame.stage.projection
    # An orthographic camera's rays are parallel, and would all meet the sky at one point.
    zoom = 1 if lens[2][3] else 2 / lens[1][1]
    spread = glm.mat3(1 / (lens[0][0] * zoom), 0, 0, 0, 1 / (lens[1][1] * zoom), 0, 0, 0, -1)
    uniforms: dict[str, Any] = {"rays": glm.transpose(glm.mat3(frame.stage.view)) * spread}
    if environment and environment.maps:
        shader = PANORAMA
        uniforms |= environment.uniforms() | {"blur": blur}
    elif weather := weather_of(frame.stage.fixtures(Weather)):
        draw_sky(frame, target, weather, uniforms["rays"])
        return target
    else:
        shader, level = GRADIENT, -math.sin(math.radians(dip))
        horizon, ground = (color if each is None else each for each in (horizon, ground))
        uniforms |= {"color": color, "horizon": horizon, "ground": ground, "level": level}
    frame.fill(target, shader, uniforms, state=State(depth="test"))
    return target
