import collections

import numpy as np
import pytest

from wirework.nodes import Vec3
from wirework.nodes.baking import BakeError
from wirework.nodes.baking.geometry.patches import tessellated
from wirework.nodes.library.bake.geometry import bezier_patches

# y = x³ + z², over the unit square.
HILL = np.array([[(i / 3, (i == 3) + j * (j - 1) / 6, j / 3) for i in range(4)] for j in range(4)])
TEXT = "1\n3 3\n" + "".join(f"{x} {y} {z}\n" for x, y, z in HILL.reshape(-1, 3))


def test_a_patch_matches_its_formula_within_the_tolerance():
    points = [Vec3(*each) for each in HILL.reshape(-1, 3)]
    mesh = bezier_patches(points=points, tolerance=0.01).parts[0].mesh
    x, y, z = mesh.positions.T
    np.testing.assert_allclose(y, x**3 + z**2, atol=1e-6)
    np.testing.assert_allclose(mesh.uvs[0], np.column_stack([x, z]), atol=1e-6)
    normals = np.column_stack([-3 * x**2, np.ones_like(x), -2 * z])
    np.testing.assert_allclose(mesh.normals / mesh.normals[:, 1:2], normals, atol=1e-5)
    assert mesh.normals[:, 1].min() > 0
    assert mesh.moments[0][1] == pytest.approx(1)
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), 50)
    x, y, z = (shares @ mesh.positions[mesh.indices]).T
    assert 0.004 < np.abs(y - x**3 - z**2).max() <= 0.01


def test_unlike_patches_close_with_no_crack_and_have_normals_at_their_poles():
    profile = np.array([(0, 1), (0.6, 1), (0.6, -1), (0, -1)])
    patches = []
    for quarter, bulge in enumerate((1, 3, 0.8, 1.5)):
        arc = np.array([1, bulge * (1 + 0.55j), bulge * (0.55 + 1j), 1j]) * 1j**quarter
        ring = profile[:, :1] * arc
        patches.append(np.stack([ring.imag, profile[:, [1] * 4], ring.real], axis=-1))
    patches[1] = patches[1][::-1, ::-1] + 1e-6
    patches[2] = np.rot90(patches[2])
    mesh = tessellated(patches, 0.05)
    corners = mesh.positions[mesh.indices].tolist()
    sides = collections.Counter((*t[n], *t[n - 1]) for t in corners for n in range(3))
    assert all(count == sides[side[3:] + side[:3]] == 1 for side, count in sides.items())
    poles = np.abs(mesh.positions[:, 1]) > 0.9999
    np.testing.assert_allclose(mesh.normals[poles], mesh.positions[poles], atol=1e-3)


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + TEXT.replace("\n", "\r\n\r\n"), TEXT.replace(" ", ", "), "# hill" + TEXT[1:]],
)
def test_a_file_as_people_save_it_gives_the_same_model(tmp_path, text):
    (path := tmp_path / "hill.bpt").write_bytes(text.encode())
    mesh = bezier_patches(str(path), tolerance=0.1, scale=2, up="z").parts[0].mesh
    x, y, z = mesh.positions.T / 2
    np.testing.assert_allclose(-z, x**3 + y**2, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no patches"),
        ("2" + TEXT[1:], "promises 2 patches, and it has 1"),
        (TEXT.replace(".", ","), "line 3 has '0,0'"),
        (TEXT.replace("3 3\n", "4 4\n"), "needs 25 points, and the text ends after 16"),
        (TEXT.replace("1.0", "nan"), "line 6 has 'nan'"),
        (TEXT.replace("1.0", "1e11"), "Raise the tolerance"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, text, message):
    (path := tmp_path / "hill.bpt").write_text(text)
    with pytest.raises(BakeError, match=message):
        bezier_patches(str(path))
