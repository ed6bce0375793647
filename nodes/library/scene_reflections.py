"""Mirrors, glass, probes and monitors, as a scene places them. Each brings its own passes."""

import dataclasses
from typing import Annotated, Literal

from ...runtime.maths import from_euler, triple
from ...runtime.places import Place
from ...runtime.world import GameObject, MaterialOverride
from .. import Asset, Color, Context, Range, Refers, Unit, Vec3, action, node
from ..reaching import Path, locate
from .render.cameras import Monitor, Side
from .render.mirrors import Mirror
from .render.probes import Probe
from .render.refraction import Glass
from .render.sights import Rate, Tier

ORIGIN, FRONT, ROOM, WHITE = Vec3(0), Vec3(0, 0, 1), Vec3(10), Color(1)
MIRRORS = ["wirework:effects/brought/mirrors.graph.toml"]
REFRACTION = ["wirework:effects/brought/refraction.graph.toml"]
PROBES = ["wirework:effects/brought/probes.graph.toml"]
MONITORS = [
    "wirework:effects/brought/video_feeds.graph.toml",
    "wirework:effects/brought/monitors.graph.toml",
]

Share = Annotated[float, Range(0, 1)]
Passes = Annotated[
    list[str],
    Asset(".graph.toml"),
    Refers("effect"),
    "What draws it. Leave it empty if the pipeline has the passes itself.",
]


@node("scene.mirror")
def place_mirror(
    place: Place,
    facing: Annotated[Vec3, "The side of the model that reflects, in its object's axes."] = FRONT,
    reflectance: Annotated[Share, "Seen head on: 1 for silver, 0.04 for polished stone."] = 1.0,
    tint: Color = WHITE,
    roughness: Annotated[Share, "Blurs what is far from it."] = 0.0,
    ripple: Annotated[float, Range(0), Unit("m"), "How far a normal map may shift it."] = 0.2,
    inset: Annotated[float, Unit("m"), "How far it lies behind the model's foremost point."] = 0.0,
    tolerance: Annotated[float, Range(0.0001), Unit("m"), "Faces this near it reflect."] = 0.01,
    scale: Annotated[float, Range(0.05, 2), "Its picture's size, as a share of the game's."] = 1.0,
    bounces: Annotated[int, Range(1, 3), "Above 1, it reflects in other mirrors too."] = 1,
    quality: Tier = "high",
    effects: Passes = MIRRORS,
) -> GameObject:
    """Makes one flat side of its parent's model a mirror."""
    _modelled(place)
    if facing == ORIGIN:
        raise ValueError("`facing` must point somewhere, as [0, 1, 0] does for a floor")
    plane = triple(facing), inset, tolerance
    look = reflectance, triple(tint), roughness, ripple
    return place.add(fixture=Mirror(*plane, *look, scale, bounces, quality))


@node("scene.glass")
def place_glass(
    place: Place,
    index: Annotated[float, Range(1, 4), "Of refraction: 1.33 for water, 1.5 for glass."] = 1.5,
    shape: Annotated[
        Literal["pane", "ball"], "A pane shifts what is behind it, and a ball is a lens."
    ] = "pane",
    thickness: Annotated[
        float | None, Range(0), Unit("m"), "By default, the model's least side."
    ] = None,
    tint: Annotated[Color, "What is left of white light after `tint_depth`."] = WHITE,
    tint_depth: Annotated[float, Range(0.0001), Unit("m")] = 1.0,
    roughness: Annotated[Share, "Frosts it."] = 0.0,
    effects: Passes = REFRACTION,
) -> GameObject:
    """Turns its parent's model, and all those below that parent, to glass."""
    _modelled(place).materials += (MaterialOverride(opacity=0.0),)  # for every other pass
    return place.add(fixture=Glass(index, shape, thickness, triple(tint), tint_depth, roughness))


@node("scene.probe")
def place_probe(
    place: Place,
    position: Annotated[Vec3, Unit("m"), "Of its middle, from which it looks."] = ORIGIN,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    shape: Literal["box", "sphere"] = "box",
    size: Annotated[Vec3, Unit("m"), "Of a box, from side to side. Fit it to the room."] = ROOM,
    radius: Annotated[float, Range(0.001), Unit("m"), "Of a sphere."] = 5.0,
    fade: Annotated[float, Range(0), Unit("m"), "How far outside its shape it dies away."] = 1.0,
    parallax: Annotated[bool, "Whether what it sees lies on its shape, or far away."] = True,
    intensity: Annotated[float, Range(0)] = 1.0,
    diffuse: Annotated[Share, "How far it also takes the place of ambient light."] = 0.0,
    rate: Annotated[float, Range(0), Unit("Hz"), "Captures a second. With 0, just one."] = 0.0,
    resolution: Annotated[int, Range(16, 512), Unit("px"), "Of each of its six views."] = 128,
    near: Annotated[float, Range(0.001), Unit("m"), "It sees nothing nearer."] = 0.05,
    quality: Tier = "high",
    effects: Passes = PROBES,
    baked: Annotated[
        str, Asset(".reflections"), "A bake of its scene, which it uses in place of a capture."
    ] = "",
) -> GameObject:
    """A picture of all round a place, which surfaces there reflect. It leaves out its parent."""
    sides = triple(size if shape == "box" else Vec3(2 * radius))
    if min(sides) <= 0:
        raise ValueError(f"each side of `size` must be above 0, but it is {list(sides)}")
    if baked and rate:
        raise ValueError("a `baked` probe takes no pictures, so its `rate` must be 0")
    capture = rate, resolution, near, quality, baked
    thing = place.add(fixture=Probe(shape, sides, fade, parallax, intensity, diffuse, *capture))
    thing.position, thing.rotation = position, from_euler(rotation)
    return thing


@node("scene.monitor")
def place_monitor(
    place: Place,
    camera: Annotated[str, "The path of a scene.camera, which may be hidden."],
    width: Side = 512,
    height: Side = 288,
    rate: Rate = None,
    brightness: Annotated[float, Range(0)] = 1.0,
    quality: Tier = "high",
    effects: Passes = MONITORS,
) -> GameObject:
    """Shows a camera's picture on its parent's model. Materials read it as `pipeline:ITS_PATH`."""
    return place.add(fixture=Monitor(camera, (width, height), rate, brightness, quality))


@action("probe.capture")
def capture_probe(context: Context, object: Path = ".") -> None:
    """Has each probe at or below an object take its picture again, as after a door has opened."""
    if isinstance(top := locate(context, object), GameObject):
        for each in top.family():
            if isinstance(each.fixture, Probe):
                each.fixture = dataclasses.replace(each.fixture, baked="")


def _modelled(place: Place) -> GameObject:
    parent = place.parent
    if parent is None or parent.model is None:
        raise ValueError("it changes nothing. List it in the `children` of an object with a model")
    return parent
