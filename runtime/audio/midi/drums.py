"""The built-in drum kit: General MIDI's keys, each made of a few tones and a band of noise."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DECAYS = 6.0  # after which a sound is taken to be over, at -52 dB


class Drum(NamedTuple):
    """Frequencies are in Hz, and each decay is the seconds in which a part falls to 1/e."""

    tones: tuple[float, ...] = ()
    tone_decay: float = 0.0
    drop: float = 0.0  # the share by which its tones start sharp
    band: tuple[float, float] = 1000, 4000
    noise: float = 0.08  # its level, where the first tone has 1
    noise_decay: float = 0.006
    level: float = 1.0
    pan: float = 0.5

    @property
    def seconds(self) -> float:
        """How long it sounds."""
        return DECAYS * max(self.tone_decay, self.noise_decay)


def _skin(pitch: float, decay: float, pan: float) -> Drum:
    return Drum((pitch, pitch * 1.59), decay, 0.35, level=1.3, pan=pan)


def _hiss(low: float, decay: float, level: float, pan: float) -> Drum:
    return Drum(band=(low, 13_000), noise=1, noise_decay=decay, level=level, pan=pan)


def _struck(pitch: float, ratio: float, decay: float, pan: float) -> Drum:
    return Drum((pitch, pitch * ratio), decay, level=0.6, pan=pan)


_RIDE = Drum((3150, 4470, 5830), 0.25, 0, (5000, 13_000), 1.4, 0.3, 0.12, 0.35)
KIT = {
    35: Drum((48,), 0.11, 2.0, level=2.6),  # kicks
    36: Drum((55,), 0.09, 2.2, noise=0.12, level=2.6),
    37: Drum((480, 1650), 0.012, noise=0.4, level=0.9),  # side stick
    38: Drum((185, 330), 0.045, 0.3, (1200, 8000), 0.55, 0.06, 1.2),  # snare
    39: Drum(band=(900, 2800), noise=1, noise_decay=0.04, level=0.65, pan=0.45),  # clap
    40: Drum((220, 390), 0.035, 0.4, (1600, 9000), 0.6, 0.055, 1.2),  # electric snare
    **{key: _skin(78 * 1.17**n, 0.14, 0.3 + 0.08 * n) for n, key in enumerate((41, 43, 45, 47))},
    48: _skin(146, 0.12, 0.62),  # the high toms
    50: _skin(171, 0.11, 0.7),
    42: _hiss(7000, 0.02, 0.3, 0.65),  # hi-hats: closed, by the pedal and open
    44: _hiss(6000, 0.028, 0.22, 0.65),
    46: _hiss(6500, 0.16, 0.26, 0.65),
    49: _hiss(3500, 0.33, 0.35, 0.65),  # crash, Chinese and splash cymbals
    52: _hiss(2000, 0.26, 0.32, 0.35),
    55: _hiss(5000, 0.18, 0.3, 0.42),
    57: _hiss(3000, 0.33, 0.35, 0.35),
    51: _RIDE,
    53: _RIDE._replace(tones=(2350, 3420, 5100), noise=0.3, level=0.25),
    59: _RIDE._replace(tones=(2900, 4210, 5570)),
    54: Drum((5400, 7900), 0.05, 0, (6000, 13_000), 1.3, 0.05, 0.2, 0.58),  # tambourine
    56: _struck(560, 1.48, 0.06, 0.65),  # cowbell
    58: Drum(band=(2000, 4000), noise=1, noise_decay=0.16, level=0.2, pan=0.25),  # vibraslap
    60: _skin(400, 0.035, 0.75),  # bongos, congas and timbales
    61: _skin(300, 0.045, 0.75),
    62: _skin(330, 0.02, 0.32),
    63: _skin(290, 0.06, 0.32),
    64: _skin(205, 0.07, 0.35),
    65: _skin(370, 0.08, 0.65),
    66: _skin(260, 0.09, 0.65),
    67: _struck(900, 2.6, 0.07, 0.25),  # agogos
    68: _struck(670, 2.6, 0.08, 0.25),
    **dict.fromkeys((69, 70, 82), _hiss(5500, 0.025, 0.22, 0.25)),  # shakers
    71: Drum((2400,), 0.04, level=0.3, pan=0.75),  # whistles
    72: Drum((2000,), 0.14, level=0.3, pan=0.75),
    73: Drum(band=(1800, 4500), noise=1, noise_decay=0.025, level=0.3, pan=0.72),  # guiros
    74: Drum(band=(1800, 4500), noise=1, noise_decay=0.08, level=0.3, pan=0.72),
    75: _struck(2450, 2.1, 0.016, 0.65),  # claves and wood blocks
    76: _struck(1100, 2.3, 0.016, 0.75),
    77: _struck(800, 2.3, 0.02, 0.75),
    78: Drum((640,), 0.05, -0.3, level=0.6, pan=0.35),  # cuicas
    79: Drum((360,), 0.08, 0.5, level=0.6, pan=0.35),
    80: Drum((4200, 6900, 9300), 0.03, level=0.2, pan=0.2),  # triangles
    81: Drum((4200, 6900, 9300), 0.3, level=0.2, pan=0.2),
}
# The keys of one instrument, each of which stops the others.
CHOKES = {
    key: keys for keys in [(42, 44, 46), (71, 72), (73, 74), (78, 79), (80, 81)] for key in keys
}


@functools.lru_cache(maxsize=128)
def stroke(key: int, rate: int) -> NDArray[np.float32]:
    """The whole sound of one of `KIT`, which is the same each time."""
    drum = KIT[key]
    time = np.arange(round(drum.seconds * rate)) / rate
    size = 1 << len(time).bit_length()
    hertz, (low, high) = np.fft.rfftfreq(size, 1 / rate) + 1, drum.band
    band = 1 / np.hypot(1, (low / hertz) ** 3) / np.hypot(1, (hertz / high) ** 3)
    noise = np.fft.irfft(band * np.exp(2j * np.pi * np.random.default_rng(key).random(len(band))))
    sound = noise[: len(time)] * (drum.noise / noise.std()) * np.exp(-time / drum.noise_decay)
    swept = time + drum.drop * 0.02 * (1 - np.exp(-time / 0.02))
    for number, tone in enumerate(drum.tones):
        if tone * (1 + max(drum.drop, 0)) < rate / 2:
            sound += np.sin(2 * np.pi * tone * swept) * np.exp(-time / drum.tone_decay) / 2**number
    edges = np.minimum(np.minimum(time / 0.0005, (drum.seconds - time) / 0.01), 1)
    return (sound * edges * drum.level).astype(np.float32)
