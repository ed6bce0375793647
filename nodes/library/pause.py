"""Pausing the game's world. With no game, nothing is ever paused."""

from .. import Context, action, node
from ..reaching import game_of


@action("game.pause")
def pause(context: Context) -> None:
    """Stops the world when this tick is over. Only graphs with `while_paused = true` go on."""
    if game := game_of(context):
        game._pause.is_asked = True


@action("game.resume")
def resume(context: Context) -> None:
    """Undoes `game.pause`. The world goes on, unless a `game.hold_pause` is running."""
    if game := game_of(context):
        game._pause.is_asked = False


@node("game.is_paused")
def is_paused(context: Context) -> bool:
    """Whether the world is stopped, or will be when this tick is over."""
    return bool((game := game_of(context)) and game.is_paused)


@action("game.hold_pause")
class HoldPause:
    """Keeps the world stopped for as long as it runs: from a state's entry, until that is left."""

    held_at: int = 0

    def start(self, context: Context) -> None:
        self._hold(context, is_new=True)

    def tick(self, context: Context) -> None:
        if self.held_at != context.tick:
            self._hold(context, is_new=False)

    def cancel(self, context: Context) -> None:
        if game := game_of(context):
            game._pause.let_go(self.held_at)

    def _hold(self, context: Context, *, is_new: bool) -> None:
        if (game := game_of(context)) is None:
            return
        if context._clock is not game.clock:
            raise RuntimeError(
                "this graph would stop with the world, and so never let go. Put `while_paused = "
                "true` at the top of the graph that is attached to the object"
            )
        self.held_at = context.tick
        game._pause.hold(is_new=is_new)
