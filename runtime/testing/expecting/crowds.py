"""What can be expected of a scene's crowd."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..comparing import matches
from ..history import shown
from ..names import require
from ..session import Session
from .base import Expectation, Terms, spelled

if TYPE_CHECKING:
    from ...crowds.chart import ChartCrowd

__tracebackhide__ = True

_MOST_TOLD = 8


class CrowdExpectation(Expectation):
    """`expect(game.crowd("rabbits"))`. It is of every agent, unless it says how many."""

    def __init__(self, crowd: "ChartCrowd", terms: Terms) -> None:
        games = ((each, each.game.crowds) for each in Session.living if each.game)
        found = [(s, path) for s, crowds in games for path in crowds if crowds[path] is crowd]
        if not found:
            raise TypeError("this crowd is in no game of the `wirework` fixture")
        session, self._path = found[0]
        super().__init__(session, self._path, terms, None)
        self._source = crowd._graph.SOURCE
        self._names = session.names.graphs[self._source]

    def to_be_in(
        self, state: str, /, *, at_least: int | None = None, at_most: int | None = None
    ) -> None:
        """Its agents have a state active, as a leaf or round one."""
        require(self._source, "state", state, self._names.states)
        self._count(f"to be in {state!r}", lambda crowd: crowd.is_in(state), at_least, at_most)

    def not_to_be_in(self, state: str, /) -> None:
        """No agent has."""
        self.to_be_in(state, at_most=0)

    def to_have(
        self,
        values: Mapping[str, Any] | None = None,
        /,
        *,
        at_least: int | None = None,
        at_most: int | None = None,
        **named: Any,
    ) -> None:
        """Its agents' variables or inputs are these. A function is a test of one agent's."""
        if not (wanted := {**(values or {}), **named}):
            raise TypeError("name a value, as in `to_have(health=100)`")
        for name in wanted:
            require(self._source, "variable", name, self._names.values)

        def columns(crowd: "ChartCrowd") -> dict[str, Any]:
            return {name: crowd[self._names.values[name]] for name in wanted}

        def fitting(crowd: "ChartCrowd") -> NDArray[np.bool_]:
            rows = zip(*(each.tolist() for each in columns(crowd).values()), strict=True)
            expected, tolerance = list(wanted.values()), self._terms.tolerance
            return np.array([matches(row, expected, tolerance) for row in rows], bool)

        def told(crowd: "ChartCrowd", agent: int) -> str:
            own = {
                name: each[agent : agent + 1].tolist()[0] for name, each in columns(crowd).items()
            }
            return f"has {', '.join(f'{name}={shown(each)}' for name, each in own.items())}"

        self._count(f"to have {spelled(wanted)}", fitting, at_least, at_most, told)

    def _count(
        self,
        what: str,
        fitting: Callable[["ChartCrowd"], NDArray[np.bool_]],
        at_least: int | None,
        at_most: int | None,
        told: Callable[["ChartCrowd", int], str] = lambda crowd, agent: (
            f"is in {', '.join(crowd.states[agent]) or 'no state'}"
        ),
    ) -> None:
        bounds = {"at least": at_least, "at most": at_most}
        share = " and ".join(f"{word} {n:,}" for word, n in bounds.items() if n is not None)
        self._subject = f"{'none' if at_most == 0 else share or 'all'} of {self._path}"
        self._example = lambda: ""

        def look() -> str | None:
            fits = fitting(crowd := self._crowd())
            number, least = int(fits.sum()), (at_least or 0) if share else len(fits)
            if number >= least and (at_most is None or number <= at_most):
                return None
            odd = np.flatnonzero(~fits if number < least else fits)[:1].tolist()
            self._example = lambda: "".join(f"\n  Agent {n} {told(crowd, n)}" for n in odd)
            return f"that holds for {number:,} of {len(fits):,}"

        self._hold(what, look)

    def _crowd(self) -> "ChartCrowd":
        crowd: Any = self._session.running().crowds.get(self._path)
        if crowd is None:
            self._session.fail(f"{self._path} is gone from the game")
        return crowd

    def _fail(self, message: str) -> None:
        crowd, states = self._crowd(), dict.fromkeys(self._names.states.values())
        counts = {state: int(crowd.is_in(state).sum()) for state in states}
        fullest = sorted(filter(counts.__getitem__, counts), key=lambda state: -counts[state])
        census = ", ".join(f"{counts[state]:,} in {state}" for state in fullest[:_MOST_TOLD])
        super()._fail(f"{message}{self._example()}\n  It has {census or 'none in any state'}")
