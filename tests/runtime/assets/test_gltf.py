import io
import json
import struct
from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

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
    file.attributes["TEXCOORD_0"] = file.accessor([(stored, 0)] * 4, dtype, normalized=True)
    assert_allclose(load(file)[0].mesh.uvs[0][0], (meant, 0), 1e-6)


def test_quantised_positions_are_read_past_their_padding_and_scaled_by_their_node(load):
    file = Gltf()
    padded = np.pad(np.multiply(SQUARE, 100), ((0, 0), (0, 1)), constant_values=77).astype("i1")
    file["accessors"][0] |= {
        "componentType": 5120,
        "bufferView": file.view(padded.tobytes(), byteStride=4),
    }
    file["nodes"][0]["scale"] = [0.01] * 3
    file["extensionsRequired"] = ["KHR_mesh_quantization"]
    assert_allclose(np.ptp(load(file)[0].corners(), axis=0), (2, 2, 0), 1e-6)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4"])
def test_a_sparse_accessor_with_no_buffer_view_starts_from_zeros(load, dtype):
    file = Gltf(mode=0)
    where = file["accessors"][file.accessor([1, 3], dtype)]
    del file["accessors"][0]["bufferView"]
    values = {"bufferView": 0, "byteOffset": 12}
    file["accessors"][0]["sparse"] = {"count": 2, "indices": where, "values": values}
    assert_allclose(load(file)[0].mesh.positions, [(0, 0, 0), SQUARE[1], (0, 0, 0), SQUARE[2]])


@pytest.mark.parametrize(
    ("side", "dtype", "stored"), [(2, "u1", 4), (3, "u1", 4), (3, "u2", 4), (3, "f4", 3)]
)
def test_the_columns_of_a_matrix_start_on_four_byte_boundaries(tmp_path, side, dtype, stored):
    file, meant = Gltf(), np.arange(2 * side * side).reshape(-1, side)
    index = file.accessor(np.pad(meant, ((0, 0), (0, stored - side)), constant_values=99), dtype)
    file["accessors"][index] |= {"type": f"MAT{side}", "count": 2}
    values = Document(file.save(tmp_path / "a.gltf")).floats(index, f"MAT{side}")
    assert_allclose(values, meant.reshape(2, -1))


def test_primitives_that_share_accessors_each_keep_only_their_own_vertices(load):
    file = Gltf([*SQUARE, (50, 50, 50)], mode=4)
    file.attributes["NORMAL"] = file.accessor([(0, 0, 1)] * 5)
    file.primitive["indices"] = file.accessor([3, 1, 2], "u2")
    mesh = load(file)[0].mesh
    assert_allclose(mesh.positions[mesh.indices[0]], [SQUARE[3], SQUARE[1], SQUARE[2]])
    assert_allclose(mesh.box, [(-1, -1, 0), (1, 1, 0)])


def test_whole_numbers_may_be_written_as_decimals(load):
    file = Gltf()
    file["accessors"][0] |= {"count": 4.0, "componentType": 5126.0, "bufferView": 0.0}
    file.pbr["baseColorTexture"] = file.texture([[0]], wrapS=33071.0)
    [part] = load(file)
    assert (len(part.mesh.indices), part.material.maps["base_color"].wrap[0]) == (2, 33071)


@pytest.mark.parametrize(
    "written",
    [
        lambda data: " " + data_uri(data)[:50] + "\r\n" + data_uri(data)[50:] + "\n",
        lambda data: data_uri(data).replace("A", "%41"),
        lambda data: "data:application/gltf-buffer," + quote(data),
    ],
)
def test_every_form_of_data_uri_gives_the_same_bytes(load, written):
    file = Gltf(mode=0)
    file["buffers"][0]["uri"] = written(np.array(SQUARE, "f4").tobytes())
    assert_allclose(load(file)[0].mesh.positions, SQUARE)


def test_a_far_offset_that_a_parent_undoes_loses_no_precision(load):
    file = Gltf()
    file["nodes"] = [
        {"translation": [-6_378_137, 0, 0], "children": [1]},
        {"translation": [6_378_137.01, 0, 0], "mesh": 0},
    ]
    assert load(file)[0].matrices[0, 0, 3] == pytest.approx(0.01)


