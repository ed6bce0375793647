"""Which slots hold a save, for graphs that may ask at every tick."""

import time
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from . import slots

if TYPE_CHECKING:
    from ..game import Game

FRESH_SECONDS = 2.0  # after which it looks again, in case another program has changed the folder


class _Listing(NamedTuple):
    tick: int
    changes: int
    dates: dict[str, str]


_listings: "WeakKeyDictionary[Game, _Listing]" = WeakKeyDictionary()


def dates_of(game: "Game") -> dict[str, str]:
    """The local date and time of each slot's save, the newest first."""
    known, clock = _listings.get(game), game.clock
    is_fresh = known and abs(clock.tick - known.tick) < clock.ticks(FRESH_SECONDS)
    if not (known and is_fresh and known.changes == slots.changes):
        dates = {
            slot: time.strftime("%Y-%m-%d %H:%M", time.localtime(max(seconds, 0)))
            for slot, seconds in slots.times_of(game.settings.name).items()
        }
        known = _listings[game] = _Listing(clock.tick, slots.changes, dates)
    return known.dates
