"""Runs bake graphs. See docs/baking.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .calls import bake, stale_results, value_of
    from .events import Event

__all__ = ["Event", "bake", "stale_results", "value_of"]

RECORD_SUFFIX = ".baked"  # here, since `run` must not import the catalog for it


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import calls  # on first use, since every workspace imports `results`

    return getattr(calls, name)
