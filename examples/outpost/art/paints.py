"""Procedural pictures, as arrays of sRGB from 0 to 1. All but the yard's repeat without a seam."""

import numpy as np
from shapes import Finish, srgb

YARD = 26.0  # the metres that the yard's picture covers
MEADOW = "#7fa04a"  # the terrain's turf, which it fades to


def noise(size: int, cells: tuple[int, int], seed: int) -> np.ndarray:
    """Smooth values from 0 to 1, which change so many times down and across."""
    values = np.random.RandomState(seed).random_sample(cells)
    for count in cells:
        where = np.arange(size) * count / size
        first, share = where.astype(int), where[:, None] % 1
        share = share * share * (3 - 2 * share)
        values = (values[first] * (1 - share) + values[(first + 1) % count] * share).T
    return values


def clouds(size: int, cells: int, seed: int) -> np.ndarray:
    """Three octaves of noise."""
    octaves = [noise(size, (cells << i, cells << i), seed + i) * (4 >> i) for i in range(3)]
    return np.sum(octaves, axis=0) / 7


def ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    """0 up to `low`, and 1 from `high`."""
    return np.clip((values - low) / (high - low), 0, 1)


def mix(under: np.ndarray | str, over: np.ndarray | str, share: np.ndarray) -> np.ndarray:
    """One colour or picture over another."""
    under, over = (srgb(each) if isinstance(each, str) else each for each in (under, over))
    return under + (over - under) * share[..., None]


def courses(size: int, rows: int, columns: int, seed: int) -> tuple[np.ndarray, ...]:
    """Staggered blocks: each one's random value, pixels to its edge, and the way down it."""
    random = np.random.RandomState(seed)
    y, x = np.mgrid[:size, :size] / size
    row, down = np.divmod(y * rows, 1)
    row = row.astype(int)
    column, across = np.divmod(x * columns + row / 2 + random.uniform(0, 0.3, rows)[row], 1)
    values = random.random_sample((rows, columns))[row, column.astype(int) % columns]
    edge = np.minimum((0.5 - abs(down - 0.5)) / rows, (0.5 - abs(across - 0.5)) / columns) * size
    return values, edge, down


def masonry() -> np.ndarray:
    """Dressed stone."""
    value, edge, down = courses(256, 6, 3, 1)
    stone = mix("#8f8d8c", "#c4b9a6", 0.65 * value + 0.35 * clouds(256, 8, 2))
    stone *= (1.06 - 0.14 * down)[..., None]
    return mix("#5b5857", stone, ramp(edge + 3 * clouds(256, 16, 3), 2.2, 4.2))


def planks() -> np.ndarray:
    """Upright boards, pale enough to be tinted."""
    value, edge, _ = (each.T for each in courses(128, 6, 1, 4))
    wood = mix("#a58e78", "#f2e2c8", 0.5 * value + 0.5 * noise(128, (3, 48), 5))
    return mix("#54443a", wood, ramp(edge, 0, 1.6))


def shingles() -> np.ndarray:
    """Clay tiles."""
    value, edge, down = courses(128, 6, 6, 6)
    clay = mix("#9c4030", "#cf6a42", value) * (0.72 + 0.36 * down)[..., None]
    return mix("#54261f", clay, ramp(edge, 0, 1.4))


def yard() -> np.ndarray:
    """Grass, trodden earth, and cobbles along the guard's round and out through the gate."""
    size = 1024
    z, x = (np.mgrid[:size, :size] / size - 0.5) * YARD
    ragged = clouds(size, 20, 10) - 0.5
    grass = mix("#4a7338", "#86a049", np.round(ramp(clouds(size, 9, 13), 0.25, 0.75) * 5) / 5)
    grass = mix(grass, "#a3b35a", 0.5 * ramp(noise(size, (220, 220), 16), 0.82, 0.9))
    earth = mix("#8a6c4c", "#b0916a", clouds(size, 14, 17))
    earth = mix(earth, "#6f5a45", 0.6 * ramp(noise(size, (260, 260), 20), 0.88, 0.94))

    def from_round(x: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.maximum(abs(x) - 4, abs(z) - 3)

    def from_road(x: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.maximum(abs(x - 0.5 * np.sin((z - 3) / 2) * (z > 3)) - 0.3, 3 - abs(z))

    trodden = np.minimum(from_round(x, z) - 1.1, from_road(x, z) - 0.4) + 2.2 * ragged
    grass = mix(grass, MEADOW, ramp((x**4 + z**4) ** 0.25, 8.5, 11))
    picture = mix(earth, grass, ramp(trodden, 0.95, 1.05))
    lawn = ramp(-from_round(x, z) + 1.5 * ragged, 1.3, 1.38)
    picture = mix(picture, grass, lawn)

    # Each cobble is the ground nearest to one point of a shaken grid.
    pitch, random = 0.46, np.random.RandomState(21)
    shakes, values = random.uniform(0.15, 0.85, (64, 64, 2)), random.random_sample((64, 64))
    steps = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)])[:, None, None]
    cells = np.floor(np.stack([x, z], axis=-1) / pitch).astype(int) + steps
    centers = (cells + shakes[cells[..., 0], cells[..., 1]]) * pitch
    distances = np.hypot(centers[..., 0] - x, centers[..., 1] - z)
    nearest = distances.argmin(axis=0), *np.mgrid[:size, :size]
    first, second = np.sort(distances, axis=0)[:2]
    value, (cx, cz) = (
        values[*cells[nearest].transpose(2, 0, 1)],
        centers[nearest].transpose(2, 0, 1),
    )
    paved = np.minimum(abs(from_round(cx, cz)), from_road(cx, cz)) < 0.55 + 0.4 * value**3
    cobble = mix("#8d8a88", "#c9bfae", value) * (1.04 - 0.5 * first)[..., None]
    return mix(picture, mix("#65533f", cobble, ramp(second - first, 0.025, 0.07)), paved * 1.0)


STONE = Finish("stone", masonry, tile=2.0)
WOOD = Finish("wood", planks, tile=1.2)
TILES = Finish("tiles", shingles, tile=1.6, rough=0.75)
TURF = Finish("turf", yard, tile=YARD, rough=1.0)
FLAME = Finish("flame", glow=(4.2, 1.8, 0.12))

WHITE, TIMBER, BOARD, IRON = "#ffffff", "#6b4a32", "#c9975f", "#45464f"
LIVERY, GOLD = "#b5282c", "#e8b84a"
