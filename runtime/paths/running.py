"""Chooses between the kernels' Python and their machine code, which give the same results.

Loading numba takes a second, and all the searches of a small game may take less in Python.
"""

import time
from collections.abc import Callable
from typing import Any

from . import lines
from .plain import run_plain
from .search import Greys

MOST_PLAIN_CELLS = 1 << 14  # so that no one search takes long
PLAIN_SECONDS = 0.25

Function = Callable[..., Any]


class Runner:
    """The first argument of each function that it runs is a map's cells."""

    def __init__(self) -> None:
        self._spent = 0.0  # in Python
        self._loaded: set[Function] = set()
        self.keeps_to_python = False  # on small maps, however long that has taken in all

    def run(self, function: Function, cells: Any, *arguments: Any) -> Any:
        """Calls one of `search` or `lines`, in the way that is likely to be quicker."""
        if function in self._loaded or cells.size > MOST_PLAIN_CELLS:
            return self.compiled(function, cells, *arguments)
        if self._spent > PLAIN_SECONDS and not self.keeps_to_python:
            return self.compiled(function, cells, *arguments)
        began = time.thread_time()
        result = run_plain(function, cells, *arguments)
        self._spent += time.thread_time() - began
        return result

    def compiled(self, function: Function, *arguments: Any) -> Any:
        """Calls its machine code."""
        from . import compiled

        result = getattr(compiled, function.__name__)(*arguments)
        self._loaded.add(function)  # only now, so that no other thread waits for the compiler
        return result

    def line_cost(self, grey: Greys, x0: float, y0: float, x1: float, y1: float) -> float:
        """A game that only crosses open ground never loads numba."""
        if lines.straighten in self._loaded:
            return self.compiled(lines.line_cost, grey, x0, y0, x1, y1)
        view: Any = grey.data  # which Python reads faster than an array
        return lines.line_cost(view, x0, y0, x1, y1)


RUNNER = Runner()
