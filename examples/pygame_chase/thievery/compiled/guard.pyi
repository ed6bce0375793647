# pyright: reportIncompatibleMethodOverride=false
# mypy: disable-error-code=override
"""A guard walks his round, hunts the thief, and runs when his courage fails.

Generated from graphs/guard.graph.toml.
Edit the graph, not this file.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias, overload

from wirework.runtime import Context, Statechart, Vec2
from wirework.runtime.plane import Point

_State: TypeAlias = Literal[
    "chase",
    "dazzled",
    "flee",
    "hunt",
    "on_duty",
    "out_cold",
    "patrol",
    "search",
    "strike",
    "unaware",
]

class Guard(Statechart):
    sight: float
    view: float
    health: float
    hunters: int
    """How many guards are after the thief."""

    @property
    def route(self) -> list[Vec2]: ...
    @route.setter
    def route(self, value: Sequence[Point]) -> None: ...
    @property
    def last_seen(self) -> Vec2: ...
    @last_seen.setter
    def last_seen(self, value: Point) -> None: ...
    def __init__(
        self,
        context: Context | None = None,
        *,
        route: Sequence[Point] = ...,
        sight: float = ...,
        view: float = ...,
    ) -> None: ...
    @overload
    def send(self, event: Literal["alarm"], /, *, at: Point = ...) -> None: ...
    @overload
    def send(self, event: Literal["flash"], /, *, damage: float = ...) -> None: ...
    @property
    def states(self) -> list[_State]: ...
    def is_in(self, state: _State) -> bool: ...
