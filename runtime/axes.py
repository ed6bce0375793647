"""A number or a vector in one form, for nodes that take either, and that numba compiles."""

from .maths import Vec2, Vec3

Axes = tuple[float, float, float, int]  # X, Y and Z, which are 0 if it lacks them, and how many


def axes_of(point: float | Vec2 | Vec3) -> Axes:
    """Its machine code is in `physics/graph_jit.py`."""
    if isinstance(point, int | float):
        return point, 0.0, 0.0, 1
    return (point.x, point.y, point.z, 3) if isinstance(point, Vec3) else (point.x, point.y, 0.0, 2)


vars(axes_of)["is_native"] = True  # as `crowds.kernels.native` would, without loading the crowds
