"""All that a game learns of a spoken line. It is a job's result, so a recording keeps it."""

import logging
import threading
from dataclasses import dataclass, field
from pathlib import Path

from .scripts import Script, SpeechError
from .visemes import Cue, guessed

_LETTER = 0.07  # seconds, as a voice reads at a speed of 1
_REST = 0.5  # after a line with no sound, so that a short subtitle can be read

_told: set[str] = set()


@dataclass
class Timing:
    """With no `key` it has no sound, and its length and its cues are guesses."""

    key: str = ""
    length: float = 0.0
    cues: list[Cue] = field(default_factory=list)
    error: str = ""


def timing_of(script: Script, folder: Path, cancelled: threading.Event) -> Timing:
    """It may take seconds, and doesn't raise."""
    if not script.words:
        return Timing()
    from .store import take_for

    try:
        key, take = take_for(script, folder, cancelled)
    except SpeechError as error:
        return silent(script, str(error))
    except Exception as error:  # noqa: BLE001  A job that raised would be started again for ever
        return silent(script, f"the voice {script.voice!r} has failed: {error!r}")
    return Timing(key, take.length, take.cues)


def silent(script: Script, error: str = "") -> Timing:
    """It lasts about as long as it would take to say."""
    cues = guessed(script.words, _LETTER / script.speed)
    return Timing("", cues[-1][0] + _REST if script.words else 0.0, cues, error)


def tell_once(message: str) -> None:
    """Logs a fault, unless this process has."""
    if message not in _told:
        _told.add(message)
        logging.getLogger("wirework").warning("%s", message[0].upper() + message[1:])
