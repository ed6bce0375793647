"""Plays sequences. A playhead is a formula of the tick, so pictures cost a tick nothing."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..errors import SnapshotError
from ..events import Event, motion_news
from ..graph import Change
from ..systems import System
from ..world import GameObject, View
from ..world.changing import Swap
from .parts import SLACK, Head, Sequence, part_of
from .showing import Showing

if TYPE_CHECKING:
    from ..scene_world import SceneWorld

MAX_SPEED = 1000


def news_of(thing: GameObject) -> str:
    """The event that wakes the actions which wait for a sequence."""
    return motion_news(thing.path, "sequence", "changed")


class Sequences(System):
    """Each is known by its own object, a child of the one that it shows on."""

    def __init__(self, world: "SceneWorld") -> None:
        super().__init__(world)
        self.heads: dict[GameObject, Head] = {}
        self._meshes: dict[GameObject, float] = {}  # where each is, or NaN until that is set
        self._showing: Showing | None = None
        self._roster = world._roster  # that it was made for

    def enter(self, thing: GameObject) -> None:
        part = part_of(thing)
        self._set(thing, self._fresh(part))
        if part.models and thing.parent and part.own_model != part.opening_model:
            # As a change to the scene's model, it is undone when a reload takes the sequence away.
            self.world._swaps[thing.parent] = part.own_model, Swap(part.opening_model)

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
        if self._showing is None or self._roster != self.world._roster:
            pictures = {e: head for e, head in self.heads.items() if e not in self._meshes}
            self._showing, self._roster = Showing(self.world, pictures), self.world._roster
        clock = self.world._clock
        return replace(view, frames=self._showing.frames(clock.tick, share, clock.rate))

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
