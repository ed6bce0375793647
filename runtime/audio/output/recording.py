"""Renders a game's sound tick by tick, with no device and no thread, so a run repeats."""

import wave
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..mixing import Mixing
from ..mixing.blocks import RATE, Samples
from ..soundscape import Soundscape
from ..voices.tables import LONGEST_BLOCK
from ..voices.voices import Voices

if TYPE_CHECKING:
    from ...game import Game

MAX_WAV_SECONDS = 6 * 3600  # a WAV holds 4 GiB


class Recording:
    """One run's voices and mixer, which go on from each stretch of sound to the next."""

    def __init__(self) -> None:
        self.voices, self.mixing = Voices(), Mixing()
        self._time: float | None = None

    def hear(self, scape: Soundscape, seconds: float) -> Samples:
        """The last so many seconds before a soundscape."""
        begins = scape.time - seconds
        if self._time is not None and abs(begins - self._time) > 1e-6:
            self.voices.cut()
        self._time = scape.time
        self.mixing.follow(scape)
        first = round(begins * RATE)
        mix = np.empty((round(scape.time * RATE) - first, 2), np.float32)
        blocks = -(-len(mix) // LONGEST_BLOCK)
        for block in range(blocks):
            start, end = len(mix) * block // blocks, len(mix) * (block + 1) // blocks
            buses = self.voices.render(scape, (first + start) / RATE, end - start)
            mix[start:end] = self.mixing.mix(end - start, buses)
        return mix

    def hear_tick(self, game: "Game") -> Samples:
        """The tick that a game has just run."""
        return self.hear(game.soundscape(), 1 / game.clock.rate)

    def listen(self, game: "Game", seconds: float) -> Samples:
        """See `Game.listen`."""
        ticks = [np.zeros((0, 2), np.float32)]
        for _ in range(game.clock.whole_ticks(seconds)):
            if game.finished:
                break
            game.step()
            ticks.append(self.hear_tick(game))
        return np.concatenate(ticks)


def write_wav(game: "Game", ticks: Iterable[object], path: Path) -> None:
    """Runs a tick for each item, and writes its sound in 16 bits, as it goes."""
    recording = Recording()
    with path.open("wb") as file, wave.open(file, "wb") as wav:
        wav.setparams((2, 2, RATE, 0, "NONE", ""))
        for _ in ticks:
            if game.finished:
                break
            game.step()
            wav.writeframesraw(
                np.rint(recording.hear_tick(game) * 32767).astype(np.int16).tobytes()
            )
