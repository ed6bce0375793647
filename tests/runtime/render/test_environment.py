import math
import os
from unittest import mock

import numpy as np
import pytest
from pytest import approx

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, at, facing_view, pose
from support.scenery import aimed, directions, lit_image, save_hdr, sphere
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear
from wirework.nodes.library.render.prefiltering import LEVELS, blurred_levels, reflectance
from wirework.nodes.library.render.sky import sky
from wirework.runtime.assets import AssetError
from wirework.runtime.world import Camera, Light, View

X, Y = np.meshgrid((np.arange(64) + 0.5) / 32 - 1, 1 - (np.arange(64) + 0.5) / 32)
INSIDE = np.hypot(X, Y) < 0.9
NORMALS = np.dstack([X, Y, np.sqrt(np.maximum(1 - X**2 - Y**2, 0))])


@pytest.fixture(scope="module")
def white(tmp_path_factory):
    return save_hdr(tmp_path_factory.mktemp("sky") / "white.hdr", np.ones((8, 16, 3)))


@pytest.fixture(scope="module")
def compass(tmp_path_factory):
    """A panorama whose colour is its direction, from 0 to 1."""
    return save_hdr(tmp_path_factory.mktemp("sky") / "compass.hdr", 0.5 + directions(256) / 2)


@pytest.fixture
def ball(saved):
    def ball(metallic, roughness):
        file = sphere()
        file.pbr.update(metallicFactor=metallic, roughnessFactor=roughness)
        return facing_view({saved(file): [HERE]}, [(Light("ambient", (1, 0, 0)), HERE)])

    return ball


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
@pytest.mark.parametrize("roughness", [0, 0.2, 0.5, 0.8, 1])
def test_a_white_sphere_in_white_light_vanishes(ball, white, metallic, roughness):
    assert lit_image(ball(metallic, roughness), file=white, intensity=3) == approx(3, rel=0.005)


def test_a_mirror_shows_what_lies_in_the_reflected_direction(ball, compass):
    shown = lit_image(ball(1, 0), file=compass)
    reflected = 2 * NORMALS[..., 2:] * NORMALS - (0, 0, 1)
    assert (2 * shown - 1)[INSIDE] == approx(reflected[INSIDE], abs=0.07)


def test_a_matt_sphere_gathers_the_light_by_the_cosine(ball, compass):
    # Over a hemisphere, the cosine-weighted mean of the direction is 2/3 of the normal.
    shown = lit_image(ball(0, 1), file=compass)
    assert (2 * shown - 1)[INSIDE] == approx(2 / 3 * NORMALS[INSIDE], abs=0.025)


@pytest.mark.parametrize("way", [(1, 0, 0), (0, 0, 1), (0, 0, -1), (-1, 2, 1), (0.01, -1, 0)])
def test_the_sky_shows_what_lies_the_way_that_the_camera_looks(compass, way):
    camera = aimed((900, 0, 0), np.add(way, (900, 0, 0)))
    shown = lit_image(View((Camera(fov=90), camera), [], {}), file=compass)
    rays = np.dstack([X, Y, -np.ones_like(X)]) @ camera[:3, :3].T
    assert 2 * shown - 1 == approx(rays / np.linalg.norm(rays, axis=2, keepdims=True), abs=0.025)


def test_rotation_turns_the_sky_and_its_light_as_it_would_a_model(ball, compass):
    shown = 2 * lit_image(ball(1, 0), file=compass, rotation=90) - 1
    # What lay along +X now lies along -Z, behind the ball.
    assert shown[0, 0] == approx((1, 0, 0), abs=0.03)
    assert shown[31:33, 31:33].mean(axis=(0, 1)) == approx((-1, 0, 0), abs=0.04)


@pytest.mark.parametrize("level", [2, 4, LEVELS])
def test_each_level_is_ggx_summed_over_every_pixel_even_of_a_small_sun(level):
    toward = directions(256)
    image = np.full(toward.shape, 0.1, np.float32)
    image[40:42, 254:] = 3000
    blurred = np.split(blurred_levels(image), LEVELS)[level - 1]
    for row, column in [(41, 255), (41, 0), (35, 4), (60, 230), (0, 9), (100, 128)]:
        down, along = math.pi * row / 128, math.pi * column / 128
        normal = np.array([-math.sin(along), 0, math.cos(along)]) * math.sin(down)
        normal[1] = math.cos(down)
        halfway = (toward + normal) / np.linalg.norm(toward + normal, axis=2, keepdims=True)
        density = ((halfway @ normal) ** 2 * ((level / LEVELS) ** 4 - 1) + 1) ** -2
        weights = density * np.maximum(toward @ normal, 0) * np.hypot(*toward.T[::2]).T
        expected = (weights * image[..., 0]).sum() / weights.sum()
        assert blurred[row, column, 0] == approx(expected, rel=0.03)


