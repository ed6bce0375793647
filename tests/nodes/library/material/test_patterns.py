import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.material_probes import Probe, U, V, X, unit, vectors

CHECKS, DITHER = "vec3(near, far, 0)", "vec3(faint, firm, 0)"
BRICKS, COMB = (f"vec3({n}__center.x, {n}__center.y, {n}__edge)" for n in ("wall", "comb"))
SHADES = "vec3(wall__shade, comb__shade, 0)"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    one = {"height": 0.2, "wavelength": 1.5, "heading": 90.0, "layers": 1, "normal": [0, 1, 0]}
    return Probe(
        tmp_path_factory.mktemp("patterns"),
        [CHECKS, DITHER, BRICKS, COMB, SHADES, "one__offset", "one__normal", "vec3(one__crest)"],
        near=("material.checker", {"scale": 4.0}),
        far=("material.checker", {"scale": 333.0}),
        faint=("material.dither", {"share": 0.25}),
        firm=("material.dither", {"share": 1.0}),
        wall=("material.bricks", {"scale": 2.0}),
        comb=("material.hexagons", {"scale": 3.1}),
        one=("material.waves", one),
    )


def test_checker_alternates_and_fades_to_grey(probe):
    assert_allclose(probe(CHECKS), vectors((U // 0.25 + V // 0.25) % 2, 0.5, 0), atol=0.01)


def test_dither_spreads_its_share_evenly(probe):
    seen = probe(DITHER)
    assert (seen[..., 0].reshape(8, 2, 8, 2).sum(axis=(1, 3)) == 1).all()
    assert (seen[..., 1] == 1).all()


def test_bricks_lie_in_shifted_rows(probe):
    shift = 0.25 * (V // 0.25 % 2)
    u, v = (U + shift) // 0.5 * 0.5 + 0.25 - shift, V // 0.25 * 0.25 + 0.125
    edge = 2 * np.minimum(0.25 - abs(U - u), 0.125 - abs(V - v))
    assert_allclose(probe(BRICKS), vectors(u, v, edge), atol=0.002)


def test_hexagons_are_the_cells_of_a_triangular_lattice(probe):
    centres = np.array([(i + j / 2, j * 0.75**0.5) for i in range(-4, 6) for j in range(-1, 6)])
    squares = ((3.1 * vectors(U, V)[:, :, None] - centres) ** 2).sum(axis=3)
    nearest, second = np.sort(squares).transpose(2, 0, 1)[:2]
    expected = np.dstack([centres[squares.argmin(axis=2)] / 3.1, (second - nearest) / 2])
    assert_allclose(probe(COMB), expected, atol=0.002)


def test_each_cell_has_one_shade_of_its_own(probe):
    for channel, reading in enumerate((BRICKS, COMB)):
        centres, shades = probe(reading)[..., :2], probe(SHADES)[..., channel]
        cells, pairs = (
            len(np.unique(each.reshape(U.size, -1), axis=0))
            for each in (centres, np.dstack([centres, shades]))
        )
        assert cells == pairs
        assert len(np.unique(shades)) > 0.9 * cells  # half floats may round two together
        assert 0 <= shades.min() < shades.max() <= 1


def test_a_wave_travels_at_the_speed_of_deep_water(probe):
    number = 2 * np.pi / 1.5
    phase = number * (X - np.sqrt(9.81 / number) * 0.3)
    rise, sway = np.sin(phase), np.cos(phase)
    assert_allclose(probe("one__offset", time=0.3), vectors(0.1 * sway, 0.2 * rise, 0), atol=0.002)
    assert_allclose(probe("vec3(one__crest)", time=0.3)[..., 0], rise, atol=0.002)
    normal = unit(vectors(-0.2 * number * sway, 1, 0))
    assert_allclose(probe("one__normal", time=0.3), normal, atol=0.002)
