"""Every colour that a sky gives its scene, at an exposure that follows the day as an eye does."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from pyglm import glm

from .atmosphere import BEARINGS, RISES, Numbers, sky_table, sunlight
from .orbits import heavens

CLOUD_HEIGHT, CIRRUS_HEIGHT = 2.5, 9.0  # in kilometres, for the sunlight that reaches them
_TABLE_STEP, _DARK = 0.5, -18.0  # in degrees of the sun's elevation
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_NOON_SKY = 0.062  # the mean brightness at which the exposure is 1
_ADAPTATION, _MOST_GAIN = 0.72, 2500.0
_SKY_GAIN = 1.8  # or a sky that shares a picture with sunlit ground looks dull
_GROUND = np.array([0.17, 0.16, 0.12])
_MOONLIGHT = np.array([0.13, 0.19, 0.32])
_NIGHT_ZENITH, _NIGHT_HORIZON = np.array([[0.0022, 0.0045, 0.013], [0.009, 0.016, 0.032]])
_LOWEST_LIGHT = 0.03  # the sine of its elevation: below that, shadows are all acne

# The share of a table's cells in what a level surface gets, and in how a wall's light leans.
_CELLS = np.outer(np.gradient(RISES), np.gradient(BEARINGS))
_ON_FLOOR = _CELLS * RISES[:, None] / (_CELLS * RISES[:, None]).sum()
_LEANING = _CELLS * np.outer(np.sqrt(1 - RISES**2), np.cos(BEARINGS)) / np.pi
# The horizon's colour is a sum of these curves, as in sky_horizon.glsl.
_NEAR = (1 + np.cos(BEARINGS)) / 2
_CURVES = np.stack([(1 - _NEAR) ** 2, 2 * _NEAR * (1 - _NEAR), _NEAR**2, _NEAR**16], axis=1)
_FIT = np.linalg.pinv(_CURVES)
_HORIZON_ROW = 4


@dataclass(frozen=True, eq=False, kw_only=True)
class SkyLight:
    """Colours are linear arrays of 3, as bright as the white matt surface that they would light.

    Attributes:
        sun: A unit vector in the world towards it, as are `moon` and the `way`s.
        stars: From the world to axes that turn with them, whose Y is the pole.
        way: Towards the light that casts shadows, whose colour is `direct`.
        above: The ambient light on a floor. `below` is that on a ceiling.
        leaning: What a wall that faces the sun's bearing gets more than their mean.
        table: The sky behind the clouds, of any size. Rows go by the root of a direction's Y, and
            columns by the root of its angle round from the sun, each from 0 to its most.
        horizon: (4, 3), the weights of (1-n)², 2n(1-n), n² and n¹⁶. Here n is 1 at the sun's
            bearing and 0 opposite, as a cosine goes.
        cloud_way: Towards what lights the clouds, which see the sun for longer than the land.
        deck: The underside of an overcast, which `overcast` of the sky is, from 0 to 1.
        fog_tint: Multiplies a colour that was chosen for a clear day.
    """

    sun: glm.vec3
    moon: glm.vec3
    stars: glm.mat3
    way: glm.vec3
    direct: Numbers
    above: Numbers
    below: Numbers
    leaning: Numbers
    table: Numbers
    horizon: Numbers
    cloud_way: glm.vec3
    cloud_direct: Numbers
    cirrus_direct: Numbers
    cloud_ambient: Numbers
    deck: Numbers
    overcast: float
    sun_disc: Numbers
    moon_disc: Numbers
    moon_halo: Numbers
    starlight: float
    fog_tint: Numbers


@functools.lru_cache(maxsize=8)
def light_of(
    orbit: tuple[float, ...], haze: float, cover: float, rain: float, power: float, night: float
) -> SkyLight:
    """At the moment that `orbit` gives, as `heavens` takes it."""
    sun, moon, stars = heavens(*orbit)
    elevation = math.degrees(math.asin(max(-1, min(sun.y, 1))))
    table = _table_at(elevation, haze)
    mean = float(np.tensordot(_ON_FLOOR, table, 2) @ _LUMINANCE)
    gain = min((_NOON_SKY / min(mean + 1e-12, _NOON_SKY)) ** _ADAPTATION, _MOST_GAIN)
    heights = np.array([0.2, CLOUD_HEIGHT, CIRRUS_HEIGHT])
    power /= float(sunlight(0.2, 1.0, 0.3) @ _LUMINANCE)
    on_land, on_clouds, on_cirrus = sunlight(heights, sun.y, haze) * power
    sun_disc = on_land * gain
    on_land = on_land * gain**0.5 * _ramp(-1, 1.5, elevation)

    dusk = _ramp(-2, -10, elevation)
    lit_share = (1 - glm.dot(sun, moon)) / 2
    moonshine = lit_share * _ramp(-0.02, 0.2, moon.y) * night
    moonlight = _MOONLIGHT * moonshine
    glow = _NIGHT_ZENITH + (_NIGHT_HORIZON - _NIGHT_ZENITH) * np.exp(-5 * RISES)[:, None, None]
    table = _rolled_off(table * gain * _SKY_GAIN) * power
    table = table + glow * (night + 1.2 * moonshine) * _ramp(2, -6, elevation)

    clear = np.tensordot(_ON_FLOOR, table, 2)
    if elevation > -2:
        way, direct = sun, on_land
    else:
        way, direct = moon, moonlight * dusk
    if elevation > -7:
        lift = gain**0.78 * _ramp(-7, -4, elevation)
        cloud_way, on_clouds, on_cirrus = sun, on_clouds * lift, on_cirrus * lift
    else:
        cloud_way, on_clouds = moon, 0.55 * moonlight * _ramp(-7, -12, elevation)
        on_cirrus = on_clouds

    overcast = _ramp(0.55, 1, cover)
    daylight = 0.8 * clear + 0.17 * on_clouds * (0.12 + 0.88 * max(cloud_way.y, 0))
    deck = (0.4 * daylight + 0.6 * (daylight @ _LUMINANCE)) * (1 - 0.55 * rain)
    direct = direct * (1 - 0.97 * _ramp(0.7, 1, cover))
    cloud = _mixed(0.8 * clear + 0.14 * on_clouds, deck, overcast)
    above = _mixed(clear, cloud, cover)
    # Eyes see more by night than the sky's own brightness would show.
    above = above * (1 + 2.0 * dusk)
    horizon = _FIT @ _mixed(table[_HORIZON_ROW], 0.9 * deck, overcast)
    fog = (_CURVES @ horizon).T @ np.gradient(BEARINGS) / np.pi
    way = glm.normalize(glm.vec3(way.x, max(way.y, _LOWEST_LIGHT), way.z))
    return SkyLight(
        sun=sun,
        moon=moon,
        stars=stars,
        table=table.astype(np.float32),
        horizon=horizon,
        way=way,
        direct=direct,
        above=above,
        below=_GROUND * (above + direct * way.y * (1 - 0.7 * cover)),
        leaning=np.einsum("ij,ijk", _LEANING, table - clear) * (1 - overcast),
        cloud_way=cloud_way,
        cloud_direct=on_clouds,
        cirrus_direct=on_cirrus,
        cloud_ambient=clear,
        deck=deck,
        overcast=overcast,
        sun_disc=sun_disc,
        moon_disc=sunlight(0.2, max(moon.y, 0.02), haze) ** 0.5 * (0.3 + 1.2 * dusk),
        moon_halo=0.006 * moonlight * dusk,
        starlight=_ramp(-5, -14, elevation) * night,
        fog_tint=np.minimum(0.5 * (fog + above) / (0.5, 0.6, 0.75), 1),
    )


def _table_at(elevation: float, haze: float) -> Numbers:
    """Between the two nearest tables, so that a running hour seldom makes one, and never jumps."""
    step, share = divmod(max(elevation, _DARK) / _TABLE_STEP, 1)
    low, high = (sky_table(_TABLE_STEP * each, haze) for each in (step, step + 1))
    return _mixed(low, high, share)


def _rolled_off(table: Numbers) -> Numbers:
    """Keeps the colours round a low sun, which would else be far above white."""
    return table / (1 + 1.1 * table.max(axis=-1, keepdims=True))


def _ramp(start: float, end: float, value: float) -> float:
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def _mixed(one: Numbers, other: Numbers, share: float) -> Numbers:
    return one + (other - one) * share
