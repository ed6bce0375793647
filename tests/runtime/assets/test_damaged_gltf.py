import contextlib
import copy
import json
import random

import pytest

from support.model_files import Gltf, data_uri, png
from wirework.runtime.assets import AssetError, load_model


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    """It would take in thousands of files that are read once."""
    monkeypatch.setenv("WIREWORK_CACHE", "off")


def whole_file():
    """Valid, and with something in most tables."""
    file = Gltf(doubleSided=True)
    file.pbr["baseColorTexture"] = file.texture([[(1, 2, 3)]], wrapS=33071)
    file.pbr["baseColorTexture"]["extensions"] = {"KHR_texture_transform": {"rotation": 1}}
    file.primitive["indices"] = file.accessor([0, 1, 2, 3], "u1")
    file.primitive["targets"] = [{"POSITION": 0}]
    file.attributes["JOINTS_0"] = file.accessor([(0, 0, 0, 0)] * 4, "u1")
    file.attributes["WEIGHTS_0"] = file.accessor([(1, 0, 0, 0)] * 4)
    indices = {"bufferView": 2, "componentType": 5121}
    file["accessors"][0]["sparse"] = {"count": 2, "indices": indices, "values": {"bufferView": 0}}
    file["nodes"] = [{"children": [1], "scale": [1, 1, 1]}, {"mesh": 0, "skin": 0, "weights": [1]}]
    file.add("skins", joints=[0])
    file["materials"][0]["normalTexture"] = {"index": 0, "scale": 1}
    file["materials"][0]["extensions"] = {
        "KHR_materials_emissive_strength": {"emissiveStrength": 2}
    }
    file.camera("perspective", {"rotation": [0, 0, 0, 1]}, yfov=1, znear=1, zfar=2, aspectRatio=1)
    file.camera("orthographic", xmag=1, ymag=1, znear=0, zfar=1)
    file.light("spot", intensity=1, range=1, spot={"innerConeAngle": 0, "outerConeAngle": 1})
    return json.loads(json.dumps(file))


def changed(tree, place, value):
    tree = inner = copy.deepcopy(tree)
    for key in place[:-1]:
        inner = inner[key]
    if value is ...:
        del inner[place[-1]]
    else:
        inner[place[-1]] = value
    return tree


def places(tree):
    for key, inner in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield (key,)
        if isinstance(inner, dict | list):
            yield from ((key, *rest) for rest in places(inner))


