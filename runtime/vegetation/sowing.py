"""An endless, seeded pattern of points, of which any rectangle can be found by itself.

Points arrive in an order, each at the density at which it first shows. So a higher density only
adds points, and a point's fate hangs on none but its earlier neighbours.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]
Names = NDArray[np.uint64]
Corner = tuple[float, float]

MAX_SEEDS = 4_000_000

_COARSEST = 256.0  # metres. Each finer grid has cells of half the size, and one point in each
_ROUNDS = 4  # of settling who is too near whom. Each looks two spacings farther
_MOST_TRIES = 4.0  # per disc of a spacing's diameter. More would add almost nothing
_JAMMED = 0.547  # the share of a plane that discs cover, when they are dropped until none fits
_STEP = np.uint64(0x9E3779B97F4A7C15)


class Seeds(NamedTuple):
    """Some points of the pattern."""

    points: Reals  # (n, 2): X and Z
    names: Names  # which stay their own, whatever the density, spacing or rectangle


def chance(names: Names, draw: int) -> Reals:
    """For each name, its random number of that ordinal, from 0 to 1."""
    return (_mixed(names + np.uint64(draw * int(_STEP) % 2**64)) >> np.uint64(11)) * 2.0**-53


def sown(seed: int, density: float, spacing: float, low: Corner, high: Corner) -> Seeds:
    """About `density` points a square metre, or as many as fit. Raises `ValueError`."""
    tries, margin = _tries_for(density, spacing), 2 * _ROUNDS * spacing
    start, end = np.subtract(low, margin), np.add(high, margin)
    if not (count := tries * float(np.prod(end - start))) <= MAX_SEEDS:
        raise ValueError(
            f"it would try {count:,.0f} places, and the most is {MAX_SEEDS:,}. "
            "Lower its `density`, or make its area smaller"
        )
    sizes = [_COARSEST]
    while tries * sizes[-1] ** 2 > 1:
        sizes.append(sizes[-1] / 2)
    grids = [_arrivals(seed, size, tries, start, end) for size in sizes]
    points, names, times = (np.concatenate(each) for each in zip(*grids, strict=True))
    kept = ((points >= low) & (points < high)).all(axis=1)
    if spacing > 0 and len(points):
        kept &= _spaced(points, times, spacing)
    order = np.flatnonzero(kept)[np.argsort(times[kept], kind="stable")]
    return Seeds(points[order], names[order])


def _mixed(values: Names) -> Names:
    """SplitMix64's finisher."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _arrivals(
    seed: int, size: float, tries: float, low: Reals, high: Reals
) -> tuple[Reals, Names, Reals]:
    """One grid's points, their names, and the densities at which they arrive."""
    xs, zs = (
        np.arange(math.floor(a / size), math.floor(b / size) + 1, dtype=np.int64)
        for a, b in zip(low, high, strict=True)
    )
    grid = _mixed(np.array([(seed * 64 + int(math.log2(size)) + 32) % 2**64], np.uint64))
    columns = _mixed(grid + xs.view(np.uint64) * _STEP)
    names = _mixed(columns[:, None] + zs.view(np.uint64) * _STEP).ravel()
    times = chance(names, 0) / size**2
    # The first quarter of its time is left to the coarser grids.
    found = np.flatnonzero((times < tries) & ((times >= 0.25 / size**2) | (size == _COARSEST)))
    names, cells = names[found], np.stack([xs[found // len(zs)], zs[found % len(zs)]], axis=1)
    points = (cells + np.stack([chance(names, 1), chance(names, 2)], axis=1)) * size
    inside = ((points >= low) & (points < high)).all(axis=1)
    return points[inside], names[inside], times[found][inside]


def _spaced(points: Reals, times: Reals, spacing: float) -> NDArray[np.bool_]:
    """Which stay, if each gives way to the earlier ones that do."""
    from scipy.spatial import KDTree

    one, other = KDTree(points, balanced_tree=False).query_pairs(spacing, output_type="ndarray").T
    is_earlier = times[one] < times[other]
    earlier, later = np.where(is_earlier, one, other), np.where(is_earlier, other, one)
    kept, waiting = np.zeros(len(points), bool), np.ones(len(points), bool)
    for _ in range(_ROUNDS):
        unrivalled = waiting.copy()
        unrivalled[later] = False
        kept |= unrivalled
        waiting &= ~unrivalled
        waiting[later[unrivalled[earlier]]] = False
        undecided = waiting[earlier] & waiting[later]
        earlier, later = earlier[undecided], later[undecided]
    return kept


def _tries_for(density: float, spacing: float) -> float:
    """How thickly to sow, for a density to be left once the crowded have given way."""
    if not (disc := math.pi * spacing**2 / 4):
        return density
    tries, covered = _filling()
    return float(np.interp(density * disc, covered, tries)) / disc


@functools.cache
def _filling() -> tuple[Reals, Reals]:
    """Tries against cover, by Schaaf and Talbot's fit for random sequential adsorption."""
    x = np.linspace(0, 0.9, 400)
    room = (1 + 0.812 * x + 0.4258 * x**2 + 0.0716 * x**3) * (1 - x) ** 3
    tries = np.append(0, np.cumsum(2 / (room[1:] + room[:-1]))) * (x[1] * _JAMMED)
    return tries[tries <= _MOST_TRIES], x[tries <= _MOST_TRIES] * _JAMMED
