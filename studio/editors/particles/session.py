"""What the child does with each order."""

import mmap
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....compiler.loading import import_build
from ....compiler.stamps import Stamp
from ....runtime.packages import LASTING
from ....runtime.particles.compiling import give_way
from ....runtime.particles.graph import ParticleGraph
from ....runtime.particles.rehearsal import Rehearsal
from ....runtime.plain_data import from_plain
from ....runtime.world import World
from ..material.staging import Staging
from ..preview_faults import Fault, fault_of
from .booth import Booth

Order = Mapping[str, Any]
_PATIENCE_S = 0.5
_CAUSES = "load", "assets", "take", "values", "bursts", "circles"


class Session:
    """It never raises. After a fault the picture stands, until anything changes."""

    def __init__(self, memory: mmap.mmap) -> None:
        self._memory = memory
        self._last: Order = {}
        self._booth: Booth | None = None
        self._rehearsal: Rehearsal | None = None
        self._fault: Fault | None = None

    def draw(self, order: Order) -> dict[str, Any]:
        """The fields of the answer."""
        changed = {key for key in _CAUSES if self._last.get(key) != order[key]}
        if changed or order["time"] < self._last["time"]:
            self._fault = None
        told: dict[str, Any] = {"pictures": [], "files": order["files"]}
        self._last = order
        try:
            if not self._fault:
                told |= self._picture(order, changed)
        except Exception as error:  # noqa: BLE001
            self._fault, self._rehearsal = fault_of(error), None
        if is_awaiting := bool(self._rehearsal and self._rehearsal.is_awaiting):
            give_way(_PATIENCE_S)
        return told | {"is_done": not is_awaiting, "moves": not self._fault, "fault": self._fault}

    def _picture(self, order: Order, changed: set[str]) -> dict[str, Any]:
        load = order["load"]
        if self._booth is None or "assets" in changed:
            if self._booth:
                self._booth.close()
            self._booth = Booth(Path(load["root"]))
        booth = self._booth
        if changed or self._rehearsal is None:
            self._rehearsal = self._begin(order, booth, changed)
        rehearsal, (*rest, size) = self._rehearsal, order["staging"]
        if "take" in changed:
            booth.forget_framing()
        picture = booth.picture(
            rehearsal, order["time"], order["circles"], Staging(*rest, size=tuple(size))
        )
        self._memory[: picture.nbytes] = picture.data.cast("B")
        return {
            "pictures": [("", "", picture.shape[1::-1])],
            "counts": rehearsal.counts(),
            "length": rehearsal.length,
            "is_endless": rehearsal.is_endless,
        }

    def _begin(self, order: Order, booth: Booth, changed: set[str]) -> Rehearsal:
        load = order["load"]

        def made(stamp: Any) -> Any:
            return import_build(Path(load["folder"]), Stamp(*stamp), Path(load["root"]))

        if self._rehearsal is None or changed & {"load", "assets"}:
            world = World()
            LASTING[Path(load["folder"])] = Path(load["root"])
            world._material_graphs.update({s: made(e) for s, e in load["materials"].items()})
            booth.dress(made(load["pipeline"]), world)
            self._class: type[ParticleGraph] = made(load["stamp"])
        types = typing.get_type_hints(self._class.__init__)
        inputs = {n: from_plain(value, types[n], n) for n, value in order["values"].items()}
        return Rehearsal(self._class, inputs, bursts=order["bursts"], is_live=True)
