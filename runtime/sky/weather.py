"""The hour and the weather: game state, from which any moment follows with no work in a tick."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pyglm import glm

from ..vegetation.wind import Wind, air_of
from ..world import Fixture, Light, View, World
from .light import SkyLight, light_of

_ALOFT = 4.0  # how much faster than the wind on the ground the clouds go
_DRYING = 90.0  # seconds, from soaked to dry
_RAIN_COVER = 3.0  # a third of the heaviest rain needs a whole overcast


@dataclass(frozen=True)
class Weather:
    """What a `scene.sky` holds. Times are seconds since its level began.

    A view has it as it is at that moment: see `at`.
    """

    hour: float = 10.0  # at `hour_since`
    day_length: float = 0.0
    latitude: float = 45.0
    day: float = 105.0
    north: float = 0.0
    moon: float = 0.5
    haze: float = 0.3
    cover: float = 0.35  # once a change is over, as is `rain`
    rain: float = 0.0
    intensity: float = 2.0
    night: float = 1.0
    visibility: float = 8000.0
    drift: tuple[float, float] = (0.0, 0.0)  # of the clouds, in metres along X and Z
    wind: tuple[float, float] = (0.0, 0.0)  # in m/s, likewise. A view has it while things are wet
    hour_since: float = 0.0
    change_since: float = 0.0
    change_seconds: float = 0.0
    former_cover: float = 0.0
    former_rain: float = 0.0
    wet: float = 0.0  # how wet things were at `change_since`

    @property
    def orbit(self) -> tuple[float, float, float, float, float]:
        """The arguments of `heavens`."""
        return self.hour, self.day, self.latitude, self.north, self.moon

    @property
    def thickness(self) -> float:
        """The air's density, as a fog has one."""
        return 3 * (1 + 7 * self.rain) / self.visibility if self.visibility else 0.0

    @property
    def light(self) -> SkyLight:
        """Its colours, and where its sun and moon stand."""
        return light_of(self.orbit, self.haze, self.cover, self.rain, self.intensity, self.night)

    def hour_at(self, time: float) -> float:
        """From 0 up to 24."""
        passed = 24 * (time - self.hour_since) / self.day_length if self.day_length else 0
        return (self.hour + passed) % 24

    def asked_at(self, time: float) -> tuple[float, float]:
        """The cover and the rain, on their way to those that were last set."""
        if (since := max(time - self.change_since, 0)) >= self.change_seconds:
            return self.cover, self.rain
        share = since / self.change_seconds
        cover = self.former_cover + (self.cover - self.former_cover) * share
        return cover, self.former_rain + (self.rain - self.former_rain) * share

    def at(self, time: float) -> "Weather":
        """As it is then, standing still. Rain brings its own clouds."""
        cover, rain = self.asked_at(time)
        cover = cover + (1 - cover) * min(_RAIN_COVER * rain, 1)
        # What an easing rain has soaked dries no faster than what one that stopped at once has.
        wet = max(min(4 * rain, 1), self.wet - max(time - self.change_since, 0) / _DRYING)
        now = {"hour": self.hour_at(time), "cover": cover, "rain": rain, "wet": wet}
        return replace(self, **now, day_length=0.0, change_seconds=0.0)

    def _add_to(self, view: View, fixture: Fixture["Weather"], world: World) -> View:
        if next(each for each in view.fixtures if isinstance(each.data, Weather)) is not fixture:
            return view
        time = max(view.time - level_start(world), 0)
        now = self.at(time)
        # By the wind as the scene has it, since one that turned would sweep them across the sky.
        wind = next((each for each in world.fixtures.values() if isinstance(each, Wind)), None)
        if wind and (now.cover or now.wet):
            x, z = (each * wind.speed * _ALOFT * time for each in wind.drift)
            now = replace(now, drift=(self.drift[0] + x, self.drift[1] + z))
        if now.wet:
            east, _, south = air_of(view.fixtures).velocity
            now = replace(now, wind=(east, south))
        if now != self:
            fixtures = (
                each._replace(data=now) if each is fixture else each for each in view.fixtures
            )
            view = replace(view, fixtures=tuple(fixtures))
        return replace(view, lights=[*lights_of(now), *view.lights])


def level_start(world: Any) -> float:
    """The game's time at which a world's level began."""
    levels = getattr(world, "levels", None)
    return levels.state.since / levels._game.clock.rate if levels else 0.0


def lights_of(weather: Weather) -> list[tuple[Light, Any]]:
    """The sun or the moon, and the ambient light, as a view has them."""
    light, pose = weather.light, np.eye(4, dtype=np.float32)
    turn = glm.quatLookAt(
        -light.way, glm.vec3(0, 1, 0) if light.way.y < 0.99 else glm.vec3(0, 0, 1)
    )
    pose[:3, :3] = np.transpose(glm.mat3_cast(turn).to_list())
    direct, above, below = (
        tuple(each.tolist()) for each in (light.direct, light.above, light.below)
    )
    return [(Light("sun", direct), pose), (Light("ambient", above, ground=below), pose)]


def weather_of(fixtures: Iterable[Fixture[Any]]) -> Weather | None:
    """That of the first sky that shows among a view's fixtures."""
    return next((each.data for each in fixtures if isinstance(each.data, Weather)), None)


def rain_of(fixtures: Iterable[Fixture[Any]]) -> float:
    """How hard it rains in a view, from 0 to 1."""
    weather = weather_of(fixtures)
    return weather.rain if weather else 0.0
