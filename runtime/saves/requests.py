"""Does what the `game` nodes have asked for, once their tick is over."""

import functools
import logging

from ..errors import SnapshotError
from ..events import Event, answer_to
from ..game import Game
from . import contents, slots


def serve(game: Game) -> None:
    """In the order of asking, up to a load. A replay gets the answers, and touches no file."""
    requests, game._requests = game._requests, []
    for deed, slot in requests:
        do = functools.partial(_error_of, game, deed, slot)
        error = game._tape.ask(f"{deed} {slot}", do) if game._tape else do()
        if not error and deed.startswith("load"):
            return  # whoever asked for the rest is gone
        game._pending.append(Event(answer_to(deed, slot), payload={"error": error}))


def _error_of(game: Game, deed: str, slot: str) -> str:
    log = logging.getLogger("wirework")
    try:
        if deed == "save":
            contents.save(game, slot, Event(answer_to(deed, slot), payload={"loaded": True}))
        elif deed == "delete":
            slots.delete(game.settings.name, slot)
        else:
            for misfit in game.load(slot, partial=deed == "load_partial"):
                log.warning("The save %r: %s", slot, misfit)
    except SnapshotError as error:
        log.warning("%s", error)
        return str(error)
    return ""
