"""Contacts. Only the objects that have been asked about are looked at."""

from collections.abc import Iterator
from dataclasses import dataclass

import rapier3d as rapier

from ...maths import Vec3, dot, normalize
from ...protocols import Contact
from ...world import GameObject
from .assembly import Assembly
from .conversions import vector

_TOUCHING = 0.005  # metres. rapier keeps points that are further apart, in case they close

_Touch = tuple[str, Vec3, Vec3, float]  # the other's path, a point, a normal and an impulse


@dataclass
class _Sum:
    point: Vec3
    normal: Vec3
    weight: float = 0.0
    impulse: float = 0.0


def touches_of(assembly: Assembly, thing: GameObject) -> list[Contact]:
    """What an object touches now, by path. Each one's points count as hard as they press."""
    sums: dict[str, _Sum] = {}
    for path, point, normal, impulse in (*_pressing(assembly, thing), *_shoving(assembly, thing)):
        total = sums.setdefault(path, _Sum(Vec3(), Vec3()))
        weight = impulse + 1e-6
        total.point += point * weight
        total.normal += normal * weight
        total.weight, total.impulse = total.weight + weight, total.impulse + impulse
    return [
        Contact("stay", path, each.point / each.weight, normalize(each.normal), each.impulse)
        for path, each in sorted(sums.items())
    ]


def _pressing(assembly: Assembly, thing: GameObject) -> Iterator[_Touch]:
    narrow_phase = assembly.simulation.narrow_phase
    for solid in assembly.owned.get(thing, ()):
        for pair in narrow_phase.contact_pairs_with(solid.handle):
            is_first = pair.collider1 == solid.handle
            other = assembly.solid_at.get(pair.collider2 if is_first else pair.collider1)
            if other is None or other.owner is thing or not pair.has_any_active_contact:
                continue
            for point, normal, impulse in _points_of(assembly, pair):
                yield other.owner.path, point, -normal if is_first else normal, impulse


def _shoving(assembly: Assembly, thing: GameObject) -> Iterator[_Touch]:
    for character in assembly.shovers:
        for _, path, point, normal, impulse in character.gait.shoves:
            if character.owner is thing:
                yield path, point, normal, impulse
            elif path == thing.path:
                yield character.owner.path, point, -normal, impulse


def _points_of(assembly: Assembly, pair: rapier.ContactPair) -> list[tuple[Vec3, Vec3, float]]:
    """With normals from the first collider to the second."""
    found: list[tuple[Vec3, Vec3, float]] = []
    bodies = assembly.simulation.rigid_bodies
    for manifold in pair.manifolds:
        data, points = manifold.data, manifold.points
        normal = vector(data.normal)
        for contact in data.solver_contacts:
            first, second = map(vector, data.solver_contact_world_points(contact, bodies))
            impulse = points[contact.contact_id].impulse
            if impulse > 0 or dot(second - first, normal) <= _TOUCHING:
                found.append(((first + second) / 2, normal, impulse))
    return found


def succeeding(before: list[Contact], touches: list[Contact]) -> list[Contact]:
    """The contacts of a tick, given those of the tick before."""
    old = {each.other: each for each in before if each.phase != "leave"}
    new = [each if old.pop(each.other, None) else each._replace(phase="enter") for each in touches]
    new += [each._replace(phase="leave", impulse=0.0) for each in old.values()]
    return sorted(new, key=lambda each: each.other)
