"""Baked horizon and height maps, in materials."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from support.material_probes import Probe, U, V, compiled, flat_view, square, vectors, wearing
from support.passes import drawn
from support.pictures import HERE, pose
from support.reliefs import FLAT, field, model_of
from wirework.graphs import GraphBuilder
from wirework.nodes import Color
from wirework.nodes.baking import Work
from wirework.nodes.library.bake.surface import horizon_map, pair, surface_maps
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.world import Light

SIDE = 64
X = (np.arange(SIDE) + 0.5) / SIDE * 2 - 1
SUN = Light(), pose(yaw=60)
LAMP = Light("point", (0, 1, 0)), pose((-1.5, 0, 1))


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """A flat square in the horizon map of a wall 0.3 high, whose top is from x = -0.1 to 0.1."""
    folder = tmp_path_factory.mktemp("horizons")
    wall = model_of(field(lambda x, y: 0.3 * (abs(x) < 0.105), 100 * 2, 1))
    baked = horizon_map(Work(), pair(wall, FLAT), 32, distance=2)
    Image.fromarray(baked.encoded()).save(folder / "wall.png")
    graph = GraphBuilder.new(folder / "wall.graph.toml", "material")
    graph.output("occlusion", graph.add("sky", "material.horizon", image="wall.png", softness=0.1))
    return flat_view({square().save(folder / "square.gltf"): [HERE]}), compiled(graph.save())


def lit(view, lights, is_deferred=False):
    def make(frame):
        target = clear(frame, Color(0, 0, 0, 1), samples=1)
        deferred(frame, target, gbuffer(frame)) if is_deferred else draw(frame, target)
        return frame.color(target)

    return drawn(make, (SIDE, SIDE), replace(view, lights=lights))[SIDE // 2, :, :3]


@pytest.mark.parametrize("is_deferred", [False, True])
def test_shadows_of_the_sun_and_of_a_lamp_fall_where_geometry_puts_them(scene, is_deferred):
    sun = replace(SUN[0], color=(1, 0, 0)), SUN[1]
    row = lit(wearing(*scene), [sun, LAMP], is_deferred)
    shares = row[:, :2] / lit(scene[0], [sun, LAMP], is_deferred)[:, :2]
    by_sun, by_lamp = (X[each < 0.5] for each in shares.T)
    assert (by_sun[0], by_sun[-1]) == pytest.approx((-0.1 - 0.3 * 3**0.5, -0.1), abs=0.05)
    assert (by_lamp[0], by_lamp[-1]) == pytest.approx((0.1, 1.6 / 0.7 - 1.5), abs=0.05)
    assert row[X > 0.2, 0] == pytest.approx(0.5, abs=0.04)


def test_a_gbuffer_keeps_the_soft_edges_of_both_shadows(scene):
    lights = [SUN, (LAMP[0], pose((1.5, 0, 1)))]
    forward, later = (lit(wearing(*scene), lights, each) for each in (False, True))
    assert_allclose(later, forward, atol=0.01)


def test_a_wall_hides_its_share_of_the_sky(scene):
    row = lit(wearing(*scene), [(Light("ambient"), HERE)])[:, 0]
    beside = abs(X) > 0.2
    gaps = abs(X[beside]) - 0.1
    assert_allclose(row[beside], 0.5 + 0.5 * gaps / np.hypot(gaps, 0.3), atol=0.04)


def test_parallax_takes_its_scale_from_a_baked_height_map(tmp_path):
    steps = model_of(field(lambda x, y: np.where(y > 0, 0.1, -0.2), 1, 255))
    baked = surface_maps(Work(), pair(steps, FLAT), 16, 1).height
    Image.fromarray(baked.encoded()).save(tmp_path / "steps.png")
    reading = "vec3(sunk__uv.x, sunk__uv.y, 0)"
    sunk = "material.parallax", {"image": "steps.png", "scale": "baked"}
    seen = Probe(tmp_path, [reading], sunk=sunk)(reading, at=pose(yaw=45, scale=(2**0.5, 1, 3)))
    # At 45 degrees the eye meets the relief as far aside as it is high.
    shift = 3 * np.where(V < 0.5, -0.1, 0.2) / 8**0.5
    assert_allclose(seen, vectors(U + shift, V, 0), atol=0.004)
