"""Sorts what shows by model. After a change, the long lists that it didn't touch are kept."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .editions import MANY
from .fixtures import parents_tags, tag_parents
from .looks import Look
from .searching import Rows
from .transforms import Floats
from .world import World


class Batches(NamedTuple):
    """The part of a view that stays the same while objects only move."""

    rows: dict[str, Rows]  # of each model's instances
    looks: tuple[Look, ...]
    model_looks: dict[str, NDArray[np.int32]]
    tints: dict[str, Floats]
    serials: dict[str, NDArray[np.int64]]
    dissolves: dict[str, Floats]
    lasting: dict[str, list[int]]  # the models that are worth keeping, with the looks they have


def batches_of(world: World) -> Batches:
    """The world's present ones."""
    world.shown()
    if world._batches is None:
        last, tags = world._last_batches, parents_tags(world)
        tagged = set(world.models[list(tags)].tolist())
        fading = (world._swaps[thing][1].former for thing in world._dissolving)
        stale = world._stale_models | tagged | {world.model_ids.get(each) for each in fading}
        kept = [p for p in last.lasting if world.model_ids[p] not in stale] if last else []
        made = _made(world, [world.model_ids[path] for path in kept], tags, tagged)
        world._batches = _joined(made, last, kept, world.model_ids) if last and kept else made
        world._last_batches, world._stale_models = None, set()
    return world._batches


def _made(
    world: World, without: Collection[int], tags: dict[int, list[str]], tagged: Collection[int]
) -> Batches:
    rows, ids, shares = world._instances(without)
    paths = list(world.model_ids)
    starts = [0, *(np.flatnonzero(ids[1:] != ids[:-1]) + 1).tolist()] if len(rows) else []
    runs = {paths[ids[start]]: slice(start, end) for start, end in pairwise([*starts, len(rows)])}
    looks, numbers = list(world.look_ids), world.looks[rows]
    if len(changed := world._finishes[rows].nonzero()[0]):
        plain = len(looks)
        pairs = world._finishes[rows[changed]].astype(np.int64) * plain + numbers[changed]
        distinct, places = np.unique(pairs, return_inverse=True)
        numbers[changed] = plain + places
        for finish, look in (divmod(each, plain) for each in distinct.tolist()):
            looks.append(looks[look]._replace(overrides=world._finish_list[finish]))
    tag_parents(tags, rows, looks, numbers)
    tints, serials = world._tints.take(rows, axis=0), world._serials[rows]
    for each in numbers, tints, serials:  # views share them, and renderers know them by identity
        each.flags.writeable = False
    dissolves = {} if shares is None else _unless_all_one(shares, runs)
    return Batches(
        {path: rows[run] for path, run in runs.items()},
        tuple(looks),
        {path: numbers[run] for path, run in runs.items()},
        _unless_all_one(tints, runs),
        {path: serials[run] for path, run in runs.items()},
        dissolves,
        {
            path: np.bincount(numbers[run]).nonzero()[0].tolist()
            for path, run in runs.items()
            if run.stop - run.start >= MANY
            and path not in dissolves
            and world.model_ids[path] not in tagged
        },
    )


def _joined(made: Batches, last: Batches, kept: list[str], order: Collection[str]) -> Batches:
    """Adds some of the last batches' models to those that have been made again."""
    looks = list(made.looks)
    known = {look: number for number, look in reversed(list(enumerate(looks)))}
    for path in kept:
        used, numbers = last.lasting[path], last.model_looks[path]
        for look in (last.looks[each] for each in used):
            if known.setdefault(look, len(looks)) == len(looks):
                looks.append(look)
        made.lasting[path] = now = [known[last.looks[each]] for each in used]
        if now != used:
            renumbered = np.zeros(len(last.looks), np.int32)
            renumbered[used] = now
            numbers = renumbered[numbers]
            numbers.flags.writeable = False
        made.rows[path], made.serials[path] = last.rows[path], last.serials[path]
        made.model_looks[path] = numbers
        if path in last.tints:
            made.tints[path] = last.tints[path]
    rows = {path: made.rows[path] for path in order if path in made.rows}
    return made._replace(rows=rows, looks=tuple(looks))


def _unless_all_one(values: Floats, runs: dict[str, slice]) -> dict[str, Floats]:
    return {path: values[run] for path, run in runs.items() if (values[run] != 1).any()}
