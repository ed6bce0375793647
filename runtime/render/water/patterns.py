"""The one texture of water's fine detail, which tiles."""

import functools

import numpy as np

from ...water.waves import Doubles
from ...world.made import MadeTexture

_SIDE, _CELLS = 256, 12


@functools.cache
def patterns() -> MadeTexture:
    """Ripples' two slopes, about 1 in size; then foam's lace, and blotches, even in 0 to 1."""
    random = np.random.default_rng(7)
    x, z = np.meshgrid(*[np.fft.fftfreq(_SIDE, 1 / _SIDE)] * 2)
    cycles = np.hypot(x, z).clip(min=1e-3)

    def spectrum(low: float, high: float, power: float) -> np.ndarray:
        band = np.exp(-((low / cycles) ** 2) - (cycles / high) ** 2) / cycles**power
        return np.fft.fft2(random.normal(size=cycles.shape)) * band

    def field(of: np.ndarray) -> Doubles:
        values = np.fft.ifft2(of).real
        return values / values.std()

    ripples = spectrum(5, 34, 2.1) * (0.35 + (x / cycles) ** 2)
    slopes = field(1j * x * ripples), 0.7 * field(1j * z * ripples)
    warp = np.stack([field(spectrum(4, 22, 1.5)) for _ in range(2)], axis=-1)
    spots = np.moveaxis(np.mgrid[:_SIDE, :_SIDE], 0, -1) / _SIDE + 0.007 * warp
    walls = _walls(spots, _CELLS, random) + 0.4 * _walls(spots, 31, random)
    lace = walls + 0.035 * field(spectrum(6, 90, 0.9))
    pixels = np.dstack([*slopes, _evened(lace), _evened(field(spectrum(3, 40, 1.6)))])
    return MadeTexture(pixels.astype(np.float16), "repeat", "trilinear")


def _walls(spots: Doubles, cells: int, random: np.random.Generator) -> Doubles:
    """The distance to the nearest of some scattered seeds, which is greatest between them."""
    seeds, home = random.random((cells, cells, 2)), np.floor(spots * cells).astype(int)
    least = np.full(spots.shape[:2], np.inf)
    for step in np.ndindex(3, 3):
        cell = home + step - 1
        gaps = cell + seeds[cell[..., 0] % cells, cell[..., 1] % cells] - spots * cells
        least = np.minimum(least, np.hypot(gaps[..., 0], gaps[..., 1]))
    return least


def _evened(values: Doubles) -> Doubles:
    return values.ravel().argsort().argsort().reshape(values.shape) / values.size
