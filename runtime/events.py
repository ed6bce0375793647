"""Events, and whom they are for."""

from typing import NamedTuple

EVERYONE = "*"
SELF = "."


class Event(NamedTuple):
    """Something that happened, on its way to the graphs that may react."""

    name: str
    to: str = EVERYONE  # or an object's path
    sender: str = ""  # the graph that sent it and has heard it already; empty from outside
