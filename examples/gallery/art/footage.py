"""The cinema's film: a loop of a sunset at sea, with a bell. It needs the extra `media`."""

from fractions import Fraction
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, RATE, SECONDS, SOUND_RATE = 384, 216, 24, 4, 48_000


def picture(share: float) -> np.ndarray:
    """A share of the way round the loop, from 0 to 1 in each colour."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] / HEIGHT
    turn = 2 * np.pi * share
    color = np.dstack(
        [np.interp(y, [0, 0.6], ends) for ends in ((0.3, 1), (0.15, 0.6), (0.5, 0.3))]
    )

    def paint(depth: np.ndarray, paint: tuple[float, float, float]) -> None:
        color[:] += np.clip(depth * HEIGHT + 0.5, 0, 1)[..., None] * (paint - color)

    paint(0.2 - np.hypot(x - 1.15, y - 0.47), (1, 0.93, 0.62))
    for row in range(5):
        crest = (0.008 + 0.007 * row) * np.sin(x * (26 - 4 * row) + 2 * row + turn * (-1) ** row)
        paint(
            y - 0.6 - 0.08 * row - crest, (0.5 - 0.11 * row, 0.36 - 0.05 * row, 0.55 - 0.05 * row)
        )
        if row == 1:
            lean = 0.1 * np.sin(turn)
            across, up = x - 0.6 - lean * (0.7 - y), 0.7 - y + lean * (x - 0.6)
            sail = np.minimum(np.abs(across) - 0.006, 0.2 - 0.42 * up - np.abs(across + 0.02))
            paint(np.minimum(sail, up - 0.04), (1, 0.96, 0.9))
            hull = np.minimum(0.025 - up, 0.2 + 0.8 * up - np.abs(across + 0.01))
            paint(np.minimum(hull, up + 0.1), (0.25, 0.08, 0.12))
    return color


def bell() -> np.ndarray:
    """Two strokes."""
    times = np.arange(SECONDS * SOUND_RATE) / SOUND_RATE
    since = np.maximum(times - np.array([[0.5], [1.0]]), 0)
    tones = (np.sin(2 * np.pi * 660 * n * since) * np.exp(-2.5 * n * since) / n for n in (1, 2.4))
    return 0.15 * np.sum(list(tones), axis=(0, 1))


def write(path: Path) -> None:
    """As WebM."""
    import av

    with av.open(str(path), "w", container_options={"fflags": "+bitexact"}) as file:
        pictures = file.add_stream("libvpx-vp9", RATE, {"crf": "34", "b": "0", "g": str(RATE)})
        pictures.width, pictures.height, pictures.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        sound = file.add_stream("libopus", SOUND_RATE, {"b": "32k"}, layout="mono")
        samples = av.AudioFrame.from_ndarray(bell()[None].astype("f4"), "flt", "mono")
        samples.rate, samples.time_base, samples.pts = SOUND_RATE, Fraction(1, SOUND_RATE), 0
        file.mux([*sound.encode(samples), *sound.encode()])
        for number in range(RATE * SECONDS):
            pixels = (picture(number / (RATE * SECONDS)) * 255).round().astype("uint8")
            file.mux(pictures.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        file.mux(pictures.encode())
