"""The names that a watch or a condition can read."""

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from .. import trace
from ..game import Game
from ..graph import Graph
from ..nfa import Nfa
from ..statechart import Statechart
from .agents import Agent
from .expressions import Scope
from .instances import active_states, family_of, members_of, row_of
from .texts import outputs_of

Results = Mapping[tuple[str, str], Any]  # each node's last, by graph file and node


def scope_of(
    game: Game, agent: Agent | None, results: Results, source: str, at_work: Iterable[Graph] = ()
) -> Scope:
    """The names of an agent's graphs, or with none those of one instance of each graph.

    A name that several have is that of `source`. Graphs that are `at_work`, innermost first, come
    before the others of their files.
    """
    actors = list(agent.graphs.values() if agent else game.graphs.values())
    at_work = list(at_work)[::-1]
    members = dict(members_of(actors))
    states: dict[str, dict[str, bool]] = {}
    if agent and agent.crowd:
        members |= row_of(agent.crowd, agent.number)
        states[agent.crowd.graph.SOURCE] = agent.crowd_states()
    for graph in at_work:
        members |= members_of([graph])
    for graph in [each for actor in actors for each in family_of(actor)] + at_work:
        states[graph.SOURCE] = _states_of(graph)
    tables: dict[str, dict[str, Any]] = {}
    # A variable has its bare name before a node does, as in graphs.
    for (file, key), value in sorted({**members, **results}.items(), key=_is_variable):
        tables.setdefault(file, {}).update(_spellings(key, value))
    names, is_in = dict(game.variables), dict[str, bool]()
    for file in sorted({*tables, *states}, key=lambda each: (each == source, each)):
        names |= tables.get(file, {})
        is_in |= states.get(file, {})
    return Scope(names, is_in)


def graphs_at_work(agent: str) -> list[Graph]:
    """For a listener: the instances whose code is running for a record's agent, innermost first.

    They may be nowhere else to be found: in a spawn's first step, or standing in for a crowd's row.
    """
    found: dict[int, Graph] = {}
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("trace") is trace:
            graph = frame.f_locals.get("self")
            if isinstance(graph, Graph) and graph.SOURCE and graph.context._agent.name == agent:
                found.setdefault(id(graph), graph)
    return list(found.values())


def _is_variable(item: tuple[tuple[str, str], Any]) -> bool:
    return item[0][1].startswith(("variables.", "inputs."))


def _spellings(key: str, value: Any) -> dict[str, Any]:
    section, _, name = key.partition(".")
    if section in ("variables", "inputs"):
        return dict.fromkeys((name, f"variables.{name}", f"inputs.{name}"), value)
    key = key.removeprefix("events/")
    ports = value._asdict() if hasattr(value, "_asdict") else value
    is_ports = isinstance(ports, dict)
    by_port = {f"{key}.{port}": each for port, each in ports.items()} if is_ports else {}
    return {key: value, **dict(outputs_of(key, value)), **by_port}


def _states_of(graph: Graph) -> dict[str, bool]:
    if not isinstance(graph, Statechart | Nfa):
        return {}
    active = set(active_states(graph))
    ids = graph._OUTLINE.names if isinstance(graph, Statechart) else {}
    return {name: node in active for name, node in ({n: n for n in graph.STATES} | ids).items()}
