import numpy as np
import pytest

from wirework.compiler.baking import stale_results

WIDTH, HEIGHT = 640, 360
SIDE, TOP = 200, 55  # of each box in that picture
LEFTS = {"lightmap": 10, "transfer": 220, "traced": 430}
RED, GREEN = 0, 1


def seen(picture, box, x, y, z):
    """The colour at a point of a box, whose camera is at (0, 1, 3.8) and spans 39°."""
    scale = SIDE / 2 / np.tan(np.radians(19.5)) / (3.8 - z)
    row, column = round(TOP + SIDE / 2 - (y - 1) * scale), round(LEFTS[box] + SIDE / 2 + x * scale)
    return picture[row - 1 : row + 2, column - 1 : column + 2, :3].mean(axis=(0, 1))


def redness(color):
    return color[RED] / color[GREEN]


def test_its_results_are_fresh(wirework):
    assert not stale_results(wirework.folder)


def test_each_box_shows_what_its_label_says(wirework):
    game, moments = wirework.game(), []
    for seconds in (0.4, 4.0):  # the ball is by each wall in turn, and so is the sky's light
        game.advance(seconds)
        moments.append(
            (game.picture((WIDTH, HEIGHT), "low"), game.object("lightmapped/orb").position)
        )
    (early, _), (late, _) = moments

    # The back wall is white, so all its colour has bounced off the walls beside it.
    for box in LEFTS:
        by_red, by_green = (
            seen(early, box, x, 1.6, -1) + seen(late, box, x, 1.6, -1) for x in (-0.9, 0.9)
        )
        assert redness(by_red) > 1.1 * redness(by_green), box

    by_red, by_green = (
        seen(picture, "lightmap", at.x + side, at.y, at.z + 0.12)
        for (picture, at), side in zip(moments, (-0.14, 0.14), strict=True)
    )
    assert redness(by_red) > 1.2 and redness(by_green) < 0.95

    def wall(picture, box, x):
        return seen(picture, box, x, 1.5, 0).max()

    assert wall(late, "transfer", -1) > 1.3 * wall(early, "transfer", -1)
    assert wall(early, "transfer", 1) > 1.3 * wall(late, "transfer", 1)
    for x in (-1, 1):  # the turning sky leaves the lightmap alone, which agrees with the rays
        assert wall(late, "lightmap", x) == pytest.approx(wall(early, "lightmap", x), abs=3)
        assert wall(late, "lightmap", x) == pytest.approx(wall(late, "traced", x), rel=0.08)

    assert redness(seen(late, "traced", -0.74, 0.48, -0.1)) > 2  # the red wall, in the mirror
    caustic, shadow = (seen(late, "traced", x, 0, 0.2).mean() for x in (0.57, 0.28))
    assert caustic > 1.5 * shadow
