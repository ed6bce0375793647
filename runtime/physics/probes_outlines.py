"""The lines that show a volume or a view cone."""

import itertools
import math

from ..maths import Quat, Vec3, facing
from .graph_nodes import Region, Segment

_SIDES = 32
_CIRCLE = [(math.cos(a), math.sin(a)) for a in (math.tau * n / _SIDES for n in range(_SIDES + 1))]


def region_outline(region: Region, origin: Vec3, rotation: Quat) -> list[Segment]:
    """In world space, for an object with some pose. A soft edge shows as a second, inner one."""
    unit = _unit_sphere() if region.shape == "sphere" else _unit_box()
    halves = [region.size / 2]
    if 0 < region.soft < min(halves[0]):
        halves.append(halves[0] - region.soft)

    def placed(point: Vec3) -> Vec3:
        return origin + rotation * (region.center + region.rotation * point)

    return [(placed(a * half), placed(b * half)) for half in halves for a, b in unit]


def cone_outline(eye: Vec3, forward: Vec3, reach: float, angle: float) -> list[Segment]:
    """Its rim, four of its sides, and two arcs across its end. `angle` is its whole width."""
    turn, half = facing(forward), math.radians(min(angle, 360) / 2)

    def at(tilt: float, x: float, y: float) -> Vec3:
        return eye + turn * Vec3(x * math.sin(tilt), y * math.sin(tilt), math.cos(tilt)) * reach

    rim = [at(half, x, y) for x, y in _CIRCLE]
    tilts = [half * (2 * n / _SIDES - 1) for n in range(_SIDES + 1)]
    arcs = [at(tilt, 1, 0) for tilt in tilts], [at(tilt, 0, 1) for tilt in tilts]
    curves = (segment for points in (rim, *arcs) for segment in itertools.pairwise(points))
    return [*curves, *((eye, point) for point in rim[: _SIDES : _SIDES // 4])]


def _unit_sphere() -> list[Segment]:
    rings = zip(*((Vec3(x, y, 0), Vec3(x, 0, y), Vec3(0, x, y)) for x, y in _CIRCLE), strict=True)
    return [segment for ring in rings for segment in itertools.pairwise(ring)]


def _unit_box() -> list[Segment]:
    corners = [Vec3(*signs) for signs in itertools.product((-1, 1), repeat=3)]
    return [(a, b) for a, b in itertools.combinations(corners, 2) if sum(abs(a - b)) == 2]
