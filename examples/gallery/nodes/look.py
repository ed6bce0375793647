"""Lets each scene choose its sky, lens and exposure, though all share one pipeline."""

from typing import Annotated, NamedTuple

from wirework.nodes import Color, Range, Unit, node
from wirework.runtime.places import Place
from wirework.runtime.render import Frame
from wirework.runtime.world import GameObject

BLUE, PALE = Color(0.13, 0.26, 0.56, 1), Color(0.7, 0.75, 0.8, 1)


class Look(NamedTuple):
    zenith: Color = BLUE
    horizon: Color = PALE
    focus: float = 10.0
    blur: float = 0.0
    exposure: float = 1.0
    shadows: float = 50.0


@node("gallery.look")
def place_look(
    place: Place,
    zenith: Color = BLUE,
    horizon: Color = PALE,
    focus: Annotated[float, Range(0), Unit("m"), "How far off things are sharp."] = 10.0,
    blur: Annotated[float, Range(0, 4), Unit("%"), "Of what is very far."] = 0.0,
    exposure: Annotated[float, Range(0)] = 1.0,
    shadows: Annotated[float, Range(1), Unit("m"), "How far off the sun casts them."] = 50.0,
) -> GameObject:
    """How this scene is photographed. The pipeline reads it with `gallery.read_look`."""
    return place.add(fixture=Look(zenith, horizon, focus, blur, exposure, shadows))


@node("gallery.read_look")
def read_look(frame: Frame) -> Look:
    """The scene's `gallery.look`, or a plain one if it has none."""
    return next((fixture.data for fixture in frame.stage.fixtures(Look)), Look())
