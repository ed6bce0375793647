import itertools

import numpy as np
import pytest
from pyglm import glm

from wirework.runtime.visibility.frustum import Frustum, planes_of, stretched_to, world_boxes
from wirework.runtime.visibility.index import FEW, Index
from wirework.runtime.visibility.index_boxes import InstanceBoxes
from wirework.runtime.visibility.octree import Octree
from wirework.runtime.world.editions import Editions
from wirework.runtime.world.transforms import matrices_of

BOX = np.array([[-0.5, 0, -1], [0.5, 2, 1]], np.float32)


def scattered(random, count, side=200):
    turns = random.normal(size=(count, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    places = random.uniform(-side, side, (count, 3)) * (1, 0.05, 1)
    return matrices_of(np.hstack([places, turns, random.uniform(-2, 2, (count, 3))]).astype("f4"))


def camera(random, far=40):
    eye = glm.vec3(*random.uniform(-150, 150, 3) * (1, 0.05, 1))
    view = glm.lookAt(eye, eye + glm.vec3(*random.normal(size=3)), glm.vec3(0, 1, 0))
    return glm.perspective(1, 1.5, 0.1, far) * view


def corners_of(matrices):
    return matrices @ np.array([(*each, 1) for each in itertools.product(*BOX.T)]).T


def test_a_box_is_the_least_that_holds_an_instances_corners_and_its_reach():
    matrices = scattered(np.random.default_rng(0), 100)
    corners = corners_of(matrices)[:, :3]
    exact = np.vstack([corners.min(axis=2).T - 0.5, corners.max(axis=2).T + 0.5])
    for box in BOX, np.tile(BOX, (100, 1, 1)):
        boxes = world_boxes(matrices, box, 0.5)
        assert (boxes[:3] <= exact[:3]).all() and (boxes[3:] >= exact[3:]).all()
        assert boxes == pytest.approx(exact, abs=2e-3)


def test_what_has_a_corner_in_view_is_kept_and_little_else():
    random = np.random.default_rng(1)
    matrices = scattered(random, 3000)
    boxes, seen, kept = world_boxes(matrices, BOX), 0, 0
    for _ in range(20):
        matrix = camera(random, 100)
        clip = np.array(matrix.to_list()).T @ corners_of(matrices)
        shows = (np.abs(clip[:, :3]) <= clip[:, 3:]).all(axis=1).any(axis=1)
        touches = Frustum(planes_of(matrix)).touches(boxes)
        assert touches[shows].all()
        seen, kept = seen + shows.sum(), kept + touches.sum()
    assert 500 < seen <= kept < 1.2 * seen


def test_a_frustum_may_have_any_number_of_planes():
    boxes = np.array([[x, 0, 0, x + 1, 1, 1] for x in range(4)], np.float32).T
    assert Frustum([]).touches(boxes).all()
    assert Frustum([[2, 0, 0, -5]]).touches(boxes).tolist() == [False, False, True, True]


@pytest.mark.parametrize("is_part", [False, True])
def test_an_octree_answers_as_a_list_does_while_things_move_and_tests_far_fewer(is_part):
    random, count = np.random.default_rng(2), 3 * FEW
    matrices, editions, boxes = (
        scattered(random, count),
        Editions(np.arange(count)),
        InstanceBoxes(),
    )
    members = np.arange(0, count, 2) if is_part else np.arange(count)
    tree, plain = (Index(boxes, each, members if is_part else None) for each in ("octree", "list"))
    tested, found = [], 0
    for frame in range(70):
        moved = np.unique(random.integers(count, size=count if frame == 30 else frame % 3 * 5))
        matrices[moved] = scattered(random, len(moved), 220)
        boxes.update(editions.next(matrices, moved), BOX)
        if is_part and frame % 10 == 9:
            members = np.setxor1d(members, random.integers(count, size=40))
            tree.hold(members), plain.hold(members)
        fresh, frustum = world_boxes(matrices, BOX), Frustum(planes_of(camera(random)))
        expected = members[frustum.touches(fresh[:, members])].tolist()
        assert tree.touching(frustum).tolist() == plain.touching(frustum).tolist() == expected
        assert np.array_equal(boxes.bounds, [fresh[:3].min(axis=1), fresh[3:].max(axis=1)])
        tested.append(tree.tested / plain.tested)
        found += len(expected)
    assert found > 200
    assert np.median(tested) < 0.1


def test_things_that_have_come_to_rest_return_to_the_tree():
    random, count = np.random.default_rng(3), FEW + 1
    matrices, editions, boxes = (
        scattered(random, count),
        Editions(np.arange(count)),
        InstanceBoxes(),
    )
    index, nowhere, tested = Index(boxes), Frustum([[0, 1, 0, -1000]]), []
    for frame in range(110):
        start = 500 * (frame - 5)
        boxes.update(editions.next(matrices, slice(start, start + 500 * (5 <= frame < 8))), BOX)
        index.touching(nowhere)
        tested.append(index.tested)
    assert (tested[4], tested[8], tested[-1]) == (0, 1500, 0)


def test_bounds_shrink_when_the_outermost_comes_in():
    matrices, boxes = scattered(np.random.default_rng(4), 20, 5), InstanceBoxes()
    editions = Editions(np.arange(20))
    for x in 100, 50, 70:
        matrices[3] = np.eye(4)
        matrices[3, 0, 3] = x
        boxes.update(editions.next(matrices, np.array([3])), BOX)
        assert boxes.bounds[1, 0] == pytest.approx(x + 0.5, abs=1e-3)


def test_an_array_that_may_be_written_is_never_taken_to_be_still():
    matrices, boxes = scattered(np.random.default_rng(5), 10), InstanceBoxes()
    assert [boxes.update(matrices, BOX) for _ in range(2)] == [None, None]
    matrices.flags.writeable = False
    boxes.update(matrices, BOX)
    assert len(boxes.update(matrices, BOX)) == 0
    assert boxes.update(matrices, BOX, reach=1) is None


def test_a_deep_tree_of_heaps_and_outliers_loses_nothing():
    random = np.random.default_rng(6)
    matrices = scattered(random, 40_000)
    matrices[:3000], matrices[-1, 0, 3] = matrices[0], 1e6
    boxes = world_boxes(matrices, BOX)
    tree = Octree(boxes)
    assert len(tree._levels) > 1
    assert sorted(tree.near(Frustum([]), 40_000)) == list(range(40_000))
    for _ in range(10):
        frustum = Frustum(planes_of(camera(random)))
        assert set(frustum.touches(boxes).nonzero()[0]) <= set(tree.near(frustum, 40_000))


def test_boxing_one_instance_leaves_its_matrix_alone():
    world_boxes(matrices := -np.eye(4, dtype=np.float32)[None], BOX)
    assert (matrices == -np.eye(4)).all()


@pytest.mark.parametrize("source", [(9, 7, -3, 1), (0, 0, -4, 1), (0.6, 0.8, 0, 0), (0, 0, -1, 0)])
def test_planes_stretched_to_a_light_hold_just_what_lies_between(source):
    planes, source = planes_of(glm.perspective(1, 1.5, 1, 9)), np.array(source, float)
    points = np.insert(np.random.default_rng(0).uniform(-12, 12, (400, 3)), 3, 1, axis=1)
    away = points * source[3] - source
    rays = points[:, None] + np.geomspace(1e-3, 1e3, 600)[:, None] * away[:, None]
    depths = (rays @ planes.T).min(axis=2).max(axis=1)  # how far into the view each ray gets
    held = (points @ stretched_to(planes, source).T >= 0).all(axis=1)
    assert held[depths >= 0].all() and not held[depths < -0.2].any() and 10 < held.sum() < 300
