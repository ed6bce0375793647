"""What probes find by a tag that is no object: agents of crowds, and point masses of swarms."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..maths import Vec3
from ..scene_crowds.members import tagged_agents
from .probes_swarms import Quantity, Swarms

MOST_LOOKED_AT = 32  # in one sample, since each costs a ray


def _crowds(world: Any) -> list[Any]:
    """A host program's world has none."""
    return world._living_crowds() if hasattr(world, "_living_crowds") else []


def sum_over_agents(world: Any, tag: str, quantity: Quantity) -> tuple[Vec3, int]:
    """With how many they are. Their accelerations aren't known."""
    total, count = np.zeros(3), 0
    if tag and quantity != "acceleration":
        for crowd, numbers, points in tagged_agents(_crowds(world), tag, ""):
            if quantity == "velocity":
                points = (points - crowd.before[numbers, :3]) * world._clock.rate
            total, count = total + points.sum(axis=0, dtype=float), count + len(points)
    return Vec3(*total.tolist()), count


def members_in_cone(
    world: Any, tag: str, eye: Vec3, ahead: Vec3, reach: float, angle: float
) -> list[str]:
    """The paths of the nearest that have a tag."""
    found: list[tuple[float, str]] = []
    least_cosine = math.cos(math.radians(angle / 2)) if angle < 360 else -2.0
    for path, numbers, points in _tagged(world, tag):
        offsets = points - np.array(eye, float)
        gaps = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        rows = np.flatnonzero((gaps <= reach) & (offsets @ np.array(ahead) >= gaps * least_cosine))
        rows = rows[gaps[rows].argsort(kind="stable")[:MOST_LOOKED_AT]]
        found += [(gaps[row], f"{path}#{numbers[row]}") for row in rows]
    return [path for _, path in sorted(found)[:MOST_LOOKED_AT]]


def _tagged(world: Any, tag: str) -> Iterator[tuple[str, Any, Any]]:
    """Each crowd's or swarm's path, with its members' numbers and positions."""
    for crowd, numbers, points in tagged_agents(_crowds(world), tag, ""):
        yield crowd.name, numbers, points
    if swarms := Swarms.of(world, "", tag):
        yield from swarms.places()
