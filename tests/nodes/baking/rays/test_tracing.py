from dataclasses import replace

import numpy as np
import pytest
from stage_props import at, ceiling, floor, room, rows, staged

from wirework.nodes.baking.stage import Environment, Glass, Prop, Stage
from wirework.nodes.baking.tracing import Lighting, Tracer, cosine_directions, sphere_directions
from wirework.runtime.assets import Model, TextureMap
from wirework.runtime.world import Light

UP, DOWN = (0, 1, 0), (0, -1, 0)


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.mark.parametrize(("scale", "away"), [(1e-4, 0), (1, 0), (1e5, 0), (1, 5000)])
def test_bounced_rays_neither_leak_from_a_room_nor_hit_their_own_wall(scale, away, random):
    matrix = np.eye(4, dtype="f4")
    matrix[:3, :3], matrix[:3, 3] = np.linalg.qr(random.normal(size=(3, 3)))[0] * scale, away
    tracer = Tracer(Stage((Prop("", Model(tuple(room())), matrix),)))
    ways = sphere_directions(random.random((5000, 2), "f4"))
    first = tracer.hits(rows(tracer.center, 5000), ways)
    assert (first.triangle >= 0).all()
    surface = tracer.surface(first, ways)
    assert not surface.is_back.any()
    second = tracer.hits(surface.start, cosine_directions(surface.face, random.random((5000, 2))))
    assert (second.triangle // 2 != first.triangle // 2).all()
    assert (second.triangle < 0).mean() < 0.001


def test_a_mirroring_matrix_keeps_fronts_in_front():
    tracer = Tracer(Stage((Prop("", Model((floor(),)), np.diag([-1, 1, 1, 1]).astype("f4")),)))
    assert tracer.triangles.faces == pytest.approx(rows(UP, 2))


def test_rays_go_through_the_holes_of_a_mask_and_read_srgb_maps():
    pixels = np.array([[[0, 0, 0, 0], [188, 0, 255, 255]]], np.uint8)
    maps = {"base_color": TextureMap(pixels, filter=(9728, 9728))}
    tracer = Tracer(staged(floor(), floor(1, alpha_mode="MASK", maps=maps)))
    origins, reach = np.array([[-0.5, 3, 0.1], [0.5, 3, 0.1]], "f4"), np.full(2, 2.5, "f4")
    hits = tracer.hits(origins, rows(DOWN, 2))
    assert hits.distance == pytest.approx([3, 2], abs=1e-4)
    assert tracer.materials.albedo(hits)[1] == pytest.approx([0.5, 0, 1], abs=0.005)
    assert tracer.blocked(origins, rows(DOWN, 2), reach).tolist() == [False, True]
    assert reach.tolist() == [2.5, 2.5]


def test_a_normal_maps_red_leans_right_and_its_green_up_the_image():
    maps = {"normal": TextureMap(np.array([[[0.68, 0.74, 0.9, 1]]], "f4"))}
    tracer = Tracer(staged(floor(maps=maps)))
    surface = tracer.surface(tracer.hits(rows((0.2, 1, 0)), rows(DOWN)), rows(DOWN), bumps=True)
    assert surface.normal[0] == pytest.approx([0.36, 0.8, -0.48], abs=1e-5)


def test_a_blended_surface_stops_its_share_of_rays(random):
    tracer = Tracer(staged(floor(alpha_mode="BLEND", base_color=(1, 1, 1, 0.3))))
    assert tracer.blocked(random.random((9000, 3)), rows(DOWN, 9000)).mean() == pytest.approx(
        0.3, abs=0.02
    )


def test_lamps_shine_through_glass_and_what_casts_no_shadow():
    def light(stage):
        lit = replace(stage, lights=((Light("sun", intensity=2), at(0, 0, 0)),))
        return Lighting(Tracer(lit)).lamps(rows((0.1, 0, 0)), rows(UP))[0, 0]

    roof = staged(floor(1, name="pane"))
    assert light(roof) == 0
    assert light(replace(roof, glass={"pane": Glass()})) == 2
    assert light(Stage((replace(roof.props[0], casts_shadow=False),))) == 2


def test_a_spot_light_fades_with_range_and_cone():
    spot = Light("spot", intensity=3, range=4, angle=60, inner_angle=30)
    lighting = Lighting(Tracer(Stage(lights=((spot, at(0, 1, 0)),))))
    light = lighting.lamps(np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0]], "f4"), rows(UP, 3))
    cone = ((0.5**0.5 - 0.5) / (0.75**0.5 - 0.5)) ** 2
    expected = [3 * (1 - 1 / 256), 3 / 2 * 0.5**0.5 * cone * (1 - 4 / 256), 0]
    assert light[:, 0] == pytest.approx(expected, rel=1e-4)


def test_a_glowing_square_gives_its_form_factor(random):
    lighting = Lighting(Tracer(staged(ceiling(1, emissive=(2, 2, 2)))))
    factor = 4 / np.pi * 0.5**0.5 * np.arctan(0.5**0.5)
    below = lighting.glow(rows((0, 0, 0), 20000), rows(UP, 20000), random)
    assert below.mean() == pytest.approx(2 * factor, rel=0.015)
    assert not lighting.glow(rows((0, 2, 0), 50), rows(DOWN, 50), random).any()


@pytest.mark.parametrize(("roof", "glows"), [(1.02, False), (2, True)])
def test_a_two_sided_panel_glows_from_its_back_unless_it_is_mounted(roof, glows):
    tracer = Tracer(staged(ceiling(1, emissive=(1, 1, 1), double_sided=True), ceiling(roof, 3)))
    hits = tracer.hits(rows((0.1, 1.01, 0)), rows(DOWN))
    assert tracer.surface(hits, rows(DOWN)).emission.any() == glows


def test_an_ambient_light_is_as_bright_as_the_renderers(random):
    lighting = Lighting(Tracer(Stage(environment=Environment((1, 1, 1), (0.2, 0.2, 0.2)))))
    light = lighting.sky(rows((0, 0, 0), 9000), rows((0.8, 0.6, 0), 9000), random)
    assert light.mean() == pytest.approx(0.2 + 0.8 * (0.5 + 0.5 * 0.6), rel=0.015)


def test_a_small_sun_in_a_turned_panorama_lights_the_side_that_faces_it(random):
    panorama = np.zeros((32, 64, 3), "f4")
    panorama[15:17, 31:33] = 1000  # along -Z, which a quarter turn anticlockwise takes to -X
    lighting = Lighting(Tracer(Stage(environment=Environment(panorama=panorama, turn=0.25))))
    light = lighting.sky(rows((0, 0, 0), 9000), rows((-1, 0, 0), 9000), random)
    assert light.mean() == pytest.approx(1000 * (np.pi / 16) ** 2 / np.pi, rel=0.03)
