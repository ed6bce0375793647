"""What a statechart's runtime tells the trace, for one chosen agent of a kernel."""

from typing import Any

from .. import trace
from ..events import Event
from .following import Follower


class ChartFollower(Follower):
    """The kernel leaves the event that a site is about in the table `told`."""

    _crowd: Any  # pyright: ignore[reportIncompatibleVariableOverride]
    _heard: Event | None = None  # and nothing has come of it yet

    def _tell_heard(self, graph: Any) -> None:
        self._heard = self._event()._replace(sender="")  # a row has only its own crowd's numbers
        trace._record("heard", graph, "", self._heard)

    def _tell_woken(self, graph: Any) -> None:
        self._heard = None

    def _tell_unanswered(self, graph: Any) -> None:
        if self._heard:
            trace._record("ignored", graph, "", self._heard)

    def _tell_sent(self, graph: Any) -> None:
        if (event := self._event()).to:
            trace.sent(graph, self._working, event._replace(sender=graph.context._agent.name))

    def _tell_conflicts(self, graph: Any) -> None:
        shared, names = self._crowd._shared, self._crowd._texts.values
        offers = [shared.offers[place] for place in range(shared.offered)]
        moving = [each for each in offers if each.moves and each.number]
        for loser in (each for each in offers if not each.number):
            rivals = (
                each
                for each in moving
                if each.domain <= loser.domain_last and loser.domain <= each.domain_last
            )
            trace.outranked(graph, names[loser.source], names[next(rivals, moving[0]).source])

    def _event(self) -> Event:
        return self._crowd._events_in(self._crowd._shared.told, 1)[0]
