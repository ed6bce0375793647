"""Spares Python's garbage collector the searches that would find nothing worth freeing."""

import atexit
import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes so much that lasts, that Python would search it several times over."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def exit_lightly() -> None:
    """For a process of our own, which ends a quarter of a second sooner. Exit handlers run."""
    atexit.register(_skip_collections)


def _skip_collections() -> None:
    """They would free every class and function, just before the system frees them all.

    Python empties each module that is still held, which closes what a user's has left open.
    """
    installed = sys.prefix, sys.base_prefix
    held: list[object] = [
        module
        for name, module in list(sys.modules.items())
        if not name.startswith("wirework.")
        if not str(getattr(module, "__dict__", {}).get("__file__")).startswith(installed)
    ]
    held.append(held)
    gc.freeze()
