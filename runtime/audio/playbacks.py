"""One playing of one sound, as plain data. Its playhead and its volume are formulas of the time."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..assets.media_suffixes import VIDEO_SUFFIXES
from ..events import EVERYONE, PRIVATE

Falloff = Literal["inverse", "linear", "none"]

MUSIC = "music"  # the name of what `sound.music` plays
NEVER = 1e18  # a time. JSON has no infinity
LINGER = 1.0  # seconds for which soundscapes still list a playback that has ended


def end_of(key: int | str) -> str:
    """The event that wakes the actions which wait for a playback, by its serial or its ticket."""
    return f"{PRIVATE}sound/{key}/"


def varied(pitch: float, variation: float, random: Callable[[], float]) -> float:
    """Up or down by at most a share, and as likely by an interval one way as the other."""
    return pitch * (1 + variation) ** (2 * random() - 1) if variation > 0 else pitch


class Marker(NamedTuple):
    """A moment, in seconds from the start of a file, and the name of the event that it sends."""

    seconds: float
    name: str


@dataclass(frozen=True, slots=True)
class Space:
    """How a sound changes with the place that it is heard from."""

    near: float = 1.0  # metres within which it has its full volume
    range: float = 50.0  # and beyond which it is silent
    falloff: Falloff = "inverse"  # near / distance, a straight line from near to range, or neither
    cone_inner: float = 360.0  # degrees across the cone in which it has its full volume
    cone_outer: float = 360.0  # and across the one outside which it has `cone_volume`
    cone_volume: float = 0.0
    doppler: float = 1.0  # multiplies its velocity and the listener's


@dataclass(frozen=True, slots=True)
class Sound:
    """What stays the same while it plays."""

    file: str  # as an asset's port has it, or a key that is no file, such as `speech:…`
    bus: str = "effects"
    loop: bool = False
    space: Space | None = None  # None: flat
    holds: bool = True  # whether it runs on the world's clock, and so holds while that is paused
    stays: bool = False  # whether it outlives its level
    name: str = ""  # by which logic can speak of it
    markers: tuple[Marker, ...] = ()  # besides those of its file
    is_key: bool = False  # whoever plays it has said how long it is, so logic opens no file

    @property
    def is_video(self) -> bool:
        """Whether its file has pictures, which follow its playhead."""
        return not self.is_key and self.file.lower().endswith(VIDEO_SUFFIXES)


class Fade(NamedTuple):
    """A volume that goes from one level to another, and stays there."""

    before: float = 1.0
    after: float = 1.0
    begins: float = 0.0
    ends: float = 0.0
    is_curved: bool = False  # as a quarter of a sine, so that a cross-fade keeps its power

    def at(self, time: float) -> float:
        """The factor on the samples."""
        if time >= self.ends:
            return self.after
        if time <= self.begins:
            return self.before
        share = (time - self.begins) / (self.ends - self.begins)
        if self.is_curved:
            angle = share * math.pi / 2
            share = math.sin(angle) if self.after > self.before else 1 - math.cos(angle)
        return self.before + (self.after - self.before) * share


_FULL = Fade()


@dataclass(slots=True)
class Playback:
    """Never changed in place: a change makes a new one with the same serial.

    Its times are seconds on its own clock, which `Soundscape.time_of` reads.
    """

    serial: int  # its own for as long as it plays, and never given out again in one era
    sound: Sound
    length: float  # of the file, in seconds
    began: float  # it is silent before then
    since: float  # the time of its last change of pitch, seek, pause or resume
    start: float = 0.0  # what it had `travelled` at `since`
    pitch: float = 1.0  # seconds of the file for each second
    paused: bool = False
    fade: Fade = _FULL
    seeks: int = 0  # how often its playhead has leapt
    stops: float = NEVER  # when logic cuts it off
    loop_start: float = 0.0  # where a loop goes back to, from the end of the file
    owner: str = ""  # the path of the object that it belongs to, and follows
    point: tuple[float, float, float] | None = None  # where it is, if it follows no object
    direction: tuple[float, float, float] = (0.0, 0.0, 1.0)  # of its cone, at such a point
    hearer: str = EVERYONE  # of its events
    player: str = ""  # the graph that began it
    ticket: str = ""  # by which an action that waits for it knows it
    is_emitted: bool = False  # its owner is the `scene.sound` that says how it sounds
    marked: float = -1.0  # how far it had travelled at the last marker that it sent

    def travelled(self, time: float) -> float:
        """Where it would be if the file went on for ever."""
        return self.start + (0.0 if self.paused else max(time - self.since, 0.0) * self.pitch)

    def position(self, time: float) -> float:
        """Seconds into the file."""
        place = self.travelled(time)
        if place < self.length:
            return place
        if not self.sound.loop or self.length <= self.loop_start:
            return self.length
        return self.loop_start + math.fmod(place - self.length, self.length - self.loop_start)

    def volume(self, time: float) -> float:
        """The factor on its samples, before distance."""
        return self.fade.at(time)

    @property
    def ends(self) -> float:
        """When it is stopped or its file runs out, as things stand. It may be `NEVER`."""
        if self.paused or (self.sound.loop and self.length > self.loop_start):
            return self.stops
        return min(self.stops, self.since + max(self.length - self.start, 0.0) / self.pitch)
