import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model_files import png
from wirework.runtime.assets import AssetError, load_model

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def test_the_original_cornell_box_has_each_thing_in_its_place(conformance):
    model = load_model(conformance / "obj/CornellBox-Original.obj")
    parts = {part.material.name: part for part in model.parts}
    assert sum(len(part.mesh.indices) for part in model.parts) == 36
    assert parts["light"].material.emissive == (17, 12, 4)
    assert parts["leftWall"].material.base_color == (0.63, 0.065, 0.05, 1)
    assert_allclose(parts["light"].mesh.box, [(-0.24, 1.98, -0.22), (0.23, 1.98, 0.16)], 1e-6)
    assert_allclose(parts["tallBox"].mesh.box, [(-0.71, 0, -0.67), (0.04, 1.2, 0.09)], 1e-6)
    assert_allclose(parts["floor"].mesh.normals[:, 1], 1)


def test_the_sphere_cornell_box_has_its_counts_smooth_normals_and_a_mirror(conformance):
    model = load_model(conformance / "obj/CornellBox-Sphere.obj")
    assert sum(len(part.mesh.indices) for part in model.parts) == 2188
    ball = next(part for part in model.parts if part.material.name == "leftSphere")
    outward = ball.mesh.positions - ball.mesh.box.mean(axis=0)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    assert (outward * ball.mesh.normals).sum(axis=1).min() > 0.999
    assert ball.material.metallic == 1


@pytest.mark.parametrize("start", range(8))
def test_a_concave_face_is_filled_exactly(write, start):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    text = "".join(f"v {x} 0 {-y}\n" for x, y in outline[start:] + outline[:start])
    [part] = load_model(write("u.obj", text + "f 1 2 3 4 5 6 7 8")).parts
    a, b, c = part.mesh.positions[part.mesh.indices.T]
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(7)


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/old wood.png").write_bytes(png([[(10, 20, 30)]]))
    library = (
        b"newmtl h\xf6lz\r\n\tKd 0.5 # grey\r\nTr 0.25\r\nmap_Kd -s 2 2 1 maps\\old wood.png\r\n"
    )
    (tmp_path / "my things.mtl").write_bytes(library)
    (tmp_path / "a.obj").write_bytes(
        b"\xef\xbb\xbfmtllib my things.mtl\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0 0.25\r\n"
        b"usemtl h\xf6lz\r\nf 1/1 \\\r\n 2/1 3/1 \r\n"
    )
    [part] = load_model(tmp_path / "a.obj").parts
    assert part.material.base_color == (0.5, 0.5, 0.5, 0.75)
    assert part.material.maps["base_color"].pixels.tolist() == [[[10, 20, 30, 255]]]
    assert_allclose(part.material.maps["base_color"].transform @ (0, 0.75, 1), (0, 0.5, 1))
    assert_allclose(part.mesh.uvs[0], [(0, 0.75)] * 3)


def test_corners_may_be_written_in_every_way_in_one_file(write):
    text = TRIANGLE + "vt 0.5 0.25\nvn 1 0 0\nf 1 2/1 3//1\n  f\t-3/-1/-1 -2/1/ +3\nv 9 9 9 0.5"
    mesh = load_model(write("a.obj", text)).parts[0].mesh
    assert mesh.positions[mesh.indices].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]] * 2
    assert mesh.uvs[0][mesh.indices, 1].tolist() == [[0, 0.75, 0], [0.75, 0.75, 0]]
    assert mesh.normals[mesh.indices, 0].tolist() == [[0, 0, 1], [1, 0, 0]]
    assert mesh.colors is None


def test_a_long_file_keeps_each_face_and_its_line_number(write):
    text = TRIANGLE + "f 1 2 3\nf -1 -2 -3\n" * 10_000
    mesh = load_model(write("a.obj", text)).parts[0].mesh
    assert mesh.normals[mesh.indices[:, 0], 2].tolist() == [1, -1] * 10_000
    with pytest.raises(AssetError, match="line 20008: it refers to vertex 7"):
        load_model(write("a.obj", text + "\n# more\nf 1 \\\n2 3\nf 1 2 7"))


