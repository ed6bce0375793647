"""Where a moving sphere first touches one convex piece of a collider."""

import math

from ...triples import along, cross, dot
from .bumping import NEVER
from .columns import AXES, CENTRE, CORNERS, HALF_SIZE, ROUNDING, TRIANGLE
from .vectors import ZERO, Cells, V, get, length, minus, times

SKIN = 1e-6  # of a radius: any nearer counts as touching
_MOST_STEPS = 24


def sweep(pieces: Cells, piece: int, start: V, move: V, radius: float) -> tuple[float, V, float]:
    """When, as a share of the move, with the normal there and how deep it is in already.

    A convex piece lies wholly behind the plane at its nearest point. So the sphere can safely go
    as far as that plane, and look again. However long the move is, that never steps over it.
    """
    when, normal, skin = 0.0, ZERO, radius * SKIN
    rounding = pieces[piece, ROUNDING]
    for _ in range(_MOST_STEPS):
        point = along(start, move, when)
        if rounding == TRIANGLE:
            a, b = get(pieces, piece, CORNERS), get(pieces, piece, CORNERS + 3)
            gap, normal = _from_triangle(point, a, b, get(pieces, piece, CORNERS + 6))
        else:
            x, y = get(pieces, piece, AXES), get(pieces, piece, AXES + 3)
            z, half = get(pieces, piece, AXES + 6), get(pieces, piece, HALF_SIZE)
            gap, normal = _from_box(minus(point, get(pieces, piece, CENTRE)), x, y, z, half)
            gap -= rounding
        gap, closing = gap - radius, -dot(move, normal)
        if gap < -skin:
            return when, normal, -gap
        if closing <= skin / 10:
            return NEVER, normal, 0.0
        if gap <= skin:
            break
        when += gap / closing
        if when > 1:
            return NEVER, normal, 0.0
    return when, normal, 0.0


def _from_box(offset: V, x: V, y: V, z: V, half: V) -> tuple[float, V]:
    """The distance from its surface, which is negative inside, and the way out."""
    u, v, w = dot(offset, x), dot(offset, y), dot(offset, z)
    out_u, out_v, out_w = abs(u) - half[0], abs(v) - half[1], abs(w) - half[2]
    most = max(out_u, out_v, out_w)
    if most <= 0:
        if most == out_v:
            return most, times(y, math.copysign(1.0, v))
        if most == out_u:
            return most, times(x, math.copysign(1.0, u))
        return most, times(z, math.copysign(1.0, w))
    away = times(x, math.copysign(max(out_u, 0.0), u))
    away = along(away, y, math.copysign(max(out_v, 0.0), v))
    away = along(away, z, math.copysign(max(out_w, 0.0), w))
    size = max(length(away), 1e-150)
    return size, times(away, 1 / size)


def _from_triangle(point: V, a: V, b: V, c: V) -> tuple[float, V]:
    """It has two sides, and some area."""
    face = cross(minus(b, a), minus(c, a))
    nearest, away = math.inf, ZERO
    for start, end in ((a, b), (b, c), (c, a)):
        edge, offset = minus(end, start), minus(point, start)
        if dot(cross(edge, offset), face) < 0:
            offset = along(offset, edge, -min(max(dot(offset, edge) / dot(edge, edge), 0.0), 1.0))
            size = length(offset)
            if size < nearest:
                nearest, away = size, offset
    if 0 < nearest < math.inf:
        return nearest, times(away, 1 / nearest)
    face = times(face, 1 / length(face))
    height = dot(minus(point, a), face)
    return abs(height), times(face, math.copysign(1.0, height))
