from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, X, Y, flat_view, unit, vectors
from support.passes import drawn
from support.pictures import pose
from support.reliefs import FLAT, field, model_of, sheet
from wirework.nodes import Color
from wirework.nodes.baking import BakeError, Image, Work
from wirework.nodes.baking.glb import glb_of
from wirework.nodes.baking.image_files import png_of
from wirework.nodes.baking.surface.heights import stated_depth
from wirework.nodes.library.bake.surface import (
    apply_maps,
    horizon_from_height,
    horizon_map,
    pair,
    surface_maps,
)
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.assets.model import LINEAR, TextureMap
from wirework.runtime.world import Light

TURNS = np.radians(np.arange(12) * 30)


def baked(detailed, coarse=FLAT, size=16, samples=1, **options):
    warnings = []
    work = Work(on_warning=warnings.append)
    return surface_maps(work, pair(detailed, coarse, **options), size, samples), warnings


def heights(maps):
    return (maps.height.pixels[..., 0] - maps.height.pixels[..., 1]) * stated_depth(maps.height)


def level(z):
    return field(lambda x, y: z, 1)


def picture(model, path):
    path.write_bytes(glb_of(model))
    view = replace(flat_view({path: [pose()]}), lights=[(Light(), pose(yaw=40))])

    def make(frame):
        target = clear(frame, Color(0, 0, 0, 1))
        draw(frame, target)
        return frame.color(target)

    return drawn(make, (48, 48), view)[..., :3]


def test_normals_heights_and_colours_of_a_wave_match_its_formula():
    wave = field(lambda x, y: 0.1 * np.sin(3 * x + 2 * y) + 0.03, 48)
    maps, warnings = baked(model_of(wave, base_color=(0.2, 0.4, 0.6, 1), roughness=0.3))
    slope = 0.1 * np.cos(3 * X + 2 * Y)
    assert_allclose(2 * maps.normal.pixels - 1, unit(vectors(-3 * slope, -2 * slope, 1)), atol=2e-3)
    assert_allclose(heights(maps), 0.1 * np.sin(3 * X + 2 * Y) + 0.03, atol=5e-4)
    assert np.ptp(maps.height.pixels[..., 0]) > 0.92
    assert_allclose(maps.color.pixels[5, 5], (0.2, 0.4, 0.6), atol=1e-6)
    assert_allclose(maps.metallic_roughness.pixels[5, 5, 1:], (0.3, 0), atol=1e-6)
    assert not warnings


def test_the_renderer_gets_back_the_very_normal_across_mirrored_uvs_and_a_hard_edge(tmp_path):
    left = sheet(lambda u, v: (u - 1, 1 - 2 * v, 0.2 * u), 1, uv=lambda u, v: (0.4 * u, v))
    right = sheet(
        lambda u, v: (u, 1 - 2 * v, 0.2 - 0.2 * u), 1, uv=lambda u, v: (1 - 0.4 * v, 1 - u)
    )
    wild = unit(np.float32([(-1, 1, 1), (0.7, 0.9, 1), (-0.8, -1, 1), (1, -0.6, 1)]))
    right = replace(right, normals=wild)
    coarse = model_of(left, right, matrix=pose(scale=(-1, 1, 2)))
    cage = model_of(left, right, matrix=pose((0, 0, 1), scale=(-1, 1, 2)))
    slope = model_of(sheet(lambda u, v: (4 * u - 2, 2 - 4 * v, 0.4 * u + 0.8 * v - 0.4), 1))
    normal = baked(slope, coarse, 160, cage=cage)[0].normal
    dressed = apply_maps(coarse, normal)
    # With 16 bits and no mipmaps, so that any error is the frame's.
    exact = TextureMap(normal.encoded(16), filter=(LINEAR, LINEAR))
    sharp = replace(dressed.parts[0].material, maps={"normal": exact})
    dressed = dressed.with_each_part(lambda part: replace(part, material=sharp))
    (tmp_path / "roof.glb").write_bytes(glb_of(dressed))
    (tmp_path / "roof.png").write_bytes(png_of(normal, 16))
    probe = Probe(
        tmp_path,
        ["own__normal", "mapped"],
        own=("material.model", {}),
        mapped=("material.normal_map", {"image": {"path": "roof.png", "filter": "linear"}}),
    )
    for reading in "own__normal", "mapped":
        seen = probe(reading, tmp_path / "roof.glb")
        assert np.abs(seen - unit(np.array([-0.1, 0.2, 1]))).max() < 0.01


def test_a_normal_map_brings_the_picture_three_times_closer(tmp_path):
    def pillar(bumps):
        def shape(u, v):
            radius, turn = 0.95 + bumps * np.sin(25 * u) * np.sin(18 * v), 2.4 * (u - 0.5)
            return radius * np.sin(turn), 1 - 2 * v, radius * np.cos(turn)

        return shape

    detailed, coarse = model_of(sheet(pillar(0.04), 48)), model_of(sheet(pillar(0), 6, 1))
    dressed = apply_maps(coarse, baked(detailed, coarse, 48, 2)[0].normal)
    true, bare, mapped = (
        picture(each, tmp_path / f"{n}.glb") for n, each in enumerate([detailed, coarse, dressed])
    )
    assert np.abs(bare - true).mean() > 3 * np.abs(mapped - true).mean()


