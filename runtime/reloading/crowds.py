"""Fits a crowd's agents to an edited chart."""

import contextlib
from typing import Any

import numpy as np

from .. import Context, SnapshotError
from ..crowds import as_singles, columns
from ..crowds.chart_kernel import KernelChart
from ..crowds.saving import VARIABLES
from ..graph import _state_of
from ..plain_data import from_plain
from ..scene_crowds import SceneCrowd
from ..world import World
from .edits import Edits
from .merging import Saved, same


def fit_crowd(saved: Saved, edits: Edits, crowd: SceneCrowd, world: World) -> None:
    """Agents go on unless a state that one is in has changed. Else they start where they stood."""
    was, starts = edits.old.crowds[crowd.name], edits.new.crowds[crowd.name]
    scattered, owner = crowd.bodies(), f"{crowd.name} ({crowd.graph.SOURCE})"
    old = edits.old.shapes[was["source"]].outline()
    agents = as_singles.agents_of(saved, crowd.graph._dormant(Context()), old, crowd.name)
    if why := _go_on(saved, agents, edits, crowd):
        edits.notes.append(f"The agents of {owner} started again where they stood: {why}.")
        crowd.reset()
        crowd.place(world)
    kept = slice(min(len(agents), crowd.plan.count))
    is_moved = edits.author_wins and not same(was["area"], starts["area"])
    bodies = (scattered if is_moved else as_singles.bodies_of(saved))[kept]
    crowd.agents.positions[kept], crowd.agents.forwards[kept] = bodies[:, :3], bodies[:, 3:]
    _merge_variables(agents[kept], edits, crowd, owner)
    if why:
        crowd.agents._start()
        crowd.agents.stop([n for n, each in enumerate(agents[kept]) if each["outcome"]])
    crowd._changed()


def _go_on(saved: Saved, agents: list[Saved], edits: Edits, crowd: SceneCrowd) -> str:
    """Gives the new agents all the state of the saved ones, or else says why not."""
    if len(agents) != crowd.plan.count:
        return "their number has changed"
    old, new = (each.shapes[crowd.graph.SOURCE] for each in (edits.old, edits.new))
    for state in sorted({"", *(state for each in agents for state in each["active"])}):
        if state not in new.held:
            return f"their state {state!r} is gone"
        # An agent that went on past this could wait for an action that never started.
        if not set(new.held[state]) <= set(old.held.get(state, ())):
            return (
                f"{f'their state {state!r}' if state else 'their chart'} has new timers or actions"
            )
    kept = {n for n, names in new.types.items() if old.types.get(n, names)[0] in names}
    if lost := {name for each in agents for name in each["running"]} & (new.types.keys() - kept):
        return f"the type of {min(lost)!r} has changed"
    if "rows" in saved:
        rows = {key: each for key, each in saved["rows"].items() if not key.startswith(VARIABLES)}
        saved = saved | {"rows": rows}
        if isinstance(crowd.agents, KernelChart) and crowd.agents._singles is None:
            saved = crowd.agents._without_strangers(saved, old.types.keys() - kept)
    if "rows" not in saved or crowd.agents._singles is not None:
        singles = [_trimmed(each, kept, new.actions) for each in agents]
        saved = as_singles.snapshot_of(saved, singles)
    try:
        for change in crowd._plan_restore(saved):
            change()
    except SnapshotError as error:
        return str(error).rpartition(f"{crowd.graph.SOURCE}: ")[2]
    return ""


def _trimmed(agent: Saved, nodes: set[str], actions: list[str]) -> Saved:
    kept = {"nodes": nodes, "running": actions, "awaited": actions, "variables": ()}
    return agent | {
        key: {name: each for name, each in agent.get(key, {}).items() if name in names}
        for key, names in kept.items()
    }


def _merge_variables(agents: list[Saved], edits: Edits, crowd: SceneCrowd, owner: str) -> None:
    was, starts = (each.crowds[crowd.name]["variables"] for each in (edits.old, edits.new))
    names = agents[0].get("variables", {}) if agents else {}

    def nth(values: list[Any], index: int) -> Any:
        return values[min(index, len(values) - 1)]

    def played(name: str) -> list[Any]:
        return [each["variables"][name] for each in agents]

    lost = [
        name
        for name in sorted(names.keys() - starts.keys())
        if not all(same(each, nth(was.get(name, [None]), n)) for n, each in enumerate(played(name)))
    ]
    edits.note_strays(owner, "variable", lost, [name for name in starts if name not in names])
    for name in sorted(names.keys() & starts.keys()):
        attribute, kind = _state_of(crowd.graph)["variables", name]
        values, old, new = played(name), was.get(name, starts[name]), starts[name]
        if not same(old, new):
            values = [edits.merged(nth(old, n), v, nth(new, n)) for n, v in enumerate(values)]
        with contextlib.suppress(SnapshotError):
            column = np.array(crowd.agents[attribute])
            column[: len(values)] = columns.gathered(from_plain(values, list[kind], name), kind)
            crowd.agents[attribute] = column
            continue
        edits.notes.append(
            f"{owner}: variable {name!r} started afresh: its value no longer fits its type."
        )
