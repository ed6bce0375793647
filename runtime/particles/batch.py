"""Some particles as arrays, and how a kernel is run over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..crowds.kernels import Kernel, is_compiling
from .compiling import NotCompiledError, machine_of
from .kernels import Seeds, Singles, Vectors

# How many rows of a table each attribute takes.
ATTRIBUTES = {"positions": 3, "velocities": 3, "ages": 1, "lives": 1, "seeds": 1, "blows": 1}
# Up to so many particles of an emitter, over all the instances in view, run as plain Python.
MOST_UNCOMPILED = 500
MOST_AWAITING = 3000  # steps of particles that a live frame takes in Python, while numba works
WORTH_COMPILING = 20_000  # steps in all, after which even a few particles get machine code

Layout = Mapping[str, slice]


def layout_of(attributes: Sequence[str]) -> Layout:
    """Each one's rows."""
    ends = np.cumsum([ATTRIBUTES[name] for name in attributes]).tolist()
    return {n: slice(end - ATTRIBUTES[n], end) for n, end in zip(attributes, ends, strict=True)}


@dataclass
class Pace:
    """What decides between plain Python and machine code."""

    company: int = 1  # how many instances run the same kernels
    ticks: int = 1  # that this picture has yet to step
    is_live: bool = False  # someone is playing, so that nothing should wait for numba


class Batch:
    """A column of a table for each particle, with only the attributes that its graph uses."""

    positions: Vectors
    velocities: Vectors
    ages: Singles
    lives: Singles
    seeds: Seeds
    blows: Singles  # how fast each has struck something in this tick

    def __init__(self, source: str, pace: Pace, layout: Layout, table: NDArray[np.float32]) -> None:
        self.source, self._pace, self._layout = source, pace, layout
        self._hold(table)

    def __len__(self) -> int:
        return len(self.ages)

    def vectors(self, name: str) -> NDArray[np.float32]:
        """An attribute as a view of (n, 3). It is zero if the particles lack it."""
        rows = self._layout.get(name)
        return self._table[rows].T if rows else np.zeros((len(self), 3), np.float32)

    def run(self, kernel: Kernel[..., None], /, *arguments: Any, **ports: Any) -> None:
        """As machine code for many particles, and as plain Python for a few.

        `ports` are in the kernel's own order. Raises `NotCompiledError` in a live game.
        """
        if not (count := len(self)):
            return
        arguments, pace = (*arguments, *ports.values()), self._pace
        machine = machine_of(kernel, pace.is_live)
        if is_compiling() and not machine.is_refused:
            if not machine.entry(arguments):
                is_many = count * pace.company > MOST_UNCOMPILED
                if is_many and not pace.is_live:
                    machine.compile(kernel, arguments, self.source)
                elif is_many or (pace.is_live and machine.work > WORTH_COMPILING):
                    machine.compile_aside(kernel, arguments, self.source)
                    if is_many and count * pace.company * pace.ticks > MOST_AWAITING:
                        raise NotCompiledError
            if entry := machine.entry(arguments):
                return entry(*arguments)
        machine.work += count
        kernel.function(*map(_plain, arguments))

    def _hold(self, table: NDArray[np.float32]) -> None:
        self._table, own = table, vars(self)
        for name, rows in self._layout.items():
            at = rows.start
            is_vector = rows.stop - at == 3
            own[name] = (table[at], table[at + 1], table[at + 2]) if is_vector else table[at]
        if "seeds" in self._layout:
            self.seeds = self.seeds.view(np.uint32)


def _plain(value: Any) -> Any:
    """Python reads a memoryview's items much faster than an array's, and gets plain numbers."""
    if type(value) is tuple:
        return tuple(each.data for each in value)
    return value.data if type(value) is np.ndarray else value
