"""Changing and reading the sounds that are playing. Outside a game there are none."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from ...runtime.audio.playbacks import Playback, end_of
from ...runtime.events import EVERYONE
from .. import Context, Refers, action, node
from ..ports import Seconds
from ._sound_ports import Pitch, Volume, object_at, sounds_of

if TYPE_CHECKING:
    from ...runtime.audio.system import Sounds

_RECHECK = 1.0  # seconds. A reload can give a playback another serial

Whose = Annotated[
    str, Refers("object"), "It means the sounds of this object and of those below it. `*` is all."
]
Which = Annotated[
    str, "Only those with this name: a scene.sound's, one that they were played with, or `music`."
]


def _found(
    context: Context, path: str, name: str, *, videos_too: bool = False
) -> "Iterator[tuple[Sounds, Playback]]":
    """A video counts only by its name, or else stopping all sounds would end every picture."""
    if (system := sounds_of(context)) is None:
        return
    thing = None if path == EVERYONE else object_at(context, system, path)
    if thing or path == EVERYONE:
        if system.newcomers and system.world._is_at_work():
            system.settle()
        for each in system.of(thing, name):
            if name or videos_too or not each.sound.is_video:
                yield system, each


@action("sound.start")
def start(
    context: Context,
    object: Annotated[str, Refers("object"), "A scene.sound, or an object for all below it."] = ".",
    name: Annotated[str, "Only those with this name."] = "",
) -> None:
    """Plays a scene.sound. A loop begins again, and any other plays over itself."""
    system = sounds_of(context)
    if system is None or system.world._has_no_scene:
        return
    if (thing := object_at(context, system, object)) is None:
        return
    found = [each for each in thing.family() if each in system.emitters and name in ("", each.name)]
    found = [each for each in found if each not in system.videos]
    if not found:
        what = f"scene.sound named {name!r}" if name else "scene.sound"
        raise LookupError(f"{thing.path!r} has no {what}. List one among its children")
    for each in found:
        system.newcomers.pop(each, None)
        system.start(each, context._agent.name)


@action("sound.stop")
def stop(
    context: Context,
    object: Whose = ".",
    name: Which = "",
    fade: Annotated[Seconds, "How long they take to die away."] = 0.0,
) -> None:
    """Ends sounds."""
    for system, each in _found(context, object, name):
        system.stop(each.serial, fade)


@action("sound.pause")
def pause(context: Context, object: Whose = ".", name: Which = "") -> None:
    """Holds sounds where they are, until sound.resume."""
    for system, each in _found(context, object, name):
        system.pause(each.serial)


@action("sound.resume")
def resume(context: Context, object: Whose = ".", name: Which = "") -> None:
    """Lets the sounds that sound.pause has held go on."""
    for system, each in _found(context, object, name):
        system.resume(each.serial)


@action("sound.seek")
def seek(
    context: Context,
    time: Annotated[Seconds, "From the start of the file."] = 0.0,
    object: Whose = ".",
    name: Which = "",
) -> None:
    """Moves sounds' playheads. The marks that they leap over are not sent."""
    for system, each in _found(context, object, name):
        system.seek(each.serial, time)


@action("sound.set_volume")
def set_volume(
    context: Context,
    volume: Volume = 1.0,
    fade: Annotated[Seconds, "How long they take to get there. It goes straight on."] = 0.0,
    object: Whose = ".",
    name: Which = "",
) -> None:
    """Changes or fades the volume of sounds that are playing. At 0 they go on in silence."""
    for system, each in _found(context, object, name, videos_too=True):
        system.fade(each.serial, volume, fade)


@action("sound.set_pitch")
def set_pitch(context: Context, pitch: Pitch = 1.0, object: Whose = ".", name: Which = "") -> None:
    """Changes the pitch, and so the speed, of sounds that are playing."""
    for system, each in _found(context, object, name, videos_too=True):
        system.set_pitch(each.serial, pitch)


@action("sound.set_mixer")
def set_mixer(
    context: Context,
    input: Annotated[str, Refers("mixer_input"), "One of the mixer's `[inputs]`."],
    value: Annotated[float, "For a switch, 0 or 1."] = 0.0,
) -> None:
    """Gives an input of the game's mixer a value, which it keeps from level to level."""
    if not math.isfinite(value):
        raise ValueError(f"the mixer's input {input!r} can't be {value}")
    if system := sounds_of(context):
        system.inputs[input] = float(value)


@action("sound.wait")
class Wait:
    """Waits until no such sound is playing."""

    path: str = ""
    name: str = ""

    def start(self, context: Context, object: Whose = ".", name: Which = "") -> None:
        self.path, self.name = object, name
        self.tick(context)

    def tick(self, context: Context) -> Literal["done"] | None:
        if not (news := [end_of(each.serial) for _, each in _found(context, self.path, self.name)]):
            return "done"
        context.sleep(until=context.tick + context.ticks(_RECHECK), event=news)
        return None


class State(NamedTuple):
    is_playing: Annotated[bool, "False also while sound.pause holds it."]
    time: Annotated[Seconds, "Where it is in its file."]
    length: Seconds
    volume: float
    pitch: float
    file: str


@node("sound.state")
def state(context: Context, object: Whose = ".", name: Which = "") -> State:
    """Where a sound has got to. Of several, it tells of the newest."""
    for system, each in [*_found(context, object, name)][-1:]:
        now = system.now(each.sound)
        told = each.position(now), each.length, each.volume(now), each.pitch, each.sound.file
        return State(not each.paused, *told)
    return State(False, 0.0, 0.0, 0.0, 0.0, "")
