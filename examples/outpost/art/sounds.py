"""Makes the outpost's sounds and music: `python art/sounds.py [FOLDER]`. By default, in sounds/."""

import sys
import wave
from pathlib import Path

import music
import numpy as np
from synthesis import RATE, Wave, chance, curve, noise, phase, ring, struck, swell, thump, times

# A man's first three formants, in Hz.
VOWELS = {
    "e": (600, 1800, 2550),
    "i": (380, 2150, 2800),
    "a": (760, 1200, 2550),
    "o": (520, 880, 2450),
}


def step(seed: int) -> Wave:
    """A heel and then a sole, on gritty ground."""
    heel = thump(0.2, 70 + 6 * seed, 0.025) + 0.6 * noise(seed, 0.2, 150, 800) * struck(0.2, 0.025)
    sole = struck(0.2, 0.03, 0.025 + 0.008 * seed, 0.012)
    return heel + 0.3 * noise(seed + 10, 0.2, 600, 2800) * sole


def splash() -> Wave:
    """A leg that wades."""
    wash = noise(20, 0.45, 400, 2600) * struck(0.45, 0.09, attack=0.03)
    return wash + 0.5 * bubbles(21, 0.45, 9, within=0.5)


def bubbles(seed: int, seconds: float, count: int, within: float) -> Wave:
    """Each is a short tone that rises. They begin within a share of the time."""
    total = np.zeros_like(clock := times(seconds))
    for when, size in chance(seed, 2 * count).reshape(-1, 2):
        at = when * seconds * within
        pitch = (450 + 900 * size) * (1 + 7 * np.clip(clock - at, 0, 0.1))
        total += np.sin(phase(pitch)) * struck(seconds, 0.02, at) * (1.2 - size)
    return total


def swing() -> Wave:
    """Air round a blade: bands of noise that peak one after another."""
    clock, bands = times(0.32), ((300, 0.07), (700, 0.1), (1500, 0.12), (800, 0.16), (400, 0.2))
    passes = [
        noise(30 + n, 0.32, pitch * 0.8, pitch * 1.2) * np.exp(-(((clock - at) / 0.04) ** 2))
        for n, (pitch, at) in enumerate(bands)
    ]
    return np.sum(passes, axis=0)


def hit(seed: int) -> Wave:
    """A blow on mail."""
    crack = noise(seed, 0.35, 500, 4000) * struck(0.35, 0.018, attack=0.0005)
    pitches = [each * (0.9 + 0.1 * seed) for each in (910, 1470, 2230, 3310)]
    return thump(0.35, 85, 0.055) + 0.4 * crack + 0.3 * ring(0.35, pitches, 0.07)


def fall() -> Wave:
    """Hips, then shoulders, and the rattle of what he carries."""
    dust = noise(40, 0.6, 150, 1100) * struck(0.6, 0.09)
    body = thump(0.6, 58, 0.07) + 0.7 * thump(0.6, 72, 0.06, 0.13)
    return body + 0.25 * dust + 0.12 * ring(0.6, [1130, 1790, 2610], 0.08, 0.17)


def knock() -> Wave:
    """A crate that is struck."""
    return ring(0.3, [170, 290, 465, 790], 0.05) + 0.3 * noise(45, 0.3, 400, 2500) * struck(
        0.3, 0.012
    )


def door_moves() -> Wave:
    """A ratchet, over the rumble of the leaf."""
    clicks = [ring(0.85, [410 + 9 * n, 930, 1620], 0.012, 0.02 + 0.075 * n) for n in range(9)]
    rumble = noise(50, 0.85, 60, 260) * curve(0.85, (0, 0), (0.1, 1), (0.55, 0.8), (0.83, 0))
    return 0.6 * np.sum(clicks, axis=0) + 0.3 * rumble


def door_shuts() -> Wave:
    """Oak on stone."""
    return thump(0.5, 52, 0.09) + 0.7 * ring(0.5, [135, 225, 390, 610], 0.07)


