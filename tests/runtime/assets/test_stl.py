import struct

import pytest
from numpy.testing import assert_allclose

from wirework.runtime.assets import AssetError, load_model

FACETS = [[(0, 0, 0), (2, 0, 0), (0, 1.5, 0)], [(0, 0, 0), (0, 0, 1e-3), (1e-3, 0, 0)]]


def binary(header=b"", count=2, extras=(0, 0)):
    rows = (
        struct.pack("<12fH", 9, 9, 9, *(x for corner in facet for x in corner), extra)
        for facet, extra in zip(FACETS, extras, strict=True)
    )
    return struct.pack("<80sI", header.ljust(80), count) + b"".join(rows)


def solid(name, *facets):
    loops = ("".join("\t\tvertex {:e} {:e} {:e}\n".format(*at) for at in each) for each in facets)
    body = "".join(
        f"facet normal 0 0 0\n\touter loop\n{each}\tendloop\nendfacet\n" for each in loops
    )
    return f"solid {name}\n{body}endsolid {name}\n".encode()


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "thing.STL").write_bytes(content)
        [part] = load_model(tmp_path / "thing.STL").parts
        return part.mesh

    return load


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(binary(), id="binary"),
        pytest.param(binary(b"solid bracket"), id="binary that starts as text does"),
        pytest.param(binary(count=0) + b"\n", id="streamed"),
        pytest.param(solid("", *FACETS), id="text"),
        pytest.param(solid("vertex 1 2 3", FACETS[0]) + solid("齿轮 facet", FACETS[1]), id="two"),
        pytest.param(
            b"\xef\xbb\xbf" + solid("a", *FACETS).upper().replace(b"\n", b"\r\n"), id="CAD"
        ),
    ],
)
def test_each_form_gives_the_same_facets_with_normals_from_their_corners(load, content):
    mesh = load(content)
    assert_allclose(mesh.positions[mesh.indices], FACETS, 1e-6)
    assert_allclose(mesh.normals[mesh.indices], [[(0, 0, 1)] * 3, [(0, 1, 0)] * 3])
    assert mesh.colors is None


def test_a_facet_has_its_own_colour_or_the_headers(load):
    mesh = load(binary(b"COLOR=\0\x80\xff\xff", extras=(31, 0x8000)))
    assert_allclose(mesh.colors[::3], [(1, 0, 0, 1), (0, 0.2158, 1, 1)], atol=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"<html>", "it is not STL"),
        (solid("a"), "no facets"),
        (binary()[:-1], "cut short.* 2 facets take 184 bytes, not 183"),
        (binary(count=2**32 - 1), "cut short"),
        (binary(count=1), "too long"),
        (binary()[:-6] + b"\xff" * 6, "not finite"),
        (solid("a", *FACETS)[:-12], "cut short"),
        (solid("a", *FACETS).replace(b"1.5", b"1,5"), "line 6: expected 3 numbers .*1,5"),
        (solid("a", FACETS[0] + FACETS[1]), "6 vertices, which is not three for each facet"),
        (solid("a", *FACETS).decode().encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_refused_with_the_cause(load, content, cause):
    with pytest.raises(AssetError, match=f"thing.STL: .*{cause}"):
        load(content)
