"""One character who runs a graph's generated code, with a treadmill for a world."""

import functools
import inspect
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....runtime import Context, trace
from ....runtime.animation.cast import Cast
from ....runtime.animation.graph import AnimationGraph
from ....runtime.animation.poses import matrices
from ....runtime.animation.scenery import Array, OpenGround
from ....runtime.assets.loading import load_rig
from ....runtime.assets.rigs import Rig
from ....runtime.debugging import weights
from ....runtime.errors import WireworkError
from ....runtime.node_packs import asset_path
from ....runtime.plain_data import from_plain
from ....runtime.world.view import Posed

RATE = 60
MOST_TICKS = 15  # for one picture. After a hold-up, time is dropped


class Treadmill(OpenGround):
    """The character stays at the origin, and `under` moves as it travels."""

    def __init__(self, ahead: Sequence[float]) -> None:
        super().__init__()
        self.under = OpenGround()
        self.under.add(1)
        self.senses_velocity = False
        self.sought: dict[str, Sequence[float]] = {}  # the objects that the last tick looked for
        self._ahead = ahead

    def velocities(self) -> Array:
        self.senses_velocity = True
        return self.velocity

    def positions(self, paths: Array | str) -> Array:
        path = paths if isinstance(paths, str) else str(paths[0])  # there is one character
        if path:
            self.sought[path] = self.objects.get(path, self._ahead)
        return np.array([self.sought.get(path, [np.nan] * 3)], float)

    def move(self, shifts: Array, turns: Array) -> None:
        self.under.move(shifts, turns)


class Rehearsal:
    """It raises what the graph's nodes do."""

    def __init__(self, graph: type[AnimationGraph], root: Path) -> None:
        self.graph, self._root = graph, root
        self.files: set[Path] = set()
        self.model = asset_path(root, graph.MODEL)
        rig_at = functools.cache(self._rig_at)
        joints = rig_at(graph.MODEL).skeleton.rest_matrices[:, :3, 3]
        height = float(f"{np.ptp(joints, axis=0).max() or 1:.2g}")
        self.ground = Treadmill([round(height * each, 3) for each in (0.5, 0.0, 0.8)])
        self.cast = Cast(graph, rig_at(graph.MODEL), self.ground, rig_at)
        self._context = Context()
        self.cast.add(self._context)
        self._points: Mapping[str, Sequence[float]] = {}
        for node in self.cast._stage._nodes:
            if weights.is_blend(node):
                self._let_hold(node)
        self._results: dict[str, dict[str, object]] = {}  # by file and node
        self._share = 1.0  # of the last tick, that is shown

    @property
    def tick(self) -> int:
        """How many it has run."""
        return self._context._clock.tick

    def go_on_from(self, other: "Rehearsal") -> None:
        """Takes the playheads and fades of the nodes that both have."""
        saved = other.cast.save_row(0) | {"inputs": {}}
        self.cast.plan_load_row(0, saved)()
        self._context._clock.tick, self._share = other.tick, other._share
        self.ground.under = other.ground.under

    def take(self, order: Mapping[str, Any]) -> None:
        """Sets all that the user can. What isn't given has its default."""
        for name, each in {**self.graph.INPUTS, **self.graph.VARIABLES}.items():
            is_given = name in order["values"]
            value = from_plain(order["values"][name], each.type, name) if is_given else each.default
            self.cast.set(0, **{name: [value]})
        self.ground.velocity[0], self.ground.objects = order["velocity"], order["objects"]
        self._points = order["points"]
        self.cast._work._set_typed_values()

    def run(self, seconds: float) -> list[tuple[float, str]]:
        """Gives the time and name of each mark and end. No time at all still takes in changes."""
        ticks = min(math.ceil((owed := self._share - 1 + seconds * RATE) - 1e-6), MOST_TICKS)
        self._share, sent = min(1.0, owed - max(0, ticks) + 1), list[tuple[float, str]]()
        for length in [1 / RATE] * ticks if seconds else [0.0]:
            self.ground.sought = {}
            self._context._clock.tick += bool(length)
            with trace.listen(self._note, ["value"]):
                marks, ended = self.cast.step(length)
            names = [*(name for _, name in marks), *(f"{name}.ended" for _, name in ended)]
            sent += [(self.tick / RATE, name) for name in names]
            if not self.graph.HAS_ROOT_MOTION:
                self.ground.move(self.ground.velocity * (1, 0, 1) * length, np.zeros(1))
        return sent

    def posed(self) -> Posed:
        """As it stands now."""
        pose = self.cast.pose(share=self._share)
        return Posed(np.arange(1), matrices(pose), pose.morphs)

    def report(self, source: str) -> dict[str, Any] | None:
        """What a file is doing, if it is this graph or one inside it."""
        if not any(weights.uses_in(self.cast._work, source)):
            return None
        return weights.report(self.cast, 0, source, self._results.get(source, {}), "")

    def _note(self, record: trace.Record) -> None:
        self._results.setdefault(record.source, {})[record.node] = record.value

    def _let_hold(self, blend: Any) -> None:
        """A point that is dragged in its plot takes the place of what is wired to the blend."""
        tick = blend.tick
        axes = len(inspect.signature(tick).parameters)

        def tick_as_held(*values: Any, **named: Any) -> None:
            if point := self._points.get(blend.name):
                tick(*point[:axes])
            else:
                tick(*values, **named)

        blend.tick = tick_as_held

    def _rig_at(self, written: str) -> Rig:
        self.files.add(path := asset_path(self._root, written))
        if rig := load_rig(path):
            return rig
        raise WireworkError(f"{written} has no joints, morphs or clips")