@pytest.mark.parametrize(
    ("groups", "edge"),
    [(("1", "1"), (0.5**0.5, 0, 0.5**0.5)), (("1", "2"), (0, 0, 1)), (("off", "0"), (0, 0, 1))],
)
def test_faces_of_one_smoothing_group_share_normals_whatever_their_material(write, groups, edge):
    text = (
        "v 0 0 0\nv 0 1 0\nv -5 0 0\nv 0 0 -1\nv 0 1 -1\ns {}\nf 1 2 3\ns {}\nusemtl b\nf 1 4 5 2"
    )
    front = load_model(write("a.obj", text.format(*groups))).parts[0].mesh
    assert_allclose(front.normals[front.indices[0, [0, 2]]], [edge, (0, 0, 1)], atol=1e-6)


@pytest.mark.parametrize("start", range(4))
def test_a_dart_is_split_along_the_diagonal_inside_it(write, start):
    corners = " ".join(str((start + at) % 4 + 1) for at in range(4))
    [part] = load_model(write("a.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf " + corners)).parts
    assert (part.mesh.normals[:, 2] == 1).all()


@pytest.mark.parametrize("color", ["1 0.50196 0", "255 128 0"])
def test_vertex_colours_are_srgb(write, color):
    [part] = load_model(write("a.obj", f"v 0 0 0 {color}\np 1")).parts
    assert_allclose(part.mesh.colors, [(1, 0.2158, 0, 1)], atol=1e-4)


def test_lines_points_and_vertex_colours(write):
    lines, points = load_model(write("a.obj", TRIANGLE + "v 1 1 1 1 0 0\nl 1 2 3\np 4")).parts
    assert lines.mesh.indices.tolist() == [[0, 1], [1, 2]]
    assert points.mesh.colors.tolist() == [[1, 0, 0, 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no faces"),
        (TRIANGLE + "f 1 2 4", "line 4: it refers to vertex 4"),
        (TRIANGLE + "f 0 1 2", "vertex 0"),
        (TRIANGLE + "f 1 2 -4", "vertex -4"),
        (TRIANGLE + "f 1//1 2//1 3//1", "normal 1"),
        (TRIANGLE + "f 1 2", "3 or more"),
        (TRIANGLE + "f 1 2 x", "found 'x'"),
        ("v 1,5 0 0", "line 1: expected 3 or more numbers such as 1.5"),
        ("v 0 0 0\nv 1 2 3,5", "line 2: expected 3"),
        ("v 0 0 0\ncurv 0 1 1", "export it as polygons"),
        (TRIANGLE + "f 1 2 3\nf 1 2-3 f", "line 5: .*found '2-3'"),
        ("v nan 0 0", "line 1"),
        (TRIANGLE + "v 1e99 0 0\nf 1 2 4", "not finite"),
        ("mtllib bad.mtl", "'bad.mtl', line 2"),
        (TRIANGLE + "mtllib empty.mtl\nusemtl wood\nf 1 2 3", "'wood'"),
        (TRIANGLE + "mtllib a.mtl\nusemtl other\nf 1 2 3", "'other'"),
        (TRIANGLE + "mtllib a.mtl\nusemtl wood\nf 1 2 3", "'wood.png' is TIFF.*Save it as PNG"),
        ("v\0 \0", "UTF-8"),
    ],
)
def test_a_damaged_file_is_refused_with_its_name_and_the_cause(write, text, cause):
    write("a.mtl", "newmtl wood\nmap_Kd wood.png")
    write("wood.png", "II*\0")
    write("empty.mtl", "")
    write("bad.mtl", "newmtl wood\nKd red")
    with pytest.raises(AssetError, match=f"thing.obj: .*{cause}"):
        load_model(write("thing.obj", text))
