import threading
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from support.reliefs import model_of, sheet
from wirework.nodes import Vec2
from wirework.nodes.baking import BakeError, Work
from wirework.nodes.baking.geometry import charting
from wirework.nodes.baking.geometry.islands import IslandMove, islands_of
from wirework.nodes.baking.geometry.joining import signed_areas
from wirework.nodes.baking.texels import rasterized
from wirework.nodes.baking.work import Cancelled
from wirework.nodes.library.bake.geometry import bounding_box
from wirework.nodes.library.bake.uvs import move_islands, project_uvs, unwrap
from wirework.runtime.assets import Model, TextureMap


@pytest.fixture(scope="module")
def cube(ball):
    return unwrap(Work(), bounding_box(ball).model, resolution=64)


def areas_of(mesh):
    a, b, c = mesh.positions[mesh.indices.T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2


def test_islands_keep_their_padding_and_are_even_and_not_mirrored(rigged, assert_still_rigged):
    model = unwrap(Work(), rigged, resolution=96, padding=2)
    mesh, old = model.parts[0].mesh, rigged.parts[0].mesh
    assert_still_rigged(model)
    np.testing.assert_allclose(mesh.positions[mesh.indices], old.positions[old.indices], atol=1e-6)
    uvs, areas = mesh.uvs[0], signed_areas(mesh.uvs[0], mesh.indices)
    assert uvs.min() >= 0
    assert uvs.max() <= 1
    assert areas.min() > 0
    assert areas.sum() > 0.35
    assert not rasterized(uvs, mesh.indices, 192, 192, reach=0).overlaps
    islands = islands_of(model)
    densities = [areas[e.triangles].sum() / areas_of(mesh)[e.triangles].sum() for e in islands]
    assert max(densities) < 1.3 * min(densities)
    for island in islands:
        gaps = KDTree(np.delete(uvs, island.vertices, axis=0)).query(uvs[island.vertices])[0]
        assert gaps.min() * 96 >= 4


@pytest.mark.parametrize("length", [3, 12])
def test_a_long_island_is_as_dense_as_the_others_and_spans_the_square(length):
    shapes = (lambda u, v: (length * u, -v, 0)), (lambda u, v: (u, -v, 3))
    model = unwrap(Work(), model_of(*(sheet(each, 1) for each in shapes)), resolution=256)
    plank, tile = (np.ptp(each.mesh.uvs[0], axis=0) for each in model.parts)
    assert plank.max() > 0.98
    assert plank.max() / length == pytest.approx(tile.max(), rel=0.06)


def test_another_process_cuts_the_same_islands_and_is_ended_by_a_cancel(ball, monkeypatch):
    here = unwrap(Work(), ball, resolution=64).parts[0].mesh
    monkeypatch.setattr(charting, "MOST_IN_PLACE", 0)
    there = unwrap(Work(), ball, resolution=64).parts[0].mesh
    np.testing.assert_array_equal(here.uvs[0][here.indices], there.uvs[0][there.indices])
    cancel, mesh = threading.Event(), ball.parts[0].mesh
    cancel.set()
    with pytest.raises(Cancelled):
        charting.charted([mesh.positions, mesh.indices, mesh.normals], Work(cancel=cancel).check)


def test_islands_that_cannot_fit_are_refused(cube):
    with pytest.raises(BakeError, match=r"6 islands .* Raise the resolution"):
        unwrap(Work(), cube, resolution=8, padding=8)


@pytest.mark.parametrize("shape", ["box", "cylindrical", "spherical"])
def test_a_projection_mirrors_nothing_and_no_triangle_spans_the_seam(
    rigged, shape, assert_still_rigged
):
    model = project_uvs(Work(), rigged, shape)
    mesh = model.parts[0].mesh
    assert_still_rigged(model)
    assert signed_areas(mesh.uvs[0], mesh.indices).min() > 0
    assert np.ptp(mesh.uvs[0][mesh.indices], axis=1).max() < 0.25


def test_a_sphere_gets_its_longitude_and_latitude(ball):
    mesh = project_uvs(Work(), ball, "spherical").parts[0].mesh
    turn, down = ((mesh.uvs[0] - (0.5, 0)) * (2 * np.pi, np.pi)).T
    places = np.stack([np.sin(down) * np.sin(turn), np.cos(down), np.sin(down) * np.cos(turn)], -1)
    np.testing.assert_allclose(places, mesh.positions, atol=1e-5)


def test_a_plane_is_measured_in_metres_from_the_origin(ball):
    mesh = project_uvs(Work(), ball, "planar", "z", size=0.5).parts[0].mesh
    np.testing.assert_allclose(mesh.uvs[0], mesh.positions[:, :2] * (2, -2), atol=1e-6)


def test_a_move_scales_turns_and_moves_its_island_alone(cube):
    top = next(each for each in islands_of(cube) if each.name == "bounds +y (0, 1, 0)")
    move = IslandMove(top.name, Vec2(0.25, 0), 90, Vec2(2, 2))
    before = cube.parts[0].mesh.uvs[0]
    expected = before.copy()
    right, down = (before[top.vertices] - top.pivot).T
    expected[top.vertices] = top.pivot + (0.25, 0) + 2 * np.column_stack([down, -right])
    after = move_islands(Work(), cube, [move]).parts[0].mesh.uvs[0]
    np.testing.assert_allclose(after, expected, atol=1e-6)


def test_a_move_finds_its_island_in_a_new_export_or_says_that_it_is_lost(cube):
    part, warnings = cube.parts[0], []
    mesh = replace(part.mesh, indices=part.mesh.indices[::-1], positions=part.mesh.positions * 1.1)
    new = Model((replace(part, mesh=mesh, material=replace(part.material, name="Oak")),))
    moves = [
        IslandMove(name, Vec2(3, 0)) for name in ("bounds +y (0, 1, 0)", "bounds +y (0, 5, 0)")
    ]
    result = move_islands(Work(on_warning=warnings.append), new, moves).parts[0].mesh
    assert ((result.uvs[0][:, 0] > 2) == (result.normals[:, 1] > 0.9)).all()
    assert len(warnings) == 1
    assert "(0, 5, 0)" in warnings[0]


def test_tangents_follow_new_uvs_and_stale_textures_are_named(ball):
    part, warnings = ball.parts[0], []
    material = replace(part.material, maps={"normal": TextureMap(np.zeros((1, 1, 4), np.uint8))})
    bumpy = Model((replace(part, material=material),))
    mesh = project_uvs(Work(), bumpy, "spherical").parts[0].mesh
    belt = np.abs(mesh.positions[:, 1]) < 0.1
    east = np.cross((0, 1, 0), mesh.positions[belt])
    assert (mesh.tangents[belt, :3] * east).sum(axis=1).min() > 0.99
    unwrap(Work(on_warning=warnings.append), bumpy, resolution=64)
    assert "'Skin'" in warnings[0]
