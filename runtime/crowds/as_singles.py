"""Reads a kernel's saved columns as the snapshots of single instances.

So a crowd's snapshot still opens when its graph has lost its kernel, and can be fitted to an edit.
"""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..actor import NEVER
from ..errors import SnapshotError
from ..graph import Graph, _state_of
from ..outline import Outline
from .columns import Column
from .crowd import agent_name
from .saving import plain_columns, unpacked

Saved = dict[str, Any]

# What each of a chart's tables holds for a key that it lacks.
_ABSENT = {"running": 0, "awaited": 0, "timers": NEVER, "regions": "", "history": "", "draws": 0}


def agents_of(
    saved: Mapping[str, Any], like: Graph, outline: Outline | None = None, name: str = ""
) -> list[Saved]:
    """`like` shows how subgraphs nest, `outline` has a chart's states, `name` is the crowd's."""
    if "agents" in saved:
        return saved["agents"]
    try:
        blank = {"format": saved["format"]}
        agents = [*map(copy.deepcopy, saved.get("in_python", [blank] * saved["size"]))]
        for key, values in plain_columns(saved["rows"]).items():
            place = _place_of(key, like)
            absent = _ABSENT.get(place[0], object())
            for agent, value in zip(agents, values, strict=True):
                if value != absent:
                    _put(agent, place, value)
        if outline:
            delayed = plain_columns(saved.get("delayed", {}))
            messages = iter(zip(*delayed.values(), strict=True))
            for index, agent in enumerate(agents):
                own = [
                    dict(zip(delayed, next(messages), strict=True)) for _ in range(agent["delayed"])
                ]
                agent["delayed"] = [_delayed(each, agent_name(name, index)) for each in own]
                _as_chart(agent, outline, saved.get("awaits", {}))
    except (AttributeError, LookupError, StopIteration, TypeError, ValueError):
        raise SnapshotError(f"{like.SOURCE}: the saved agents are damaged") from None
    return agents


def bodies_of(saved: Mapping[str, Any]) -> Column:
    """Each agent's position, and then the way that it faces."""
    if "agents" in saved:
        parts = saved["positions"], saved["forwards"]
    else:
        parts = saved["rows"]["body.position"], saved["rows"]["body.forward"]
    return np.hstack([unpacked(each).reshape(-1, 3) for each in parts])


def snapshot_of(saved: Mapping[str, Any], agents: list[Saved]) -> Saved:
    """That of a crowd of charts with no kernel."""
    bodies = bodies_of(saved)
    places = {"positions": bodies[:, :3].tolist(), "forwards": bodies[:, 3:].tolist()}
    return {"format": saved["format"], "size": saved["size"], "agents": agents} | places


def _place_of(key: str, like: Graph) -> list[str]:
    table, _, rest = key.partition(".")
    if table == "variables":
        return key.split(".")
    if table != "nodes":
        return [table, rest] if rest else [table]
    path, _, field = rest.rpartition(":")
    place = []
    while ("nodes", path) not in (state := _state_of(type(like))):
        outer, _, inner = path.partition("/")
        attribute, _ = state.get(("nodes", outer), ("", None))
        if not isinstance(graph := getattr(like, attribute, None), Graph):
            break
        place, like, path = [*place, "nodes", outer], graph, inner
    return [*place, "nodes", path, *filter(None, field.split("."))]


def _put(table: Saved, place: list[str], value: Any) -> None:
    for key in place[:-1]:
        table = table.setdefault(key, {})
    table[place[-1]] = value


def _as_chart(agent: Saved, outline: Outline, awaits: Mapping[str, list[str]]) -> None:
    def around(states: list[str]) -> list[str]:
        # One that the outline lacks stays, for whoever loads it to name.
        return list({s: None for each in states if each for s in outline.path.get(each, [each])})

    agent["active"] = around([agent.pop("state"), *agent.pop("regions", {}).values()])
    agent["outcome"] = agent["outcome"] or None
    agent["awaited"] = {action: awaits[action] for action in agent.get("awaited", ())}
    agent.setdefault("running", {})
    recalled: dict[str, list[str]] = {}
    for key, state in agent.get("history", {}).items():
        recalled.setdefault(key.partition("/")[0], []).append(state)
    agent["history"] = {
        name: [each for each in around(states) if each not in outline.path[outline.owners[name]]]
        for name, states in recalled.items()
        if name in outline.owners
    }


def _delayed(message: Saved, sender: str) -> list[Any]:
    fields = (each for each in message.items() if each[0].startswith("payload."))
    payload = {key[8:].rpartition(":")[0]: value for key, value in fields if value is not None}
    event = [message["name"], message["to"], sender, payload]
    return [message["tick"], message["seconds"], message["id"], event]
