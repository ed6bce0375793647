"""The start scene: its hills, its lake and its keep."""

import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3, distance

LAKE_LEVEL = -1.5


@pytest.fixture
def game(wirework):
    game = wirework.game()
    game.ui.click("New game")
    return game


@pytest.fixture
def stage(game, stage):
    """With no referee, since a valley with no guards is won, and a screen would take the input."""
    game.destroy("rules")
    return stage


def ground_at(game, point):
    (land,) = game.world.lands()
    return float(land.heights([[point[0], point[2]]])[0])


def walk(game, bot, *corners):
    """Through some places, each an X and a Z. Yields after each tenth of a second."""
    for x, z in corners:
        ends = game.tick + 360
        while (gap := distance(bot.here, goal := Vec3(x, 0, z))) > 0.5:
            assert game.tick < ends, f"he is stuck at {bot.here}"
            bot.lean((goal - bot.here) / gap)
            game.advance(0.1)
            yield
    game.input.release("move")


def test_he_climbs_the_road_and_a_hill_with_his_feet_on_the_ground(game, bot, stage):
    player, camera = game.object("player"), game.object("camera")
    stage(start := player.position)
    for _ in walk(game, bot, (6, 32), (18, 30)):
        assert player.position.y == pytest.approx(ground_at(game, player.position), abs=0.1)
        assert camera.position.y > ground_at(game, camera.position)
    assert player.position.y > start.y + 1.5


def test_an_unseen_wall_stops_him_and_not_the_camera(game, bot, stage):
    stage((2, ground_at(game, (2, 0, 45)), 45))
    bot.lean(Vec3(0, 0, 1))
    game.advance(1.5)
    assert 47 < bot.here.z < 48 and game.object("camera").position.z > 52


def test_he_wades_into_the_lake_up_to_his_waist_and_can_come_back(game, bot, stage):
    stage((-16, ground_at(game, (-16, 0, 4)), 4))
    depths = []
    for _ in range(30):
        bot.lean(Vec3(-1, 0, 0))
        game.advance(0.1)
        depths.append(LAKE_LEVEL - game.object("player").position.y)
    assert depths[-1] > 0.7 and max(depths) < 1.2
    list(walk(game, bot, (-16, 4)))
    expect(game.graph("player/wading")).to_be_in("dry")


def test_he_walks_through_the_keep_whose_doors_and_portals_open_together(game, bot, stage):
    stage((0, 0, -4))
    leaf, porter = game.object("keep/ways/front_door/leaf"), "keep/ways/front_door/porter"
    portal, seen = game.object("keep/ways/front_door/opening"), set()
    rooms = (0, -12), (-3, -15), (-3, -20.5), (3, -20.5)
    for _ in walk(game, bot, *rooms):
        seen.add((leaf.position.y > 0, portal.fixture.open))
    assert {(False, False), (True, True)} <= seen and (True, False) not in seen
    expect(game.graph(porter)).to_be_in("shut")
    assert (leaf.position.y, portal.fixture.open) == (0, False)
    eye = game.object("camera").position
    assert abs(eye.x) < 5.7 and eye.y < 4.7 and -23.7 < eye.z < -8.3  # it came in with him
    list(walk(game, bot, (9, -20.5)))  # and out by the postern


def test_the_guards_walk_their_rounds_and_fight_as_in_the_arena(game, bot):
    starts = {each.path: bot.place(each) for each in bot.foes()}
    game.advance(2)
    assert all(distance(bot.place(each), starts[each.path]) > 0.3 for each in bot.foes())
    expect(game.graph("keep/ways/front_door/porter")).not_to_have_entered("open")
    bot.play(30, until=lambda: len(bot.foes()) < 5)
    assert len(bot.foes()) == 4
