"""What turns sound down by how loud it is, or by how loud another is."""

import math
from dataclasses import field
from typing import Annotated

import numpy as np

from ....runtime.audio.mixing.blocks import left_of
from ....runtime.audio.mixing.envelopes import Gate, Smoothing
from ....runtime.audio.mixing.levels import OFF, Limiting, peak_decibels, released
from ...audio import RATE, Ramped, Signal, amplitude, audio_node, is_silent
from ...ports import Range, Seconds, Setting, Unit

Level = Annotated[Ramped, Range(OFF, 0), Unit("dB")]
Recovery = Annotated[Seconds, "The time in which it gives back 10 dB."]


@audio_node("audio.duck")
class Duck:
    """Turns a sound down while another is heard, as music under speech."""

    gate: Gate = Gate()
    gain_reduction: float = 0.0  # decibels, for the studio's meters

    def __call__(
        self,
        audio: Signal,
        by: Annotated[Signal, "The side chain, which is not itself passed on."],
        depth: Annotated[Ramped, Range(0, -OFF), Unit("dB")] = 12.0,
        threshold: Annotated[Level, "How loud `by` must be."] = -40.0,
        attack: Annotated[Seconds, "The time to go all the way down."] = 0.05,
        hold: Annotated[Seconds, "How long it stays down after `by` has stopped."] = 0.2,
        release: Annotated[Seconds, "The time to come all the way back."] = 0.5,
    ) -> Signal:
        share = self.gate(by, amplitude(threshold), attack, hold, release)
        self.gain_reduction = 0.0 if share is None else float((depth * share)[-1, 0])
        return audio if share is None or is_silent(audio) else audio * amplitude(-depth * share)


@audio_node("audio.compressor")
class Compressor:
    """Evens out loud and soft: of each `ratio` decibels over the threshold, one is left."""

    reduction: float = 0.0
    smoothing: Smoothing = field(default_factory=Smoothing)

    @property
    def gain_reduction(self) -> float:
        """Decibels, for the studio's meters."""
        return self.smoothing.value

    def __call__(
        self,
        audio: Signal,
        threshold: Level = -18.0,
        ratio: Annotated[Ramped, Range(1, 100)] = 4.0,
        knee: Annotated[Ramped, Range(0, 40), Unit("dB"), "The width over which it sets in."] = 6.0,
        attack: Annotated[Seconds, "The time to make 63% of a reduction."] = 0.01,
        release: Recovery = 0.2,
        makeup: Annotated[Ramped, Range(0, 48), Unit("dB"), "A gain afterwards."] = 0.0,
        by: Annotated[Signal | None, "A side chain to listen to in place of `audio`."] = None,
    ) -> Signal:
        by = audio if by is None else by
        if is_silent(by) and not (self.reduction or self.smoothing.value):
            return audio if is_silent(audio) else audio * amplitude(makeup)
        knee = left_of(knee) + 1e-9
        over = peak_decibels(by) - left_of(threshold) + knee / 2
        within = np.clip(over, 0, knee)
        wanted = (within**2 / (2 * knee) + np.maximum(over - knee, 0)) * (1 - 1 / left_of(ratio))
        held = released(wanted, self.reduction, release)
        self.reduction = float(held[-1, 0])
        rate = -math.expm1(-1 / max(attack * RATE, 1e-3))
        return audio * amplitude(makeup - self.smoothing(held, rate))


@audio_node("audio.limiter")
class Limiter:
    """Keeps every peak under a ceiling, so that nothing clips. It belongs at the end of a mixer."""

    limiting: Limiting = Limiting()

    @property
    def gain_reduction(self) -> float:
        """Decibels, for the studio's meters."""
        return self.limiting.reduction

    def __call__(
        self,
        audio: Signal,
        ceiling: Level = -0.3,
        release: Recovery = 0.2,
        look_ahead: Annotated[
            float,
            Setting,
            Range(0, 0.01),
            Unit("s"),
            "It delays the sound by this, to turn down smoothly before a peak.",
        ] = 0.002,
    ) -> Signal:
        if (ahead := round(look_ahead * RATE)) != self.limiting.ahead:
            self.limiting = Limiting(ahead)
        return self.limiting(audio, ceiling, release)
