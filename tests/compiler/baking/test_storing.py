import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from wirework.compiler.baking.storing import Unstorable, content_key, restored, stored
from wirework.nodes import Quat, Vec3


class Side(enum.Enum):
    LEFT = 1


class Pair(NamedTuple):
    first: object
    second: object


@dataclass(frozen=True, slots=True)
class Box:
    held: object


def test_plain_data_comes_back_with_its_types():
    value = Box(
        {
            (1, "a"): Pair([None, 2**70, b"x"], frozenset({1.5})),
            Side.LEFT: (Vec3(1, 2, 3), Quat(0.5, 0.1, 0.2, 0.3), np.float32(2), ()),
        }
    )
    assert repr(restored(stored(value))) == repr(value)


def test_arrays_come_back_shared_and_in_any_layout():
    turned = np.arange(6, dtype=">u2").reshape(2, 3).T
    rows = np.ones(2, [("a", "f4", 3), ("b", "?")])
    first, again, empty, table = restored(stored([turned, turned, np.zeros((0, 3)), rows]))
    assert first is again
    assert first.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert empty.shape == (0, 3)
    assert table.dtype == rows.dtype
    assert (table == rows).all()


def test_a_key_goes_by_content_alone():
    one = np.ones(3)
    assert content_key([one, one]) == content_key([one, np.ones(3)]) != content_key([one, one * 2])


def test_code_is_never_stored():
    with pytest.raises(Unstorable):
        stored(Box(print))
