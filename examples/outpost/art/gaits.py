"""Walking and running, on the spot. A planted foot goes back at just the speed of the gait."""

import math
from typing import NamedTuple

import numpy as np
from puppet import Clip, Controls, bake, hermite
from pyglm.glm import vec3
from skeleton import SIDES


class Gait(NamedTuple):
    """In every one the left foot is in mid-stance at a quarter of the cycle, so any two blend."""

    name: str
    velocity: tuple[float, float]  # leftwards and ahead, as graphs/gait.graph.toml has it
    seconds: float  # for two steps
    planted: float  # the share of that for which a foot is down
    lift: float  # of a foot
    crouch: float
    bounce: float  # a walk is highest over the planted foot, and a run lowest
    lean: float
    vigour: float  # of the arms and the twist, from 0 to 1
    width: float = 0.1  # from the middle to each foot


GAITS = (
    Gait("walk", (0, 1.4), 0.94, 0.58, 0.06, 0.03, 0.02, 3, 0.0),
    Gait("jog", (0, 3.0), 0.7, 0.36, 0.22, 0.055, -0.03, 10, 0.65, 0.09),
    Gait("run", (0, 4.2), 0.66, 0.29, 0.33, 0.055, -0.04, 17, 1.0, 0.08),
    Gait("back", (0, -1.7), 0.64, 0.52, 0.08, 0.08, -0.012, 6, 0.2, 0.14),
    Gait("left", (1.7, 0), 0.5, 0.46, 0.08, 0.11, -0.015, 6, 0.2, 0.28),
    Gait("right", (-1.7, 0), 0.5, 0.46, 0.08, 0.11, -0.015, 6, 0.2, 0.28),
)


def cycle(gait: Gait) -> Clip:
    """Two steps."""
    velocity = vec3(gait.velocity[0], 0, gait.velocity[1])
    return bake(
        gait.name,
        gait.seconds,
        lambda at: _controls(gait, at / gait.seconds),
        rate=50,
        loops=True,
        travel=lambda at: velocity * at,
    )


def _controls(gait: Gait, phase: float) -> Controls:
    def wave(lag: float = 0.0, beats: int = 1) -> float:
        """1 as the left foot is in mid-stance, or `lag` of a cycle after that."""
        return math.cos((phase - 0.25 - lag) * beats * math.tau)

    (aside, ahead), vigour = np.sign(gait.velocity), gait.vigour
    stride = wave(-0.25) * ahead  # 1 with the left foot in front
    swing = wave(-0.21) * (ahead or 0.3)  # the arms come a little later
    controls = {
        "hips": (0.022 * (1 - vigour) * wave(), gait.bounce * wave(0.02, 2) - gait.crouch, 0),
        "hips_turn": (gait.lean * 0.6, -(7 + 3 * vigour) * stride, 3 * wave() - 4 * aside),
        "chest_turn": (
            gait.lean + (1 + 1.5 * vigour) * wave(0.07, 2),
            (6 + 9 * vigour) * swing,
            -1.5 * wave(0.04) - 5 * aside,
        ),
        "head_turn": (gait.lean * 0.25 + 1.5 * wave(0.13, 2), 1.5 * swing, 0),
        "weapon": (10 - 42 * vigour - (5 + 9 * vigour) * wave(-0.13) * ahead, -14 - 6 * vigour, 0),
    }
    for end, side in SIDES.items():
        forward = -side * swing * (1 if end == "l" else 0.6)  # a weapon steadies its arm
        rise = 0.04 * forward**2 + vigour * (0.19 + 0.11 * forward)
        reach = 0.07 + 0.1 * vigour + (0.19 + 0.08 * vigour) * forward
        controls[f"hand_{end}"] = (side * (0.31 - 0.05 * vigour * forward), rise - 0.39, reach)
        controls |= _foot(gait, end, phase - 0.5 + side / 4)
    return controls


def _foot(gait: Gait, end: str, phase: float) -> dict[str, tuple[float, float, float]]:
    """`phase` is 0 in mid-stance."""
    phase, down, side = (phase + gait.planted / 2) % 1, gait.planted, SIDES[end]
    is_ahead = gait.velocity[1] > 0
    strike, push = (-18 + 12 * gait.vigour, 42 + 14 * gait.vigour) if is_ahead else (16, 20)
    if phase < down:
        share = phase / down
        along, lift = down / 2 - phase, 0.0
        pitch = strike * max(1 - share / 0.25, 0) ** 2 + push * max(share / 0.5 - 1, 0) ** 2
    else:
        share = (phase - down) / (1 - down)
        along = hermite(share, -down / 2, down / 2, (down - 1) * 0.9, (down - 1) * 0.7)
        lift = gait.lift * math.sin(math.pi * share**0.7) ** 1.1
        pitch = hermite(share, push, strike, 220 * gait.vigour * is_ahead, 0)
    x, z = (each * gait.seconds * along for each in gait.velocity)
    return {
        f"foot_{end}": (x + side * gait.width, lift, z + 0.1 - 0.1 * gait.vigour),
        f"foot_turn_{end}": (pitch, 6 * side, 0),
    }
