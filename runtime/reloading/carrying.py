"""Moves a running game onto a new build.

It is a three-way merge. Both builds are started afresh at the present tick. Where they start
differently the author has changed something, and the new start wins; elsewhere the running game's
value is kept. Those two games are then thrown away, so that nothing happens twice.
"""

import copy
import functools
from typing import Any, TypeVar

from .. import Game, Settings, SnapshotError
from ..jobs import SavedJobs, end_of
from ..scene_saving import inherit
from ..scene_variables import declared_by
from .crowds import carry_crowds
from .merging import merged, saved_state
from .refitting import Refit

AnyGame = TypeVar("AnyGame", bound=Game)


def carry_over(game: AnyGame, settings: Settings) -> tuple[AnyGame, list[str]]:
    """A new game in the state of one that is left untouched, and notes on what didn't fit."""
    known, level = {settings._first_level, *settings.levels}, game.level
    if level not in known and level == game.settings._first_level:
        level = settings._first_level  # its file was renamed, or another has taken its place
    if level not in known or settings.tick_rate != game.settings.tick_rate:
        new = type(game)(settings, game.folder, game.seed, level=level if level in known else None)
        new.threaded = game.threaded
        why = "The tick rate changed" if level in known else f"{level} is no longer a level"
        return new, [f"{why}, so the game restarted."]
    now: dict[str, Any] = {"_tick": game.clock.tick, "_count": game._levels.state.count}
    start = functools.partial(type(game), folder=game.folder, seed=game.seed, **now)
    # The old build's files may be gone by now, so it borrows from the running world.
    before = start(game.settings, level=game.level, _like=game.world)
    after = start(settings, level=level)
    new = start(settings, level=level, _like=after.world)
    lost: list[str] = []
    at_start = new.world._jobs.save()
    for each in (before, after, new):
        each.threaded = game.threaded
        lost = inherit(each.world, game.world)
    notes = [f"{path} is gone: its prefab or its parent is no longer in the game." for path in lost]
    _carry_poses(game, before, after, new)
    _carry_modifiers(game, before, new)
    _carry_masses(game, before, new)
    _carry_bodies(game, before, new)
    _carry_levels(game, new, known)
    _carry_boards(game, new)
    notes += _carry_paint(game, new)
    notes += carry_crowds(game, before, after, new)
    notes += _carry_graphs(game, before, after, new)
    _adopt_jobs(new, at_start, after.world._jobs.save())
    for each in (before, after):
        each.world._jobs.load(SavedJobs())  # which cancels those that rehearsals have started
    new.input._door.inherit(game.input._door)
    if "cameras" in game.world._systems.loaded:
        new.world._systems["cameras"].chosen = game.world._systems["cameras"].chosen
    new.clock.remainder = game.clock.remainder
    new.world.begin_tick()
    return new, list(dict.fromkeys(notes))


def copy_over(game: AnyGame, settings: Settings) -> AnyGame | None:
    """The short way, for a build that differs only in its drawing. None if it can't be saved."""
    try:
        saved = game.snapshot()
        new = type(game)(settings, game.folder, game.seed, level=game.level, _tick=game.clock.tick)
        new.threaded = game.threaded
        new.restore(saved)
    except SnapshotError:
        return None
    new.input._door.inherit(game.input._door)
    new.world.begin_tick()
    return new


def _adopt_jobs(new: Game, *elsewhere: SavedJobs) -> None:
    """An added action has started its job in a game that is thrown away. Now it starts again."""
    own = new.world._jobs.save()
    awaited = frozenset[str]().union(*(graph._listening() for graph in new.graphs.values()))
    orphans = {
        ticket: owner
        for saved in elsewhere
        for ticket, owner in saved.awaited.items()
        if ticket not in own.awaited and end_of(ticket) in awaited
    }
    if orphans:
        new.world._jobs.load(SavedJobs(max(own.count, *orphans), own.awaited | orphans))


def _carry_poses(game: Game, before: Game, after: Game, new: Game) -> None:
    old, now = _objects_of(before), _objects_of(game)
    for each in (new, after, before):
        each.world._plan_restore(merged(old, now, _objects_of(each), depth=2))()


