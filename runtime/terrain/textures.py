"""The two array textures that a terrain is shaded from."""

import functools
import math
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..assets.images import load_image
from ..assets.model import Pixels
from ..assets.pixels import as_linear, as_numbers
from ..world.made import MadeTexture
from .filters import resampled
from .grids import Floats
from .noise import chances
from .terrain import Terrain

LEAST_SIDE, MOST_SIDE = 256, 1024
PLAIN = 1  # the slice for a layer with no texture: a normal map in red and green, and grey in blue
PLAIN_BRIGHTNESS = 0.5

Source = tuple[Path, str, bool]  # a file, its version, and whether it is a colour


class Images(NamedTuple):
    """Some layers' images, all at one size."""

    texture: MadeTexture
    slices: dict[Source, int]
    brightness: list[float]  # the mean of each slice, as a linear colour


def maps_of(terrain: Terrain) -> MadeTexture:
    """Its normals and how open it is to the sky, and then its layers' shares, in fours."""
    if terrain not in _maps:
        maps = _open_maps(terrain)
        maps[0, ..., 3] = _openness(terrain) * 255
        _maps[terrain] = MadeTexture(maps, "clamp", "trilinear")
    return _maps[terrain]


def retouch_maps(
    old: Terrain,
    new: Terrain,
    window: tuple[slice, slice],
    piece: Terrain,
    part: tuple[slice, slice],
) -> None:
    """Has a terrain take another's maps, but for a window, which is that `part` of a piece."""
    maps = maps_of(old).pixels.copy()
    patch = _open_maps(piece)[:, *part]
    patch[0, ..., 3] = maps[0, *window, 3]
    maps[:, *window] = patch
    _maps[new] = MadeTexture(maps, "clamp", "trilinear")


_maps: WeakKeyDictionary[Terrain, MadeTexture] = WeakKeyDictionary()


def _open_maps(terrain: Terrain) -> Pixels:
    """All but its openness."""
    grid, heights, shares = terrain.grid, terrain.heights, terrain.shares
    maps = np.zeros((1 + math.ceil(len(shares) / 4), *grid.shape, 4), np.uint8)
    along_z, along_x = np.gradient(heights, *grid.spacing[::-1])
    up = 127 / np.sqrt(1 + along_x * along_x + along_z * along_z)
    for axis, part in enumerate((-along_x, 1, -along_z)):
        maps[0, ..., axis] = part * up + 127.5
    for number, share in enumerate(shares):
        maps[1 + number // 4, ..., number % 4] = share
    return maps


def _openness(terrain: Terrain) -> Floats:
    """Ground that lies below the mean of what is round it sees less sky."""
    grid, hidden = terrain.grid, np.zeros(terrain.heights.shape, np.float32)
    for reach in 6, 24:
        rows, columns = (max((each - 1) // reach, 2) + 1 for each in grid.shape)
        around = resampled(resampled(terrain.heights, (rows, columns)), grid.shape)
        hidden += np.maximum(around - terrain.heights, 0) * (3 / (reach * min(grid.spacing)))
    return 1 / (1 + hidden)


@functools.lru_cache(maxsize=4)  # so that new heights or paint don't read and upload them again
def images_of(sources: tuple[Source, ...]) -> Images:
    """Raises `AssetError`."""
    files = [load_image(file) for file, _, _ in sources]
    longest = max((max(each.shape[:2]) for each in files), default=1)
    side = min(max(1 << (longest - 1).bit_length(), LEAST_SIDE), MOST_SIDE)
    slices = [_tiled_to(each, side) for each in _plain_slices()]
    for pixels, (_, _, is_color) in zip(files, sources, strict=True):
        values = np.sqrt(as_linear(pixels).clip(0)) if is_color else as_numbers(pixels)
        slices.append(_tiled_to(_bytes(values), side))
    brightness = [max(float(((e[::4, ::4, :3] / 255) ** 2).mean()), 1e-3) for e in slices]
    brightness[PLAIN] = PLAIN_BRIGHTNESS
    numbers = {each: number for number, each in enumerate(sources, len(_plain_slices()))}
    return Images(MadeTexture(np.stack(slices), "repeat", "trilinear"), numbers, brightness)


def _tiled_to(pixels: Pixels, side: int) -> Pixels:
    """At another size, and still with no seam."""
    if pixels.shape[:2] == (side, side):
        return pixels
    from PIL import Image

    height, width = pixels.shape[:2]
    edge = 3 * math.ceil(max(height, width) / side)
    wider = Image.fromarray(np.pad(pixels[..., :3], ((edge, edge), (edge, edge), (0, 0)), "wrap"))
    box = edge, edge, edge + width, edge + height
    return np.asarray(wider.resize((side, side), Image.Resampling.BICUBIC, box).convert("RGBA"))


@functools.cache
def _plain_slices() -> tuple[Pixels, Pixels]:
    """Noise to vary the layers by, and a mottled grey with its normal map."""
    wandering = [_clouds(1, 6, 12, 1.0), _clouds(2, 2, 90, 1.1), _clouds(3, 2, 60, 1.2)]
    noise = np.dstack([*wandering, _clouds(5, 16, 128, 0.5)]) * 0.17 + 0.5
    grey = np.sqrt((PLAIN_BRIGHTNESS * (1 + 0.16 * _clouds(4, 2, 128, 0.9))).clip(0))
    relief = _clouds(4, 2, 128, 1.5)
    down, right = (np.roll(relief, -1, axis) - np.roll(relief, 1, axis) for axis in range(2))
    tilts = np.dstack([-right, down]) * (0.07 / right.std()) + 0.5
    return _bytes(noise), _bytes(np.dstack([tilts, grey, grey]))


def _clouds(seed: int, fewest: int, most: int, falloff: float) -> Any:
    """Noise that tiles, with a deviation of 1, and from so many to so many waves a side."""
    steps = np.arange(LEAST_SIDE)
    waves = np.hypot(np.minimum(steps, LEAST_SIDE - steps)[:, None], steps[: LEAST_SIDE // 2 + 1])
    weights = ((waves >= fewest) & (waves <= most)) / np.maximum(waves, 1) ** falloff
    values = np.fft.irfft2(np.fft.rfft2(chances(seed, steps[:, None], steps)) * weights)
    return values / values.std()


def _bytes(values: Any) -> Pixels:
    return (values.clip(0, 1) * 255 + 0.5).astype(np.uint8)
