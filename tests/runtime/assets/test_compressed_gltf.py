import contextlib
import io
import random
import sys

import DracoPy
import meshopt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from support.model_files import SQUARE, SQUARE_UVS, Gltf, data_uri
from wirework.runtime.assets import AssetError, load_model
from wirework.runtime.assets.formats import files_named_by

FACES = np.array([(0, 1, 2), (0, 2, 3)], np.uint32)
COLORS = np.array([(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (51, 102, 153, 51)], "u1")
NORMALS = np.array([(0, 0, 1), (0.6, 0, 0.8), (0, -0.6, 0.8), (0, 0.6, -0.8)])
DRACO = "KHR_draco_mesh_compression"


@pytest.fixture
def load(tmp_path):
    return lambda file: load_model(file.save(tmp_path / "a.gltf")).parts[0]


def assert_is_the_square(mesh, atol):
    """Encoders may reorder vertices and triangles, and start a triangle at any corner."""
    which = np.linalg.norm(mesh.positions[:, None] - np.array(SQUARE), axis=2).argmin(axis=1)
    assert sorted(np.roll(f, -f.argmin()).tolist() for f in which[mesh.indices]) == FACES.tolist()
    assert_allclose(mesh.positions, np.array(SQUARE)[which], atol=atol)
    assert_allclose(mesh.normals, NORMALS[which], atol=atol)
    assert_allclose(mesh.colors, COLORS[which] / 255, atol=atol)
    assert_allclose(mesh.uvs[0], np.array(SQUARE_UVS)[which], atol=atol)


def draco_stream(**options):
    extras = {"normals": NORMALS, "tex_coord": np.array(SQUARE_UVS, float), "colors": COLORS}
    return DracoPy.encode(np.array(SQUARE, "f4"), FACES, quantization_bits=14, **extras, **options)


def draco_file(stream, count=4):
    file = Gltf(mode=4)
    file["extensionsRequired"] = [DRACO]
    by_type = DracoPy.decode(draco_stream()).get_attribute_by_type
    ids = {}
    for name, kind, shape, more in (
        ("POSITION", "POSITION", "VEC3", {"componentType": 5126}),
        ("NORMAL", "NORMAL", "VEC3", {"componentType": 5126}),
        ("TEXCOORD_0", "TEX_COORD", "VEC2", {"componentType": 5126}),
        ("COLOR_0", "COLOR", "VEC4", {"componentType": 5121, "normalized": True}),
    ):
        file.attributes[name] = file.add("accessors", type=shape, count=count, **more)
        ids[name] = by_type(DracoPy.AttributeType[kind])["unique_id"]
    file.primitive["indices"] = file.add("accessors", type="SCALAR", count=6, componentType=5123)
    file.primitive["extensions"] = {DRACO: {"bufferView": file.view(stream), "attributes": ids}}
    return file


@pytest.mark.parametrize(
    "options",
    [
        {"compression_level": 10},
        {"preserve_order": True},
        {"create_metadata": True, "quantization_range": 2, "quantization_origin": [-1, -1, -1]},
    ],
    ids=["edgebreaker", "sequential", "metadata"],
)
def test_draco_gives_each_attribute_and_refuses_more_faces_than_the_file_declares(load, options):
    file = draco_file(draco_stream(**options))
    assert_is_the_square(load(file).mesh, 1e-3)
    file["accessors"][-1]["count"] = 3
    with pytest.raises(AssetError, match="buffer view 1 has damaged Draco data"):
        load(file)


def test_draco_decides_the_count_of_vertices_and_gives_a_strip_as_triangles(load):
    file = draco_file(draco_stream(), count=5)
    file.primitive["mode"], file["accessors"][-1]["count"] = 5, 4
    assert_is_the_square(load(file).mesh, 1e-3)


def test_an_attribute_outside_the_draco_data_is_read_as_usual(load):
    file = draco_file(draco_stream(preserve_order=True))
    file.attributes["TEXCOORD_1"] = file.accessor([(0.25, 0.5)] * 4)
    assert load(file).mesh.uvs[1].tolist() == [[0.25, 0.5]] * 4


def test_an_attribute_that_draco_lacks_or_has_in_another_shape_is_refused(load):
    file = draco_file(draco_stream())
    ids = file.primitive["extensions"][DRACO]["attributes"]
    for key, cause in (99, "lacks NORMAL"), (ids["TEXCOORD_0"], "'VEC3', unlike its Draco data"):
        ids["NORMAL"] = key
        with pytest.raises(AssetError, match=cause):
            load(file)


def packed(file, rows, mode="ATTRIBUTES", filter="NONE", version=0, **accessor):
    """An accessor whose view is compressed, and falls back on a file that isn't there."""
    name = ("EXT", "KHR")[version] + "_meshopt_compression"
    file["extensionsRequired"] = [name]
    data, stride = meshopt.encode_gltf_buffer(rows, mode, version), rows.nbytes // len(rows)
    packing = {"byteLength": len(data), "byteStride": stride, "count": len(rows), "mode": mode}
    packing["buffer"] = file.add("buffers", uri=data_uri(data), byteLength=len(data))
    size, unused = {"byteLength": rows.nbytes}, {name: {"fallback": True}}
    fallback = file.add("buffers", uri="gone.bin", extensions=unused, **size)
    layout = {"byteStride": stride} if mode == "ATTRIBUTES" else {}
    extensions = {name: {**packing, "filter": filter}}
    view = file.add("bufferViews", buffer=fallback, extensions=extensions, **size, **layout)
    return file.add("accessors", bufferView=view, count=len(rows), **accessor)


def meshopt_file(mode="TRIANGLES", version=1):
    file = Gltf(mode=4)

    def vertices(rows, filter, shape, component):
        kind = {"type": shape, "componentType": component, "normalized": component != 5126}
        return packed(file, rows, filter=filter, version=version, **kind)

    normals = meshopt.encode_filter_oct(np.pad(NORMALS, ((0, 0), (0, 1))), 8, 16)
    colors = (
        (meshopt.encode_filter_color(COLORS / 255, 4, 8), "COLOR") if version else (COLORS, "NONE")
    )
    file.attributes.update(
        POSITION=vertices(meshopt.encode_filter_exp(SQUARE, 16), "EXPONENTIAL", "VEC3", 5126),
        NORMAL=vertices(normals, "OCTAHEDRAL", "VEC3", 5122),
        TEXCOORD_0=vertices(np.array(SQUARE_UVS, "u2") * 65535, "NONE", "VEC2", 5123),
        COLOR_0=vertices(*colors, "VEC4", 5121),
    )
    kind = {"type": "SCALAR", "componentType": 5123, "version": version}
    file.primitive["indices"] = packed(file, FACES.ravel().astype("u2"), mode, **kind)
    return file


@pytest.mark.parametrize(("mode", "version"), [("TRIANGLES", 0), ("INDICES", 1)])
def test_meshopt_decodes_each_mode_and_filter_and_needs_no_fallback(load, tmp_path, mode, version):
    assert_is_the_square(load(meshopt_file(mode, version)).mesh, 0.01)
    assert files_named_by(tmp_path / "a.gltf") == []


def test_meshopt_at_its_best_ratio_is_not_taken_for_damage(load):
    file = Gltf(mode=0)
    rows = np.ones((100_000, 3), "f4")
    file.attributes["POSITION"] = packed(file, rows, version=1, type="VEC3", componentType=5126)
    assert np.array_equal(load(file).mesh.positions, rows)


@pytest.mark.parametrize(
    ("change", "size", "cause"),
    [
        ({"count": 5}, 48, "48 bytes long, but decompresses to 60"),
        ({"count": 10**7}, 12 * 10**7, "too short for its count"),
        ({"count": 10**12}, 12 * 10**12, "limit"),
        ({"filter": "QUATERNION"}, 48, "damaged meshopt data"),
        ({"byteLength": 9}, 48, "damaged meshopt data"),
        ({"byteOffset": 9}, 48, "does not fit"),
    ],
)
def test_meshopt_that_contradicts_itself_is_refused(load, change, size, cause):
    file = meshopt_file()
    file["bufferViews"][1]["byteLength"] = size
    file["bufferViews"][1]["extensions"]["KHR_meshopt_compression"].update(change)
    with pytest.raises(AssetError, match=f"buffer view 1 .*{cause}"):
        load(file)


def test_a_stream_cut_or_scrambled_raises_no_other_exception(load):
    chance, whole = random.Random(1), draco_stream(compression_level=7)
    rows = meshopt.encode_gltf_buffer(meshopt.encode_filter_exp(SQUARE, 16), "ATTRIBUTES", 1)
    for file, stream in (draco_file(whole), whole), (meshopt_file(), rows):
        for _ in range(40):
            at = chance.randrange(len(stream))
            file["buffers"][1]["uri"] = data_uri(
                stream[:at] + chance.randbytes(1) + stream[at + 1 :]
            )
            with contextlib.suppress(AssetError):
                load(file)
    for size in range(0, len(whole) - 4, 9):
        with pytest.raises(AssetError, match="damaged Draco data"):
            load(draco_file(whole[:size]))


def test_a_missing_decoder_gets_the_line_that_installs_it(load, monkeypatch):
    file = meshopt_file()
    file["asset"]["generator"] = "never cached"
    monkeypatch.setitem(sys.modules, "meshopt", None)
    with pytest.raises(AssetError, match="pip install meshopt"):
        load(file)


def test_instances_are_placed_within_their_node(load):
    file = Gltf()
    turns = meshopt.encode_filter_quat([(0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5)], 8, 16)
    kind = {"type": "VEC4", "componentType": 5122, "normalized": True}
    attributes = {
        "TRANSLATION": file.accessor([(1, 0, 0), (0, 2, 0)]),
        "ROTATION": packed(file, turns, filter="QUATERNION", **kind),
        "SCALE": file.accessor([(1, 1, 1), (3, 1, 1)]),
    }
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file["nodes"][0].update(scale=[10, 10, 10], extensions=extensions)
    assert_allclose(load(file).matrices @ (1, 0, 0, 1), [(20, 0, 0, 1), (0, 50, 0, 1)], atol=0.01)
    del attributes["ROTATION"]
    assert_allclose(load(file).matrices @ (1, 0, 0, 1), [(20, 0, 0, 1), (30, 20, 0, 1)])
    attributes["SCALE"] = file.accessor([(1, 1, 1)])
    with pytest.raises(AssetError, match="node 0 has instance attributes of different counts"):
        load(file)


def test_a_webp_texture_keeps_its_alpha(load):
    file, image = Gltf(), io.BytesIO()
    Image.new("RGBA", (1, 1), (10, 20, 30, 40)).save(image, "WEBP", lossless=True)
    file.pbr["baseColorTexture"] = file.texture([[0]])
    source = file.add("images", bufferView=file.view(image.getvalue()), mimeType="image/webp")
    file["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": source}}}
    file["extensionsRequired"] = ["EXT_texture_webp"]
    assert load(file).material.maps["base_color"].pixels.tolist() == [[[10, 20, 30, 40]]]
