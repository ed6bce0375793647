"""Rock and turf: textures that tile, and their normal maps, as arrays from 0 to 1."""

import numpy as np
from kit import unit

SIDE = 256


def _clouds(seed: int, falloff: float, fewest: int = 2, squash: float = 1.0) -> np.ndarray:
    """Noise that repeats without a seam, with a deviation of 1. `squash` lays it in level bands."""
    waves = np.fft.fftfreq(SIDE, 1 / SIDE)
    size = np.hypot(waves[:, None], waves * squash)
    white = np.fft.fft2(np.random.RandomState(seed).normal(size=(SIDE, SIDE)))
    values = np.fft.ifft2(white * (size >= fewest) / np.maximum(size, 1) ** falloff).real
    return values / values.std()


def _normals(height: np.ndarray, strength: float) -> np.ndarray:
    across, down = (np.roll(height, -1, axis) - np.roll(height, 1, axis) for axis in (1, 0))
    normals = unit(np.dstack([-strength * across, strength * down, np.ones_like(height)]))
    return np.round(normals * 16) / 32 + 0.5  # few levels make a small file


def _crag() -> np.ndarray:
    """Beds of rock, split by cracks."""
    cracks = np.minimum(np.abs(_clouds(1, 2.0, 3, 2.5)), 0.6) + np.minimum(
        np.abs(_clouds(2, 2.1, 3)), 0.4
    )
    return cracks + 0.45 * _clouds(3, 1.7, 2, 2.0)


def crag() -> np.ndarray:
    """Grey, and darker in the cracks."""
    height = _crag()
    shade = 0.74 + 0.13 * (height - height.mean()) + 0.035 * _clouds(4, 0.9)
    return np.round(shade * 48) / 48


def crag_normal() -> np.ndarray:
    """The slopes of its heights."""
    return _normals(_crag(), 1.5)


def turf() -> np.ndarray:
    """Grey tussocks."""
    return np.round((0.76 + 0.05 * _clouds(5, 0.8, 4) + 0.045 * _clouds(6, 1.5, 5)) * 32) / 32


IMAGES = (crag, crag_normal, turf)
