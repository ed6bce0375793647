"""Plays sequences. A playhead is a formula of the tick, so pictures cost a tick nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import SnapshotError
from ..events import Event, motion_news
from ..graph import Change
from ..systems import System
from ..world import GameObject, View
from ..world.changing import Swap
from .parts import SLACK, Sequence

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

MAX_SPEED = 1000


@dataclass(frozen=True)
class Head:
    """One sequence's state."""

    seconds: float = 0.0  # that it had played, at its own rate
    tick: int = 0  # by then
    speed: float = 1.0  # 0 once it is stopped
    orders: int = 0  # how many times logic has stopped or rewound it as it played
    playing: bool = True  # as its scene had it, by which a reload knows of an edit


def news_of(thing: GameObject) -> str:
    """The event that wakes the actions which wait for a sequence."""
    return motion_news(thing.path, "sequence", "changed")


class Sequences(System):
    """Each is known by its own object, a child of the one that it shows on."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.heads: dict[GameObject, Head] = {}
        self._meshes: dict[GameObject, float] = {}  # where each is, or NaN until that is set
        self._showing: _Showing | None = None

    def enter(self, thing: GameObject) -> None:
        part = part_of(thing)
        self._set(thing, self._fresh(part))
        if part.models and thing.parent and part.own_model != part.models[0]:
            # As a change to the scene's model, it is undone when a reload takes the sequence away.
            self.world._swaps[thing.parent] = part.own_model, Swap(part.models[0])

    def leave(self, thing: GameObject) -> None:
        del self.heads[thing]
        self._meshes.pop(thing, None)
        self._showing = None

    def settle(self) -> None:
        self.step()

    def step(self) -> None:
        """Sets the models. Those that are in step share the work."""
        places: dict[tuple[int, Head], float] = {}
        for thing, before in self._meshes.items():
            part = part_of(thing)
            if (key := (id(part), self.heads[thing])) not in places:
                places[key] = float(part.shown(self.passed(thing)))
            if (place := places[key]) != before and thing.parent:
                self._meshes[thing], first = place, int(place)
                own, following = (part.models[n % part.length] for n in (first, first + 1))
                swap = Swap(following, own, place - first) if place > first else Swap(own)
                self.world.set_model(thing.parent, *swap)

    def add_to(self, view: View, share: float) -> View:
        if len(self._meshes) == len(self.heads):
            return view
        if self._showing is None or self._showing.roster != self.world._roster:
            pictures = {e: head for e, head in self.heads.items() if e not in self._meshes}
            self._showing = _Showing(self.world, pictures)
        return replace(view, frames=self._showing.frames(self.world._clock.tick - 1 + share))

    def snapshot(self) -> dict[str, Any]:
        return dict(sorted((each.path, dict(vars(head))) for each, head in self.heads.items()))

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """One that the scene no longer has is passed over, and a new one starts now."""
        from ..plain_data import from_plain

        heads: dict[str, Head] = from_plain(saved, dict[str, Head], "the sequences")
        for path, head in heads.items():
            if not (0 <= head.seconds < math.inf and 0 <= head.speed <= MAX_SPEED):
                raise SnapshotError(f"the saved playhead of {path!r} is out of range")

        def restore() -> None:
            for thing in self.heads:
                head, part = heads.get(thing.path), part_of(thing)
                is_good = head and head.playing == part.playing
                self._set(thing, head if head and is_good else self._fresh(part))
            self.step()

        return restore

    def named(self, thing: GameObject) -> list[GameObject]:
        """A sequence itself, or all that are below an object. Raises `LookupError`."""
        if not (found := [each for each in thing.family() if each in self.heads]):
            raise LookupError(
                f"{thing.path!r} has no sequence. List a scene.texture_sequence or a "
                "scene.mesh_sequence among its children"
            )
        return found

    def passed(self, thing: GameObject) -> float:
        """How many frames' time lies behind it, with those that it skipped."""
        part = part_of(thing)
        return part.start + self._seconds(self.heads[thing]) * part.rate

    def has_ended(self, thing: GameObject) -> bool:
        """Whether it plays once, and has."""
        part = part_of(thing)
        return part.mode == "once" and self.passed(thing) + SLACK >= part.length

    def order(self, thing: GameObject, speed: float, *, rewinds: bool) -> None:
        """Gives it a speed, which is 0 to stop it. Raises `ValueError`."""
        if not 0 <= speed <= MAX_SPEED:
            raise ValueError(f"a sequence's speed is from 0 to {MAX_SPEED}, not {speed}")
        head, world = self.heads[thing], self.world
        if rewinds or speed != head.speed:
            seconds, orders = 0.0 if rewinds else self._seconds(head), head.orders
            orders += (rewinds or not speed) and bool(head.speed)
            self._set(thing, Head(seconds, world._clock.tick, speed, orders, head.playing))
            world._is_nudged = True
            world._post(Event(news_of(thing)))

    def _seconds(self, head: Head) -> float:
        clock = self.world._clock
        return head.seconds + max(clock.tick - head.tick, 0) * head.speed / clock.rate

    def _fresh(self, part: Sequence) -> Head:
        return Head(0.0, self.world._clock.tick, float(part.playing), 0, part.playing)

    def _set(self, thing: GameObject, head: Head) -> None:
        self.heads[thing] = head
        if part_of(thing).models:
            self._meshes[thing] = math.nan
        else:
            self._showing = None


def part_of(thing: GameObject) -> Sequence:
    """What its scene says of a sequence."""
    assert isinstance(thing.part, Sequence)
    return thing.part


class _Showing:
    """The texture sequences as arrays, while the same objects have the same playheads."""

    def __init__(self, world: "SceneWorld", heads: Mapping[GameObject, Head]) -> None:
        self._world, self.roster = world, world._roster
        things = sorted(heads, key=lambda each: (each.path.count("/"), each.index))
        self._owners: dict[str, np.ndarray] = {}  # by material, the nearest to each row, or -1
        alike: dict[Sequence, list[int]] = {}
        for number, thing in enumerate(things):
            assert thing.parent
            part = part_of(thing)
            if part.material not in self._owners:
                self._owners[part.material] = np.full(len(world.objects), -1)
            self._owners[part.material][[each.index for each in thing.parent.family()]] = number
            alike.setdefault(replace(part, start=0.0), []).append(number)
        self._alike = {part: np.array(numbers) for part, numbers in alike.items()}
        own = ((heads[each], part_of(each)) for each in things)
        self._columns = np.array([(h.seconds, h.tick, h.speed, p.start, p.rate) for h, p in own]).T

    def frames(self, tick: float) -> dict[str, dict[str, Any]]:
        """As a view has them."""
        seconds, since, speed, start, rate = self._columns
        seconds = seconds + np.maximum(tick - since, 0) * speed / self._world._clock.rate
        passed, places = start + seconds * rate, np.zeros(len(rate) + 1, np.float32)
        for part, numbers in self._alike.items():
            places[numbers] = part.shown(passed[numbers])
            places[numbers] %= part.length  # which 32 bits may have rounded it up to
        found: dict[str, dict[str, Any]] = {}
        assert self._world._batches
        for path, rows in self._world._batches.rows.items():
            for material, owners in self._owners.items():
                if (numbers := owners[rows]).max() >= 0:
                    found.setdefault(path, {})[material] = places[numbers]
        return found
