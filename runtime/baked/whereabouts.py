"""Finds a baked scene in a world, where it may be a prefab, and puts its light in a view."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats
from ..world import Fixture, GameObject, Light, View, World

_DARK = Light("ambient", intensity=0), np.eye(4, dtype=np.float32)


class Reading(NamedTuple):
    """Where a baked scene's objects are."""

    paths: list[str | None]  # None for one that is gone
    top: str  # what they start from
    is_root: bool  # whether that is the baked scene's one outer object, which a prefab renames


def reading_of(baked: Sequence[str], own: str, exists: Callable[[str], bool]) -> Reading:
    """Of the baked paths, from the nearest ancestor of a node below which the most are found."""
    has_root = len({each.partition("/")[0] for each in baked}) == 1
    readings, top = list[Reading](), own
    while top:
        top = top.rpartition("/")[0]
        for is_root in (True, False) if top and has_root else (False,):
            ends = (each.partition("/")[2] if is_root else each for each in baked)
            paths = (f"{top}/{each}".strip("/") for each in ends)
            readings.append(Reading([e if exists(e) else None for e in paths], top, is_root))
    return min(readings, key=lambda each: each.paths.count(None))


def reading_in(world: World, baked: Sequence[str], own: GameObject) -> Reading:
    """Of the objects that have models, as seen from the node that names the baked file."""
    return reading_of(baked, own.path, lambda e: bool((thing := world.find(e)) and thing.model))


def space_of(world: World, reading: Reading, baked: Sequence[Floats], own: GameObject) -> Floats:
    """From the baked scene's space to a node's, given the matrices that the objects had.

    A prefab also moves its outer object, so the scene is then where most of its objects say.
    """
    pairs = zip(reading.paths, baked, strict=True) if reading.is_root else ()
    if said := [_matrix(world._by_path[e]) @ np.linalg.pinv(was) for e, was in pairs if e]:
        to_world = said[abs(said - np.median(said, axis=0)).sum(axis=(1, 2)).argmin()]
    else:
        to_world = _matrix(world._by_path[reading.top]) if reading.top else np.eye(4)
    return (np.linalg.pinv(_matrix(own)) @ to_world).astype(np.float32)


def with_baked_light(view: View, fixture: Fixture[Any], data: object) -> View:
    """A view in which a fixture holds what its file gave, and no lamps stand in."""
    fixtures = (each._replace(data=data) if each is fixture else each for each in view.fixtures)
    return replace(view, fixtures=tuple(fixtures), lights=view.lights or [_DARK])


def _matrix(thing: GameObject) -> NDArray[np.float64]:
    return np.array(thing.matrix().to_list()).T
