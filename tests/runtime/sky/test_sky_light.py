"""The sun's path, the air, and the light that they give."""

import math

import numpy as np
import pytest
from pyglm import glm

from wirework.runtime.sky import Weather
from wirework.runtime.sky.atmosphere import sky_table, sunlight
from wirework.runtime.sky.orbits import heavens


def light(**values):
    return Weather(**values).at(0).light


@pytest.mark.parametrize("latitude", [-35, 0, 52, 90])
@pytest.mark.parametrize(("day", "declination"), [(80, 0), (171.3, 23.44), (353.9, -23.44)])
def test_the_sun_is_as_high_as_the_almanac_has_it(latitude, day, declination):
    phi, delta = math.radians(latitude), math.radians(declination)
    for hour in (0, 7, 12, 16.5):
        turn = math.cos(math.radians(15 * (hour - 12)))
        rise = math.sin(phi) * math.sin(delta) + math.cos(phi) * math.cos(delta) * turn
        assert heavens(hour, day, latitude, 0, 0.5).sun.y == pytest.approx(rise, abs=2e-3)


def test_it_rises_in_the_east_and_a_full_moon_is_opposite():
    sun, moon, _ = heavens(6, 80, 45, 0, 0.5)
    assert [*sun, *moon] == pytest.approx([1, 0, 0, -1, 0, 0], abs=1e-5)
    assert heavens(12, 80, 45, 0, 0.5).sun.z > 0.7
    assert list(heavens(6, 80, 45, 90, 0.5).sun) == pytest.approx([0, 0, -1], abs=1e-5)
    evening = heavens(18.5, 80, 45, 0, 0.1)
    assert evening.sun.y < 0 < evening.moon.y


def test_blue_light_is_lost_as_in_kasten_and_youngs_air_mass():
    overhead = math.log(sunlight(0, 1.0, 0)[2])
    for degrees, mass in (30, 1.99), (10, 5.59), (5, 10.3):
        lost = math.log(sunlight(0, math.sin(math.radians(degrees)), 0)[2])
        assert lost / overhead == pytest.approx(mass, rel=0.08)


def test_noon_is_blue_sunset_red_and_night_dim_but_lit_by_the_moon():
    noon, sunset, night = (light(hour=hour, cover=0) for hour in (12, 18.5, 0))
    assert noon.above[2] > 2 * noon.above[0] and noon.direct[0] < 1.5 * noon.direct[2]
    assert sunset.direct[0] > 5 * sunset.direct[2] and sunset.direct[0] < noon.direct[0]
    assert 0.01 < night.above[2] < noon.above[2] / 4
    assert glm.distance(night.way, night.moon) < 1e-5 and night.direct[2] > 0.1
    assert not light(hour=0, moon=0).direct.any()


def test_an_overcast_hides_the_sun_and_is_grey():
    clear, grey, wet = light(cover=0), light(cover=1), light(cover=0, rain=1)
    assert grey.direct[1] < 0.05 * clear.direct[1]
    assert grey.above[2] < 1.4 * grey.above[0] and wet.above[1] < 0.6 * grey.above[1]


def test_dusk_has_no_jump_and_makes_few_tables():
    sky_table.cache_clear()
    lights = [light(hour=hour) for hour in np.linspace(18.4, 19.8, 280)]
    colors = np.array([[*each.direct, *each.above, *each.cloud_direct] for each in lights])
    assert np.isfinite(colors).all() and colors.min() >= 0
    assert np.abs(np.diff(colors, axis=0)).max() < 0.1
    assert sky_table.cache_info().misses < 35
