"""All the people's clips, in one file. `puppet.STANCE` explains the controls.

The graphs' marks, which make a blade sharp and blunt, go by the times of these keys.
"""

import math

from gaits import GAITS, cycle
from puppet import STANCE, Clip, Controls, bake, keyed
from pyglm.glm import vec3

ARM_R = ("upper_arm_r", "forearm_r", "hand_r")
TRUNK = ("spine", "chest", "neck", "head", "crest", "cape", "cape_middle", "cape_hem")
SPEAR_UPRIGHT = {"hand_r": (-0.36, -0.13, 0.24), "weapon": (-88, 0, 0)}
SPEAR_LEVEL = {
    "chest_turn": (6, -38, 0),
    "hand_r": (-0.25, -0.17, -0.06),
    "elbow_r": (-1, 0, -0.8),
    "elbow_l": (1, -0.6, 0),
    "weapon": (-14, 5, 0),
    "both_hands": 1,
}
ON_GUARD = {**STANCE, **SPEAR_LEVEL}


def moves() -> list[Clip]:
    """They fit any model with the same names for its joints."""
    ways = {"ahead": (0, 1), "back": (0, -1), "left": (1, 0), "right": (-1, 0)}
    return [
        idle(),
        *map(cycle, GAITS),
        swing(),
        *(dodge(f"dodge_{name}", *way) for name, way in ways.items()),
        bake("spear_upright", 0.1, lambda _: SPEAR_UPRIGHT, only=ARM_R),
        spear_level(),
        thrust("thrust", 0),
        thrust("sweep_left", 1),
        thrust("sweep_right", -1),
        cheer(),
        flinch(),
        death(),
    ]


def _like(pose: Controls, *names: str) -> Controls:
    return {name: pose[name] for name in names}


def idle() -> Clip:
    """Two breaths, a shift of weight, and a glance to each side."""
    glances = {0.5: (0, 0, 0), 0.95: (-2, 24, 2), 1.7: (0, 21, 2), 2.3: (2, -18, -2)}
    glances |= {3.0: (1, -15, -1), 3.6: (0, 0, 0)}
    head = keyed({at: {"head_turn": turn} for at, turn in glances.items()})

    def controls(at: float) -> Controls:
        sway, breath, late = (math.sin(math.tau * t) for t in (at / 4, at / 2, at / 2 - 0.12))
        look = head(at)["head_turn"]
        return {
            "hips": (0.022 * sway, -0.035 + 0.006 * breath, 0),
            "hips_turn": (2, -8, 2 * sway),
            "chest_turn": (3 - 1.8 * breath, -3 + 0.15 * look[1], -1.5 * sway),
            "head_turn": look,
            "hand_l": (0.32 + 0.008 * late, -0.38 + 0.008 * late, 0.08),
            "hand_r": (-0.34 - 0.008 * late, -0.34 + 0.008 * late, 0.14),
            "weapon": (14 - 2 * late, -14, 0),
        }

    return bake("idle", 4, controls, rate=10, loops=True)