def _objects_of(game: Game) -> dict[str, dict[str, object]]:
    """With the keys that a snapshot leaves out, so that a change to them is seen as one."""
    plain = {"tint": [1.0] * 4, "materials": []}
    return {path: plain | state for path, state in game.world.snapshot().items()}


def _carry_modifiers(game: Game, before: Game, new: Game) -> None:
    """One that was edited jumps to its place, so that a paused game shows the edit."""
    if "modifiers" in new.world._systems.loaded:
        system = new.world._systems["modifiers"]
        old, now = (each.world._systems["modifiers"].snapshot() for each in (before, game))
        start = system.snapshot()
        system.plan_restore(merged(old, now, start, depth=3))()
        system.place_again(path for path in start if old.get(path) != start[path])


def _carry_masses(game: Game, before: Game, new: Game) -> None:
    """Those whose starts were edited start again."""
    if "masses" in new.world._systems.loaded:
        old, now, start = (each.world._systems["masses"].snapshot() for each in (before, game, new))
        was, going, starts = (each.get("groups", {}) for each in (old, now, start))
        kept = {path: each for path, each in going.items() if was.get(path) == starts.get(path)}
        new.world._systems["masses"].plan_restore(now | {"groups": kept})()


def _carry_bodies(game: Game, before: Game, new: Game) -> None:
    """Velocities are kept. A joint that was edited, or whose body was moved, is made again."""
    if "bodies" in new.world._systems.loaded:
        now = _state_of(game, "bodies")
        if kept := now.get("joints", {}):
            was, starts = (_state_of(each, "bodies").get("joints", {}) for each in (before, new))
            kept = {path: each for path, each in kept.items() if was.get(path) == starts.get(path)}
        new.world._systems["bodies"].plan_restore(now | {"joints": kept})()
    if motions := _state_of(game, "motions"):
        new.world._systems["motions"].plan_restore(motions)()


def _state_of(game: Game, system: str) -> dict[str, Any]:
    loaded = game.world._systems.loaded
    return loaded[system].snapshot() if system in loaded else {}


def _carry_paint(game: Game, new: Game) -> list[str]:
    """What the game has painted on its map goes on top of the image as it is now."""
    if (old := game.world.path_map()) and (ground := new.world.path_map()):
        try:
            ground.restore(old.snapshot())
        except SnapshotError:
            return ["The path map's size changed, so what the game had painted on it is gone."]
    return []


def _carry_levels(game: Game, new: Game, known: set[str]) -> None:
    """Loads start again, from the new build."""
    state = copy.deepcopy(game._levels.state)
    state.current = new.level
    state.progress = {level: each for level, each in state.progress.items() if level in known}
    state.destination = state.destination if state.destination in known else None
    new._levels.restore(state)


def _carry_boards(game: Game, new: Game) -> None:
    """The values that have outlasted their graphs. Each of the others comes with its graph."""
    heirs = {board: new.world.squad(squad) for squad, board in game.world._squads.items()}
    used = declared_by(game.graphs.values())
    for board, heir in (heirs | {game._board: new._board}).items():
        saved = board._save("a shared variable")
        left = {name: each for name, each in saved.items() if (board, name) not in used}
        heir._adopt(left)


def _carry_graphs(game: Game, before: Game, after: Game, new: Game) -> list[str]:
    notes: list[str] = []
    kept = {
        name: (game.graphs[name], before.graphs[name], after.graphs[name], graph)
        for name, graph in new.graphs.items()
        if all(name in each.graphs for each in (game, before, after))
        if game.graphs[name].SOURCE == graph.SOURCE
    }
    added = new.graphs.keys() - kept.keys()
    added |= new.crowds.keys() - game.crowds.keys()
    news = [each for each in new._pending if {each.sender, each.sender.rpartition("#")[0]} & added]
    new._pending = game._pending + news
    for name, (running, old, edited, graph) in kept.items():
        state = Refit(name, old, edited, graph, notes).of(saved_state(running, name, notes))
        for change in graph._plan_load(state):
            change()
        graph.context._agent.draws = dict(running.context._agent.draws)
    return notes
