"""The blackboards of a game: its own, and one for each squad and each object that has graphs.

The game saves them itself. A value can outlast every graph that declares it, as when a whole squad
is destroyed and more of it is spawned later.
"""

import contextlib
import copy
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from .blackboard import Blackboard, Shared
from .errors import SnapshotError
from .graph import Graph, _state_of
from .nested import Nested


class KeptBoard(Blackboard):
    """A restored value whose type no graph has declared yet stays plain data until one does."""

    def __init__(self) -> None:
        super().__init__()
        self._unclaimed: dict[str, Any] = {}

    def _declare(self, name: str, annotation: Any, value: Any, source: str) -> None:
        if name in self._unclaimed:
            from .plain_data import from_plain

            try:
                value = from_plain(self._unclaimed.pop(name), annotation, f"{source}: {name!r}")
            except SnapshotError as error:  # the load is long past, and can't be refused now
                logging.getLogger("wirework").warning("%s. It starts afresh", error)
        super()._declare(name, annotation, value, source)

    def _adopt(self, saved: Mapping[str, Any]) -> list[str]:
        """Takes values from an earlier build, and names those whose types they no longer fit."""
        from .plain_data import from_plain

        misfits = []
        for name, value in saved.items():
            if name not in self._declared:
                self._unclaimed[name] = value
                continue
            try:
                self.values[name] = from_plain(value, self._declared[name][0], name)
            except SnapshotError:
                misfits.append(name)
        return misfits

    def _save(self, where: str) -> dict[str, Any]:
        from .plain_data import to_plain

        return to_plain(self._unclaimed | self.values, where)

    def _plan_load(
        self, saved: Mapping[str, Any], where: str, is_used: Callable[[str], bool]
    ) -> Callable[[], None]:
        """A value that wasn't saved is dropped, unless it `is_used` by a graph that remains."""
        from .plain_data import from_plain

        declared = {n: each for n, each in self._declared.items() if n in saved or is_used(n)}
        values = {
            name: from_plain(saved[name], annotation, f"{where}: {name!r}")
            if name in saved
            else self.values[name]
            for name, (annotation, _) in declared.items()
        }
        unclaimed = {name: copy.deepcopy(saved[name]) for name in saved.keys() - declared.keys()}
        return lambda: vars(self).update(values=values, _declared=declared, _unclaimed=unclaimed)


@contextlib.contextmanager
def undone_on_error(boards: dict[str, KeptBoard]) -> Iterator[None]:
    """Making a graph declares its variables, also for a snapshot that is then refused."""
    before = {
        name: (board, {key: dict(table) for key, table in vars(board).items()})
        for name, board in boards.items()
    }
    try:
        yield
    except BaseException:
        boards.clear()
        for name, (board, tables) in before.items():
            boards[name] = board
            vars(board).update(tables)
        raise


def declared_by(graphs: Iterable[Graph]) -> set[tuple[Blackboard, str]]:
    """The shared variables of some graphs, and of those inside them."""
    found, pending = set(), list(graphs)
    while pending:
        if isinstance(graph := pending.pop(), Nested):
            graph = graph.graph
        for attribute, _ in _state_of(type(graph)).values():
            if isinstance(shared := getattr(type(graph), attribute, None), Shared):
                found.add((shared.board(graph), shared.name))
            elif isinstance(inner := getattr(graph, attribute), Graph):
                pending.append(inner)
    return found
