"""Decides at which records a tick stops. A breakpoint goes by names, so it outlasts a reload."""

from collections.abc import Callable, Sequence
from typing import Any

from .. import trace
from .agents import owner_of
from .commands import Breakpoint
from .expressions import Expression, ExpressionError, Scope, parse, truth_of

# Each comes before the work that it announces. A rule or a trigger has only `ran`.
PLACES: dict[trace.Kind, str] = {
    "starting": "node",
    "ran": "node",
    "entered": "state",
    "fired": "transition",
}


class Breakpoints:
    """One whose condition has an error doesn't stop the game, and says what the error is."""

    def __init__(self, scope_at: Callable[[trace.Record], Scope]) -> None:
        self._scope_at = scope_at
        self._listed: list[Breakpoint] = []
        self._by_node: dict[tuple[str, str], list[tuple[Breakpoint, Expression | None]]] = {}
        self._errors: dict[Breakpoint, str] = {}
        self._hits: dict[Breakpoint, int] = {}

    def __bool__(self) -> bool:
        return bool(self._by_node)

    def replace(self, listed: Sequence[Breakpoint]) -> None:
        """Takes the whole list. One that is unchanged keeps its count of hits."""
        self._listed, self._by_node, self._errors = list(listed), {}, {}
        self._hits = {each: self._hits.get(each, 0) for each in listed}
        for each in self._hits:
            try:
                condition = parse(each.condition) if each.condition.strip() else None
            except ExpressionError as error:
                self._errors[each] = str(error)
            else:
                self._by_node.setdefault((each.source, each.node), []).append((each, condition))

    def hit_at(self, record: trace.Record, chosen: str | None) -> int | None:
        """The index of the first breakpoint that stops at a place."""
        for each, condition in self._by_node.get((record.source, record.node), ()):
            if each.transition != (record.value if record.kind == "fired" else None):
                continue
            if each.only_chosen and chosen != owner_of(record.agent):
                continue
            if condition is None or self._holds(each, condition, record):
                self._hits[each] += 1
                return self._listed.index(each)
        return None

    def report(self) -> list[dict[str, Any]]:
        """The protocol's `breakpoints`."""
        return [{"hits": self._hits[b], "error": self._errors.get(b, "")} for b in self._listed]

    def _holds(self, point: Breakpoint, condition: Expression, record: trace.Record) -> bool:
        try:
            holds = truth_of(condition(self._scope_at(record)))
        except ExpressionError as error:
            self._errors[point] = str(error)
            return False
        self._errors.pop(point, None)
        return holds
