"""What the studio can ask of the process in which a graph is tried. All values are plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args


@dataclass(frozen=True)
class Load:
    """Run this build with the state so far, or afresh if `restart` is set."""

    folder: str
    root: str
    stamp: Any
    scene: Any  # its stamp, if there is one
    restart: bool
    tick_rate: int
    input: Mapping[str, Any]  # the map
    seed: int
    home: str
    prefabs: Mapping[str, str]
    keywords: Mapping[str, str]
    inputs: Mapping[str, Any]
    zeros: Mapping[str, Any]
    named: list[str]
    modifiers: Mapping[str, bool]  # those of them that are, and whether each is a ride
    added: list[str]
    asked: list[Any]  # of `stand_ins.Asked`


@dataclass(frozen=True)
class Send:
    """Have the graph hear an event at once."""

    event: str
    payload: Mapping[str, Any]


@dataclass(frozen=True)
class Set:
    """Give a value to an input or a variable: the graph's own, or that of the object at `path`."""

    name: str
    value: Any
    path: str = ""


@dataclass(frozen=True)
class Move:
    """Put an object somewhere."""

    path: str
    position: list[float]


@dataclass(frozen=True)
class Advance:
    """Run some ticks, as fast as they can go."""

    ticks: int


@dataclass(frozen=True)
class Play:
    """Run in real time."""


@dataclass(frozen=True)
class Pause:
    """Stop running, and forget the ticks that are owed."""


Order = Load | Send | Set | Move | Advance | Play | Pause
_BY_NAME = {each.__name__: each for each in get_args(Order)}


def order_of(command: Mapping[str, Any]) -> Order:
    """The order in a command that has come down the pipe."""
    if (sort := _BY_NAME.get(command["do"])) is None:
        raise ValueError(f"there is no order {command['do']!r}")
    return sort(**command["fields"])
