"""Hot reload: moves a running game onto a new build.

Both builds are started afresh at the present tick. Where they start differently the author has
changed something, and the new start wins. Those games are thrown away, so nothing happens twice.
"""

import functools
from pathlib import Path
from typing import Any, TypeVar

from .. import Game, Graph, Settings, SnapshotError
from ..game_saving import read, snapshot_of
from ..jobs import SavedJobs
from ..scene_saving import inherit
from .edits import Edits
from .fitting import fit
from .merging import saved_state
from .origins import origin_of
from .swapped_models import drop_lost_models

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
    notes: list[str] = []

    def state_of(name: str, graph: Graph) -> dict[str, Any]:
        return saved_state(graph, name, notes) | {"draws": dict(graph.context._agent.draws)}

    saved = read(snapshot_of(game, state_of))
    notes += drop_lost_models(saved, Path(game.folder))
    now: dict[str, Any] = {"_tick": game.clock.tick, "_count": game._levels.state.count}
    now["_behind"] = saved.pause.behind
    start = functools.partial(type(game), folder=game.folder, seed=game.seed, **now)
    # The old build's files may be gone by now, so it borrows from the running world.
    before = start(game.settings, level=game.level, _like=game.world)
    after = start(settings, level=level)
    new = start(settings, level=level, _like=after.world)
    at_start, lost = new.world._jobs.save(), []
    for each in (before, after, new):
        each.threaded = game.threaded
        lost = inherit(each.world, saved.census, saved.jobs)
    edits = Edits(origin_of(before), origin_of(after), author_wins=True, notes=notes + lost)
    before.world._plan_restore({p: s for p, s in saved.objects.items() if p in edits.old.objects})()
    fit(saved, edits, before, after, new, at_start)
    before.world._jobs.load(SavedJobs())  # which cancels those that rehearsals have started
    new.input._door.inherit(game.input._door)
    return new, list(dict.fromkeys(edits.notes))


def copy_over(game: AnyGame, settings: Settings) -> AnyGame | None:
    """The short way, for a build that differs only in its drawing. None if it can't be saved."""
    try:
        saved = game.snapshot()
        now = {"_tick": game.clock.tick, "_behind": game.world_clock._behind}
        new = type(game)(settings, game.folder, game.seed, level=game.level, _like=None, **now)
        new.threaded = game.threaded
        new.restore(saved)
    except SnapshotError:
        return None
    new.input._door.inherit(game.input._door)
    new.world.begin_tick()
    return new