def test_the_reflectance_table_is_the_integral_of_the_brdf():
    to_light = directions(512)[:128].reshape(-1, 3)  # the normal is +Y
    area = np.hypot(to_light[:, 0], to_light[:, 2]) * (2 * np.pi / 512) ** 2
    for row, column in [(16, 31), (16, 10), (31, 20), (22, 6)]:
        a2, nv, nl = (row / 31) ** 4, column / 31, to_light[:, 1]
        halfway = to_light + np.array([math.sqrt(1 - nv**2), nv, 0])
        halfway /= np.linalg.norm(halfway, axis=1, keepdims=True)
        density = a2 / np.pi / (halfway[:, 1] ** 2 * (a2 - 1) + 1) ** 2
        masking = np.prod([n + np.sqrt(a2 + (1 - a2) * n**2) for n in (nl, nv + 0 * nl)], axis=0)
        edge, share = (1 - (halfway * to_light).sum(axis=1)) ** 5, density / masking * nl * area
        expected = share @ (1 - edge), share @ edge
        assert reflectance()[row, column, :2] == approx(expected, abs=0.01)


def test_with_no_file_the_intensity_scales_the_scenes_ambient_light(saved):
    view = facing_view({saved(Gltf()): [HERE]}, [(Light("ambient", intensity=0.5), HERE)])
    assert at(lit_image(view, intensity=3), 0, 0) == approx(1.5, rel=0.01)


def test_a_gradient_runs_from_the_ground_through_the_horizon_and_stays_behind_models(saved):
    def painted(frame):
        target = clear(frame, samples=1)
        frame.draw_models(target, "void main() { pixel = vec4(1); }")
        red, green, blue = (Color(*each, 1) for each in np.eye(3).tolist())
        return frame.color(sky(frame, target, color=blue, horizon=green, ground=red, dip=20))

    far = {str(saved(Gltf())): np.array([pose((300, 0, -490), scale=(99, 99, 1))])}
    shown = drawn(painted, (200, 200), View((Camera(fov=90), HERE), [], far))[::-1, :, :3]
    assert at(shown, 0, 0.9) == approx((0, 0, 1))
    assert at(shown, 0, -math.tan(math.radians(20))) == approx((0, 1, 0), abs=0.01)
    assert at(shown, 0, -0.9) == approx((1, 0, 0))
    assert at(shown, 0.6, 0) == approx((1, 1, 1))


def test_a_file_is_baked_once_and_again_when_it_is_saved(tmp_path):
    path, view = tmp_path / "sky.hdr", View(None, [], {})
    assert lit_image(view, file=save_hdr(path, np.ones((2, 4, 3)))) == approx(1)
    with mock.patch("wirework.nodes.library.render.environment.load_panorama", side_effect=OSError):
        assert lit_image(view, file=str(path)) == approx(1)
    saved = path.stat().st_mtime_ns
    os.utime(save_hdr(path, np.full((2, 4, 3), 1e9)), ns=(saved, saved + 10**10))
    assert lit_image(view, file=str(path)) == approx(65000, rel=0.001)  # all that a pixel holds


def test_a_file_that_is_half_saved_leaves_the_last_good_one(tmp_path, caplog):
    path, view = tmp_path / "sky.hdr", View(None, [], {})
    assert lit_image(view, file=save_hdr(path, np.ones((2, 4, 3)))) == approx(1)
    path.write_bytes(path.read_bytes()[:5])
    for _ in range(2):
        assert lit_image(view, file=str(path)) == approx(1)
    assert caplog.text.count("The last good one stays") == 1
    assert lit_image(view, file=save_hdr(path, np.full((2, 4, 3), 2.0))) == approx(2, rel=0.01)


def test_an_image_that_is_no_panorama_is_refused(tmp_path):
    with pytest.raises(AssetError, match=r"probe\.hdr: it is 8x8, but a panorama is twice as wide"):
        lit_image(View(None, [], {}), file=save_hdr(tmp_path / "probe.hdr", np.ones((8, 8, 3))))
