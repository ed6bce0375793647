import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import png
from wirework.runtime.assets import load_model
from wirework.runtime.assets.formats import files_named_by

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n"
BLENDER = "# Blender 4.2.0 MTL File: 'ship.blend'"
IMAGES = {
    "red.png": [[(200, 0, 0), (100, 0, 0)]],
    "grey scale.png": [[51]],
    "holes.png": [[0], [255]],
    "leaf.png": [[(0, 90, 0, 255), (0, 90, 0, 0)]],
    "normals.png": [[(128, 140, 250)]],
    "ramp.png": [[20 * x + 20 * (4 - y) for x in range(5)] for y in range(5)],
}


@pytest.fixture
def load(write, tmp_path):
    def load(text, comment=""):
        for name in (name for name in IMAGES if name in text):
            (tmp_path / name).write_bytes(png(IMAGES[name]))
        write("a.mtl", f"{comment}\nnewmtl m\n{text}")
        return load_model(write("a.obj", "mtllib a.mtl\n" + TRIANGLE)).parts[0]

    return load


def test_blenders_formulas_for_roughness_and_metal_are_undone(load):
    gold = load("Ns 422.5\nKa 0.9 0.9 0.9\nKd 1 0.7 0.2\nKs 0.5 0.5 0.5\nillum 3", BLENDER).material
    assert (gold.metallic, gold.roughness) == pytest.approx((0.9, 0.35))
    glass = load("Ka 1 1 1\nKd 0.1 0 0\nKs 0.5 0.5 0.5\nd 0.5\nillum 9", BLENDER).material
    assert (glass.metallic, glass.base_color) == (0, (0.1, 0, 0, 0.5))


@pytest.mark.parametrize(
    ("comment", "text"),
    [
        pytest.param(
            "", "illum 4\nKd 0.00 0.00 0.00\nTf 1.00 1.00 1.00\nKs 0.5 0.5 0.5", id="Maya"
        ),
        (
            "# 3ds Max Wavefront OBJ Exporter v0.97b",
            "\td 1.0000\n\tTr 0.0000\n\tKd 0.588 0.588 0.588",
        ),
        ("#\n## Alias OBJ Material File\n# Exported from SketchUp", "Kd 0.59 0.01 0.01"),
        ("#\n# Converted by Meshlab Group", "Kd 0.75 0.75 0.75\nTr 1.000000"),
        (BLENDER, "Kd 0.8 0.8 0.8"),
    ],
)
def test_a_textured_material_looks_as_it_did_in_its_tool(load, comment, text):
    found = load(text + "\nmap_Kd red.png", comment).material
    assert (found.base_color, found.metallic, found.alpha_mode) == ((1, 1, 1, 1), 0, "OPAQUE")


@pytest.mark.parametrize(
    ("comment", "keys"), [("", ("map_Pr", "map_Pm")), (BLENDER, ("map_Ns", "map_refl"))]
)
def test_roughness_and_metal_share_a_map(load, comment, keys):
    found = load("{} grey scale.png\n{} -imfchan r red.png".format(*keys), comment).material
    assert found.maps["metallic_roughness"].pixels[0, :, 1:3].tolist() == [[51, 200], [51, 100]]
    assert (found.metallic, found.roughness) == (1, 1)


def test_a_map_leaves_the_other_factor_alone_and_glow_needs_none(load):
    found = load(
        "Pm 0.25\nmap_Pr grey scale.png\nKe 0 0 0\nmap_Ke red.png\nmap_Ns gone.png"
    ).material
    assert (found.metallic, found.maps["metallic_roughness"].pixels[0, 0, 2]) == (0.25, 255)
    assert (found.emissive, found.maps["emissive"].pixels[0, 0, 0]) == ((1, 1, 1), 200)


@pytest.mark.parametrize(
    ("text", "reds", "alphas", "mode"),
    [
        ("map_Kd red.png\nmap_d holes.png", [[200, 100]] * 2, [[0, 0], [255, 255]], "MASK"),
        ("map_Kd leaf.png\nmap_d leaf.png", [[0, 0]], [[255, 0]], "MASK"),
        ("map_Kd red.png\nmap_d leaf.png", [[200, 100]], [[255, 0]], "MASK"),
        ("map_d grey scale.png", [[255]], [[51]], "BLEND"),
    ],
)
def test_an_opacity_map_becomes_the_colours_alpha(load, text, reds, alphas, mode):
    found = load(text).material
    pixels = found.maps["base_color"].pixels
    assert (pixels[..., 0].tolist(), pixels[..., 3].tolist()) == (reds, alphas)
    assert found.alpha_mode == mode


@pytest.mark.parametrize(
    "text",
    ["map_Bump -bm 0.5 normals.png", "bump normals.png -bm 0.5", 'norm -bm .5 "normals.png"'],
)
def test_a_normal_map_is_kept_and_gets_tangents(load, text):
    part = load(text)
    assert part.material.maps["normal"].pixels.tolist() == [[[128, 140, 250, 255]]]
    assert part.material.normal_scale == 0.5
    assert_allclose(part.mesh.tangents, [(1, 0, 0, 1)] * 3)


def test_a_height_map_becomes_normals_that_lean_downhill(load):
    normal = load("bump ramp.png").material.maps["normal"].pixels[2, 2, :3] / 127.5 - 1
    assert np.sign(normal).tolist() == [-1, -1, 1]  # it rises to the right and to the top


def test_names_may_have_a_hash_and_a_number_in_them(write):
    write("a.mtl", "newmtl Material #25\nKd 1 0 0 #1\nnewmtl Material #26 # blue\nKd 0 0 1")
    text = "mtllib a.mtl\n" + TRIANGLE.replace("usemtl m", "usemtl Material #25")
    parts = load_model(write("a.obj", text + "usemtl Material #26\nf 1 2 3")).parts
    assert {part.material.name: part.material.base_color[0] for part in parts} == {
        "Material #25": 1,
        "Material #26": 0,
    }


def test_images_are_found_from_their_library_and_are_named_from_the_model(write, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/red.png").write_bytes(png(IMAGES["red.png"]))
    write("parts/a.mtl", "newmtl m\nmap_Kd C:\\Users\\Al\\RED.png\nnewmtl n\nbump gone.png -bm 2")
    model = write("a.obj", "# mtllib no.mtl\nmtllib Parts\\a.mtl # ours\n" + TRIANGLE)
    assert load_model(model).parts[0].material.maps["base_color"].pixels[0, 0, 0] == 200
    assert files_named_by(model) == ["Parts\\a.mtl", "parts/red.png", "parts/gone.png"]
    assert files_named_by(write("b.obj", "mtllib x.mtl y.mtl")) == ["x.mtl", "y.mtl"]
    assert files_named_by(tmp_path / "gone.obj") == []
