"""Turns an animator's controls into the joints' rotations, and keys into clips.

A pose says where the hips, feet and hands are, and IK bends the limbs, so a foot that is left
alone stays planted. The cape and the crest are never keyed: they swing after the body.
"""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm
from pyglm.glm import quat, vec3
from skeleton import JOINTS, PARENT, REST, SIDES, offset

Controls = dict[str, Any]

# Places are in metres. Turns are a pitch (forwards), a yaw (leftwards) and a roll, in degrees,
# and count from the model's axes, whatever the joints above are doing.
STANCE: Controls = {
    "root": (0, 0, 0),  # how far the whole figure has travelled. The other places ignore it
    "hips": (0, -0.035, 0),  # from their place at rest
    "hips_turn": (2, -8, 0),
    "chest_turn": (3, -3, 0),
    "head_turn": (0, 0, 0),
    "foot_l": (0.17, 0, 0.21),  # the ball of the foot
    "foot_r": (-0.19, 0, 0.04),
    "foot_turn_l": (0, 8, 0),  # it rolls on its ball, or back on its heel
    "foot_turn_r": (0, -20, 0),
    "hand_l": (0.32, -0.38, 0.08),  # from the chest
    "hand_r": (-0.34, -0.34, 0.14),
    "elbow_l": (0.5, -0.3, -1),  # the way that it points, along the chest's axes
    "elbow_r": (-0.5, -0.3, -1),
    "weapon": (14, -14, 0),  # the right hand's turn
    "both_hands": 0,  # at 1 the left hand is on the weapon
    "swivel": 0,  # degrees by which the trunk and both hands turn as one
}
SECOND_GRIP = 0.38  # from the right hand to the left, along a spear

X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
_HEEL = vec3(0, 0, -0.21)  # from the ball of the foot
_STRAIGHT = 0.995  # of a limb's length, beyond which its bend would snap
# Each swinging joint's far end at rest, and how stiffly it returns there, in 1/s².
_TAILS = {
    "cape": (REST["cape_middle"], 70),
    "cape_middle": (REST["cape_hem"], 30),
    "cape_hem": (vec3(0, 0.56, -0.31), 20),
    "crest": (vec3(0, 1.8, -0.33), 420),
}


class Clip(NamedTuple):
    """Keys at the same times, by joint and by glTF's name for what they change."""

    name: str
    times: np.ndarray
    tracks: dict[tuple[str, str], np.ndarray]


def keyed(keys: Mapping[float, Controls], base: Controls = STANCE) -> Callable[[float], Controls]:
    """Each control eases through its own keys, without overshooting, from `base` unless keyed."""
    curves = {}
    for name, first in base.items():
        own = {0.0: first} | {at: key[name] for at, key in keys.items() if name in key}
        times, values = np.array(sorted(own)), np.array([own[at] for at in sorted(own)], float)
        chords = (np.diff(values, axis=0).T / np.diff(times)).T
        before, after, slopes = chords[:-1], chords[1:], np.zeros_like(values)
        np.divide(2 * before * after, before + after, out=slopes[1:-1], where=before * after > 0)
        curves[name] = times, values, slopes

    def value(name: str, at: float) -> Any:
        times, values, slopes = curves[name]
        if at >= times[-1]:
            return values[-1]
        n = np.searchsorted(times, at, "right") - 1
        span = times[n + 1] - times[n]
        return hermite((at - times[n]) / span, *values[n : n + 2], *slopes[n : n + 2] * span)

    return lambda at: {name: value(name, at) for name in curves}


def hermite(share: float, start: Any, end: Any, leaving: Any, arriving: Any) -> Any:
    """A cubic between two values, with a slope at each."""
    rest = 1 - share
    ease = share * share * (3 - 2 * share)
    return start + (end - start) * ease + share * rest * (leaving * rest - arriving * share)


