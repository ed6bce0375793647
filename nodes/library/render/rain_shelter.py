"""Where rain reaches, as a shadow map along its fall, and what it does to surfaces there."""

from typing import Any

from pyglm import glm

from ....runtime.render import Frame, State, Viewport
from ....runtime.sky import Weather
from .depth import DEPTH_ONLY
from .shader_files import shader_files

WET = shader_files("rain_wet")
FALL_SPEED = 9.0  # m/s
_HALF_WIDTH, _HALF_DEPTH = 48.0, 200.0  # in metres, round the camera
_SIDES = {"low": 256, "medium": 512, "high": 1024}


def rain_velocity(weather: Weather) -> glm.vec3:
    """Drops go with the scene's mean wind."""
    x, z = weather.wind
    return glm.vec3(x, -FALL_SPEED, z)


def shelter_uniforms(frame: Frame, weather: Weather) -> dict[str, Any]:
    """The map is drawn once in a picture. Mirrors use that of the camera that sees them."""
    maps = frame.notes.setdefault("shelter", {})
    key = frame.stage if frame.stage.nesting and None not in maps else None
    if key not in maps:
        maps[key] = _drawn(frame, rain_velocity(weather))
    return maps[key]


def _drawn(frame: Frame, fall: glm.vec3) -> dict[str, Any]:
    side = _SIDES[frame.quality]
    turn, texel = glm.lookAt(glm.vec3(), fall, glm.vec3(0, 0, 1)), 2 * _HALF_WIDTH / side
    middle = glm.floor(glm.vec3(turn * frame.stage.eye) / texel) * texel  # so that edges stay put
    box = glm.scale(1 / glm.vec3(_HALF_WIDTH, _HALF_WIDTH, -_HALF_DEPTH))
    matrix = glm.mat4(box * glm.translate(-middle) * turn)
    roofs = frame.shadow_map((side, side), [Viewport(matrix, (0, 0, side, side))])
    state = State(depth="write", cull="none", color=False, clamp=True)
    frame.draw_models(roofs, DEPTH_ONLY, state=state)
    to_map = glm.translate(glm.vec3(0.5)) * glm.scale(glm.vec3(0.5)) * matrix
    return {"roofs": roofs, "to_roofs": to_map, "roof_texel": texel}
