"""Each algorithm's mesh, checked against the full grid with no picture."""

import numpy as np
import pytest
from pyglm import glm

from support.meshing import corners_of, cracks_in, hills, pixels_off, viewer, wanderings
from wirework.runtime.terrain import Land, Terrain
from wirework.runtime.terrain.meshing import Chunked, Geomipmap, Roam, Tolerance, chunked, geomipmap
from wirework.runtime.terrain.meshing.diamonds import Diamonds
from wirework.runtime.world import Camera

each_mesher = pytest.mark.parametrize("kind", [Geomipmap, Chunked, Roam])
TURNED = glm.translate(glm.vec3(90, -7, 20)) * glm.rotate(0.7, glm.vec3(0, 1, 0))
TURNED *= glm.scale(glm.vec3(0.8, 2, 1.5))
LAND = Land(hills(33, 33))
CORNER = viewer((-15, 4, -18), (0, 0, 0))


def meshed(mesher, land=LAND, camera=CORNER, pixels=4.0):
    return mesher.pieces(land.terrain, Tolerance.of(pixels, land.matrix, camera))


def triangles_in(pieces):
    return {tuple(sorted(map(tuple, each))) for each in corners_of(pieces).tolist()}


@each_mesher
@pytest.mark.parametrize(("shape", "pose"), [((33, 33), None), ((9, 65), TURNED), ((23, 14), None)])
def test_there_is_no_crack_and_no_point_is_off_by_more_than_the_setting(kind, shape, pose):
    land, mesher, errors = Land(hills(*shape), pose), kind(), []
    for eye, target in wanderings(land, 2):
        pieces = meshed(mesher, land, camera := viewer(eye, target))
        assert cracks_in(land.terrain, pieces) == 0
        errors.append(pixels_off(land, pieces, camera))
    assert 0.1 < max(errors) <= 4


@each_mesher
def test_an_orthographic_camera_has_the_same_error_everywhere(kind):
    camera = viewer((40, 12, 50), (0, 0, 0), Camera(projection="orthographic", height=50, far=200))
    assert 0.4 < pixels_off(LAND, meshed(kind(), camera=camera, pixels=1), camera) <= 1


def test_the_check_finds_unstitched_patches_and_short_skirts(monkeypatch):
    skirted = chunked._skirted
    monkeypatch.setattr(geomipmap, "_forms", lambda levels: 16 * levels)
    monkeypatch.setattr(chunked, "_skirted", lambda *given: skirted(*given[:2], 1e-3))
    assert cracks_in(LAND.terrain, meshed(Geomipmap())) > 0
    assert cracks_in(LAND.terrain, meshed(Chunked())) > 0


@each_mesher
@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (2, 7), (6, 5)])
def test_with_no_error_allowed_it_is_the_full_grid(kind, shape):
    terrain = Terrain(np.random.default_rng(0).random(shape, np.float32), (4.0, 3.0))
    pieces = kind().pieces(terrain, Tolerance((0, 0, 0), (1, 1, 1), 0, 0))
    full, own = terrain.mesh(), triangles_in(pieces)
    wanted = {tuple(sorted(map(tuple, each))) for each in full.positions[full.indices].tolist()}
    assert wanted <= own
    assert own == wanted or kind is Chunked  # which has skirts too


@each_mesher
def test_a_camera_that_hovers_changes_nothing_and_one_that_leaves_drops_detail(kind):
    mesher, (here, there) = kind(), (viewer((x, 30, 0), (0, 0, 1)) for x in (20, 21))
    for camera in (here, there, here):
        near = meshed(mesher, camera=camera)
    assert meshed(mesher, camera=there) == near
    fresh = triangles_in(meshed(kind(), camera=there))
    mesher.forget()
    assert triangles_in(meshed(mesher, camera=there)) == fresh
    far = meshed(mesher, camera=viewer((900, 900, 0), (0, 0, 0)))
    assert len(corners_of(far)) < 0.7 * len(corners_of(near))


@each_mesher
def test_a_brush_remakes_only_the_pieces_near_it(kind):
    mesher, heights = kind(), LAND.terrain.heights.copy()
    heights[7:9, 4] += 1.5
    before, brushed = meshed(mesher), Land(Terrain(heights, LAND.terrain.size))
    after = meshed(mesher, brushed)
    assert len(set(before) & set(after)) > len(before) / 2
    assert cracks_in(brushed.terrain, after) == 0
    assert pixels_off(brushed, after, CORNER) <= 4


@pytest.mark.parametrize("spot", [(0, 0), (64, 65), (31, 140), (99, 149)])
def test_errors_that_are_measured_after_a_change_are_those_of_the_whole(spot):
    terrain = hills(100, 150)
    heights = terrain.heights.copy()
    heights[spot] += 9
    changed = Terrain(heights, terrain.size)
    for old, new in (terrain, changed), (changed, terrain):
        patched, whole = Diamonds(new, Diamonds(old)), Diamonds(new)
        assert np.array_equal(patched.errors, whole.errors)
        assert np.array_equal(patched.boxes(whole.tile), whole.boxes(whole.tile))


def test_roam_moves_its_budget_to_where_the_camera_goes():
    def near_the_west(mesher, x):
        pieces = meshed(mesher, camera=viewer((x, 3, 0), (0, 0, 0)), pixels=0.5)
        corners = corners_of(pieces)
        assert mesher.is_full
        assert 380 <= len(corners) <= 400
        assert cracks_in(LAND.terrain, pieces) == 0
        return (np.linalg.norm(corners.mean(axis=1) - (-14, 0, 0), axis=1) < 8).sum()

    mesher, best = Roam(budget=400), near_the_west(Roam(budget=400), -14)
    assert near_the_west(mesher, 14) < 0.6 * best
    assert near_the_west(mesher, -14) > 0.8 * best
