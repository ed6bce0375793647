"""The kernels as quick Python, which spends most of its time on numpy's scalars otherwise."""

import functools
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

# The kernels' casts are only hints to numba: no value overflows.
_NO_CASTS = SimpleNamespace(int64=int, uint32=int, uint64=int)


def run_plain(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls one of `search` or `lines` on views of its arrays, whose items are Python's numbers."""
    given = (each.data if isinstance(each, np.ndarray) else each for each in arguments)
    return _without_casts(function)(*given)


@functools.cache
def _without_casts(function: Callable[..., Any]) -> Callable[..., Any]:
    names: dict[str, Any] = function.__globals__ | {"np": _NO_CASTS}
    for name, each in function.__globals__.items():
        if isinstance(each, FunctionType) and each.__module__ == function.__module__:
            names[name] = FunctionType(each.__code__, names)
    return names[function.__name__]
