import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import SQUARE, Gltf, data_uri, png
from wirework.runtime.assets import load_model
from wirework.runtime.assets.gltf.document import Document


def json_of(path):
    data = path.read_bytes()
    if path.suffix == ".glb":
        data = data[20 : 20 + struct.unpack_from("<I", data, 12)[0]]
    return json.loads(data)


@pytest.fixture
def load(tmp_path):
    return lambda file: load_model(file.save(tmp_path / "model.gltf")).parts


def test_every_sample_loads_and_its_accessors_meet_their_stated_bounds(conformance):
    paths = [*conformance.glob("gltf/*/*.gltf"), *conformance.glob("gltf/*/*.glb")]
    checked = 0
    for path in paths:
        assert load_model(path).parts
        document = Document(path)
        for index, accessor in enumerate(json_of(path)["accessors"]):
            if "min" in accessor and not accessor.get("normalized"):
                values, where = document.floats(index, accessor["type"]), f"{path.name} {index}"
                assert_allclose(values.min(axis=0), accessor["min"], 1e-5, 1e-6, err_msg=where)
                assert_allclose(values.max(axis=0), accessor["max"], 1e-5, 1e-6, err_msg=where)
                checked += 1
    assert len(paths) == 25
    assert checked > 200


def test_a_sparse_accessor_raises_three_vertices(conformance):
    [part] = load_model(conformance / "gltf/SimpleSparseAccessor/SimpleSparseAccessor.gltf").parts
    raised = {tuple(point) for point in part.mesh.positions.tolist() if point[1] > 1}
    assert raised == {(1, 2, 0), (3, 3, 0), (5, 4, 0)}


def test_all_seven_modes_give_their_shapes_with_triangles_facing_one_way(conformance):
    parts = load_model(conformance / "gltf/MeshPrimitiveModes/MeshPrimitiveModes.gltf").parts
    shapes = [part.mesh.indices.shape for part in parts]
    assert shapes == [(7, 1), (6, 2), (7, 2), (6, 2), (6, 3), (4, 3), (6, 3)]
    for part in parts[4:]:
        assert_allclose(part.mesh.normals[:, 2], 1)
        assert part.mesh.moments[0][2] == pytest.approx(1.5 * 3**0.5, rel=1e-3)


def test_only_the_default_scene_is_shown(conformance):
    [square] = load_model(conformance / "gltf/MultipleScenes/MultipleScenes.gltf").parts
    assert len(square.mesh.indices) == 2


def test_a_skinned_figure_stands_upright_as_its_joints_have_it(conformance):
    [part] = load_model(conformance / "gltf/RiggedFigure/RiggedFigure.glb").parts
    assert np.ptp(part.corners(), axis=0).argmax() == 1


def test_joints_place_a_skinned_mesh_and_its_own_node_does_not(load):
    file = Gltf()
    file["nodes"] = [
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"translation": [0, 4, 0]},
        {},
    ]
    file.add("skins", joints=[1, 2])
    file.attributes["JOINTS_0"] = file.accessor([(0, 1, 0, 0)] * 4, "u1")
    file.attributes["WEIGHTS_0"] = file.accessor([(0.25, 0.75, 0, 0)] * 4)
    assert_allclose(load(file)[0].corners().mean(axis=0), (0, 1, 0))


def test_default_morph_weights_apply(load):
    file = Gltf()
    file.primitive["targets"] = [{"POSITION": file.accessor([(0, 0, 4)] * 4)}]
    file["meshes"][0]["weights"] = [0.5]
    assert_allclose(load(file)[0].mesh.positions[:, 2], 2)


def test_nodes_compose_from_parent_to_child_and_share_their_mesh(load):
    file = Gltf()
    moved = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]
    parent = {"rotation": [0, 0, 0.5**0.5, 0.5**0.5], "scale": [2, 2, 2], "translation": [0, 0, 5]}
    file["nodes"] = [{**parent, "mesh": 0, "children": [1]}, {"mesh": 0, "matrix": moved}]
    [part] = load(file)
    assert_allclose(part.matrices[:, :3, 3], [(0, 0, 5), (0, 2, 5)], atol=1e-6)


def test_a_very_deep_node_tree_loads(load):
    file = Gltf()
    chain = [{"children": [i + 1], "translation": [1, 0, 0]} for i in range(5000)]
    file["nodes"] = [*chain, {"mesh": 0}]
    assert load(file)[0].matrices[0, 0, 3] == 5000


@pytest.mark.parametrize(
    ("dtype", "stored", "meant"),
    [("i1", -128, -1), ("i1", 127, 1), ("u1", 51, 0.2), ("i2", -32767, -1), ("u2", 13107, 0.2)],
)
def test_normalised_integers_follow_the_specification(load, dtype, stored, meant):
    file = Gltf()
    file.attributes["COLOR_0"] = file.accessor([(stored, 0, 0)] * 4, dtype, normalized=True)
    assert_allclose(load(file)[0].mesh.colors[0], (meant, 0, 0, 1), 1e-6)


def test_a_percent_encoded_uri_names_a_file_and_a_bom_is_passed_over(tmp_path):
    file = Gltf()
    file["buffers"][0]["uri"] = "my%20b%C3%BCffer.bin"
    (tmp_path / "my büffer.bin").write_bytes(np.array(SQUARE, "f4").tobytes())
    (tmp_path / "A.GLTF").write_text(json.dumps(file), "utf-8-sig")
    assert_allclose(load_model(tmp_path / "A.GLTF").parts[0].mesh.box, [(-1, -1, 0), (1, 1, 0)])


def test_a_sixteen_bit_grey_image_keeps_its_tone(load):
    file = Gltf()
    file.pbr["baseColorTexture"] = file.texture([[0]])
    file["images"][0]["uri"] = data_uri(png([[0x8000]], np.uint16))
    assert load(file)[0].material.maps["base_color"].pixels.tolist() == [[[128, 128, 128, 255]]]


def test_no_material_means_the_specifications_default(load):
    file = Gltf()
    del file.primitive["material"]
    material = load(file)[0].material
    assert (material.metallic, material.roughness, material.double_sided) == (1, 1, False)
