import numpy as np

from wirework.runtime.assets import Mesh
from wirework.runtime.render.adjacency import with_neighbours

A, B, C, D = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], np.float32)
TETRAHEDRON = [(A, C, B), (A, B, D), (A, D, C), (B, C, D)]


def rims(triangles):
    """How many triangles are left, and how many of their edges have no neighbour."""
    points = np.array(triangles, np.float32).reshape(-1, 3)
    indices = np.arange(len(points), dtype=np.uint32).reshape(-1, 3)
    found = with_neighbours(Mesh(indices, points, points))
    return len(found), (found[:, [1, 3, 5]] == found[:, [4, 0, 2]]).sum()


def test_corners_that_differ_by_rounding_are_welded():
    noise = np.random.default_rng(1).uniform(-1e-7, 1e-7, (4, 3, 3))
    assert rims(TETRAHEDRON + noise) == (4, 0)


def test_a_hole_or_a_fin_has_a_rim():
    assert rims(TETRAHEDRON[1:]) == (3, 3)
    assert rims([*TETRAHEDRON, (A, B, -D)]) == (5, 3)


def test_doubled_faces_pair_up_and_flattened_ones_go():
    assert rims([*TETRAHEDRON, *TETRAHEDRON, (A, A, B)]) == (8, 0)
    assert rims([(A, A, A)])[0] == 1  # or there would be no buffer to draw
