"""What can be expected of one graph."""

from collections.abc import Mapping
from typing import Any

from ..graphs import GraphUnderTest
from ..names import require
from ..session import doing
from .base import EventExpectation, Terms

__tracebackhide__ = True

_RULES = ("rules.rule", "fuzzy.rule")


class GraphExpectation(EventExpectation):
    """`expect(graph)`."""

    def __init__(self, graph: GraphUnderTest, terms: Terms) -> None:
        super().__init__(graph._session, repr(graph), terms, graph._path)
        self._held = graph

    def to_be_in(self, state: str, /, *others: str) -> None:
        """All of these states are active, as leaves or round one."""
        self._be_in([state, *others], True)

    def not_to_be_in(self, state: str, /, *others: str) -> None:
        """None of these states is active."""
        self._be_in([state, *others], False)

    def to_have(self, values: Mapping[str, Any] | None = None, /, **named: Any) -> None:
        """Its variables, inputs, outputs or probes' readings are these. A function is a test."""
        self._have({**(values or {}), **named}, self._held.__getitem__)

    def to_have_entered(self, state: str, /, *then: str, times: int | None = None) -> None:
        """It has entered these states in this order, whatever came between."""
        nodes = [self._held._state_node(each) for each in (state, *then)]
        ids = self._held._everywhere(lambda names: names.states)  # a recogniser tells its ids
        if not ids.keys() >= {*nodes}:
            raise TypeError("a tree has no states to enter. Use `to_have_run`")
        self._in_order("entered", nodes, times, lambda each, node: ids.get(each.name) == node)

    def not_to_have_entered(self, state: str, /) -> None:
        """It has not been in a state, even for part of a tick."""
        self.to_have_entered(state, times=0)

    def to_have_run(self, action: str, /, *then: str, times: int | None = None) -> None:
        """These actions have started, or these rules have won, in this order."""
        runners = {
            use + name: kind
            for use, names in self._session.names.inside(self._held._source)
            for name, kind in names.types.items()
            if (name in names.actions and name not in names.states) or kind in _RULES
        }
        for each in (action, *then):
            require(self._held._source, "action or rule", each, runners)
            if (kind := runners[each]) == "fuzzy.rule":
                raise TypeError(
                    f"{each!r} is a fuzzy rule, which never just wins. Expect an output"
                )
            if kind.startswith("behavior.") and kind != "behavior.condition":
                raise TypeError(f"{each!r} is a branch of the tree. Name one of its leaves")
        self._in_order("ran", [action, *then], times)

    def not_to_have_run(self, action: str, /) -> None:
        """An action has not started, or a rule has not won."""
        self.to_have_run(action, times=0)

    def to_have_finished(self, outcome: str | None = None) -> None:
        """It has ended: as `done` or `stopped`, or a tree's root in `success` or `failure`."""
        is_tree = self._held._names.kind == "behavior"
        outcomes = ["success", "failure"] if is_tree else ["done", "stopped"]
        if outcome is not None:
            require(self._subject, "outcome", outcome, outcomes)

        def look() -> str | None:
            actor = self._held._actor
            if actor.outcome in ([outcome] if outcome else outcomes):
                return None
            return f"its outcome is {actor.outcome!r}" if actor.outcome else f"it {doing(actor)}"

        self._hold(f"to have finished{f' as {outcome!r}' if outcome else ''}", look)

    def to_be_playing(self, motion: str) -> None:
        """Its object is. For a graph that runs alone, this is the last motion that it asked for."""
        self._be_playing(self._held.object.path, motion, True)

    def not_to_be_playing(self, motion: str) -> None:
        """The opposite of `to_be_playing`."""
        self._be_playing(self._held.object.path, motion, False)

    def _be_in(self, states: list[str], wanted: bool) -> None:
        def look() -> str | None:
            answers = [self._held.is_in(state) for state in states]
            return f"it {doing(self._held.instance)}" if (not wanted) in answers else None

        names = (" and " if wanted else " or ").join(map(repr, states))
        self._hold(f"{'' if wanted else 'not '}to be in {names}", look)
