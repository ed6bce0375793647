"""Looks into a graph's running actions, and the subgraphs among them."""

from collections.abc import Iterator
from typing import Any

from ..activity import Activity
from ..actor import Actor
from ..graph import _state_of
from ..nested import Nested


def running_in(actor: Actor) -> Iterator[tuple[str, Any]]:
    """Each running action that has a memory, with that. An activity has one in each of its runs."""
    state = _state_of(type(actor))
    runs = [each.attributes for each in actor._runs] if isinstance(actor, Activity) else []
    for run in [{}, *runs]:
        for node in sorted(run.get("_running", actor._running)):
            if ("nodes", node) in state:
                attribute = state["nodes", node][0]
                yield node, run.get(attribute, getattr(actor, attribute))


def inner_graphs(actor: Actor) -> list[tuple[str, Any]]:
    """Its running subgraphs, each with its node."""
    return [(node, each.graph) for node, each in running_in(actor) if isinstance(each, Nested)]
