"""Probes that measure motion, of one object or of all that have a tag. All is in world space."""

from typing import Annotated, Any, NamedTuple

from ...runtime.physics.probes_members import sum_over_agents
from ...runtime.physics.probes_swarms import Quantity, Swarms
from ...runtime.protocols import Dynamics, Groups
from .. import Probe, Unit, Vec3, length, node
from ..reaching import Path, full_path, locate, world_with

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


def _swarms(probe: Probe, path: str, tag: str) -> Swarms | None:
    return Swarms.of(probe.world, "" if tag else full_path(probe, path), tag)


def _measure(vector: Vec3) -> Measure:
    return Measure(vector, length(vector))


def _weighted(probe: Probe, path: str, tag: str, quantity: Quantity) -> tuple[Vec3, float]:
    """The sum of each one's mass times something, and the sum of their masses."""
    world, swarms = world_with(probe, Dynamics), _swarms(probe, path, tag)
    total, whole = (swarms.weighted(quantity), swarms.mass()) if swarms else (Vec3(), 0.0)
    for each in subjects(probe, path, tag):
        if own := world.mass(each):
            total, whole = total + getattr(world, quantity)(each) * own, whole + own
    return total, whole


def _mean(probe: Probe, path: str, tag: str, quantity: Quantity) -> Measure:
    """By mass, unless none of them has any."""
    things = subjects(probe, path, tag)
    agents, count = sum_over_agents(probe.world, tag, quantity)
    if (count := count + len(things)) > 1 or _swarms(probe, path, tag):
        total, whole = _weighted(probe, path, tag, quantity)
        if whole:
            return _measure(total / whole)
    world = probe.world if quantity == "position" else world_with(probe, Dynamics)
    return _measure(sum(map(getattr(world, quantity), things), agents) / max(count, 1))


@node("probe.position")
def position(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """Where an object is, in m. Over a tag or a swarm, the centre of mass."""
    return _mean(probe, object, tag, "position")


@node("probe.velocity")
def velocity(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In m/s, so its `length` is the speed. Over a tag or a swarm, that of the centre of mass."""
    return _mean(probe, object, tag, "velocity")


@node("probe.acceleration")
def acceleration(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In m/s², through the last tick. Over a tag or a swarm, that of the centre of mass."""
    return _mean(probe, object, tag, "acceleration")


@node("probe.force")
def force(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """The net force in the last tick, in N. Over a tag or a swarm, the sum."""
    return _measure(_weighted(probe, object, tag, "acceleration")[0])


@node("probe.momentum")
def momentum(probe: Probe, object: Path = ".", tag: Tag = "") -> Measure:
    """In kg·m/s. Over a tag or a swarm, the sum."""
    return _measure(_weighted(probe, object, tag, "velocity")[0])


@node("probe.mass")
def mass(probe: Probe, object: Path = ".", tag: Tag = "") -> Annotated[float, Unit("kg")]:
    """It is 0 for what forces don't move. Over a tag or a swarm, the sum."""
    world, swarms = world_with(probe, Dynamics), _swarms(probe, object, tag)
    return sum(map(world.mass, subjects(probe, object, tag)), swarms.mass() if swarms else 0.0)


@node("probe.kinetic_energy")
def kinetic_energy(probe: Probe, object: Path = ".", tag: Tag = "") -> Annotated[float, Unit("J")]:
    """The energy of travel and spin. Over a tag or a swarm, the sum."""
    world, swarms = world_with(probe, Dynamics), _swarms(probe, object, tag)
    energies = map(world.kinetic_energy, subjects(probe, object, tag))
    return sum(energies, swarms.kinetic_energy() if swarms else 0.0)
