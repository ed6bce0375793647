"""The base of a compiled clip. An instance plays it once, or in a loop, on one object."""

import functools
import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..actor import NEVER, Actor
from ..context import Context
from ..errors import WireworkError
from ..events import EVERYONE, HOST, SELF
from ..graph import Change
from ..object_paths import whole_path
from ..protocols import Looks, Poses
from ..world import World
from ..world_faults import lacking
from .curves import SLACK
from .playhead import Playhead, next_pass, time_at
from .tracks import Cuts, Marks, RigTrack, Swaps, Textures, Track, Transform

if TYPE_CHECKING:
    from ..assets.clips import Clip
    from .system import Clips

Pose = list[float]  # as a row of the world's

_UNMOVED = 1e-4  # over the ten numbers of a pose


class _Input:
    """An attribute whose change wakes a clip that sleeps in a game."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, clip: "KeyedClip", value: object) -> None:
        before, vars(clip)[self._name] = vars(clip).get(self._name, value), value
        if before == value:
            return
        if self._name == "loop" and before:
            clip._finish_lap()
        if clip._system:
            clip._system.changed(clip)
            clip._rouse()


def _input() -> Any:
    return _Input()


class _Saved(Actor):
    """A graph's state is what the classes that have a `SOURCE` annotate."""

    SOURCE = ""

    speed: float = _input()
    loop: bool = _input()
    start: float = _input()
    object: str = _input()
    # What relative tracks lie over, by their paths as written. It is empty until it is known.
    _base_poses: dict[str, list[float]]


