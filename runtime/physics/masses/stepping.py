"""One tick of all the point masses.

The fields are asked once, at the positions that half a tick of coasting would reach. For a point
mass that touches nothing, that is the leapfrog method: symplectic, and of second order. It is exact
under a constant force.
"""

import functools
import warnings
from collections.abc import Callable

import numpy as np

from ..fields import EARTH_GRAVITY, Doubles, Fields
from .bumping import bump, kick, pull
from .columns import IS_CRAMPED, NORMAL, PULL, TOUCH, WORK
from .grid import Ints, touching_pairs
from .scenery import Scenery
from .table import AN_OBJECT, Table
from .touching import Touches
from .travelling import MOST_TOUCHED, travel

_SUBSTEPS = 4  # while any two are near each other. One is enough for colliders
_MARGIN = 1.15  # of a radius: one that is nudged may then meet a neighbour in the same tick
# Where too many are in one spot, each is tried against only some of the others in a tick.
_PAIR_BUDGET, _LEAST_TRIED = 400_000, 32


class PhysicsWarning(RuntimeWarning):
    """A field has given a force that can't be used."""


def advance(
    table: Table, fields: Fields | None, scenery: Scenery, tick: float
) -> Callable[[], Touches]:
    """Moves them, and gives what lists their touches. `tick` is in seconds."""
    state, run = table.state, table.matter.run
    work = _pulled(table, fields, tick)
    moves = (state.velocity + work[:, PULL : PULL + 3] * (tick / 2)) * tick
    lengths = np.sqrt(np.einsum("ij,ij->i", moves, moves))
    pairs = _near_pairs(table, moves, lengths)
    touches = np.zeros((len(pairs) if len(table.groups) > 1 else 0, TOUCH))
    stage = scenery.stage(table, float(lengths.max()), tick)
    touched = np.full(len(table) * MOST_TOUCHED, -1, np.int32)
    scrapes = np.empty((len(touched), TOUCH))

    table.traits[:, IS_CRAMPED] = state.cramped > 0
    state.cramped = np.maximum(state.cramped - tick, 0)
    state.before, start = state.position.copy(), state.velocity.copy()
    substeps = _SUBSTEPS if len(pairs) else 1
    arrays, spans = (state.position, state.velocity, table.traits, work), (tick / substeps, tick)
    for _ in range(substeps):
        run(kick, state.velocity, state.owed, work, tick / substeps)
        if len(pairs):
            run(bump, pairs, *arrays, touches, *spans)
        run(travel, *arrays, *stage, touched, scrapes, *spans)
    run(kick, state.velocity, state.owed, work, 0.0)
    state.acceleration = ((state.velocity - start) / tick).astype(np.float32)
    scenery.push_back(stage)
    listed = table, scenery.owners, pairs, touches, touched, scrapes
    return functools.partial(_listed, *listed)


def _pulled(table: Table, fields: Fields | None, tick: float) -> Doubles:
    state, matter, work = table.state, table.matter, np.zeros((len(table), WORK))
    if fields is None:
        matter.force[:], matter.gravity[:] = 0, EARTH_GRAVITY.to_list()
    else:
        matter.position = state.position + state.velocity * (tick / 2)
        fields.apply(matter)
    if (row := matter.run(pull, matter.force, matter.gravity, table.traits, work)) >= 0:
        warnings.warn(
            f"a field's force on {table.groups[int(table.group[row])].path!r} is too large or no "
            "number, and is ignored. Look for a division by zero, or too stiff a spring",
            PhysicsWarning,
            stacklevel=1,
        )
    return work


def _near_pairs(table: Table, moves: Doubles, lengths: Doubles) -> Ints:
    """Those whose ways through this tick come near each other."""
    state, count = table.state, int(np.count_nonzero(table.bumps))
    if count < 2:
        return np.empty((0, 2), np.int32)
    reaches = np.where(table.bumps, state.radius * _MARGIN + lengths / 2, np.nan)
    most = max(_LEAST_TRIED, _PAIR_BUDGET // count)
    pairs = touching_pairs(state.position + moves / 2, reaches, most, table.matter.run)
    is_fast = lengths > 4 * state.radius
    if not is_fast.any():
        return pairs
    # One that could pass through several in a substep must meet the nearest first.
    fast = is_fast[pairs[:, 0]] | is_fast[pairs[:, 1]]
    if not 0 < np.count_nonzero(fast) <= _PAIR_BUDGET // 20:
        return pairs
    a, b = pairs[fast].T
    apart, closing = state.position[a] - state.position[b], moves[b] - moves[a]
    nearest = (apart * closing).sum(axis=1) / np.maximum((closing**2).sum(axis=1), 1e-300)
    pairs[fast] = pairs[fast][nearest.argsort(kind="stable")]
    return pairs


def _listed(
    table: Table, owners: list[str], pairs: Ints, touches: Doubles, touched: Ints, scrapes: Doubles
) -> Touches:
    met, slots = (
        np.flatnonzero(touches[:, NORMAL : NORMAL + 3].any(axis=1)),
        np.flatnonzero(touched >= 0),
    )
    if not len(met) and not len(slots):
        return Touches()
    names = np.array([*(group.path for group in table.groups), *owners], object)
    own = np.concatenate([pairs[met, 0], slots // MOST_TOUCHED])
    sides = np.concatenate(
        [table.group[own], table.group[pairs[met, 1]], len(table.groups) + touched[slots]]
    )
    used, sides = np.unique(sides, return_inverse=True)
    paths, indices = np.unique(names[used], return_inverse=True)
    ends = np.full((len(own), 4), AN_OBJECT, np.int32)
    ends[:, 0::2] = indices[sides].reshape(2, -1).T
    ends[:, 1], ends[: len(met), 3] = table.state.number[own], table.state.number[pairs[met, 1]]
    details = np.concatenate([touches[met], scrapes[slots]]).astype(np.float32)
    return Touches(paths.tolist(), ends, details)
