"""Where the sun, the moon and the stars stand. Hours are solar: the sun is highest at 12."""

import math
from typing import NamedTuple

from pyglm import glm

_TILT = math.radians(23.44)
_EQUINOX, _YEAR = 80, 365.25  # days


class Heavens(NamedTuple):
    """Unit vectors in the world, towards each."""

    sun: glm.vec3
    moon: glm.vec3
    stars: glm.mat3  # from the world to axes that turn with them, whose Y is the pole


def heavens(hour: float, day: float, latitude: float, north: float, moon: float) -> Heavens:
    """Both go round in circles on the ecliptic, and the moon is a share of a turn ahead."""
    season = math.tau * (day - _EQUINOX) / _YEAR
    sun = _on_ecliptic(season)
    meridian = math.atan2(sun.x, sun.z) + math.tau * (hour - 12) / 24
    to_world = glm.mat3(
        glm.rotate(math.radians(north), glm.vec3(0, 1, 0))
        * glm.rotate(math.radians(latitude - 90), glm.vec3(1, 0, 0))
        * glm.rotate(-meridian, glm.vec3(0, 1, 0))
    )
    to_moon = _on_ecliptic(season + math.tau * moon)
    return Heavens(glm.vec3(to_world * sun), glm.vec3(to_world * to_moon), glm.transpose(to_world))


def _on_ecliptic(angle: float) -> glm.vec3:
    across = math.sin(angle)
    return glm.vec3(across * math.cos(_TILT), across * math.sin(_TILT), math.cos(angle))
