"""Sounds that a scene places, and the ears that hear them."""

import math
from typing import Annotated

from ...runtime.audio.parts import Ears, Emitter
from ...runtime.maths import facing
from ...runtime.places import Place
from ...runtime.world import GameObject
from .. import Range, Unit, Vec3, node
from . import _sound_ports as ports
from ._sound_ports import NO_FILES, NO_MARKS

ORIGIN, AHEAD = Vec3(0), Vec3(0, 0, 1)
Angle = Annotated[float, Range(0, 360), Unit("°")]


@node("scene.sound")
def place_sound(
    place: Place,
    file: ports.File = "",
    files: ports.Files = NO_FILES,
    autoplay: Annotated[bool, "Whether it starts by itself, or waits for sound.start."] = True,
    loop: ports.Loop = False,
    volume: ports.Volume = 1.0,
    pitch: ports.Pitch = 1.0,
    pitch_variation: ports.Variation = 0.0,
    bus: ports.Bus = "effects",
    start: ports.Start = 0.0,
    random_start: Annotated[bool, "Whether it starts anywhere, so that copies differ."] = False,
    fade: ports.FadeIn = 0.0,
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    flat: ports.Flat = False,
    near: ports.Near = 1.0,
    range: ports.Reach = 50.0,
    falloff: ports.Fall = "inverse",
    direction: Annotated[Vec3, "Of its cone. +Z is the way that its parent faces."] = AHEAD,
    cone_inner: Annotated[Angle, "Across the cone in which it has its full volume."] = 360.0,
    cone_outer: Annotated[Angle, "And across the one beyond which it has `cone_volume`."] = 360.0,
    cone_volume: Annotated[float, Range(0, 1)] = 0.0,
    doppler: Annotated[float, Range(0, 10), "How much motion bends its pitch. 1 is real."] = 1.0,
    marks: ports.Marks = NO_MARKS,
    in_pause: ports.InPause = "auto",
) -> GameObject:
    """A sound that goes with its parent, whose graphs hear its marks and its end.

    Logic speaks of it by its path, or by its name.
    """
    choice = tuple(filter(None, [file, *files]))
    if not (pitch > 0 and math.isfinite(pitch + volume + pitch_variation + start + fade)):
        raise ValueError("its `pitch` is above 0, and all of its numbers are finite")
    cone = min(cone_inner, cone_outer), cone_outer, cone_volume
    space = None if flat else ports.space_of(near, range, falloff, *cone, doppler)
    holds, markers = ports.holds(in_pause, bus), ports.markers_of(marks)
    sound = ports.sound_of("".join(choice[:1]), bus, loop, space, holds, False, place.name, markers)
    numbers = float(volume), float(pitch), pitch_variation, float(start)
    thing = place.add(part=Emitter(sound, choice, *numbers, random_start, fade, autoplay))
    if position != ORIGIN:
        thing.position = position
    if direction != AHEAD:
        thing.rotation = facing(direction)
    return thing


@node("scene.listener")
def place_listener(
    place: Place,
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    faces_as_camera: Annotated[
        bool, "Whether left and right are the picture's, or its parent's own."
    ] = True,
) -> GameObject:
    """Where sounds are heard from, in place of the camera, while it and its ancestors are visible.

    Of several, it is the one whose path comes first.
    """
    thing = place.add(part=Ears(faces_as_camera))
    thing.position = position
    return thing
