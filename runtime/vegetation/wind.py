"""A scene's wind: one field of gusts, the same on arrays and in shaders."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..world import Fixture

Floats = NDArray[np.float32]

# `Air.at` is its twin. `Air.uniforms` has what it declares.
WIND_GLSL = """
uniform vec4 ww_wind;  // the mean velocity, and how gusty it is
uniform vec3 ww_gusts;  // their waves per metre along X and Z, and per second

vec3 ww_wind_at(vec3 position, float time) {
    float along = dot(position.xz, ww_gusts.xy) - time * ww_gusts.z;
    float across = dot(position.xz, vec2(-ww_gusts.y, ww_gusts.x));
    float gust = 0.6 * sin(along + 1.7 * sin(0.6 * across)) + 0.4 * sin(2.3 * along + 1.1 * across);
    return ww_wind.xyz * (1.0 + ww_wind.w * gust);
}
"""


@dataclass(frozen=True)
class Wind:
    """What `scene.wind` hangs on its object. It blows along the object's +Z, times its scale."""

    speed: float = 4.0
    gustiness: float = 0.5  # the share by which the speed swings each way
    gust_size: float = 40.0  # in metres
    # The way that gusts travel. It is fixed, or turning the wind would sweep them across the land.
    drift: tuple[float, float] = (1.0, 0.0)


class Air(NamedTuple):
    """The wind at one moment, in the world's space."""

    velocity: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the mean, in m/s
    gustiness: float = 0.0
    gusts: tuple[float, float, float] = (0.0, 0.0, 0.0)  # as `ww_gusts`

    @property
    def is_calm(self) -> bool:
        """Whether nothing moves."""
        return not any(self.velocity)

    @property
    def fastest(self) -> float:
        """The speed of the strongest gust."""
        return glm.length(glm.vec3(self.velocity)) * (1 + self.gustiness)

    @property
    def uniforms(self) -> dict[str, Any]:
        """Those of `WIND_GLSL`."""
        return {"ww_wind": (*self.velocity, self.gustiness), "ww_gusts": self.gusts}

    def at(self, points: Floats, time: float) -> Floats:
        """The (n, 3) velocities at (n, 3) points."""
        (east, south, rate), x, z = self.gusts, points[:, 0], points[:, 2]
        along, across = x * east + z * south - time * rate, z * east - x * south
        gust = 0.6 * np.sin(along + 1.7 * np.sin(0.6 * across))
        gust += 0.4 * np.sin(2.3 * along + 1.1 * across)
        return np.outer(1 + self.gustiness * gust, self.velocity).astype(np.float32)


CALM = Air()


def air_of(fixtures: Iterable[Fixture[Any]]) -> Air:
    """By the first wind that shows among a view's fixtures. With none it is calm."""
    for wind, pose, *_ in fixtures:
        if isinstance(wind, Wind):
            x, y, z = glm.vec3(pose[2]) * wind.speed
            waves = 2 * np.pi / wind.gust_size
            gusts = wind.drift[0] * waves, wind.drift[1] * waves, wind.speed * waves
            return Air((x, y, z), wind.gustiness, gusts)
    return CALM
