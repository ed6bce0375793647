import numpy as np
import pytest

from support.model_files import SQUARE_UVS, Gltf, png
from wirework.runtime.assets import AssetError, load_model
from wirework.runtime.assets.settings import ImportSettings, Remap, SettingsFile, read_settings
from wirework.runtime.assets.versions import sources_of, version_of

GREY = 0.2158605  # sRGB's 128, by the standard's formula


@pytest.fixture
def imported(tmp_path, write):
    def imported(model, settings, name="ship.gltf"):
        write(f"{name}.import.toml", settings)
        return load_model(model.save(tmp_path / name))

    return imported


def two_materials():
    model = Gltf(name="Hull", color=(0.5, 0.5, 0.5, 1))
    model.attributes["TEXCOORD_0"] = model.accessor(SQUARE_UVS)
    model.add("materials", name="Gold", pbrMetallicRoughness={"roughnessFactor": 0.25})
    model["meshes"][0]["primitives"].append(model.primitive | {"material": 1})
    return model


def materials_of(model):
    return {part.material.name: part.material for part in model.parts}


def test_a_file_from_windows_gives_the_same_settings():
    text = "up = 'Z'\ncolor_space = 'sRGB'\n[materials.'Красный']\ntexture = 'maps\\red.png'\n"
    file = SettingsFile(text.replace("\n", "\r\n").encode("utf-8-sig"))
    remaps = {"Красный": Remap(texture="maps/red.png")}
    assert file.settings == ImportSettings(up="z", color_space="srgb", materials=remaps)
    assert not file.faults


def test_all_errors_come_at_once_with_their_lines(write, tmp_path):
    text = """
    format = 2
    scale = 0
    colider = "box"

    [materials."Red paint"]
    roughness = true
    color = [1, nan, 0]
    [materials]
    glass = { opacity = 7 }
    """
    file = write("a.glb.import.toml", text)
    with pytest.raises(AssetError) as raised:
        read_settings(tmp_path / "a.glb")
    lines = str(raised.value).splitlines()
    assert [each.split(": ")[0] for each in lines] == [f"{file}:{n}" for n in (1, 2, 6, 7, 9)]
    assert "pip install --upgrade" in lines[0]
    assert lines[1].endswith("`scale` is 0, and must be a number from 0.000001 to 1,000,000.")


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        (b"\nscale = 0,01", 2, "with a point"),
        (b"up = z\n", 1, "double quotes"),
        (b"\n[materials.Red paint]\n", 2, "its name in quotes"),
        (b'[materials.a]\ntexture = "maps\\red.png\\x"', 2, "with /"),
        (b"[materials.Material.001]\nmetallic = 1", 1, '[materials."Material.001"]'),
        (b"[materials.a]\n\nscale = 2", 3, "above the first"),
        (b"\ncolider = 'box'", 2, "Did you mean 'collider'?"),
        ("scale = 2".encode("utf-16"), 1, "Save it as UTF-8"),
        (b"a = " + b"[" * 5000, 1, "too deep"),
    ],
    ids=range(9),
)
def test_a_slip_gets_its_line_and_advice(content, line, words):
    [fault] = SettingsFile(content).faults
    assert (fault.line, words in fault.message) == (line, True)


@pytest.mark.parametrize("up", ["x", "y", "z", "-x", "-y", "-z"])
def test_the_up_axis_becomes_y_with_no_mirroring(imported, up):
    tip = np.eye(3)["xyz".index(up[-1])] * (-1 if up[0] == "-" else 1)
    [part] = imported(Gltf([tip], mode=0), f"scale = 3\nup = '{up}'").parts
    assert part.corners()[0].tolist() == [0, 3, 0]
    assert np.linalg.det(part.matrices[0]) == pytest.approx(27)


def test_cameras_and_lights_follow_the_scale_and_the_turn(imported):
    model, high = Gltf(), {"translation": [0, 0, 4]}
    model.camera("orthographic", high, xmag=1, ymag=1, znear=1, zfar=9)
    model.light("point", high, intensity=np.pi, range=5)
    model.light("directional", intensity=np.pi)
    made = imported(model, "scale = 2\nup = 'z'")
    [(_, lens, matrix)], (lamp, sun) = made.cameras, made.lights
    assert (lens.near, lens.far, lens.height) == (2, 18, 4)
    assert matrix[:3, 2:].T.tolist() == lamp[1][:3, 2:].T.tolist() == [[0, 1, 0], [0, 8, 0]]
    assert (lamp[0].intensity, lamp[0].range, sun[0].intensity) == pytest.approx((4, 10, 1))


