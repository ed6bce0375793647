"""The lengths and markers of the files that a game plays, each read once."""

import logging
from collections.abc import Callable
from pathlib import Path

from ..assets.following import Following
from ..errors import WireworkError
from ..node_packs import asset_path
from .lengths import Facts, facts_of
from .playbacks import Marker, Sound

_SILENCE = Facts(0.0)
_latest_facts = Following(facts_of, most=4096)
_told: set[str] = set()  # a reload makes several games, and a fault is told once


def facts_or_silence(path: Callable[[], Path]) -> Facts:
    """A file that can't be found or read is named in the log, and has no length."""
    try:
        return _latest_facts(path())
    except WireworkError as error:
        if (message := str(error).rstrip(".")) not in _told:
            _told.add(message)
            logging.getLogger("wirework").warning("%s. The game goes on without it", message)
        return _SILENCE


class Shelf:
    """One world's, which sees no later change to a file: a reload makes another."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._facts: dict[str, Facts] = {}

    def facts(self, file: str) -> Facts:
        """Of the file alone."""
        if (facts := self._facts.get(file)) is None:
            facts = facts_or_silence(lambda: asset_path(self._folder, file))
            within = tuple(each for each in facts.markers if each.seconds <= facts.length)
            facts = self._facts[file] = facts._replace(markers=within)
        return facts

    def facts_anew(self, file: str) -> Facts:
        """Likewise, but one that couldn't be read is tried again."""
        if (facts := self.facts(file)).length:
            return facts
        del self._facts[file]
        return self.facts(file)

    def markers(self, sound: Sound, length: float) -> tuple[Marker, ...]:
        """All that a sound can pass, in order."""
        own = () if sound.is_key else self.facts(sound.file).markers
        if own and own[-1].seconds > length:  # a loop that goes round early
            own = tuple(each for each in own if each.seconds <= length)
        if not sound.markers:
            return own
        return tuple(sorted({*own, *(each for each in sound.markers if each.seconds <= length)}))
