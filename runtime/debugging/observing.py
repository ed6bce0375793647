"""All that the debugger shows of a moment. Nothing here changes the game."""

import contextlib
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .. import explaining, trace
from ..explaining import NodeTimer
from ..game import Game
from ..graph import Graph
from . import marks
from .agents import Agent, is_in_crowd, owner_of
from .breakpoints import PLACES
from .characters import shown_by
from .commands import Watch
from .expressions import Expression, ExpressionError, Scope, parse
from .instances import crowds_of
from .live import Watcher, entry_of
from .picking import Array, marker_of
from .scopes import graphs_at_work, scope_of
from .texts import short_text

MAX_EVIDENCE = 20_000
_DEEDS: tuple[trace.Kind, ...] = ("entered", "exited", "fired", "ran", "heard")
# The record of each node's last result, by the graph's name and then by file and node.
_Results = dict[str, dict[tuple[str, str], trace.Record]]
_SPARE_GRAPHS = 1_000  # that are gone, and whose results are still held


@contextlib.contextmanager
def _unheard() -> Iterator[None]:
    """What runs while a tick is stopped, such as the drawing, is no part of that tick."""
    wishes = dict(trace._wishes)
    trace._wishes.clear()
    trace._file(trace.ALL)
    try:
        yield
    finally:
        trace._wishes.update(wishes)
        trace._file(trace.ALL)


@contextlib.contextmanager
def _tracing_only(characters: frozenset[str]) -> Iterator[None]:
    """A record for each node of each character would cost far more than their animation."""
    former, trace._cast_members = trace._cast_members, characters
    try:
        yield
    finally:
        trace._cast_members = former


