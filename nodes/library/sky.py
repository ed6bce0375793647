"""Reading and setting the hour and the weather of the scene's sky. They are game state."""

import math
from typing import Annotated, Any, NamedTuple

from ...runtime.sky import Weather
from ...runtime.sky.orbits import heavens
from ...runtime.sky.weather import level_start
from .. import Context, Range, Unit, action, node
from ..reaching import world_time

Hour = Annotated[float, Range(0, 24), "The sun is highest at 12, and 18.5 is half past six."]
DayLength = Annotated[float, Range(0), Unit("s"), "How long 24 hours take. With 0 they stand."]
Cover = Annotated[float, Range(0, 1), "The share of the sky that has clouds."]
Rain = Annotated[float, Range(0, 1), "1 is a downpour. It brings its own clouds."]


@node("sky.hour")
def hour(context: Context) -> float:
    """The time of day, from 0 up to 24."""
    sky = _sky_of(context)
    return sky.weather.hour_at(sky.time)


@node("sky.daylight")
def daylight(context: Context) -> float:
    """1 by day and 0 by night, whatever the clouds. It is 0.5 at sunrise and at sunset."""
    sky = _sky_of(context)
    rise = heavens(*sky.weather.at(sky.time).orbit).sun.y
    return min(max(0.5 + 5 * rise, 0.0), 1.0)


@node("sky.cover")
def cover(context: Context) -> float:
    """The share of the sky that has clouds now, with those that rain brings."""
    sky = _sky_of(context)
    return sky.weather.at(sky.time).cover


@node("sky.rain")
def rain(context: Context) -> float:
    """How hard it rains now, from 0 to 1."""
    sky = _sky_of(context)
    return sky.weather.asked_at(sky.time)[1]


@action("sky.set_hour")
def set_hour(
    context: Context, hour: Annotated[float, "26 is 2 in the morning, and -1 is 23."] = 12.0
) -> None:
    """Jumps to a time of day, from which it runs on if it was running."""
    sky = _sky_of(context)
    sky.change(hour=_finite("hour", hour) % 24, hour_since=sky.time)


@action("sky.set_day_length")
def set_day_length(context: Context, day_length: DayLength = 1200.0) -> None:
    """Has the hour run faster or slower from now on, or stops it."""
    sky = _sky_of(context)
    length = max(_finite("day_length", day_length), 0.0)
    sky.change(hour=sky.weather.hour_at(sky.time), hour_since=sky.time, day_length=length)


@action("sky.set_weather")
def set_weather(
    context: Context,
    cover: Annotated[float | None, Range(0, 1), "With none, it is left alone."] = None,
    rain: Annotated[float | None, Range(0, 1), "Likewise. It brings its own clouds."] = None,
    seconds: Annotated[float, Range(0), Unit("s"), "The flow goes on at once."] = 10.0,
) -> None:
    """Has the clouds and the rain change evenly, from how they are now."""
    weather, time, *_ = sky = _sky_of(context)
    former_cover, former_rain = weather.asked_at(time)
    sky.change(
        cover=weather.cover if cover is None else min(max(_finite("cover", cover), 0.0), 1.0),
        rain=weather.rain if rain is None else min(max(_finite("rain", rain), 0.0), 1.0),
        former_cover=former_cover,
        former_rain=former_rain,
        wet=weather.at(time).wet,
        change_since=time,
        change_seconds=max(_finite("seconds", seconds), 0.0),
    )


class _Sky(NamedTuple):
    weather: Weather
    time: float
    world: Any
    thing: Any

    def change(self, **values: float) -> None:
        if self.thing:
            self.world.change_fixture(self.thing, **values)


def _sky_of(context: Context) -> _Sky:
    """The first that shows, or else the first. A graph that runs alone has a fine morning."""
    world: Any = context.world
    fixtures = getattr(world, "fixtures", {}).items()
    if rows := [row for row, each in fixtures if isinstance(each, Weather)]:
        row = rows[0] if len(rows) == 1 else max(rows, key=world.shown().__getitem__)
        time = world_time(context) - level_start(world)
        return _Sky(world.fixtures[row], time, world, world.objects[row])
    if not getattr(world, "_has_no_scene", True):
        raise LookupError("the scene has no scene.sky")
    return _Sky(Weather(), 0.0, world, None)


def _finite(port: str, value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"`{port}` must be a number, not {value}")
    return float(value)
