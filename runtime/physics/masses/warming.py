"""Loads the kernels ahead of need, which takes a second, or several if they aren't cached yet."""

import functools
import threading

from ...maths import Vec3
from ...world import World
from .parts import PointMass
from .scenery import Scenery
from .stepping import advance
from .table import MOST_UNCOMPILED, Group, State, Table


def warm_up() -> None:
    """Steps just enough point masses, which touch and are in no game."""
    count = MOST_UNCOMPILED + 1
    group = Group(World().add("rehearsal"), PointMass(1.0, 1.0, Vec3(), 0.0, 0.0, "everything", ""))
    advance(Table([group], [count], State.at_rest(count)), None, Scenery(None), 1.0)


@functools.cache
def warm_up_aside() -> None:
    """Does so on a thread, once. It is no daemon, since LLVM can crash if Python ends under it."""
    threading.Thread(target=warm_up, name="point mass kernels", daemon=False).start()
