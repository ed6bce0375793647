"""Puts a game's saved state into another build, by a three-way merge.

The three are how the old build starts, the saved state, and how the new build starts.
"""

import functools
from typing import Any

from .. import Game, SnapshotError
from ..events import Event
from ..game_saving import SavedGame
from ..jobs import SavedJobs, end_of
from ..scene_variables import declared_by
from . import strays
from .edits import Edits
from .merging import Saved, same
from .refitting import Refit


def fit(
    saved: SavedGame, edits: Edits, before: Game | None, after: Game, new: Game, *jobs: SavedJobs
) -> set[str]:
    """Changes `new`, spoils the other two, and names the graphs that had no state to take.

    All three have just started, and have the saved game's objects. `jobs` are those that `new`
    started with.
    """
    objects = edits.objects(saved.objects)
    for each in (new, after):
        each.world._plan_restore(objects)()
    moved = {p for p, state in objects.items() if state["position"] != saved.objects[p]["position"]}
    begun = _playbacks_in(new)
    _fit_systems(saved.systems, edits, new, moved)
    _fit_levels(saved, new)
    _fit_paint(saved, edits, new)
    added = _added(saved, edits)
    if not edits.author_wins:
        strays.note_objects(saved, edits, new.world._scene.world._by_path)
        strays.note_graphs(saved, edits, added)
    _fit_boards(saved, edits, new)
    news = [each for each in new._pending if {each.sender, each.sender.rpartition("#")[0]} & added]
    new._pending = [Event(*each) for each in saved.events] + news
    new._pause.restore(saved.pause)
    for name, crowd in new.world._schedule.crowds.items():
        if name not in added:
            from .crowds import fit_crowd

            fit_crowd(saved.graphs[name], edits, crowd, new.world)
    for name, graph in new.graphs.items():
        if name not in added and name in after.graphs:
            starts = edits.old.graphs[name], edits.new.graphs[name]
            games = before and before.graphs[name], after.graphs[name], graph
            for change in graph._plan_load(
                Refit(name, edits, *starts, *games).of(saved.graphs[name])
            ):
                change()
            graph.context._agent.draws = dict(saved.graphs[name].get("draws", {}))
    _adopt_jobs(new, *jobs, after.world._jobs.save())
    after.world._jobs.load(SavedJobs())  # which cancels those that rehearsals have started
    if "sounds" in new.world._systems.loaded or _playbacks_in(after):
        from .sounds import fit_sounds

        rehearsed = [each for each in _playbacks_in(after) if each.ticket]
        fit_sounds(new, begun + rehearsed, added if edits.author_wins else ())
    new._requests = saved.requests
    new.clock.remainder = saved.clock[1]
    _follow_fitted(new)
    new.world.begin_tick()
    return added


def _playbacks_in(game: Game) -> list[Any]:
    """Those that its graphs have begun."""
    sounds: Any = game.world._systems.loaded.get("sounds")
    return [each for each in sounds.playbacks.values() if each.player] if sounds else []


def _follow_fitted(new: Game) -> None:
    """What goes by the state of others, now that all of that is in place."""
    systems: dict[str, Any] = new.world._systems.loaded
    for herd in systems["animation"].herds.values() if "animation" in systems else ():
        herd.take_as_played()
    if "modifiers" in systems:
        systems["modifiers"].place_anchors()
    if "screens" in systems:
        systems["screens"].bind_again()


def _added(saved: SavedGame, edits: Edits) -> set[str]:
    added, old, new = set[str](), edits.old, edits.new
    for was, now in ((old.graphs, new.graphs), (old.crowds, new.crowds)):
        kept = {n for n in now.keys() & was.keys() if was[n]["source"] == now[n]["source"]}
        added |= now.keys() - (kept & saved.graphs.keys())
    for name, was in (old.graphs | old.crowds).items():
        if name in added and name in saved.graphs and not edits.author_wins:
            source = (new.graphs | new.crowds)[name]["source"]
            edits.notes.append(f"{name} ({was['source']}) started afresh: it is now {source}.")
    for name in sorted(new.graphs.keys() - added) if saved.pause.behind else ():
        if old.graphs[name].get("while_paused") != new.graphs[name].get("while_paused"):
            added.add(name)  # its timers are those of the other clock
            edits.notes.append(f"{name} started afresh: `while_paused` has changed.")
    return added


