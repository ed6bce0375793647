"""Functions that numba compiles on their first call, and keeps on disk."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, Generic, ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_IS_COMPILING: ContextVar[bool] = ContextVar("is_compiling", default=True)


class Kernel(Generic[Parameters, Result]):
    """A function that runs as machine code. `function` is the plain Python."""

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        self.function = function
        functools.update_wrapper(self, function)

    def __call__(self, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        return (self.compiled if _IS_COMPILING.get() else self.function)(*arguments, **keywords)

    @functools.cached_property
    def compiled(self) -> Any:
        """numba's dispatcher."""
        from .jit import compile_kernel

        return compile_kernel(self.function)


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Marks a function that Python calls, for numba to compile at its first call.

    The plain functions that it calls are compiled with it, and need no mark. Its globals are
    constants, arrays included. As in numpy, a division by zero doesn't raise.
    """
    return Kernel(function)


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Runs kernels as plain Python, for a debugger or for a test with few agents."""
    token = _IS_COMPILING.set(False)
    try:
        yield
    finally:
        _IS_COMPILING.reset(token)


def is_compiling() -> bool:
    """Whether the caller is outside `uncompiled`."""
    return _IS_COMPILING.get()


def native(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Marks a function whose machine code `jit_types` gives, in place of its Python."""
    vars(function)["is_native"] = True
    return function
