"""The captain's network, taught only by how the player dodges his thrusts."""

import itertools

import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3

LEFT, RIGHT = 1, -1


@pytest.fixture
def duel(game, bot, stage):
    wounds = game.graph("player/wounds")

    def blows(sides):
        """Dodges a thrust to each side in turn, and says which of them hit."""
        hits = []
        for side in sides:
            stage((1.8, 0, 2.2), "captain", (1.8, 0, 0.5))
            before = wounds["health"]
            game.step()
            game.run_until(bot.attacker, within=4)
            captain = bot.attacker()
            game.advance(0.2)
            bot.dodge(bot.left_of(captain) * side)
            bot.lean(Vec3())
            game.advance(0.8)
            hits.append(wounds["health"] < before)
        return hits

    return blows


@pytest.mark.parametrize("habit", [LEFT, RIGHT])
def test_he_learns_either_habit_and_is_fooled_when_it_is_broken(duel, habit):
    hits = duel([habit] * 5)
    assert not hits[0] and hits[-2:] == [True, True]
    assert duel([-habit]) == [False]


def test_he_learns_that_the_player_alternates(duel):
    hits = duel(itertools.islice(itertools.cycle([LEFT, RIGHT]), 8))
    assert not any(hits[:2]) and all(hits[-3:])


def test_what_he_has_learnt_outlives_a_restart(game, duel):
    assert duel([RIGHT] * 3)[0] is False
    learning = game.graph("captain/learning")
    learnt = learning.instance.snapshot()["nodes"]["habits"]
    game.input.tap("again")
    game.advance(0.1)
    expect(game.graph("player/wounds")).to_have(health=100)
    assert learning.instance.snapshot()["nodes"]["habits"] == learnt
    assert duel([RIGHT]) == [True]
