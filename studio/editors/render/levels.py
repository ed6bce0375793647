"""Turns an image's numbers into colours to look at."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from ....runtime.assets.pixels import to_srgb
from ....runtime.render.inspecting import DEPTH
from ...play.sights import Shot, as_floats

CHANNELS = {"RGB": (0, 1, 2), "R": (0,), "G": (1,), "B": (2,), "A": (3,)}
NAN, INFINITE = (255, 0, 255), (0, 255, 255)

_STEPS = 16_383  # enough that the darkest of sRGB's steps are all there
_RAMP = np.linspace(0, 1, _STEPS + 1)
_SRGB = to_srgb(_RAMP)
_AS_LIGHT, _AS_NUMBER = (np.rint(255 * each).astype(np.uint8) for each in (_SRGB, _RAMP))


class Levels(NamedTuple):
    """Which channels are shown, and the values that are black and white."""

    channels: str = "RGB"
    black: float = 0.0
    white: float = 1.0

    def indices(self, shot: Shot) -> list[int]:
        """A depth has just the one channel."""
        return [0] if shot.attachment == DEPTH else list(CHANNELS[self.channels])

    def fitted_to(self, shot: Shot) -> "Levels":
        """From the least value to the greatest. An image of one value is taken from 0 to 1."""
        black = min(shot.lows[index] for index in self.indices(shot))
        white = max(shot.highs[index] for index in self.indices(shot))
        if black == white:
            black, white = min(black, 0.0), max(white, 1.0)
        return self._replace(black=black, white=white)


def picture_of(shot: Shot, levels: Levels, pixels: NDArray[Any]) -> QImage:
    """Some of a shot's pixels, top row first. Light is encoded as the screen encodes it."""
    values = as_floats(pixels)[..., levels.indices(shot)]
    with np.errstate(all="ignore"):
        shares = (values - np.float32(levels.black)) / np.float32(levels.white - levels.black)
        steps = (np.fmin(np.fmax(shares, 0), 1) * _STEPS + 0.5).astype(np.uint16)
    is_light = shot.attachment != DEPTH and levels.channels != "A"
    height, width, _ = values.shape
    colors = np.empty((height, width, 3), np.uint8)
    colors[:] = (_AS_LIGHT if is_light else _AS_NUMBER)[steps]
    if shot.nans or shot.infinities:
        colors[np.isinf(values).any(axis=2)] = INFINITE
        colors[np.isnan(values).any(axis=2)] = NAN
    shown = QImage(colors.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return shown.convertToFormat(QImage.Format.Format_RGB32)


def thumbnail_of(shot: Shot) -> QImage:
    """Colour from 0 to 1, and depth from the nearest thing to the farthest."""
    levels = Levels().fitted_to(shot) if shot.attachment == DEPTH else Levels()
    return picture_of(shot, levels, shot.pixels[::-1])
