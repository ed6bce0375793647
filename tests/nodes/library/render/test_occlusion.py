"""Ambient occlusion, as a share of the light on white walls."""

import numpy as np
import pytest
from pytest import approx

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, WHITE_SKY, pose
from support.scenery import aimed
from wirework.compiler import plan
from wirework.nodes import Color
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.library.render.occlusion import ambient_occlusion
from wirework.runtime.world import Camera, Light, View

SIDE = 96
WIDE = 9, 9, 9
CORNER = [pose(yaw=45, scale=WIDE), pose(yaw=-45, scale=WIDE)]  # its crease is the Y axis
FLAT = Camera(projection="orthographic", height=3, near=1, far=20), pose((0, 0, 8))
NEAR = Camera(50, 0.1, 100), pose((0, 0, 3))
GRAPH = """
kind = "render"
nodes.canvas = { type = "render.clear" }
nodes.main = { type = "render.tree", target = { from = "canvas" }, children = ["lit", "early"] }
nodes.early = { type = "render.depth" }
nodes.corners = { type = "render.ambient_occlusion", surfaces = { from = "early.target" } }
nodes.lit = { type = "render.draw", hooks = [{ from = "corners" }] }
outputs.screen = { from = "main.color" }
"""


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    square = str(Gltf().save(tmp_path_factory.mktemp("occlusion") / "square.gltf"))

    def picture(camera, poses, lights=WHITE_SKY, size=(SIDE, SIDE), forward=False, **ports):
        def make(frame):
            target = clear(frame, Color(1, 1, 1, 1), 4 if forward else 1)
            surfaces = depth(frame, target) if forward else gbuffer(frame)
            hooks = [ambient_occlusion(frame, surfaces, **ports)]
            if forward:
                return frame.color(draw(frame, target, hooks=hooks))
            return frame.color(deferred(frame, target, surfaces, hooks=hooks))

        return drawn(make, size, View(camera, lights, {square: np.array(poses)}))[..., 0]

    return picture


def open_share(distance, radius):
    """Seen along the normal, the part of a wall within the radius hides a segment of a disc."""
    x = np.minimum(distance / radius, 1)
    return 1 - (np.arccos(x) - x * np.sqrt(1 - x * x)) / np.pi


@pytest.mark.parametrize("forward", [False, True])
@pytest.mark.parametrize("eye", [(0, 0.1, 3), (2, -6, 0.5), (-8, 3, 0.2)])
def test_a_flat_floor_is_untouched(picture, eye, forward):
    camera = NEAR[0], aimed(eye, (0, 0, 0))
    assert picture(camera, [pose(scale=WIDE)], forward=forward) == approx(1, abs=0.002)


@pytest.mark.parametrize(
    ("camera", "radius", "scale", "forward"),
    [(FLAT, 1, 0.5, False), (FLAT, 0.5, 1, False), (NEAR, 1, 0.5, False), (NEAR, 1, 0.5, True)],
)
def test_a_right_angled_corner_comes_near_its_analytic_value(
    picture, camera, radius, scale, forward
):
    # The blur spans five cells, so each case has at least 16 in its radius.
    across = abs((np.arange(SIDE) + 0.5) * 2 / SIDE - 1)
    slope = across * np.tan(np.radians(25))
    distance = np.sqrt(2) * (1.5 * across if camera is FLAT else 3 * slope / (1 + slope))
    found = picture(camera, CORNER, forward=forward, radius=radius, scale=scale)[40:56].mean(axis=0)
    assert found == approx(open_share(distance, radius), abs=0.1)
    assert abs(found - open_share(distance, radius)).mean() < 0.03


def test_a_thing_beyond_the_radius_casts_no_halo_and_takes_none(picture):
    card = pose((0, 0, 3), scale=(0.3, 0.3, 0.3))
    assert picture(FLAT, [pose(scale=WIDE), card]) == approx(1, abs=0.002)
    before_a_corner = picture(FLAT, [*CORNER, card])[39:57, 39:57]
    assert before_a_corner == approx(1, abs=0.01)


def test_only_ambient_light_is_dimmed_and_strength_is_a_power(picture):
    sun = [(Light("sun"), HERE)]
    assert picture(FLAT, CORNER, sun) == approx(picture(FLAT, CORNER, sun, strength=0), abs=0.002)
    assert picture(FLAT, CORNER, strength=2) == approx(picture(FLAT, CORNER) ** 2, abs=0.004)


@pytest.mark.parametrize("size", [(1, 1), (1, 7), (5, 2)])
def test_tiny_pictures_are_sound(picture, size):
    found = picture(NEAR, CORNER, size=size)
    assert ((found > 0.3) & (found < 1.002)).all()


def test_in_a_forward_tree_it_runs_between_the_pre_pass_and_the_lighting(write):
    order = plan(write("forward.graph.toml", GRAPH)).order
    assert order.index("early") < order.index("corners") < order.index("lit")
