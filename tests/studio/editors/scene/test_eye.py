import dataclasses

import numpy as np
import pytest
from pyglm import glm

from wirework.runtime.maths import Vec3, facing, from_euler
from wirework.runtime.render.lenses import projection_matrix, view_matrix
from wirework.studio.editors.scene.eye import SIDES, Eye
from wirework.studio.editors.scene.space import aimed, angles_of, from_angles

EYES = [Eye((1, 2, -3), 50, -20, 9, is_flat, (800, 500)) for is_flat in (False, True)]
POINTS = np.random.default_rng(1).uniform(-2, 2, (20, 3)) + np.array([1, 2, -3])


def turn(rotation):
    return np.array(glm.mat3_cast(rotation).to_list()).T


@pytest.mark.parametrize("eye", EYES)
def test_a_point_is_marked_where_the_renderer_draws_it(eye):
    clip = projection_matrix(eye.lens, 800 / 500) * view_matrix(eye.matrix.astype("f4"))
    for point in POINTS:
        x, y, _, w = clip * glm.vec4(*point, 1)
        assert eye.project(point) == pytest.approx((400 + 400 * x / w, 250 - 250 * y / w), abs=0.02)


@pytest.mark.parametrize("eye", EYES)
def test_a_pixels_ray_goes_through_what_it_shows(eye):
    for point in POINTS:
        ray = eye.ray(eye.project(point))
        assert ray.at((point - ray.origin) @ ray.direction) == pytest.approx(point)


@pytest.mark.parametrize("eye", EYES)
def test_zooming_and_panning_keep_hold_of_what_is_under_the_pointer(eye):
    point = eye.target + eye.axes[:, :2] @ (1.5, -0.7)
    pixel = eye.project(point)
    assert eye.zoomed(3, pixel).project(point) == pytest.approx(pixel)
    assert eye.zoomed(3, pixel).distance == pytest.approx(3)
    assert eye.panned(30, -12).project(point) == pytest.approx(pixel + np.array([30, -12]))
    assert eye.orbited(200, 900).project(np.array(eye.target)) == pytest.approx((400, 250))
    assert eye.orbited(200, 900).pitch == -90


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize("size", [(800, 200), (200, 800)])
def test_framing_fills_the_view_and_cuts_nothing_off(eye, size):
    points = POINTS * (30, 5, 12)
    shares = dataclasses.replace(eye, size=size).framing(points).project(points) / size
    assert 0.35 < np.abs(shares - 0.5).max() < 0.5


def test_each_side_looks_at_the_origin_from_its_own_axis_with_the_grid_face_on():
    views = {side: Eye().from_side(side) for side in SIDES}
    backs = {side: eye.axes[:, 2].round().tolist() for side, eye in views.items()}
    assert [backs[s] for s in ("Right", "Top", "Front")] == np.eye(3).tolist()
    assert [backs[s] for s in ("Left", "Bottom", "Back")] == (-np.eye(3)).tolist()
    assert [views[s].floor for s in ("Right", "Top", "Front")] == [0, 1, 2]
    assert views["Top"].axes[:, 0] == pytest.approx((1, 0, 0))


def test_a_line_that_passes_the_eye_is_cut_and_one_behind_it_is_left_out():
    eye = Eye(yaw=0, pitch=0, distance=5)
    lines = np.array([[[1, 0, 0], [1, 0, 9]], [[1, 0, 6], [1, 0, 9]]], float)
    ((start, end),) = eye.project_lines(lines)
    assert start == pytest.approx(eye.project(lines[0, 0]))
    assert end[0] > 10 * eye.size[0]


def test_a_drop_in_the_sky_lands_as_far_as_the_target():
    eye = Eye(pitch=-5)
    assert eye.on_floor((320, 300))[1] == pytest.approx(0)
    assert eye.depth(eye.on_floor((320, 0))) == pytest.approx(eye.distance)


def test_angles_are_the_runtimes_and_come_back_as_they_were_written():
    every = np.random.default_rng(2).uniform(-179, 179, (200, 3))
    for angles in [*every, np.array([90.0, 30, 10]), np.array([-90.0, 170, 0])]:
        assert from_angles(angles) == pytest.approx(turn(from_euler(Vec3(*angles))), abs=1e-5)
        assert angles_of(from_angles(angles), angles) == pytest.approx(angles, abs=1e-4)
        assert aimed(angles) == pytest.approx(turn(facing(-Vec3(*angles))), abs=1e-5)