def test_samples_are_averaged():
    half = sheet(lambda u, v: (1.5 * u - 1, 1 - 2 * v, 0.01), 1)
    parts = model_of(half, base_color=(0, 0, 0, 1)).parts + FLAT.parts
    maps, _ = baked(replace(FLAT, parts=parts), size=2, samples=4)
    assert_allclose(maps.color.pixels[..., 0], [[0, 0.5]] * 2, atol=1e-3)


def test_rays_take_the_outermost_front_and_keep_off_the_next_part():
    back = replace(level(0.15), indices=level(0.15).indices[:, ::-1])
    layers = model_of(level(-0.1), level(0.1), back)
    assert_allclose(heights(baked(layers)[0]), 0.1, atol=1e-4)
    facing = replace(level(0.4), indices=back.indices, uvs={0: back.uvs[0] + 1})
    coarse, fingers = model_of(level(0), facing), model_of(level(0.1), level(0.5))
    assert_allclose(heights(baked(fingers, coarse, reach=0.6)[0]), 0.1, atol=1e-4)


@pytest.mark.parametrize(("aim", "expected"), [("normals", 0), ("smooth", 0.2)])
def test_smooth_rays_ignore_the_shading_normals(aim, expected):
    leaning = replace(level(0), normals=np.float32([(0.8, 0, 0.6)] * 4))
    ramp = replace(level(0.3), colors=np.float32([(0, 0, 0, 1), (1, 1, 1, 1)] * 2))
    maps, _ = baked(model_of(ramp), model_of(leaning), size=1, aim=aim, reach=1.0)
    assert maps.color.pixels[0, 0, 0] == pytest.approx(0.7 - expected, abs=1e-3)


def test_misses_are_counted_shown_and_left_flat():
    maps, warnings = baked(model_of(sheet(lambda u, v: (u - 1, 1 - 2 * v, 0.1 * u), 1)))
    assert [each[:17] for each in warnings] == ["128 of 256 texels"]
    assert (maps.misses.pixels[..., 0] == (X > 0)).all()
    assert_allclose(maps.normal.pixels[8, -1], (0.5, 0.5, 1))


def test_overlapping_uvs_are_reported():
    assert "overlap" in baked(FLAT, model_of(level(0), level(0.1)))[1][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"detailed": model_of(level(5))}, "same place and scale"),
        ({"detailed": model_of()}, "detailed model has no triangles"),
        ({"uv_set": 1}, "no UV set 1"),
        ({"material": "wood"}, "no material 'wood'"),
        ({"cage": model_of(level(1), level(2))}, "cage has 4 triangles"),
        ({"coarse": model_of(field(lambda x, y: 0, 1, uv=lambda u, v: (u + 2, v)))}, "cover none"),
    ],
)
def test_what_can_not_be_baked_says_why(options, message):
    with pytest.raises(BakeError, match=message):
        baked(**{"detailed": FLAT} | options)


def test_horizons_in_a_round_pit_match_its_formula_by_rays_and_from_heights():
    def pit(x, y):  # its rim is 0.3 high, at a radius of 0.7 round (0.2, 0.1)
        return 0.3 * ((np.hypot(x - 0.2, y - 0.1) - 0.4) / 0.3).clip(0, 1)

    def middle(image):
        side = image.size[0] // 2
        return image.pixels[side // 2 :: side, side // 2 :: side].ravel()

    towards = 0.2 * np.cos(TURNS) + 0.1 * np.sin(TURNS)
    far = towards + np.sqrt(towards**2 + 0.7**2 - 0.05)
    expected = 0.3 / np.hypot(0.3, far)
    both = pair(model_of(field(pit, 80)), FLAT)
    assert_allclose(middle(horizon_map(Work(), both, 3, distance=2)), expected, atol=0.016)
    height = surface_maps(Work(), both, 65, 1).height
    scanned = horizon_from_height(Work(), height, width=2, distance=1, tiles=False)
    assert_allclose(middle(scanned), expected, atol=0.016)


def test_shadows_cross_the_edge_of_a_height_map_that_tiles():
    wall = Image(np.float32([[1, 0, 0, 0, 0, 0, 0, 0]]), is_color=False)
    tiled, alone = (
        horizon_from_height(Work(), wall, 8, 2, 4, tiles).pixels[0, 6, 0] for tiles in (True, False)
    )
    assert (tiled, alone) == pytest.approx((0.5**0.5, 0))
    with pytest.raises(BakeError, match="Give its `depth`"):
        horizon_from_height(Work(), wall)
