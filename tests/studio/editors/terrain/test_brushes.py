from dataclasses import replace

import numpy as np
import pytest

from wirework.runtime.terrain import Grid, Layer, Terrain
from wirework.runtime.terrain.retouching import retouched
from wirework.runtime.terrain.textures import maps_of
from wirework.studio.editors.terrain.brushes import Brush, Stroke
from wirework.studio.editors.terrain.relief_child import relief_picture

GRID = Grid(32, 16, 33, 33)  # whose cells aren't square
AWAY = np.hypot(GRID.x - 3, GRID.z + 2)
SLOPE = np.broadcast_to(GRID.x / 2, GRID.shape)
NOISE = np.random.default_rng(1).normal(size=GRID.shape).astype("f4")


def dabbed(tool, heights, strength=1.0, softness=0.5, **more):
    return Stroke(Brush(tool, 4, strength, softness), GRID, (3, -2), heights.copy(), **more)


@pytest.mark.parametrize("tool", ["raise", "lower", "smooth", "flatten", "roughen"])
def test_a_brush_changes_only_what_is_in_its_ring_and_says_where(tool):
    stroke = dabbed(tool, NOISE)
    is_changed = stroke.heights != NOISE
    assert not is_changed[AWAY >= 4].any()
    assert is_changed[AWAY < 3.5].mean() > 0.9
    assert is_changed[stroke.window].sum() == is_changed.sum()


def test_strength_scales_a_dab_and_softness_fades_its_rim():
    hard, soft = (dabbed("raise", 0 * NOISE, softness=each).heights for each in (0, 0.5))
    assert np.ptp(hard[AWAY < 3.9]) == np.ptp(soft[AWAY <= 2]) == 0
    assert soft[AWAY == 3] == pytest.approx(hard.max() / 2)
    assert dabbed("lower", 0 * NOISE, strength=0.25).heights == pytest.approx(-soft / 4)


def test_smoothing_keeps_a_slope_and_flattening_levels_it_to_where_it_began():
    smoothed = dabbed("smooth", SLOPE + NOISE).heights
    assert (smoothed - SLOPE)[AWAY < 2].std() < NOISE[AWAY < 2].std() / 2
    assert dabbed("smooth", SLOPE).heights == pytest.approx(SLOPE, abs=1e-4)
    (stroke := dabbed("flatten", SLOPE)).to((-6, -2))
    assert stroke.heights[12, 10:20] == pytest.approx(1.5, abs=1e-4)


def test_a_stroke_is_the_same_at_any_speed_and_keeps_to_its_range_and_its_grid():
    quick, slow = dabbed("raise", NOISE), dabbed("raise", NOISE)
    quick.to((41, -2))
    for x in range(4, 42):
        slow.to((x, -2))
    assert quick.heights == pytest.approx(slow.heights, abs=1e-5)
    (held := dabbed("raise", NOISE, limits=(NOISE, 0.5))).to((9, -2))
    assert (held.heights - NOISE).max() == pytest.approx(0.5)


def test_paint_covers_other_paint_and_the_eraser_takes_only_its_own():
    def after(tool):
        paints = {name: np.full(GRID.shape, 0.5, "f4") for name in ("sand", "snow")}
        dabbed(tool, NOISE, paints=paints, layer="sand")
        assert (paints["sand"] + paints["snow"]).max() <= 1 + 1e-6
        return [each[12, 19] for each in paints.values()]

    assert (after("paint"), after("erase")) == ([1, 0], [0, 0.5])


@pytest.mark.parametrize("window", [np.s_[5:9, 20:30], np.s_[0:3, 31:33]])
def test_a_retouched_terrain_is_as_one_made_afresh(window):
    layers = Layer("grass"), Layer("rock", flattest=40, mask=abs(NOISE)), Layer("sand", lowest=99)
    old = Terrain(SLOPE + 0, (32, 16), layers)
    new = retouched(old, window, NOISE[window], {"sand": abs(NOISE[window]).clip(0, 1)})
    assert (new.heights[window] == NOISE[window]).all()
    assert (old.heights == SLOPE).all()
    quick, afresh = (maps_of(each).pixels.astype(int) for each in (new, replace(new)))
    assert abs(quick - afresh)[0, ..., :3].max() <= 1
    assert abs(quick - afresh)[1:].max() <= 1 < abs(quick - maps_of(old).pixels)[1:].max()


def test_a_picture_of_heights_is_lit_from_the_top_left_and_a_mask_is_grey():
    hill = np.asarray(relief_picture(9 - np.hypot(GRID.x, GRID.z) / 2, GRID)).sum(axis=2)
    assert hill[12, 12] > hill[20, 20]
    assert relief_picture(np.full(GRID.shape, 0.2), GRID).getpixel((0, 0)) == 51
