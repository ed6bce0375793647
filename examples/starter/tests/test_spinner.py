from pathlib import Path

import pytest

from wirework.compiler import load, load_game

PROJECT = Path(__file__).parents[1]


def test_it_rests_for_a_second_after_spinning_for_two():
    spinner = load(PROJECT / "graphs/spinner.graph.toml")()
    spinner.advance(2.0)
    assert spinner.states == ["resting"]
    spinner.advance(1.0)
    assert spinner.states == ["spinning"]


def test_the_block_turns_at_the_speed_that_the_scene_gives_it():
    game = load_game(PROJECT)
    game.advance(0.75)  # 60°, at 80° a second
    assert game.world.forward(game.world.find("block")).z == pytest.approx(0.5, abs=1e-4)