def test_a_nodes_weights_morph_every_attribute(load):
    file = Gltf(mode=0)
    file["materials"][0]["normalTexture"] = file.texture([[0]], uvs=[(0, 0)] * 4)
    start = {"NORMAL": (0, 0, 1), "TANGENT": (1, 0, 0, -1), "COLOR_0": (0, 0.5, 0.9)}
    changes = {
        "NORMAL": (0, 2, -2),
        "TANGENT": (-4, 0, 0),
        "COLOR_0": (1, 0, 1, -1),
        "TEXCOORD_0": (1, 2),
    }
    file.attributes |= {name: file.accessor([row] * 4) for name, row in start.items()}
    file.primitive["targets"] = [{name: file.accessor([row] * 4) for name, row in changes.items()}]
    file["meshes"][0]["weights"], file["nodes"][0]["weights"] = [1], [0.5]
    mesh = load(file)[0].mesh
    found = [each[0].tolist() for each in (mesh.normals, mesh.tangents, mesh.colors, mesh.uvs[0])]
    assert found == [[0, 1, 0], [-1, 0, 0, -1], [0.5, 0.5, 1, 0.5], [0.5, 1]]


def test_a_second_set_of_joints_counts_and_a_primitive_with_none_follows_its_node(load):
    file = Gltf()
    file["nodes"] = [
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"translation": [0, 4, 0]},
        {},
    ]
    file.add("skins", joints=[1, 2])
    file["meshes"][0]["primitives"].append({"attributes": {"POSITION": 0}, "mode": 6})
    for number, weight in enumerate((0.25, 0.75)):
        file.attributes[f"JOINTS_{number}"] = file.accessor([(number, 0, 0, 0)] * 4, "u1")
        file.attributes[f"WEIGHTS_{number}"] = file.accessor([(weight, 0, 0, 0)] * 4)
    assert_allclose([part.corners().mean(axis=0) for part in load(file)], [(0, 1, 0), (9, 9, 9)])


@pytest.mark.parametrize("stretch", [3, -3])
def test_a_joint_that_stretches_or_mirrors_keeps_normals_square_to_the_front(load, stretch):
    file = Gltf([(x, y, -x) for x, y, _ in SQUARE])
    file["nodes"] = [{"mesh": 0, "skin": 0}, {"scale": [stretch, 1, 1]}]
    file.add("skins", joints=[1])
    file.attributes["NORMAL"] = file.accessor([(0.5**0.5, 0, 0.5**0.5)] * 4)
    file.attributes["JOINTS_0"] = file.accessor([(0, 0, 0, 0)] * 4, "u1")
    file.attributes["WEIGHTS_0"] = file.accessor([(1, 0, 0, 0)] * 4)
    mesh = load(file)[0].mesh
    facing = mesh.moments[0] / np.linalg.norm(mesh.moments[0])
    assert_allclose(mesh.normals[0], facing, atol=1e-6)
    assert facing[2] > 0


def test_a_material_may_use_any_two_uv_sets(load):
    file = Gltf()
    file.pbr["baseColorTexture"] = file.texture([[0]]) | {"texCoord": 3}
    override = {"extensions": {"KHR_texture_transform": {"texCoord": 2}}}
    file["materials"][0]["occlusionTexture"] = {"index": 0, **override}
    file.attributes |= {f"TEXCOORD_{n}": file.accessor([(n, n)] * 4) for n in range(4)}
    [part] = load(file)
    found = {slot: part.mesh.uvs[each.uv_set][0, 0] for slot, each in part.material.maps.items()}
    assert found == {"base_color": 3, "occlusion": 2}


def test_an_image_may_come_from_the_webp_extension(load):
    file, data = Gltf(), io.BytesIO()
    file.pbr["baseColorTexture"] = file.texture([[0]])
    Image.new("RGB", (1, 1), (1, 2, 3)).save(data, "WEBP", lossless=True)
    file["images"] = [{"bufferView": file.view(data.getvalue())}]
    file["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    file["extensionsRequired"] = ["EXT_texture_webp"]
    assert load(file)[0].material.maps["base_color"].pixels.tolist() == [[[1, 2, 3, 255]]]


def test_an_optional_extension_that_is_lacking_is_passed_over(load):
    file = Gltf(color=(1, 0, 0, 1), extensions={"KHR_materials_sheen": {"sheenRoughnessFactor": 1}})
    file["extensionsUsed"] = ["KHR_materials_sheen"]
    assert load(file)[0].material.base_color == (1, 0, 0, 1)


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
    [[pixel]] = load(file)[0].material.maps["base_color"].pixels.tolist()
    assert pixel == [0x8000, 0x8000, 0x8000, 0xFFFF]


def test_no_material_means_the_specifications_default(load):
    file = Gltf()
    del file.primitive["material"]
    material = load(file)[0].material
    assert (material.metallic, material.roughness, material.double_sided) == (1, 1, False)
