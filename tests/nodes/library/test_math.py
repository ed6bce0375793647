import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.ticking import over_ticks
from wirework.nodes import Color, Vec3
from wirework.nodes.library import math as nodes

NUMBERS = st.floats(-100, 100, allow_subnormal=False)


@pytest.mark.parametrize(
    ("node", "reference"),
    [
        (nodes.negate, np.negative),
        (nodes.abs_, np.abs),
        (nodes.sign_, np.sign),
        (nodes.floor, np.floor),
        (nodes.ceil, np.ceil),
        (nodes.truncate, np.trunc),
        (nodes.fract_, lambda x: np.mod(x, 1)),
        (nodes.exp, np.exp),
        (nodes.sin, np.sin),
        (nodes.cos, np.cos),
        (nodes.tan, np.tan),
        (nodes.asin, np.arcsin),
        (nodes.acos, np.arccos),
        (nodes.atan, np.arctan),
        (nodes.radians, np.deg2rad),
        (nodes.degrees, np.rad2deg),
    ],
)
def test_functions_of_one_number_agree_with_numpy(node, reference):
    for x in (-1.0, -0.75, 0.0, 0.3, 1.0):
        assert node(x) == pytest.approx(reference(x))


@pytest.mark.parametrize(
    ("node", "reference"),
    [
        (nodes.add, np.add),
        (nodes.subtract, np.subtract),
        (nodes.multiply, np.multiply),
        (nodes.divide, np.divide),
        (nodes.min_, np.minimum),
        (nodes.max_, np.maximum),
    ],
)
def test_arithmetic_works_on_numbers_vectors_and_colours(node, reference):
    a, b = [1.5, -2, 3, 4], [2, 5, -0.5, 8]
    assert node(a[0], b[0]) == reference(a[0], b[0])
    assert node(Vec3(a[:3]), Vec3(b[:3])).to_list() == pytest.approx(reference(a[:3], b[:3]))
    assert node(Color(a), Color(b)).to_list() == pytest.approx(reference(a, b))


def test_powers_roots_and_remainders():
    assert (nodes.quotient(-7, 4), nodes.modulo(-7, 4)) == np.divmod(-7, 4)
    assert nodes.power(2, 10) == 1024
    assert nodes.sqrt(6.25) == 2.5
    assert nodes.log(1024, 2) == pytest.approx(10)
    assert nodes.atan2(y=1, x=-1) == pytest.approx(0.75 * np.pi)


def test_halves_round_to_even_as_in_expressions():
    assert [nodes.round_(x) for x in (-1.5, -0.5, 0.5, 1.5, 2.5, 2.49)] == [-2, 0, 0, 2, 2, 2]
    assert [nodes.snap(7.6, step) for step in (5, 0.5, 0)] == [10, 7.5, 7.6]


@given(NUMBERS)
def test_ranges_agree_with_numpy(x):
    assert nodes.clamp_(x, -3, 8) == np.clip(x, -3, 8)
    assert nodes.remap(x, -20, 30, 7, 2) == pytest.approx(np.interp(x, [-20, 30], [7, 2]))
    assert nodes.remap(x, 30, -20, 2, 7) == pytest.approx(np.interp(x, [-20, 30], [7, 2]))
    assert nodes.remap(x, 0, 1, 32, 33.8, clamped=False) == pytest.approx(32 + 1.8 * x)
    assert nodes.lerp_(3, 9, nodes.inverse_lerp(3, 9, x)) == pytest.approx(x, abs=1e-9)
    assert nodes.ping_pong(x, np.pi) == pytest.approx(np.arccos(np.cos(x)), abs=1e-6)


def test_ranges_at_their_edges():
    assert nodes.inverse_lerp(2, 2, 5) == 0
    assert [nodes.smoothstep_(x, 0, 4) for x in (-1, 1, 2, 5)] == [0, 5 / 32, 0.5, 1]
    assert [nodes.wrap(x, 1, 4) for x in (0, 1, 3, 4)] == [3, 1, 3, 1]
    assert (nodes.angle_difference(350, 10), nodes.angle_difference(10, 350)) == (20, -20)
    assert [nodes.move_towards(5, target, 2) for target in (0, 6, 9)] == [3, 6, 7]


@pytest.mark.parametrize("ticks", [[0, 20], range(21), [0, 5, 5, 5, 20]])
def test_smoothing_closes_half_the_gap_in_a_half_life_however_often_it_is_read(ticks):
    values = [8.0] + [0.0] * (len(ticks) - 1)
    outputs = over_ticks(nodes.Smooth(), ticks, value=values, half_life=1.0)
    assert (outputs[0], outputs[-1]) == pytest.approx((8, 2))


def test_the_running_total_resets_and_leaves_its_input_alone():
    total, step = nodes.Accumulate(), Vec3(1, 2, 3)
    assert [total(step, reset).y for reset in (False, False, True, False)] == [2, 4, 0, 2]
    assert step == Vec3(1, 2, 3)


def test_integrating_counts_the_ticks_it_is_read_in_and_differentiating_the_time_that_passed():
    ticks = [30, 35, 35, 50]
    assert over_ticks(nodes.Integrate(), ticks) == pytest.approx([0, 0.1, 0.1, 0.2])
    speeds = over_ticks(nodes.RateOfChange(), ticks, value=[1.0, 2.0, 2.0, 8.0])
    assert speeds == pytest.approx([0, 2, 2, 4])
