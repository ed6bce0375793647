"""Run these with `wirework test .`. The `wirework` fixture loads graphs and games."""

from unittest.mock import Mock

import pytest
from starter.nodes.spin import spin

from wirework.compiler.testing import Harness, expect
from wirework.runtime import Vec3


def test_it_rests_for_a_second_after_spinning_for_two(wirework: Harness):
    spinner = wirework.graph("graphs/spinner.graph.toml")
    expect(spinner, during=1.9).to_be_in("spinning")
    spinner.advance(0.1)
    expect(spinner).to_be_in("resting")
    spinner.advance(1.0)
    expect(spinner).to_be_in("spinning")


def test_the_block_turns_at_the_charts_speed(wirework: Harness):
    game = wirework.game()
    game.advance(0.75)  # 60°, at 80° a second
    expect(game.object("block")).to_face((3**0.5, 0, 1))


def test_the_chart_hands_its_speed_to_the_node(wirework: Harness):
    stub = wirework.stub("spin")
    spinner = wirework.graph("graphs/spinner.graph.toml", inputs={"speed": 45})
    spinner.step()
    expect(stub).to_have_been_called(times=1, speed=45)


def test_a_frame_is_cheap(wirework: Harness):
    expect(wirework.game()).to_cost_at_most(draws=50, triangles=1_000, mebibytes=200)


def test_a_node_is_an_ordinary_function():
    context = Mock(dt=0.5)
    context.world.forward.return_value = Vec3(0, 0, 1)
    spin(context, speed=180.0)
    _, heading = context.world.face.call_args.args
    assert tuple(heading) == pytest.approx((1, 0, 0), abs=1e-6)
