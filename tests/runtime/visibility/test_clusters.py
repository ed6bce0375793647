import numpy as np
import pytest

from wirework.runtime.visibility.clusters import clusters_of


def strewn(side, count=400):
    random = np.random.default_rng(0)
    lows = random.uniform(0, side, (3, count)) * [[1], [0.02], [1]]
    return np.vstack([lows, lows + random.uniform(0.3, 1, (3, count))]).astype("f4")


@pytest.mark.parametrize("side", [0, 3, 10, 15, 25, 100])
def test_each_is_in_one_cluster_and_those_that_touch_keep_their_order(side):
    boxes = strewn(side)
    order = np.concatenate(clusters_of(boxes, 16))
    assert sorted(order) == list(range(400))
    reaches = (boxes[:3, :, None] <= boxes[3:, None]).all(axis=0)
    earlier, later = np.triu(reaches & reaches.T, 1).nonzero()
    turns = order.argsort()
    assert len(earlier) and (turns[earlier] < turns[later]).all()


def test_clusters_are_of_neighbours():
    boxes = strewn(30)
    clusters = clusters_of(boxes, 16)
    areas = [np.ptp(boxes[0, each]) * np.ptp(boxes[2, each]) for each in clusters]
    assert len(clusters) == 16 and sum(areas) < 1.3 * 30**2
