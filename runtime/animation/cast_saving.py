"""One character's state as plain data, by the names of inputs and nodes."""

import functools
from collections.abc import Mapping
from typing import Any

from ..graph import Change
from ..plain_data import from_plain
from .stage import Stage


def save(stage: Stage, row: int, where: str) -> dict[str, Any]:
    """It comes back from JSON bit for bit."""
    nodes = stage._table.save(row)
    for name, each in stage._previous.items():
        nodes.setdefault(name, {})["value"] = each.save(row, where)
    nodes |= {name: {"memory": each.save(row)} for name, each in stage._memories.items()}
    inputs = {name: each.save(row, where) for name, each in stage._inputs.items()}
    saved: dict[str, Any] = {"inputs": inputs, "nodes": nodes}
    if stage._memories and (context := stage._contexts[row]):
        saved["draws"] = dict(context._agent.draws)
    return saved


def plan_load(stage: Stage, row: int, saved: Mapping[str, Any], where: str) -> list[Change]:
    """What the data lacks is left alone, and what the graph lacks is ignored."""
    inputs = from_plain(saved.get("inputs", {}), dict[str, Any], where)
    nodes = from_plain(saved.get("nodes", {}), dict[str, dict[str, Any]], where)
    nodes |= {f.name: f.adapted(nodes[f.name], where) for f in stage._fades if f.name in nodes}
    changes = [stage._table.plan_load(row, nodes, where)]
    for name in inputs.keys() & stage._inputs.keys():
        changes.append(stage._inputs[name].plan_load(row, inputs[name], f"{where}: {name!r}"))
    for name, fields in nodes.items():
        if name in stage._previous and "value" in fields:
            changes.append(stage._previous[name].plan_load(row, fields["value"], where))
        if name in stage._memories and "memory" in fields:
            changes += stage._memories[name].plan_load(row, fields["memory"], where)
    if stage._memories and (context := stage._contexts[row]):
        draws = from_plain(saved.get("draws", {}), dict[str, int], where)
        changes.append(functools.partial(setattr, context._agent, "draws", draws))
    return changes