def swing() -> Clip:
    """A cut from the right shoulder down to the left knee, low enough to meet a crate.

    From 0.13 s to 0.31 s the blade turns evenly, by less than a body's width in each tick.
    """
    behind = (0.17, 0, -0.16)
    keys = {
        0.05: {"foot_l": (0.17, 0.05, 0.04), "weapon": (-35, -62, 30)},
        0.08: {"hips": (-0.03, -0.07, -0.04), "hips_turn": (0, -26, 0), "foot_r": STANCE["foot_r"]},
        0.1: {
            "chest_turn": (-3, -52, 4),
            "head_turn": (3, -10, 0),
            "hand_r": (-0.5, 0.24, -0.08),
            "hand_l": (0.12, -0.02, 0.42),
            "elbow_l": (0.5, -1, -0.3),
            "elbow_r": (-0.4, -1, -0.5),
            "weapon": (-36, -100, 60),
            "foot_l": behind,
            "foot_turn_l": STANCE["foot_turn_l"],
        },
        0.13: {
            "foot_r": (-0.19, 0.09, 0.24),
            "hand_r": (-0.54, 0.16, 0.12),
            "weapon": (-24, -82, 68),
        },
        0.175: {"hand_r": (-0.44, -0.04, 0.45), "weapon": (2, -42, 70)},
        0.2: {"foot_r": (-0.15, 0, 0.62), "foot_turn_r": (0, 4, 0), "hips_turn": (2, 10, 0)},
        0.22: {
            "hips": (0, -0.16, 0.18),
            "chest_turn": (20, 8, -3),
            "hand_r": (-0.14, -0.16, 0.6),
            "weapon": (21, -2, 76),
        },
        0.265: {"hand_r": (0.16, -0.21, 0.56), "weapon": (25, 38, 86)},
        0.28: {"hips": (0.01, -0.19, 0.21), "foot_turn_l": (32, 22, 0), "hips_turn": (0, 18, 0)},
        0.31: {"hand_r": (0.33, -0.21, 0.4), "weapon": (21, 78, 96), "head_turn": (10, 12, 0)},
        0.33: {"chest_turn": (20, 52, -4), "hand_l": (0.36, -0.3, -0.26), "elbow_l": (1, 0, -0.3)},
        0.37: {
            "hand_r": (0.35, -0.19, 0.31),
            "weapon": (17, 98, 98),
            "elbow_r": (-0.8, -1, -0.2),
            "foot_r": (-0.15, 0, 0.62),
            "foot_turn_r": (0, 4, 0),
        },
        0.39: {"hips": (0.01, -0.16, 0.18), "chest_turn": (17, 50, -3)},
        0.43: {"foot_r": (-0.18, 0.07, 0.34)},
        0.47: {"hand_r": (0, -0.25, 0.42), "weapon": (2, 42, 50), "foot_l": behind},
        0.5: _like(STANCE, "foot_r", "foot_turn_r"),
        0.53: {"foot_l": (0.17, 0.05, 0.04)},
        0.58: STANCE,
    }
    return bake("swing", 0.58, keyed(keys), rate=60)


def dodge(name: str, x: float, z: float) -> Clip:
    """A low leap, for the game to carry 1.8 m. He lands at 0.2 s, and his knees take the shock."""

    def along(place: tuple[float, ...], far: float, up: float = 0) -> tuple[float, ...]:
        return place[0] + x * far, place[1] + up, place[2] + z * far

    def lean(degrees: float, hunch: float) -> tuple[float, ...]:
        return hunch + z * degrees, -6, -x * degrees

    lead, trail = ("foot_l", "foot_r") if x + z > 0 else ("foot_r", "foot_l")
    front, rear = STANCE[lead], STANCE[trail]
    keys = {
        0.05: {
            "hips": along((0, -0.13, 0), 0.05),
            "hips_turn": lean(22, 6),
            "chest_turn": lean(26, 14),
            lead: along(front, 0.1, 0.14),
            trail: along(rear, -0.4, 0.03),
            trail.replace("_", "_turn_"): (45, 0, 0),
        },
        0.08: {
            "hand_l": along((0.42, -0.1, 0.12), -0.2),
            "hand_r": along((-0.42, -0.1, 0.16), -0.18),
            "weapon": (-22, -38, 0),
        },
        0.12: {
            "hips": (0, 0.02, 0),
            "head_turn": lean(8, 4),
            lead: along(front, 0.3, 0.22),
            trail: along(rear, -0.25, 0.3),
        },
        0.2: {
            "hips": along((0, -0.16, 0), -0.08),
            "hips_turn": lean(-6, 12),
            "chest_turn": lean(2, 20),
            lead: along(front, 0.14),
            trail: along(rear, -0.06),
            trail.replace("_", "_turn_"): STANCE[trail.replace("_", "_turn_")],
        },
        0.26: {
            "hips": along((0, -0.29, -0.04), 0.06),
            "hips_turn": lean(4, 20),
            "chest_turn": lean(10, 30),
        },
        0.28: {
            "head_turn": lean(6, 14),
            "hand_l": along((0.36, -0.3, 0.22), 0.08),
            "hand_r": along((-0.38, -0.26, 0.24), 0.08),
            "weapon": (6, -24, 0),
        },
        0.35: {
            "hips": along((0, -0.14, 0), 0.04),
            "hips_turn": lean(0, 9),
            "chest_turn": lean(2, 13),
        },
    }
    return bake(name, 0.35, keyed(keys), rate=60, travel=lambda t: vec3(x, 0, z) * 5 * min(t, 0.2))


def spear_level() -> Clip:
    """The point circles a little as he breathes."""

    def controls(at: float) -> Controls:
        breath, late = math.sin(math.tau * at / 1.6), math.cos(math.tau * at / 1.6)
        return ON_GUARD | {
            "chest_turn": (6 - 1.5 * breath, -38, 0),
            "weapon": (-14 + 1.5 * late, 5, 0),
        }

    return bake("spear_level", 1.6, controls, rate=10, loops=True)


