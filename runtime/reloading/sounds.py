"""Keeps playbacks in step with the actions that an edit has added, changed or removed."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .. import Game
from ..audio.playbacks import MUSIC, NEVER, Playback, end_of

if TYPE_CHECKING:
    from ..audio.system import Sounds


def fit_sounds(new: Game, elsewhere: Iterable[Playback], added: Collection[str]) -> None:
    """`elsewhere` were begun in games that are thrown away. `added` graphs go on from there."""
    system: Sounds = new.world._systems["sounds"]
    awaited = frozenset[str]().union(*(each._listening() for each in new._schedule.in_order()))
    for ticket, serial in list(system.tickets.items()):
        if end_of(ticket) not in awaited:
            system.stop(serial)
    for each in elsewhere:
        is_awaited = each.ticket not in system.tickets and end_of(each.ticket) in awaited
        if is_awaited if each.ticket else each.player in added:
            if each.sound.name == MUSIC and each.stops == NEVER:
                for other in system.of(None, MUSIC):
                    system.stop(other.serial)
            system.count += 1
            system._add(replace(each, serial=system.count))
    if any(each.sound.is_video for each in system.playbacks.values()):
        from ..video.cues import drop_strays

        screens: Any = new.world._systems.loaded.get("screens")
        running = screens._running() if screens else ()
        drop_strays(system, (widget for each in running for widget in each.tree.ticking))
