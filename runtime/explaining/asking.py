"""Sends a question to the part that knows its kind of graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..behavior import BehaviorTree
from ..errors import WireworkError
from ..graph import Graph
from ..rules import Rules
from ..trace import ALL, Kind, Record
from ..trace_rows import FuzzyRule, Transition, Trigger
from .answers import Answer
from .cases import case_of
from .nodes import of_exit, of_node, of_trigger
from .rules import of_fuzzy_rule, of_rule
from .transitions import TransitionInquiry
from .trees import TreeInquiry

if TYPE_CHECKING:
    from ..crowds.following import CrowdAgent
    from ..game import Game

KINDS: tuple[Kind, ...] = tuple(
    kind for kind in ALL if kind not in ("starting", "worked", "reached", "learned")
)


def why(
    subject: "Graph | CrowdAgent",
    records: Iterable[Record],
    node: str,
    transition: int | str | None = None,
    *,
    use: str = "",
) -> Answer:
    """Why something did or didn't fire, at its latest chance in some ticks. It changes nothing.

    Args:
        subject: An instance of a debug build, or an agent of a crowd, as it is after the records.
        records: Those of `KINDS`, oldest first. Those of other agents do no harm.
        node: A state, a rule (`block.name` in a fuzzy block), a fact, a trigger or any other node.
        transition: Its index in the state. For an action, an exit or the state that one leads to.
        use: For a graph inside the subject's, the nodes that lead to it, as in a record.

    Raises `WireworkError` if there is no such transition, or `use` leads to no graph.
    """
    case = case_of(subject, records, use)
    graph = case.graph
    if isinstance(transition, str):
        return of_exit(case, node, transition)
    row = graph.ABOUT.get((node, "" if transition is None else transition))
    if isinstance(row, Transition):
        return TransitionInquiry(case, row).answer()
    if transition is not None:
        missing = f"{graph.SOURCE}: {node!r} has no transition {transition + 1}"
        raise WireworkError(missing if graph.ABOUT else f"{missing}, or this is no debug build")
    if isinstance(row, Trigger):
        return of_trigger(case, row)
    if isinstance(row, FuzzyRule):
        return of_fuzzy_rule(case, row)
    if issubclass(graph, Rules):
        return of_rule(case, node)
    if isinstance(case.instance, BehaviorTree):
        return TreeInquiry(case).answer(node)
    return of_node(case, node)


def subject_named(game: "Game", agent: str) -> "Graph | CrowdAgent":
    """The graph `object/graph`, or the agent `object/crowd#17`. Raises `WireworkError`."""
    if agent in game.graphs:
        return game.graphs[agent]
    crowd = game._schedule.crowds.get(agent.rpartition("#")[0])
    if crowd is None or (index := crowd.index_at(agent)) is None:
        raise WireworkError(f"no graph and no agent of a crowd is called {agent!r}")
    from ..crowds.following import CrowdAgent

    return CrowdAgent(crowd.agents, index)
