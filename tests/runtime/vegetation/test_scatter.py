from dataclasses import replace

import numpy as np
import pytest

from wirework.runtime import Vec2
from wirework.runtime.vegetation.scatter import Clearing, Rules, scatter

LOW, HIGH = (-40, -40), (40, 40)
WOOD = Rules(seed=3, density=0.08, spacing=2.0, sizes=(0.5, 2.0), lean=5.0)


def spots(plants):
    return plants.matrices[:, ::2, 3][:, :2]


def as_set(plants):
    return {each.tobytes() for each in np.hstack([plants.matrices[:, :3, 0], spots(plants)])}


def valley(points):
    """As steep as 45° where X is 25."""
    x = points[:, 0]
    normals = np.stack([-x / 25, 1 + 0 * x, 0 * x], axis=1)
    return x**2 / 50, normals / np.linalg.norm(normals, axis=1, keepdims=True)


@pytest.mark.parametrize(("density", "spacing"), [(0.1, 0), (0.1, 1), (0.1, 2), (2, 0.3)])
def test_the_density_is_met_and_none_is_nearer_than_the_spacing(density, spacing):
    half = (800 / density) ** 0.5 / 2
    points = spots(scatter(Rules(1, density, spacing), (-half, -half), (half, half)))
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + 99 * np.eye(len(points))
    assert len(points) == pytest.approx(800, rel=0.12)
    assert gaps.min() > spacing - 1e-4


def test_rectangles_join_with_no_seam():
    halves = scatter(WOOD, LOW, (3.3, 40)), scatter(WOOD, (3.3, -40), HIGH)
    assert as_set(halves[0]) | as_set(halves[1]) == as_set(scatter(WOOD, LOW, HIGH))


def test_a_higher_density_only_adds_plants_and_another_seed_changes_all():
    wood = as_set(scatter(WOOD, LOW, HIGH))
    assert as_set(scatter(replace(WOOD, density=0.03), LOW, HIGH)) < wood
    assert not as_set(scatter(replace(WOOD, seed=4), LOW, HIGH)) & wood


def test_a_lane_takes_away_the_plants_on_it_and_changes_no_other():
    wood = scatter(WOOD, LOW, HIGH)
    cut = scatter(WOOD, LOW, HIGH, weights=[Clearing(Vec2(-10, 5), 4, to=Vec2(20, 5))])
    x, z = spots(wood).T
    beside = np.hypot(x - x.clip(-10, 20), z - 5) >= 4
    assert not beside.all()
    assert as_set(cut) == as_set(wood.picked(beside))


def test_plants_stand_on_the_ground_within_its_limits_of_height_and_slope():
    plants = scatter(Rules(density=0.3, heights=(2, 99), slopes=(0, 45)), LOW, HIGH, valley)
    x, y, _ = plants.matrices[:, :3, 3].T
    assert y == pytest.approx(x**2 / 50, abs=1e-4)
    assert (abs(x).min(), abs(x).max()) == pytest.approx((10, 25), abs=0.3)


def test_aligned_plants_are_square_to_the_ground_and_sizes_and_tints_span_their_ranges():
    rules = Rules(density=0.1, align=1, sizes=(1, 3), tints=((1, 0, 0), (0, 0, 1)))
    plants = scatter(rules, LOW, HIGH, valley)
    turns = plants.matrices[:, :3, :3]
    sizes = np.cbrt(np.linalg.det(turns))
    assert turns[:, :, 1] / sizes[:, None] == pytest.approx(valley(spots(plants))[1], abs=1e-4)
    assert (sizes.min(), sizes.max()) == pytest.approx((1, 3), abs=0.05)
    assert plants.tints[:, 0] + plants.tints[:, 2] == pytest.approx(1)
    assert np.ptp(plants.tints[:, 0]) > 0.95


def test_too_many_plants_are_refused_at_once():
    with pytest.raises(ValueError, match="Lower its `density`"):
        scatter(Rules(density=1000), (0, 0), (1000, 1000))