class KeyedClip(_Saved):
    """As a node it sets its values itself, at each tick.

    Attached to an object it wakes only for a mark or its end, and `Clips` sets them with others'.
    """

    LENGTH: ClassVar[float] = 0.0
    TRACKS: ClassVar[Mapping[str, Track]] = {}
    _marks: ClassVar[Sequence[tuple[float, str, str]]] = ()  # time, event and receiver
    SWAPPED_MODELS: ClassVar[frozenset[str]] = frozenset()  # which a level reads ahead
    SWAPPED_TEXTURES: ClassVar[frozenset[str]] = frozenset()

    _system: "Clips | None" = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._marks = [
            (key.at, key.value, track.receiver)
            for track in cls.TRACKS.values()
            if isinstance(track, Marks)
            for key in track.steps.keys
            if key.at <= cls.LENGTH
        ]
        cls.SWAPPED_MODELS, cls.SWAPPED_TEXTURES = map(cls._files_of, (Swaps, Textures))

    @classmethod
    def _files_of(cls, sort: type[Swaps | Textures]) -> frozenset[str]:
        tracks = (each for each in cls.TRACKS.values() if isinstance(each, sort))
        return frozenset(key.value for each in tracks for key in each.steps.keys if key.value)

    def __init__(
        self, context: Context | None, speed: float, loop: bool, start: float, object: str
    ) -> None:
        super().__init__(context)
        self.speed, self.loop, self.start, self.object = speed, loop, start, object
        self._head = Playhead(0.0, self._clock.tick, 0.0)
        self._posed_by = 0  # the checksum of the keys that its objects were last posed by
        self._found: tuple[str, list[tuple[str, Track, Any]]] | None = None  # for which `object`
        self._base_poses = {track.object: [] for track in self._relative()}
        if not self.context._node:
            self._note_scene_poses()

    @property
    def time(self) -> float:
        """Where it has got to, in seconds."""
        return time_at(self._head.at(self._clock.tick, self._clock.rate), self.LENGTH, self.loop)

    @classmethod
    @functools.cache
    def rig_clip(cls) -> "Clip":
        """Its own object's joints and morphs, and its marks, as a clip for an animation graph."""
        from .baking import baked

        tracks = [e for e in cls.TRACKS.values() if isinstance(e, RigTrack) and e.object == "."]
        return baked(cls.SOURCE, tracks, cls.LENGTH, [each[:2] for each in cls._marks])

    # Time.

    def _begin(self) -> None:
        speed, start = self._checked("speed"), self._checked("start")
        place = self.LENGTH - start if speed < 0 else start
        place = time_at(place, self.LENGTH, self.loop and place != self.LENGTH)
        self._head = Playhead(place, self._clock.tick, speed, start)
        way = -1 if speed < 0 else 1
        self._show(place, place)
        self._pass(place - 2 * way * SLACK, place, way, may_wrap=False)

    def _work(self) -> None:
        tick, rate = self._clock.tick, self._clock.rate
        before, way = self._head.at(tick - 1, rate), -1 if self.speed < 0 else 1
        # A node's `start` may be wired to chance, and counts once. A scene's may have been edited.
        start = self.start if self._system else self._head.start
        if (self.speed, start) != (self._head.speed, self._head.start):
            before += (self._checked("start") - self._head.start) * way if self._system else 0.0
            self._head = Playhead(before, tick - 1, self._checked("speed"), start)
            self._report_in()
        place = self._head.at(tick, rate)
        if self._system is None or self._is_past_end(place):
            self._show(before, place)
        self._pass(before, place, way, may_wrap=True)

    def _finish_lap(self) -> None:
        """It has stopped looping, and plays on to its end."""
        tick, head = max(self._clock.tick - 1, self._head.tick), self._head
        time = time_at(head.at(tick, self._clock.rate), self.LENGTH, loops=True)
        self._head = replace(head, place=time or self.LENGTH * (head.speed < 0), tick=tick)

    def _checked(self, name: str) -> float:
        if not abs(value := getattr(self, name)) <= 1e9:
            raise WireworkError(f"{self.SOURCE}: it can't play with a `{name}` of {value}")
        return value

    def _is_past_end(self, place: float) -> bool:
        speed = self._head.speed
        beyond = -place if speed < 0 else place - self.LENGTH
        return not self.loop and speed != 0 and beyond >= -SLACK

    def _pass(self, before: float, place: float, way: int, *, may_wrap: bool) -> None:
        """Sends each mark that lies between two places, once, and ends at the end."""
        lap = self.LENGTH * (self.loop and may_wrap)
        due = [
            # Where one lap meets the next, its end comes before the other's start.
            (round(way * ahead, 8), -way * time, rank)
            for rank, (time, _, _) in enumerate(self._marks)
            if way * (place - (ahead := next_pass(time, before, way, lap))) >= -SLACK
        ]
        for *_, rank in sorted(due):
            _, event, receiver = self._marks[rank]
            is_path = receiver not in (EVERYONE, SELF, HOST)
            self.context.send(event, self._path_of(receiver) if is_path else receiver)
        if self._is_past_end(place):
            self._halt()

    def _next_wake(self) -> int:
        clock, head = self._clock, self._head
        if self._outcome is not None or (self._system and not head.speed):
            return NEVER
        if self._system is None:
            return clock.tick + 1
        way, place = -1 if head.speed < 0 else 1, head.at(clock.tick, clock.rate)
        times = [each[0] for each in self._marks] + [0.0, self.LENGTH] * (not self.loop)
        ahead = (next_pass(time, place, way, self.LENGTH * self.loop) for time in times)
        soonest = min((head.tick_before(each, clock.rate) for each in ahead), default=math.inf)
        return max(math.ceil(min(soonest, NEVER)), clock.tick + 1)

    def _cancel(self) -> None:
        """Everything stays as it is, but no model is left half dissolved."""
        time, world = self.time, self.context.world
        self._head = Playhead(time, self._clock.tick, 0.0)
        if self._system:
            self._system.leave_off(self)
        for _, track, thing in self._targets():
            track.finish(world, thing, time)

    # Objects.

    def _show(self, before: float, place: float) -> None:
        """Sets every value. `before` is the place at the last tick."""
        world, time = self.context.world, time_at(place, self.LENGTH, self.loop)
        name = ""
        self._take_places(before)
        try:
            for name, track, thing in self._targets():  # noqa: B007
                if isinstance(track, Transform):
                    base = self._base_of(track.object, thing, before) if track.relative else None
                    track.apply(world, thing, time, base)
                    if track.leaps and isinstance(world, World):
                        track.land_leaps(world, thing.index, before, place, self.LENGTH * self.loop)
                elif isinstance(track, Cuts):
                    self._cut(track, time)
                else:
                    track.apply(world, thing, time, None)
        except (LookupError, ValueError) as error:
            raise self._fault(name, error) from None
        except AttributeError as error:
            method = vars(Poses).get(error.name or "") or vars(Looks).get(error.name or "")
            if method is None:
                raise
            raise self._fault(name, lacking(world, method)) from None

    @classmethod
    @functools.cache
    def _keys_checksum(cls) -> int:
        """Of the keys that pose objects. It is never 0."""
        tracks = (each for each in cls.TRACKS.values() if isinstance(each, Transform))
        keys = [(e.object, e.part, e.curve.keys, e.curve.interpolations) for e in tracks]
        return zlib.crc32(repr(keys).encode()) + 1

    def _take_places(self, place: float) -> None:
        """As it starts, and when its keys have been edited, objects leap to where those say."""
        if self._posed_by == (checksum := self._keys_checksum()):
            return
        self._posed_by, world = checksum, self.context.world
        if not isinstance(world, World):
            return
        for _, track, thing in self._targets():
            if isinstance(track, Transform):
                pose = world.poses[thing.index].tolist()
                base = self._base_of(track.object, thing, place) if track.relative else None
                track.apply(world, thing, time_at(place, self.LENGTH, self.loop), base)
                if math.dist(pose, world.poses[thing.index].tolist()) > _UNMOVED:
                    track.land(world, np.array([thing.index]))

    def _cut(self, track: Cuts, time: float) -> None:
        world: Any = self.context.world
        if (path := track.camera_at(time)) and (camera := self._find(path)) is not None:
            world.use_camera(camera)

    def _fault(self, track: str, error: object) -> WireworkError:
        whose = self.context._agent.name
        return WireworkError(f"{self.SOURCE}: track {track!r}{whose and f' of {whose}'}: {error}")

    def _targets(self) -> list[tuple[str, Track, Any]]:
        """Each track that has something to act on, with its name and its object."""
        if self._found and self._found[0] == self.object:
            for _, _, thing in (found := self._found[1]):
                if thing._row is None:
                    break
            else:
                return found
        agent, world, found = self.context._agent, self.context.world, []
        is_ours = isinstance(world, World)
        has_scene = is_ours and not (agent.own_world or getattr(world, "_has_no_scene", False))
        for name, track in self.TRACKS.items():
            if not isinstance(track, Marks) and (has_scene or not track.NEEDS_SCENE):
                try:
                    thing = self._find(track.object)
                except LookupError as error:
                    raise self._fault(name, error) from None
                found += [] if thing is None else [(name, track, thing)]
        self._found = (self.object, found) if is_ours else None
        return found

    def _path_of(self, written: str) -> str:
        """From the top of the world. It is empty if the clip is played on nothing."""
        if not written.startswith("."):
            return written
        context = self.context
        home = whole_path(context.world.path(context.object), self.object)
        return home and whole_path(home, written)

    def _find(self, written: str) -> Any:
        """None if it is gone."""
        if written == self.object == ".":
            return self.context.object
        world, path = self.context.world, self._path_of(written)
        thing = world.find(path) if path else None
        if thing is None and path and not getattr(world, "is_gone", bool)(path):
            raise LookupError(f"there is no object {path!r} in the world")
        return thing

    def _relative(self) -> list[Transform]:
        tracks = self.TRACKS.values()
        return [each for each in tracks if isinstance(each, Transform) and each.relative]

    def _note_scene_poses(self) -> None:
        """Also in a game that stands still, by which a reload learns that the author moved one."""
        world: Any = self.context._agent.world
        if not (self._base_poses and isinstance(world, World)):
            return
        for written in self._base_poses:
            thing = world._by_path.get(path := self._path_of(written))
            if thing and not (self.context._is_dormant and path in getattr(world, "_spawned", ())):
                self._base_poses[written] = world.poses[thing.index].tolist()

    def _base_of(self, written: str, thing: Any, place: float) -> Pose:
        """If it isn't known, it is such that the object stands at a place as it does now."""
        if len(base := self._base_poses.get(written, [])) != 10:
            world: Any = self.context.world
            position, turn, scale = (world.local(thing, part) for part in Transform.PARTS)
            base = [*position, turn.x, turn.y, turn.z, turn.w, *scale]
            tracks = (each for each in self._relative() if each.object == written)
            for track in sorted(tracks, key=lambda each: each.part == "position"):
                base = track.taken_from(base, time_at(place, self.LENGTH, self.loop))
            self._base_poses[written] = base
        return base

    # The game.

    def _enlist(self, is_listed: bool) -> None:
        systems = getattr(self.context._agent.world, "_systems", None)
        if self._system:
            self._system.leave_off(self)
        self._system = systems["clips"] if systems and is_listed else None
        self._report_in()

    def _report_in(self) -> None:
        if self._system:
            self._system.changed(self)

    def _save(self) -> dict[str, Any]:
        return super()._save() | {"playhead": dict(vars(self._head)), "posed_by": self._posed_by}

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        from ..plain_data import from_plain

        head = from_plain(data.get("playhead", {}), Playhead, self.SOURCE)
        posed_by = from_plain(data.get("posed_by", 0), int, self.SOURCE)
        own = self._setting(_head=head, _posed_by=posed_by, _found=None)
        return [*super()._plan_load(data), *own, self._report_in]
