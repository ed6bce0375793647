"""Going from level to level, and ending the game. With no game, these do nothing."""

from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from ...runtime.events import LEVEL_NEWS
from .. import Context, Refers, Unit, action, node

if TYPE_CHECKING:
    from ...runtime.levels import Levels

Level = Annotated[str, Refers("level"), "A scene's path."]
AnyLevel = Annotated[str, Refers("level"), "A scene's path. Empty means the one that is next."]
Ending = Literal["then", "failed"] | None


def _levels_of(context: Context) -> "Levels | None":
    return getattr(context.world, "levels", None)  # only a game has them


@action("level.load")
def load(context: Context, level: Level) -> None:
    """Has a level load while this one plays on. The game changes to it when it is ready."""
    if levels := _levels_of(context):
        levels.request(level, switch=True)


@action("level.preload")
def preload(context: Context, level: Level) -> None:
    """Has a level load and be kept ready, so that a later `level.load` takes one tick."""
    if levels := _levels_of(context):
        levels.request(level, switch=False)


@action("level.restart")
def restart(context: Context) -> None:
    """Has this level load afresh. The game's variables keep their values."""
    if levels := _levels_of(context):
        levels.request(levels.state.current, switch=True)


@action("level.wait", outputs=["error"], failures=["failed"])
class Wait:
    """Waits for a load to end. For the next level, it goes on just before `level.end`."""

    error: Annotated[str, "Why it last failed."] = ""
    awaited: str = ""

    def start(self, context: Context, level: AnyLevel = "") -> Ending:
        self.awaited = levels.name_of(level) if (levels := _levels_of(context)) else level
        return self.tick(context)

    def tick(self, context: Context) -> Ending:
        levels = _levels_of(context)
        if levels is None or (share := levels.state.progress.get(self.awaited)) is None:
            self.error = (levels and levels.state.errors.get(self.awaited)) or "it isn't loading"
            return "failed"
        if share == 1:
            return "then"
        context.sleep(event=LEVEL_NEWS)
        return None


@action("level.unload")
def unload(context: Context, level: AnyLevel = "") -> None:
    """Stops a load, or frees a level that was kept ready. The game no longer goes there."""
    if levels := _levels_of(context):
        levels.unload(level)


@action("level.quit")
def quit_game(context: Context) -> None:
    """Ends the game, after a last tick in which graphs hear `level.end`."""
    if levels := _levels_of(context):
        levels.state.quits = True


@node("level.progress")
def progress(context: Context, level: AnyLevel = "") -> float:
    """How much of a level is loaded, from 0 to 1. It is 0 if nothing has asked for it."""
    return levels.progress(level) if (levels := _levels_of(context)) else 0.0


class CurrentLevel(NamedTuple):
    """Levels are named by their scenes' paths, from the project."""

    level: str = ""
    previous: Annotated[str, "The one before it. It is empty in the game's first."] = ""
    next: Annotated[str, "The one that the game is changing to, if any."] = ""
    seconds: Annotated[float, Unit("s"), "Since it started."] = 0.0


@node("level.current")
def current(context: Context) -> CurrentLevel:
    """The level that is playing."""
    if (levels := _levels_of(context)) is None:
        return CurrentLevel(seconds=context.time)
    state = levels.state
    seconds = (levels._game.world_clock.tick - state.since) * context.dt
    return CurrentLevel(state.current, state.previous, state.destination or "", seconds)