def thrust(name: str, side: int) -> Clip:
    """He coils for 0.6 s, lunges, and steps back. With a `side`, he sweeps the spear that way."""
    left, right, lunge = ON_GUARD["foot_l"], (-0.2, 0, -0.12), (0.14, 0, 0.92)
    keys: dict[float, Controls] = {
        0.08: {"foot_r": (-0.2, 0.05, -0.04), "swivel": -15 * side},
        0.17: {"foot_r": right, "foot_turn_r": (0, -55, 0), "weapon": (-6, 6, 0)},
        0.3: {
            "root": (0, 0, 0),
            "hips": (-0.05, -0.13, -0.13),
            "hips_turn": (0, -42, 0),
            "chest_turn": (-4, -68, -5),
            "hand_r": (-0.25, -0.04, -0.34),
            "swivel": -26 * side,
        },
        0.46: {"foot_l": left, "foot_turn_l": (0, 8, 0)},
        0.56: {
            "root": (0, 0, 0),
            "hips": (-0.06, -0.16, -0.17),
            "hips_turn": (-2, -48, 0),
            "foot_l": (0.14, 0.1, 0.22),
            "foot_turn_r": (0, -55, 0),
        },
        0.6: {
            "chest_turn": (-5, -76, -7),
            "head_turn": (6, -6, 0),
            "hand_r": (-0.25, 0, -0.42),
            "weapon": (-1, 6, 0),
            "swivel": -28 * side,
        },
        0.65: {"foot_l": (0.14, 0.12, 0.66), "foot_turn_l": (-22, 4, 0)},
        0.71: {
            "root": (0, 0, 0.38),
            "hips": (0, -0.2, 0.39),
            "foot_l": lunge,
            "chest_turn": (14, -40, -14),
            "hand_r": (-0.2, 0.04, 0.2),
        },
        0.74: {"foot_turn_l": (0, 4, 0), "hips_turn": (10, -24, -4), "foot_turn_r": (36, -32, 0)},
        0.78: {
            "root": (0, 0, 0.42),
            "hips": (0, -0.25, 0.43),
            "chest_turn": (18, -38, -16),
            "hand_r": (-0.2, 0.05, 0.25),
            "weapon": (0, 7, 0),
            "head_turn": (8, 0, 0),
        },
        0.82: {"swivel": 70 * side},
        0.9: {"swivel": 78 * side},
        0.96: {
            "root": (0, 0, 0.4),
            "hips": (0, -0.22, 0.39),
            "chest_turn": (14, -40, -12),
            "hand_r": (-0.21, 0, 0.19),
            "weapon": (3, 7, 0),
            "foot_turn_r": (30, -32, 0),
        },
        1.04: {"foot_l": lunge, "foot_turn_l": (0, 4, 0)},
        1.15: {
            "foot_l": (0.17, 0.09, 0.55),
            "foot_turn_r": (0, -40, 0),
            "hips": (-0.05, -0.1, 0.08),
        },
        1.27: {"foot_l": left, "foot_turn_l": (0, 8, 0), "foot_r": right, "root": (0, 0, 0)},
        1.3: {"hips": (0.02, -0.08, -0.02), "hand_r": (-0.25, -0.17, -0.1)},
        1.36: {"foot_r": (-0.2, 0.05, -0.04)},
        1.45: _like(ON_GUARD, "foot_r", "foot_turn_r"),
        1.5: ON_GUARD,
    }
    return bake(name, 1.5, keyed(keys, ON_GUARD), rate=40)


def cheer() -> Clip:
    """A hop, with the spear and a fist in the air."""
    feet = _like(STANCE, "foot_l", "foot_r", "foot_turn_l", "foot_turn_r")
    low = {
        **STANCE,
        "hips": (0, -0.2, -0.05),
        "hips_turn": (16, -8, 0),
        "chest_turn": (16, -3, 0),
        "head_turn": (4, 0, 0),
        "hand_l": (0.3, -0.05, 0.28),
        "hand_r": (-0.38, 0, 0.3),
        "elbow_l": (0.8, -1, 0),
        "elbow_r": (-0.8, -1, 0),
        "weapon": (-80, 0, 0),
    }
    toes = {"foot_turn_l": (32, 8, 0), "foot_turn_r": (32, -20, 0)}
    keys = {
        0.08: _like(feet, "foot_turn_l", "foot_turn_r"),
        0.19: {**feet, **toes, "hips": (0, 0.02, 0)},
        0.35: {
            "hips": (0, 0.2, 0),
            "hips_turn": (-3, -8, 0),
            "chest_turn": (-9, 4, -4),
            "foot_l": (0.17, 0.2, 0.17),
            "foot_r": (-0.19, 0.23, 0),
        },
        0.4: {
            "head_turn": (-22, 0, 0),
            "hand_l": (0.42, 0.58, 0.12),
            "hand_r": (-0.38, 0.7, 0.1),
            "weapon": (-96, 0, 0),
        },
        0.51: {**feet, **toes, "hips": (0, 0.02, 0)},
        0.6: _like(feet, "foot_turn_l", "foot_turn_r"),
        0.8: low,
    }
    return bake("cheer", 0.8, keyed(keys, low), loops=True)


