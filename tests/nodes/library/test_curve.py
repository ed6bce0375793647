import math
import typing

import numpy as np
import pytest

from wirework.nodes import CurveKey, Vec2
from wirework.nodes.library import curve

PROGRESS = np.linspace(0, 1, 2001).tolist()


@pytest.mark.parametrize("shape", typing.get_args(curve.Shape))
@pytest.mark.parametrize("ends", typing.get_args(curve.Ends))
def test_every_easing_runs_from_0_to_1_without_a_jump(shape, ends):
    values = [curve.ease(t, shape, ends) for t in [-1, *PROGRESS, 2]]
    assert values[:2] + values[-2:] == [0, 0, 1, 1]
    assert np.abs(np.diff(values)).max() < (0.04 if shape == "circular" else 0.01)


@pytest.mark.parametrize(
    ("shape", "ends", "formula"),
    [
        ("linear", "in_out", lambda t: t),
        ("sine", "in_out", lambda t: (1 - math.cos(math.pi * t)) / 2),
        ("quadratic", "out", lambda t: t * (2 - t)),
        ("cubic", "in", lambda t: t**3),
        ("quartic", "in", lambda t: t**4),
        ("quintic", "in", lambda t: t**5),
        ("exponential", "in", lambda t: 2 ** (10 * t - 10)),
        ("circular", "out", lambda t: math.sqrt(t * (2 - t))),
        ("elastic", "out", lambda t: 1 - 2 ** (-10 * t) * math.cos(math.tau * t / 0.3)),
    ],
)
def test_easings_follow_the_usual_formulas(shape, ends, formula):
    expected = [formula(t) for t in PROGRESS]
    assert [curve.ease(t, shape, ends) for t in PROGRESS] == pytest.approx(expected, abs=1e-3)


def test_back_overshoots_by_a_tenth_and_bounce_never_does():
    assert max(curve.ease(t, "back", "out") for t in PROGRESS) == pytest.approx(1.1, abs=1e-4)
    landings_and_peaks = [curve.ease(t / 2.75, "bounce", "out") for t in (1, 1.5, 2, 2.25, 2.5)]
    assert landings_and_peaks == pytest.approx([1, 0.75, 1, 0.9375, 1])


def test_keys_are_joined_as_each_one_says():
    keys = [CurveKey(4, 0), CurveKey(0, 1), CurveKey(1, 3, "step"), CurveKey(2, 8, "smooth")]
    places = (-1, 0.5, 1, 1.9, 2, 2.5, 3, 4, 9)
    assert [curve.keyed(at, keys) for at in places] == [1, 2, 3, 3, 8, 8 * 27 / 32, 4, 0, 0]


def test_bezier_agrees_with_de_casteljau():
    points = np.array([[0, 0], [1, 3], [4, -2], [5, 1]], float)
    found = curve.bezier(*map(Vec2, points.tolist()), 0.3)
    while len(points) > 1:
        points = 0.7 * points[:-1] + 0.3 * points[1:]
    assert list(found) == pytest.approx(points[0])


def test_catmull_rom_meets_its_points_and_has_the_usual_midpoints():
    points = [1.0, 4.0, -2.0, 7.0]
    assert [curve.catmull_rom(points, t / 3) for t in range(4)] == pytest.approx(points)
    assert curve.catmull_rom(points, 0.5) == pytest.approx((-1 + 9 * 4 - 9 * 2 - 7) / 16)
    assert curve.catmull_rom(points, -1 / 8, closed=True) == pytest.approx((2 + 63 + 9 - 4) / 16)
    assert curve.catmull_rom([3.0], 0.7) == pytest.approx(3)
