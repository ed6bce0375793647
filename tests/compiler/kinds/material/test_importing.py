import dataclasses
import tomllib

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.image_files import write_png16
from support.material_probes import compiled, mapped_square, square
from support.model_files import data_uri, png
from support.passes import drawn
from support.pictures import framed_view
from wirework.compiler.kinds.material.importing import import_material, material_names
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear
from wirework.runtime.assets import load_model
from wirework.runtime.world import MaterialOverride
from wirework.runtime.world.looks import Look

# Lighting reads only these, so equal surfaces give equal pictures.
FIELDS = """
uniform int field;
void main() {
    Surface s = surface();
    vec3 finish = s.unlit ? vec3(2.0) : vec3(s.metallic, s.roughness, s.occlusion);
    pixel = vec4(vec3[](s.color, s.emissive, s.normal, finish)[field], 1.0) * s.alpha;
}
"""


def surfaces(view):
    def make(frame, field):
        target = clear(frame, Color(0, 0, 0, 0))
        for parts in ("opaque", "blended"):
            frame.draw_models(target, FIELDS, {"field": field}, parts=parts)
        return frame.color(target)

    return np.array([drawn(lambda f, n=n: make(f, n), (48, 48), view) for n in range(4)])


def assert_same_surfaces(model, folder, names=("",)):
    overrides = []
    for number, name in enumerate(names):
        graph = folder / f"{number}.graph.toml"
        graph.write_text(import_material(model, graph, name or None), "utf-8")
        overrides.append(MaterialOverride(name, graph=compiled(graph)))
    view = framed_view(model)
    own = surfaces(view)
    assert own[0].any()
    ours = surfaces(dataclasses.replace(view, looks=[Look(overrides=tuple(overrides))]))
    assert_allclose(ours, own, atol=0.004)


def test_every_map_with_its_set_transform_and_sampler(tmp_path):
    moved = {"offset": [0.3, -0.2], "rotation": 2.5, "scale": [1.5, -2]}
    file = mapped_square(uv_set=1, extensions={"KHR_texture_transform": moved})
    file["materials"][0] |= {"alphaMode": "MASK", "alphaCutoff": 0.37}
    file["samplers"][0] |= {"wrapS": 33071, "wrapT": 33648, "minFilter": 9986}
    file["samplers"][1] |= {"magFilter": 9728, "minFilter": 9985}
    assert_same_surfaces(file.save(tmp_path / "mapped.gltf"), tmp_path)
    graph = tomllib.loads((tmp_path / "0.graph.toml").read_text())
    assert len({tuple(graph["layout"][name]) for name in graph["nodes"]}) == len(graph["nodes"])


def test_an_unlit_blended_material_with_sixteen_bits(tmp_path):
    file = square(alphaMode="BLEND", extensions={"KHR_materials_unlit": {}})
    file.pbr["baseColorTexture"] = file.texture([[0]])
    write_png16(tmp_path / "deep.png", np.random.default_rng(1).integers(0, 65536, (2, 2, 4)))
    file["images"][0]["uri"] = data_uri((tmp_path / "deep.png").read_bytes())
    assert_same_surfaces(file.save(tmp_path / "deep.gltf"), tmp_path)


def test_the_khronos_sample_of_transforms(conformance, tmp_path):
    model = conformance / "gltf/TextureTransformTest/TextureTransformTest.gltf"
    assert_same_surfaces(model, tmp_path, material_names(model)[3:6])


@pytest.fixture
def crate():
    file = square(name="Wood")
    file.pbr["baseColorTexture"] = file.texture([[(10, 20, 30)]])
    return file


def test_no_file_is_replaced_and_none_is_written_twice(cli, crate, tmp_path):
    model, graph = crate.save(tmp_path / "crate.gltf"), tmp_path / "out/wood.graph.toml"
    graph.parent.mkdir()
    (mine := graph.with_name("wood_base_color.png")).write_text("mine")
    for flags in ((), ("--overwrite",)):
        assert cli("import", model, "-o", graph, *flags).code == 0
    assert mine.read_text() == "mine"
    assert sorted(each.name for each in graph.parent.glob("*.png")) == [
        mine.name,
        "wood_base_color_2.png",
    ]
    assert 'default = "wood_base_color_2.png"' in graph.read_text()


def test_an_image_that_the_project_has_is_used_in_place(crate, tmp_path, write):
    write("wirework.toml", 'format = 1\nname = "crates"\n')
    (tmp_path / "planks.png").write_bytes(png([[(10, 20, 30)]]))
    crate["images"][0]["uri"] = "planks.png"
    text = import_material(crate.save(tmp_path / "crate.gltf"), tmp_path / "looks/a.graph.toml")
    assert 'default = "../planks.png"' in text
    assert not (tmp_path / "looks").exists()


def test_choosing_among_several(cli, crate, tmp_path):
    for material in ({"name": "Wood"}, {}, {"name": "material_3"}):
        index = crate.add("materials", **material)
        crate["meshes"][0]["primitives"].append(crate.primitive | {"material": index})
    model, graph = crate.save(tmp_path / "crate.gltf"), tmp_path / "a.graph.toml"
    assert material_names(model) == ["Wood", "Wood_2", "material_3_3", "material_3"]
    assert load_model(model).parts[2].material.name == "material_3_3", "as scenes choose it"
    for arguments, status, words in (
        ((model,), 1, "choose a material with --material: 'Wood', 'Wood_2'"),
        ((model, "--material", "wood"), 1, "Did you mean 'Wood'?"),
        ((tmp_path / "none.glb",), 1, "none.glb"),
        ((tmp_path / "a.fll", "--material", "Wood"), 2, "is for a model"),
    ):
        result = cli("import", *arguments, "-o", graph)
        assert (result.code, words in result.err) == (status, True), result.err
    assert [each.name for each in tmp_path.iterdir()] == ["crate.gltf"]
