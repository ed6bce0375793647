"""Small DDS files."""

import numpy as np

from wirework.runtime.assets.block_encoding import compressed
from wirework.runtime.assets.dds import write_dds


def picture(width=30, height=22):
    """Smooth, unlike in each channel and at each corner, and not a whole number of blocks."""
    y, x = np.mgrid[:height, :width] / 30
    channels = 0.1 + 0.8 * x, 0.5 + 0.3 * np.sin(3 * y), 0.8 - 0.3 * (x + y), 1 - 0.7 * y
    return np.rint(255 * np.dstack(channels).clip(0, 1)).astype(np.uint8)


def dds_of(levels, format, is_color=False):
    return write_dds(compressed(levels, format, "fast"), is_color=is_color)


def psnr(one, other):
    return -10 * np.log10(np.mean(np.square((one - other.astype(float)) / 255)) + 1e-12)
