"""What probes measure of swarms, whose point masses are rows of arrays and no objects."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from ..maths import Vec3
from ..protocols import Contact

Quantity = Literal["position", "velocity", "acceleration"]


class Swarms:
    """The point masses of the swarms that have a tag, or with none of the one at a path."""

    def __init__(self, table: Any, rows: Any) -> None:
        self._table, self._rows, self._masses = table, rows, table.matter.mass[rows]

    @classmethod
    def of(cls, world: Any, path: str, tag: str) -> "Swarms | None":
        """None if there are none, as in a host program's world."""
        if (masses := _masses_of(world)) is None:
            return None
        masses.settle()
        table = masses._table
        if len(table.objects) == len(table) or not (tag or path in table.ranks):
            return None
        chosen = table.matter.tagged(tag) if tag else table.group == table.ranks[path]
        rows = np.flatnonzero(chosen & (table.state.number >= 0))
        return cls(table, rows) if len(rows) else None

    def mass(self) -> float:
        """Of them all."""
        return float(self._masses.sum())

    def weighted(self, quantity: Quantity) -> Vec3:
        """The sum of each one's mass times something."""
        return Vec3(np.einsum("i,ij", self._masses, self._of(quantity)).tolist())

    def kinetic_energy(self) -> float:
        """Of them all."""
        velocity = self._of("velocity")
        return float(np.einsum("i,ij,ij", self._masses, velocity, velocity)) / 2

    def places(self) -> Iterator[tuple[str, Any, Any]]:
        """Each swarm's path, with the numbers and the positions of its point masses."""
        table = self._table
        for rank in np.unique(table.group[self._rows]).tolist():
            state = table.state[table.rows(rank)]
            yield table.groups[rank].path, state.number, state.position

    def _of(self, quantity: Quantity) -> Any:
        return getattr(self._table.state, quantity).take(self._rows, axis=0)


def contacts_in_swarm(world: Any, thing: Any) -> list[tuple[str, Contact]]:
    """If an object is a swarm, its point masses' contacts, each after the path of that one."""
    return masses.contacts_in_swarm(thing) if (masses := _masses_of(world)) else []


def _masses_of(world: Any) -> Any:
    return world._masses() if hasattr(world, "_masses") else None
