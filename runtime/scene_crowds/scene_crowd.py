"""One crowd of a game, which the schedule runs as it does a single graph."""

import copy
import posixpath
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import payloads
from ..actor import Actor
from ..context import Context
from ..errors import SnapshotError
from ..events import Event
from ..graph import Change, _state_of
from ..world import GameObject, World
from ..world.transforms import Floats
from .placing import Placer
from .plan import CrowdPlan

if TYPE_CHECKING:
    from ..crowds import ChartCrowd


class SceneCrowd:
    """Its agents do nothing until it is started, or given a snapshot."""

    _wake = 0  # it is due in every tick, and its kernel skips the agents that aren't

    def __init__(
        self, plan: CrowdPlan, graph: type[Actor], context: Context, inputs: Mapping[str, Any]
    ) -> None:
        self.plan, self.graph, self.name = plan, graph, context._agent.name
        self.owner: GameObject = context._agent.object
        self._on_wake: Callable[[], None] | None = None
        self._post = context._agent.on_send
        context._agent.on_send = self._pass_on
        self.context, self._inputs = context, inputs
        self._is_held = context._is_dormant  # in a game that runs no action
        self.placed_in = self.owner.matrix() if self.owner.exists else None
        self.reset()

    def reset(self) -> None:
        """Makes agents that have run nothing."""
        context = copy.copy(self.context)
        context._is_dormant = True
        self.agents: ChartCrowd = self.graph.crowd(self.plan.count, context, **self._inputs)
        self.context = self.agents.context
        self.context._is_dormant = False
        self.hold_still()

    def place(self, world: World) -> None:
        """Scatters the agents over the area, and varies their inputs."""
        agents, placer = self.agents, Placer(self.plan, self.context._agent.seed, self.name)
        agents.positions[:] = placer.positions(self.owner.matrix(), world.path_map())
        agents.forwards[:] = placer.forwards()
        for each in self.plan.vary:
            column = self.column(each.input)
            column[:] = placer.varied(each.input, column, each.by)

    def start(self) -> None:
        """Has every agent enter its first states."""
        if not self._is_held:
            self.agents._start()
        self._changed()

    def column(self, variable: str) -> NDArray[Any]:
        """An input or a variable, by its name in the graph."""
        return self.agents[_state_of(self.graph)["variables", variable][0]]

    def present(self) -> NDArray[np.intp] | slice:
        """The agents that haven't vanished."""
        if self.plan.vanish and (finished := self.agents.finished).any():
            return np.flatnonzero(~finished)
        return slice(None)

    def index_at(self, path: str) -> int | None:
        """The agent that a path names, if it is one of these."""
        name, _, number = path.rpartition("#")
        is_its = name == self.name and number.isascii() and number.isdecimal() and len(number) < 9
        return int(number) if is_its and int(number) < self.plan.count else None

    def hold_still(self) -> None:
        """Makes the present bodies the ones that pictures interpolate from."""
        self.before = self.bodies()

    def bodies(self) -> Floats:
        """A new (n, 6) array: each position, and then the way that it faces."""
        rows = self.agents._agents.array["body"]
        # As plain bytes, since numpy would copy records a field at a time.
        return rows.view(f"V{rows.itemsize}").copy().view(np.float32).reshape(len(rows), 6)

    def _changed(self) -> None:
        self.hold_still()
        if self._on_wake:  # it may listen for other events now
            self._on_wake()

    # What the schedule calls.

    _steady_until = 0

    def update(self) -> None:
        """Does the work of the clock's current tick."""
        self.agents.update()

    def stop(self) -> None:
        """Has every agent leave its states, for good."""
        self.agents.stop()

    def _listening(self) -> frozenset[str]:
        if (singles := self.agents._singles) is not None:
            return frozenset[str]().union(*(each._listening() for each in singles))
        return self.graph.HEARS.union(getattr(self.agents, "HEARD", ()))

    def _deliver(self, event: Event) -> None:
        if (one := self.index_at(event.to)) is not None:
            chosen = [one]
        else:
            chosen = np.ones(self.plan.count, bool)
            if (sender := self.index_at(event.sender)) is not None:
                chosen[sender] = False  # it has heard it already
        fields = {}
        for reader, record in payloads._records_read(self.graph, event.name):
            converted = payloads._converted(event, record, reader.SOURCE)
            names = event.payload.keys() & payloads._types_of(record).keys()
            fields |= {name: getattr(converted, name) for name in names}
        self.agents._tell(event.name, self.agents._chosen(chosen), fields)

    def _pass_on(self, event: Event) -> None:
        """An agent is a child of the crowd's object, and has itself heard what is for `.`."""
        if event.to.startswith("."):
            to = posixpath.normpath(posixpath.join(event.sender, event.to))
            if to in (event.sender, "."):
                return
            event = event._replace(to=to)
        if self._post:
            self._post(event)

    # Snapshots.

    def snapshot(self) -> dict[str, Any]:
        """All of its agents' state."""
        saved = self.agents.snapshot()
        saved.get("rows", {}).pop("wake", None)  # which a restore works out again
        return saved

    def reseed(self, seed: int) -> None:
        """For a snapshot of a game that had another seed."""
        for each in (self.agents, *(self.agents._singles or ())):
            each.context._agent.seed = seed

    def _plan_restore(self, snapshot: Mapping[str, Any]) -> list[Change]:
        try:
            return [*self.agents._plan_restore(snapshot), self._changed]
        except SnapshotError as error:
            raise SnapshotError(f"the crowd {self.owner.path!r}: {error}") from None
