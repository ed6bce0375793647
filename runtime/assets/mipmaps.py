"""Resizes images of linear floats, and builds their mip chains."""

import numpy as np

from .blocks import Size, level_size
from .model import Floats
from .settings import Content

_LEAST_WEIGHT = 1e-4  # of a clear texel, so that its colour lasts where there is no other
_GRAIN = 1e-3  # parts texels of one alpha, so that some can show and others not


def mip_chain(pixels: Floats, content: Content, cutoff: float = 0.5) -> list[Floats]:
    """An image of any channels, and each halving of it down to one texel."""
    size, levels, sums = (pixels.shape[1], pixels.shape[0]), [pixels], _summable(pixels, content)
    cover = _cover(pixels, content, cutoff)
    for level in range(1, max(size).bit_length()):
        sums = _resampled(sums, level_size(size, level))
        levels.append(_finished(sums, content, cover, cutoff))
    if content == "mask" and pixels.shape[2] == 4:
        for level in reversed(range(len(levels) - 1)):
            levels[level] = _with_holes_filled(levels[level], levels[level + 1])
    return levels


def resized(pixels: Floats, size: Size, content: Content, cutoff: float = 0.5) -> Floats:
    """Shrunk by the mean over each new texel's area, or enlarged by straight lines."""
    if size == (pixels.shape[1], pixels.shape[0]):
        return pixels
    sums = _resampled(_summable(pixels, content), size)
    return _finished(sums, content, _cover(pixels, content, cutoff), cutoff)


def renormalized(pixels: Floats) -> Floats:
    """A normal map with each at length 1. Those that have cancelled out point straight up."""
    normals = 2 * pixels[..., :3] - 1
    lengths = np.linalg.norm(normals, axis=2, keepdims=True)
    normals = np.where(lengths > 1e-3, normals / np.maximum(lengths, 1e-3), (0, 0, 1))
    return np.dstack([(normals + 1) / 2, pixels[..., 3:]]).astype(np.float32)


def _with_holes_filled(pixels: Floats, smaller: Floats) -> Floats:
    """Filters mix a hole's colour into the edge, so it takes that of what is round it."""
    if not len((holes := np.nonzero(pixels[..., 3] == 0))[0]):
        return pixels
    rows, columns = (holes[n] * smaller.shape[n] // pixels.shape[n] for n in range(2))
    filled = pixels.copy()
    filled[*holes, :3] = smaller[rows, columns, :3]
    return filled


def _has_cover(pixels: Floats, content: Content) -> bool:
    return content in ("color", "mask") and pixels.shape[2] == 4


def _cover(pixels: Floats, content: Content, cutoff: float) -> float:
    """The share of a mask that shows. One with no alpha is its first channel."""
    if content != "mask":
        return 0.0
    return float(np.mean(pixels[..., 3 if pixels.shape[2] == 4 else 0] >= cutoff))


def _summable(pixels: Floats, content: Content) -> Floats:
    """Colours are weighted by their cover, or what is hidden would seep into what shows."""
    if not _has_cover(pixels, content):
        return pixels
    weights = pixels[..., 3:] + np.float32(_LEAST_WEIGHT)
    return np.dstack([pixels[..., :3] * weights, pixels[..., 3:]]).astype(np.float32, copy=False)


def _finished(sums: Floats, content: Content, cover: float, cutoff: float) -> Floats:
    pixels = sums.copy()
    if _has_cover(pixels, content):
        pixels[..., :3] /= pixels[..., 3:] + np.float32(_LEAST_WEIGHT)
    if content == "normal":
        return renormalized(pixels)
    if 0 < cover < 1:
        _keep_cover(pixels[..., 3 if pixels.shape[2] == 4 else 0], cover, cutoff)
    return pixels


def _keep_cover(alpha: Floats, cover: float, cutoff: float) -> None:
    """Scales alpha in place, until that share of it reaches the cutoff (Castaño, 2010)."""
    shown = max(1, round(cover * alpha.size))
    if np.count_nonzero(alpha >= cutoff) == shown and not (abs(alpha - cutoff) < 0.01).any():
        return
    alpha *= 1 + _GRAIN * np.random.default_rng(0).random(alpha.shape, np.float32)
    least = np.partition(alpha.ravel(), -shown)[-shown]
    shows = (alpha >= least) & (alpha > 0)
    alpha *= cutoff / max(least, 1e-3)
    margin = 4 / 255  # which outlasts rounding and compression
    kept = np.where(shows, alpha.clip(cutoff + margin), alpha.clip(None, cutoff - margin))
    alpha[...] = kept.clip(0, 1)


def _resampled(pixels: Floats, size: Size) -> Floats:
    tall = _stretched(pixels, size[1]).transpose(1, 0, 2)
    return np.ascontiguousarray(_stretched(tall, size[0]).transpose(1, 0, 2))


def _stretched(rows: Floats, count: int) -> Floats:
    """Each new row is the mean over a window: its own span, or one old row's if that is more."""
    if count == (old := len(rows)):
        return rows
    span = max(old / count, 1.0)
    starts = (np.arange(count) + 0.5) * old / count - span / 2
    result = np.zeros((count, *rows.shape[1:]), np.float32)
    for step in range(int(np.ceil(span)) + 1):
        row = np.floor(starts) + step
        shares = (np.minimum(row + 1, starts + span) - np.maximum(row, starts)).clip(0) / span
        if shares.any():
            taken = rows[row.astype(np.intp).clip(0, old - 1)]
            result += taken * shares.astype(np.float32)[:, None, None]
    return result
