"""The playbacks of a world: starting and changing them, and sending their markers and ends."""

import itertools
import math
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..events import EVERYONE, SOUND_CUE, SOUND_ENDED, VIDEO_ENDED, Event
from ..systems import System
from .lengths import Facts
from .playbacks import LINGER, NEVER, Fade, Playback, Sound, end_of
from .shelf import Shelf
from .timetable import Timetable, coming_markers, time_at

if TYPE_CHECKING:
    from ..game import Game
    from ..scene_world import SceneWorld

MIN_PITCH, MAX_PITCH = 0.01, 16.0
MAX_VOLUME = 16.0
MAX_SECONDS = 1e6
_MOST_MARKERS = 100  # from one playback in one tick, as from a loop of a few samples
_JUST = 1e-9  # so that a marker at the very place where it starts is still to come


def held_to(value: float, low: float, high: float, what: str) -> float:
    """Wired values have met no check, and an engine at rest may well ask for a pitch of 0."""
    if low <= value <= high:
        return float(value)
    if math.isnan(value):
        raise ValueError(f"a sound's {what} can't be {value}")
    return low if value < low else high


class Playing(System):
    """The part of `Sounds` that knows nothing of scenes. An order for no playback does nothing."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.count = 0  # of the serials that have been given out
        self.shelf = Shelf(world._folder)
        self._game: Game = world.levels._game  # pyright: ignore[reportAttributeAccessIssue]
        self._on_play = self._game._on_sound
        self._clear()

    def _clear(self) -> None:
        self.playbacks: dict[int, Playback] = {}
        self.tickets: dict[str, int] = {}
        self._by_owner: dict[str, dict[int, None]] = {}
        self._agents: set[str] = set()  # those owners that are in a crowd or a swarm
        # By `Sound.holds`.
        self._timetables = Timetable(self.world._game_clock), Timetable(self.world._clock)
        # The rest are only for soundscapes.
        self.era = object()
        self.ended: dict[int, Playback] = {}
        self.changed: set[int] | None = None  # since the last one, if there has been one
        self._lingering: deque[tuple[int, int]] = deque()  # until a tick, a serial

    def now(self, sound: Sound) -> float:
        """The time on a sound's own clock."""
        clock = self._timetables[sound.holds].clock
        return clock.tick / clock.rate

    def play(
        self,
        sound: Sound,
        *,
        facts: Facts | None = None,
        owner: str = "",
        point: tuple[float, float, float] | None = None,
        hearer: str | None = None,
        volume: float = 1.0,
        pitch: float = 1.0,
        start: float = 0.0,
        delay: float = 0.0,
        fade: float = 0.0,
        is_curved: bool = False,
        player: str = "",
        ticket: str = "",
        is_emitted: bool = False,
    ) -> int:
        """Begins a playback, and gives its serial. Raises `ValueError`.

        With `facts` its file is a key, and is never opened. One that has a `Space` follows its
        `owner`, unless it has a `point`. Its events go to the owner, unless there is a `hearer`.
        """
        if facts is None:
            facts = self.shelf.facts_anew(sound.file)
        else:
            sound = replace(sound, markers=(*sound.markers, *facts.markers), is_key=True)
        if sound.loop:
            facts = facts._replace(length=facts.length_for(loops=True))
        began, volume = self.now(sound), held_to(volume, 0.0, MAX_VOLUME, "volume")
        if delay:
            began += held_to(delay, 0.0, MAX_SECONDS, "delay")
        if fade:
            ends = began + held_to(fade, 0.0, MAX_SECONDS, "fade")
            rise = Fade(0.0, volume, began, ends, is_curved)
        else:
            rise = Fade(volume, volume)
        pitch = held_to(pitch, MIN_PITCH, MAX_PITCH, "pitch")
        start = _place_in(facts, sound, start) if start else 0.0
        self.count += 1
        playback = Playback(
            *(self.count, sound, facts.length, began, began, start, pitch, False, rise),
            loop_start=facts.loop_start,
            owner=owner,
            point=point,
            hearer=hearer or owner or EVERYONE,
            player=player,
            ticket=ticket,
            is_emitted=is_emitted,
            marked=start - _JUST,
        )
        self._add(playback)
        if self._on_play:
            self._on_play(playback)
        return self.count

    def stop(self, serial: int, fade: float = 0.0, *, is_curved: bool = False) -> None:
        """Ends it, at once or when it has faded out. Its end is told in the tick after."""
        if playback := self.playbacks.get(serial):
            now = self.now(playback.sound)
            is_silent = playback.paused or now < playback.began
            stops = now if is_silent else now + held_to(fade, 0.0, MAX_SECONDS, "fade")
            if stops < playback.stops:
                fall = Fade(playback.volume(now), 0.0, now, stops, is_curved)
                self._change(playback, stops=stops, fade=fall if stops > now else playback.fade)

    def pause(self, serial: int) -> None:
        """Holds its playhead."""
        if (playback := self.playbacks.get(serial)) and not playback.paused:
            self._move_on(playback, paused=True)

    def resume(self, serial: int) -> None:
        """Lets its playhead go on."""
        if (playback := self.playbacks.get(serial)) and playback.paused:
            self._move_on(playback, paused=False)

    def set_pitch(self, serial: int, pitch: float) -> None:
        """Which is its speed too."""
        pitch = held_to(pitch, MIN_PITCH, MAX_PITCH, "pitch")
        if (playback := self.playbacks.get(serial)) and playback.pitch != pitch:
            self._move_on(playback, pitch=pitch)

    def seek(self, serial: int, seconds: float) -> None:
        """Puts its playhead somewhere. The markers that it leaps are not sent."""
        if playback := self.playbacks.get(serial):
            facts = Facts(playback.length, (), playback.loop_start)
            place = _place_in(facts, playback.sound, seconds)
            self._move_on(playback, start=place, marked=place - _JUST, seeks=playback.seeks + 1)

    def fade(self, serial: int, volume: float, seconds: float = 0.0) -> None:
        """Takes its volume to another, unless it is fading out for good."""
        volume = held_to(volume, 0.0, MAX_VOLUME, "volume")
        if (playback := self.playbacks.get(serial)) and playback.stops == NEVER:
            now = self.now(playback.sound)
            ends = now + held_to(seconds, 0.0, MAX_SECONDS, "fade")
            if playback.fade.after != volume or playback.fade.ends > ends:
                self._change(playback, fade=Fade(playback.volume(now), volume, now, ends))

    def is_over(self, playback: Playback) -> bool:
        """Whether it has been stopped, or has run out, and only waits to be told of."""
        return playback.ends <= self.now(playback.sound)

    def announce(self) -> None:
        free, held = self._timetables
        if free.clock.tick in free.by_tick or held.clock.tick in held.by_tick:
            for serial in sorted(free.take() | held.take()):
                self._reach(self.playbacks[serial])

    def forget_ended(self) -> None:
        """Those that have lingered for long enough."""
        tick, lingering = self.world._game_clock.tick, self._lingering
        while lingering and lingering[0][0] < tick:
            del self.ended[serial := lingering.popleft()[1]]
            self._note(serial)

    def _reach(self, playback: Playback) -> None:
        clock = self._timetables[playback.sound.holds].clock
        markers = self.shelf.markers(playback.sound, playback.length)
        if markers and not playback.paused:
            marked = playback.marked
            coming = coming_markers(playback, markers)
            for place, name in itertools.islice(coming, _MOST_MARKERS):
                time = time_at(playback, place)
                if clock.ticks(time) > clock.tick or time > playback.stops + _JUST:
                    break
                self._tell(playback, name)
                marked = place
            else:
                marked = max(marked, playback.travelled(self.now(playback.sound)))
            playback = replace(playback, marked=marked)
        if (ends := playback.ends) == NEVER or clock.ticks(ends) > clock.tick:
            self._put(playback)
        else:
            self._end(playback)

    def _end(self, playback: Playback) -> None:
        serial, name = playback.serial, playback.sound.name
        self._drop(playback)
        self._linger(playback)
        stopped = playback.stops == playback.ends
        if playback.ticket:
            self.world._post(Event(end_of(playback.ticket), payload={"stopped": stopped}))
        if self.world._schedule.is_heard(frozenset([news := end_of(serial)])):
            self.world._post(Event(news))
        ended = VIDEO_ENDED if playback.sound.is_video else SOUND_ENDED
        self._tell(playback, f"{ended}.{name}" if name else ended, stopped)

    def _tell(self, playback: Playback, event: str, stopped: bool = False) -> None:
        sound, hearer, payload = playback.sound, playback.hearer, {}
        if event.startswith((SOUND_CUE, SOUND_ENDED, VIDEO_ENDED)):
            payload = {"name": sound.name, "file": sound.file, "object": playback.owner}
            payload |= {"stopped": stopped}
        if hearer == EVERYONE or self.world.find(hearer):
            self.world._post(Event(event, hearer, "", payload))

    def _linger(self, playback: Playback) -> None:
        self.forget_ended()
        clock, self.ended[playback.serial] = self.world._game_clock, playback
        self._lingering.append((clock.tick + round(LINGER * clock.rate), playback.serial))

    def _move_on(self, playback: Playback, **changes: Any) -> None:
        """Changes the formula of its playhead from now on."""
        if not self.is_over(playback):
            now = self.now(playback.sound)
            changes.setdefault("start", playback.travelled(now))
            self._change(playback, since=max(now, playback.since), **changes)

    def _change(self, playback: Playback, **changes: Any) -> None:
        self._put(replace(playback, **changes))

    def _add(self, playback: Playback) -> None:
        self._by_owner.setdefault(playback.owner, {})[playback.serial] = None
        if "#" in playback.owner:
            self._agents.add(playback.owner)
        if playback.ticket:
            self.tickets[playback.ticket] = playback.serial
        self._put(playback)

    def _put(self, playback: Playback) -> None:
        self.playbacks[playback.serial] = playback
        self._note(playback.serial)
        time = playback.ends
        if (markers := self.shelf.markers(playback.sound, playback.length)) and not playback.paused:
            for place, _ in itertools.islice(coming_markers(playback, markers), 1):
                time = min(time, time_at(playback, place))
        self._timetables[playback.sound.holds].file(playback.serial, time if time < NEVER else None)

    def _drop(self, playback: Playback) -> None:
        """With no word to anyone."""
        del self.playbacks[serial := playback.serial]
        del self._by_owner[playback.owner][serial]
        if not self._by_owner[playback.owner]:
            del self._by_owner[playback.owner]
            self._agents.discard(playback.owner)
        self.tickets.pop(playback.ticket, None)
        self._timetables[playback.sound.holds].file(serial, None)
        self._note(serial)

    def _note(self, serial: int) -> None:
        if self.changed is not None:
            self.changed.add(serial)
            if len(self.changed) > 1000 + 2 * (len(self.playbacks) + len(self.ended)):
                self.changed = None  # nobody is listening any more


def _place_in(facts: Facts, sound: Sound, seconds: float) -> float:
    seconds, period = held_to(seconds, 0.0, MAX_SECONDS, "place"), facts.length - facts.loop_start
    if seconds >= facts.length and sound.loop and period > 0:
        return facts.loop_start + math.fmod(seconds - facts.length, period)
    return min(seconds, facts.length)
