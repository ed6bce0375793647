"""Kernels' machine code, made at once, or else on a thread while a game is being played."""

import threading
import warnings
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from ..crowds.fingerprints import fingerprint
from ..crowds.kernels import Kernel

Arguments = tuple[Any, ...]
_thread: threading.Thread | None = None


class NotCompiledError(Exception):
    """Too many particles for plain Python, whose machine code is on its way."""


def is_busy() -> bool:
    """Whether a kernel is being compiled on the thread."""
    return _thread is not None and _thread.is_alive()


def give_way(seconds: float) -> None:
    """Leaves the interpreter to that thread, for so long at most."""
    if _thread:
        _thread.join(seconds)


class Machine:
    """One kernel's.

    Attributes:
        work: How many particles it has taken as plain Python.
        is_refused: Whether numba can't compile it.
    """

    def __init__(self) -> None:
        self.work, self.is_refused = 0, False
        self._dispatchers: list[Any] = []  # which own the code
        self._entries: dict[tuple[type, ...], Callable[..., None]] = {}

    def entry(self, arguments: Arguments) -> Callable[..., None] | None:
        """What to call with these, if that is ready."""
        return self._entries.get(tuple(map(type, arguments))) if self._entries else None

    def compile(self, kernel: Kernel[..., None], arguments: Arguments, source: str) -> None:
        """Waits for it. It is read from the disk if it has been made before."""
        from ..physics.graph_jit import NumbaError

        try:
            self._dispatchers.append(kernel.compiled)
            types = tuple(map(kernel.compiled.typeof_pyval, arguments))
            self._entries[tuple(map(type, arguments))] = kernel.compiled.compile(types)
        except NumbaError as error:
            self.is_refused = True
            warnings.warn(
                f"{source}: numba can't compile {kernel.function.__name__}, so it runs "
                f"particle by particle in Python, which is slow. {error}",
                RuntimeWarning,
                stacklevel=1,
            )

    def compile_aside(self, kernel: Kernel[..., None], arguments: Arguments, source: str) -> None:
        """Does nothing while another has the thread, so that a game which quits waits for one."""
        global _thread

        def work() -> None:
            try:
                self.compile(kernel, arguments, source)
            except BaseException:
                self.is_refused = True  # or each frame would try again
                raise

        if not is_busy():
            _thread = threading.Thread(target=work, name="particle kernels", daemon=False)
            _thread.start()


_MACHINES: WeakKeyDictionary[Kernel[..., None], Machine] = WeakKeyDictionary()
_BY_FINGERPRINT: dict[str, Machine] = {}


def machine_of(kernel: Kernel[..., None], is_live: bool) -> Machine:
    """A live game's kernel that a hot reload has left as it was goes on with the same one."""
    if (machine := _MACHINES.get(kernel)) is None:
        machine = Machine()
        if is_live:
            function: Any = kernel.function
            machine = _BY_FINGERPRINT.setdefault(fingerprint(function), machine)
        _MACHINES[kernel] = machine
    return machine
