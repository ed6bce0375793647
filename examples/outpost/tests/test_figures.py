"""What the animation graphs promise the eye: planted feet, a hand on the spear, a turned head."""

from itertools import pairwise
from statistics import median

import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3, distance, dot, normalize


def slides(game, path, ticks):
    """How far each foot goes, in each tick for which it is on the ground."""
    toes = [game.step() or [game.joint(path, f"toe_{end}") for end in "lr"] for _ in range(ticks)]
    pairs = (zip(*each, strict=True) for each in pairwise(toes))
    return [distance(a, b) for each in pairs for a, b in each if max(a.y, b.y) < 0.016]


def test_the_players_feet_stay_planted_as_he_runs(game, bot, stage):
    stage((1.5, 0, 3))
    bot.lean(Vec3(0, 0, -1))
    game.advance(0.3)
    planted = slides(game, "player", 40)
    assert len(planted) > 15 and max(planted) < 0.012  # he goes 0.07 m in a tick


@pytest.mark.parametrize("guard", ["guards/alaric", "captain"])
def test_a_guards_feet_stay_planted_whatever_his_size(game, stage, guard):
    stage((-8, 0, 9), guard, (1.5, 0, -3), facing=(0, 0, 1))["route"] = [(1.5, 0, 3)]
    game.advance(0.4)
    planted = slides(game, guard, 60)
    assert len(planted) > 40 and median(planted) < 0.002  # of 0.022 m in a tick


def test_a_blow_throws_a_guard_without_dragging_his_feet(game, bot, stage):
    brain = stage((1.5, 0, 1.7), "guards/alaric", (1.5, 0, 0))
    expect(brain.object, within=1).to_be_playing("strike")  # in which his legs take no steps
    game.advance(0.15)
    start = bot.place(brain.object)
    game.send("hurt", to="guards/alaric", damage=1.0, push=Vec3(0, 0, -3))
    assert sum(slides(game, "guards/alaric", 24)) < 0.2
    assert distance(bot.place(brain.object), start) > 0.4


def test_a_guard_who_is_felled_in_the_air_comes_down(game, stage):
    brain = stage((-8, 0, 9), "guards/alaric", (1.5, 0, 0))
    for damage in (1.0, 100.0):
        game.send("hurt", to="guards/alaric", damage=damage)
        game.advance(0.15)
    game.advance(0.1)
    assert brain.is_in("dead") and game.world.position(brain.object).y < 0.02


def test_he_lunges_with_both_hands_on_his_spear_and_steps_back(game, bot, stage):
    brain = stage((1.5, 0, 1.7), "guards/alaric", (1.5, 0, 0))
    expect(brain.object, within=1).to_be_playing("strike")
    game.advance(0.4)
    start, lunges = bot.place(brain.object), []
    game.graph("guards/alaric/wounds").send("hurt", damage=1.0)  # nor does a flinch shake him off
    while brain.is_in("attack"):
        (spear,) = game.view().models["assets/spear.glb"]
        on_shaft = Vec3(*(spear @ (0, 0, 0.38, 1))[:3])
        assert distance(game.joint("guards/alaric", "hand_l"), on_shaft) < 0.05
        lunges.append(bot.place(brain.object).z - start.z)
        game.step()
    assert max(lunges) == pytest.approx(0.42, abs=0.02) and abs(lunges[-1]) < 0.02


def test_a_guard_who_has_seen_the_player_keeps_his_eyes_on_him(game, bot, stage):
    brain = stage((1.5, 0, 1.7), "guards/alaric", (1.5, 0, 0))
    expect(brain.object, within=1).to_be_playing("strike")
    game.advance(0.2)
    game.world.teleport(game.object("player"), Vec3(3, 0, 1.7))
    game.advance(0.3)
    head, crest = (game.joint("guards/alaric", each) for each in ("head", "crest"))
    face = normalize((head - crest).xz)
    assert dot(face, normalize((bot.here - head).xz)) > 0.9
