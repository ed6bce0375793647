import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wirework.nodes import Vec2, Vec3
from wirework.nodes.library import vector

VECTORS = st.tuples(*[st.integers(-9, 9)] * 3).filter(any).map(np.array)


def near(expected):
    return pytest.approx(expected, abs=1e-3)


def test_make_and_split_are_inverses():
    assert vector.split(vector.make(1, 2, 3))._asdict() == {"x": 1, "y": 2, "z": 3}
    assert vector.split_2d(vector.make_2d(1, 2))._asdict() == {"x": 1, "y": 2}


@given(VECTORS, VECTORS)
def test_geometry_agrees_with_numpy(a, b):
    u, v = Vec3(*a.tolist()), Vec3(*b.tolist())
    norm = np.linalg.norm
    onto = np.outer(b, b) / (b @ b)
    assert vector.length_(u) == near(norm(a))
    assert vector.distance_(u, v) == near(norm(a - b))
    assert vector.dot_(u, v) == a @ b
    assert list(vector.cross_(u, v)) == np.cross(a, b).tolist()
    assert list(vector.normalize_(u)) == near(a / norm(a))
    assert list(vector.project(u, v)) == near(onto @ a)
    assert list(vector.slide(u, v)) == near((np.eye(3) - onto) @ a)
    assert list(vector.reflect(u, v)) == near((np.eye(3) - 2 * onto) @ a)
    assert vector.angle(u, v) == near(np.degrees(np.arctan2(norm(np.cross(a, b)), a @ b)))


def test_a_signed_angle_ignores_height_along_the_axis():
    assert vector.signed_angle(Vec3(0, 5, 1), Vec3(1, -2, 1)) == near(45)
    assert vector.signed_angle(Vec3(0, 0, 1), Vec3(-1, 0, -1), Vec3(0, 3, 0)) == near(-135)


def test_steps_and_limits_never_overshoot():
    assert list(vector.limit_length(Vec2(3, 4), 2.5)) == near([1.5, 2])
    assert vector.limit_length(Vec2(3, 4), 6) == Vec2(3, 4)
    assert list(vector.move_towards(Vec2(1, 1), Vec2(4, 5), 2.5)) == near([2.5, 3])
    assert vector.move_towards(Vec2(1, 1), Vec2(4, 5), 6) == Vec2(4, 5)
    assert list(vector.direction(Vec2(1, 1), Vec2(4, 5))) == near([0.6, 0.8])


def test_steering():
    here, there = Vec3(1, 0, 1), Vec3(4, 0, 5)
    assert list(vector.seek(here, there, 10)) == near([6, 0, 8])
    assert list(vector.flee(here, there, 10)) == near([-6, 0, -8])
    assert list(vector.arrive(here, there, 10, radius=0)) == near([6, 0, 8])
    assert list(vector.arrive(here, there, 10, radius=10)) == near([3, 0, 4])
    assert vector.seek(here, here) == vector.arrive(here, here, radius=0) == Vec3(0)
