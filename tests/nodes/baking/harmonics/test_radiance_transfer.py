"""Radiance transfer, against formulas."""

import numpy as np
import pytest

from support.lit_shapes import X, Y, Z, corner, cube, lobe, lobe_on, quad
from wirework.nodes.baking import BakeError, Model, Work
from wirework.nodes.baking.harmonics.splitting import split
from wirework.nodes.baking.harmonics.transfer import Patch, shadowed
from wirework.nodes.baking.tracing import Lighting, Tracer
from wirework.nodes.library.bake.transfer import save_transfer, transfer
from wirework.runtime.assets import AssetError, Part
from wirework.runtime.baked.harmonics import of_panorama, panorama_directions
from wirework.runtime.baked.transfer import PartTransfer, read_transfer

LOBE = of_panorama(lobe(panorama_directions(64)))
WHITE = of_panorama(np.ones((32, 64, 3)))


def floor_of(model, samples=256, bounces=0):
    """The places of the first part's vertices, and their light under a white sky."""
    mesh, matrix = model.parts[0].mesh, np.eye(4, dtype="f4")
    splits = split(mesh.positions, mesh.indices, 0.4)
    patch = Patch(splits.applied_to(mesh), matrix)
    weights = shadowed(Work(), Lighting(Tracer(model)), patch, samples, bounces, 0)
    return patch.positions, PartTransfer(0, 0, splits, weights).light(WHITE)


@pytest.mark.parametrize(("light", "within"), [("unshadowed", 0.001), ("interreflected", 0.01)])
def test_a_convex_model_has_the_analytic_irradiance(light, within):
    leaning = np.array([[2, 0, 1, 0], [0, -1, 0, 5], [1, 1, 3, 0], [0, 0, 0, 1]], "f4")  # mirrors
    model = Model(tuple(Part(e.mesh, e.material, leaning[None]) for e in cube()))
    for each in transfer(Work(), model, light, spacing=100, samples=256).parts:
        normal = model.parts[each.part].mesh.normals[0] @ np.linalg.inv(leaning[:3, :3])
        assert abs(each.light(LOBE) - lobe_on(normal / np.linalg.norm(normal))).max() < within


def test_a_floor_beside_a_wall_loses_the_walls_form_factor():
    points, light = floor_of(corner())
    x = points[:, 0]
    errors = light[:, 0] - (1 + x / np.hypot(x, 1)) / 2
    assert abs(errors[x > 0].mean()) < 0.005
    assert abs(errors[x > 0]).max() < 0.03
    assert abs(errors[x == 0]).max() < 0.06  # in the wall's own plane, where nothing must leak


def test_a_red_wall_gives_back_its_share_of_red():
    model = Model((quad(X, X, -Z, (0, 0, 0)), *corner((0.8, 0, 0)).parts[1:]))
    far_below = quad(-0.001 * Y, 400 * X, -400 * Z, (0, 0, 0))  # so the wall sees half a sky
    points, light = floor_of(Model((*model.parts, far_below)), bounces=1)
    wall = (1 - points[:, 0] / np.hypot(points[:, 0], 1)) / 2
    assert (light[:, 0] - light[:, 2]).mean() == pytest.approx(wall.mean() * 0.8 / 2, rel=0.06)
    assert np.array_equal(light[:, 1], light[:, 2])


def test_a_closed_room_has_only_its_own_glow_and_any_number_of_cores_agree():
    room = Model(cube(inwards=True, color=(0.5, 0.5, 0.5), emissive=(1, 1, 1)))
    one, two = (transfer(Work(threads=n), room, spacing=9, samples=128, bounces=1) for n in (1, 2))
    assert np.mean([each.light(WHITE) for each in one.parts]) == pytest.approx(1.5, rel=0.02)
    assert not any(each.weights[:, :9].any() for each in one.parts)
    assert np.array_equal(one.parts[3].weights, two.parts[3].weights)


def test_a_vertex_under_a_block_takes_its_neighbours_light():
    points, light = floor_of(Model((quad(0 * X, X, -Z), *cube(0.2, (0, 0.19, 0)))), samples=64)
    assert light[(points == 0).all(axis=1)].min() > 0.4


def test_splitting_opens_no_crack_and_keeps_the_area():
    mesh = quad(0 * X, 3 * X, Y + X).mesh
    fine = split(mesh.positions, mesh.indices, 0.7).applied_to(mesh)
    a, b, c = fine.positions[fine.indices.T]
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == pytest.approx(12)
    edges = np.sort(fine.indices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    lengths = np.linalg.norm(np.subtract(*fine.positions[edges.T]), axis=1)
    assert lengths.max() <= 0.7
    assert lengths[uses == 1].sum() == pytest.approx(12 + 4 * 2**0.5)  # the outline alone
    with pytest.raises(BakeError, match="Raise `spacing`"):
        split(mesh.positions, mesh.indices, 1e-6, room=500)


def test_the_file_comes_back_and_knows_its_model(tmp_path):
    model, path = Model((quad(X, X, -Z),)), tmp_path / "a.transfer"
    save_transfer(baked := transfer(Work(), model, spacing=1, samples=16), str(path))
    read = read_transfer(path)
    assert np.allclose(read.parts[0].weights, baked.parts[0].weights, atol=1e-3)
    assert np.array_equal(read.parts[0].splits.ends, baked.parts[0].splits.ends)
    assert read.fits(model)
    assert not read.fits(Model((quad(X, 1.1 * X, -Z),)))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(AssetError, match="damaged"):
        read_transfer(path)
