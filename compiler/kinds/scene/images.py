"""Tries the images that a scene reads as data, which would otherwise fail only in the game."""

import functools
from collections.abc import Callable

from ....runtime.assets.files import Fault


@functools.lru_cache(maxsize=4)  # the studio compiles a scene at each edit
def fault_in(content: bytes, decode: Callable[[bytes], object]) -> str | None:
    """Why a file can't be decoded, if it can't."""
    try:
        decode(content)
    except Fault as fault:
        return str(fault)
    return None
