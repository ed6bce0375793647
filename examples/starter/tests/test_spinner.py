from pathlib import Path
from unittest.mock import Mock

import pytest
from starter.nodes.spin import spin

from wirework.compiler import load, load_game
from wirework.runtime import Vec3

PROJECT = Path(__file__).parents[1]


def test_a_node_is_an_ordinary_function():
    context = Mock(dt=0.5)
    context.world.forward.return_value = Vec3(0, 0, 1)
    spin(context, speed=180.0)
    _, heading = context.world.face.call_args.args
    assert tuple(heading) == pytest.approx((1, 0, 0), abs=1e-6)


def test_it_rests_for_a_second_after_spinning_for_two():
    spinner = load(PROJECT / "graphs/spinner.graph.toml")()
    spinner.advance(2.0)
    assert spinner.states == ["resting"]
    spinner.advance(1.0)
    assert spinner.states == ["spinning"]


def test_the_block_turns_at_the_charts_speed():
    game = load_game(PROJECT)
    game.advance(0.75)  # 60°, at 80° a second
    assert game.world.forward(game.world.find("block")).z == pytest.approx(0.5, abs=1e-4)
