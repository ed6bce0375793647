"""A video that a scene shows on an object."""

import math
from typing import Annotated, Literal

from ...runtime.places import Place
from ...runtime.video.cues import Film
from ...runtime.world import GameObject, MaterialOverride
from ...runtime.world.looks import Reel
from .. import Color, node
from . import _sound_ports as ports
from ._sound_ports import NO_MARKS
from ._video_ports import File, Marks, Speed
from .material_inputs import Named

WHITE = Color(1)


@node("scene.video")
def place_video(
    place: Place,
    file: File,
    autoplay: Annotated[bool, "Whether it starts by itself, or waits for video.play."] = True,
    loop: ports.Loop = False,
    speed: Speed = 1.0,
    start: ports.Start = 0.0,
    marks: Marks = NO_MARKS,
    shows: Annotated[bool, "Whether it is its parent's base colour, or only for graphs."] = True,
    material: Named = "",
    color: Annotated[Color, "Multiplies it, in place of the model's. It may be over 1."] = WHITE,
    blend: Annotated[
        Literal["auto", "opaque", "mask", "blend", "add"],
        "What alpha does. `auto` blends a video that has any, and is otherwise as the model says.",
    ] = "auto",
    unlit: Annotated[bool, "Whether it shows as it was filmed, whatever the light."] = True,
    double_sided: Annotated[bool, "Whether the backs of faces show too."] = False,
    filter: Annotated[Literal["smooth", "nearest"], "`nearest` is for pixel art."] = "smooth",
    volume: ports.Volume = 1.0,
    bus: ports.Bus = "effects",
    flat: ports.Flat = False,
    near: ports.Near = 1.0,
    range: ports.Reach = 50.0,
    falloff: ports.Fall = "inverse",
    in_pause: Annotated[Literal["hold", "play"], "What it does while the game is paused."] = "hold",
) -> GameObject:
    """Plays a video on its parent's model, with its sound.

    Materials read it as `pipeline:ITS_PATH`. Its parent's graphs hear its marks, and its end as
    `video.ended.NAME`.
    """
    if not (file and speed > 0 and math.isfinite(speed + volume + start)):
        raise ValueError("it needs a `file`, a `speed` above 0, and numbers that are finite")
    space = None if flat else ports.space_of(near, range, falloff)
    holds, markers = in_pause == "hold", ports.markers_of(marks)
    sound = ports.sound_of(file, bus, loop, space, holds, False, place.name, markers)
    shown_as = None
    if shows and place.parent and place.parent not in place._blueprint.crowds:
        reel = Reel(file, (), blend, unlit, double_sided, filter)
        shown_as = MaterialOverride(material, (color.x, color.y, color.z), reel=reel)
        place.parent.materials += (shown_as,)
    numbers = float(volume), float(speed), 0.0, float(start)
    return place.add(part=Film(sound, (file,), *numbers, waits=not autoplay, shown_as=shown_as))
