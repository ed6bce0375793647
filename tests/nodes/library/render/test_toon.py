"""Toon lighting, on a ball that fills the picture."""

import dataclasses

import numpy as np
import pytest
from pytest import approx

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, facing_view, pose
from support.scenery import sphere
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.library.render.shadows import shadow_map
from wirework.runtime.materials import MaterialGraph, MaterialInput
from wirework.runtime.world import Light
from wirework.runtime.world.looks import Look, MaterialOverride

SIDE = 64
Y, X = (np.indices((SIDE, SIDE)) + 0.5) * 2 / SIDE - 1
FACING = np.sqrt(np.maximum(1 - X * X - Y * Y, 0))
INNER = FACING > 0.3


class Toon(MaterialGraph):
    inputs = {"style": MaterialInput("color", (3, 0, 0, 0), "ww_input_style")}  # noqa: RUF012
    surface_glsl = """
    void ww_shade(inout Surface s) {
        s.color = vec3(0.5);
        s.toon_bands = ww_input_style.x;
        s.toon_softness = ww_input_style.y;
        s.toon_highlight = ww_input_style.z;
        s.toon_rim = ww_input_style.w;
    }
    """


@pytest.fixture(scope="module")
def shaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toon")
    ball, card = str(sphere().save(folder / "a.gltf")), str(Gltf().save(folder / "b.gltf"))

    def shaded(bands, softness=0, highlight=0, rim=0, *, yaw=0, sky=0, cover=False, late=False):
        models = {ball: [HERE]} | ({card: [pose((3, 0, 3), 45, (1.5, 1.5, 1.5))]} if cover else {})
        lights = [
            (Light("sun"), pose(yaw=yaw)),
            (Light("ambient", intensity=sky, ground=(0, 0, 0)), HERE),
        ]
        view = dataclasses.replace(
            facing_view(models, lights),
            looks=[Look(overrides=(MaterialOverride(graph=Toon),))],
            material_inputs={ball: {"style": np.float32([[bands, softness, highlight, rim]])}},
        )

        def make(frame):
            target, sun = clear(frame, samples=1), depth(frame, shadow_map(frame, 256, 1))
            if late:
                return frame.color(deferred(frame, target, gbuffer(frame), sun))
            return frame.color(draw(frame, target, shadow=sun))

        return drawn(make, (SIDE, SIDE), view)[..., 0]

    return shaded


@pytest.mark.parametrize("bands", [2, 3, 8])
def test_hard_bands_round_lamberts_law_up(shaded, bands):
    height = FACING * (bands - 1)
    clear_of_edges = INNER & (abs(height - np.round(height)) > 0.2)
    expected = 0.5 * np.ceil(height) / (bands - 1)
    assert shaded(bands)[clear_of_edges] == approx(expected[clear_of_edges], abs=0.002)


def test_wholly_soft_bands_are_lamberts_law(shaded):
    assert shaded(4, 1)[INNER] == approx(0.5 * FACING[INNER], abs=0.015)


def test_the_highlight_is_a_white_disc_and_the_rim_a_ring(shaded):
    added = shaded(2, highlight=0.6, rim=0.5) - shaded(2)
    assert added[FACING > 0.92] == approx(1, abs=0.002)  # it ends at 1 - 0.6² / 4
    assert not added[(FACING > 0.53) & (FACING < 0.9)].any()
    assert added[INNER & (FACING < 0.47)] == approx(0.75, abs=0.002)


def test_a_shadow_leaves_only_flat_ambient_light(shaded):
    assert shaded(3, 0, 0.5, 0.5, yaw=45, sky=0.4)[INNER].max() > 1
    assert shaded(3, 0, 0.5, 0.5, yaw=45, sky=0.4, cover=True)[INNER] == approx(0.2, abs=0.01)


@pytest.mark.parametrize(
    "style", [(2, 0.11, 0.4, 0.3), (8, 1, 0, 0), (5.4, 0.3, 1, 1), (0, 0, 0, 0)]
)
def test_deferred_is_the_same_as_forward(shaded, style):
    forward, late = (shaded(*style, yaw=40, sky=0.2, late=each) for each in (False, True))
    assert late[INNER] == approx(forward[INNER], abs=0.03)
