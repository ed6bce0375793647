"""Geometry on rows of vectors."""

import numpy as np

from ..transforms import Doubles


def dot(a: Doubles, b: Doubles) -> Doubles:
    """Of each pair of rows."""
    return np.einsum("ni,ni->n", a, b)


def cross(a: Doubles, b: Doubles) -> Doubles:
    """The same, with a fraction of the overhead of numpy's own."""
    (x, y, z), (u, v, w), result = a.T, b.T, np.empty(a.shape)
    result[:, 0], result[:, 1], result[:, 2] = y * w - z * v, z * u - x * w, x * v - y * u
    return result


def gaps(points: Doubles, a: Doubles, b: Doubles, c: Doubles) -> Doubles:
    """How far each point is from the triangle in its row."""
    u, v, to = b - a, c - a, points - a
    uu, uv, vv, tu, tv, tt = dot(u, u), dot(u, v), dot(v, v), dot(to, u), dot(to, v), dot(to, to)
    edges = (tt, tu, uu), (tt, tv, vv), (tt - 2 * tu + uu, tv - tu - uv + uu, uu - 2 * uv + vv)
    squares = np.full(len(points), np.inf)
    for from_start, along, length in edges:
        share = (along / np.maximum(length, 1e-300)).clip(0, 1)
        np.minimum(squares, from_start - share * (2 * along - share * length), out=squares)
    area, s, t = uu * vv - uv * uv, tu * vv - tv * uv, tv * uu - tu * uv
    is_over = (s >= 0) & (t >= 0) & (s + t <= area) & (area > 1e-12 * uu * vv)
    height = tt - (s * tu + t * tv) / np.maximum(area, 1e-300)
    return np.sqrt(np.maximum(np.where(is_over, height, squares), 0))
