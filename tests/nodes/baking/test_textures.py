"""The texture nodes of bake graphs, against formulas."""

import dataclasses

import numpy as np
import pytest

from support.compressed import dds_of, picture, psnr
from support.graphs import toml, wire
from support.model_files import png
from support.packs import put
from wirework.compiler import load
from wirework.compiler.baking import bake
from wirework.nodes.baking import BakeError, Image, Model, Work
from wirework.nodes.baking.textures import rendering
from wirework.nodes.library.bake import textures
from wirework.runtime.assets import load_image
from wirework.runtime.assets.dds import read_dds

FORMULAS = toml(
    "material",
    inputs={"gain": {"type": "float", "default": 1.0}},
    nodes={
        "uv": {"type": "material.uv"},
        "place": {"type": "material.position"},
        "paint": {
            "type": "math.expression",
            "expression": "vec3(gain * at.x, at.y, 1.0 if at.x < 0.125 else 0.0)",
            "gain": wire("inputs.gain"),
            "at": wire("uv"),
        },
        "tilt": {"type": "math.expression", "expression": "vec3(0.0, 0.6, 0.8)"},
    },
    outputs={"color": wire("paint"), "emissive": wire("place"), "normal": wire("tilt")},
)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    files = {"wirework.toml": 'name = "formulas"', "m.graph.toml": FORMULAS}
    return Work(put(tmp_path_factory.mktemp("formulas"), files), load=load)


def test_a_material_matches_its_formula_across_tiles(work, monkeypatch):
    monkeypatch.setattr(rendering, "TILE", 6)
    gain = textures.number_input("gain", 3.0)
    image = textures.render_material(work, "m.graph.toml", inputs=[gain], width=4, height=5)
    v, u = (np.mgrid[:5, :4] + 0.5) / np.reshape([5, 4], (2, 1, 1))
    half_covered = 0.5 * (u < 0.25)
    assert image.pixels == pytest.approx(np.dstack([3 * u, v, half_covered, u * 0 + 1]), abs=1e-4)


def test_over_a_model_places_and_normals_are_its_own_though_its_uvs_are_mirrored(work):
    [part] = rendering.square(2, is_floor=True).parts
    uvs = {0: np.float32((0.5, 0) + part.mesh.uvs[0] * (-0.5, 1))}
    mesh = dataclasses.replace(part.mesh, uvs=uvs, tangents=None)
    moved = np.eye(4, dtype=np.float32)
    moved[:3, 3] = 10, 20, 30
    model = Model((dataclasses.replace(part, mesh=mesh, matrices=moved[None]),))
    places, bumps = (
        textures.render_material(work, "m.graph.toml", output, model, width=4).pixels
        for output in ("emissive", "normal")
    )
    assert places[0, :2] == pytest.approx(np.array([(10.5, 20, 29.25), (9.5, 20, 29.25)]), abs=1e-3)
    assert places[..., 1] == pytest.approx(20, abs=1e-3)  # the bare half is padded
    assert 2 * bumps[1, 1] - 1 == pytest.approx([0, -0.8, 0.6], abs=1e-3)  # the top is towards -Z


@pytest.mark.parametrize(
    ("ports", "cause"),
    [
        ({"inputs": [textures.number_input("gian")]}, "no input 'gian'. Did you mean 'gain'"),
        ({"inputs": [textures.color_input("gain")]}, "'gain' takes a number"),
        ({"output": "displacement"}, "moves no vertices"),
        ({"model": rendering.square(1, is_floor=True), "only": "Hull"}, "no material 'Hull'"),
    ],
)
def test_what_cannot_be_rendered_is_refused(work, ports, cause):
    with pytest.raises(BakeError, match=cause):
        textures.render_material(work, "m.graph.toml", **ports)


def test_a_bc5_normal_map_that_is_given_to_a_material_is_baked_as_it_was(work):
    texel = np.uint8([204, 66, 209, 255])  # of length 1
    bumps = {"type": "material.normal_map", "image": wire("inputs.bumps")}
    ports = {"inputs": {"bumps": {"type": "texture"}}, "outputs": {"normal": wire("bumps")}}
    files = {
        "n.dds": dds_of([np.tile(texel, (4, 4, 1))], "bc5").tobytes(),
        "n.graph.toml": toml("material", nodes={"bumps": bumps}, **ports),
        "f.graph.toml": toml("material", fragment=True, outputs={"half": {"expr": "0.5"}}),
    }
    given = [textures.texture_input(work, "bumps", str(put(work.root, files) / "n.dds"))]
    image = textures.render_material(work, "n.graph.toml", "normal", inputs=given, width=1)
    assert image.encoded()[0, 0].tolist() == texel.tolist()
    with pytest.raises(BakeError, match="is a fragment"):
        textures.render_material(work, "f.graph.toml")


