"""Vectors as tuples of doubles, for kernels. Their types spare numba much time."""

Vector = tuple[float, float, float]


def along(start: Vector, way: Vector, share: float) -> Vector:
    """`start + way * share`."""
    return start[0] + way[0] * share, start[1] + way[1] * share, start[2] + way[2] * share


def dot(a: Vector, b: Vector) -> float:
    """The scalar product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    """The vector product."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
