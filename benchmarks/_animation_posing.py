"""Foxes that blend two clips, through a compiled animation graph, beside numpy one by one."""

import bisect
import itertools
from pathlib import Path
from typing import Any

import numpy as np
from _animation_figures import captured_take, sample_at_human_size
from _measure import Scorecard, Times

from wirework.compiler import load
from wirework.runtime.animation.poses import matrices
from wirework.runtime.assets.clips import COLUMNS, Clip
from wirework.runtime.assets.rigs import Skeleton

FOXES, TICK = 200, 1 / 60
GRAPH = """
kind = "animation"
inputs.pace = { type = "float", default = 0.0 }
nodes.walk = { type = "animation.clip", clip = "Walk" }
nodes.run = { type = "animation.clip", clip = "Run" }
outputs.pose = { from = "move" }

[nodes.move]
type = "animation.blend"
poses = [{ from = "walk" }, { from = "run" }]
at = [0.0, 1.0]
value = { from = "inputs.pace" }
"""


class OneByOne:
    """Poses a fox with arrays over all its joints: no loop but one down the skeleton's levels.

    Its clips are unpacked beforehand into a whole pose for each frame, so it searches only once.
    """

    def __init__(self, skeleton: Skeleton, clips: list[Clip]) -> None:
        self._base, self._rest = skeleton.base, skeleton.rest[:, 3:7]
        self._clips = [(clip.times.tolist(), self._frames(skeleton, clip)) for clip in clips]
        depths: list[int] = []
        for parent in skeleton.parents:
            depths.append(0 if parent < 0 else depths[parent] + 1)
        levels = [np.flatnonzero(np.array(depths) == depth) for depth in range(max(depths) + 1)]
        self._roots = levels[0]
        self._levels = [(each, skeleton.parents[each]) for each in levels[1:]]
        # A rotation matrix is linear in the products of pairs of a quaternion's numbers.
        self._terms = np.zeros((4, 4, 3, 3), np.float32)
        for i, j in itertools.product(range(3), repeat=2):
            self._terms[i, j, i, j] += 2
            self._terms[i, i, j, j] -= 2
            self._terms[3, i, :, j] += 2 * np.cross(np.eye(3)[i], np.eye(3)[j])

    def __call__(self, times: list[float], share: float) -> np.ndarray:
        poses = []
        for (keys, frames), time in zip(self._clips, times, strict=True):
            key = min(bisect.bisect(keys, time), len(keys) - 1)
            between = (time - keys[key - 1]) / (keys[key] - keys[key - 1])
            poses.append(self._mixed(frames[key - 1], frames[key], between))
        pose = self._mixed(poses[0], poses[1], share, self._rest)
        pairs = (pose[:, 3:7, None] * pose[:, None, 3:7]).reshape(-1, 16)
        turns = (pairs @ self._terms.reshape(16, 9)).reshape(-1, 3, 3) + _EYE
        found = np.zeros((len(pose), 4, 4), np.float32)
        found[:, :3, :3], found[:, :3, 3], found[:, 3, 3] = (
            turns * pose[:, None, 7:],
            pose[:, :3],
            1,
        )
        found[self._roots] = self._base @ found[self._roots]
        for joints, parents in self._levels:
            found[joints] = found[parents] @ found[joints]
        return found

    @staticmethod
    def _mixed(first: np.ndarray, second: np.ndarray, share: float, rest: Any = None) -> np.ndarray:
        found, a, b = first + (second - first) * share, first[:, 3:7], second[:, 3:7]
        side = cosine = np.einsum("ij,ij->i", a, b)[:, None]
        if rest is not None and (is_far := cosine * cosine <= 0.5).any():  # as `slerp_by` does
            side = np.where(is_far, np.einsum("ij,ij,ik,ik->i", a, rest, b, rest)[:, None], side)
        angle = np.arccos(np.minimum(np.where(side < 0, -cosine, cosine), 0.9999999))
        onward = np.copysign(np.sin(angle * share), side)
        found[:, 3:7] = (a * np.sin(angle * (1 - share)) + b * onward) / np.sin(angle)
        return found

    @staticmethod
    def _frames(skeleton: Skeleton, clip: Clip) -> np.ndarray:
        frames = skeleton.rest[None].repeat(len(clip.times), axis=0)
        for track in clip.tracks():
            frames[:, skeleton.numbers[track.target], COLUMNS[track.part]] = track.at(clip.times)
        return frames


def foxes(card: Scorecard, folder: Path) -> None:
    """Ours runs a tick, and gives every joint's matrix. numpy is told each fox's playheads."""
    fox = sample_at_human_size("Fox", folder)
    model, _ = fox or captured_take(folder, {"Walk": 0.7, "Run": 1.2})
    who = "foxes" if fox else "people of 52 joints"
    (folder / "fox.graph.toml").write_text(f'model = "{model.name}"{GRAPH}', "utf-8")
    graph = load(folder / "fox.graph.toml")

    def cast_of(size: int) -> Any:
        cast = graph.crowd(size, pace=np.random.default_rng(0).uniform(0.05, 0.95, size))
        cast.advance(20)  # each has its own pace, so their playheads spread through the clips
        return cast

    def frame(cast: Any) -> np.ndarray:
        cast.step(TICK)
        return matrices(cast.pose())

    few, some, many = (cast_of(size) for size in (FOXES // 10, FOXES, FOXES * 10))
    ours, rig = frame(some), some.body.rig
    theirs = OneByOne(rig.skeleton, [rig.clips["Walk"], rig.clips["Run"]])
    states = [some.activity(row) for row in range(FOXES)]
    asked = [([each["walk"].seconds, each["run"].seconds], each["run"].weight) for each in states]
    assert np.ptp([times[0] for times, _ in asked]) > 0.5
    assert np.allclose(ours, [theirs(*each) for each in asked], atol=2e-5)
    work = {
        "numpy": (lambda: [theirs(*each) for each in asked], 1),
        "few": (lambda: frame(few), 50),
        "some": (lambda: frame(some), 20),
        "many": (lambda: frame(many), 2),
    }
    times = Times(work, 41)
    took = {name: f"{times.of(name) * 1e3:.2f}" for name in work}
    detail = f"{took['some']} ms against {took['numpy']}"
    card.add(f"200 {who}: times numpy, one by one", times.ratio("numpy", "some"), ">=", 10, detail)
    for what, more, fewer in (
        (f"200 {who} over 20", "some", "few"),
        ("2,000 over 200", "many", "some"),
    ):
        detail = f"{took[more]} ms against {took[fewer]}"
        card.add(f"{what}: times the time", times.ratio(more, fewer), "<=", 12, detail)


_EYE = np.eye(3, dtype=np.float32)
PARTS = (foxes,)
