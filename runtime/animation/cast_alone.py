"""A cast outside a game, which keeps its own time: what `crowd` gives."""

import copy
import functools
import itertools
import operator
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..context import Context
from ..crowds.crowd import MAX_AGENTS, agent_name
from ..errors import SnapshotError, WireworkError
from ..graph import SNAPSHOT_FORMAT, Change, check_format
from ..plain_data import from_plain, to_plain
from .cast import Cast, Happened
from .cast_files import files_beside
from .graph import AnimationGraph
from .scenery import OpenGround

_GROUND = "position", "heading", "velocity"


class CastAlone(Cast):
    """Its characters stand on `ground`, whose arrays root motion moves and look-at reads."""

    def __init__(
        self,
        graph: type[AnimationGraph],
        size: int,
        context: Context | None,
        inputs: Mapping[str, Any],
    ) -> None:
        if not 0 <= (size := operator.index(size)) <= MAX_AGENTS:
            raise ValueError(f"a crowd has from 0 to {MAX_AGENTS:,} agents, not {size:,}")
        if not graph.MODEL:
            raise WireworkError(f"{graph.SOURCE} has no `model`, so it only runs as a subgraph")
        self.ground, files = OpenGround(), files_beside(graph)
        super().__init__(graph, files(graph.MODEL), self.ground, files)
        self.context = (context or Context())._for_graph()
        self._is_single, self._serials = size == 1, itertools.count()
        self.add_many([None] * size, **inputs)

    def advance(self, seconds: float) -> Happened:
        """Lets time pass, in whole ticks. What is left over counts next time."""
        ticks = self.ticks(seconds)
        return Happened(*([each for tick in ticks for each in tick[part]] for part in (0, 1)))

    def ticks(self, seconds: float) -> list[Happened]:
        """The same, with what came of each tick apart."""
        clock, ticks = self.context._clock, []
        if not self.context._keeps_time:
            raise WireworkError(f"{self.graph.SOURCE} shares its clock. Call `step` at each tick")
        for _ in range(clock.whole_ticks(seconds)):
            clock.tick += 1
            ticks.append(self.step(1 / clock.rate))
        return ticks

    def snapshot(self) -> dict[str, Any]:
        """All of its state, as data that `json` can write."""
        clock, source = self.context._clock, self.graph.SOURCE
        boards = self._stage._boards.items()
        return {
            "format": SNAPSHOT_FORMAT,
            "clock": [clock.tick, clock.remainder],
            "seed": self.context._agent.seed,
            "characters": [self.save_row(row) for row in range(len(self))],
            "variables": {
                n: to_plain([each.values[n] for each in held], source) for n, held in boards
            },
            "ground": {name: getattr(self.ground, name).ravel().tolist() for name in _GROUND},
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Goes back to a snapshot, or raises `SnapshotError` and changes nothing."""
        for change in self.plan_restore(snapshot):
            change()

    def plan_restore(self, snapshot: Mapping[str, Any]) -> list[Change]:
        """Checks a snapshot."""
        check_format(snapshot)
        source, clock = self.graph.SOURCE, self.context._clock

        def read(key: str, annotation: Any) -> Any:
            return from_plain(snapshot.get(key), annotation, f"{source}: {key}")

        if len(saved := read("characters", list[dict[str, Any]])) != len(self):
            message = f"the snapshot is of {len(saved)} characters, not of {len(self)}"
            raise SnapshotError(f"{source}: {message}")
        changes = [self.plan_load_row(row, each) for row, each in enumerate(saved)]
        variables = read("variables", dict[str, list[Any]])
        for name in variables.keys() & self.graph.VARIABLES.keys():
            for board, each in zip(self._stage._boards[name], variables[name], strict=False):
                value = from_plain(each, self.graph.VARIABLES[name].type, f"{source}: {name!r}")
                changes.append(functools.partial(board.values.__setitem__, name, value))
        ground = read("ground", dict[str, list[float]])
        for name in _GROUND:
            array = getattr(self.ground, name)
            if len(values := ground.get(name, ())) != array.size:
                raise SnapshotError(f"{source}: the snapshot lacks each character's {name}")
            changes.append(functools.partial(np.copyto, array, np.reshape(values, array.shape)))
        if self.context._keeps_time:
            for key, value in zip(
                ("tick", "remainder"), read("clock", tuple[int, float]), strict=True
            ):
                changes.append(functools.partial(setattr, clock, key, value))
            seed = read("seed", int)
            for context in filter(None, (self.context, *self._stage._contexts)):
                changes.append(functools.partial(setattr, context._agent, "seed", seed))
        return changes

    def _context_for(self, row: int) -> Context | None:
        """One of many has its own name and agent variables. The clock and the rest are shared."""
        if not (self.graph.VARIABLES or self._stage._memories or self.graph.IS_TRACED):
            return None
        agent, own, serial = self.context._agent, copy.copy(self.context), next(self._serials)
        own._keeps_time = False
        if self._is_single and not serial:
            return own
        own._boards = None, agent.squad, agent.game
        own = own._for_graph()
        own._agent.name = agent_name(agent.name, serial)
        return own
