"""PyGLM leaks in some calls that a game would make all the time."""

import copy
import sys

import pytest

from wirework.runtime import Quat, Vec3, copied
from wirework.runtime.physics.rigid.conversions import isometry


@pytest.mark.parametrize(
    "work",
    [
        lambda: copy.deepcopy([Vec3(1.5), Quat()]),
        lambda: isometry(Vec3(1.5), Quat()),
        lambda: copied([Vec3(1.5), Quat()]),
    ],
)
def test_vectors_leave_nothing_behind(work):
    before = sys.getallocatedblocks()
    for _ in range(2000):
        work()
    assert sys.getallocatedblocks() - before < 500
