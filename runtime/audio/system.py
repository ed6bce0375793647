"""A world's sounds: its playbacks, the objects that they belong to, and the mixer's inputs."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..context import _nth, _stream
from ..events import EVERYONE
from ..graph import Change
from ..maths import triple
from ..systems import System
from ..world import GameObject, View
from .parts import Ears, Emitter
from .playbacks import MUSIC, NEVER, Playback, Sound, varied
from .playing import Playing

if TYPE_CHECKING:
    from ..scene_world import SceneWorld
    from .hearing import Hearing

_LAST_BREATH = 0.05  # seconds in which a loop fades when its object is destroyed


class Sounds(Playing):
    """A tick costs it nothing unless a playback passes a marker or ends."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.inputs: dict[str, float] = {}  # the mixer's
        self.picks: dict[str, str] = {}  # the last file of each set, by the set's first
        self.emitters: dict[GameObject, Emitter] = {}
        self.listeners: dict[GameObject, Ears] = {}
        self.newcomers: dict[GameObject, None] = {}  # the emitters that have yet to start
        self.videos: dict[GameObject, None] = {}  # those that are a `scene.video`
        self.picture_delay = 0.0  # seconds by which videos wait for a device. Never for logic
        self.hearing: Hearing | None = None

    def enter(self, thing: GameObject) -> None:
        if isinstance(thing.part, Emitter):
            self.emitters[thing], self.newcomers[thing] = thing.part, None
            if thing.part.sound.is_video:
                from ..video.cues import dress_parent

                self.videos[thing] = None
                dress_parent(self, thing)
        elif isinstance(thing.part, Ears):
            self.listeners[thing] = thing.part

    def leave(self, thing: GameObject) -> None:
        for table in self.emitters, self.listeners, self.newcomers, self.videos:
            table.pop(thing, None)

    def prepare(self) -> None:
        for file in {file for each in self.emitters.values() for file in each.files}:
            self.shelf.facts(file)

    def settle(self) -> None:
        """Starts the newcomers that play by themselves."""
        if self.newcomers:
            newcomers, self.newcomers = self.newcomers, {}
            for thing in newcomers:
                if self.emitters[thing].autoplay:
                    self.start(thing)

    step = step_paused = settle

    def lose(self, family: Sequence[GameObject]) -> None:
        """Some objects are about to go. Their loops stop, and the rest play out where they are."""
        for thing in family:
            if thing in self.newcomers and self.emitters[thing].autoplay:  # it lasted no tick
                self.start(thing)
        for serial in sorted(self._serials_of(family)):
            self.cut_loose(self.playbacks[serial])

    def take_over(self, former: System) -> None:
        """Keeps what outlives the level before. It belongs to nobody now."""
        assert isinstance(former, Sounds)
        self.count, self.era = former.count, former.era
        self.inputs, self.picks = former.inputs, former.picks
        for each in former.playbacks.values():
            if each.sound.stays:
                flat = replace(each.sound, space=None)
                self._add(replace(each, sound=flat, owner="", hearer=EVERYONE, ticket=""))

    def add_to(self, view: View, share: float) -> View:
        if not self.videos:
            return view
        from ..video.cues import cue_of

        ago = (1 - share) / self.world._clock.rate + self.picture_delay
        return replace(view, videos={each.path: cue_of(self, each, ago) for each in self.videos})

    def snapshot(self) -> dict[str, Any]:
        from .saving import snapshot_of

        return snapshot_of(self)

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        from .saving import plan_restore

        return plan_restore(self, saved)

    def start(self, thing: GameObject, player: str = "") -> None:
        """Plays a `scene.sound` once more. A loop has only one playback, so that begins again."""
        part, tick = self.emitters[thing], self.world._clock.tick
        if not part.files:
            return
        stream = _stream(self._game._levels.seed, thing.path, "")
        draws = itertools.count(4 * tick)

        def random() -> float:
            return (_nth(stream, next(draws)) >> 11) / (1 << 53)

        sound = part.sound
        if len(part.files) > 1:
            sound = replace(sound, file=self.pick(part.files, random))
        if sound.loop:
            for serial in self._by_owner.get(thing.path, ()):
                self.stop(serial)
        length = self.shelf.facts(sound.file).length
        self.play(
            sound,
            owner=thing.path,
            hearer=thing.parent.path if thing.parent else EVERYONE,
            volume=part.volume,
            pitch=varied(part.pitch, part.pitch_variation, random),
            start=random() * length if part.random_start else part.start,
            fade=part.fade,
            is_emitted=True,
            player=player,
        )
        if part.waits:
            self.pause(self.count)

    def pick(self, files: Sequence[str], random: Callable[[], float]) -> str:
        """One at random, but not the one that this set gave last."""
        last = self.picks.get(files[0])
        others = [each for each in files if each != last] or files
        self.picks[files[0]] = file = others[int(random() * len(others))]
        return file

    def of(self, thing: GameObject | None, name: str = "") -> list[Playback]:
        """Those of an object and its descendants, or with none, all. The oldest comes first.

        With a name, only those that have it, and also any of that name that are the whole game's.
        """
        if thing is None:
            serials = list(self.playbacks)
        else:
            serials = self._serials_of(thing.family())
            loose = self._by_owner.get("", ()) if name else ()
            serials += [each for each in loose if self.playbacks[each].hearer == EVERYONE]
        found = (self.playbacks[serial] for serial in sorted(serials))
        return [each for each in found if name in ("", each.sound.name) and not self.is_over(each)]

    def switch_music(
        self, sound: Sound, fade: float, volume: float, *, restart: bool, in_step: bool, player: str
    ) -> None:
        """Cross-fades to a file, or with none to silence. If it is playing already, it goes on."""
        playing = [self.playbacks[serial] for serial in self._by_owner.get("", ())]
        playing = [each for each in playing if each.sound.name == MUSIC and not self.is_over(each)]
        kept, start = None, 0.0
        for each in (each for each in playing if each.stops == NEVER):
            if each.sound.file == sound.file and not restart:
                kept = each
                self.fade(each.serial, volume, fade)
            else:
                start = each.position(self.now(each.sound)) if in_step else 0.0
                self.stop(each.serial, fade, is_curved=True)
        if sound.file and not kept:
            self.play(sound, volume=volume, start=start, fade=fade, is_curved=True, player=player)

    def cut_loose(self, playback: Playback) -> None:
        """Its object is going, or has gone. It belongs to nobody now, and a loop stops."""
        if playback.sound.space and playback.point is None:
            if thing := self.world.find(playback.owner):
                point, direction = self.world.position(thing), self.world.forward(thing)
                playback = replace(playback, point=triple(point), direction=triple(direction))
            else:
                self.stop(playback.serial)
                playback = self.playbacks[playback.serial]
        self._drop(playback)
        self._add(replace(playback, owner=""))
        sound = playback.sound
        if (sound.loop and not sound.stays) or playback.paused or sound.is_video:
            self.stop(playback.serial, _LAST_BREATH)

    def _serials_of(self, family: Sequence[GameObject]) -> list[int]:
        owners = {each.path for each in family}
        if self._agents and family[0]._row is not None:
            inside = f"{family[0].path}/", f"{family[0].path}#"
            owners.update(each for each in self._agents if each.startswith(inside))
        return [serial for each in owners for serial in self._by_owner.get(each, ())]
