"""Sound for a game that is played in real time. One that has none starts and imports no more."""

import os
import sys
from typing import TYPE_CHECKING, Self

from ... import packages

if TYPE_CHECKING:
    from ...game import Game
    from .speaker import Speaker

VARIABLE = "WIREWORK_SOUND"  # `off` mutes, and `null` mixes for a device that only keeps time
START_SECONDS = 5.0  # that a game's first tick may wait for its sound
_SOUNDING_NODES = tuple(
    f"wirework.nodes.library.{name}"
    for name in ("sound", "speech", "video", "scene_sound", "scene_video", "ui.video")
)


class Sounding:
    """Follows whichever game it is given, so it lasts through reloads.

    Attributes:
        speaker: None until a game has had any use for one.
    """

    def __init__(self, game: "Game", *, is_muted: bool = False) -> None:
        self.speaker: Speaker | None = None
        self._device = "off" if is_muted else os.environ.get(VARIABLE, "default")
        self._last: object = None  # the tick that was last sent
        if self._device != "off" and _may_sound(game):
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
        elif self.speaker.has_device and (moment := (id(game), game.clock.tick)) != self._last:
            self._last = moment
            self.speaker.play(game.soundscape())

    def hold(self) -> None:
        """Goes quiet until it follows again."""
        if self.speaker and self._last:
            self._last = None
            self.speaker.hold()

    def close(self) -> None:
        """Fades out."""
        if self.speaker:
            self.speaker.close()

    def _start(self, game: "Game") -> None:
        from .speaker import Speaker

        self.speaker = Speaker(game.soundscape(), self._device)


def _has_sound(game: "Game") -> bool:
    return "sounds" in game.world._systems.loaded or game.settings.mixer is not None


def _may_sound(game: "Game") -> bool:
    """Also if the generated code that it has loaded so far has a node that makes any."""
    build = game.settings.scene.__module__.partition(".")[0]
    used = (
        each for name in packages._modules_of(build) for each in vars(sys.modules[name]).values()
    )
    homes = (getattr(each, "__module__", None) or getattr(each, "__name__", "") for each in used)
    return _has_sound(game) or any(str(home).startswith(_SOUNDING_NODES) for home in homes)