def flinch() -> Clip:
    """To be added to any pose. The trunk snaps back, and the head follows late."""
    keys = {
        0.05: {"chest_turn": (-19, 9, 5), "head_turn": (6, 0, 0)},
        0.12: {"chest_turn": (-15, 7, 4), "head_turn": (-30, 12, 8)},
        0.26: {"chest_turn": (8, -5, -1)},
        0.3: {"head_turn": (9, -2, -2)},
        0.45: STANCE,
    }
    return bake("flinch", 0.45, keyed(keys), rate=40, only=TRUNK)


def death() -> Clip:
    """He reels, his knees go, and he falls on his back. His head and his limbs land last."""
    back = (-0.2, 0, -0.24)
    keys = {
        0.12: {
            "hips": (0, -0.03, -0.08),
            "chest_turn": (-24, 8, 4),
            "hand_l": (0.46, 0.08, 0.2),
            "hand_r": (-0.5, 0.02, 0.2),
            "weapon": (-40, -40, 0),
            "foot_r": (-0.2, 0.08, -0.08),
        },
        0.17: {"head_turn": (-36, 10, 0)},
        0.25: {"foot_r": back, "hips": (-0.03, -0.09, -0.2), "hips_turn": (-6, -12, 0)},
        0.45: {
            "hips": (-0.02, -0.24, -0.26),
            "hips_turn": (6, -10, 3),
            "chest_turn": (20, -10, 6),
            "hand_l": (0.16, -0.12, 0.24),
            "hand_r": (-0.42, -0.28, 0.16),
            "weapon": (4, -45, 0),
            "foot_turn_l": STANCE["foot_turn_l"],
        },
        0.52: {"head_turn": (32, -6, 6)},
        0.6: {"foot_r": back, "foot_turn_r": STANCE["foot_turn_r"], "hips": (0, -0.45, -0.38)},
        0.68: {"foot_l": STANCE["foot_l"], "chest_turn": (-8, -4, 3)},
        0.74: {
            "hips": (0, -0.79, -0.56),
            "hips_turn": (-52, -4, 0),
            "head_turn": (4, 0, 0),
            "hand_l": (0.38, 0.2, 0.32),
            "hand_r": (-0.44, 0.16, 0.28),
            "weapon": (-28, -48, 0),
            "elbow_l": STANCE["elbow_l"],
        },
        0.86: {
            "hips": (0, -0.78, -0.62),
            "hips_turn": (-88, 0, 0),
            "chest_turn": (-90, 0, 0),
            "foot_l": (0.2, 0.24, 0.26),
            "foot_r": (-0.2, 0.16, 0.1),
            "hand_l": (0.56, 0.24, -0.1),
            "hand_r": (-0.6, 0.2, -0.02),
        },
        0.92: {"head_turn": (-92, 0, 0), "elbow_l": (0.3, -1, -0.1)},
        0.97: {
            "chest_turn": (-81, 0, 0),
            "hand_l": (0.66, -0.12, -0.36),
            "hand_r": (-0.72, -0.13, -0.14),
            "weapon": (0, -42, 90),
        },
        1.04: {
            "head_turn": (-78, 0, 8),
            "foot_l": (0.24, 0, 0.42),
            "foot_r": (-0.2, 0, 0.16),
            "foot_turn_l": (-62, 30, 0),
            "foot_turn_r": (-25, -25, 0),
            "hand_l": (0.66, -0.06, -0.38),
            "weapon": (-6, -40, 90),
        },
        1.14: {
            "chest_turn": (-89, 0, 0),
            "hand_l": (0.66, -0.11, -0.39),
            "hand_r": (-0.72, -0.12, -0.15),
            "weapon": (1, -40, 90),
        },
        1.4: {"head_turn": (-94, 14, -8), "foot_r": (-0.24, 0, 0.32), "foot_turn_r": (-50, -35, 0)},
    }
    return bake("death", 1.4, keyed(keys))
