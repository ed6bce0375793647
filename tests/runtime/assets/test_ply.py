import contextlib
import random
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import png
from wirework.runtime.assets import AssetError, load_model
from wirework.runtime.assets.formats import files_named_by

FORMS = "ascii", "binary_little_endian", "binary_big_endian"
CODES = {"float": "f", "double": "d", "uchar": "B", "ushort": "H", "int": "i"}
XYZ, RGB = "float x, float y, float z", "uchar red, uchar green, uchar blue"
CORNERS = "list uchar int vertex_indices"
HOUSE = [(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0), (1, 2, 0)]


def ply(form="ascii", comments=(), **elements):
    """Each element is its properties and its rows."""
    header, body = ["ply", f"format {form} 1.0", *(f"comment {each}" for each in comments)], b""
    for name, (properties, rows) in elements.items():
        properties = properties.split(", ")
        header += [f"element {name} {len(rows)}", *(f"property {each}" for each in properties)]
        for row in rows:
            codes, values = "<>"["big" in form], []
            for each, value in zip(properties, row, strict=True):
                *count, kind = (CODES[word] for word in each.split()[:-1] if word != "list")
                codes += count[0] + kind * len(value) if count else kind
                values += [len(value), *value] if count else [value]
            text = " ".join(map(str, values)).encode() + b"\n"
            body += text if form == "ascii" else struct.pack(codes, *values)
    return "\n".join([*header, "end_header\n"]).encode() + body


def house(form="ascii"):
    faces = [([3, 2, 4], 7), ([0, 1, 2, 3], 7)]
    return ply(form, vertex=(XYZ, HOUSE), face=(CORNERS + ", int flags", faces))


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "thing.ply").write_bytes(content)
        return load_model(tmp_path / "thing.ply").parts

    return load


@pytest.mark.parametrize(
    "content",
    [*map(house, FORMS), b"\xef\xbb\xbf" + house().replace(b"\n", b" \r\n")],
    ids=[*FORMS, "windows"],
)
def test_triangles_and_quads_may_be_mixed_and_are_shaded_flat(load, content):
    [part] = load(content)
    triangles = np.array(HOUSE)[[(3, 2, 4), (0, 1, 2), (0, 2, 3)],]
    assert part.mesh.positions[part.mesh.indices].tolist() == triangles.tolist()
    assert part.mesh.normals.tolist() == [[0, 0, 1]] * 9


@pytest.mark.parametrize("form", FORMS)
def test_normals_colours_and_uvs_are_read_among_properties_and_elements_that_are_not(load, form):
    properties = f"{XYZ}, double quality, float nx, float ny, float nz, {RGB}, float s, float t"
    rows = [(*at, 0.5, 0, 1, 0, 255, 128, 0, 0.25, 0.125) for at in HOUSE]
    other = "list ushort float notes", [([1.5],), ([],)]
    faces = "list uchar int vertex_index", [([0, 1, 2, 3],)]
    [part] = load(ply(form, camera=other, vertex=(properties, rows), face=faces))
    assert part.mesh.indices.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert part.mesh.normals[0].tolist() == [0, 1, 0]
    assert_allclose(part.mesh.colors[0], (1, 0.2158, 0, 1), atol=1e-4)
    assert part.mesh.uvs[0][0].tolist() == [0.25, 0.875]
    assert part.material.base_color == (1, 1, 1, 1)


@pytest.mark.parametrize(("kind", "most"), [("uchar", 255), ("ushort", 65535), ("float", 1)])
def test_vertices_with_no_faces_are_a_cloud_of_points(load, kind, most):
    vertex = f"{XYZ}, {RGB.replace('uchar', kind)}", [(*at, most, 0, 0) for at in HOUSE]
    [part] = load(ply(FORMS[1], vertex=vertex, face=(CORNERS, [])))
    assert part.mesh.indices.tolist() == [[0], [1], [2], [3], [4]]
    assert_allclose(part.mesh.colors, [(1, 0, 0, 1)] * 5, 1e-6)


def test_faces_may_have_the_colours_and_edges_are_lines(load):
    face = f"{CORNERS}, {RGB}", [([0, 1, 2, 3], 255, 0, 0), ([3, 2, 4], 0, 0, 255)]
    faces, edges = load(
        ply(vertex=(XYZ, HOUSE), face=face, edge=("int vertex1, int vertex2", [(0, 4)]))
    )
    assert_allclose(faces.mesh.colors[faces.mesh.indices[:, 0], 0], [1, 1, 0], 1e-6)
    assert edges.mesh.indices.tolist() == [[0, 4]]


def test_meshlabs_textures_each_get_their_faces(load, tmp_path):
    (tmp_path / "old wall.png").write_bytes(png([[10]]))
    (tmp_path / "roof.png").write_bytes(png([[20]]))
    rows = [([3, 2, 4], [0, 0, 1, 0, 0.5, 1], 1), ([0, 1, 2], [0.25] * 6, 0), ([0, 2, 3], [], -1)]
    face = f"{CORNERS}, list uchar float texcoord, int texnumber", rows
    comments = "TextureFile old wall.png", "TextureFile roof.png"
    bare, wall, roof = load(ply(FORMS[1], comments, vertex=(XYZ, HOUSE), face=face))
    assert not bare.material.maps
    assert [each.material.maps["base_color"].pixels[0, 0, 0] for each in (wall, roof)] == [10, 20]
    assert roof.mesh.uvs[0][roof.mesh.indices].tolist() == [[[0, 1], [1, 1], [0.5, 0]]]
    assert files_named_by(tmp_path / "thing.ply") == ["old wall.png", "roof.png"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"solid", "it is not PLY"),
        (house()[:40], "no 'end_header'"),
        (house().replace(b"float y", b"quad y"), "line 5: .* 'property quad y'"),
        (house().replace(b"float y", b"float why"), "no vertices with an x, a y and a z"),
        (house().replace(b"2 1 0", b"2 1,5 0"), "line 13: .* found '1,5'"),
        (house().replace(b"3 2 4", b"3 2 5"), "vertex 5, but there are 5"),
        (house().replace(b"3 2 4", b"3 2 -1"), "vertex -1"),
        (house().replace(b"face 2", b"face 1"), "more than its header says"),
        (house(FORMS[1])[:-1], "cut short .* 2 rows of 'face'"),
        (house(FORMS[1]).replace(b"vertex 5", b"vertex 99999999999"), "cut short"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(AssetError, match=f"thing.ply: .*{cause}"):
        load(content)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_file_scrambled_anywhere_raises_no_other_exception(load):
    chance = random.Random(1)
    for whole in map(house, FORMS):
        for _ in range(60):
            data = bytearray(whole)
            data[chance.randrange(len(data))] = chance.choice(b"\0\xff\n -.019e")
            with contextlib.suppress(AssetError):
                load(data)
