"""The ports that the nodes which play sounds have in common, and the `Sound` that they describe."""

import functools
from typing import TYPE_CHECKING, Annotated, Any, Literal

from ...runtime.assets.media_suffixes import SOUND_SUFFIXES
from ...runtime.audio.playbacks import Falloff, Marker, Sound, Space
from .. import Asset, Context, Range, Refers, Setting, Unit
from ..ports import Seconds
from ..reaching import locate
from .sound_marks import SoundMark

if TYPE_CHECKING:
    from ...runtime.audio.system import Sounds
    from ...runtime.world import GameObject

FREE_BUSES = "interface", "music"  # which are no part of the world

NO_FILES: list[str] = []
NO_MARKS: list[SoundMark] = []
SOUND = Asset(*SOUND_SUFFIXES, form="media")
Pausing = Literal["auto", "hold", "play"]

File = Annotated[str, SOUND, "WAV, OGG, FLAC, MP3 or MIDI."]
Files = Annotated[list[str], SOUND, "Or several. It takes one at random, never twice running."]
Volume = Annotated[float, Range(0, 16), "It multiplies the samples."]
Pitch = Annotated[float, Range(0.01, 16), "And speed: 2 is an octave up, and half as long."]
Variation = Annotated[float, Range(0, 1), "The pitch is up or down by at most this share."]
Bus = Annotated[str, Refers("bus"), "The mixer's bus that it goes to."]
Loop = Annotated[bool, "Whether it goes round until it is stopped."]
Start = Annotated[Seconds, "Where in the file it starts."]
FadeIn = Annotated[Seconds, "How long it takes to reach its volume."]
Flat = Annotated[bool, "Whether it sounds the same from everywhere."]
Near = Annotated[float, Range(0.01), Unit("m"), "Within this it has its full volume."]
Reach = Annotated[float, Range(0.01), Unit("m"), "Beyond this it is silent, and costs nothing."]
Fall = Annotated[Falloff, "`inverse` halves with each doubling of distance, as real sound does."]
Marks = Annotated[list[SoundMark], Setting, "Events that it sends, besides those of its file."]
InPause = Annotated[
    Pausing,
    "`auto` holds while the game is paused, unless it is on the bus `music` or `interface`, "
    "or begins during the pause.",
]
Stays = Annotated[bool, "Whether it goes on into the next level, where it is flat."]


def sounds_of(context: Context) -> "Sounds | None":
    """None in a host's world, and for a graph that runs with no game."""
    world: Any = context._agent.world
    if hasattr(type(world), "_outer"):  # that of a crowd's agent lies round the game's
        world = world._world
    return world._systems["sounds"] if hasattr(type(world), "_has_no_scene") else None


def object_at(context: Context, system: "Sounds", path: str) -> "GameObject | None":
    """As `locate`, but an agent of a crowd is as the game knows it."""
    thing = locate(context, path)
    if thing is None or context.world is system.world:
        return thing
    return system.world.find(context.world.path(thing))


def holds(in_pause: Pausing, bus: str, is_paused: bool = False) -> bool:
    """Whether a sound is to run on the world's clock."""
    return not (is_paused or bus in FREE_BUSES) if in_pause == "auto" else in_pause == "hold"


def markers_of(marks: list[SoundMark]) -> tuple[Marker, ...]:
    """In order, less those with no event."""
    return tuple(sorted(Marker(float(each.at), each.event) for each in marks if each.event))


@functools.lru_cache(maxsize=1024)
def space_of(near: float, range: float, falloff: Falloff, *cone_and_doppler: float) -> Space:
    """Wired values have met no check. Raises `ValueError`."""
    if not (0 < near <= 1e9 and 0 < range <= 1e9):
        raise ValueError(f"`near` and `range` are distances above 0, and not {near} and {range}")
    return Space(float(min(near, range)), float(range), falloff, *map(float, cone_and_doppler))


# Making one takes as long as all the rest of a footstep.
sound_of = functools.lru_cache(maxsize=4096)(Sound)