def test_the_colour_space_says_what_the_files_numbers_are(imported, write):
    grey = 128 / 255
    model = Gltf(color=(grey, 1, 0, 0.5))
    model.attributes["COLOR_0"] = model.accessor([(grey, 1, 0, 0.5)] * 4)
    text = f"v 0 0 0 {grey} 1 0\nv 1 0 0 {grey} 1 0\nv 0 1 0 {grey} 1 0\nf 1 2 3"
    for space, in_gltf, in_obj in (
        ("auto", grey, GREY),
        ("linear", grey, grey),
        ("srgb", GREY, GREY),
    ):
        [part] = imported(model, f"color_space = '{space}'").parts
        for color in part.material.base_color, part.mesh.colors[0]:
            assert tuple(color) == pytest.approx((in_gltf, 1, 0, 0.5), abs=1e-5)
        write("a.obj.import.toml", f"color_space = '{space}'")
        assert load_model(write("a.obj", text)).parts[0].mesh.colors[0, 0] == pytest.approx(in_obj)


def test_a_material_gets_new_values_and_maps(imported, tmp_path):
    (tmp_path / "Bumps.png").write_bytes(png([[(128, 128, 255)]]))
    text = """
    [materials.Hull]
    color = "#80ff00"
    opacity = 0.5
    normal_texture = "bumps.PNG"
    [materials.Gone]
    metallic = 1
    """
    hull, gold = imported(two_materials(), text).parts
    assert hull.material.base_color == pytest.approx((GREY, 1, 0, 0.5))
    assert (hull.material.alpha_mode, gold.material.alpha_mode) == ("BLEND", "OPAQUE")
    assert hull.material.maps["normal"].pixels.tolist() == [[[128, 128, 255, 255]]]
    assert hull.mesh.tangents[0].tolist() == [1, 0, 0, 1]


def test_a_replaced_material_keeps_its_name(imported):
    text = "materials = { Hull = { use = 'Gold', unlit = true }, Gold = { use = 'Hull' } }"
    made = materials_of(imported(two_materials(), text, "kit.gltf"))
    assert (made["Hull"].roughness, made["Hull"].unlit, made["Gold"].roughness) == (0.25, True, 1)
    text = "materials = { Hull.model = 'kit.gltf', Gold = { model = 'kit.gltf', use = 'Lost' } }"
    made = materials_of(imported(two_materials(), text))
    assert (made["Hull"].unlit, made["Gold"].roughness) == (True, 0.25)


def test_a_missing_file_and_a_loop_are_blamed_on_their_lines(imported, write, tmp_path):
    with pytest.raises(AssetError, match=r"toml:2: material 'Hull': 'red.png' does not exist"):
        imported(two_materials(), "[materials.Hull]\ntexture = 'red.png'")
    two_materials().save(tmp_path / "kit.gltf")
    write("kit.gltf.import.toml", "materials.Gold.model = 'ship.gltf'")
    with pytest.raises(AssetError, match=r"ship.gltf.import.toml:1: .* Break the loop"):
        imported(two_materials(), "materials.Hull.model = 'kit.gltf'")


def test_the_version_changes_with_every_file_that_counts_and_no_other(write, tmp_path):
    model, seen = write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\np 1"), []
    for name, text in (
        ("a.obj.import.toml", "materials.m.texture = 'b.png'"),
        ("A.MTL", "newmtl m\nmap_Kd maps/a.png"),
        ("maps/a.png", "1"),
        ("maps/a.png", "22"),
        ("b.png", "1"),
        ("b.png.import.toml", ""),
    ):
        seen.append(version_of(model))
        assert write(name, text) in sources_of(model)
        assert version_of(model) not in seen
    before = version_of(model)
    write("other.png", "")
    assert version_of(model) == before
    (tmp_path / "maps/a.png").unlink()
    assert version_of(model) != before
