"""The cobbles' maps and the lookup table, as arrays from 0 to 1."""

import numpy as np
from kit import unit


def _stones(size: int = 256, count: int = 7) -> tuple[np.ndarray, np.ndarray]:
    """The height of cobbles that repeat without a seam, and a random number for each."""
    random = np.random.RandomState(3)
    rows, columns = np.mgrid[:count, :count].reshape(2, -1)
    middles = np.stack([columns + rows % 2 / 2, rows], axis=1) + random.uniform(
        -0.27, 0.27, (count**2, 2)
    )
    pixels = np.dstack(np.meshgrid(*[np.arange(size) * count / size] * 2))
    apart = (pixels[:, :, None] - middles + count / 2) % count - count / 2
    distances = np.linalg.norm(apart, axis=-1)
    # How far the nearest stone outweighs the rest, which rounds its corners.
    weights = np.exp(-7 * distances)
    lead = np.clip(2 * weights.max(axis=-1) / weights.sum(axis=-1) - 1.08, 0, 1)
    return lead**0.55, random.random_sample(count**2)[distances.argmin(axis=-1)]


def cobbles() -> np.ndarray:
    """Height in red, and each stone's shade in green."""
    height, shade = _stones()
    return np.dstack([height, shade, 0 * shade])


def cobbles_normal() -> np.ndarray:
    """The slopes of those heights."""
    height, _ = _stones()
    across, down = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (1, 0))
    return unit(np.dstack([-3.5 * across, 3.5 * down, np.ones_like(height)])) / 2 + 0.5


def film() -> np.ndarray:
    """A strip of 16 tiles: more contrast, blacks lifted to teal, and creamy whites."""
    green, blue, red = np.meshgrid(*[np.linspace(0, 1, 16)] * 3, indexing="ij")
    color = np.stack([red, green, blue], axis=-1).reshape(16, 256, 3)
    color += 0.3 * (color * color * (3 - 2 * color) - color)
    light = (color @ (0.2126, 0.7152, 0.0722))[..., None]
    return color + (1 - light) ** 3 * (0.005, 0.035, 0.055) - light**2 * (0, 0.012, 0.045)


IMAGES = (cobbles, cobbles_normal, film)
