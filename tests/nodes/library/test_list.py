import copy

import pytest

from wirework.nodes import Vec3
from wirework.nodes.library import list as lists


@pytest.mark.parametrize(
    ("node", "ports", "expected"),
    [
        (lists.length, [], 4),
        (lists.is_empty, [], False),
        (lists.get, [-1], 2),
        (lists.try_get, [-4], 3),
        (lists.try_get, [4], None),
        (lists.cycle, [5], 1),
        (lists.contains, [2], True),
        (lists.find, [3], 0),
        (lists.find, [9], None),
        (lists.concatenate, [[7]], [3, 1, 3, 2, 7]),
        (lists.append, [7], [3, 1, 3, 2, 7]),
        (lists.insert, [-1, 7], [3, 1, 3, 7, 2]),
        (lists.replace, [1, 7], [3, 7, 3, 2]),
        (lists.remove, [3], [1, 2]),
        (lists.remove_at, [-1], [3, 1, 3]),
        (lists.take, [5, -2], [3, 2]),
        (lists.reverse, [], [2, 3, 1, 3]),
        (lists.unique, [], [3, 1, 2]),
        (lists.sort, [True], [3, 3, 2, 1]),
        (lists.sort_by, [[5, 2, 5, 2]], [1, 2, 3, 3]),
        (lists.total, [], 9),
        (lists.average, [], 2.25),
        (lists.smallest, [], 1),
        (lists.largest, [], 3),
    ],
)
def test_a_node_gives_its_result_and_leaves_the_list_alone(node, ports, expected):
    items = [3, 1, 3, 2]
    assert node(items, *ports) == expected
    assert items == [3, 1, 3, 2]


def test_lists_of_vectors():
    points = lists.sequence(3, Vec3(1, 0, 0), Vec3(0, 0, 2))
    before = copy.deepcopy(points)
    assert lists.total(points) == Vec3(3, 0, 6)
    assert lists.average(points) == Vec3(1, 0, 2)
    assert lists.nearest(points, Vec3(1, 0, 3.5)) == (Vec3(1, 0, 4), 2, 0.5)
    assert points == before


def test_items_need_no_hash_to_be_made_unique():
    assert lists.unique([*lists.repeat([1], 2), [2]]) == [[1], [2]]


@pytest.mark.parametrize("node", [lists.average, lists.smallest, lists.largest, lists.nearest])
def test_an_empty_list_is_named_as_the_fault(node):
    with pytest.raises(ValueError, match="empty"):
        node([])


@pytest.mark.parametrize("node", [lists.sequence, lists.repeat])
def test_a_huge_list_is_refused(node):
    with pytest.raises(ValueError, match="limit"):
        node(count=10**12)
