"""A masked texture keeps its cover and its colour far away."""

import dataclasses

import numpy as np
import pytest

from support.passes import NOTHING, drawn
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear
from wirework.runtime.assets import Material, Mesh, Model, Part, TextureMap
from wirework.runtime.render import Made
from wirework.runtime.render.coverage import bled
from wirework.runtime.world import Camera
from wirework.runtime.world.looks import Look
from wirework.runtime.world.made import with_instances

RED = 255, 0, 0, 255
LEAVES = np.random.default_rng(0).random((128, 128, 1)) < 0.25
WIRES = (np.indices((128, 128)) % 8 == 0).any(axis=0)[..., None]


@pytest.mark.parametrize(("shown", "least"), [(LEAVES, 0.8), (WIRES, 0.25)], ids=["leaves", "grid"])
def test_a_far_mask_keeps_its_cover_and_its_black_holes_do_not_darken_it(shown, least):
    texels = TextureMap((shown * RED).astype(np.uint8))
    corners = np.float32([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]])
    normals, uvs = np.tile(np.float32([0, 0, 1]), (4, 1)), {0: corners[:, :2] * 0.71}
    mesh = Mesh(np.uint32([[0, 1, 2], [0, 2, 3]]), corners, normals, uvs=uvs)
    card = Model((Part(mesh, Material(alpha_mode="MASK", maps={"base_color": texels})),))
    view = with_instances(NOTHING, "card", Look(), np.eye(4, dtype="f4")[None], made=Made(card))

    def make(frame):
        target = clear(frame, Color(0, 0, 0, 0), 1)
        frame.draw_models(target, "void main() { pixel = vec4(surface().color, 1.0); }")
        return frame.color(target)

    picture = drawn(
        make, (23, 23), dataclasses.replace(view, camera=(Camera(90), np.eye(4, dtype="f4")))
    )
    assert least < picture[..., 3].mean() / shown.mean() < 1.2
    assert picture[picture[..., 3] > 0, 0].min() > 0.9


def test_only_blank_holes_take_a_colour():
    pixels = np.uint8([[RED, (0, 0, 0, 0), (255, 255, 255, 0)], [(255, 0, 0, 9), RED, RED]])
    assert (bled(pixels)[..., :3] == RED[:3]).all()
    assert (bled(pixels)[..., 3] == pixels[..., 3]).all()
    painted = np.uint8([[RED, (0, 9, 0, 0)]])
    assert bled(painted) is painted