LIGHT = "extensions", "KHR_lights_punctual", "lights", 0
HUGE = {"componentType": 5126, "type": "VEC3", "count": 10**12}


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("asset", "version"), "1.0", "Export it as glTF 2.0"),
        (("extensionsRequired",), ["KHR_materials_volume"], "KHR_materials_volume"),
        (("extensionsRequired",), ["KHR_texture_basisu"], "PNG, JPEG or WebP .* KTX2"),
        (("textures", 0), {"extensions": {"KHR_texture_basisu": {"source": 0}}}, "KTX2"),
        (("images", 0, "uri"), data_uri(b"\xabKTX 20\xbb"), "image 0 .* KTX2"),
        (("asset", "minVersion"), "2.1", "needs glTF '2.1'"),
        (("cameras", 0, "type"), "orthographic", "camera 0 .* no property of that name"),
        (("cameras", 0, "perspective", "zfar"), 0.5, "camera 0 .* not beyond its znear"),
        (("cameras", 0, "perspective", "yfov"), 50, r"cameras\[0\].perspective.yfov"),
        (("cameras", 1, "orthographic", "ymag"), 0, "camera 1 .* sees nothing"),
        (("nodes", 2, "translation"), [1e300, 0, 0], "not finite"),
        (("nodes", 4, "extensions", "KHR_lights_punctual", "light"), 1, "light 1"),
        ((*LIGHT, "type"), "area", "'area'"),
        ((*LIGHT, "intensity"), "nan", "intensity"),
        ((*LIGHT, "spot", "innerConeAngle"), 1.2, "light 0 .* wider"),
        (("buffers", 1, "uri"), data_uri(b"\xff" * 32), "accessor 1 .* not finite"),
        (("nodes", 1, "children"), [0], "cycle"),
        (("nodes", 1, "children"), [1], "cycle"),
        (("nodes", 1, "mesh"), 7, "mesh 7"),
        (("nodes", 1, "mesh"), -1, r"nodes\[1\].mesh"),
        (("nodes", 0, "scale"), [1e300, 1, 1], "not finite"),
        (("accessors", 0), HUGE, "limit"),
        (("accessors", 0, "count"), 5, "does not fit"),
        (("accessors", 1, "count"), 3, "3 elements for 4 vertices"),
        (("buffers", 2, "uri"), data_uri(bytes([0, 1, 2, 9])), "vertex 9"),
        (("buffers", 0, "uri"), data_uri(bytes(8)), "cut short"),
        (("buffers", 0, "uri"), "data:;base64,***", "base64"),
        (("buffers", 0, "uri"), "gone.bin", "'gone.bin', which does not exist"),
        (("buffers", 0, "uri"), ".", "not a file"),
        (("buffers", 0, "uri"), "https://wirework.invalid/a.bin", "not a local file"),
        (("images", 0, "uri"), "gone.png", "'gone.png', which does not exist"),
        (("images", 0, "uri"), data_uri(png([[0] * 99])[:45]), "image 0 is damaged"),
        (("images", 0, "uri"), data_uri(png([[0] * 9000])), "limit of 8192"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_refused_with_the_files_name_and_the_cause(write, place, value, cause):
    with pytest.raises(AssetError, match=f"thing.gltf: .*{cause}"):
        load_model(write("thing.gltf", json.dumps(changed(whole_file(), place, value))))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.glb", None, "does not exist"),
        ("a.xyz", b"", "must end in .glb, .gltf, .obj, .ply, .stl"),
        ("a.FBX", b"", "doesn't read FBX files. Export it as glTF"),
        ("a.blend", b"", "in Blender, and use File > Export > glTF 2.0"),
        ("a.glb", b"", "it is empty"),
        ("a.glb", b"\x89PNG\xff", "not glTF"),
        ("a.glb", b"glTF\2\0\0\0\xff\0\0\0" + bytes(20), "cut short: 32 bytes of 255"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.gltf", b'{"extras":' + b"[" * 100_000, "not valid glTF"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_no_model_is_refused(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(AssetError, match=f"{name}: .*{cause}"):
        load_model(tmp_path / name)


@pytest.mark.filterwarnings("error")
def test_no_value_anywhere_in_the_json_raises_another_exception(write):
    tree, refused = whole_file(), 0
    assert load_model(write("a.gltf", json.dumps(tree))).parts
    for place in places(tree):
        for value in (..., None, -1, 0, 1, 2, 3, 10**400, 1e300, "x\0", [], {}):
            try:
                load_model(write("a.gltf", json.dumps(changed(tree, place, value))))
            except AssetError:
                refused += 1
    assert refused > 500


@pytest.mark.filterwarnings("error")
def test_a_binary_file_cut_or_scrambled_anywhere_raises_no_other_exception(conformance, tmp_path):
    chance, path = random.Random(1), tmp_path / "a.glb"
    for name in ("BoxInterleaved", "TextureEncodingTest"):
        whole = (conformance / "gltf" / name / f"{name}.glb").read_bytes()
        for _ in range(150):
            path.write_bytes(whole[: chance.randrange(len(whole))])
            with pytest.raises(AssetError):
                load_model(path)
            data = bytearray(whole)
            data[chance.randrange(chance.choice([28, len(data)]))] = chance.randrange(256)
            path.write_bytes(data)
            with contextlib.suppress(AssetError):
                load_model(path)
