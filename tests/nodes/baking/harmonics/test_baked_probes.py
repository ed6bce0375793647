"""Grids of light probes and prefiltered maps, against formulas and a slow reference."""

from dataclasses import replace

import numpy as np
import pytest

from support.lit_shapes import X, Y, Z, cube, lobe, lobe_on, quad
from wirework.nodes import Vec3
from wirework.nodes.baking import BakeError, Model, Work
from wirework.nodes.baking.harmonics.reflections import octahedral_directions, prefiltered
from wirework.nodes.baking.stage import Environment, Stage, stage_of_model
from wirework.nodes.library.bake.lightmaps import lightmap
from wirework.nodes.library.bake.probes import light_probes, reflections
from wirework.runtime.baked.harmonics import matt_light, panorama_directions
from wirework.runtime.world import Light

NORMALS = np.concatenate([np.eye(3), -np.eye(3)])
BOX = Vec3(-1), Vec3(1)


def on_six_sides(grid):
    return matt_light(grid.harmonics.reshape(-1, 1, 9, 3), NORMALS)


def test_probes_in_a_furnace_see_emission_over_one_less_albedo():
    room = Model(cube(inwards=True, color=(0.5, 0.25, 0), emissive=(1, 1, 1)))
    grid = light_probes(Work(), stage_of_model(room), spacing=1, samples=512, bounces=8)
    shares = on_six_sides(grid) / [2, 4 / 3, 1]
    assert shares.mean(axis=(0, 1)) == pytest.approx([1, 1, 1], abs=0.015)
    assert abs(shares - 1).max() < 0.1
    assert not grid.openness.any()


def test_a_probe_in_the_open_has_a_panoramas_irradiance():
    stage = Stage(environment=Environment(panorama=lobe(panorama_directions(64)).astype("f4")))
    grid = light_probes(Work(), stage, *BOX, spacing=2, samples=4096)
    assert abs(on_six_sides(grid)[0] - lobe_on(NORMALS)).max() < 0.02


def test_a_probe_agrees_with_the_lightmap_beside_it():
    lamp = quad(Y, 3 * X, 3 * Z, (0.6, 0.2, 0.2), emissive=(1, 1, 1))
    stage = stage_of_model(Model((quad(0 * Y, X / 20, -Z / 20, (0, 0, 0)), lamp)))
    stage = replace(stage, environment=Environment((0.2, 0.4, 2), (0.5, 0.5, 0.5)))
    mapped = lightmap(Work(), stage, density=3, samples=256, bounces=1)
    u, v = mapped.layouts[0].uvs[0].mean(axis=(0, 1, 2)) * mapped.objects[0].scale
    (du, dv), (height, width, _) = mapped.objects[0].offset, mapped.pixels.shape
    texel = mapped.pixels[int((v + dv) * height), int((u + du) * width)]
    grid = light_probes(Work(), stage, Vec3(-0.05, 0, -0.05), Vec3(0.05), 1, 2048, 1)
    assert on_six_sides(grid)[0, 1] == pytest.approx(texel, rel=0.05)


def test_a_sun_counts_only_once_it_has_bounced():
    down = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], "f4")
    floor = stage_of_model(Model((quad(-Y, 500 * X, -500 * Z, (0.5, 0.5, 0.5)),)))
    stage = replace(floor, lights=((Light("sun", intensity=2.0), down),))
    light = on_six_sides(light_probes(Work(), stage, *BOX, spacing=2, samples=512))[0, :, 0]
    assert light == pytest.approx([0.5, 0, 0.5, 0.5, 1, 0.5], abs=0.02)


@pytest.mark.parametrize("double_sided", [False, True])
@pytest.mark.parametrize("half", [0.1, 0.6])  # from which they step out, or are filled in
def test_probes_inside_a_block_are_mended(double_sided, half):
    stage = stage_of_model(Model(cube(half, color=(1, 1, 1), double_sided=double_sided)))
    stage = replace(stage, environment=Environment((1, 1, 1), (1, 1, 1)))
    grid = light_probes(Work(), stage, *BOX, spacing=2 / 3, samples=64, bounces=1)
    assert abs(on_six_sides(grid) - 1).max() < 0.1  # white in white light vanishes


@pytest.mark.parametrize(
    ("ports", "message"),
    [
        ({"low": Vec3(1), "high": Vec3(2, 0, 2)}, "has no inside"),
        ({"spacing": 1e-6}, "Raise `spacing`"),
        ({"low": Vec3(-0.1), "high": Vec3(0.1), "spacing": 1}, "every probe is inside"),
    ],
)
def test_a_box_that_cannot_be_baked_is_refused(ports, message):
    with pytest.raises(BakeError, match=message):
        light_probes(Work(), stage_of_model(Model(cube())), **ports)


def test_reflections_need_a_probe():
    with pytest.raises(BakeError, match=r"no scene\.probe"):
        reflections(Work(), Stage())


def test_prefiltering_keeps_a_constant_and_matches_a_sum_over_every_pixel():
    ways = panorama_directions(64).astype(float)
    spot = np.exp(12 * (ways @ [0.6, 0.48, -0.64] - 1))
    image = np.dstack([np.full_like(spot, 0.7), spot, lobe(ways)[..., 0]]).astype("f4")
    ways, pixels = ways.reshape(-1, 3), image.reshape(-1, 3)
    for level, found in enumerate(prefiltered(image)):
        assert abs(found[..., 0] - 0.7).max() < 1e-4
        normals = octahedral_directions(len(found))[::3, ::3]
        expected = lobe(normals)[..., :1]
        if level:
            cosines, alpha = normals @ ways.T, (level / 5) ** 2
            ggx = 1 / ((1 + cosines) / 2 * (alpha**2 - 1) + 1) ** 2
            weights = ggx * cosines.clip(0) * np.hypot(ways[:, 0], ways[:, 2])
            expected = weights @ pixels[:, 1:] / weights.sum(axis=-1, keepdims=True)
        assert abs(found[::3, ::3, -expected.shape[-1] :] - expected).max() < 0.02
