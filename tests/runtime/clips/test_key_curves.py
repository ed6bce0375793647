"""A track's value between its keys."""

import numpy as np
import pytest
from pyglm import glm

from wirework.runtime.clips import Key
from wirework.runtime.clips.baking import baked
from wirework.runtime.clips.curves import Curve, Steps
from wirework.runtime.clips.tracks import RigTrack
from wirework.runtime.clips.turning import quaternion
from wirework.runtime.maths import Vec3, from_euler


def random_curve(seed, width=1, size=5.0, ways=("cubic",)):
    random = np.random.default_rng(seed)
    times = np.cumsum(random.uniform(0.05, 1, 7))
    values = random.uniform(-size, size, (7, width)).tolist()
    chosen = random.choice(ways, 7).tolist()
    return Curve(map(Key, times.tolist(), map(tuple, values), chosen))


def test_each_key_says_how_the_curve_goes_on_and_the_ends_are_level():
    curve = Curve([Key(3, 10.0, "cubic"), Key(1, 2.0), Key(2, 4.0, "step"), Key(5, 0.0)])
    values = [curve.at(time)[0] for time in (0, 1.25, 2.999, 3, 4, 9)]
    assert values == pytest.approx([2, 2.5, 4, 10, 5, 0])
    assert Steps([Key(0, "a"), Key(0.3, "b")]).at(0.1 + 0.1 + 0.1 - 1e-16) == "b"


def test_an_authors_slopes_give_the_hermite_spline():
    curve = Curve([Key(1, 2.0, slope_out=3.0), Key(3, -1.0, slope_in=0.5)], "cubic")
    for t in np.linspace(0, 1, 9):
        wanted = (2 * t**3 - 3 * t**2 + 1) * 2 + 2 * (t**3 - 2 * t**2 + t) * 3
        wanted += (-2 * t**3 + 3 * t**2) * -1 + 2 * (t**3 - t**2) * 0.5
        assert curve.at(1 + 2 * t) == pytest.approx([wanted])


def test_automatic_slopes_are_smooth_and_never_overshoot():
    for curve in map(random_curve, range(20)):
        for first, last in zip(curve.keys, curve.keys[1:], strict=False):
            steps = np.diff(curve.sample(np.linspace(first.at, last.at, 50))[:, 0])
            assert (steps * np.sign(last.value[0] - first.value[0]) > -1e-12).all()
        before, here, after = (curve.sample(np.add(curve.times, e)) for e in (-1e-7, 0, 1e-7))
        assert here - before == pytest.approx(after - here, abs=1e-9)
    straight = Curve([Key(time, 2.0 * time) for time in (0, 1, 4, 5)], "cubic")
    assert straight.at(2.2) == pytest.approx([4.4])  # it doesn't pause at a key on its way


def test_many_times_at_once_give_the_same_bits_as_one_by_one():
    curve = random_curve(1, 3, ways=("step", "linear", "cubic"))
    times = [*np.linspace(-1, 8, 200).tolist(), *curve.times]
    assert curve.sample(times).tolist() == [list(curve.at(time)) for time in times]


def test_angles_mean_what_they_do_in_a_scene():
    for angles in np.random.default_rng(0).uniform(-400, 400, (20, 3)).tolist():
        x, y, z, w = quaternion(angles)
        assert glm.dot(glm.quat(w, x, y, z), from_euler(Vec3(angles))) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("part", ["rotation", "position"])
def test_a_joints_keys_keep_their_curve_in_an_animation_graphs_clip(part):
    for seed in range(4):
        curve = random_curve(seed, 3, 400 if part == "rotation" else 2, ("step", "linear", "cubic"))
        keyed = RigTrack(".", curve, part, "hand", rest=quaternion([seed * 30, 10, 0]))
        (made,) = baked("wave", [keyed], 8.0, []).tracks()
        times = np.linspace(0, 8, 301)
        error = np.linalg.norm(made.at(times) - [keyed.value(time) for time in times], axis=1)
        assert error.max() < np.radians(0.01) / 2
