"""Crowds: many instances of one graph, stepped as arrays. numba loads when a kernel first runs.

Generated modules import the rest from the modules of this package.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .kernels import kernel as kernel  # for generated modules, and not public
from .kernels import uncompiled

if TYPE_CHECKING:
    from .called import CalledCrowd
    from .chart import ChartCrowd
    from .crowd import Crowd, CrowdWarning, agent_name

# Animation needs only the kernels and the columns.
_ON_FIRST_USE = {
    "CalledCrowd": ".called",
    "ChartCrowd": ".chart",
    **dict.fromkeys(("Crowd", "CrowdWarning", "agent_name"), ".crowd"),
}

__all__ = [
    "CalledCrowd",
    "ChartCrowd",
    "Crowd",
    "CrowdWarning",
    "agent_name",
    "uncompiled",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_ON_FIRST_USE[name], __name__), name)
