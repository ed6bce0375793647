"""The spatial index, against a comparison of every two spheres."""

import numpy as np
import pytest

from wirework.runtime.physics.masses.grid import touching_pairs


def every_pair(centres, radii):
    with np.errstate(all="ignore"):
        squares = sum((axis[:, None] - axis) ** 2 for axis in centres.T)
        return np.argwhere(np.triu(squares <= (radii[:, None] + radii) ** 2, 1)).tolist()


def spheres(case, count):
    dice = np.random.default_rng(count)
    centres, radii = dice.uniform(-4, 4, (count, 3)), np.full(count, 0.5)
    match case:
        case "mixed radii":
            radii = np.exp(dice.uniform(-9, 1, count))
        case "more sizes than classes":
            radii = 3.0 ** -np.arange(count) * 1e9
        case "outliers":
            centres[::7] *= 10.0 ** dice.uniform(0, 300, (len(centres[::7]), 1))
            centres[:2] = 1e40
        case "one spot":
            centres[:] = 1
        case "not finite":
            centres[::5, 1], centres[1::5, 0], radii[2::5] = np.nan, np.inf, np.nan
        case "just touching":
            centres = np.round(centres)
        case "no size":
            centres, radii = np.round(centres), radii * 0
        case "a line":
            centres[:, 0], centres[:, 1:] = np.arange(count) * 0.9 - 50, 0
    return centres, radii


CASES = ["even", "mixed radii", "more sizes than classes", "outliers", "one spot", "not finite"]


@pytest.mark.parametrize("case", [*CASES, "just touching", "no size", "a line"])
def test_it_finds_each_touching_pair_once(case):
    for count in (0, 1, 2, 19, 400):
        centres, radii = spheres(case, count)
        assert sorted(np.sort(touching_pairs(centres, radii)).tolist()) == every_pair(
            centres, radii
        )


def test_the_work_in_one_spot_can_be_bounded():
    pairs = touching_pairs(*spheres("one spot", 20_000), most=8)
    assert len(pairs) <= 8 * 20_000 and len(np.unique(pairs)) == 20_000
