"""Keeps Python's garbage collector from stopping the window for long enough to be felt."""

import contextlib
import gc
from collections.abc import Iterator


def set_survivors_aside() -> None:
    """For when a window has opened. A full collection would walk all the modules, every time.

    What the last call set aside is collected first, so a closed project doesn't stay.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """For a child's first imports, which make much that lasts as long as it, and little garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
