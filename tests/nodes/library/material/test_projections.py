import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, X, Y, unit, vectors
from support.model_files import png

DOWN, ACROSS = (np.indices((64, 64)) + 0.5) / 64
# Red and green say where the image is read.
CHART = np.dstack([ACROSS, DOWN, 0 * DOWN]) * 255 + 0.5
BANDS = np.dstack([255 * (DOWN < 0.5)] * 3)
POINT = vectors(0.3 + 0.05 * X, 0.2 + 0.05 * Y, 0.4)
# It crosses the seam, at -Z, between the two pixels of a quad and at a slant.
BEHIND = vectors(0.1 * X + 0.033 * Y + 0.01, 0.4 + 0.01 * Y, -1)
LEANING = np.array([-2, 1, 2]) / 3
x, y, z = POINT.transpose(2, 0, 1)
READINGS = [
    *(f"vec3({n}__r, {n}__g, 0)" for n in ("on_x", "on_y", "on_z", "box")),
    *(f"vec3({n}__uv.x, {n}__uv.y, {n}__r)" for n in ("globe", "tin")),
    "box_normal",
]


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projections")
    for name, pixels in (("chart", CHART), ("bands", BANDS), ("lean", [[(180, 110, 230)]])):
        (folder / f"{name}.png").write_bytes(png(pixels))
    chart = {"image": {"path": "chart.png", "content": "data"}, "position": "<point", "size": 2.0}
    box = {"normal": LEANING.tolist(), "sharpness": 2.0}
    bands = {"image": "bands.png", "position": "<behind"}

    def from_place(text):
        return "math.expression", {"expression": text, "p": "<place"}

    return Probe(
        folder,
        READINGS,
        place=("material.position", {}),
        point=from_place("vec3(0.3, 0.2, 0.4) + 0.05 * p"),
        behind=from_place("vec3(0.1 * p.x + 0.033 * p.y + 0.01, 0.4 + 0.01 * p.y, -1)"),
        **{f"on_{axis}": ("material.project_planar", chart | {"axis": axis}) for axis in "xyz"},
        box=("material.project_box", chart | box),
        box_normal=("material.project_box_normal", box | {"image": "lean.png", "strength": 0.5}),
        globe=("material.project_sphere", bands),
        tin=("material.project_cylinder", bands | {"around": 3, "height": 2.0}),
    )


def charted(u, v):
    return vectors(u / 2 % 1, v / 2 % 1, 0)


@pytest.mark.parametrize(("axis", "uv"), [("x", (-z, -y)), ("y", (x, z)), ("z", (x, -y))])
def test_planar_is_upright_from_outside(probe, axis, uv):
    assert_allclose(probe(f"vec3(on_{axis}__r, on_{axis}__g, 0)"), charted(*uv), atol=0.006)


def test_box_blends_the_three_sides_that_face_the_surface(probe):
    sides = charted(z, -y), charted(x, z), charted(x, -y)  # from -X, +Y and +Z
    expected = sum(share * side for share, side in zip(LEANING**2, sides, strict=True))
    assert_allclose(probe("vec3(box__r, box__g, 0)"), expected, atol=0.006)


def test_box_normals_lean_along_each_sides_own_axes(probe):
    right, up, out = np.array([180, 110, 230]) / 127.5 - 1
    lean = LEANING**2 @ np.array([(0, up, right), (right, 0, -up), (right, up, 0)]) / out
    expected = unit(LEANING + 0.5 * (lean - LEANING * (lean @ LEANING)))
    assert_allclose(probe("box_normal")[3, 3], expected, atol=0.003)


@pytest.mark.parametrize("name", ["globe", "tin"])
def test_round_projections_close_with_no_seam(probe, name):
    seen = probe(f"vec3({name}__uv.x, {name}__uv.y, {name}__r)")
    turn = np.arctan2(BEHIND[..., 0], BEHIND[..., 2]) / (2 * np.pi) + 0.5
    down = {"globe": np.arccos(unit(BEHIND)[..., 1]) / np.pi, "tin": 0.5 - BEHIND[..., 1] / 2}
    assert turn.min() < 0.01 and turn.max() > 0.99
    # The smallest mipmap would give 0.5, and not the white of the upper band.
    assert_allclose(seen, vectors(turn * (3 if name == "tin" else 1), down[name], 1), atol=0.004)