class Observer:
    """It looks at the chosen agent or, in a stopped tick, at the one that has stopped it.

    The results of all agents' nodes are kept, so that one who is chosen has values at once.
    """

    def __init__(self, now: Callable[[], int]) -> None:
        self.watcher, self.marks = Watcher(), marks.Marks()
        self._now = now  # the timeline's tick
        self.chosen: str | None = None
        self.weighed = ""  # an animation graph's file
        self._weighed_for: frozenset[str] = frozenset()  # the character of the last report
        # For a `why` in mid-tick: the latest records of the ticks that might have stopped.
        self.evidence = deque[trace.Record](maxlen=MAX_EVIDENCE)
        self._timer: NodeTimer | None = None
        self._timed_ticks = self._deeds_from = 0
        self._shown: str | None = None
        self._at_work: list[Graph] = []
        self._results: _Results = defaultdict(dict)
        self._at_end: _Results | None = None  # of the timeline, while the game is in its past
        self._watches: list[tuple[Watch, Expression | ExpressionError]] = []

    def agent(self, game: Game) -> Agent | None:
        """The one that it looks at."""
        return Agent(game, self._shown) if self._shown else None

    def choose(self, agent: str | None) -> None:
        """With None, it looks at all."""
        self.chosen = agent
        self.time(on=self._timer is not None)
        self.marks.retell()
        self.show(agent)

    def show(self, agent: str | None) -> None:
        """Looks at one, whoever is chosen."""
        if agent != self._shown:
            self._shown = agent
            self.watcher.restart(self._results_of(agent))

    def watch(self, watches: Sequence[Watch]) -> None:
        """Takes the whole list."""
        self._watches = []
        for each in watches:
            try:
                self._watches.append((each, parse(each.text)))
            except ExpressionError as error:
                self._watches.append((each, error))

    def start_from(self, other: "Observer") -> None:
        """Takes what another has heard of a new game's start, in place of all that it knew."""
        self._results, self._at_end, self.marks = other._results, None, other.marks
        self.marks.settle()
        self.watcher.restart(self._results_of(self._shown))

    def jump_to(self, tick: int, *, is_from_end: bool) -> None:
        """A result from before a tick, which was still the last at the end, was the last then."""
        if is_from_end and self._at_end is None:
            self._at_end = self._results
        self._results = defaultdict(dict)
        for name, table in (self._at_end or {}).items():
            self._results[name] = {key: each for key, each in table.items() if each.tick <= tick}
        self.watcher.restart(self._results_of(self._shown))

    def go_live(self) -> None:
        """The end of the timeline is here."""
        self._at_end = None

    def drop_after(self, tick: int) -> None:
        """For a future that has gone."""
        self.marks.drop_after(tick)
        self.go_live()

    @contextlib.contextmanager
    def deeds_of(self, tick: int) -> Iterator[None]:
        """For a replay up to a tick: what fired and ran before that one isn't shown."""
        self._deeds_from = tick
        try:
            yield
        finally:
            self._deeds_from = 0

    def time(self, *, on: bool) -> None:
        """Starts to time the nodes afresh, or stops."""
        self._timer, self._timed_ticks = NodeTimer() if on else None, 0

    @contextlib.contextmanager
    def listening(
        self, stop: trace.Listener | None = None, *, timed: Game | None = None
    ) -> Iterator[None]:
        """For some ticks, or for one that is `timed`. `stop` gets the records of `PLACES` last."""
        with contextlib.ExitStack() as stack:
            listen = stack.enter_context
            listen(trace.listen(self._note, _DEEDS))
            if not (stop or self._timer or self._watches or self.watcher.plotted):
                listen(_tracing_only(self._weighed_for))
            if stop:
                listen(trace.listen(self.evidence.append, explaining.KINDS))
                listen(trace.listen(stop, PLACES))
            else:
                self.evidence.clear()
            if timed and self._timer:
                self._timed_ticks += 1
                agent = Agent(timed, self.chosen) if self.chosen else None
                for graph in (agent.graphs or [agent.name]) if agent else [None]:
                    listen(self._timer.timing(graph))
            listen(trace.listen(self._note_value, ["value"]))  # after the timer, so off its clock
            if self.chosen and is_in_crowd(self.chosen):  # or a crowd would be silent
                listen(trace.listen(lambda _: None, ["entered"], self.chosen))
            yield

    @contextlib.contextmanager
    def stopped_at(self, record: trace.Record) -> Iterator[None]:
        """For a listener, while it holds a tick."""
        self._at_work = graphs_at_work(record.agent)
        self.show(owner_of(record.agent))
        try:
            with _unheard():
                yield
        finally:
            self._at_work = []
            self.show(self.chosen)
            if self._timer:
                self._timer._since = time.perf_counter_ns()

    def end_tick(self, game: Game) -> None:
        """Call it after a tick that is new."""
        self.marks.settle()
        if self.watcher.plotted:
            self.watcher.sample(game, self.agent(game))
        if len(self._results) > len(game.graphs) + _SPARE_GRAPHS:
            for name in self._results.keys() - game.graphs.keys():
                del self._results[name]

    def scope_at(self, game: Game, record: trace.Record) -> Scope:
        """For a listener: what a condition reads."""
        agent = Agent(game, owner_of(record.agent))
        own = {key: each.value for key, each in self._results[record.agent].items()}
        results = self._results_of(agent.name) | own
        return scope_of(game, agent, results, record.source, graphs_at_work(record.agent))

    def scope(self, game: Game, source: str = "") -> Scope:
        """What a watch reads."""
        return scope_of(game, self.agent(game), self.watcher.results(), source, self._own_work())

    def graphs(self, game: Game) -> dict[str, dict[str, Any]]:
        """The protocol's `graphs`."""
        if agent := self.agent(game):
            told = self.watcher.report_agent(agent, self._own_work())
        else:
            told = self.watcher.report(game.graphs.values(), crowds_of(game))
        return told | self._weights(game)

    def described(
        self, game: Game, matrix_of: Callable[[Game], Array | None]
    ) -> dict[str, Any] | None:
        """The protocol's `agent`."""
        if (agent := self.agent(game)) is None:
            return None
        marker = None if (matrix := matrix_of(game)) is None else marker_of(game, agent, matrix)
        return {"name": agent.name, "marker": marker, "graphs": agent.described()}

    def watched(self, game: Game) -> list[dict[str, str]]:
        """The protocol's `watches`."""
        sources = {each.source for each, _ in self._watches}
        scopes = {source: self.scope(game, source) for source in sources}
        told: list[dict[str, str]] = []
        for watch, expression in self._watches:
            value, error = "", expression if isinstance(expression, ExpressionError) else ""
            try:
                value = short_text(expression(scopes[watch.source])) if callable(expression) else ""
            except ExpressionError as raised:
                error = raised
            told.append({"text": watch.text, "value": value, "error": str(error)})
        return told

    def times(self) -> dict[str, Any] | None:
        """The protocol's `times`."""
        return self._timer and {"ticks": self._timed_ticks, "graphs": self._timer.times()}

    def _weights(self, game: Game) -> dict[str, dict[str, Any]]:
        source = self.weighed
        character, is_used = shown_by(game, source, self._shown) if source else (None, False)
        self._weighed_for = frozenset([character.path] if character else ())
        if character is None:
            return {source: entry_of({}, {"character": "", "is_used": is_used})} if source else {}
        from . import weights

        records = self._results.get(character.path, {}).values()
        fresh = (each for each in records if each.tick >= game.clock.tick - 1)
        results = {each.node: each.value for each in fresh if each.source == source}
        cast: Any = character.cast
        return {source: weights.report(cast, character.row, source, results, character.path)}

    def _note(self, record: trace.Record) -> None:
        if record.kind in marks.KINDS:
            self.marks.note(record, self._now())
        is_shown = self._shown is None or owner_of(record.agent) == self._shown
        if is_shown and (not self._deeds_from or self._now() >= self._deeds_from):
            self.watcher.note(record)

    def _note_value(self, record: trace.Record) -> None:
        self._results[record.agent][record.source, record.node] = record
        if self._shown is None or owner_of(record.agent) == self._shown:
            self.watcher.note(record)

    def _own_work(self) -> list[Graph]:
        return [g for g in self._at_work if owner_of(g.context._agent.name) == self._shown]

    def _results_of(self, agent: str | None) -> dict[tuple[str, str], object]:
        tables = (each for name, each in self._results.items() if agent in (None, owner_of(name)))
        return {key: each.value for table in tables for key, each in table.items()}