def _fit_systems(saved: dict[str, Saved], edits: Edits, new: Game, moved: set[str]) -> None:
    systems, old, now = new.world._systems, edits.old, edits.new
    if "animation" in systems.loaded or "animation" in saved:
        _fit_animation(saved.get("animation", {}), edits, systems["animation"])
    if "modifiers" in systems.loaded:
        # One that was edited jumps to its place, so that a paused game shows the edit.
        tables = old.modifiers, saved.get("modifiers", {}), now.modifiers
        whole = [{path: {"joint": ""} | tie for path, tie in each.items()} for each in tables]
        ties = edits.merged(*whole, depth=3)
        for path in [path for path, tie in ties.items() if has_lost_joint(new, tie)]:
            joint = ties[path]["joint"]
            if joint != whole[2][path]["joint"]:  # the scene's own has been checked
                edits.notes.append(f"{path} started afresh: its target has no joint {joint!r}.")
                ties[path] = whole[2][path]
        systems["modifiers"].plan_restore(ties)()
        systems["modifiers"].place_again(
            path
            for path, start in now.modifiers.items()
            if not same(old.modifiers.get(path), start)
        )
    if "masses" in systems.loaded:
        masses = saved.get("masses", {})
        groups = {
            path: each
            for path, each in masses.get("groups", {}).items()
            if same(old.masses.get(path), now.masses.get(path))
            or not (edits.author_wins or path in moved)
        }
        systems["masses"].plan_restore(masses | {"groups": groups})()
    if "bodies" in systems.loaded:
        # Velocities are kept. A joint that was edited, or whose body was moved, is made again.
        bodies = saved.get("bodies", {})
        joints = {
            path: each
            for path, each in bodies.get("joints", {}).items()
            if same(old.joints.get(path), now.joints.get(path))
        }
        systems["bodies"].plan_restore(bodies | {"joints": joints})()
    if "sounds" in systems.loaded and "sounds" not in saved:
        systems["sounds"].plan_restore({})()
    for name in saved.keys() - {"animation", "modifiers", "masses", "bodies"}:
        systems.plan_restore_one(name, saved[name])()


def has_lost_joint(new: Game, tie: Saved) -> bool:
    """On a model that play has swapped in, a modifier that lacks its joint only rests."""
    world = new.world
    target = world.find(tie["targets"][0]) if tie.get("joint") and any(tie["targets"]) else None
    if not target or target._row is None or (target.model or "") != world._first_model(target):
        return False
    return not world._systems["animation"].has_joint(target, tie["joint"])


def _fit_animation(saved: Saved, edits: Edits, system: Any) -> None:
    """Playheads are kept. An input that was edited is merged as a variable is."""
    old, now = edits.old.animators, edits.new.animators
    characters = {
        path: state | {"inputs": edits.merged(old[path], state["inputs"], now[path], depth=1)}
        for path, state in saved.get("characters", {}).items()
        if path in old and path in now
    }
    for character in system.everyone():
        try:
            if character.path in characters:
                character.cast.plan_load_row(character.row, characters[character.path])
        except SnapshotError as error:
            del characters[character.path]
            edits.notes.append(f"{character.path} started afresh: {error}.")
    system.plan_restore(saved | {"characters": characters})()


def _fit_paint(saved: SavedGame, edits: Edits, new: Game) -> None:
    """What the game has painted on its map goes on top of the image as it is now."""
    if saved.paint and (ground := new.world.path_map()):
        try:
            ground.restore(saved.paint)
        except SnapshotError:
            if edits.author_wins or saved.paint.get("pixels"):
                edits.notes.append(
                    "The path map's size changed, so what the game had painted on it is gone."
                )


def _fit_levels(saved: SavedGame, new: Game) -> None:
    """Loads start again, from the new build."""
    state, known = saved.levels, {new.settings._first_level, *new.settings.levels}
    state.current = new.level
    state.progress = {level: each for level, each in state.progress.items() if level in known}
    state.destination = state.destination if state.destination in known else None
    new._levels.restore(state)


def _fit_boards(saved: SavedGame, edits: Edits, new: Game) -> None:
    """A value that a graph has saved too is merged again with that graph's others."""
    world = new.world
    boards = [("The game", new._board, saved.variables)]
    boards += [(f"Squad {n!r}", world.squad(n), each) for n, each in saved.shared.squads.items()]
    boards += [
        (path, world.variables(thing), each)
        for path, each in saved.shared.agents.items()
        if (thing := world._by_path.get(path))
    ]
    kept = [
        graph
        for name, graph in new.graphs.items()
        if edits.old.graphs.get(name, {}).get("source") == graph.SOURCE
    ]
    used = functools.cache(lambda: declared_by(kept))
    for owner, board, values in boards:
        for name in board._adopt(values):
            if (board, name) not in used():
                edits.notes.append(
                    f"{owner}: variable {name!r} started afresh: its value no longer fits its type."
                )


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
