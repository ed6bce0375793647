import itertools
import math
import subprocess
import sys

import numpy as np
import pytest

from wirework.nodes import Vec2, Vec3
from wirework.nodes.library import noise

SHAPES = {1: float, 2: Vec2, 3: Vec3}
SMOOTH = [noise.perlin, noise.value, noise.fractal]


def points(dimensions, count=400):
    return np.random.default_rng(1).uniform(-200, 200, (count, dimensions)).astype(np.float32)


def sample(node, at, **ports):
    return np.array([node(SHAPES[len(row)](*row), **ports) for row in at.tolist()])


@pytest.mark.parametrize("dimensions", SHAPES)
@pytest.mark.parametrize("node", SMOOTH)
def test_noise_is_centred_bounded_smooth_and_seeded(node, dimensions):
    at = points(dimensions)
    values = sample(node, at)
    assert 0.3 < np.abs(values).max() <= 1
    assert abs(values.mean()) < 4 * values.std() / math.sqrt(200)
    assert abs(np.corrcoef(values, sample(node, at, seed=1))[0, 1]) < 0.2
    borders = np.round(at[:50])
    assert np.abs(sample(node, borders + 1e-3) - sample(node, borders - 1e-3)).max() < 0.02


def test_frequency_scales_the_position_and_one_octave_is_perlin():
    assert noise.perlin(Vec2(0.25, 0.75), 3) == noise.fractal(Vec2(0.75, 2.25), octaves=1) != 0
    assert noise.perlin(Vec3(3, -4, 5)) == 0 != noise.fractal(Vec3(3, -4, 5))


@pytest.mark.parametrize("dimensions", SHAPES)
def test_cellular_noise_finds_the_centre_that_a_full_search_does(dimensions):
    def candidate(cell, point):
        key = noise._mix(noise._mix(7) + sum(map(int.__mul__, cell, noise.STRIDES)))
        centre = [each + noise._spot(key, axis) for axis, each in enumerate(cell)]
        return math.dist(centre, point), noise._share(noise._mix(key))

    at = points(dimensions, 60)
    for point, found in zip(at.tolist(), sample(noise.cellular, at, seed=7), strict=True):
        cells = itertools.product(*(range(int(x) - 3, int(x) + 4) for x in point))
        assert found == pytest.approx(min(candidate(cell, point) for cell in cells))


def test_the_hash_gives_what_murmurhash3_does_for_no_bytes_and_a_seed_of_1():
    assert noise._mix(1) == 0x514E28B7


def test_the_pattern_of_a_seed_never_changes():
    at = Vec3(1.25, -2.5, 3.125)
    found = [node(at, seed=5) for node in SMOOTH] + list(noise.cellular(at, seed=5))
    assert found == [
        -0.33222920217354407,
        0.7856198208392513,
        0.09167268445159167,
        0.6689593905338886,
        0.1076432466506958,
    ]


def test_it_loads_without_numpy():
    script = "import sys, wirework.nodes.library.noise; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
