"""A sum of Gerstner waves, the same on arrays and in shaders."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

COUNT, GRAVITY = 16, 9.81
BREEZE = 4.0  # m/s, in which waves have the height that was asked for
_LONGEST, _SHORTEST = 1.5, 0.16  # as shares of the wavelength
_GOLDEN = (math.sqrt(5) - 1) / 2

# `Waves.moved` is its twin. Each wave's crests wander and swell in groups, so no pattern repeats.
WAVES_GLSL = f"""
uniform vec4 waves[{COUNT}];  // its way, radians a metre, and amplitude
uniform vec2 wave_phases[{COUNT}];  // its own, and its groups'
uniform float choppiness;
uniform int wave_count;  // not a constant, or the loop would be unrolled and slow to compile

struct Swell {{
    vec3 offset;
    vec2 slope;
    float squeeze;  // how far the surface is crowded together, as on a crest
    float lost;  // the variance of the slopes that were left out
}};

// Waves that are too short for samples `apart` metres apart are left out.
Swell swell_at(vec2 rest, float apart) {{
    Swell sum = Swell(vec3(0.0), vec2(0.0), 0.0, 0.0);
    int i = 0;
    do {{
        vec2 way = waves[i].xy, aside = vec2(-way.y, way.x);
        float k = waves[i].z, kept = 1.0 - smoothstep(0.9, 2.2, k * apart);
        float along = k * dot(way, rest), across = k * dot(aside, rest);
        float group = 0.17 * across + 0.07 * along + wave_phases[i].y;
        float size = waves[i].w * kept * (1.0 + 0.5 * sin(0.61 * group - 0.13 * along));
        float phase = along + wave_phases[i].x + 1.4 * sin(group);
        float rise = size * sin(phase), lean = size * cos(phase);
        sum.offset += vec3(way.x * lean * choppiness, rise, way.y * lean * choppiness);
        sum.slope += k * lean * (way + 1.4 * cos(group) * (0.17 * aside + 0.07 * way));
        sum.squeeze += k * rise * choppiness;
        sum.lost += 0.5 * k * k * waves[i].w * waves[i].w * (1.0 - kept * kept);
    }} while (++i < wave_count);
    return sum;
}}
"""


class Waves(NamedTuple):
    """They lie in the world's space, so waters that are alike join with no seam."""

    table: Doubles  # (COUNT, 4), as `waves`
    choppiness: float  # how far the water moves sideways, for each metre up and down

    @property
    def reach(self) -> float:
        """The farthest that any point moves."""
        return 1.5 * float(self.table[:, 3].sum())

    @property
    def height(self) -> float:
        """From trough to crest of the larger ones."""
        return math.sqrt(8 * float((self.table[:, 3] ** 2).sum()))

    def phases(self, time: float) -> Doubles:
        """(COUNT, 2), as `wave_phases`. They wrap where the surface is the same again."""
        rates, seeds = np.sqrt(GRAVITY * self.table[:, 2]), np.arange(COUNT) ** 2 * 2.4
        own, group = seeds - rates * time, 1.7 * seeds - 0.035 * rates * time
        return np.stack([own % math.tau, group % (100 * math.tau)], axis=1)

    def uniforms(self, time: float) -> dict[str, Any]:
        """Those of `WAVES_GLSL`."""
        return {
            "waves": [tuple(each) for each in self.table.tolist()],
            "wave_phases": [tuple(each) for each in self.phases(time).tolist()],
            "wave_count": COUNT,
            "choppiness": self.choppiness,
        }

    def moved(self, rest: Doubles, phases: Doubles) -> Doubles:
        """(n, 3): how far the water that rests at (n, 2) points has moved."""
        (east, south, k, amplitude), x, z = self.table.T, rest[:, :1], rest[:, 1:]
        along, across = k * (east * x + south * z), k * (east * z - south * x)
        group = 0.17 * across + 0.07 * along + phases[:, 1]
        size = amplitude * (1 + 0.5 * np.sin(0.61 * group - 0.13 * along))
        phase = along + phases[:, 0] + 1.4 * np.sin(group)
        lean = size * np.cos(phase) * self.choppiness
        parts = lean * east, size * np.sin(phase), lean * south
        return np.stack([each.sum(axis=1) for each in parts], axis=1)

    def over(self, points: Doubles, time: float) -> tuple[Doubles, Doubles, Doubles]:
        """The surface's rise, its normal and its water's velocity, above (n, 2) points."""
        phases, rest, small = self.phases(time), points, 1e-3
        for _ in range(4):  # finds which water has moved there
            rest = points - self.moved(rest, phases)[:, ::2]
        steps = small * np.array([[[0, 0, 0]], [[1, 0, 0]], [[0, 0, 1]]])
        moved = self.moved((rest + steps[..., ::2]).reshape(-1, 2), phases).reshape(3, -1, 3)
        here, (east, south) = moved[0], moved[1:] - moved[0] + steps[1:]
        normals = np.cross(south, east)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return here[:, 1], normals, (self.moved(rest, self.phases(time + small)) - here) / small


@functools.lru_cache(maxsize=64)
def waves_of(height: float, wavelength: float, heading: float) -> Waves:
    """`height` is from trough to crest of the larger ones, and `heading` is in radians."""
    numbers = np.arange(COUNT)
    shares = np.geomspace(_LONGEST, _SHORTEST, COUNT)
    spread = np.linspace(0.45, 1.35, COUNT)  # short waves stray farther from the wind
    angles = heading + spread * (2 * ((0.5 + numbers * _GOLDEN) % 1) - 1)
    k, amplitudes = math.tau / (wavelength * shares), np.minimum(shares, shares**-2.0) ** 1.15
    amplitudes *= height / math.sqrt(8 * (amplitudes**2).sum())  # four standard deviations
    steepness = math.sqrt(((k * amplitudes) ** 2).sum())
    table = np.stack([np.sin(angles), np.cos(angles), k, amplitudes], axis=1)
    return Waves(table, min(1.0, 0.22 / max(steepness, 1e-9)))  # or crests would fold over
