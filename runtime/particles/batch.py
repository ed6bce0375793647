"""Some particles as arrays, and how a kernel is run over them."""

import warnings
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from ..crowds.kernels import Kernel, is_compiling
from .kernels import Seeds, Singles

# Each attribute's type, and how many of those a particle has.
ATTRIBUTES: dict[str, tuple[type, int]] = {
    "positions": (np.float32, 3),
    "velocities": (np.float32, 3),
    "ages": (np.float32, 1),
    "lives": (np.float32, 1),
    "seeds": (np.uint32, 1),
    "blows": (np.float32, 1),
}
# Up to so many particles of an emitter, over all the instances in view, run as plain Python.
MOST_UNCOMPILED = 500
_FEWEST_COMPILED = 8  # any fewer take less time than a call of machine code does
_UNCOMPILABLE: WeakSet[Kernel[..., None]] = WeakSet()


class Batch:
    """It has only the attributes that its graph uses. Vectors lie flat, one after another."""

    positions: Singles
    velocities: Singles
    ages: Singles
    lives: Singles
    seeds: Seeds
    blows: Singles  # how fast each has struck something in this tick

    def __init__(self, source: str, **arrays: NDArray[Any]) -> None:
        self.source, self.company = source, 1  # how many instances run its kernels
        vars(self).update(arrays)

    def __len__(self) -> int:
        return len(self.ages)

    def vectors(self, name: str) -> NDArray[np.float32]:
        """An attribute as (n, 3). It is zero if the particles lack it."""
        flat = vars(self).get(name)
        return np.zeros((len(self), 3), np.float32) if flat is None else flat.reshape(-1, 3)

    def run(self, kernel: Kernel[..., None], /, *arguments: Any, **ports: Any) -> None:
        """As machine code for many particles, and as plain Python for a few."""
        if not (count := len(self)):
            return
        is_ready = "compiled" in vars(kernel) and count >= _FEWEST_COMPILED
        is_worth_it = is_ready or count * self.company > MOST_UNCOMPILED
        if is_worth_it and is_compiling() and kernel not in _UNCOMPILABLE:
            from ..physics.graph_jit import NumbaError

            try:
                return kernel(*arguments, **ports)
            except NumbaError as error:
                _UNCOMPILABLE.add(kernel)
                warnings.warn(
                    f"{self.source}: numba can't compile {kernel.function.__name__}, so it runs "
                    f"particle by particle in Python, which is slow. {error}",
                    RuntimeWarning,
                    stacklevel=1,
                )
        kernel.function(*map(_plain, arguments), **{k: _plain(v) for k, v in ports.items()})


def _plain(value: Any) -> Any:
    """Python reads a memoryview's items much faster than an array's, and gets plain numbers."""
    return value.data if type(value) is np.ndarray else value
