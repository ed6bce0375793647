"""The kernel that takes each point mass along its move, bouncing off colliders and sliding on them.

It comes last in a substep, and is all that changes a position. So nothing that happens among the
point masses can put one through a wall.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...crowds.kernels import kernel
from ...triples import along, cross, dot
from ..fields import Doubles
from .bumping import BOUNCE_TICKS, NEVER
from .columns import (
    BLOW,
    BODY,
    BOUNCE,
    COLLIDER,
    FRICTION,
    IMPULSE,
    INVERSE_MASS,
    IS_RESTING,
    MOBILITY,
    MOVE,
    NORMAL,
    OFFSET,
    PIVOT,
    POINT,
    PULL,
    RADIUS,
    SPIN,
    STRENGTH,
    TURNABILITY,
    TWIST,
    VELOCITY,
)
from .grid import Ints
from .height_fields import Samples, sweep_over
from .pieces import sweep
from .trees import gather
from .vectors import ZERO, Cells, V, get, length, minus, put, response, times

MOST_TOUCHED = 4  # colliders that are noted for one point mass in one tick
_MOST_TURNS = 8  # in one substep. It then waits where it is


@kernel
def travel(
    position: Doubles,
    velocity: Doubles,
    traits: Doubles,
    work: Doubles,
    kinds: Ints,
    meets: NDArray[np.bool_],
    nodes: Doubles,
    trees: Ints,
    pieces: Doubles,
    colliders: Ints,
    surfaces: Doubles,
    carriers: Doubles,
    near: Ints,
    fields: Doubles,
    heights: Samples,
    touched: Ints,
    touches: Doubles,
    seconds: float,
    tick: float,
) -> None:
    """Runs one substep.

    `meets` says which colliders stop those of each of the `kinds`, and `colliders` whose each
    piece is. `touched` and `touches` have `MOST_TOUCHED` rows for each point mass.
    """
    for row in range(len(position)):
        here, move = get(position, row, 0), get(work, row, MOVE)
        radius = traits[row, RADIUS]
        count = gather(nodes, trees, here, length(move) + radius, near)
        speed, left, last = get(velocity, row, 0), 1.0, ZERO  # `left` is a share of the substep
        for turn in range(_MOST_TURNS + 1):
            when, normal, depth, collider = NEVER, ZERO, 0.0, 0
            for each in range(count):
                whose = colliders[near[each]]
                if meets[kinds[row], whose]:
                    body = int(surfaces[whose, BODY])
                    drift = times(get(carriers, body, VELOCITY), seconds)
                    start = along(minus(here, get(carriers, body, OFFSET)), drift, left - 1)
                    hit = sweep(pieces, near[each], start, along(move, drift, -left), radius)
                    if hit[0] < when or (hit[0] == when and hit[2] > depth):
                        when, normal, depth = hit
                        collider = whose
            for field in range(len(fields)):
                whose = int(fields[field, COLLIDER])
                if meets[kinds[row], whose]:
                    hit = sweep_over(fields, field, heights, pieces, here, move, radius)
                    if hit[0] < when or (hit[0] == when and hit[2] > depth):
                        when, normal, depth = hit
                        collider = whose
            if when > 1:
                here = along(here, move, 1.0)
                break
            if turn == _MOST_TURNS:
                speed = ZERO if left == 1 else speed  # it is wedged
                break
            here = along(along(here, move, when), normal, depth)
            move, left = times(move, 1 - when), left * (1 - when)

            body, point = int(surfaces[collider, BODY]), along(here, normal, -radius)
            arm = minus(minus(point, get(carriers, body, OFFSET)), get(carriers, body, PIVOT))
            ground = along(
                get(carriers, body, VELOCITY), cross(get(carriers, body, SPIN), arm), 1.0
            )
            relative = minus(speed, ground)
            approach, rebound = -dot(relative, normal), 1.0
            bounce = max(traits[row, BOUNCE], surfaces[collider, BOUNCE])
            is_slow = approach <= work[row, STRENGTH] * BOUNCE_TICKS * tick
            if is_slow or bounce == 0 or work[row, IS_RESTING]:
                work[row, IS_RESTING] = 1
            else:
                # Its velocity is that of the substep's middle, and it strikes with that of now.
                later = -dot(get(work, row, PULL), normal) * seconds * (0.5 - left)
                rebound = max((1 + bounce) * (1 + later / approach), 1.0)
            friction = math.sqrt(traits[row, FRICTION] * surfaces[collider, FRICTION])
            change = response(relative, normal, max(approach, 0.0) * rebound, friction)
            sliding = along(move, ground, -seconds * left)
            shift = response(sliding, normal, max(-dot(sliding, normal), 0.0) * rebound, friction)
            own, share = traits[row, INVERSE_MASS], 1.0
            if carriers[body, MOBILITY] and dot(change, change):
                lever = cross(arm, change)
                turning = carriers[body, TURNABILITY] * dot(lever, lever) / dot(change, change)
                share = own / (own + carriers[body, MOBILITY] + turning)
                _shove(carriers, body, arm, times(change, -share / own), seconds * (1 - left))
            speed, move = along(speed, change, share), along(move, shift, share)

            carried = get(carriers, body, VELOCITY)
            sliding = along(move, carried, -seconds * left)
            move = along(move, normal, max(-dot(sliding, normal), 0.0))
            if when == 0 and work[row, IS_RESTING] and dot(sliding, last) < 0:
                move = _in_crease(move, times(carried, seconds * left), normal, last)
                speed = _in_crease(speed, carried, normal, last)
            last = normal
            for slot in range(row * MOST_TOUCHED, (row + 1) * MOST_TOUCHED):
                if touched[slot] < 0:
                    touched[slot], touches[slot, BLOW] = collider, 0
                if touched[slot] == collider:
                    put(touches, slot, POINT, point)
                    put(touches, slot, NORMAL, normal)
                    touches[slot, BLOW] += dot(change, normal) * share / own
                    break
        put(position, row, 0, here)
        put(velocity, row, 0, speed)
    for body in range(1, len(carriers)):
        offset = along(get(carriers, body, OFFSET), get(carriers, body, VELOCITY), seconds)
        put(carriers, body, OFFSET, offset)


def _shove(carriers: Cells, body: int, arm: V, impulse: V, elapsed: float) -> None:
    """The body answers at once, or each of many point masses would find it as fast as before."""
    mobility, twist = carriers[body, MOBILITY], cross(arm, impulse)
    for column, change, share in (
        (VELOCITY, impulse, mobility),
        (OFFSET, impulse, -mobility * elapsed),
        (SPIN, twist, carriers[body, TURNABILITY]),
        (IMPULSE, impulse, 1.0),
        (TWIST, twist, 1.0),
    ):
        put(carriers, body, column, along(get(carriers, body, column), change, share))


def _in_crease(motion: V, ground: V, first: V, second: V) -> V:
    """The part of a motion that is along the line where two surfaces meet."""
    line = cross(first, second)
    size = dot(line, line)
    return along(ground, line, dot(minus(motion, ground), line) / size) if size > 1e-12 else motion
