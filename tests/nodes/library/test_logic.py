import itertools

import pytest

from wirework.nodes import Vec3
from wirework.nodes.library import logic


def bits(text):
    return [each == "1" for each in text]


@pytest.mark.parametrize(
    ("test", "expected"),
    [("<", "100"), ("<=", "110"), ("==", "010"), ("!=", "101"), (">=", "011"), (">", "001")],
)
def test_comparisons(test, expected):
    assert [logic.compare(a, 2, test) for a in (1, 2, 3)] == bits(expected)


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (logic.and_, "0001"),
        (logic.or_, "0111"),
        (logic.xor, "0110"),
        (logic.equal, "1001"),
        (lambda a, _: logic.not_(a), "1100"),
        (lambda *both: logic.all_(list(both)), "0001"),
        (lambda *both: logic.any_(list(both)), "0111"),
    ],
)
def test_truth_tables(node, expected):
    assert [node(*pair) for pair in itertools.product(bits("01"), repeat=2)] == bits(expected)


def test_bounds_are_included():
    assert [logic.in_range(x, 1, 2) for x in (0.5, 1, 2, 2.5)] == bits("0110")
    assert [logic.near(x, 1, 0.5) for x in (0.25, 0.5, 1.5, 2)] == bits("0110")


def test_selection():
    assert [logic.select(each, "yes", "no") for each in (True, False)] == ["yes", "no"]
    assert [logic.pick(["a", "b"], index) for index in (-1, 0, 1, 2)] == list("aabb")
    assert [logic.or_else(each, 7) for each in (None, 0)] == [7, 0]
    assert [logic.is_set(each) for each in (None, 0)] == [False, True]


def test_edges_and_toggles():
    signal = bits("110011")
    rose, fell = zip(*map(logic.Edge(), signal), strict=True)
    assert (list(rose), list(fell)) == (bits("100010"), bits("001000"))
    assert list(map(logic.Toggle(), signal)) == bits("111100")
    assert list(map(logic.Changed(), [Vec3(1), Vec3(1), Vec3(2), None, None])) == bits("00110")


def test_switches_remember():
    assert list(map(logic.Latch(), bits("010010"), bits("000110"))) == bits("011000")
    assert list(map(logic.Hysteresis(), [0.5, 0.6, 0.5, 0.4, 0.5])) == bits("01100")
    assert list(map(logic.Hold(), [1, 2, 3, 4], bits("0010"))) == [1, 1, 3, 3]
