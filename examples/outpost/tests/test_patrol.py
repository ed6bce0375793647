import json
from pathlib import Path

import pytest

from wirework.compiler import load, load_game
from wirework.runtime import Vec3

PROJECT = Path(__file__).parents[1]


@pytest.fixture
def game():
    return load_game(PROJECT)


def test_a_fresh_guard_walks_at_his_speed(game):
    game.advance(2.0)
    guard = game.world.find("guard")
    assert tuple(guard.position) == pytest.approx((-4 + 2 * 2.0, 0, -3), abs=1e-3)
    assert tuple(game.world.forward(guard)) == pytest.approx((1, 0, 0), abs=1e-3)


def test_he_stops_at_each_corner_in_turn_and_rests_after_the_round(game):
    brain, stops = game.graphs["guard/brain"], []
    for _ in range(60 * 30):
        was = brain.states
        game.step()
        if was == ["walking"] != brain.states:
            stops.append((game.world.find("guard").position, *brain.states))
    assert stops[:4] == [
        (Vec3(4, 0, -3), "look_about"),
        (Vec3(4, 0, 3), "look_about"),
        (Vec3(-4, 0, 3), "look_about"),
        (Vec3(-4, 0, -3), "resting"),
    ]


def test_an_alarm_ends_his_rest():
    guard = load(PROJECT / "graphs/guard.graph.toml")()
    guard.send("dismissed")
    guard.advance(1.0)
    assert guard.states == ["resting"]
    guard.send("alarm")
    assert guard.states == ["walking"]


def test_a_saved_game_goes_on_just_as_the_first(game):
    game.advance(4.5)
    other = load_game(PROJECT, seed=99)
    other.restore(json.loads(json.dumps(game.snapshot())))
    game.advance(20.0)
    other.advance(20.0)
    assert other.snapshot() == game.snapshot()