def bake(
    name: str,
    seconds: float,
    controls: Callable[[float], Controls],
    *,
    rate: int = 30,
    loops: bool = False,
    travel: Callable[[float], vec3] = lambda _: vec3(),
    only: Collection[str] = JOINTS,
) -> Clip:
    """`travel` is how far the game will have moved the figure by a time, which the cape feels."""
    times = np.linspace(0, seconds, round(seconds * rate) + 1)
    poses = [_Pose(STANCE | controls(at)) for at in times]
    _swing_tails(poses, [travel(at) for at in times], times[1], loops)
    tracks = {}
    for joint in only:
        turns = np.array([pose.own_turn(joint) for pose in poses])
        flips = np.sign(np.sum(turns[1:] * turns[:-1], axis=1))
        turns[1:] *= np.cumprod(flips)[:, None]
        if np.abs(turns[:, :3]).max() > 1e-5:
            tracks[joint, "rotation"] = turns
        if joint in ("root", "hips"):
            places = [pose.at[joint] - pose.at.get(PARENT[joint], vec3()) for pose in poses]
            tracks[joint, "translation"] = np.array(places)
    return Clip(name, times, tracks)


def _turn(pitch: float, yaw: float, roll: float = 0) -> quat:
    pitch, yaw, roll = map(math.radians, (pitch, yaw, roll))
    return glm.angleAxis(yaw, Y) * glm.angleAxis(pitch, X) * glm.angleAxis(roll, Z)


def _arc(start: vec3, end: vec3) -> quat:
    """The shortest turn from one direction to another."""
    start, end = glm.normalize(start), glm.normalize(end)
    return glm.normalize(quat(1 + glm.dot(start, end), *glm.cross(start, end)))


def _frame(along: vec3, hinge: vec3) -> quat:
    along = glm.normalize(along)
    third = glm.normalize(glm.cross(hinge, along))
    return glm.quat_cast(glm.mat3(*glm.cross(along, third), *along, *third))


class _Pose:
    """Each joint's place and turn, in the space in which the clip began."""

    def __init__(self, controls: Controls) -> None:
        self.at: dict[str, vec3] = {"root": vec3(*controls["root"])}
        self.turn: dict[str, quat] = {"root": quat()}
        swivel = float(controls["swivel"])
        hips = _turn(0, swivel * 0.55) * _turn(*controls["hips_turn"])
        chest = _turn(0, swivel) * _turn(*controls["chest_turn"])
        head = _turn(0, swivel * 0.6) * _turn(*controls["head_turn"])
        feet = {end: self._foot(end, controls) for end in SIDES}
        self.at["hips"], self.turn["hips"] = REST["hips"] + vec3(*controls["hips"]), hips
        self._sink_to(feet)
        self.put("spine", glm.slerp(hips, chest, 0.5))
        self.put("chest", chest)
        self.put("neck", glm.slerp(chest, head, 0.5))
        self.put("head", head)
        for end, (ankle, foot, toe) in feet.items():
            knee = _turn(-20, controls[f"foot_turn_{end}"][1]) * Z + hips * Z + X * SIDES[end] * 0.2
            self._bend(f"thigh_{end}", f"shin_{end}", f"foot_{end}", ankle, knee, 1)
            self.put(f"foot_{end}", foot)
            self.put(f"toe_{end}", toe)
        self._arms(controls, _turn(0, swivel))

    def put(self, joint: str, turn: quat) -> None:
        self.at[joint], self.turn[joint] = self.place_of(joint), turn

    def place_of(self, joint: str) -> vec3:
        return self.at[PARENT[joint]] + self.turn[PARENT[joint]] * offset(joint)

    def own_turn(self, joint: str) -> tuple[float, ...]:
        turn = glm.normalize(glm.inverse(self.turn[PARENT[joint] or joint]) * self.turn[joint])
        return turn.x, turn.y, turn.z, turn.w

    def _foot(self, end: str, controls: Controls) -> tuple[vec3, quat, quat]:
        """Where the ankle is, and the turns of the foot and the toe."""
        ball, (pitch, yaw, _) = vec3(*controls[f"foot_{end}"]), controls[f"foot_turn_{end}"]
        pivot, flat, foot = _HEEL * (pitch < 0), _turn(0, yaw), _turn(pitch, yaw)
        ankle = (
            ball + Y * REST[f"toe_{end}"].y + flat * pivot - foot * (offset(f"toe_{end}") + pivot)
        )
        return ankle, foot, glm.slerp(flat, foot, 1 if pitch < 0 else min(ball.y / 0.12, 1))

    def _sink_to(self, feet: Mapping[str, tuple[vec3, quat, quat]]) -> None:
        """The hips go as low as they must for both feet to be reached."""
        for end, (ankle, *_) in feet.items():
            leg = glm.distance(REST[f"thigh_{end}"], REST[f"foot_{end}"]) * _STRAIGHT
            x, y, z = self.place_of(f"thigh_{end}") - ankle
            self.at["hips"] -= Y * max(y - math.sqrt(max(leg * leg - x * x - z * z, 0)), 0)

    def _arms(self, controls: Controls, swivel: quat) -> None:
        weapon, both = swivel * _turn(*controls["weapon"]), float(controls["both_hands"])
        for end in "rl":
            goal = self.at["chest"] + swivel * vec3(*controls[f"hand_{end}"])
            if end == "l":
                goal = glm.mix(goal, self.at["hand_r"] + weapon * Z * SECOND_GRIP, both)
            elbow = self.turn["chest"] * vec3(*controls[f"elbow_{end}"])
            self._bend(f"upper_arm_{end}", f"forearm_{end}", f"hand_{end}", goal, elbow, -1)
            self.put(f"hand_{end}", weapon if end == "r" else self.turn["forearm_l"])

    def _bend(self, upper: str, lower: str, end: str, goal: vec3, pole: vec3, way: int) -> None:
        """Two-bone IK. `way` is 1 for a joint that bends forwards, as a knee does."""
        first, second = glm.length(offset(lower)), glm.length(offset(end))
        start = self.place_of(upper)
        line = glm.normalize(goal - start)
        far = min(glm.distance(goal, start), (first + second) * _STRAIGHT)
        along = (first * first - second * second + far * far) / (2 * far)
        hinge = glm.normalize(glm.cross(pole, line))
        middle = line * along + glm.cross(line, hinge) * math.sqrt(first * first - along * along)
        for joint, child, bone in (upper, lower, middle), (lower, end, line * far - middle):
            self.put(joint, _frame(bone, hinge * way) * glm.inverse(_frame(offset(child), X)))


