import numpy as np
import pytest

from support.passes import drawn
from wirework.runtime import WireworkError
from wirework.runtime.render import State, Stencil

FROM_COLUMN = """uniform float first;
void main() {
    if (gl_FragCoord.x < first) discard;
    pixel = vec4(1.0);
}"""


def passing(test, *changes, samples=1):
    """The columns that pass a test, when each has counted up to its number and been changed."""

    def make(frame):
        target = frame.target(stencil=True, samples=samples)
        steps = [(each, Stencil(passed="increment")) for each in (1, 2, 3)]
        for first, stencil in steps + [(0, each) for each in changes]:
            frame.fill(
                target, FROM_COLUMN, {"first": first}, state=State(color=False, stencil=stencil)
            )
        frame.fill(target, FROM_COLUMN, {"first": 0}, state=State(stencil=test))
        return frame.color(target)

    return np.flatnonzero(drawn(make, (4, 1))[0, :, 0]).tolist()


@pytest.mark.parametrize(
    ("test", "columns"),
    [("equal", [1]), ("not_equal", [0, 2, 3]), ("less", [0]), ("greater", [2, 3])],
)
def test_the_stored_number_is_compared_with_the_value(test, columns):
    assert passing(Stencil(test, 1)) == passing(Stencil(test, 1), samples=4) == columns


def test_counting_wraps_and_masks_pick_bits():
    assert passing(Stencil("equal", 255), Stencil(passed="decrement")) == [0]
    assert passing(Stencil("equal", 1, read=1)) == [1, 3]
    assert passing(Stencil("equal", 2), Stencil(passed="zero", write=1)) == [2, 3]
    assert passing(Stencil("equal", 253), Stencil(passed="invert")) == [2]


def test_a_new_target_is_cleared_whatever_the_last_state_may_write():
    def make(frame):
        target = frame.target(stencil=True)
        for stencil in Stencil(passed="invert"), Stencil(write=0):
            frame.fill(target, FROM_COLUMN, {"first": 0}, state=State(stencil=stencil))
        del target  # so that its images are lent again
        target = frame.target(stencil=True)
        frame.fill(target, FROM_COLUMN, {"first": 0}, state=State(stencil=Stencil("equal")))
        return frame.color(target)

    assert drawn(make).min() == 1


@pytest.mark.parametrize(
    ("stencil", "message"),
    [
        (Stencil(), "its target has no stencil"),
        (True, "must be a Stencil"),
        (Stencil("same"), "`test` is one of"),
        (Stencil(back=Stencil(hidden="add")), "`hidden` is one of"),
        (Stencil(value=256), "`value` is an int from 0 to 255"),
    ],
)
def test_a_mistake_is_named(stencil, message):
    with pytest.raises(WireworkError, match=message):
        drawn(lambda frame: frame.fill(frame.target(depth=True), "", state=State(stencil=stencil)))
