"""How a terrain is shaded."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pyglm import glm

from support.pictures import HERE, linear
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.render import Renderer
from wirework.runtime.terrain import Grid, Land, Layer, Terrain
from wirework.runtime.terrain.model import with_land
from wirework.runtime.world import Camera, Light, View

GRID = Grid(32, 32, 33, 33)
FLAT = np.zeros(GRID.shape, np.float32)
PLAIN = Layer(texture="white.png", variation=0, roughness=1)
SKY = [(Light("ambient"), HERE)]


class Lit:
    def __init__(self, frame):
        draw(frame.at("lit"), target := clear(frame.at("sky"), Color(0, 0, 0, 1)))
        self.screen = frame.color(target)


def looking(eye, up=(0, 0, -1)):
    pose = glm.inverse(glm.lookAt(glm.vec3(eye), glm.vec3(0), glm.vec3(up)))
    return np.array(pose.to_list(), np.float32).T


ABOVE = looking((0, 90, 0))


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    folder, waves = tmp_path_factory.mktemp("art"), np.arange(16) // 8 * 200 + 55
    Image.new("RGB", (2, 2), "white").save(folder / "white.png")
    Image.new("RGB", (2, 2), (128, 218, 218)).save(folder / "tilted.png")
    Image.fromarray(waves[:, None].repeat(16, 1).astype(np.uint8)).save(folder / "bands.png")

    def picture(heights, *layers, eye=ABOVE, lights=SKY, pose=None, span=32):
        land = Land(Terrain(np.float32(heights + FLAT), (32, 32), layers, folder), pose)
        lens = Camera(projection="orthographic", height=span)
        renderer.draw(with_land(View((lens, eye), lights, {}), land))
        return linear(renderer.read())

    with Renderer(Lit, folder, (64, 64)) as renderer:
        yield picture


def test_each_of_eight_layers_shows_where_its_rule_says_and_turns_with_the_terrain(picture):
    colors = [tuple(0.1 + 0.7 * (n >> bit & 1) for bit in range(3)) for n in range(8)]
    layers = [replace(PLAIN, color=c, lowest=n - 4, height_fade=0.1) for n, c in enumerate(colors)]
    seen = picture(GRID.x / 4, *layers)
    assert seen[32, 4::8] == pytest.approx(np.array(colors), abs=0.05)
    turned = picture(GRID.x / 4, *layers, pose=glm.rotate(np.pi / 2, glm.vec3(0, 1, 0)))
    assert turned[-5::-8, 32] == pytest.approx(np.array(colors), abs=0.05)


def test_layers_with_no_image_and_no_bump_are_plain_colours(picture):
    colors = [tuple(0.1 + 0.7 * (n >> bit & 1) for bit in range(3)) for n in range(8)]
    smooth = replace(PLAIN, texture="", bump=0, height_fade=0.1)
    layers = [replace(smooth, color=c, lowest=n - 4) for n, c in enumerate(colors)]
    seen = picture(GRID.x / 4, *layers)[8:-8, 4::8]
    assert seen[24] == pytest.approx(np.array(colors), abs=0.05) and seen.std(axis=0).max() < 0.003


def test_light_falls_by_the_slope_of_the_heights(picture):
    sun = [(Light("sun"), looking((1, 1, 0)))]
    seen = picture(-np.abs(GRID.x) / 2, replace(PLAIN, color=(0.5, 0.5, 0.5)), lights=sun)
    cosines = np.array([0.5, 1.5]) / 2.5**0.5
    assert seen[32, [16, 48], 0] == pytest.approx(cosines / 2, abs=0.03)


def test_a_cliff_has_its_texture_at_full_size_and_its_normal_map_upright(picture):
    front, cliff = looking((0, 0, 90), (0, 1, 0)), np.clip(-GRID.z * 20, -20, 20)
    seen = picture(cliff, replace(PLAIN, texture="bands.png", tile=1), eye=front, span=4)[..., 0]
    strongest = np.abs(np.fft.rfft(seen - seen.mean(), axis=0)).sum(axis=1).argmax()
    assert strongest == 4
    noon, bumpy = [(Light("sun"), ABOVE)], replace(PLAIN, normal_map="tilted.png")
    lit = [picture(cliff, each, eye=front, lights=noon, span=4).mean() for each in (PLAIN, bumpy)]
    assert lit[0] < 0.1 and lit[1] > 0.5


def test_a_texture_does_not_repeat_from_tile_to_tile(picture):
    seen = picture(0, replace(PLAIN, texture="bands.png", tile=4))[..., 0]
    assert seen.std() > 0.15
    assert abs(np.corrcoef(seen[:-16].ravel(), seen[16:].ravel())[0, 1]) < 0.3
