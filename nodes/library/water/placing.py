"""Water, as a scene places it. It brings its own pass."""

import itertools
import math
from typing import Annotated

from ....runtime.maths import from_euler, triple
from ....runtime.places import Place
from ....runtime.water.floating import Buoyant
from ....runtime.water.kinds import Lake, Liquid, River
from ....runtime.world import GameObject
from ... import Color, Range, Unit, Vec2, Vec3, node
from ..scene_reflections import Passes

ORIGIN, POND = Vec3(0), Vec2(40)
SHALLOW, DEEP = Color(0.56, 0.85, 0.83, 1), Color(0.004, 0.036, 0.05, 1)
BROOK = [Vec3(0, 0, -10), Vec3(0, 0, 10)]
WATER = ["wirework:effects/brought/water.graph.toml"]

Shallow = Annotated[Color, "What white looks like through a metre of it."]
Deep = Annotated[Color, "Its own colour, where no bed shows."]
Clarity = Annotated[float, Range(0.01), Unit("m"), "How far one can see through it."]
Foam = Annotated[float, Range(0, 10), Unit("m"), "How far it reaches from a shore. 0 is none."]
Ripples = Annotated[float, Range(0, 4), "How strong the finest waves are. 0 is a mirror."]
Reflects = Annotated[bool, "Whether it mirrors the scene, or only the sky, which is cheaper."]
Depth = Annotated[float, Range(0), Unit("m"), "What lies farther under its surface is dry."]
Wade = Annotated[float, Range(0), Unit("m"), "A path map closes the ground that is deeper."]
Density = Annotated[
    float, Range(0), Unit("kg/m³"), "What is lighter floats. At 0 it moves nothing."
]


@node("scene.water")
def place_water(
    place: Place,
    position: Annotated[Vec3, Unit("m"), "Of its middle. Y is its level."] = ORIGIN,
    yaw: Annotated[float, Unit("°")] = 0.0,
    size: Annotated[Vec2, Unit("m"), "Along X and Z. With [0, 0] it has no end."] = POND,
    wave_height: Annotated[
        float, Range(0, 30), Unit("m"), "From trough to crest, in a wind of 4 m/s or with none."
    ] = 0.15,
    wavelength: Annotated[float, Range(0.1, 1000), Unit("m"), "Of the highest waves."] = 6.0,
    heading: Annotated[float, Unit("°"), "With no scene.wind. At 0 waves run towards +Z."] = 30.0,
    shallow: Shallow = SHALLOW,
    deep: Deep = DEEP,
    clarity: Clarity = 14.0,
    foam: Foam = 0.5,
    ripples: Ripples = 1.0,
    reflects: Reflects = True,
    depth: Depth = 1000.0,
    wade: Wade = 0.5,
    density: Density = 1000.0,
    visible: bool = True,
    effects: Passes = WATER,
) -> GameObject:
    """A lake, a pool or a sea. Let it run under its shores."""
    if min(size) <= 0 and any(size):
        raise ValueError(f"`size` is {list(size)}. Make both sides above 0, or both 0 for a sea")
    liquid = Liquid(triple(shallow), triple(deep), clarity, foam, ripples, reflects, wade, density)
    lake = Lake(liquid, (size.x, size.y), depth, wave_height, wavelength, heading)
    thing = place.add(fixture=lake, part=Buoyant() if density else None)
    thing.position, thing.rotation = position, from_euler(Vec3(0, yaw, 0))
    thing.visible = visible
    return thing


@node("scene.river")
def place_river(
    place: Place,
    points: Annotated[list[Vec3], Unit("m"), "Along its surface, from the source."] = BROOK,
    position: Annotated[Vec3, Unit("m"), "Added to each point."] = ORIGIN,
    width: Annotated[float, Range(0.05, 1000), Unit("m"), "Let it run under its banks."] = 4.0,
    speed: Annotated[float, Range(0, 30), Unit("m/s"), "In midstream, where it is level."] = 1.0,
    shallow: Shallow = SHALLOW,
    deep: Deep = DEEP,
    clarity: Clarity = 14.0,
    foam: Foam = 0.3,
    ripples: Ripples = 1.0,
    reflects: Reflects = True,
    depth: Depth = 4.0,
    wade: Wade = 0.5,
    density: Density = 1000.0,
    visible: bool = True,
    effects: Passes = WATER,
) -> GameObject:
    """Running water. It has rapids where it slopes, and is a fall where it drops."""
    if not any(math.hypot(a.x - b.x, a.z - b.z) > 1e-3 for a, b in itertools.pairwise(points)):
        raise ValueError("a river needs at least two `points` that are apart as seen from above")
    liquid = Liquid(triple(shallow), triple(deep), clarity, foam, ripples, reflects, wade, density)
    line = tuple((each.x, each.y, each.z) for each in points)
    river = River(liquid, line, width, depth, speed)
    thing = place.add(fixture=river, part=Buoyant() if density else None)
    thing.position = position
    thing.visible = visible
    return thing
