"""Sunlight scattered by air and haze, after Hillaire (2020). Lengths are in kilometres.

A brightness of 1 is that of a white matt surface in the sunlight above the air.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating[Any]]

ROWS, COLUMNS = 32, 24  # of a table, as sky_dome.glsl reads it
# A table's rows crowd at the horizon, and its columns towards the sun.
RISES = np.linspace(0, 1, ROWS) ** 2
BEARINGS = np.pi * np.linspace(0, 1, COLUMNS) ** 2

_EARTH, _TOP, _EYE = 6360.0, 6440.0, 0.2
_AIR, _AIR_HEIGHT = np.array([5.802e-3, 13.558e-3, 33.1e-3]), 8.0
_HAZE_HEIGHT, _HAZE_ALBEDO, _HAZE_ANISOTROPY = 1.2, 0.9, 0.76
# More ozone than there is, since three wavelengths would else give a grey or purple dusk.
_OZONE, _OZONE_SHELL = np.array([2.45e-3, 2.1e-3, 0.07e-3]), (15.0, 35.0)
_GROUND_ALBEDO = 0.2
_STEPS = 20
_SUN_RISES = np.sin(np.radians(np.r_[-20:10:1.5, 10:91:10]))


def sunlight(height: Any, rise: Any, haze: float) -> Numbers:
    """The (..., 3) share that reaches a height, given the sine of the sun's elevation there."""
    radius = _EARTH + np.asarray(height, float)
    air = _column(radius, rise, _AIR_HEIGHT)[..., None] * _AIR
    dust = _column(radius, rise, _HAZE_HEIGHT)[..., None] * _dustiness(haze)
    inner, outer = (_chord(radius, rise, _EARTH + each) for each in _OZONE_SHELL)
    return np.exp(-air - dust - (outer - inner)[..., None] * _OZONE)


@functools.lru_cache(maxsize=16)
def sky_table(elevation: float, haze: float) -> Numbers:
    """The (ROWS, COLUMNS, 3) brightness of a clear sky, for a sun so many degrees up."""
    sun = np.radians(elevation)
    cosine, sun_rises, heights, shares = _rays(_EYE, RISES, BEARINGS, sun, haze)
    air, dust = _scattering(heights, haze)
    g = _HAZE_ANISOTROPY
    lobe = (1 - g * g) / (1 + g * g - 2 * g * cosine) ** 1.5 / 4
    once = air * (3 / 16 * (1 + cosine**2))[..., None] + dust * lobe[..., None]
    again = np.stack([np.interp(sun_rises, _SUN_RISES, each) for each in _rescattered(haze)], -1)
    light = once * sunlight(heights, sun_rises, haze) + (air + dust) * np.exp(again)
    return (light * shares).sum(axis=2).astype(np.float32)


def _dustiness(haze: float) -> float:
    return 0.004 + 0.2 * haze * haze


def _column(radius: Numbers, rise: Any, scale: float) -> Numbers:
    """How much of a gas lies along a ray, as a length at sea level: Chapman's function."""
    x = radius / scale
    slant = np.sqrt(x / 2) * np.abs(rise)
    upwards = np.sqrt(2 * x) / (slant + np.sqrt(slant**2 + 4 / np.pi)) * np.exp(_EARTH / scale - x)
    lowest = x * np.sqrt(np.maximum(1 - np.square(rise), 1e-6))
    through = np.sqrt(2 * np.pi * lowest) * np.exp(np.minimum(_EARTH / scale - lowest, 30))
    return scale * np.where(np.asarray(rise) < 0, through - upwards, upwards)


def _chord(radius: Any, rise: Any, sphere: float) -> Numbers:
    """How much of a ray lies inside a sphere round the Earth's middle."""
    along = -radius * rise
    half = np.sqrt(np.maximum(sphere**2 - radius**2 + along**2, 0))
    return np.maximum(along + half, 0) - np.maximum(along - half, 0)


def _scattering(heights: Numbers, haze: float) -> tuple[Numbers, Numbers]:
    dust = np.exp(-heights / _HAZE_HEIGHT) * _dustiness(haze) * _HAZE_ALBEDO
    return np.exp(-heights / _AIR_HEIGHT)[..., None] * _AIR, dust[..., None]


def _rays(
    height: float, rises: Numbers, bearings: Numbers, sun: Any, haze: float
) -> tuple[Numbers, Numbers, Numbers, Numbers]:
    """For (rise, bearing, step): the cosine to the sun, the sun's rise there, and the height.

    Last is each step's length, times the share of its light that gets back to the start.
    """
    rise, start = rises[:, None, None], _EARTH + height
    land = _chord(start, rise, _EARTH)
    length = np.where(land > 0, -start * rise - land / 2, _chord(start, rise, _TOP))
    ends = length * np.linspace(0, 1, _STEPS + 1) ** 3
    middles, lengths = (ends[..., 1:] + ends[..., :-1]) / 2, np.diff(ends)
    radii = np.sqrt(start**2 + middles * (middles + 2 * start * rise))
    heights = radii - _EARTH
    level = np.sqrt(1 - rise**2) * np.cos(bearings)[:, None]
    cosine = rise * np.sin(sun) + level * np.cos(sun)
    air, dust = _scattering(heights, haze)
    in_ozone = (heights > _OZONE_SHELL[0]) & (heights < _OZONE_SHELL[1])
    loss = air + dust / _HAZE_ALBEDO + in_ozone[..., None] * _OZONE
    depths = loss * lengths[..., None]
    shares = np.exp(depths - depths.cumsum(axis=2)) * -np.expm1(-depths) / loss
    return cosine, (start * np.sin(sun) + middles * cosine) / radii, heights, shares


@functools.lru_cache(maxsize=4)
def _rescattered(haze: float) -> Numbers:
    """The (3, suns) logarithm of the mean brightness all round a point in the middle of the air."""
    rises, bearings = np.linspace(-0.96, 0.96, 25), np.pi * np.array([1, 3, 5]) / 6
    sun = np.arcsin(_SUN_RISES)[:, None, None, None]
    _, sun_rises, heights, shares = _rays(5.0, rises, bearings, sun, haze)
    caught = np.add(*_scattering(heights, haze)) * shares
    once = (caught * sunlight(heights, sun_rises, haze)).sum(axis=3).mean(axis=(1, 2)) / 4
    ground = _GROUND_ALBEDO / 2 * sunlight(0, _SUN_RISES, haze) * _SUN_RISES.clip(0)[:, None]
    return np.log((once + ground) / (1 - caught.sum(axis=2).mean(axis=(0, 1))) + 1e-14).T
