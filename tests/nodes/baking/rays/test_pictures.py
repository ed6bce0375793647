from dataclasses import replace

import numpy as np
import pytest
from stage_props import at, ceiling, floor, quad, room, rows, staged

from wirework.nodes import Color, Vec3
from wirework.nodes.baking import BakeError, Image, Work
from wirework.nodes.baking.photons.scattering import refracted
from wirework.nodes.baking.photons.smoothing import smoothed
from wirework.nodes.baking.stage import Stage
from wirework.nodes.library.bake import stage as nodes
from wirework.nodes.library.bake.picture import ray_trace, tone_map
from wirework.runtime.assets.model import Viewpoint
from wirework.runtime.world import Camera, Light

GREY = (0.5, 0.5, 0.5, 1)


def from_above(stage, height, span=0.01):
    lens = Camera(projection="orthographic", height=span, near=0.001)
    return replace(stage, cameras=(Viewpoint("eye", lens, at(0, height, 0)),))


def traced(stage, size=4, samples=16, photons=0, threads=1):
    return ray_trace(Work(threads=threads), stage, "", size, size, samples, photons).pixels


def test_a_furnace_shows_its_emission_over_one_less_its_albedo():
    stage = staged(*room(base_color=(0.2, 0.5, 0.7, 1), emissive=(1, 1, 1)))
    seen = traced(from_above(stage, 0, 1.8), 12, 16, 80_000)
    assert seen.mean(axis=(0, 1)) == pytest.approx([1 / 0.8, 1 / 0.5, 1 / 0.3], rel=0.02)


def test_a_point_light_on_a_plane_falls_off_as_the_cosine_over_the_square():
    lamp = Light("point", intensity=3, range=1000), at(0.5, 1, 0)
    seen = traced(from_above(staged(floor(half=9, base_color=GREY), lights=(lamp,)), 2, 2), 16, 64)
    x, z = np.meshgrid(*[(np.arange(16) + 0.5) / 8 - 1] * 2)
    coat = 0.96 * 0.5 + 0.04 / 4  # the renderer's, at a roughness of 1
    assert seen[..., 0] == pytest.approx(coat * 3 / ((x - 0.5) ** 2 + z**2 + 1) ** 1.5, rel=0.03)


def test_refraction_follows_snell_and_fresnel():
    angles = np.array([0, np.arctan(1.5), np.radians(45)])
    incoming = np.stack([np.sin(angles), -np.cos(angles), 0 * angles], axis=1)
    bent, shares = refracted(incoming, rows((0, 1, 0), 3), np.array([1 / 1.5, 1 / 1.5, 1.5]))
    assert bent[:2, 0] * 1.5 == pytest.approx(np.sin(angles[:2]))
    # Head on; at Brewster's angle, where one polarisation is not reflected; past the critical one.
    assert shares == pytest.approx([0.04, (1.25 / 3.25) ** 2 / 2, 1])


def test_a_slab_of_glass_shifts_and_tints_what_is_seen_through_it():
    shift = np.tan(np.arcsin(0.5**0.5 / 1.5))
    dot = quad((1 + shift, -1, 0), (0.02, 0, 0), (0, 0, -0.02), unlit=True)
    slab = staged(floor(1, 9, name="slab"), ceiling(0, 9, name="slab"), dot)
    slab = nodes.camera(slab, Vec3(-1, 2, 0), Vec3(0, 1, 0), fov=0.01)
    assert not traced(nodes.glass(slab, "slab", 1.3)).any()
    seen = traced(nodes.glass(slab, "slab", 1.5, Color(1, 0.5, 0.25, 1)), samples=256)
    left = (1 - 0.0502) ** 2  # by Fresnel, at 45 degrees
    assert seen.mean(axis=(0, 1)) == pytest.approx(left * np.array([1, 0.5, 0.25]), rel=0.02)


def test_a_mirrors_caustic_is_the_light_of_the_lamps_image():
    looking_glass = ceiling(2, 0.5, name="mirror", base_color=(0.8, 0.8, 0.8, 1))
    upwards = at(0, 1, 0) * np.array([1, -1, -1, 1], "f4")
    spot = Light("spot", intensity=9, range=1000, angle=80), upwards
    stage = staged(floor(half=9, base_color=(0.1, 0.1, 0.1, 1)), looking_glass, lights=(spot,))
    seen = traced(from_above(nodes.mirror(stage, "mirror"), 0.5, 1), 12, 4, 60_000)
    x, z = np.meshgrid(*[(np.arange(12) + 0.5) / 12 - 0.5] * 2)
    expected = 0.1 * 0.8 * 9 * 3 / (x**2 + z**2 + 9) ** 1.5
    assert seen.mean() == pytest.approx(expected.mean(), rel=0.04)


def test_white_things_vanish_under_a_white_sky():
    parts = floor(name="mirror"), floor(0.3, 0.5, name="slab"), ceiling(0.2, 0.5, name="slab")
    stage = nodes.mirror(nodes.glass(staged(*parts), "slab"), "mirror")
    assert traced(from_above(nodes.environment(stage), 1, 1.5), 8).mean() == pytest.approx(1, 0.02)


def test_an_edge_through_the_middle_of_a_pixel_half_covers_it():
    half = quad((5, 0, 0), (5, 0, 0), (0, 0, -5), unlit=True)
    seen = traced(from_above(staged(half), 1, 3), 3, 64)
    assert seen[1, :, 0] == pytest.approx([0, 0.5, 1], abs=0.05)


def test_smoothing_takes_out_grain_and_keeps_textures_and_creases():
    random, (rows, columns) = np.random.default_rng(0), np.indices((24, 24))
    is_wall = (rows < 12)[..., None]
    normals = np.where(is_wall, (0, 0, 1.0), (0, 1.0, 0))
    positions = np.dstack([columns, np.maximum(12 - rows, 0), np.maximum(rows - 12, 0)]) * 1.0
    albedo = random.uniform(0.2, 1, (24, 24, 3))
    clean = albedo * np.where(is_wall, 10, 1)
    grainy = clean * random.normal(1, 0.2, clean.shape)
    assert (smoothed(grainy, albedo, normals, positions) / clean).std() < 0.2 / 4


def test_the_number_of_cores_changes_no_pixel(monkeypatch):
    monkeypatch.setattr("wirework.nodes.baking.photons.pictures._CHUNK", 64)
    stage = from_above(staged(*room(base_color=(0.1, 0.1, 0.1, 1), emissive=(1, 1, 1))), 0, 1)
    assert (traced(stage, 3, 20, 1024, 1) == traced(stage, 3, 20, 1024, 3)).all()


def test_an_empty_stage_is_black_with_a_warning():
    warnings = []
    assert not ray_trace(Work(on_warning=warnings.append), Stage(), "", 2, 2, 1).pixels.any()
    assert "nothing lights" in warnings[0]


def test_unknown_names_are_refused_with_the_known_ones():
    stage = from_above(staged(floor(name="oak")), 1)
    with pytest.raises(BakeError, match=r"no material 'glas'.*'oak'"):
        nodes.glass(stage, "glas")
    with pytest.raises(BakeError, match=r"no camera 'side'.*'eye'"):
        ray_trace(Work(), stage, "side")


def test_the_soft_curve_keeps_dim_colours_and_alpha_and_never_clips():
    image = Image(np.array([[[0.1, 0.2, 0.3, 0.5], [90, 50, 20, 1]]]))
    dim, bright = tone_map(image, exposure=2).pixels[0]
    assert dim == pytest.approx([0.2, 0.4, 0.6, 0.5])
    assert 1 > bright[0] > bright[1] > bright[2] > 0.9
