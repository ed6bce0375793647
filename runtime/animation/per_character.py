"""Ordinary nodes with a memory or a `Context`, which a cast runs for one character at a time."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from ..context import Context
from ..graph import Change, Graph
from ..plain_data import from_plain, to_restorable
from .stage import Stage


class Memories:
    """One node's instance and context for each character. Iterating gives those pairs."""

    def __init__(self, stage: Stage, name: str, kind: Callable[..., Any] | None, held: Any) -> None:
        self._stage, self._name, self._kind, self._annotation = stage, name, kind, held
        self._pairs: list[tuple[Any, Context]] = []

    def __iter__(self) -> Iterator[tuple[Any, Context]]:
        if self._stage._is_trial:  # it must leave no trace, and is only for those who are new
            contexts = (each._for_graph() for each in self._stage._contexts if each)
            return map(self._pair, contexts)
        return iter(self._pairs)

    def add(self, context: Context) -> None:
        """Makes room for one more character."""
        self._pairs.append(self._pair(context))

    def remove(self, row: int) -> None:
        """Drops a character, and gives its place to the last."""
        self._pairs[row] = self._pairs[-1]
        self._pairs.pop()

    def save(self, row: int) -> dict[str, Any]:
        """One character's, as plain data."""
        node = self._pairs[row][0]
        if isinstance(node, Graph):
            return node._save()
        return {} if node is None else to_restorable(node, self._annotation, repr(self._name))

    def plan_load(self, row: int, saved: Any, where: str) -> list[Change]:
        """Checks what `save` gave."""
        node, context = self._pairs[row]
        if node is None or isinstance(node, Graph):
            return node._plan_load(saved) if node else []
        loaded = from_plain(saved, self._annotation, f"{where}: {self._name!r}")
        return [functools.partial(self._pairs.__setitem__, row, (loaded, context))]

    def _pair(self, context: Context) -> tuple[Any, Context]:
        own, kind = context.at(self._name), self._kind
        if isinstance(kind, type) and issubclass(kind, Graph):
            return kind(own), own
        return kind() if kind else None, own
