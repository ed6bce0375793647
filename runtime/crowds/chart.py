"""A crowd of statecharts, as its users see it, and the plain way to run one."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import payloads
from ..context import Context
from ..errors import SnapshotError, WireworkError
from ..events import SELF, Event
from ..graph import Change
from ..maths import Vec3
from ..statechart import Statechart
from . import as_singles, columns
from .bodies import WithBody
from .called import checked_inputs, inputs_of
from .chart_helpers import ChartAgent
from .columns import Column
from .crowd import agent_name
from .variables import RowCrowd

Mask = NDArray[np.bool_]


class ChartCrowd(RowCrowd):
    """Many agents that run one statechart. Each input and variable is an array."""

    _AGENT = ChartAgent
    _graph: type[Statechart]  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(
        self,
        graph: type[Statechart],
        size: int,
        context: Context | None = None,
        /,
        **inputs: Any,
    ) -> None:
        super().__init__(graph, size, context)
        parameters = inputs_of(graph.__init__)
        self._sent: list[Event] = []
        for name in {"positions", "forwards"} & (inputs.keys() - parameters.keys()):
            setattr(self, name, inputs.pop(name))
        given = checked_inputs(graph.SOURCE, parameters, inputs, size)
        self._begin(given)
        self._post()

    @property
    def positions(self) -> NDArray[np.float32]:
        """Where each agent's body is, as an `(n, 3)` array that can be written."""
        return self._agents.array["body"]["position"]

    @positions.setter
    def positions(self, values: ArrayLike | Vec3) -> None:
        self.positions[:] = columns.checked(values, Vec3, self._size, "`positions`")

    @property
    def forwards(self) -> NDArray[np.float32]:
        """The unit direction that each agent's body faces, as `positions` is."""
        return self._agents.array["body"]["forward"]

    @forwards.setter
    def forwards(self, values: ArrayLike | Vec3) -> None:
        column = columns.checked(values, Vec3, self._size, "`forwards`")
        lengths = np.linalg.norm(column, axis=1, keepdims=True)
        np.divide(column, lengths, out=self.forwards, where=lengths > 0)

    @property
    def states(self) -> list[list[str]]:
        """Each agent's active leaf states, in document order."""
        found: list[list[str]] = [[] for _ in range(self._size)]
        for name, state in self._graph.STATES.items():
            if not self._graph._OUTLINE.children[name]:
                for index in np.flatnonzero(self.is_in(name)).tolist():
                    found[index].append(state.id or name)
        return found

    @property
    def finished(self) -> Mask:
        """Which agents have come to their end, or been stopped."""
        if self._singles is None:
            return self._finished()
        return np.array([each.finished for each in self._singles], bool)

    def is_in(self, state: str) -> Mask:
        """Which agents have a state active, as a leaf or round one."""
        if (name := self._graph._OUTLINE.names.get(state)) is None:
            raise ValueError(f"{self._graph.SOURCE} has no state {state!r}")
        if self._singles is None:
            return self._is_in(name)
        return np.array([each.is_in(state) for each in self._singles], bool)

    def send(self, event: str, /, to: ArrayLike | slice | None = None, **payload: Any) -> None:
        """Has all agents react to an event, or those that `to` picks: a mask, or indices.

        Each field of the payload is one value, or an array with one for every agent of the crowd.
        """
        payloads.check_names(Event(event, SELF, "", payload), [self._graph])
        self._tell(event, self._chosen(to), payload)

    def _tell(self, event: str, chosen: Mask, payload: dict[str, Any]) -> None:
        graph = self._graph
        types = {
            name: annotation
            for _, record in payloads._records_read(graph, event)
            for name, annotation in payloads._types_of(record).items()
            if name in payload
        }
        subject = f"{graph.SOURCE}: event {event!r}: its field"
        fields = {
            name: columns.checked(payload[name], annotation, self._size, f"{subject} {name!r}")
            for name, annotation in types.items()
        }
        if self._singles is None:
            self._send(event, chosen, fields, types)
        else:
            values = {name: columns.scattered(fields[name], types[name]) for name in fields}

            def tell(single: Statechart, index: int) -> None:
                single.send(event, **payload | {name: values[name][index] for name in values})

            self._on_singles(tell, np.flatnonzero(chosen).tolist())
        self._post()

    def stop(self, which: ArrayLike | slice | None = None) -> None:
        """Has all agents, or some, leave their states and cancel their actions, for good."""
        chosen = self._chosen(which)
        if self._singles is None:
            self._stop(chosen)
        else:
            self._on_singles(lambda single, _: single.stop(), np.flatnonzero(chosen).tolist())
        self._post()

    def advance(self, seconds: float) -> None:
        """Lets time pass, without waiting. Ticks in which nothing can happen are skipped."""
        if not self.context._keeps_time:
            source = self._graph.SOURCE
            raise WireworkError(f"{source} shares its clock. Advance the game, or the clock")
        clock = self.context._clock
        end = clock.tick + clock.whole_ticks(seconds)
        while clock.tick < end:
            clock.tick = end if clock.tick + 1 == end else max(self._wake(end), clock.tick + 1)
            self.update()

    def update(self) -> None:
        """Does the work of the clock's current tick. For whoever owns the clock."""
        if self._singles is None:
            self._update()
        else:
            tick = self.context._clock.tick
            due = [index for index, each in enumerate(self._singles) if each._wake <= tick]
            self._on_singles(lambda single, _: single.update(), due)
        self._post()

    # What a kernel's crowd replaces, or fills in.

    def _begin(self, inputs: Mapping[str, Column]) -> None:
        parameters = inputs_of(self._graph.__init__)
        values = {
            n: columns.scattered(inputs[n], each.annotation) for n, each in parameters.items()
        }
        self._singles = []
        for index in range(self._size):
            context = self._single_context(index)
            context._is_dormant = self.context._is_dormant
            self._singles.append(self._graph(context, **{n: values[n][index] for n in values}))
        self._read_singles(range(self._size))

    def _start(self) -> None:
        """Has the agents enter their first states, if a dormant context held `_begin` back."""

        def start(single: Statechart, _: int) -> None:
            single.context._is_dormant, single._outcome = False, None
            single._start()

        self._on_singles(start, range(self._size))
        self._post()

    def _update(self) -> None:
        raise NotImplementedError

    def _send(
        self,
        event: str,
        chosen: Mask,
        fields: Mapping[str, Column],
        types: Mapping[str, Any],
    ) -> None:
        raise NotImplementedError

    def _stop(self, chosen: Mask) -> None:
        raise NotImplementedError

    def _is_in(self, state: str) -> Mask:
        raise NotImplementedError

    def _finished(self) -> Mask:
        raise NotImplementedError

    # The rest.

    def _chosen(self, which: Any) -> Mask:
        chosen = np.full(self._size, which is None)
        try:
            if which is not None and (isinstance(which, slice) or np.size(which)):
                chosen[which if isinstance(which, slice) else np.asarray(which)] = True
        except IndexError as error:
            raise ValueError(
                f"pick among {self._size} agents by a mask or indices: {error}"
            ) from None
        return chosen

    def _wake(self, latest: int) -> int:
        if self._singles is None:
            return int(self._agents.array["wake"].min(initial=latest))
        return min([latest, *(each._wake for each in self._singles)])

    def _post(self) -> None:
        """A listener hears what was sent once every agent has run, and so may use the crowd."""
        sent, self._sent = self._sent, []
        for event in sent if (on_send := self.context._agent.on_send) else ():
            assert on_send
            on_send(event)

    def _is_on_foot(self) -> bool:
        """Whether a `scene.on_ground` gives its agents their height."""
        agent = self.context._agent
        ask = getattr(agent.world, "_keeps_to_ground", None)
        return bool(ask and ask(agent.object))

    def _single_context(self, index: int) -> Context:
        agent, body = self.context._agent, self._agents[index].body
        world = WithBody(agent.world, body, agent_name(agent.name, index), self._is_on_foot)
        listener = agent.on_send and (lambda event: self._sent.append(event))
        boards = {"squad": agent.squad, "game_variables": agent.game}
        return self._context_of(index, None, world=world, object=body, on_send=listener, **boards)

    def _blank_single(self, index: int) -> Statechart:
        return self._graph._dormant(self._single_context(index))

    def _for_singles(self, data: Mapping[str, Any]) -> Mapping[str, Any] | None:
        like, name = self._graph._dormant(Context()), self.context._agent.name
        return as_singles.snapshot_of(data, as_singles.agents_of(data, like, like._outline, name))

    def _save_singles(self, singles: list[Any]) -> dict[str, Any]:
        bodies = {"positions": self.positions.tolist(), "forwards": self.forwards.tolist()}
        return super()._save_singles(singles) | bodies

    def _plan_load_singles(self, snapshot: Mapping[str, Any]) -> list[Change]:
        try:
            positions, forwards = (
                columns.checked(snapshot.get(key), Vec3, self._size, key)
                for key in ("positions", "forwards")
            )
        except (TypeError, ValueError) as error:
            raise SnapshotError(f"{self._graph.SOURCE}: the saved {error}") from None

        def load() -> None:
            self.positions[:], self.forwards[:] = positions, forwards

        return [*super()._plan_load_singles(snapshot), load]


class SingleCharts(ChartCrowd):
    """Runs single instances, for a chart that has no kernel."""
