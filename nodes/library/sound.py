"""Playing sounds from logic. Outside a game they are silent, and take just as long."""

import itertools
from typing import Annotated, Literal

from ...runtime.audio.playbacks import MUSIC, end_of, varied
from ...runtime.maths import triple
from .. import Context, Refers, Unit, Vec3, action
from ..ports import Seconds
from . import _sound_ports as ports
from ._sound_ports import NO_FILES, NO_MARKS, object_at, sounds_of

Owner = Annotated[str, Refers("object"), "That it belongs to, and follows. Empty plays nothing."]
Point = Annotated[Vec3 | None, Unit("m"), "Or a place in the world, where it stays."]
Name = Annotated[str, "By which other nodes speak of it. Its end is the event `sound.ended.NAME`."]


@action("sound.play")
def play(
    context: Context,
    file: ports.File = "",
    files: ports.Files = NO_FILES,
    volume: ports.Volume = 1.0,
    pitch: ports.Pitch = 1.0,
    pitch_variation: ports.Variation = 0.0,
    bus: ports.Bus = "effects",
    object: Owner = ".",
    point: Point = None,
    flat: Annotated[ports.Flat, "On the buses `music` and `interface` it always does."] = False,
    near: ports.Near = 1.0,
    range: ports.Reach = 50.0,
    falloff: ports.Fall = "inverse",
    loop: ports.Loop = False,
    name: Name = "",
    delay: Annotated[Seconds, "Before it begins."] = 0.0,
    start: ports.Start = 0.0,
    fade: ports.FadeIn = 0.0,
    marks: ports.Marks = NO_MARKS,
    in_pause: ports.InPause = "auto",
    stays: ports.Stays = False,
) -> None:
    """Plays a sound, and goes straight on. Unless it loops, it outlives its object."""
    _begin(**locals())


@action("sound.perform", failures=["interrupted"])
class Perform:
    """Plays a sound to its end, and stops it if it is cancelled, as when its state is left.

    It is `interrupted` if something else stops the sound.
    """

    ticket: str = ""
    told: str = ""  # by which a reload knows that it is to play something else
    fade_out: float = 0.0

    def start(
        self,
        context: Context,
        file: ports.File = "",
        files: ports.Files = NO_FILES,
        volume: ports.Volume = 1.0,
        pitch: ports.Pitch = 1.0,
        pitch_variation: ports.Variation = 0.0,
        bus: ports.Bus = "effects",
        object: Owner = ".",
        point: Point = None,
        flat: Annotated[ports.Flat, "On the buses `music` and `interface` it always does."] = False,
        near: ports.Near = 1.0,
        range: ports.Reach = 50.0,
        falloff: ports.Fall = "inverse",
        loop: ports.Loop = False,
        name: Name = "",
        start: ports.Start = 0.0,
        fade: ports.FadeIn = 0.0,
        fade_out: Annotated[Seconds, "How long it takes to die away, if it is cancelled."] = 0.0,
        marks: ports.Marks = NO_MARKS,
        in_pause: ports.InPause = "auto",
    ) -> None:
        given = {key: each for key, each in locals().items() if key not in ("self", "fade_out")}
        self.told, self.fade_out = "|".join([file, *files, "loop" * loop]), fade_out
        if (system := sounds_of(context)) is None:
            self.ticket = ""
            _sleep_through(context, [file, *files], pitch, start, loop)
            return
        stem = f"{context._agent.name}/{context._node} {context.tick}"
        tickets = (f"{stem}.{number}" for number in itertools.count())
        self.ticket = next(each for each in tickets if each not in system.tickets)
        _begin(**given, ticket=self.ticket)
        if self.ticket in system.tickets:
            context.sleep(event=end_of(self.ticket))

    def tick(self, context: Context) -> Literal["done", "interrupted"] | None:
        if (system := sounds_of(context)) and self.ticket in system.tickets:
            context.sleep(event=end_of(self.ticket))
            return None
        return "interrupted" if context.event and context.event.payload.get("stopped") else "done"

    def cancel(self, context: Context) -> None:
        if (system := sounds_of(context)) and self.ticket in system.tickets:
            system.stop(system.tickets[self.ticket], self.fade_out)


def _begin(
    context: Context,
    *,
    file: str,
    files: list[str],
    volume: float,
    pitch: float,
    pitch_variation: float,
    bus: str,
    object: str,
    point: Vec3 | None,
    flat: bool,
    near: float,
    range: float,
    falloff: ports.Falloff,
    loop: bool,
    name: str,
    start: float,
    fade: float,
    marks: list[ports.SoundMark],
    in_pause: ports.Pausing,
    delay: float = 0.0,
    stays: bool = False,
    ticket: str = "",
) -> None:
    if (system := sounds_of(context)) is None:
        return
    if files:
        file = system.pick([file, *files] if file else files, context.random)
    if not file or ((thing := object_at(context, system, object)) is None and point is None):
        return
    is_flat = flat or (point is None and bus in ports.FREE_BUSES)
    space = None if is_flat else ports.space_of(near, range, falloff)
    holds = ports.holds(in_pause, bus, system.world._clock._is_stopped)
    markers = ports.markers_of(marks) if marks else ()
    system.play(
        ports.sound_of(file, bus, loop, space, holds, stays, name, markers),
        owner=thing.path if thing else "",
        point=None if point is None else triple(Vec3(point)),
        hearer=context.world.path(context.object),
        volume=volume,
        pitch=varied(pitch, pitch_variation, context.random),
        start=start,
        delay=delay,
        fade=fade,
        player=context._agent.name,
        ticket=ticket,
    )


def _sleep_through(
    context: Context, files: list[str], pitch: float, start: float, loop: bool
) -> None:
    from ...runtime.audio.shelf import facts_or_silence

    if files := [each for each in files if each]:
        file = files[int(context.random() * len(files))]
        length = facts_or_silence(lambda: context.path(file)).length
        seconds = max(length - start, 0) / max(pitch, 0.01)
        context.sleep(until=None if loop and length else context.tick + context.ticks(seconds))


@action("sound.music")
def music(
    context: Context,
    file: Annotated[ports.File, "With none, the music fades out."] = "",
    fade: Annotated[Seconds, "How long the cross-fade takes."] = 1.0,
    volume: ports.Volume = 1.0,
    loop: ports.Loop = True,
    restart: Annotated[bool, "Whether it begins again if it is the one that is playing."] = False,
    in_step: Annotated[bool, "Whether it starts at the place that the last has reached."] = False,
    stays: Annotated[bool, "Whether it goes on into the next level."] = True,
    bus: ports.Bus = "music",
    marks: ports.Marks = NO_MARKS,
    in_pause: Annotated[Literal["hold", "play"], "What it does while the game is paused."] = "play",
) -> None:
    """Cross-fades from the music that is playing to another. All graphs hear its marks and end.

    It belongs to no object, and has the name `music`.
    """
    if system := sounds_of(context):
        markers, holds = ports.markers_of(marks), in_pause == "hold"
        sound = ports.sound_of(file, bus, loop, None, holds, stays, MUSIC, markers)
        player = context._agent.name
        system.switch_music(sound, fade, volume, restart=restart, in_step=in_step, player=player)
