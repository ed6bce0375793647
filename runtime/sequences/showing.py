"""Tells a view where each object is among the pictures of its texture sequence."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..world import GameObject, View, World
from .parts import Head, Sequence, part_of


def as_they_start(view: View, world: World) -> View:
    """The view just taken of a world that no game plays, with each sequence at its `start`."""
    if not any(each.reel and each.reel.sheet for look in view.looks for each in look.overrides):
        return view
    things = (e for e in world.objects if isinstance(e.part, Sequence) and not e.part.models)
    return replace(view, frames=Showing(world, dict.fromkeys(things, Head())).frames(0, 1, 1))


def _has_meshes(thing: GameObject | None) -> bool:
    parts = (each.part for each in (thing.children if thing else ()))
    return any(isinstance(each, Sequence) and each.models for each in parts)


class Showing:
    """The texture sequences as arrays, while the same objects have the same playheads."""

    def __init__(self, world: World, heads: Mapping[GameObject, Head]) -> None:
        self._world = world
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
        # Models change only at ticks, and each may have been mapped for its own picture.
        self._is_smooth = np.array([not _has_meshes(each.parent) for each in things])
        own = ((heads[each], part_of(each)) for each in things)
        self._columns = np.array([(h.seconds, h.tick, h.speed, p.start, p.rate) for h, p in own]).T

    def frames(self, tick: int, share: float, tick_rate: float) -> dict[str, dict[str, Any]]:
        """As a view has them, a share of the way through a tick."""
        now = tick - (1 - share) * self._is_smooth
        seconds, since, speed, start, rate = self._columns
        seconds = seconds + np.maximum(now - since, 0) * speed / tick_rate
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
