"""What grass and fur share: the order of shells, the strands that they cut, and GLSL."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from ..assets.model import Floats
from ..vegetation.wind import WIND_GLSL, Air
from ..world.made import MadeTexture

MOST_SHELLS = 24
SIDE, CELLS = 256, 32  # a pattern's pixels, and its strands, each way


def shell_heights() -> Floats:
    """From 0 to 1. Any first few are spread evenly, so one can come or go while the rest stay."""
    return (np.arange(MOST_SHELLS) * 0.618034 % 1).astype(np.float32)


def smoothstep(low: float, high: float, values: Any) -> Any:
    """As in GLSL."""
    share = np.clip((values - low) / max(high - low, 1e-9), 0, 1)
    return share * share * (3 - 2 * share)


@functools.lru_cache(maxsize=16)
def pattern(thickness: float, lean: float = 0.0) -> MadeTexture:
    """Strands from above: their height, a chance for each, and two clouds. It tiles.

    A strand is a cone, `thickness` cells in radius, whose tip lies `lean` cells from its root.
    """
    random, cell = np.random.default_rng(7), SIDE // CELLS
    reach = int((thickness + lean) * cell) + 2
    roots = (np.indices((CELLS, CELLS)).reshape(2, -1) + random.random((2, CELLS**2))) * cell
    tall, turn, chance = random.random((3, CELLS**2, 1))
    pixels = roots.astype(int)[..., None] + np.indices((2 * reach,) * 2).reshape(2, 1, -1) - reach
    offsets = (pixels - roots[..., None]) / cell
    way = np.stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi)])
    along = np.clip((offsets * way).sum(axis=0) / lean, 0, 1) if lean else 0.0
    aside = np.hypot(*(offsets - way * along * lean)) / thickness
    heights = (aside < 1 - 0.8 * along**2) * (0.2 + 0.8 * along) if lean else 1 - aside**1.5
    heights = (heights.clip(0) * (1 - 0.45 * tall) * 255).astype(int)
    packed = np.zeros((SIDE, SIDE), int)  # so that the tallest strand brings its chance with it
    np.maximum.at(packed, (*(pixels % SIDE),), heights << 8 | (chance * 255).astype(int))
    waves = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) * SIDE
    weights = (waves > 1) * np.exp(-((waves / 9) ** 2))
    clouds = np.fft.irfft2(np.fft.rfft2(random.normal(size=(2, SIDE, SIDE))) * weights)
    clouds = (clouds / clouds.std() * 48 + 128).clip(0, 255)
    image = np.dstack([packed >> 8, np.where(packed >> 8, packed & 255, 128), *clouds])
    return MadeTexture(image.astype(np.uint8), "repeat", "trilinear")


def mean_height(strands: MadeTexture) -> float:
    """Of a `pattern`, from 0 to 1."""
    return float(strands.pixels[::2, ::2, 0].mean()) / 255


@functools.cache
def glsl(*names: str) -> str:
    """Some of this folder's files, in turn."""
    folder = Path(__file__).parent
    return "".join((folder / f"{each}.glsl").read_text(encoding="utf-8") for each in names)


def wind_glsl(air: Air) -> str:
    """In a calm it reads no time, so that an unchanged frame isn't drawn again."""
    return "#define ww_wind_at(position, time) vec3(0.0)\n" if air.is_calm else WIND_GLSL