def _swing_tails(poses: list[_Pose], travel: list[vec3], step: float, loops: bool) -> None:
    """Each tail's end is a weight on a spring, slowed by the air. It first has time to settle."""
    frames = list(zip(poses, travel, strict=True))
    if loops:
        laps = range(-math.ceil(1.5 / step / len(poses)), 0)
        lead = [(pose, at + travel[-1] * lap) for lap in laps for pose, at in frames[:-1]]
    else:
        lead = frames[:1] * round(1.5 / step)
    for joint, (tip, stiffness) in _TAILS.items():
        bone, is_cape = tip - REST[joint], joint != "crest"
        end, former, velocity = None, None, vec3()
        for pose, moved in lead + frames:
            start, above = pose.place_of(joint) + moved, pose.turn[PARENT[joint]]
            home = start + above * bone
            was = end = end or home
            carried, former = (home - (former or home)) / step, home
            for _ in range(4):
                drag = velocity * 4.5 + (velocity - carried) * 6
                velocity += ((home - end) * stiffness - drag - Y * 10) * step / 4
                end = end + velocity * step / 4
            way = glm.normalize(end - start)
            if is_cape:  # it keeps off the back and the ground, and below the shoulders
                back = pose.turn["chest" if joint == "cape" else "hips"] * -Z
                way += back * max(-glm.normalize(bone).z - glm.dot(way, back), 0)
                rise = max(min(glm.normalize(way).y, -0.2), (0.07 - start.y) / glm.length(bone))
                rise = min(rise, 0.9)
                way = glm.normalize(way - Y * way.y) * math.sqrt(1 - rise * rise) + Y * rise
            end = start + way * glm.length(bone)
            velocity = glm.mix(velocity, (end - was) / step, 0.7)
            pose.put(joint, _arc(above * bone, way) * above)
