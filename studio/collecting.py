"""Keeps Python's garbage collector from stopping the window for long enough to be felt."""

import gc


def set_survivors_aside() -> None:
    """For when a window has opened. A full collection would walk all the modules, every time.

    What the last call set aside is collected first, so a closed project doesn't stay.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()
