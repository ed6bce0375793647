"""What edge collapses keep, and whether their error is true."""

from dataclasses import replace

import numpy as np
import pytest

from support.detailed import blended, corners_of, globe, open_edges, part, sheet
from wirework.runtime.assets import Mesh, Part
from wirework.runtime.assets.detail import distance_between, simplified
from wirework.runtime.assets.detail.simplifying import collapses_of
from wirework.runtime.assets.geometry import face_normals, shaded_flat
from wirework.runtime.assets.rigs import MorphTarget, MovingPart, Skeleton, Skin


def cut(mesh, collapses, error):
    return replace(mesh, indices=collapses.indices_at(mesh.indices, error))


def test_every_cut_of_a_globe_in_two_materials_is_closed_and_keeps_its_seam():
    whole = globe()
    halves = [part(replace(whole, indices=each)) for each in np.split(whole.indices, 2)]
    series, counts = collapses_of(halves, None), []
    errors = np.unique(np.concatenate([each.triangles for each in series]))[:-1]
    for error in errors[::7]:
        left = [part(cut(e.mesh, own, error)) for e, own in zip(halves, series, strict=True)]
        corners = corners_of(left)
        assert not open_edges(corners)
        south, north = (corners_of([each])[..., 1] for each in left)
        assert south.max() < 1e-6 and north.min() > -1e-6
        if error < 0.5:
            assert (np.einsum("ni,ni->n", face_normals(corners), corners.sum(axis=1)) > 0).all()
            # A triangle that crossed the seam would have nearly the whole texture on it.
            assert max(np.ptp(whole.uvs[0][e.mesh.indices, 0], axis=1).max() for e in left) < 0.7
        counts.append(len(corners))
    assert counts == sorted(counts, reverse=True) and counts[0] == 360 and counts[-1] < 150
    assert -np.diff(counts).min() <= 2 * 7  # one collapse at a time


def test_the_error_holds_the_true_one_and_goes_with_the_size():
    ball = replace(globe(), uvs={})
    left, error = simplified([part(ball)], 0.25)
    corners = corners_of(left)
    assert 96 <= len(corners) <= 100
    # The full ball lies between 0.975 and 1 from its middle.
    spots = np.random.default_rng(0).dirichlet((1, 1, 1), 200) @ corners
    sunk = 1 - np.linalg.norm(spots, axis=2).min()
    assert sunk - 0.025 < error < 1.3 * sunk
    large = replace(part(ball), matrices=np.float32(np.diag([8, 8, 8, 1]))[None])
    assert simplified([large], 0.25)[1] == pytest.approx(8 * error, rel=0.2)


def test_a_box_loses_all_but_its_corners_and_keeps_its_hard_edges():
    face, parts = sheet(4), []
    for axis in range(3):
        for side in 1, -1:
            positions = np.roll((face.positions * 2 - (1, 1, -1)) * (side, 1, side), axis, axis=1)
            normals = np.roll(face.normals * side, axis, axis=1)
            parts.append((face.indices + 25 * len(parts), positions, normals))
    indices, positions, normals = map(np.concatenate, zip(*parts, strict=True))
    (left,), error = simplified([part(Mesh(indices, np.float32(positions), normals))], 0.01)
    assert len(left.mesh.indices) == 12 and error < 1e-3
    faces = face_normals(corners_of([left]))[:, None]
    assert np.allclose(left.mesh.normals[left.mesh.indices], faces, atol=1e-6)


def test_a_faceted_scan_is_not_held_by_its_facets():
    (left,), _ = simplified([part(shaded_flat(replace(globe(14), uvs={})))], 0.3)
    assert len(left.mesh.indices) <= 0.3 * 784 and not open_edges(corners_of([left]))


def test_a_thin_spike_outlasts_the_flat_ground_round_it():
    ground = sheet(12)
    ground.positions[84, 2] = 0.5
    (left,), error = simplified([part(ground)], 0.15)
    assert left.mesh.positions[:, 2].max() == 0.5 and error < 0.01


@pytest.mark.parametrize("kind", ["colors", "uvs", "skin", "morph"])
def test_a_flat_sheet_keeps_the_vertices_that_something_else_needs(kind):
    mesh = sheet(8)
    x = mesh.positions[:, 0]
    ridge = np.float32(np.maximum(1 - 8 * np.abs(x - 0.5), 0))
    rest = np.float32([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1]] * 2)
    skeleton = Skeleton(("a", "b"), np.int32([-1, -1]), rest)
    binds = np.float32([np.eye(4)] * 2)
    own = MovingPart(mesh, part(mesh).material, np.int32([0, 1]), binds)
    if kind == "colors":
        own = replace(own, mesh=replace(mesh, colors=ridge[:, None].repeat(4, axis=1)))
    elif kind == "uvs":
        own = replace(own, mesh=replace(mesh, uvs={0: mesh.positions[:, :2] + ridge[:, None] / 9}))
    elif kind == "skin":
        own = replace(own, skin=Skin(np.uint16([[0, 1]] * 81), np.stack([ridge, 1 - ridge], 1)))
    else:
        lift = ridge[:, None] * np.float32([0, 0, 0.3])
        own = replace(own, targets=(MorphTarget(0, np.arange(81, dtype="u4"), lift),))
    left = cut(mesh, collapses_of([own], skeleton)[0], 0.002)
    assert len(left.indices) < 70
    assert np.allclose(blended(left, ridge, mesh.positions[:, :2]), ridge, atol=0.1)


def test_a_speck_on_a_wall_goes_at_its_size_but_one_in_the_air_stays_longer():
    wall, speck = part(sheet(1)), sheet(1)
    specks = [
        part(replace(speck, positions=speck.positions / 50 + (0.5, 0.5, z))) for z in (0.005, 0.05)
    ]
    large, near, far = (e.triangles.max() for e in collapses_of([wall, *specks], None, prunes=True))
    assert (large, near, far) == pytest.approx((np.inf, 2**0.5 / 50, 0.1), rel=0.1)


def test_what_has_no_area_or_no_triangles_is_harmless():
    flat = sheet(2)
    dots = replace(flat, indices=np.arange(9, dtype="u4")[:, None])
    speck = replace(flat, positions=0 * flat.positions)
    assert simplified([part(dots)], 0.5)[0][0].mesh is dots
    assert simplified([part(speck)], 0.5) == ((), 0.0) == simplified([], 0.5)
    (last,), _ = simplified([part(flat)], 0.01)
    assert len(last.mesh.indices) == 1


def test_the_distance_is_measured_both_ways_and_between_the_vertices():
    fine, coarse = sheet(6), sheet(1)
    assert distance_between([part(fine)], [part(coarse)]) < 1e-6
    fine.positions[24, 2] = 0.3
    assert distance_between([part(fine)], [part(coarse)]) == pytest.approx(0.3)
    assert distance_between([part(coarse)], [part(fine)]) == pytest.approx(0.3)
    # Two squares a metre apart, and one over all three metres: only the gap's middle is far.
    apart, wide = np.float32([np.eye(4)] * 2), np.float32(np.diag([3, 1, 1, 1]))[None]
    apart[1, 0, 3] = 2
    both = [[Part(coarse, part(coarse).material, each)] for each in (apart, wide)]
    assert distance_between(*both) == pytest.approx(0.5, rel=0.1)


def test_the_distance_is_found_where_two_edges_cross():
    valley = sheet(1)
    valley.positions[1:3, 2] = 0.01
    ridge = replace(valley, indices=np.uint32([[0, 1, 2], [1, 3, 2]]))
    assert distance_between([part(valley)], [part(ridge)]) == pytest.approx(0.01, rel=1e-3)