def test_an_edit_of_a_materials_image_is_baked_again(tmp_path):
    photo = {"photo": {"type": "material.texture", "image": "a.png"}}
    steps = {
        "flat": {"type": "bake.render_material", "material": "m.graph.toml", "width": 4},
        "mips": {"type": "bake.mip_chain", "image": wire("flat")},
        "small": {"type": "bake.compress", "mips": wire("mips")},
        "save": {"type": "bake.save_texture", "texture": wire("small.texture"), "file": "b.dds"},
    }
    files = {
        "wirework.toml": 'name = "photos"',
        "m.graph.toml": toml("material", nodes=photo, outputs={"color": wire("photo.color")}),
        "b.graph.toml": toml("bake", nodes=steps),
    }
    for color in (200, 100, 50, 255), (10, 20, 230, 255):
        bake(put(tmp_path, files | {"a.png": png([[color]])}) / "b.graph.toml")
        assert load_image(tmp_path / "b.dds")[1, 2] == pytest.approx(color, abs=2)


@pytest.mark.parametrize("shape", [(16, 16), (13, 27), (1, 5)])
def test_mips_keep_the_mean_at_any_size(shape):
    image = Image(np.random.default_rng(0).random((*shape, 3)))
    levels = textures.mip_chain(image).levels
    sides = [tuple(max(1, side >> n) for side in shape) for n in range(max(shape).bit_length())]
    assert [each.shape[:2] for each in levels] == sides
    for level in levels:
        assert level[..., :3].mean((0, 1)) == pytest.approx(image.pixels.mean((0, 1)), abs=1e-5)


def test_colours_are_mixed_as_light_and_clear_ones_stay_out(work):
    checks = Image.of(np.uint8([[(0, 0, 0, 255), (255, 255, 255, 255)]]))
    file = textures.compress(work, textures.mip_chain(checks), "none").texture.file
    assert read_dds(file).decoded(1).tolist() == [[[188, 188, 188, 255]]]
    leaf = Image(np.float32([[(0, 1, 0, 1), (1, 0, 1, 0)]]))
    assert textures.resize(leaf, 1).pixels[0, 0] == pytest.approx([0, 1, 0, 0.5], abs=1e-3)
    hole = textures.mip_chain(leaf, "mask").levels[0][0, 1]
    assert hole == pytest.approx([0, 1, 0, 0], abs=1e-3)


def test_normals_keep_their_length_and_masks_their_cover():
    random = np.random.default_rng(1)
    normals = random.normal((0, 0, 1), 0.5, (37, 64, 3))
    image = Image(normals / np.linalg.norm(normals, axis=2, keepdims=True) / 2 + 0.5, False)
    for level in textures.mip_chain(image, "normal").levels:
        assert np.linalg.norm(2 * level[..., :3] - 1, axis=2) == pytest.approx(1, abs=1e-5)
    twigs = Image(np.dstack([np.ones((37, 64, 3)), random.random((37, 64)) < 0.2]))
    plain, kept = (textures.mip_chain(twigs, each).levels[2:4] for each in ("auto", "mask"))
    assert all((level[..., 3] >= 0.5).mean() < 0.03 for level in plain)
    assert [(level[..., 3] >= 0.5).mean() for level in kept] == pytest.approx([0.2] * 2, abs=0.03)


def test_channels_are_packed_at_the_largest_size():
    ramp, color = Image(np.float32([[0, 1]]), False), Image(np.tile([0.1, 0.2, 0.3], (1, 4, 1)))
    rough = textures.channel(color, "blue", invert=True)
    packed = textures.pack_channels(color, rough, alpha=ramp, red_from="green")
    expected = [[(0.2, 0.7, 0, alpha) for alpha in (0, 0.25, 0.75, 1)]]
    assert packed.pixels == pytest.approx(np.array(expected)) and not packed.is_color


def test_compress_says_how_near_it_came_and_what_it_dropped():
    warnings, mips = [], textures.mip_chain(Image.of(picture()))
    result = textures.compress(Work(on_warning=warnings.append), mips, "bc1")
    decoded = read_dds(result.texture.file).decoded()
    assert result.psnr == pytest.approx(psnr(decoded[..., :3], picture()[..., :3]), abs=0.01)
    assert warnings == ["BC1 drops its alpha. BC3 or BC7 would keep it"]
