"""The environment and the suns in spherical harmonics, for objects with radiance transfer."""

import logging
import math

import numpy as np
from pyglm import glm

from ....runtime.assets.model import Floats
from ....runtime.baked.harmonics import MATT, SCALES, as_forms, basis
from ....runtime.baked.transfer import DISTANT_LIGHT, Transferring
from ....runtime.render import Frame
from ....runtime.sky import Weather, weather_of
from .environment import Environment
from .sky_dome import horizon_uniforms


def offer_distant_light(frame: Frame, environment: Environment | None) -> None:
    """For the draws that follow. It does nothing in a scene with no radiance transfer."""
    stage = frame.stage
    if not (stage._shelf.has_baked_light and stage.fixtures(Transferring)):
        return
    forms = np.concatenate([_surroundings(frame, environment or Environment()), _suns(frame)])
    if (key := (DISTANT_LIGHT, forms.tobytes())) not in frame.notes:
        frame.notes[key] = frame.upload(forms.reshape(1, -1, 4), format="color32")
    stage._drawing.offered[DISTANT_LIGHT] = frame.notes[key]


def check_distant_light(frame: Frame, environment: Environment | None) -> None:
    """Warns, once, if a G-buffer has been drawn in other light than it is now lit with."""
    offered = frame.stage._drawing.offered
    recorded = offered.get(DISTANT_LIGHT)
    offer_distant_light(frame, environment)
    if offered.get(DISTANT_LIGHT) is not recorded:
        frame.keep(("unwired environment", frame.name), lambda: _warn(frame.name))


def _warn(node: str) -> None:
    message = "node %r: radiance transfer needs its environment. Wire that to render.gbuffer too"
    logging.getLogger("wirework").warning(message, node)


def _surroundings(frame: Frame, environment: Environment) -> Floats:
    if environment._harmonics is not None:
        angle = math.radians(environment.rotation)
        turn = np.array(glm.rotate(angle, glm.vec3(0, 1, 0)).to_list(), np.float32).T
        forms = as_forms(environment._harmonics * environment.intensity)
        return (turn @ forms @ turn.T).astype(np.float32)
    # What a matt surface takes of these is a constant and a slope, which is all that they are.
    sky, ground = frame.stage._shining.sky, frame.stage._shining.ground
    matt = np.zeros((9, 3), np.float32)
    matt[0], matt[1] = (sky + ground) / 2, (sky - ground) / 2
    if weather := weather_of(frame.stage.fixtures(Weather)):
        x, z = horizon_uniforms(weather.light)["bearing"]
        matt[2:4] = np.outer([z, x], weather.light.leaning)
    return as_forms(matt * environment.intensity / (SCALES * MATT)[:, None])


def _suns(frame: Frame) -> Floats:
    suns = frame.stage.all_lights[frame.stage.all_lights["kind"] == 0]
    return as_forms(np.pi * basis(-suns["direction"]).T @ suns["color"])
