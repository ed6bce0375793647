"""Materials whose maps have 16 bits, or floats."""

import dataclasses

import numpy as np
import pytest

from support.passes import drawn
from support.pictures import HERE, facing_view, plain_pipeline
from wirework.runtime.assets import Material, Mesh, Model, Part, TextureMap
from wirework.runtime.world.view import Scenery

CORNERS = np.float32([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]])
MESH = Mesh(np.uint32([[0, 1, 2]]), CORNERS, np.float32([[0, 0, 1]] * 3), uvs={0: CORNERS[:, :2]})


def seen(name, pixel, slot, **values):
    material = Material(maps={slot: TextureMap(np.tile(pixel, (3, 3, 1)))}, **values)
    scenery = Scenery(None, (), {name: Model((Part(MESH, material),))})
    view = dataclasses.replace(facing_view({name: [HERE]}), scenery=scenery)
    return drawn(lambda frame: plain_pipeline(frame).screen, view=view)[4, 4, :3]


def test_a_colour_map_is_srgb_in_16_bits_and_linear_in_floats():
    deep = seen("deep", np.uint16([48192, 130, 65535, 65535]), "base_color", unlit=True)
    assert deep == pytest.approx([0.5, 130 / 65535 / 12.92, 1], rel=3e-3)
    bright = seen("bright", np.float32([0.5, 12, 300, 1]), "base_color", unlit=True)
    assert bright == pytest.approx([0.5, 12, 300], rel=3e-3)


def test_a_data_map_is_not_decoded():
    open_, half = (seen(f"{n}", np.uint16([n] * 4), "occlusion") for n in (65535, 32768))
    assert half == pytest.approx(open_ / 2, rel=0.05)
