"""The `debug` of a moment, typed. The docstring of `runtime.debugging` explains each field."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct


class Stop(Struct, frozen=True):
    """Where a tick is held."""

    at: str
    source: str
    node: str
    transition: int | str | None
    agent: str
    breakpoint: int | None


class AgentGraph(Struct, frozen=True):
    """What one of an agent's graphs is doing."""

    name: str
    source: str
    states: list[str]
    running: list[str]
    variables: dict[str, str]


class Agent(Struct, frozen=True):
    """It has no graphs while it isn't in the world."""

    name: str
    marker: tuple[float, float, float, float] | None
    graphs: list[AgentGraph]


class Watched(Struct, frozen=True):
    """A watch's value."""

    text: str
    value: str
    error: str


class Hits(Struct, frozen=True):
    """How a breakpoint has fared."""

    hits: int
    error: str


class Span(Struct, frozen=True):
    """The ticks that the timeline holds, and where the game is among them."""

    first: int = 0
    last: int = 0
    at: int = 0
    bytes: int = 0
    budget: int = 0
    problem: str = ""
    is_fixed: bool = False  # the past can be looked at, but not played from


class TimeMark(NamedTuple):
    """Something that happened."""

    tick: int
    kind: str
    text: str
    source: str = ""
    graph: str = ""


class NewMarks(Struct, frozen=True):
    """They replace all marks from a tick on."""

    start: int = msgspec.field(name="from")
    items: list[TimeMark]


class Times(Struct, frozen=True):
    """Each node's calls and seconds, by its graph."""

    ticks: int
    graphs: dict[str, dict[str, tuple[int, float]]]


class Moment(Struct, frozen=True):
    """All that the debugger says of the game as it is shown."""

    playing: bool
    stop: Stop | None
    chosen: str | None
    agent: Agent | None
    watches: list[Watched]
    breakpoints: list[Hits]
    timeline: Span
    marks: NewMarks | None
    times: Times | None

    @classmethod
    def read(cls, debug: Any) -> "Moment":
        """From the protocol's."""
        return msgspec.convert(debug, cls)

    @property
    def is_past(self) -> bool:
        """Whether there is a future to lose."""
        return self.timeline.at < self.timeline.last
