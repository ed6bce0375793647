"""Keeps a masked texture's leaves and wires from wasting away, or darkening, in its mipmaps.

A mipmap averages alpha, which then falls short of the cutoff wherever holes prevail. After
Castaño (2010), each level's alpha is raised until as much of it shows as of the whole image.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_LEAST_SIDE = 4  # of the last level. A smaller one could only be all hole, or have none
_SAMPLES = 256  # along a side. A larger level is judged by some of its texels alone
_GRAIN = 0.3  # parts the texels of a level that has blurred to one grey
_BLANKS = 0, 0xFFFFFF  # clear black and clear white, as painting programs leave their holes


def bled(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """With the colours round them in its blank holes, since filters mix those in."""
    words = np.ascontiguousarray(pixels).view("<u4")[..., 0]
    holes = (words == _BLANKS[0]) | (words == _BLANKS[1])
    if holes.all() or not holes.any():
        return pixels
    filled = _filled(pixels, holes)
    filled[..., 3] = pixels[..., 3]
    return filled


def _filled(pixels: NDArray[np.uint8], holes: NDArray[np.bool_]) -> NDArray[np.uint8]:
    from PIL import Image

    whole = pixels.copy()
    whole[..., 3] = ~holes * np.uint8(255)
    small = np.asarray(Image.fromarray(whole).reduce(4))  # which weights colours by their alpha
    if not small[..., 3].all():
        small = _filled(small, small[..., 3] == 0)
    around = small.view("<u4").repeat(4, axis=0).repeat(4, axis=1)[: len(holes), : holes.shape[1]]
    np.copyto(whole.view("<u4"), around, where=holes[..., None])
    return whole


def keep_coverage(texture: Any, alpha: NDArray[np.uint8], cutoff: float) -> None:
    """Rewrites an 8-bit texture's mipmaps. `alpha` is its image's, which may be larger."""
    from PIL import Image

    shown = alpha >= 255 * cutoff
    covered = np.count_nonzero(shown) / alpha.size
    last = (max(texture.size) // _LEAST_SIDE).bit_length() - 1
    if not (0 < covered < 1 and last > 0):
        return
    texture.build_mipmaps(0, last)
    shares = Image.fromarray(shown.astype(np.float32))
    for level in range(int(texture.size == alpha.shape[::-1]), last + 1):
        width, height = (max(1, side >> level) for side in texture.size)
        pixels = np.frombuffer(texture.read(level), np.uint8).reshape(height, width, 4).copy()
        shares = shares.resize((width, height), Image.Resampling.BOX)
        raised = _raised(pixels[..., 3], covered, 255 * cutoff)
        # Where nothing showed, nothing may appear, or the edge on a smooth ramp would move.
        pixels[..., 3] = np.where(np.asarray(shares) > 0, raised, pixels[..., 3])
        texture.write(pixels, level=level)


def _raised(alpha: NDArray[np.uint8], covered: float, cutoff: float) -> NDArray[Any]:
    if _least_shown(alpha, covered) >= cutoff:
        return alpha
    grainy = alpha * (1 + _GRAIN * np.random.default_rng(0).random(alpha.shape, np.float32))
    return (grainy * (cutoff / max(_least_shown(grainy, covered), 1)) + 0.5).clip(0, 255)


def _least_shown(alpha: NDArray[Any], covered: float) -> float:
    """The alpha that a share of it reaches, as it is read between its texels."""
    from PIL import Image

    height, width = alpha.shape
    if max(height, width) <= _SAMPLES:
        tiled = Image.fromarray(np.pad(alpha, 1, "wrap").astype(np.float32))
        box = 1, 1, width + 1, height + 1
        alpha = np.asarray(tiled.resize((3 * width, 3 * height), Image.Resampling.BILINEAR, box))
    step = max(alpha.shape) // (3 * _SAMPLES) | 1
    return float(np.quantile(alpha[::step, ::step], 1 - covered))
