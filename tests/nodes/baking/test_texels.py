import numpy as np
import pytest

from wirework.nodes.baking.texels import padded, rasterized

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
HALVES = np.array([[0, 1, 2], [0, 3, 2]])  # one of each winding


def test_each_texel_of_a_square_shows_its_own_centre_once():
    texels = rasterized(SQUARE, HALVES, 8, 4, offset=(0.25, 0))
    y, x = np.mgrid[:4, :8]
    expected = np.stack([(x + 0.75) / 8, (y + 0.5) / 4], axis=-1)
    assert texels.image(texels.blend(SQUARE, HALVES)) == pytest.approx(expected, abs=1e-6)
    assert (len(texels), texels.overlaps, texels.inside.all()) == (32, 0, True)


@pytest.mark.parametrize("reach", [0.5, 1])
def test_every_texel_in_reach_of_a_triangle_is_covered_and_no_other(reach):
    random = np.random.default_rng(1)
    uvs, indices = random.random((9, 2)) * 1.2 - 0.1, np.arange(9).reshape(3, 3)
    points = (random.dirichlet([0.3] * 3, 3000) @ uvs[indices]).reshape(-1, 2) * 12 - 0.5
    centres = np.mgrid[:12, :12][::-1].reshape(2, -1, 1)
    gaps = np.abs(centres - points.T[:, None]).max(axis=0).min(axis=1).reshape(12, 12)
    covered = rasterized(uvs, indices, 12, 12, reach=reach).covered()
    assert covered[gaps < reach].all()
    assert not covered[gaps > reach + 0.1].any()


def test_a_texel_beside_a_triangle_shows_its_nearest_point():
    uvs = SQUARE * (0.3, 1)
    texels = rasterized(uvs, HALVES, 4, 1)
    assert texels.inside.tolist() == [True, False]
    assert texels.blend(uvs, HALVES)[1] == pytest.approx([0.3, 0.5])


def test_bands_make_the_whole_and_overlaps_go_to_the_first():
    indices = np.array([[0, 1, 2], [0, 1, 2], [0, 0, 1]])
    whole = rasterized(SQUARE, indices, 4, 4)
    bands = [rasterized(SQUARE, indices, 4, 4, rows=range(y, y + 2)).places for y in (0, 2)]
    assert np.concatenate(bands).tolist() == whole.places.tolist()
    assert (whole.overlaps, whole.triangles.max()) == (6, 0)


def test_padding_spreads_each_island_and_leaves_it_alone():
    pixels = np.full((5, 13), np.nan)
    pixels[2, 1], pixels[2, 11] = 1, 3
    near = padded(pixels, pixels > 0, 2, fill=False)
    assert near.tolist() == [[1] * 4 + [0] * 5 + [3] * 4] * 5
    filled = padded(pixels, pixels > 0, 2)
    assert (filled[near > 0] == near[near > 0]).all()
    assert (filled.min(), filled.max()) == (1, 3)
