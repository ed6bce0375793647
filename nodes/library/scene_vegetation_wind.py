"""A scene's wind. Logic changes it as it would any object: by turning, scaling or hiding it."""

import math
from typing import Annotated

from ...runtime.maths import from_euler
from ...runtime.places import Place
from ...runtime.vegetation.wind import Wind
from ...runtime.world import GameObject
from .. import Range, Unit, Vec3, node


@node("scene.wind")
def place_wind(
    place: Place,
    speed: Annotated[float, Range(0, 40), Unit("m/s"), "4 is a breeze, and 20 a gale."] = 4.0,
    yaw: Annotated[float, Unit("°"), "At 0 it blows towards +Z, and at 90 towards +X."] = 90.0,
    gustiness: Annotated[float, Range(0, 1), "The share by which its speed swings."] = 0.5,
    gust_size: Annotated[float, Range(0.1), Unit("m"), "From one gust to the next."] = 40.0,
) -> GameObject:
    """The wind that plants sway in. Its object's scale multiplies its speed."""
    drift = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    thing = place.add(fixture=Wind(speed, gustiness, gust_size, drift))
    thing.rotation = from_euler(Vec3(0, yaw, 0))
    return thing
