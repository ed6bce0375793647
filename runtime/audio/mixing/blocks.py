"""Blocks of sound: float32 arrays of (frames, 2), left then right, where 1 is full scale.

Nobody changes a block that they were given.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph import Graph

RATE = 48_000
LONGEST_BLOCK = 4096  # frames. `Mixing` cuts up longer ones
FAINT = 1e-10  # -200 dB. Memory below it is cleared, long before it could turn denormal
LOUDEST = 1e6  # beyond any sound, or any frequency that a signal may stand for

Samples = NDArray[np.float32]
OnWire = Callable[[str, Any], None]

_ZEROS = np.zeros((LONGEST_BLOCK, 2), np.float32)
_ZEROS.flags.writeable = False


def silence(frames: int) -> Samples:
    """A block that nodes know for silence without reading it."""
    return _ZEROS[:frames]


def is_silent(audio: Samples) -> bool:
    """Whether it came from `silence`."""
    return audio.base is _ZEROS


def cleaned(audio: Any) -> tuple[Samples, bool]:
    """A block that is safe to hand on, and whether it held no NaN or infinity before."""
    if audio.base is _ZEROS:
        return audio, True
    audio = np.ascontiguousarray(audio, np.float32)
    energy = float(np.vdot(audio, audio))
    if energy < FAINT**3:
        return silence(len(audio)), True
    if energy < LOUDEST**2:
        return audio, True
    is_finite = np.isfinite(audio)
    return np.where(is_finite, audio, 0).clip(-LOUDEST, LOUDEST), bool(is_finite.all())


def left_of(value: Any) -> Any:
    """A number or a column as it is, or a block's left side: for what both sides must share."""
    return value[:, :1].astype(float) if isinstance(value, np.ndarray) else value


def table_of(*values: Any) -> NDArray[np.float64]:
    """Numbers and columns side by side, for a kernel. With only numbers it has one row."""
    if not any(isinstance(each, np.ndarray) for each in values):
        return np.array([values], float)
    return np.ascontiguousarray(np.hstack(np.broadcast_arrays(*map(left_of, values))), float)


@dataclass(slots=True)
class Block:
    """One stretch of time that a graph is to fill."""

    frames: int
    buses: Mapping[str, Samples] = field(default_factory=dict)  # a missing one is silent
    folder: Path = Path()  # what files are relative to
    on_wire: OnWire | None = None
    is_paused: bool = False  # whether the game is
    _pool: Executor | None = None  # in real time, for what would hold the block up

    @property
    def silence(self) -> Samples:
        """Silence of this length."""
        return _ZEROS[: self.frames]

    def signal(self, values: Any) -> Samples:
        """A number, a column or a pair of columns, as a block."""
        if np.shape(values) != (self.frames, 2):
            values, given = np.empty((self.frames, 2), np.float32), values
            values[:] = given
        return cleaned(values)[0]

    def trace(self, graph: Graph, wire: str, value: Any) -> None:
        """A debug build calls it with what each wire carries."""
        if self.on_wire:
            inside = graph.context._node
            self.on_wire(f"{inside}/{wire}" if inside else wire, value)
