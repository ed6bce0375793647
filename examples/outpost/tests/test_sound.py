"""What the valley plays, and what comes out of its mixer."""

import numpy as np
import pytest

from wirework.compiler.testing import expect


@pytest.fixture
def game(wirework):
    game = wirework.game()
    game.ui.click("New game")
    return game


def test_steps_come_with_his_feet_and_a_swing_with_his_sword(game):
    game.advance(0.5)
    expect(game).not_to_have_played("step_*.wav", object="player")
    game.input.hold("move", 0.5, (0, -1))
    game.forget()
    game.input.hold("move", 2.0, (0, -1))  # a run has two steps in 0.66 s
    expect(game).to_have_played("step_*.wav", object="player", times=6)
    game.input.tap("strike")
    expect(game, within=0.3).to_have_played("swing.wav", object="player", times=1)


def test_the_music_ducks_under_a_guards_shout(wirework, game, stage):
    """The same game is heard three times, with other volumes, so the music can be told apart."""
    stage((0, 0, 3), "guards/alaric", at=(0, 0, -1))
    start = game.snapshot()

    def heard(music, voice):
        other = wirework.game()
        other.restore(start)
        for bus, volume in {"effects": 0, "interface": 0, "music": music, "voice": voice}.items():
            other.preferences[f"volume.{bus}"] = volume
        return other.listen(2.2)

    def decibels(samples, since, until):
        return 10 * np.log10(np.mean(samples[int(since * 48_000) : int(until * 48_000)] ** 2))

    both, shout, free = heard(1, 1), heard(0, 1), heard(1, 0)
    ducked = both - shout
    assert decibels(ducked, 0.45, 0.75) - decibels(free, 0.45, 0.75) == pytest.approx(-12, abs=1)
    assert decibels(ducked, 2, 2.2) == pytest.approx(decibels(free, 2, 2.2), abs=0.5)
    assert decibels(shout, 0.3, 0.6) > decibels(ducked, 0.3, 0.6) + 10
    expect(game, within=2).to_have_played("shout_*.wav", object="guards/alaric", times=1)
    expect(game, within=1).to_have_played("fight.mid")
