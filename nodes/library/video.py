"""Driving a scene's videos from logic. Outside a game there are none."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from ...runtime.audio.playbacks import Playback, end_of
from ...runtime.video.cues import cue_of, playback_of
from ...runtime.world import GameObject
from .. import Context, Refers, action, node
from ..ports import Seconds
from ._sound_ports import object_at, sounds_of

if TYPE_CHECKING:
    from ...runtime.audio.system import Sounds

Which = Annotated[
    str, Refers("object"), "A scene.video, or an object for all that are below it. Empty is none."
]


def _found(context: Context, path: str) -> "list[tuple[Sounds, GameObject]]":
    system = sounds_of(context)
    if not system or system.world._has_no_scene or not (top := object_at(context, system, path)):
        return []
    if not (found := [(system, each) for each in top.family() if each in system.videos]):
        raise LookupError(f"{top.path!r} has no video. List a scene.video among its children")
    return found


def _cued(system: "Sounds", thing: GameObject, *, afresh: bool = False) -> int:
    """The serial of its playback. One that has ended gets another, which waits at its start."""
    if (playback := playback_of(system, thing)) and not afresh:
        return playback.serial
    if playback:
        system.stop(playback.serial)
    runs = thing in system.newcomers and not afresh
    system.newcomers.pop(thing, None)
    system.start(thing)
    if not runs:
        system.pause(system.count)
    return system.count


def _playing(system: "Sounds", thing: GameObject) -> Playback | None:
    """A graph may start before its object's video has."""
    if thing in system.newcomers:
        _cued(system, thing)
    return playback_of(system, thing)


@action("video.play")
def play(
    context: Context,
    object: Which = ".",
    rewind: Annotated[bool, "Whether it goes back to its start. One that has ended does."] = False,
) -> None:
    """Lets a video run on from where it is, and goes straight on."""
    for system, thing in _found(context, object):
        serial = _cued(system, thing)
        if rewind:
            system.seek(serial, system.emitters[thing].start)
        system.resume(serial)


@action("video.pause")
def pause(context: Context, object: Which = ".") -> None:
    """Holds a video's picture and its sound, until video.play."""
    for system, thing in _found(context, object):
        if playback := _playing(system, thing):
            system.pause(playback.serial)


@action("video.stop")
def stop(context: Context, object: Which = ".") -> None:
    """Ends a video, with its event, and has it wait at its start."""
    for system, thing in _found(context, object):
        _cued(system, thing, afresh=True)


@action("video.seek")
def seek(
    context: Context,
    time: Annotated[Seconds, "From the start of the file."] = 0.0,
    object: Which = ".",
) -> None:
    """Moves a video's playhead, and sends none of the marks between. One that has ended waits."""
    for system, thing in _found(context, object):
        system.seek(_cued(system, thing), time)


@action("video.wait")
class Wait:
    """Waits for a video to end, or to be stopped."""

    serials: tuple[int, ...] = ()

    def start(self, context: Context, object: Which = ".") -> None:
        playbacks = (_playing(*each) for each in _found(context, object))
        self.serials = tuple(each.serial for each in playbacks if each)
        self.tick(context)

    def tick(self, context: Context) -> Literal["done"] | None:
        system = sounds_of(context)
        if not (news := [end_of(n) for n in self.serials if system and n in system.playbacks]):
            return "done"
        context.sleep(event=news)
        return None


class State(NamedTuple):
    is_playing: bool
    time: Annotated[Seconds, "Where it is in its file."]
    length: Annotated[Seconds, "0 if its file can't be read."]


@node("video.state")
def state(context: Context, object: Which = ".") -> State:
    """Where a video has got to. Of several, it tells of the first."""
    for system, thing in _found(context, object):
        playback, cue = playback_of(system, thing), cue_of(system, thing)
        is_playing = playback is not None and not playback.paused
        return State(is_playing, cue.seconds, system.shelf.facts(cue.file).length)
    return State(False, 0.0, 0.0)
