"""Moves a running game onto a new build.

It is a three-way merge. Both builds are started afresh at the present tick. Where they start
differently the author has changed something, and the new start wins; elsewhere the running game's
value is kept. What entering a state starts is compared in the same way, in games that are thrown
away, so that nothing happens twice.
"""

import contextlib
from dataclasses import dataclass, field
from typing import Any

from ...runtime import Game, Graph, Settings, SnapshotError, Statechart
from ...runtime.graph import _state_of
from ...runtime.plain_data import from_plain, to_plain

_UNSAVED = object()


def carry_over(game: Game, settings: Settings) -> tuple[Game, list[str]]:
    """A new game in the state of one that is left untouched, and notes on what didn't fit."""
    if settings.tick_rate != game.settings.tick_rate:
        return Game(settings, game.folder, game.seed), [
            "The tick rate changed, so the game restarted."
        ]
    before, after, new = (
        Game(each, game.folder, game.seed, _tick=game.clock.tick)
        for each in (game.settings, settings, settings)
    )
    notes = _merge_game(new, game, before)
    _merge_game(after, game, before)
    _merge_game(before, game, before)
    for name, chart in new.graphs.items():
        if (running := game.graphs.get(name)) is None or running.SOURCE != chart.SOURCE:
            continue
        if chart._active:
            _follow_entries(chart, _rehearse(before.graphs[name]), _rehearse(after.graphs[name]))
        else:
            cause = (
                f"its state {running.states[0]!r} is gone, or now has states inside it"
                if running.states
                else "it was between two states"
            )
            notes.append(f"{name} ({chart.SOURCE}) restarted: {cause}.")
            chart._start()
    new.world.begin_tick()
    return new, notes


def _merge_game(new: Game, running: Game, before: Game) -> list[str]:
    notes: list[str] = []
    poses = _merged(
        before.world.snapshot(), running.world.snapshot(), new.world.snapshot(), depth=2
    )
    new.world._plan_restore(poses)()
    new.clock.remainder = running.clock.remainder
    kept = set()
    for name, chart in new.graphs.items():
        if name in running.graphs and running.graphs[name].SOURCE == chart.SOURCE:
            kept.add(name)
            notes += _merge_graph(chart, running.graphs[name], before.graphs.get(name, chart), name)
            _keep_states(chart, running.graphs[name])
    new._pending = running._pending + [each for each in new._pending if each.sender not in kept]
    return notes


def _merge_graph(new: Graph, running: Graph, before: Graph, owner: str) -> list[str]:
    """Variables, inputs, and the memory of nodes and subgraphs."""
    notes = []
    for key, (attribute, annotation) in _state_of(type(new)).items():
        if key not in _state_of(type(running)):
            continue
        section, name = key
        old_attribute = _state_of(type(running))[key][0]
        now, start = getattr(running, old_attribute), getattr(new, attribute)
        old_start = getattr(before, old_attribute, start)
        if isinstance(start, Graph):
            if isinstance(now, Graph) and now.SOURCE == start.SOURCE:
                notes += _merge_graph(start, now, old_start, f"{owner}/{name}")
            continue
        what = f"{owner}: {'variable' if section == 'variables' else 'node'} {name!r}"
        if section == "nodes" and type(now).__name__ != type(start).__name__:
            notes.append(f"{what} started afresh: its type has changed.")
        elif (saved := _plain(now)) is _UNSAVED:
            notes.append(f"{what} started afresh: what it holds is not plain data.")
        else:
            merged = _merged(_plain(old_start), saved, _plain(start), depth=section == "nodes")
            try:
                setattr(new, attribute, from_plain(merged, annotation, what))
            except SnapshotError:
                notes.append(f"{what} started afresh: its value no longer fits its type.")
    return notes


def _plain(value: object) -> Any:
    try:
        return to_plain(value, "")
    except SnapshotError:
        return _UNSAVED


def _merged(before: Any, running: Any, after: Any, depth: int) -> Any:
    """Plain data, merged key by key down to some depth."""
    if depth and all(isinstance(each, dict) for each in (before, running, after)):
        return {
            key: _merged(before[key], running[key], value, depth - 1)
            if key in before and key in running
            else value
            for key, value in after.items()
        }
    return running if _same(before, after) else after


def _same(first: object, second: object) -> bool:
    return first == second or repr(first) == repr(second)  # NaN equals nothing


def _keep_states(new: Statechart, running: Statechart) -> None:
    """Leaves the chart in no state if the one that it was in is no longer a leaf."""
    paths = (new._outline.path.get(leaf, ()) for leaf in running._leaves())
    path = list({state: None for each in paths for state in each})
    path = path if new._outline.is_configuration(path) else []
    nodes = _state_of(type(new))
    actions = {name: wake for name, wake in running._running.items() if ("nodes", name) in nodes}
    new._state, new._regions = new._configuration(path)
    new._awaited = {name: each for name, each in running._awaited.items() if name in actions}
    new._timers, new._running = (dict(running._timers), actions) if path else ({}, {})
    new._wake = 0
    new.context._agent.draws = dict(running.context._agent.draws)


@dataclass
class _Entry:
    """What entering a chart's active states would start now."""

    timers: dict[str, int] = field(default_factory=dict)
    actions: dict[str, tuple[int, Any]] = field(default_factory=dict)
    is_whole: bool = False  # no action raised an error


def _rehearse(chart: Statechart) -> _Entry:
    """Spoils the chart, and its game."""
    chart._timers, chart._running, chart._busy = {}, {}, True
    entry = _Entry(chart._timers)
    # An entry action needn't work a second time. If it never works, the next visit will say so.
    with contextlib.suppress(Exception):
        for state in list(chart._active):
            chart.STATES[state].enter(chart)
        entry.is_whole = True
    for action, wake in chart._running.items():
        entry.actions[action] = wake, getattr(chart, _state_of(type(chart))["nodes", action][0])
    return entry


def _follow_entries(chart: Statechart, before: _Entry, after: _Entry) -> None:
    """Starts, moves and stops the timers and actions that the edit added, changed and removed."""
    if after.is_whole:
        chart._timers = {name: due for name, due in chart._timers.items() if name in after.timers}
        for action in before.actions.keys() - after.actions.keys():
            chart._stop(action)
    for timer, due in after.timers.items():
        is_old = timer in chart._timers
        chart._timers[timer] = (
            chart._timers[timer] + due - before.timers.get(timer, due) if is_old else due
        )
    for action, (wake, node) in after.actions.items():
        if action not in before.actions:
            starts = True
        else:
            old_wake, old_node = before.actions[action]
            starts = action in chart._running and (wake != old_wake or _differ(old_node, node))
        if starts:
            chart._running[action] = wake
            setattr(chart, _state_of(type(chart))["nodes", action][0], node)


def _differ(old_node: object, node: object) -> bool:
    """Whether an action starts differently. A field that its class has gained doesn't count."""
    old, new = _plain(old_node), _plain(node)
    if type(old_node).__name__ != type(node).__name__ or _UNSAVED in (old, new):
        return True
    return not all(_same(old[key], new[key]) for key in old.keys() & new.keys())
