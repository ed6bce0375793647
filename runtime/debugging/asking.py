"""Finds the instance and the records with which `explaining` answers a `why`."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

from .. import explaining, trace
from ..errors import WireworkError
from ..explaining.cases import inner_graph
from ..game import Game
from ..graph import Graph, _state_of
from .agents import Agent
from .commands import Why
from .history import quiet
from .run import Run

LOOK_BACK_TICKS = 1_200
LOOK_BACK_SECONDS = 0.5  # of work


def why_not(run: Run, question: Why) -> dict[str, Any]:
    """The fields of the protocol's `why`."""
    history = run.history
    graph, uses = _user_of(question.source, run.game, run.observer.agent(run.game))
    records: list[trace.Record] = []
    if run.stop:  # a tick can't be replayed from within it
        records += run.observer.evidence
        first = records[0].tick if records else history.at
    else:
        history.settle()
        ticks = max(run.game.clock.rate, run.ticks_in(LOOK_BACK_SECONDS, LOOK_BACK_TICKS))
        first = max(history.first, history.at - ticks) + 1
        with quiet():
            history.timeline.replay(first, history.at, records.append, explaining.KINDS, graph)
    heard = (each.use for each in reversed(records) if each.agent == graph and each.use in uses)
    subject, use = explaining.subject_named(run.game, graph), next(heard, uses[0])
    answer = explaining.why(subject, records, question.node, question.transition, use=use)
    if answer.reason == "inactive" and all(each.node != question.node for each in records):
        before = range(history.first, first)  # which only the marks know of
        tick = run.observer.marks.last_entry(graph, question.source, question.node, before)
        if tick is not None:
            answer = answer.then(f"It was last entered at tick {tick}: scrub back to there.")
    asked = {"source": question.source, "node": question.node, "transition": question.transition}
    return asked | dataclasses.asdict(answer) | {"graph": graph, "ticks": [first, history.at]}


def _user_of(source: str, game: Game, agent: Agent | None) -> tuple[str, list[str]]:
    """The first of an agent's graphs, or of all, that is a file or runs it, and where it does."""
    graphs = {name: type(actor) for name, actor in sorted((agent or game).graphs.items())}
    if agent and agent.crowd:
        graphs[agent.name] = agent.crowd.graph
    for name, graph in graphs.items():
        if uses := list(_uses_of(source, graph)):
            return name, uses
    raise WireworkError(
        f"{agent.name} doesn't run {source}" if agent else f"choose an agent that runs {source}"
    )


def _uses_of(source: str, graph: type[Graph]) -> Iterator[str]:
    if source == graph.SOURCE:
        yield ""
    for _, node in _state_of(graph):
        with contextlib.suppress(WireworkError):
            inner = inner_graph(graph, node)[1]
            yield from (f"{node}/{use}".rstrip("/") for use in _uses_of(source, inner))
