"""What an audition sends to a bus: a test signal, or a file that loops."""

import functools

import numpy as np

from ....runtime.audio.mixing import RATE, Block, Ramp, Samples
from ....runtime.audio.mixing.levels import amplitude
from ....runtime.audio.mixing.playheads import Playhead
from .scales import HIGHEST, LOWEST, PINK, PULSES, SILENCE, SINE, SWEEP, WHITE

SWEEP_SECONDS = 8.0
_PULSE_PERIOD, _PULSE_SECONDS, _PULSE_SLOPE = 2.0, 0.6, 0.005
_NOISE_FRAMES = 1 << 18


class Feed:
    """Before its gain, a tone peaks at full scale, and noise has the RMS of that tone."""

    def __init__(self, sound: str) -> None:
        self.sound = sound
        self._frames, self._turns = 0, 0.0
        self._gain, self._playhead = Ramp(), Playhead()
        self._gain(Block(1), 0.0)  # so that it fades in

    def __call__(self, block: Block, decibels: float, hertz: float) -> Samples:
        frames = self._frames + np.arange(block.frames)
        self._frames += block.frames
        if self.sound in (SILENCE, ""):
            return block.silence
        if self.sound in (PINK, WHITE):
            audio = _noise(self.sound)[frames % _NOISE_FRAMES]
        elif self.sound in (SINE, PULSES, SWEEP):
            audio = self._tone(frames / RATE, hertz)[:, None]
        else:
            audio = self._playhead(block, self.sound, 1.0, True, True)
        return block.signal(audio * self._gain(block, amplitude(decibels)))

    def _tone(self, seconds: np.ndarray, hertz: float) -> np.ndarray:
        pitch, period, length = np.full(len(seconds), hertz), _PULSE_PERIOD, _PULSE_SECONDS
        if self.sound == SWEEP:
            period = length = SWEEP_SECONDS
            pitch = LOWEST * (HIGHEST / LOWEST) ** (seconds / period % 1)
        turns = self._turns + np.cumsum(pitch / RATE)
        self._turns, tone = float(turns[-1] % 1), np.sin(2 * np.pi * turns)
        if self.sound == SINE:
            return tone
        within = seconds % period
        return tone * (np.minimum(within, length - within) / _PULSE_SLOPE).clip(0, 1)


@functools.cache
def _noise(color: str) -> Samples:
    """Made from its spectrum, so it loops with no seam."""
    hertz = np.fft.rfftfreq(_NOISE_FRAMES, 1 / RATE)[:, None]
    sizes = (hertz >= LOWEST) / np.maximum(hertz, 1) ** (0.5 * (color == PINK))
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (len(hertz), 2))
    noise = np.fft.irfft(sizes * np.exp(1j * angles), axis=0)
    return (noise * (0.5**0.5 / noise.std())).astype(np.float32)
