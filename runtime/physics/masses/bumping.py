"""The kernels by which point masses speed up and meet each other, a substep at a time.

Each change of a pair is equal and opposite, so momentum is conserved. Nothing is carried from one
tick to the next but positions and velocities, which keeps snapshots small.
"""

import math

from ...crowds.kernels import kernel
from ...triples import along, dot
from ..fields import Doubles
from .columns import (
    BLOW,
    BOUNCE,
    FRICTION,
    GROUP,
    INVERSE_MASS,
    IS_CRAMPED,
    IS_RESTING,
    MELT,
    MOVE,
    NORMAL,
    POINT,
    PULL,
    RADIUS,
    STRENGTH,
    STRUCK,
)
from .grid import LOW, Ints
from .vectors import ZERO, V, get, length, minus, put, response, times

NEVER = 2.0  # as a share of a substep

# A touch bounces only if it is faster than its fields would make it in so many ticks.
BOUNCE_TICKS = 2.0
_ROUNDS = 6  # of impacts that cause others, in one substep
# An overlap throws two apart no faster than their fields would make them in so many seconds. The
# rest of it melts away, by this share a substep, and gives them no speed.
_THROW_SECONDS, _MELT = 0.7, 0.2
_NEARLY = 1.001  # of the distance at which two touch, within which they are said to
_STRONGEST_PULL = 1e15


@kernel
def pull(force: Doubles, gravity: Doubles, traits: Doubles, work: Doubles) -> int:
    """Takes in the fields. Gives a row whose force is ignored for being out of range, or -1."""
    wild = -1
    for row in range(len(traits)):
        total = along(get(gravity, row, 0), get(force, row, 0), traits[row, INVERSE_MASS])
        strength = length(total)
        if not strength < _STRONGEST_PULL:
            total, strength, wild = ZERO, 0.0, row
        put(work, row, PULL, total)
        work[row, STRENGTH] = strength
    return wild


@kernel
def kick(velocity: Doubles, owed: Doubles, work: Doubles, seconds: float) -> None:
    """Brings each velocity to the middle of a substep, or with 0 seconds to the end of the last.

    One that rests gets that second half only with its next first half, when what holds it up can
    answer. Otherwise it would seem to be sinking.
    """
    for row in range(len(owed)):
        if seconds > 0 or not work[row, IS_RESTING]:
            speed = along(get(velocity, row, 0), get(work, row, PULL), owed[row] + seconds / 2)
            put(velocity, row, 0, speed)
            put(work, row, MOVE, times(speed, seconds))
            owed[row] = seconds / 2
            work[row, STRUCK] = work[row, IS_RESTING] = 0


def _first_touch(apart: V, move: V, reach: float) -> float:
    """When two spheres that are closing in first touch, as a share of their relative move."""
    closing, gap = -dot(apart, move), dot(apart, apart) - reach * reach
    if closing <= 0:
        return NEVER
    if gap <= 0:
        return 0.0
    room = closing * closing - dot(move, move) * gap
    return gap / (closing + math.sqrt(room)) if room >= 0 else NEVER


def _direction(apart: V, pair: int) -> V:
    """Two that are in one spot part along a line that differs from pair to pair."""
    size = length(apart)
    if size > 0:
        return times(apart, 1 / size)
    height, turn = (pair * 0.6180339887 + 0.5) % 1 * 2 - 1, pair * 4.7430389
    width = math.sqrt(1 - height * height)
    return width * math.cos(turn), height, width * math.sin(turn)


@kernel
def bump(
    pairs: Ints,
    position: Doubles,
    velocity: Doubles,
    traits: Doubles,
    work: Doubles,
    touches: Doubles,
    seconds: float,
    tick: float,
) -> None:
    """Bends the moves of those that would meet in this substep. `touches` has a row a pair.

    First come rounds of impacts, each at its own moment, so that nothing is too fast to be caught.
    The last pass parts those that would still end up overlapping, which is what holds up a heap.
    """
    this_round, is_last = 0, False
    while True:
        has_struck = False
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0] & LOW, pairs[pair, 1] & LOW
            if not is_last and max(work[a, STRUCK], work[b, STRUCK]) < this_round:
                continue
            move = minus(get(work, a, MOVE), get(work, b, MOVE))
            strength = max(work[a, STRENGTH], work[b, STRENGTH])
            gentle = strength * BOUNCE_TICKS * tick + 1e-9
            if not is_last and this_round == 0 and dot(move, move) <= (gentle * seconds) ** 2:
                continue
            apart = minus(get(position, a, 0), get(position, b, 0))
            reach = traits[a, RADIUS] + traits[b, RADIUS]
            when = 1.0 if is_last else _first_touch(apart, move, reach)
            apart = along(apart, move, when)
            if when > 1 or dot(apart, apart) > (reach * _NEARLY) ** 2:
                continue
            normal = _direction(apart, pair)
            friction = math.sqrt(traits[a, FRICTION] * traits[b, FRICTION])
            if is_last:
                overlap = max(reach - length(apart), 0.0)
                is_cramped = traits[a, IS_CRAMPED] or traits[b, IS_CRAMPED]
                throw = 0.0 if is_cramped else strength * _THROW_SECONDS * seconds
                throw -= dot(move, normal)
                push = max(min(overlap, throw), 0.0)
                shift = response(move, normal, push, friction)
                change = times(shift, 1 / seconds)
                melt = (overlap - push) * _MELT
                if push > reach * 1e-9:
                    work[a, IS_RESTING] = work[b, IS_RESTING] = 1
            else:
                relative = minus(get(velocity, a, 0), get(velocity, b, 0))
                approach = -dot(relative, normal)
                if approach <= gentle:
                    continue
                rebound = 1 + max(traits[a, BOUNCE], traits[b, BOUNCE])
                change = response(relative, normal, approach * rebound, friction)
                shift = response(move, normal, -dot(move, normal) * rebound, friction)
                shift, melt = times(shift, 1 - when), 0.0
                work[a, STRUCK] = work[b, STRUCK] = this_round + 1
                has_struck = True
            reduced_mass = 1 / (traits[a, INVERSE_MASS] + traits[b, INVERSE_MASS])
            if traits[a, GROUP] != traits[b, GROUP]:
                centre = along(get(position, a, 0), get(work, a, MOVE), when)
                put(touches, pair, POINT, along(centre, normal, -traits[a, RADIUS]))
                put(touches, pair, NORMAL, normal)
                touches[pair, BLOW] += dot(change, normal) * reduced_mass
            for side in range(2):
                row = b if side else a
                share = traits[row, INVERSE_MASS] * (-reduced_mass if side else reduced_mass)
                put(velocity, row, 0, along(get(velocity, row, 0), change, share))
                put(work, row, MOVE, along(get(work, row, MOVE), shift, share))
                if melt:
                    put(work, row, MELT, along(get(work, row, MELT), normal, melt * share))
        if is_last:
            break
        this_round += 1
        is_last = this_round == _ROUNDS or not has_struck
    for row in range(len(work)):
        put(work, row, MOVE, along(get(work, row, MOVE), get(work, row, MELT), 1.0))
        put(work, row, MELT, ZERO)
