"""Restores a snapshot that another build has taken, and says what no longer fits."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from .. import Game, SnapshotError
from ..game_saving import SavedGame, read, restore
from ..jobs import SavedJobs
from ..levels import LevelState
from ..scene_saving import census_of, inherit
from .edits import Edits
from .fitting import fit, has_lost_joint
from .merging import plain, same
from .origins import Origin, StillGame, origin_of
from .swapped_models import drop_lost_models


class Fitted(NamedTuple):
    """A snapshot for the present build. It lacks the graphs that have been added."""

    snapshot: dict[str, Any]
    misfits: list[str]

    def restore_in(self, game: Game) -> None:
        """The added graphs start, once all else is in place."""
        restore(game, self.snapshot, restart_unsaved=True)


def origin_for(game: Game) -> Origin:
    """What a later build will need, to fit a snapshot of this moment. It runs no action."""
    game.world._bury()
    now: dict[str, Any] = {"_tick": game.clock.tick, "_count": game._levels.state.count}
    now["_behind"] = game.world_clock._behind
    still = StillGame(
        game.settings, game.folder, game.seed, level=game.level, _like=game.world, **now
    )
    inherit(still.world, census_of(game.world), SavedJobs())
    return origin_of(still)


def restore_fitted(
    game: Game, snapshot: Mapping[str, Any], origin: Origin | None = None
) -> list[str]:
    """Like `Game.restore`, but it drops or restarts what doesn't fit, and lists that.

    Without the `origin_for` of the game that was saved, every saved value counts as the player's.
    """
    result = fitted(game, snapshot, origin)
    result.restore_in(game)
    return result.misfits


def fitted(game: Game, snapshot: Mapping[str, Any], origin: Origin | None = None) -> Fitted:
    """It changes nothing in the game. Raises `SnapshotError` for a snapshot that is damaged."""
    saved, settings = read(snapshot), game.settings
    level = saved.levels.current or settings._first_level
    misfits = drop_lost_models(saved, Path(game.folder))
    snapshot = {**snapshot, "objects": saved.objects}
    if origin and origin.tick_rate != settings.tick_rate:
        misfits.append(
            f"tick_rate was {origin.tick_rate} and is {settings.tick_rate}, so the clock and the "
            "waits that were under way are off by that ratio."
        )
    if level not in (settings._first_level, *settings.levels):
        misfits.append(
            f"{level} is no longer a level, so the first starts, with the game's variables."
        )
        level = settings._first_level
        saved, origin = _outside_any_level(saved, level), Origin(settings.tick_rate)

    def start(like: Game) -> tuple[Game, list[str]]:
        now: dict[str, Any] = {"_tick": saved.clock[0], "_count": saved.levels.count}
        now["_behind"] = saved.pause.behind
        now["_like"] = like.world if like.level == level else None
        still = StillGame(settings, game.folder, saved.seed, level=level, **now)
        return still, inherit(still.world, saved.census, saved.jobs)

    after, lost = start(game)
    starts = origin_of(after)
    if origin and not (misfits or lost) and same(plain(origin), plain(starts)):
        # An origin doesn't show every edit, such as one of a crowd's count or of a map's size.
        with contextlib.suppress(SnapshotError):
            restore(after, {**snapshot, "input": {}})
            ties = saved.systems.get("modifiers", {}).values()
            if not any(has_lost_joint(after, each) for each in ties):
                return Fitted(dict(snapshot), [])
            after, _ = start(after)  # as it was before that trial
    new, _ = start(after)
    edits = Edits(origin or _guessed(starts), starts, author_wins=False, notes=misfits + lost)
    added = fit(saved, edits, None, after, new)
    result = new.snapshot() | {"input": saved.input}
    result["graphs"] = {name: each for name, each in result["graphs"].items() if name not in added}
    return Fitted(result, list(dict.fromkeys(edits.notes)))


def _guessed(starts: Origin) -> Origin:
    shapes = {source: replace(shape, code=0) for source, shape in starts.shapes.items()}
    return replace(starts, shapes=shapes)


def _outside_any_level(saved: SavedGame, first: str) -> SavedGame:
    levels = LevelState(first, since=saved.clock[0], count=saved.levels.count + 1)
    events = [("level.start", "*", "", {"level": first, "previous": ""})]
    return SavedGame(saved.seed, saved.clock, events, {}, {}, levels, saved.variables)
