"""What the child does with each order."""

import contextlib
import mmap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....runtime import WireworkError
from ....runtime.debugging import builds
from ....runtime.debugging.commands import Load
from ..material.staging import Staging
from ..preview_faults import Fault, fault_of
from .booth import Booth
from .rehearsal import Rehearsal

Order = Mapping[str, Any]
_GIVEN = "values", "velocity", "objects", "points"
_CAUSES = "load", "assets", "take", "asked", *_GIVEN


class Session:
    """It never raises. A build that can't run leaves the last good one running."""

    def __init__(self, memory: mmap.mmap) -> None:
        self._memory = memory
        self._rehearsal: Rehearsal | None = None
        self._booth: Booth | None = None
        self._last: Order = {}
        self._asked = 0  # the number of the last motion
        self._refusal: Fault | None = None  # of the newest build
        self._halt: Fault | None = None  # which holds the running one, until anything changes

    def draw(self, order: Order) -> dict[str, Any]:
        """The fields of the answer."""
        changed = {key for key, value in order.items() if self._last.get(key) != value}
        seconds, self._last = order["time"] - self._last.get("time", order["time"]), order
        if changed & {"load", "assets", "take"}:
            self._load(order, is_afresh="take" in changed)
        if not changed.isdisjoint(_CAUSES):
            self._halt = None
        told: dict[str, Any] = {"pictures": [], "is_done": True, "files": [], "sent": []}
        fault = None
        if rehearsal := self._rehearsal:
            told["files"] = sorted(map(str, rehearsal.files))
            try:
                if not self._halt:
                    told["sent"] = self._run(rehearsal, order, max(0.0, seconds), changed)
                told |= self._report(rehearsal, order)
                posed = None if self._halt else rehearsal.posed()
            except Exception as error:  # noqa: BLE001
                self._halt, posed = self._halt or fault_of(error), None
            try:
                if posed and order["staging"]:
                    told["pictures"] = [self._picture(rehearsal, posed, order)]
            except WireworkError as error:  # such as with no OpenGL. The weights still show
                fault = {}, str(error)
        moves = bool(rehearsal and not self._halt)
        return told | {"moves": moves, "fault": self._refusal or self._halt or fault}

    def _load(self, order: Order, *, is_afresh: bool) -> None:
        load = Load(**order["load"])
        if is_afresh:
            self._rehearsal, self._asked = None, 0
        try:
            new = Rehearsal(builds.imported(Path(load.folder), load), Path(load.root))
            if self._rehearsal:
                with contextlib.suppress(WireworkError):  # a node has another type by now
                    new.go_on_from(self._rehearsal)
            new.take(order)
            if self._rehearsal:
                new.run(0.0)
            new.posed()
        except Exception as error:  # noqa: BLE001
            self._refusal = fault_of(error)
        else:
            self._rehearsal, self._refusal = new, None

    def _run(
        self, rehearsal: Rehearsal, order: Order, seconds: float, changed: set[str]
    ) -> list[tuple[float, str]]:
        if not changed.isdisjoint(_GIVEN):
            rehearsal.take(order)
        for number, motion in order["asked"]:
            if number > self._asked and motion in rehearsal.graph.MOTIONS:
                rehearsal.cast.play(motion)
            self._asked = max(number, self._asked)
        is_due = seconds or not changed.isdisjoint(_CAUSES)  # or a turn of the camera would tick
        return rehearsal.run(seconds) if is_due else []

    def _report(self, rehearsal: Rehearsal, order: Order) -> dict[str, Any]:
        return {
            "graph": rehearsal.report(order["source"]),
            "tick": rehearsal.tick,
            "senses_velocity": rehearsal.ground.senses_velocity,
            "objects": rehearsal.ground.sought,
        }

    def _picture(self, rehearsal: Rehearsal, posed: Any, order: Order) -> tuple[str, str, Any]:
        self._booth = self._booth or Booth(Path(order["load"]["root"]))
        self._booth.dress(rehearsal.model, order["assets"])
        *rest, size = order["staging"]
        picture = self._booth.picture(posed, rehearsal.ground, Staging(*rest, size=tuple(size)))
        self._memory[: picture.nbytes] = picture.data.cast("B")
        return "", "", picture.shape[1::-1]
