"""A video on a screen: a cut-scene, or the backdrop of a menu."""

import math
from typing import TYPE_CHECKING, Annotated, Literal

from ....runtime.audio.playbacks import Playback, Sound
from ....runtime.audio.shelf import facts_or_silence
from ....runtime.video.cues import OF_A_WIDGET, Cue
from ...ports import Seconds
from ...widgets import Painter, Sizes, State, Tied, Widget, widget
from .. import _sound_ports as ports
from .._video_ports import File, Marks, Speed

if TYPE_CHECKING:
    from ....runtime.audio.system import Sounds

_JUST = 1e-6


@widget(
    "ui.video",
    exits=["ended", "skipped"],
    outputs=["length"],
    entries=["play", "pause", "restart", "skip"],
    children=True,
)
class Video(Widget):
    """Plays a video, with its sound, for as long as its screen runs. Children lie over it.

    It takes `ended` however it ends: by running out, after `skipped`, or for a damaged file.
    """

    file: Annotated[File, Sizes] = ""
    playing: Annotated[bool, Tied, "It goes off at the end. On again, it starts again."] = True
    time: Annotated[Seconds, Tied, "Where it is in its file. Changing this seeks."] = 0.0
    loop: ports.Loop = False
    speed: Speed = 1.0
    skippable: Annotated[bool, "Whether a click, an accept or a back ends it."] = False
    fit: Annotated[Literal["contain", "cover", "stretch"], "In a box of another shape."] = "contain"
    volume: ports.Volume = 1.0
    bus: ports.Bus = "effects"
    marks: Marks = ports.NO_MARKS
    reached: Annotated[float, State] = 0.0  # the `time` that it gave itself
    ran: Annotated[bool, State] = False  # in the last tick
    loaded: Annotated[str, State] = ""  # the file that those are of
    has_ended: Annotated[bool, State] = False

    @property
    def length(self) -> float:
        """In seconds. 0 if its file can't be read."""
        if not (self.file and self.screen):
            return 0.0
        if system := self._sounds:
            return system.shelf.facts(self.file).length
        return facts_or_silence(lambda: self.context.path(self.file)).length

    @property
    def player(self) -> str:
        """By which it knows its playback, in a restored game too."""
        return f"{OF_A_WIDGET}{self.context._agent.name} {self.context._node} {self.path}"

    def play(self) -> None:
        """Lets it run."""
        self.playing = True

    def pause(self) -> None:
        """Holds it."""
        self.playing = False

    def restart(self) -> None:
        """Plays it from its start."""
        self.time, self.playing = 0.0, True

    def skip(self) -> None:
        """Ends it, without the marks that were to come."""
        if not self.has_ended:
            self.close()
            self.fire("skipped")
            self._end()

    def tick(self) -> None:
        if self.file != self.loaded:
            self.close()
            self.time = 0.0 if self.loaded else self.time
            self.playing |= self.has_ended
            self.loaded, self.has_ended, self.ran = self.file, False, False
        if self.has_ended and (self.playing or self.time != self.reached):
            self.time = 0.0 if self.time == self.reached else self.time
            self.has_ended = False
        if self.has_ended or not self.file:
            return
        length, playback, leaps = self.length, self._playback(), self.time != self.reached
        time = min(self.time, length) if self.time > 0 else 0.0
        if playback and self._sounds and not leaps:
            time = playback.position(self._sounds.now(playback.sound))
        elif self.ran and not leaps:  # its playback has ended, or there is no game
            time += max(self.speed, 0.01) / self.context._clock.rate
            time = math.fmod(time, length) if self.loop and length else time
        has_run_out = self.playing and time >= length - _JUST and not (self.loop and length)
        is_told = has_run_out and self.ran and not playback  # by the playback that has ended
        self.time = self.reached = time
        self.ran = self.playing
        if self._sounds and (length or has_run_out) and not is_told:
            self._lead(self._sounds, playback, leaps)
        if has_run_out:
            self._end()

    def close(self) -> None:
        if self._sounds and (playback := self._playback()):
            self._sounds.stop(playback.serial)

    def measure(self, width: float | None) -> tuple[float, float]:
        look, shape = self.look, self._shape()
        if shape is None or (look.width is not None and look.height is not None):
            return 0.0, 0.0
        zoom = 1.0 if width is None else width / shape[0]
        if isinstance(look.height, float):
            zoom = look.height / shape[1]
        elif look.width is None:
            zoom = min(zoom, 1.0)
        return shape[0] * zoom, shape[1] * zoom

    def paint(self, painter: Painter) -> None:
        from ....runtime.render.video.feeds import VideoFeed

        if shape := self._shape():
            time = min(self.time, self.length) if self.time > 0 else 0.0
            if (system := self._sounds) and system.picture_delay and (playback := self._playback()):
                time = playback.position(system.now(playback.sound) - system.picture_delay)
            key = self.player, self.screen and self.screen._since  # or its last showing would flash
            feed = VideoFeed(key, Cue(self.file, time, self.loop), shape)
            area = painter.rect if self.children else painter.content
            radius = [max(each - max(area[:2]), 0.0) for each in painter.style.radius]
            painter.image(area, feed, fit=self.fit, radius=radius)

    def takes_focus(self) -> bool:
        return self.skippable

    def on_press(self, touch: object) -> bool:
        return self.skippable

    def on_accept(self) -> bool:
        if skips := self.skippable and not self.has_ended:
            self.skip()
        return skips

    on_back = on_accept

    def reading(self) -> float:
        return self.time

    @property
    def _sounds(self) -> "Sounds | None":
        return ports.sounds_of(self.context) if self.screen else None

    def _shape(self) -> tuple[float, float] | None:
        from ....runtime.video.files import header_of

        if self.cache.get("shaped") != self.file:
            shape = header_of(self.context.path(self.file)).size if self.length else None
            self.cache.update(shaped=self.file, shape=shape)
        return self.cache["shape"]

    def _playback(self) -> Playback | None:
        system, player = self._sounds, self.player
        for each in system.playbacks.values() if system else ():
            if each.player == player and system and not system.is_over(each):
                return each
        return None

    def _lead(self, system: "Sounds", playback: Playback | None, leaps: bool) -> None:
        """Has its playback be as its ports say. That has the sound, and sends the marks."""
        context, markers = self.context, ports.markers_of(self.marks)
        holds = context._clock is system.world._clock
        sound: Sound = ports.sound_of(
            self.file, self.bus, self.loop, None, holds, False, self.name, markers
        )
        if playback is None:
            hearer = context.world.path(context.object)
            system.play(
                sound, hearer=hearer, volume=self.volume, start=self.time, player=self.player
            )
        serial = playback.serial if playback else system.count
        if playback and playback.sound != sound:
            length = system.shelf.facts(self.file).length_for(self.loop)
            if playback.sound.loop != self.loop:  # or the rounds that it has made would end it
                system.seek(serial, self.time)
            system._change(system.playbacks[serial], sound=sound, length=length)
        if playback and leaps:
            system.seek(serial, self.time)
        system.set_pitch(serial, self.speed)
        system.fade(serial, self.volume)
        (system.resume if self.playing else system.pause)(serial)

    def _end(self) -> None:
        self.close()
        self.time = self.reached = self.length
        self.has_ended, self.playing, self.ran, self.loaded = True, False, False, self.file
        self.fire("ended")
