"""Turns the errors that a game only logs, and then lives with, into a test's failures."""

import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..actor import Actor
from ..errors import WireworkError
from ..graph import Graph
from ..nested import Nested
from .insides import running_in

if TYPE_CHECKING:
    from ..game import Game

__tracebackhide__ = True


class ErrorLog(logging.Handler):
    """Hears the `wirework` logger."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.allowed: dict[str, int] = {}  # how often each pattern has excused one
        self.game: Game | None = None  # that is being stepped
        self._unraised: list[tuple[str, BaseException | None]] = []

    def emit(self, record: logging.LogRecord) -> None:
        """Keeps an error, with the nodes that it may be from while they are still running."""
        cause = record.exc_info[1] if record.exc_info else None
        message = record.getMessage() + (f": {type(cause).__name__}: {cause}" if cause else "")
        places = list(getattr(cause, "__notes__", ()))
        if self.game and isinstance(record.args, tuple) and record.args:
            graphs = self.game.graphs.values()
            places += sorted({at for each in graphs for at in _running(each, record.args[0])})
        self.note("\n".join([message, *places]), cause)

    def note(self, message: str, cause: BaseException | None) -> None:
        """Keeps an error, unless the test has allowed it."""
        patterns = [each for each in self.allowed if re.search(each, message)]
        for pattern in patterns:
            self.allowed[pattern] += 1
        if not patterns:
            self._unraised.append((message, cause))

    def raise_any(self) -> None:
        """Raises the first that has come since the last call."""
        if self._unraised:
            (message, cause), self._unraised = self._unraised[0], []
            advice = "A game would go on. If the test means this, call `wirework.allow_error(…)`."
            raise WireworkError(f"{message}\n{advice}") from cause


def _running(graph: Graph, class_name: object) -> Iterator[str]:
    """The running actions of a class, as a job's error names only that."""
    for node, memory in running_in(graph) if isinstance(graph, Actor) else ():
        if isinstance(memory, Nested):
            yield from _running(memory.graph, class_name)
        elif type(memory).__name__ == class_name:
            yield f"{graph.SOURCE}: in node {node!r}"
