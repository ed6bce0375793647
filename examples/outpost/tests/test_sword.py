"""The sword hurts what its blade really meets, as the arm's animation carries it."""

import math

import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3, distance

HERE = Vec3(1.5, 0, -1)
BODY = 0.35  # the radius of a guard's capsule
BLADE = [Vec3(0, 0, 0.1 + n / 20) for n in range(21)]  # points from the hilt to the tip


@pytest.fixture
def dummies(game):
    """Guards who stand still, each at a bearing from the way that the player faces, and a gap."""

    def set_up(*places):
        world = game.world
        guards = world.tagged("guard")[::-1]  # the captain, who is wider, comes last
        world.teleport(game.object("player"), HERE)
        world.face(game.object("player"), Vec3(0, 0, 1))
        for guard in guards[len(places) :]:
            game.destroy(guard.path)
        for guard, (degrees, gap) in zip(guards, places, strict=False):
            way = Vec3(math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees)))
            world.teleport(guard, HERE + way * gap)
            world.face(guard, -way)
            game.graph(f"{guard.path}/brain").instance.stop()
        game.advance(0.1)
        return [game.graph(f"{each.path}/wounds") for each in guards[: len(places)]]

    return set_up


def blade(game):
    """As a picture would show it."""
    (matrix,) = game.view().models["assets/sword.glb"]
    return [Vec3(*(matrix @ (*each, 1))[:3]) for each in BLADE]


def hurt_by_a_swing(game, guards):
    game.input.tap("strike")
    game.advance(0.7)
    expect(game.graph("player/controls")).to_have_run("swing/cut")
    return [each["health"] < 100 for each in guards]


def test_a_guard_is_hurt_just_as_the_blade_reaches_him(game, bot, dummies):
    (guard,) = dummies((0, 1.6))
    game.input.tap("strike")
    while min(distance(each.xz, bot.place(guard.object).xz) for each in blade(game)) > BODY:
        assert guard["health"] == 100 and game.tick < 30
        game.step()
    assert distance(blade(game)[0], game.joint("player", "hand_r")) == pytest.approx(0.1, abs=1e-3)
    assert guard["health"] == 100
    game.advance(2 / 60)  # a tick for the trigger to look, and one for `hurt` to arrive
    assert guard["health"] < 100
    expect(guard.object, within=0.05).to_be_playing("flinch")


@pytest.mark.parametrize(("gap", "is_hurt"), [(2.1, True), (2.17, False)])
def test_it_reaches_as_far_as_its_tip(game, dummies, gap, is_hurt):
    assert hurt_by_a_swing(game, dummies((0, gap))) == [is_hurt]


def test_it_cuts_all_before_him_and_none_behind(game, dummies):
    guards = dummies((0, 1.0), (-55, 1.5), (55, 1.5), (180, 1.1), (-135, 1.1))
    assert hurt_by_a_swing(game, guards) == [True, True, True, False, False]


@pytest.mark.parametrize("lean", [(0, 0), (1, 0)], ids=["standing", "walking"])
def test_while_it_is_sharp_nobody_fits_between_two_of_its_places(game, dummies, lean):
    dummies()
    game.input.tap("strike")
    game.step()
    game.input.move("move", *lean)
    expect(game, within=0.2).to_have_sent("sharp")
    tips = [blade(game)[-1]]
    while not any(each.name == "blunt" for each in game.history) and game.tick < 60:
        game.step()
        tips.append(blade(game)[-1])
    strides = list(map(distance, tips, tips[1:]))
    assert sum(strides) > 3.5 and max(strides) < 1.7 * BODY


@pytest.mark.parametrize("lean", [Vec3(), Vec3(0, 0, 1)], ids=["standing", "walking"])
def test_it_comes_low_enough_for_the_smallest_crate(game, bot, dummies, lean):
    dummies()
    game.world.teleport(game.object("crates/crate_6"), HERE + Vec3(0, 0, 1.6) + lean * 0.3)
    game.input.tap("strike")
    game.step()
    bot.lean(lean)
    expect(game.graph("crates/crate_6"), within=0.4).to_have_run("throw")


def test_it_does_no_harm_on_its_way_back(game, dummies):
    (guard,) = dummies((180, 4))
    game.input.tap("strike")
    game.advance(0.38)
    game.world.teleport(guard.object, blade(game)[-1] * Vec3(1, 0, 1))
    game.advance(0.3)
    expect(guard).to_have(health=100)


def test_with_no_anchor_it_is_left_behind_and_misses(game, dummies):
    guards = dummies((0, 1.6))
    game.destroy("player/figure/sword/grip")
    assert hurt_by_a_swing(game, guards) == [False]


def test_a_dodge_takes_the_edge_off_it(game, bot, dummies):
    (guard,) = dummies((0, 1.0))
    game.input.tap("strike")
    game.advance(0.15)
    expect(game.graph("player/controls")).to_have_run("swing/cut")
    bot.dodge(Vec3(0, 0, 1))  # at the guard, so that the blade goes into him
    game.advance(0.3)
    expect(guard).to_have(health=100)


def test_on_the_move_he_strikes_with_his_arms_and_walks_with_his_legs(game, bot, dummies):
    dummies()
    bot.lean(Vec3(0, 0, 1))
    game.advance(0.2)
    game.input.tap("strike")
    lefts, leads = [], []
    for _ in range(34):
        game.step()
        lefts.append(game.joint("player", "hand_r").x - bot.here.x)
        leads.append(game.joint("player", "foot_l").z - game.joint("player", "foot_r").z)
    assert min(lefts) < -0.4 and max(lefts) > 0.2
    assert min(leads) < -0.4 and max(leads) > 0.4
