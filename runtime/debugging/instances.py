"""Looks into running graphs: their nested graphs, the runs of an activity, and crowds."""

import dataclasses
import functools
import typing
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from ..activity import Activity
from ..actor import Actor
from ..crowds import columns
from ..game import Game
from ..graph import Graph, _state_of
from ..nested import Nested
from ..nfa import Nfa
from ..scene_crowds import SceneCrowd
from ..statechart import Statechart

MAX_INSTANCES = 200  # of one file, whose states and actions are looked at for each frame
Names = dict[str, set[str]]  # by graph file


def activity_of(actors: Iterable[Actor]) -> tuple[Names, Names]:
    """The active states and the running actions of some graphs, and of those that they run."""
    active: Names = {}
    running: Names = {}
    counts = Counter[str]()
    for outer in actors:
        counts[outer.SOURCE] += 1
        for actor in family_of(outer) if counts[outer.SOURCE] <= MAX_INSTANCES else ():
            active.setdefault(actor.SOURCE, set()).update(active_states(actor))
            running.setdefault(actor.SOURCE, set()).update(getattr(actor, "running", ()))
    return active, running


def rouse(graphs: Iterable[Graph]) -> None:
    """Has those that run in time look at what has changed. A host program has called ones too."""
    for graph in graphs:
        if isinstance(graph, Actor):
            graph._rouse()


def members_of(
    actors: Iterable[Graph], sources: set[str] | None = None
) -> Iterator[tuple[tuple[str, str], Any]]:
    """The variables and the actions' outputs of one instance of each graph, and its newest run."""
    pending: list[Graph] = list({actor.SOURCE: actor for actor in actors}.values())
    seen: set[str] = set()
    while pending:
        if (source := (graph := pending.pop()).SOURCE) in seen:
            continue
        seen.add(source)
        newest = _runs(graph)[-1] if _runs(graph) else {}
        for (section, name), (attribute, _) in _state_of(type(graph)).items():
            value = newest[attribute] if attribute in newest else getattr(graph, attribute)
            if isinstance(value, Nested) and value._has_started:
                inner = value.graph
                pending += [] if inner.finished else [inner]
                outputs = ((key[1], at) for key, (at, _) in _state_of(type(inner)).items())
                for port, at in (each for each in outputs if not each[1].startswith("_")):
                    yield (source, f"{name}.{port}"), getattr(inner, at)
            elif isinstance(value, Graph):
                pending += [] if isinstance(value, Nested) else [value]
            elif sources is not None and source not in sources:
                continue
            elif section == "variables":
                yield (source, f"variables.{name}"), value
            elif dataclasses.is_dataclass(value) and not callable(value):
                for each in dataclasses.fields(value):
                    yield (source, f"{name}.{each.name}"), getattr(value, each.name, None)


def _runs(graph: Graph) -> list[dict[str, Any]]:
    """What each run has of its own, oldest first."""
    # In mid-step the graph's own attributes are those of the run that is at work.
    runs = graph._runs if isinstance(graph, Activity) and not graph._current else ()
    return [run.attributes for run in runs if run.has_begun]


def family_of(actor: Actor) -> Iterator[Actor]:
    """A graph, and those that it is running as actions."""
    yield actor
    for attribute in _nested_in(type(actor)):
        for nested in (getattr(actor, attribute), *(run.get(attribute) for run in _runs(actor))):
            if nested and not nested.graph.finished:
                yield from family_of(nested.graph)


@functools.lru_cache(maxsize=256)
def _nested_in(graph: type[Actor]) -> list[str]:
    origins = ((at, typing.get_origin(each)) for at, each in _state_of(graph).values())
    return [at for at, each in origins if isinstance(each, type) and issubclass(each, Nested)]


def active_states(actor: Actor) -> list[str]:
    """By their nodes' names, with the states round them."""
    if isinstance(actor, Activity):
        return actor._gathered(lambda: actor._active)
    if isinstance(actor, Nfa):
        return list(actor._possible)
    return actor._active if isinstance(actor, Statechart) else []


def crowds_of(game: Game) -> Collection[SceneCrowd]:
    """Those that are in it now."""
    return game._schedule.crowds.values()


def head_counts(crowds: Iterable[SceneCrowd]) -> dict[tuple[str, str], int]:
    """How many agents are in each state, by graph file and node."""
    counts = Counter[tuple[str, str]]()
    for crowd in crowds:
        for name, state in crowd.agents._graph.STATES.items():
            found = np.count_nonzero(crowd.agents.is_in(state.id or name))
            counts[crowd.graph.SOURCE, name] += int(found)
    return dict(counts)


def first_agents(crowds: Iterable[SceneCrowd]) -> dict[tuple[str, str], Any]:
    """The inputs and variables of one agent of each chart, as `members_of` has them."""
    return {key: each for c in crowds if c.plan.count for key, each in row_of(c, 0).items()}


def row_of(crowd: SceneCrowd, number: int) -> dict[tuple[str, str], Any]:
    """Those of any agent of a crowd."""
    source, row = crowd.graph.SOURCE, slice(number, number + 1)
    return {
        (source, f"variables.{name}"): columns.scattered(crowd.column(name)[row], kind)[0]
        for name, (_, kind) in variables_of(crowd.graph)
    }


def variables_of(graph: type[Graph]) -> list[tuple[str, tuple[str, Any]]]:
    """The name of each input and variable, with its attribute and type."""
    state = _state_of(graph).items()
    return [(name, each) for (section, name), each in state if section == "variables"]
