"""Probes that measure motion, of one object or of all that have a tag. All is in world space."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from ...runtime.protocols import Dynamics, Groups
from .. import Probe, Unit, Vec3, length, node
from ..reaching import Path, locate, world_with

Tag = Annotated[str, "With a tag, it measures all that have that, in place of the object."]


class Measure(NamedTuple):
    """It is zero when there is nothing to measure."""

    vector: Vec3 = Vec3()
    length: float = 0.0


def subjects(probe: Probe, path: str, tag: str) -> list[Any]:
    """The objects that have a tag, or with none the object at a path, unless it is gone."""
    if tag:
        return list(world_with(probe, Groups).tagged(tag))
    return [] if (thing := locate(probe, path)) is None else [thing]


def _total(vectors: list[Vec3]) -> Measure:
    total = sum(vectors, Vec3())
    return Measure(total, length(total))


def _mean(probe: Probe, things: list[Any], measure: Callable[[Any], Vec3]) -> Measure:
    """By mass, unless none of them has any."""
    if len(things) < 2:
        return _total([measure(each) for each in things])
    masses = [world_with(probe, Dynamics).mass(each) for each in things]
    whole = sum(masses)
    shares = [each / whole if whole else 1 / len(things) for each in masses]
    return _total([measure(each) * share for each, share in zip(things, shares, strict=True)])


@node("probe.position")
def position(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """Where an object is, in m. Over a tag, the centre of mass."""
    return _mean(probe, subjects(probe, object, tag), probe.world.position)


@node("probe.velocity")
def velocity(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In m/s, so its `length` is the speed. Over a tag, that of the centre of mass."""
    return _mean(probe, subjects(probe, object, tag), world_with(probe, Dynamics).velocity)


@node("probe.acceleration")
def acceleration(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In m/s², through the last tick. Over a tag, that of the centre of mass."""
    return _mean(probe, subjects(probe, object, tag), world_with(probe, Dynamics).acceleration)


@node("probe.force")
def force(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """The net force in the last tick, in N. Over a tag, the sum."""
    return _total(list(map(world_with(probe, Dynamics).force, subjects(probe, object, tag))))


@node("probe.momentum")
def momentum(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In kg·m/s. Over a tag, the sum."""
    world, things = world_with(probe, Dynamics), subjects(probe, object, tag)
    return _total([world.velocity(each) * world.mass(each) for each in things])


@node("probe.mass")
def mass(probe: Probe, object: Path = ".", tag: Tag = "") -> Annotated[float, Unit("kg")]:
    """It is 0 for what forces don't move. Over a tag, the sum."""
    return sum(map(world_with(probe, Dynamics).mass, subjects(probe, object, tag)), 0.0)


@node("probe.kinetic_energy")
def kinetic_energy(probe: Probe, object: Path = ".", tag: Tag = "") -> Annotated[float, Unit("J")]:
    """The energy of travel and spin. Over a tag, the sum."""
    return sum(map(world_with(probe, Dynamics).kinetic_energy, subjects(probe, object, tag)), 0.0)
