"""Depth of field, against a thin lens."""

import numpy as np
import pytest

from support.passes import drawn, grey, noise
from support.pictures import HERE
from wirework.nodes.library.render.focus import depth_of_field
from wirework.runtime.world import Camera, View

SIDE, NEAR, FAR = 100, 1, 1000
VIEW = View((Camera(50, NEAR, FAR), HERE), [], {})


def seen(image, metres, time=0.0, **ports):
    stored = (1 / NEAR - 1 / np.broadcast_to(metres, image.shape[:2])) / (1 / NEAR - 1 / FAR)

    def make(frame):
        depth = frame.upload(grey(stored), format="color32")
        return depth_of_field(frame, frame.upload(image), depth, **{"blur": 4.0} | ports)

    return drawn(make, image.shape[1::-1], VIEW, time)


def halves(left, right):
    return np.tile(np.repeat([left, right], SIDE // 2), (SIDE, 1))


@pytest.mark.parametrize("ports", [{"focus": 5}, {"focus": 0}, {"focus": 6, "sharp": 2.5}])
def test_the_focal_plane_stays_sharp_up_to_its_edge_before_a_blurred_background(ports):
    image, metres = noise(SIDE + 1, SIDE + 1), np.full((SIDE + 1,) * 2, 900.0)
    metres[inside := np.s_[21:70, 30:75]] = 5
    picture = seen(image, metres, **ports)
    assert (picture[inside] == image[inside]).all()
    assert picture[80:, :, :3].std() < image[80:, :, :3].std() / 4


@pytest.mark.parametrize("metres", [900, 20, 2.7])
def test_an_edge_spreads_as_a_disc_of_the_lenses_radius(metres):
    image = grey(np.tile(np.arange(40) >= 20, (200, 1)))
    radius = 8 * abs(1 - 5 / metres)
    x = np.clip((np.arange(40) - 19.5) / radius, -1, 1)
    covered = 0.5 + (x * np.sqrt(1 - x * x) + np.arcsin(x)) / np.pi
    assert seen(image, metres, focus=5, samples=128)[100, :, 0] == pytest.approx(covered, abs=0.04)


def test_a_sharp_thing_has_no_halo_but_a_near_one_spreads_over_it():
    image = grey(np.arange(SIDE)[None].repeat(SIDE, axis=0) < 51)
    behind = seen(image, np.where(image[..., 0], 5, 900), focus=5)[50, :, 0]
    assert behind == pytest.approx(image[50, :, 0], abs=1e-3)
    before = seen(grey(halves(1, 0)), halves(2.5, 5), focus=5)[50, :, 0]
    assert before[49:51].mean() == pytest.approx(0.5, abs=0.08) and (np.diff(before) <= 0).all()
    assert before[52] > 0.05 and before[57] == 0 and before[42] == 1


def test_the_found_focus_is_not_thrown_by_one_frame_but_follows_in_time():
    image, metres = noise(SIDE, SIDE), np.full((SIDE, SIDE), 5.0)
    seen(image, metres, time=10)
    metres[50, 50] = 900
    assert (seen(image, metres, time=10.01)[:30] == image[:30]).all()
    assert seen(image, metres, time=12)[:30, :, :3].std() < image[:30, :, :3].std() / 4


def test_one_pixel_is_left_as_it_is():
    assert seen(image := noise(1, 1), 900, focus=5) == pytest.approx(image, abs=1e-3)
