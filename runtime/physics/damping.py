"""Turns a force that depends on velocity into its mean over a tick.

The fields are asked a second time, at a velocity a little further along. The difference gives the
rate at which the acceleration dies away, and that decay is integrated exactly. The result is exact
for linear drag, of second order for any other force, and stable however strong a drag is.
"""

import math

from ..crowds.kernels import kernel
from .fields import Doubles

# The nudge, as a share of the speed plus 1 m/s. Expressions work in float32, and would miss less.
_LEAST_NUDGE, _MOST_NUDGE = 1e-4, 0.1


@kernel
def nudge(
    force: Doubles,
    gravity: Doubles,
    mass: Doubles,
    first: Doubles,
    shares: Doubles,
    velocity: Doubles,
    trial: Doubles,
    seconds: float,
) -> None:
    """Keeps each acceleration in `first`, and writes the velocity after `shares` of a tick."""
    for row in range(len(mass)):
        speed = change = 0.0
        for axis in range(3):
            first[row, axis] = pull = force[row, axis] / mass[row] + gravity[row, axis]
            speed += velocity[row, axis] * velocity[row, axis]
            change += pull * pull
        speed, change = math.sqrt(speed) + 1, math.sqrt(change) * seconds
        share = 0.0
        if change > 0:
            share = min(max(change / 2, _LEAST_NUDGE * speed), _MOST_NUDGE * speed) / change
        shares[row] = share
        for axis in range(3):
            trial[row, axis] = velocity[row, axis] + first[row, axis] * share * seconds


@kernel
def average(
    force: Doubles, gravity: Doubles, mass: Doubles, first: Doubles, shares: Doubles
) -> None:
    """`force` comes in as it is at the trial velocity, and goes out as the mean."""
    for row in range(len(mass)):
        share, weight = shares[row], mass[row]
        x, y, z = first[row, 0], first[row, 1], first[row, 2]
        if share > 0:
            # How much the acceleration would change in a whole tick, at this rate.
            dx = (force[row, 0] / weight + gravity[row, 0] - x) / share
            dy = (force[row, 1] / weight + gravity[row, 1] - y) / share
            dz = (force[row, 2] / weight + gravity[row, 2] - z) / share
            size = x * x + y * y + z * z
            decay = -(dx * x + dy * y + dz * z) / size
            # The part that turns the acceleration fades out as the tick becomes too long for it.
            turn = 0.5 / (1 + (dx * dx + dy * dy + dz * dz) / size)
            along = -math.expm1(-decay) / decay if decay > 1e-9 else 1 - decay * turn
            along += decay * turn
            x, y, z = x * along + dx * turn, y * along + dy * turn, z * along + dz * turn
        force[row, 0] = (x - gravity[row, 0]) * weight
        force[row, 1] = (y - gravity[row, 1]) * weight
        force[row, 2] = (z - gravity[row, 2]) * weight