def shout(vowels: str, pitch: float) -> Wave:
    """A breath, and a strained voice that glides from one vowel to another: "Hey!" or "Hoa!"."""
    seconds = 0.6
    tune = curve(seconds, (0, 0.8), (0.08, 0.9), (0.18, 1.15), (0.36, 1.08), (0.58, 0.72))
    hertz = pitch * tune * (1 + 0.012 * noise(60, seconds, 8, 60))
    first, last = (VOWELS[each] for each in vowels)
    formants = [curve(seconds, (0.2, a), (0.46, b)) for a, b in zip(first, last, strict=True)]
    voice, turn = np.zeros_like(hertz), phase(hertz)
    for number in range(1, 24):
        gain = np.full_like(hertz, 1 / number**0.8)
        for formant, width in zip(formants, (130, 150, 220), strict=True):
            share = number * hertz / formant
            gain /= np.hypot(1 - share**2, share * width / formant)
        voice += gain * np.sin(number * turn)
    voice *= curve(seconds, (0.05, 0), (0.11, 1), (0.36, 0.9), (0.57, 0)) / voice.std()
    breath = curve(seconds, (0, 0), (0.05, 1), (0.13, 0.35), (0.4, 0.25), (0.58, 0))
    return voice + 0.22 * noise(61, seconds, first[0], first[2]) * breath


def chime(*pitches: float) -> Wave:
    """Wooden bars, one after another, in the music's key."""
    seconds = 0.1 + 0.1 * len(pitches)
    bars = [ring(seconds, [each, each * 3], 0.035, 0.06 * n) for n, each in enumerate(pitches)]
    return np.sum(bars, axis=0)


def fire() -> Wave:
    """A soft roar, and crackles."""
    pops = [
        struck(3, 0.004, 2.9 * at, 0.0003) * size**3 for at, size in chance(70, 90).reshape(-1, 2)
    ]
    roar = noise(71, 3, 60, 380) * (0.5 + swell(3, 2, 7, 13))
    return 0.11 * roar + noise(72, 3, 900, 5000) * (0.012 + 0.6 * np.sum(pops, axis=0))


def wind() -> Wave:
    """Gusts, each of which whistles a little as it peaks."""
    gust = swell(9, 1, 2, 5)
    return noise(80, 9, 90, 380) * (0.4 + gust) + 0.6 * noise(81, 9, 500, 900) * gust**3


def water() -> Wave:
    """Small waves on a shore."""
    lapping = noise(90, 6, 250, 1300) * (0.12 + swell(6, 2, 3) ** 3)
    return lapping + 0.5 * bubbles(91, 6, 26, within=0.95)


def effects() -> dict[str, tuple[Wave, float]]:
    """Each with its peak in decibels. They are balanced here, so graphs play them as they are."""
    return {
        **{f"step_{n}": (step(n), -12) for n in (1, 2, 3)},
        **{f"hit_{n}": (hit(n), -4) for n in (1, 2)},
        "splash": (splash(), -12),
        "swing": (swing(), -10),
        "fall": (fall(), -6),
        "knock": (knock(), -6),
        "door_moves": (door_moves(), -9),
        "door_shuts": (door_shuts(), -6),
        "shout_1": (shout("ei", 205), -3),
        "shout_2": (shout("oa", 185), -3),
        "menu_move": (chime(587.3), -18),
        "menu_accept": (chime(587.3, 880), -12),
        "menu_back": (chime(587.3, 440), -14),
    }


def loops() -> dict[str, tuple[Wave, float, int]]:
    """Each with its peak, and by how much its rate is divided, since it has little treble."""
    return {"fire": (fire(), -11, 1), "wind": (wind(), -27, 5), "water": (water(), -15, 2)}


def write(path: Path, samples: Wave, peak: float, thinning: int = 1) -> None:
    """As a mono WAV of 16 bits."""
    count = len(samples) // thinning
    samples = np.fft.irfft(np.fft.rfft(samples)[: count // 2 + 1], count)
    scaled = samples * (32767 * 10 ** (peak / 20) / np.abs(samples).max())
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE // thinning, 0, "NONE", ""))
        file.writeframes(scaled.round().astype(np.int16).tobytes())


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[1] / "sounds"
    folder.mkdir(parents=True, exist_ok=True)
    for name, (samples, peak) in effects().items():
        left = np.arange(len(samples))[::-1]
        edges = np.minimum(left / 600, 1) * np.minimum(left[::-1] / 8, 1)  # so that none clicks
        write(folder / f"{name}.wav", samples * edges, peak)
    for name, loop in loops().items():
        write(folder / f"{name}.wav", *loop)
    for piece in music.calm, music.fight, music.victory, music.defeat:
        piece().save(folder / f"{piece.__name__}.mid")
    print(f"{folder}: {sum(each.stat().st_size for each in folder.iterdir()):,} bytes")
