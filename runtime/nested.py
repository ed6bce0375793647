"""A whole graph, run as one action of another."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from .actor import Actor
from .context import Context
from .events import HOST, RAISED
from .graph import Change, Graph

Inner = TypeVar("Inner", bound=Actor)


class Nested(Graph, Generic[Inner]):
    """It hears what its host is sent, and sleeps when it can.

    Each start makes a new instance, unless the last one can start over, as a behaviour tree does.
    """

    def __init__(self, graph: type[Inner], context: Context) -> None:
        super().__init__(context)
        self.graph = graph._dormant(context)
        self._has_started = False

    def __deepcopy__(self, memo: object) -> "Nested[Inner]":
        return Nested(type(self.graph), self.context)

    def start(self, /, **inputs: Any) -> str | None:
        """Starts the graph, and says how it has ended if it did so at once."""
        if not (self._has_started and self.graph._start_over(inputs)):
            self.graph = type(self.graph)(self.context, **inputs)
        self._has_started = True
        self._rest()
        return self.graph._outcome

    def tick(self, /, **inputs: Any) -> str | None:
        """Gives the graph its inputs and the event or the tick, and says how it has ended."""
        graph, event = self.graph, self.context.event
        for name, value in inputs.items():
            setattr(graph, name, value)
        if event is None:
            graph.update()
        elif event.to not in (RAISED, HOST):
            graph._deliver(event)
        self._rest()
        return graph._outcome

    def cancel(self) -> None:
        """Stops the graph."""
        self.graph.stop()

    def _rest(self) -> None:
        if (graph := self.graph)._outcome is None:
            self.context._sleep(graph._wake, graph._listening())

    def _save(self) -> dict[str, Any]:
        return self.graph._save() if self._has_started else {}

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        if not (data or self._has_started):
            return []
        graph = self.graph._dormant(self.context)
        changes = graph._plan_load(data) if data else []
        return [*changes, lambda: vars(self).update(graph=graph, _has_started=bool(data))]
