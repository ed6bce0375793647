import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from wirework.nodes import Vec3
from wirework.nodes.baking import BakeError, Work
from wirework.nodes.library.bake.geometry import bounding_box, bounding_sphere, hull
from wirework.runtime.assets import Material, Mesh, Model, Part
from wirework.runtime.assets.detail.vectors import gaps

TURN = Rotation.from_euler("xyz", (20, 35, 50), degrees=True).as_matrix()


def cloud(points):
    points = np.asarray(points, np.float32)
    indices = np.arange(len(points), dtype=np.uint32)[:, None]
    return Model((Part(Mesh(indices, points, points), Material()),))


def assert_closed_round(solid, model):
    mesh = solid.parts[0].mesh
    corners = mesh.positions[mesh.indices]
    sides = [(*t[n], *t[n - 1]) for t in corners.tolist() for n in range(3)]
    assert sorted(sides) == sorted(side[3:] + side[:3] for side in sides)
    assert mesh.moments[1] > 0
    planes = ConvexHull(mesh.positions).equations
    assert (model.parts[0].mesh.positions @ planes[:, :3].T + planes[:, 3]).max() <= 1e-7


@pytest.mark.parametrize("squash", [(3, 1, 0.5), (1, 1, 0), (1, 0, 0)])
def test_every_bound_is_closed_and_holds_everything(squash):
    model = cloud(np.random.default_rng(1).normal(size=(60, 3)) * squash @ TURN + 7)
    for bound in (bounding_box(model), bounding_box(model, True), bounding_sphere(model, 0.1)):
        assert_closed_round(bound.model, model)
    assert_closed_round(hull(Work(), model, 0.3).model, model)


def test_an_oriented_box_finds_a_turned_one():
    local = np.random.default_rng(2).choice([-1, 1, 0.3], (200, 3)) * (3, 1, 0.5)
    model = cloud(local @ TURN + 2)
    box = bounding_box(model, oriented=True)
    assert sorted(box.size) == pytest.approx([1, 2, 6], abs=1e-4)
    corner = box.center + box.rotation * (box.size * Vec3(0.5))
    assert np.abs(model.parts[0].mesh.positions - corner).max(axis=1).min() < 1e-4


def test_the_least_sphere_is_that_of_a_tetrahedron_or_of_a_far_pair():
    inner = np.random.default_rng(3).uniform(-0.9, 0.9, (50, 3))
    tetrahedron = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    sphere = bounding_sphere(cloud(np.vstack([inner, tetrahedron]) + 5), 0.05)
    assert (*sphere.center, sphere.radius) == pytest.approx((5, 5, 5, 3**0.5), abs=1e-5)
    reach = np.linalg.norm(sphere.model.parts[0].mesh.positions - 5, axis=1).max()
    assert reach <= 1.05 * sphere.radius
    sphere = bounding_sphere(cloud([*inner, [-2, 0, 0], [4, 0, 0]]), 1)
    assert (*sphere.center, sphere.radius) == pytest.approx((1, 0, 0, 3), abs=1e-5)


def test_a_hull_keeps_its_tolerance_with_fewer_faces(ball):
    mesh, counts = ball.parts[0].mesh, []
    corners = mesh.positions.astype(float)[mesh.indices.T]
    for tolerance in (0.3, 0.1):
        solid, error = hull(Work(), ball, tolerance)
        assert_closed_round(solid, ball)
        points = np.unique(solid.parts[0].mesh.positions, axis=0)
        worst = max(gaps(np.broadcast_to(e, corners[0].shape), *corners).min() for e in points)
        assert worst == pytest.approx(error, abs=1e-5)
        assert tolerance / 2 < worst <= tolerance
        counts.append(len(solid.parts[0].mesh.indices))
    assert counts[0] < counts[1] < len(mesh.indices) / 2


def test_nothing_has_no_bounds():
    with pytest.raises(BakeError, match="no bounds"):
        hull(Work(), Model(()))
