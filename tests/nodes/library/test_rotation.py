import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from wirework.nodes import Quat, Vec3, normalize
from wirework.nodes.library import rotation

ANGLES = st.tuples(*[st.floats(-180, 180, width=32)] * 3).map(Vec3)
DIRECTIONS = st.tuples(*[st.integers(-3, 3)] * 3).filter(any).map(Vec3)


def near(expected):
    return pytest.approx(expected, abs=1e-4)


def matrix(quat):
    return np.array([list(rotation.rotate(Vec3(*axis), quat)) for axis in np.eye(3)]).T


def about(axis, degrees):
    """Rodrigues' formula."""
    k = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k


def yaw(degrees):
    return rotation.from_axis_angle(angle=degrees)


@given(ANGLES)
@example(Vec3(90, 30, 50))
@example(Vec3(-90, 30, 50))
@example(Vec3(89.999, -120, 10))
def test_euler_angles_roll_then_pitch_then_turn_and_come_back(angles):
    expected = about([0, 1, 0], angles.y) @ about([1, 0, 0], angles.x) @ about([0, 0, 1], angles.z)
    quat = rotation.from_euler(angles)
    assert matrix(quat) == near(expected)
    assert matrix(rotation.from_euler(rotation.to_euler(quat))) == near(expected)


@given(DIRECTIONS, st.floats(-360, 360))
def test_axis_and_angle_follow_rodrigues_and_come_back(axis, angle):
    quat = rotation.from_axis_angle(axis, angle)
    back = rotation.to_axis_angle(quat)
    assert matrix(quat) == near(about(list(axis), angle))
    assert about(list(back.axis), back.angle) == near(matrix(quat))
    assert 0 <= back.angle <= 180


def test_no_axis_is_no_rotation():
    assert rotation.from_axis_angle(Vec3(0), 90) == Quat()


@given(ANGLES, ANGLES)
def test_combining_and_inverting_are_matrix_algebra(a, b):
    first, second = rotation.from_euler(a), rotation.from_euler(b)
    assert matrix(rotation.combine(first, second)) == near(matrix(second) @ matrix(first))
    assert matrix(rotation.invert(first)) == near(matrix(first).T)


@given(DIRECTIONS, DIRECTIONS)
@example(Vec3(0, 1, 0), Vec3(0, -1, 0))
@example(Vec3(1, 2, 3), Vec3(-1, -2, -3))
def test_between_takes_one_direction_to_the_other(a, b):
    assert list(rotation.between(a, b) * normalize(a)) == near(list(normalize(b)))


@given(DIRECTIONS)
def test_facing_stays_upright(direction):
    forward, up, right = rotation.axes(rotation.facing(direction))
    assert list(forward) == near(list(normalize(direction)))
    assert right.y == near(0)
    assert list(right) == near(np.cross(list(forward), list(up)))


def test_turning_takes_the_short_way_round():
    a, b = yaw(170), yaw(-150)
    assert rotation.angle_between(a, b) == near(40)
    assert matrix(rotation.slerp(a, b, 0.25)) == near(about([0, 1, 0], 180))
    assert matrix(rotation.turn_towards(a, b, 15)) == near(about([0, 1, 0], 185))
    assert rotation.turn_towards(a, b, 41) == b
