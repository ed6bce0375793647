import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, U, V, unit, vectors
from support.model_files import png
from support.pictures import pose

RIGHT, UP, OUT = np.array([180, 90, 230]) / 127.5 - 1
TURNED = pose(yaw=45, scale=(2**0.5, 1, 1))  # it still fills the picture
AXES = np.array([(1, 0, -1), (0, 2**0.5, 0), (1, 0, 1)]) / 2**0.5
# Along the square's own right, up and out.
EXPECTED = {
    "mapped": (2 * RIGHT, 2 * UP, OUT),
    "blank": (0, 0, 1),
    "flipped": (RIGHT, -UP, OUT),
    "followed": (UP, -RIGHT, OUT),  # the image lies a quarter turn clockwise
    "bumped": (-0.5 * 3 / 8**0.5, 0.5 * 2 / 2, 1),  # against the rise in each metre
    "blended": (2.5 * RIGHT, 1.5 * UP, OUT),
}
SUNK = "vec3(sunk__uv.x, sunk__uv.y, sunk__height)"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("normals")
    (folder / "lean.png").write_bytes(png([[(180, 90, 230)]]))
    heights = np.full((1, 64), 51)
    heights[:, 32:40] = 255  # a wall, from u = 0.5 to 0.625
    (folder / "wall.png").write_bytes(png(heights))
    lean, wall = {"image": "lean.png"}, {"path": "wall.png", "filter": "nearest"}
    return Probe(
        folder,
        [*EXPECTED, SUNK],
        mapped=("material.normal_map", lean | {"strength": 2.0}),
        blank=("material.normal_map", {}),
        flipped=("material.normal_map", lean | {"green": "down"}),
        quarter=("material.uv_transform", {"rotation": 90.0}),
        followed=("material.normal_map", lean | {"uv": "<quarter", "axes": "uv"}),
        uv=("material.uv", {}),
        ramp=("math.expression", {"expression": "3 * uv.x + 2 * uv.y", "uv": "<uv"}),
        bumped=("material.bump", {"height": "<ramp", "scale": 0.5}),
        blended=(
            "material.blend_normals",
            {"base": "<mapped", "detail": "<flipped", "amount": 0.5},
        ),
        sunk=("material.parallax", {"image": wall, "depth": 0.5 * 2**0.5, "steps": 64}),
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_normals_on_a_turned_square(probe, name):
    expected = unit(np.array(EXPECTED[name]) @ AXES)
    assert_allclose(probe(name, at=TURNED), vectors(*expected), atol=0.003)


def test_parallax_ends_where_the_line_of_sight_meets_the_relief(probe):
    # At 45 degrees, the whole depth is a quarter of the square's width. The floor is at 0.8 of it.
    end = np.where(U < 0.5, np.minimum(U + 0.2, 0.5), np.where(U < 0.625, U, U + 0.2))
    assert_allclose(probe(SUNK, at=TURNED), vectors(end, V, 1 - 4 * (end - U)), atol=0.017)


def test_parallax_moves_nothing_head_on(probe):
    assert_allclose(probe(SUNK)[..., :2], vectors(U, V), atol=0.002)
