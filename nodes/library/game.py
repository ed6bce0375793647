"""Saving and loading the game, in named slots. With no game, these fail."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from ...runtime.events import answer_to
from ...runtime.tape import ask
from .. import Context, action, node
from ..reaching import game_of

if TYPE_CHECKING:
    from ...runtime import Game

Slot = Annotated[str, "The save's name: any short text."]
Why = Annotated[str, "Why it last failed."]
Saving = Literal["then", "loaded", "failed"] | None
Loading = Literal["failed"] | None
Deleting = Literal["then", "failed"] | None

_PATIENCE = 3  # ticks, by which every answer has come, unless a hot reload has lost the request


@dataclass(frozen=True)
class SavedSlot:
    """A slot that holds a save, and when that was made."""

    slot: str = ""
    date: str = ""


class Saves(NamedTuple):
    saves: list[SavedSlot]
    slots: Annotated[list[str], "Their names alone."]
    newest: Annotated[str, "For a Continue button. Empty if there is none."]


def _request(context: Context, deed: str, slot: str) -> str | None:
    """Asks for something to be done when the tick is over. Gives an error if it can't be."""
    if (game := game_of(context)) is None:
        return "only a game has saves"
    if (deed, slot) not in game._requests[-1:]:
        game._requests.append((deed, slot))
    context.sleep(until=context.tick + _PATIENCE, event=answer_to(deed, slot))
    return None


def _answer(context: Context, deed: str, slot: str) -> str | None:
    """The error, which is empty if all went well, or None while it waits."""
    if (event := context.event) and event.name == answer_to(deed, slot):
        return event.payload.get("error", "")
    return _request(context, deed, slot)


@action("game.save", outputs=["error"], failures=["failed"])
class Save:
    """Saves the game as this tick leaves it. In a game that loads the save, it ends by `loaded`."""

    error: Why = ""
    slot: str = ""

    def start(self, context: Context, slot: Slot = "quick") -> Saving:
        self.slot, self.error = slot, _request(context, "save", slot) or ""
        return "failed" if self.error else None

    def tick(self, context: Context) -> Saving:
        if (error := _answer(context, "save", self.slot)) is None:
            return None
        self.error = error
        is_loaded = context.event and context.event.payload.get("loaded")
        return "failed" if error else "loaded" if is_loaded else "then"


@action("game.load", outputs=["error"], failures=["failed"])
class Load:
    """Puts a saved game in this one's place when the tick is over. Graphs hear `game.loaded`."""

    error: Why = ""
    slot: str = ""
    deed: str = ""

    def start(
        self,
        context: Context,
        slot: Slot = "quick",
        partial: Annotated[bool, "Load what fits of a save that doesn't fit as a whole."] = False,
    ) -> Loading:
        self.slot, self.deed = slot, "load_partial" if partial else "load"
        self.error = _request(context, self.deed, slot) or ""
        return "failed" if self.error else None

    def tick(self, context: Context) -> Loading:
        self.error = _answer(context, self.deed, self.slot) or ""
        return "failed" if self.error else None


@action("game.delete_save", outputs=["error"], failures=["failed"])
class Delete:
    """Empties a slot, whether or not it holds a save."""

    error: Why = ""
    slot: str = ""

    def start(self, context: Context, slot: Slot = "quick") -> Deleting:
        self.slot, self.error = slot, _request(context, "delete", slot) or ""
        return "failed" if self.error else None

    def tick(self, context: Context) -> Deleting:
        if (error := _answer(context, "delete", self.slot)) is None:
            return None
        self.error = error
        return "failed" if error else "then"


@node("game.has_save")
def has_save(context: Context, slot: Slot = "quick") -> bool:
    """Whether a slot holds a save."""
    if (game := game_of(context)) is None:
        return False
    return ask(context, f"has_save {slot}", lambda: bool(_date_of(game, slot)))


@node("game.save_date")
def save_date(context: Context, slot: Slot = "quick") -> str:
    """When a slot was saved, in local time, as `2031-05-17 21:04`. Empty if it holds no save."""
    if (game := game_of(context)) is None:
        return ""
    return ask(context, f"save_date {slot}", lambda: _date_of(game, slot))


@node("game.saves")
def saves(context: Context) -> Saves:
    """The slots that hold a save, the newest first."""
    from ...runtime.saves.listing import dates_of

    game = game_of(context)
    listed = ask(context, "saves", lambda: [*dates_of(game).items()]) if game else []
    found = [SavedSlot(*each) for each in listed]
    return Saves(found, [each.slot for each in found], found[0].slot if found else "")


def _date_of(game: "Game", slot: str) -> str:
    from ...runtime.saves.listing import dates_of
    from ...runtime.saves.slots import name_of

    return dates_of(game).get(name_of(slot), "")
