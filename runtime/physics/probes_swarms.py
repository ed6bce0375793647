"""What probes measure of swarms, whose point masses are rows of arrays and no objects."""

from typing import Any, Literal

import numpy as np

from ..maths import Vec3

Quantity = Literal["position", "velocity", "acceleration"]


class Swarms:
    """The point masses of the swarms that have a tag, or with none of the one at a path."""

    def __init__(self, table: Any, rows: Any) -> None:
        self._state, self._rows, self._masses = table.state, rows, table.matter.mass[rows]

    @classmethod
    def of(cls, world: Any, path: str, tag: str) -> "Swarms | None":
        """None if there are none, as in a host program's world."""
        systems = getattr(world, "_systems", None)
        if (masses := systems and systems.loaded.get("masses")) is None:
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

    def _of(self, quantity: Quantity) -> Any:
        return getattr(self._state, quantity).take(self._rows, axis=0)
