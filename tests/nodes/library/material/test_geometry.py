import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, U, V, X, Y, square, vectors
from support.model_files import SQUARE_UVS
from support.pictures import pose

TURNED = pose((0, 0, 3), yaw=60, scale=(2, 1, 4))  # it still fills the picture
SIN, COS = np.sin(np.pi / 3), 0.5
WORLD = vectors(X, Y, 3 - X * SIN / COS)
EXPECTED = {
    "world": WORLD,
    "local": vectors(X, Y, 0),
    "facing": (SIN, 0, COS),
    "own_facing": (0, 0, 1),
    "axes__tangent": (COS, 0, -SIN),
    "axes__bitangent": (0, 1, 0),
    "vec3(first.x, first.y, clock)": vectors(U, V, 1.5),
    "vec3(second.x, second.y, 1 if front else 0)": vectors(V, 2 * U, 1),
    "vec3(paint.r, paint.g, paint.a)": (0.2, 0.4, 0.8),
    "placed__position": (0, 0, 3),
    "placed__scale": (2, 1, 4),
    "viewer__direction": (0, 0, 1),
    "viewer__position": (0, 0, 100),
    "vec3(viewer__metres - 97)": vectors(np.linalg.norm(WORLD - (0, 0, 100), axis=2) - 97),
    "point_back": vectors(X, Y, 0),
    "direction_out": (2 * COS, 0, -2 * SIN),
    "normal_out": np.array([COS / 2 + SIN / 4, 0, COS / 4 - SIN / 2]) / np.hypot(1 / 2, 1 / 4),
    "vec3(own__color.g, own__roughness, own__emissive.z)": (0.5 * 0.4, 0.3, 0.7),
    "facet": (SIN, 0, COS),
    "vec3(place__uv.x, place__uv.y, place__depth - 97)": vectors(U, 1 - V, X * SIN / COS),
    "vec3(rim)": 0.1 + 0.9 * (1 - COS) ** 3,
}
RANDOM = "vec3(placed__random)"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(
        tmp_path_factory.mktemp("geometry"),
        [*EXPECTED, RANDOM],
        world=("material.position", {}),
        local=("material.position", {"space": "object"}),
        facing=("material.normal", {}),
        own_facing=("material.normal", {"space": "object"}),
        axes=("material.tangents", {}),
        first=("material.uv", {}),
        second=("material.uv", {"uv_set": "second"}),
        clock=("material.time", {}),
        front=("material.is_front", {}),
        paint=("material.vertex_color", {}),
        placed=("material.object", {}),
        viewer=("material.view", {}),
        point_back=("material.transform", {"vector": "<world", "into": "object"}),
        direction_out=("material.transform", {"vector": [1, 0, 0], "kind": "direction"}),
        normal_out=("material.transform", {"vector": [1, 0, 1], "kind": "normal"}),
        own=("material.model", {}),
        facet=("material.facet_normal", {}),
        place=("material.screen", {}),
        rim=("material.fresnel", {"power": 3.0, "facing": 0.1}),
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    file = square(color=(1, 0.5, 1, 1), emissiveFactor=[0, 0, 0.7], doubleSided=True)
    file.pbr["roughnessFactor"] = 0.3
    file.attributes["TEXCOORD_1"] = file.accessor([(v, 2 * u) for u, v in SQUARE_UVS])
    file.attributes["COLOR_0"] = file.accessor([(0.2, 0.4, 0.6, 0.8)] * 4)
    return file.save(tmp_path_factory.mktemp("model") / "painted.gltf")


@pytest.mark.parametrize("reading", EXPECTED)
def test_a_turned_and_stretched_square(probe, model, reading):
    seen = probe(reading, model, TURNED, time=1.5)
    assert_allclose(seen, np.broadcast_to(EXPECTED[reading], seen.shape), atol=0.005)


def test_the_back_knows_that_it_is_and_faces_the_camera(probe, model):
    assert not probe("vec3(second.x, second.y, 1 if front else 0)", model, pose(yaw=180))[
        ..., 2
    ].any()
    assert_allclose(probe("facing", model, pose(yaw=180))[8, 8], (0, 0, 1), atol=0.002)


def test_objects_in_a_row_get_scattered_numbers(probe, model):
    seen = np.array([probe(RANDOM, model, pose((0, 0, z))) for z in range(-8, 8)])
    numbers = seen[:, 0, 0, 0]
    assert (seen == numbers[:, None, None, None]).all()
    assert len(set(numbers)) == 16
    assert 0 <= numbers.min() < 0.25 and 0.75 < numbers.max() <= 1
