"""Fits a crowd's agents to an edited chart."""

from typing import Any

import numpy as np

from .. import Game, SnapshotError
from ..graph import _state_of
from ..scene_crowds import SceneCrowd


def _variables(crowd: SceneCrowd) -> dict[str, Any]:
    state = _state_of(crowd.graph).items()
    return {name: kind for (section, name), (_, kind) in state if section == "variables"}


def carry_crowds(game: Game, before: Game, after: Game, new: Game) -> list[str]:
    """Gives the new game's crowds the agents of the running one. See `carry_over`."""
    notes: list[str] = []
    for name, crowd in new.world._schedule.crowds.items():
        running, old, edited = (g.world._schedule.crowds.get(name) for g in (game, before, after))
        if not (running and old and edited and running.graph.SOURCE == crowd.graph.SOURCE):
            continue
        if why := _go_on(running, crowd):
            notes.append(f"The agents of {name} started again where they stood: {why}.")
            crowd.reset()
            crowd.place(new.world)
        _merge(running, old, edited, crowd)
        if why:
            crowd.start()
            crowd.agents.stop(np.flatnonzero(running.agents.finished[: crowd.plan.count]))
    return notes


def _go_on(running: SceneCrowd, new: SceneCrowd) -> str:
    """Gives the new agents all the state of the running ones, or else says why not."""
    if running.plan.count != new.plan.count:
        return "their number has changed"
    if _outline(running) != _outline(new):
        return "their states, actions or variables have changed"
    try:
        for change in new._plan_restore(running.snapshot()):
            change()
    except SnapshotError:
        return "what they held no longer fits"
    return ""


def _outline(crowd: SceneCrowd) -> object:
    """An agent that went on past a change in this could wait for an action that never started."""
    agents = crowd.agents
    return agents._agents.array.dtype, agents._graph._OUTLINE.children, list(crowd.graph.TICKS)


def _merge(running: SceneCrowd, old: SceneCrowd, edited: SceneCrowd, new: SceneCrowd) -> None:
    """Where the two builds start an agent differently the new start wins, as for any graph."""
    kept = slice(min(running.plan.count, new.plan.count))
    bodies = (running if _area(old) == _area(edited) else edited).bodies()[kept]
    new.agents.positions[kept], new.agents.forwards[kept] = bodies[:, :3], bodies[:, 3:]
    former = _variables(running)
    for name, kind in _variables(new).items():
        if former.get(name) == kind:
            before, now, after = (each.column(name)[kept] for each in (old, running, edited))
            is_same = np.equal(before, after) | np.not_equal(before, before)  # as NaN is, here
            column = np.array(new.column(name))
            column[kept] = np.where(is_same, now, after)
            new.agents[_state_of(new.graph)["variables", name][0]] = column


def _area(crowd: SceneCrowd) -> object:
    return crowd.plan.shape, crowd.plan.area, crowd.placed_in
