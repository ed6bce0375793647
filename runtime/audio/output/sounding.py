"""Sound for a game that is played in real time. One that has none starts and imports no more."""

import contextlib
import logging
import os
import sys
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from ...game import Game
    from .on_thread import ThreadSpeaker
    from .speaker import Speaker

VARIABLE = "WIREWORK_SOUND"  # `off` mutes, and `null` mixes for a device that only keeps time
START_SECONDS = 5.0  # that a game's first tick may wait for its sound
MAX_RESTARTS = 3
# Sound takes 65 to 95 ms to be heard, and a picture is a tick behind already.
PICTURE_DELAY = 0.06
_LOG = logging.getLogger("wirework")


class Sounding:
    """Follows whichever game it is given, so it lasts through reloads.

    Attributes:
        speaker: None until a game has had any use for one.
    """

    def __init__(self, game: "Game", *, is_muted: bool = False) -> None:
        self.speaker: Speaker | ThreadSpeaker | None = None
        self._device = "off" if is_muted else os.environ.get(VARIABLE, "default")
        self._last: object = None  # the tick that was last sent
        self._restarts = 0
        self._sounds: Any = None  # the system of the game that it last followed
        if self._device != "off" and _has_sound(game):
            self._start(game)  # now, so that its first sound is not missed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self) -> None:
        """Until it is ready."""
        if self.speaker:
            self.speaker.wait(START_SECONDS)

    def follow(self, game: "Game") -> None:
        """Call it after each frame's ticks, and before its picture."""
        if self.speaker is None:
            if self._device != "off" and _has_sound(game):
                self._start(game)
        elif self.speaker.has_ended:
            self._replace(self.speaker)
        elif self.speaker.has_device and (moment := (id(game), game.clock.tick)) != self._last:
            self._last = moment
            self.speaker.play(game.soundscape())
        self._sounds = game.world._systems.loaded.get("sounds")
        self._delay_pictures(PICTURE_DELAY if self.speaker and self.speaker.has_device else 0.0)

    def hold(self) -> None:
        """Goes quiet until it follows again."""
        self._delay_pictures(0.0)
        if self.speaker and self._last:
            self._last = None
            self.speaker.hold()

    def close(self) -> None:
        """Fades out."""
        self._delay_pictures(0.0)
        if self.speaker:
            self.speaker.close()

    def _delay_pictures(self, seconds: float) -> None:
        if self._sounds:
            self._sounds.picture_delay = seconds

    def _replace(self, ended: "Speaker | ThreadSpeaker") -> None:
        """The next frame starts another."""
        ended.close()
        self.speaker, self._restarts = None, self._restarts + 1
        if self._restarts > MAX_RESTARTS:
            self._device = "off"
        what = "The game goes on silently" if self._device == "off" else "It starts again"
        _LOG.warning("The mixing of the sound has ended unexpectedly. %s", what)

    def _start(self, game: "Game") -> None:
        from .speaker import Speaker

        # A frozen program's `sys.executable` would start the game again.
        if sys.executable and not getattr(sys, "frozen", False):
            with contextlib.suppress(OSError):
                self.speaker = Speaker(game.soundscape(), self._device)
        if self.speaker is None:
            from .on_thread import ThreadSpeaker

            self.speaker = ThreadSpeaker(game.soundscape(), self._device)


def _has_sound(game: "Game") -> bool:
    return game.settings.has_sound or "sounds" in game.world._systems.loaded
