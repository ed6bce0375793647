"""Each of the gallery's scenes shows what the manual says of it.

Compiling shaders is most of the cost, so one renderer draws them all, at `low`. The other tiers are
only counted. A patch is `picture[rows, columns]`.
"""

from pathlib import Path

import numpy as np

from wirework.runtime.testing.counting import bill_of

GALLERY = Path(__file__).parents[1] / "examples" / "gallery"
SIZE = 96, 54
RED, GREEN, BLUE = range(3)


def color(patch):
    return patch.mean(axis=(0, 1))


def lead(patch, channel):
    """How far that channel is above both others."""
    mean = color(patch)
    return mean[channel] - np.delete(mean, channel).max()


def nave(picture):
    beam, vault = picture[29:35, 26:30], picture[6:14, 40:46]
    assert beam.mean() > 1.5 * vault.mean()
    windows_in_floor, floor = picture[48:52, 57:62], picture[50:54, 78:86]
    assert color(windows_in_floor)[BLUE] > 2 * color(floor)[BLUE]


def grove(picture):
    far_grass, near_grass = picture[37:40, 33:40], picture[46:54, 2:14]
    assert lead(near_grass, GREEN) > 10
    assert color(far_grass)[BLUE] > 1.4 * color(near_grass)[BLUE]  # paled by mist


def lake(picture):
    assert lead(picture[0:6], BLUE) > 15
    assert lead(picture[26:36, 30:80], RED) > 40
    lilies = picture[49:52, 23:27]
    assert color(lilies)[RED] > 0.8 * color(lilies)[BLUE]  # the lanterns outshine the dusk


def chess(picture):
    assert lead(picture[22:32, 53:56], RED) > 20  # the gold queen
    ball, backdrop = picture[28:31, 34:39], picture[28:31, 2:10]
    assert 3 * backdrop.mean() < ball.mean() < 155  # the board in it, and no white of its own


def salon(picture):
    mirror, screen, wall = picture[20:27, 27:29], picture[18:23, 67:70], picture[4:10, 66:80]
    assert color(mirror)[BLUE] > 190 and color(screen)[BLUE] > 190  # each shows a window
    assert color(wall)[RED] > 1.4 * color(wall)[BLUE]  # the probe brings it the floor's warmth


def pottery(picture):
    marble, field, glazed = picture[23:29, 9:14], picture[27:32, 64:67], picture[23:28, 84:88]
    assert color(marble).min() > 150 and lead(glazed, RED) > 100
    assert color(field)[BLUE] > color(field)[RED] + 30
    first_pot, second_pot = picture[41:43, 7:10], picture[41:43, 15:18]
    assert lead(first_pot, RED) < -20 and lead(second_pot, RED) > 40  # though they are one batch


def court(picture):
    mapped, exact, wall = picture[39:41, 32:36], picture[39:41, 52:56], picture[12:20, 30:40]
    under_rafters = picture[15:21, 0:8]
    assert max(mapped.mean(), exact.mean(), under_rafters.mean()) < 0.75 * wall.mean()


def island(picture):
    shallows, deep = picture[48:53, 38:50], picture[48:53, 82:92]
    assert lead(deep, BLUE) > 30
    assert color(shallows)[GREEN] > color(deep)[GREEN] + 40


def peaks(picture):
    meadow, rock, snow = picture[46:50, 5:30], picture[16:26, 68:76], picture[12:14, 52:55]
    assert lead(meadow, GREEN) > 10 and lead(rock, RED) > 5
    assert color(snow).min() > color(rock).max()


def wood(picture):
    near_birch, far_birches = picture[36:44, 82:88], picture[17:21, 64:74]
    assert lead(near_birch, RED) > 20 and lead(far_birches, RED) > 0
    spruces, glade = picture[16:22, 28:40], picture[24:27, 72:80]
    assert lead(spruces, GREEN) > 10 and spruces.mean() < 0.85 * glade.mean()


def pasture(picture):
    assert lead(picture[20:28, 60:70], RED) > 50 and lead(picture[46:52, 5:40], GREEN) > 10


def falls(picture):
    fall, cliff, pool = picture[21:30, 47:53], picture[22:30, 60:70], picture[46:52, 60:90]
    assert fall.mean() > 1.3 * cliff.mean() and lead(pool, BLUE) > 10


def shower(picture):
    assert lead(picture[26:29, 38:44], RED) > 15 and lead(picture[4:12, 76:92], BLUE) > 8
    glint, ground = picture[38:46, 40:44], picture[38:46, 10:20]
    assert glint.mean() > 2 * ground.mean()


def cinema(picture):
    sunset, reflected_sun, water = (
        picture[17:20, 33:38],
        picture[47:51, 57:61],
        picture[47:51, 80:90],
    )
    assert lead(sunset, RED) > 30 and color(reflected_sun)[RED] > 3 * color(water)[RED]


def camp(picture):
    assert color(picture[43:49, 28:33])[RED] > 200  # the flames
    assert picture[10:22, 68:82, RED].max() > 150 > 2 * picture[0:8, 84:96].max()  # a rocket


CHECKS = nave, grove, lake, chess, salon, pottery, court, island
CHECKS += peaks, wood, pasture, falls, shower, cinema, camp


def scenes(game):
    for check in CHECKS:
        game.load_level(f"scenes/{check.__name__}.scene.toml")
        game.advance(0.05)
        yield check


def test_every_scene_shows_what_it_is_there_for(wirework):
    assert len(CHECKS) == len(list(GALLERY.glob("scenes/*.scene.toml")))
    game = wirework.game(GALLERY)
    for check in scenes(game):
        check(game.picture(SIZE, "low"))


def test_each_tier_does_more_than_the_one_below(wirework):
    game = wirework.game(GALLERY)
    for check in scenes(game):
        view = game.view()
        low, medium, high = (
            bill_of(view.scenery.pipeline(), GALLERY, view, SIZE, quality)
            for quality in ("low", "medium", "high")
        )
        assert low.draws < medium.draws < high.draws < 200, check.__name__
