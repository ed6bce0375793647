"""What goes into a save, and how it comes back into a game that may have been edited since."""

from pathlib import Path
from typing import Any

from ..collecting import uncollected
from ..errors import SaveError, SnapshotError
from ..events import Event
from ..game import Game
from ..plain_data import from_plain, to_plain
from ..reloading.origins import Origin
from ..reloading.restoring import fitted, origin_for
from .files import Save, read_save, write_save
from .renames import follow_renames
from .slots import note_change, path_of

_LISTED = 50


@uncollected()
def save(game: Game, slot: str | Path, *news: Event) -> None:
    """`news` is heard only in a game that has loaded it."""
    if game.finished:
        raise SaveError("a game that has ended can't be saved")
    path, snapshot = _path_for(game, slot), game.snapshot()
    # Rapier's bytes fit one version on one platform, and the devices and settings are the player's.
    snapshot["systems"].get("bodies", {}).pop("cache", None)
    pointer = snapshot["input"]["pointer"]
    snapshot["input"] = {"pointer": {key: pointer[key] for key in ("camera", "is_captured")}}
    snapshot["levels"]["quits"] = False
    snapshot["requests"] = []
    snapshot["events"] += [list(each) for each in news]
    origin, renamed = to_plain(origin_for(game), "the save"), map(dict, game.settings.renamed)
    write_save(path, Save(game.settings.name, snapshot, origin, list(renamed)))
    note_change()


@uncollected()
def load(game: Game, slot: str | Path, *, partial: bool) -> list[str]:
    """See `Game.load`."""
    path = _path_for(game, slot)
    saved = read_save(path)
    misfits = [] if saved.game == game.settings.name else [f"It is a save of {saved.game!r}."]
    try:
        follow_renames(saved, game.settings)
        result = fitted(game, saved.snapshot, from_plain(saved.origin, Origin, "its build"))
        misfits += result.misfits
        if misfits and not partial:
            raise SaveError(_listing(path, misfits), misfits)
        _keep_input(game, result.snapshot)
        name = slot if isinstance(slot, str) else ""
        result.snapshot["events"].append(list(Event("game.loaded", payload={"slot": name})))
        result.restore_in(game)
    except SaveError:
        raise
    except SnapshotError as error:
        raise SaveError(f"{path}: {error}") from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        if hasattr(error, "__notes__"):  # which name a node: it failed as its graph started
            raise
        raise SaveError(f"{path}: this save is damaged: a part has the wrong form") from error
    return misfits


def _path_for(game: Game, slot: str | Path) -> Path:
    return path_of(game.settings.name, slot) if isinstance(slot, str) else Path(slot)


def _listing(path: Path, misfits: list[str]) -> str:
    more = [f"…and {len(misfits) - _LISTED:,} more."] * (len(misfits) > _LISTED)
    return "\n  ".join([f"{path}: this save no longer fits the game:", *misfits[:_LISTED], *more])


def _keep_input(game: Game, snapshot: dict[str, Any]) -> None:
    """What is held stays held, or the key that loads would count as pressed again."""
    present, shift = game.input._door.snapshot(), snapshot["clock"][0] - game.clock.tick
    actions, pointer = present["actions"], present["pointer"]
    actions["since"] = {name: tick + shift for name, tick in actions["since"].items()}
    actions |= {"presses": [], "listened_at": None, "is_settled": False}
    pointer |= {"hovered": "", "grabs": {}, "dropped": None, **snapshot["input"].get("pointer", {})}
    snapshot["input"] = present
