"""Blurs and resamples arrays whose first and last samples lie on the edges of the ground."""

import math
from typing import Any

import numpy as np

from .grids import Floats


def blurred(values: Floats, down: float, across: float) -> Floats:
    """By about a Gaussian with those deviations, in samples. A plane stays a plane at the edges."""
    from scipy import ndimage

    filters: Any = ndimage
    for axis, deviation in enumerate((min(down, len(values)), min(across, values.shape[1]))):
        if deviation < 0.2:
            continue
        margin = math.ceil(3 * deviation) + 2
        values = _extended(values, margin, axis)
        if deviation < 3:
            values = filters.gaussian_filter1d(values, deviation, axis, truncate=3)
        else:  # three boxes cost the same at any width
            for _ in range(3):
                values = filters.uniform_filter1d(values, 2 * round(deviation - 0.5) + 1, axis)
        values = values[margin:-margin] if axis == 0 else values[:, margin:-margin]
    return values


def resampled(values: Floats, shape: tuple[int, int]) -> Floats:
    """Corner to corner, by a cubic that also averages what is too fine. It never overshoots."""
    if values.shape == shape:
        return values
    from PIL import Image

    low, high = values.min(), values.max()
    steps = [(old - 1) / (new - 1) for old, new in zip(values.shape, shape, strict=True)]
    margins = [math.ceil(2.5 * max(step, 1)) for step in steps]
    starts = [margin + 0.5 - step / 2 for margin, step in zip(margins, steps, strict=True)]
    ends = [start + step * new for start, step, new in zip(starts, steps, shape, strict=True)]
    wider = _extended(_extended(values, margins[0], 0), margins[1], 1)
    box = starts[1], starts[0], ends[1], ends[0]
    image = Image.fromarray(wider).resize((shape[1], shape[0]), Image.Resampling.BICUBIC, box)
    return np.asarray(image).clip(low, high)


def unterraced(levels: Floats) -> Floats:
    """A smooth surface that still rounds to the same whole numbers."""
    low = np.maximum(levels - 0.499, levels.min())
    high = np.minimum(levels + 0.499, levels.max())
    smooth = levels
    for deviation in 1, 2, 4, 8, 16, 1:
        blur = blurred(smooth, deviation, deviation)
        # Near real relief, such as a cliff, so wide a blur strays from the levels, and isn't used.
        strays = blurred(np.abs(blur - blur.clip(low, high)), deviation, deviation)
        smooth = (smooth + (blur - smooth) * (1 - strays * 40).clip(0, 1)).clip(low, high)
    return smooth


def _extended(values: Floats, margin: int, axis: int) -> Floats:
    widths = [(margin, margin) if each == axis else (0, 0) for each in range(2)]
    return np.pad(values, widths, "reflect", reflect_type="odd")
