"""Loads the kernels ahead of need, which takes a second, or several if they aren't cached yet."""

import functools
import threading

import numpy as np

from .path_map import PathMap
from .running import MOST_PLAIN_CELLS


def warm_up() -> None:
    """Runs each kernel that a route needs."""
    pixels = np.zeros((2, MOST_PLAIN_CELLS // 4), np.uint8)  # with its border, too large for Python
    pixels[0, 1] = 255
    ground = PathMap(pixels)
    ground.route(ground.to_world((0, 0)), ground.to_world((1, 0)), within=9)
    ground.is_clear(ground.to_world((0, 0)), ground.to_world((1, 1)))


@functools.cache
def warm_up_aside() -> None:
    """Does so on a thread, once. It is no daemon, since LLVM can crash if Python ends under it."""
    threading.Thread(target=warm_up, name="path kernels", daemon=False).start()
