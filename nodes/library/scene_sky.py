"""A scene's sky. The nodes in sky.py read and change its hour and weather."""

from dataclasses import replace
from typing import Annotated

from ...runtime.places import Place
from ...runtime.sky import Weather
from ...runtime.world import GameObject
from .. import Range, Unit, node
from .render.sky_clouds import start_for
from .scene_reflections import Passes
from .sky import Cover, DayLength, Hour, Rain

RAIN = ["wirework:effects/brought/rain.graph.toml"]


@node("scene.sky")
def place_sky(
    place: Place,
    hour: Hour = 10.0,
    day_length: DayLength = 0.0,
    cover: Cover = 0.35,
    rain: Rain = 0.0,
    haze: Annotated[float, Range(0, 1), "Dust, which pales the sky and reddens the sun."] = 0.3,
    latitude: Annotated[float, Range(-90, 90), Unit("°")] = 45.0,
    day: Annotated[float, Range(1, 366), "Of the year. 172 is midsummer in the north."] = 105.0,
    north: Annotated[float, Unit("°"), "Its yaw. At 0, north is -Z and east is +X."] = 0.0,
    moon: Annotated[float, Range(0, 1), "Its phase: 0 is new, and 0.5 full."] = 0.5,
    intensity: Annotated[float, Range(0), "Of a sun that is overhead."] = 2.0,
    night: Annotated[float, Range(0, 10), "Multiplies the light of the moon and stars."] = 1.0,
    visibility: Annotated[
        float, Range(0), Unit("m"), "Land so far away is lost in the horizon. With 0, none is."
    ] = 8000.0,
    seed: Annotated[int, "Each gives other clouds."] = 0,
    visible: bool = True,
    effects: Passes = RAIN,
) -> GameObject:
    """A sky with sun, moon, clouds and rain, which lights the scene: it needs no other light."""
    sky = Weather(hour, day_length, latitude, day, north, moon, haze, cover, rain, intensity)
    sky = replace(sky, night=night, visibility=visibility)
    thing = place.add(fixture=replace(sky, drift=start_for(sky.light.way, seed)))
    thing.visible = visible
    return thing
