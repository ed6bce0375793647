import collections
import itertools
import math
import statistics

import numpy as np
import pytest

from wirework.nodes import Context, Vec3
from wirework.nodes.library import random

COUNT = 3000


def draws(node, *ports, seed=0):
    context = Context(seed=seed)
    return [node(context, *ports) for _ in range(COUNT)]


def assert_uniform(shares):
    """The Kolmogorov-Smirnov test, at the 0.1% level."""
    assert np.min(shares) >= 0 and np.max(shares) <= 1
    assert np.abs(np.sort(shares) - np.linspace(0, 1, COUNT)).max() < 1.95 / math.sqrt(COUNT)


def assert_shares(values, expected):
    shares = {value: count / COUNT for value, count in collections.Counter(values).items()}
    assert shares == pytest.approx(expected, abs=0.03)


def test_a_seed_gives_one_sequence():
    assert draws(random.number) == draws(random.number) != draws(random.number, seed=1)


def test_numbers_have_their_distributions():
    assert_uniform((np.array(draws(random.number, -2, 6)) + 2) / 8)
    assert_uniform([statistics.NormalDist(10, 3).cdf(x) for x in draws(random.normal, 10, 3)])


def test_choices_have_their_odds():
    assert_shares(draws(random.integer, 1, -2), dict.fromkeys([-2, -1, 0, 1], 0.25))
    assert_shares(draws(random.chance, 0.2), {True: 0.2, False: 0.8})
    assert_shares(draws(random.choice, list("abc")), dict.fromkeys("abc", 1 / 3))
    assert_shares(draws(random.weighted, list("abcd"), [0, 3, 1, 0]), {"b": 0.75, "c": 0.25})


def test_a_shuffle_gives_every_order_and_leaves_its_input_alone():
    items = [1, 2, 3]
    orders = map(tuple, draws(random.shuffle, items))
    assert_shares(orders, dict.fromkeys(itertools.permutations(items), 1 / 6))
    assert items == [1, 2, 3]


@pytest.mark.parametrize("weights", [[1], [0, 0], [2, -1], [1, math.nan]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weights"):
        random.weighted(Context(), ["a", "b"], weights)


def test_directions_are_even_over_the_sphere():
    directions = np.array(draws(random.direction))
    assert np.linalg.norm(directions, axis=1) == pytest.approx(1)
    for axis in directions.T:  # Archimedes: bands of equal height have equal area
        assert_uniform((axis + 1) / 2)


def test_points_are_even_over_their_shapes():
    centre = Vec3(1, 2, 3)
    ball = np.array(draws(random.point_in_sphere, centre, 2)) - centre.to_list()
    assert_uniform((np.linalg.norm(ball, axis=1) / 2) ** 3)
    disc = np.array(draws(random.point_in_disc, centre, 2)) - centre.to_list()
    assert_uniform((np.linalg.norm(disc, axis=1) / 2) ** 2)
    assert not disc[:, 1].any()
    box = np.array(draws(random.point_in_box, centre, Vec3(2, 4, 6))) / [2, 4, 6]
    for axis in box.T:
        assert_uniform(axis)
