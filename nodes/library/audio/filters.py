"""Second-order filters, with the responses of the Audio EQ Cookbook. Any can be swept."""

from dataclasses import dataclass, field
from typing import Annotated

from ....runtime.audio.mixing.filtering import Filtering, warped
from ...audio import Ramped, Signal, amplitude, audio_node
from ...ports import Range, Unit

FLAT = 0.7071  # the highest `q` that makes no bump

Hertz = Annotated[Ramped, Range(10, 22_000), Unit("Hz")]
Resonance = Annotated[Ramped, Range(0.1, 40), "Above 0.7071 it rings at its frequency."]
Narrowness = Annotated[Ramped, Range(0.1, 40), "Its frequency over its width."]
Boost = Annotated[Ramped, Range(-48, 24), Unit("dB")]


@dataclass
class _Filter:
    filter: Filtering = field(default_factory=Filtering)


@audio_node("audio.low_pass")
class LowPass(_Filter):
    """Muffles: takes 12 dB an octave from what lies above a frequency."""

    def __call__(self, audio: Signal, frequency: Hertz = 1000.0, q: Resonance = FLAT) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        return self.filter(audio, warped(frequency), 1 / q, whole=0, band=0, low=1)


@audio_node("audio.high_pass")
class HighPass(_Filter):
    """Thins: takes 12 dB an octave from what lies below a frequency."""

    def __call__(self, audio: Signal, frequency: Hertz = 200.0, q: Resonance = FLAT) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        return self.filter(audio, warped(frequency), 1 / q, whole=1, band=-1 / q, low=-1)


@audio_node("audio.band_pass")
class BandPass(_Filter):
    """Keeps a band round a frequency, as a radio does."""

    def __call__(self, audio: Signal, frequency: Hertz = 1000.0, q: Narrowness = 1.0) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        return self.filter(audio, warped(frequency), 1 / q, whole=0, band=1 / q, low=0)


@audio_node("audio.low_shelf")
class LowShelf(_Filter):
    """Boosts or cuts the bass. Half of the change is at its frequency."""

    def __call__(self, audio: Signal, frequency: Hertz = 200.0, decibels: Boost = 0.0) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        half = amplitude(decibels / 2)
        corner = warped(frequency) / half**0.5
        return self.filter(audio, corner, 1 / FLAT, 1, (half - 1) / FLAT, half**2 - 1)


@audio_node("audio.high_shelf")
class HighShelf(_Filter):
    """Boosts or cuts the treble. Half of the change is at its frequency."""

    def __call__(self, audio: Signal, frequency: Hertz = 4000.0, decibels: Boost = 0.0) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        half = amplitude(decibels / 2)
        corner = warped(frequency) * half**0.5
        return self.filter(audio, corner, 1 / FLAT, half**2, (1 - half) * half / FLAT, 1 - half**2)


@audio_node("audio.peak")
class Peak(_Filter):
    """Boosts or cuts a band round a frequency."""

    def __call__(
        self, audio: Signal, frequency: Hertz = 1000.0, decibels: Boost = 0.0, q: Narrowness = 1.0
    ) -> Signal:
        if self.filter.is_resting(audio):
            return audio
        half = amplitude(decibels / 2)
        damping = 1 / (q * half)
        return self.filter(audio, warped(frequency), damping, 1, damping * (half**2 - 1), 0)
