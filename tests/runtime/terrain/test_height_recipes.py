"""The `heights` nodes."""

import numpy as np
import pytest

from wirework.nodes import Vec2
from wirework.nodes.library import heights as land
from wirework.runtime.terrain import Grid, Heights, recipes

GRID = Grid.fitting(64, 64, 65)
RAMP = Heights(lambda grid: grid.x / 2)
CONE = Heights(lambda grid: 40 - np.hypot(grid.x, grid.z))


def at(heights, x, z):
    return heights.on(GRID)[z + 32, x + 32]


def test_a_grid_has_powers_of_two_and_nearly_square_cells():
    assert Grid.fitting(1000, 300, 1000).shape == (257, 1025)
    assert Grid.fitting(1, 1000, 65).shape == (65, 3)


def test_the_land_is_the_same_at_any_resolution_and_size():
    hills = land.mix(land.hills(40, 20, octaves=4), land.ridges(50, 20, octaves=4, seed=3))
    wider = hills.on(Grid.fitting(128, 128, 129))[32:-32, 32:-32]
    assert wider == pytest.approx(hills.on(GRID), abs=1e-3) and np.ptp(wider) > 10
    worn = land.crumble(land.erode(hills, cell=4).heights, cell=4).heights
    assert worn.on(Grid.fitting(64, 64, 129))[::2, ::2] == pytest.approx(worn.on(GRID), abs=0.02)
    assert np.abs(land.hills(40, seed=1).on(GRID) - land.hills(40).on(GRID)).mean() > 2


def test_rain_cuts_valleys_down_a_smooth_cone_and_the_streams_lie_in_them():
    eroded, angles = land.erode(CONE, strength=2), np.linspace(0, 2 * np.pi, 120)
    ring = tuple(np.rint(32 + 22 * f(angles)).astype(int) for f in (np.sin, np.cos))
    change, streams = (eroded.heights.on(GRID) - CONE.on(GRID))[ring], eroded.streams.on(GRID)[ring]
    ripples = change - sum(np.roll(change, n) for n in range(-4, 5)) / 9
    assert change.mean() < -1 and (np.diff(np.sign(ripples)) > 0).sum() >= 8
    assert ripples.std() > 0.15 and np.corrcoef(ripples, streams)[0, 1] < -0.4


def test_a_mask_spares_the_land():
    worn = land.erode(CONE, cell=4, mask=Heights(lambda grid: grid.x > 0)).heights.on(
        GRID
    ) - CONE.on(GRID)
    assert not worn[:, :33].any() and worn[:, 33:].all()


def test_a_cliff_crumbles_to_its_angle_and_loses_nothing():
    cliff = Heights(lambda grid: 6 * (grid.x > 0))
    after, scree = (each.on(GRID) for each in land.crumble(cliff, angle=30, reach=12))
    assert GRID.slopes(after).max() == pytest.approx(30, abs=2)
    assert after.sum() == pytest.approx(cliff.on(GRID).sum(), rel=1e-5)
    assert scree[32, 31] == 1 and not scree[:, 34:].any()


def test_masks_of_shapes_heights_and_slopes():
    box = land.shape("box", Vec2(10, 0), Vec2(20, 4), yaw=90, fade=4)
    assert [at(box, *e) for e in [(10, 10), (12, 0), (14, 0), (16, 0)]] == pytest.approx(
        [1, 1, 0.5, 0]
    )
    assert [at(land.shape(size=Vec2(10), fade=10), x, 8) for x in (6, 20)] == pytest.approx(
        [0.5, 0]
    )
    assert [at(land.by_height(RAMP, 0, 10), x, 0) for x in (-9, 0, 9, 20)] == [0, 0.5, 1, 0.5]
    assert [at(land.by_slope(RAMP, low, fade=2), 0, 0) for low in (25, 28)] == [1, 0]


def test_a_site_is_levelled_at_its_mean_and_a_road_climbs_evenly():
    site = land.flatten(RAMP, land.shape(center=Vec2(10, 0), size=Vec2(10), fade=4))
    assert [at(site, x, 0) for x in (5, 15, 20)] == pytest.approx([5, 5, 10])
    road = land.road(CONE, [Vec2(-30, 0), Vec2(10, 0)], width=4, fade=4)
    assert [at(road.heights, x, 2) for x in (-20, 0)] == pytest.approx([15, 25])
    assert at(road.heights, 0, 7) == at(CONE, 0, 7)
    assert (at(road.mask, 0, 1), at(road.mask, 0, 3)) == (1, 0)


def test_mixing_smoothing_terracing_and_warping():
    high = land.mix(RAMP, land.level(4), "highest", amount=0.5)
    assert (at(high, -8, 0), at(high, 20, 0), at(land.scale(RAMP, -2, 1), 6, 0)) == (0, 10, -5)
    assert land.smooth(RAMP, 9).on(GRID) == pytest.approx(RAMP.on(GRID), abs=1e-3)
    assert at(land.smooth(CONE, 9), 0, 0) < 36
    assert [at(land.terrace(RAMP, 6, 0.5), x, 0) for x in (10, 12, 14)] == [6, 6, 6]
    assert 1 < 2 * np.abs(land.warp(RAMP, 5, 20).on(GRID) - RAMP.on(GRID)).max() < 7


def test_what_is_slow_is_worked_out_once(tmp_path, monkeypatch):
    calls, grid = [], Grid.fitting(1, 1, 129)

    def slow(grid, below):
        calls.append(below[0, 0])
        return below + 1

    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path))
    for height in 1, 1, 2:
        monkeypatch.setattr(recipes, "_kept", {})  # as in a new process
        assert (Heights(slow, land.level(height), slow=True).on(grid) == height + 1).all()
    assert calls == [1, 2]


def test_closures_of_one_name_are_told_apart():
    assert [at(Heights(lambda grid, n=n: n), 0, 0) for n in (1, 2)] == [1, 2]
