import numpy as np
import pytest

from support.herds import herd, sheep, write_game
from wirework.compiler import load, load_game
from wirework.runtime import Game
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.crowds import uncompiled
from wirework.runtime.debugging.instances import crowds_of
from wirework.runtime.debugging.live import Watcher
from wirework.runtime.reloading import carry_over
from wirework.studio.bench.stage import Stage

BRAIN = "herd/brain"


@pytest.fixture
def game(write):
    """Of its four sheep, the second has been called and the last has gone."""
    with uncompiled():
        game = load_game(write_game(write, herd()), debug=True)
        game.send("call", to=f"{BRAIN}#1")
        game.send("leave", to=f"{BRAIN}#3")
        game.advance(0.1)
        yield game


def edited(game, write, nodes, **chart):
    was = game.snapshot()
    root = write_game(write, nodes, sheep(**chart))
    new, notes = carry_over(game, load(root / "wirework.toml", debug=True))
    assert game.snapshot() == was
    return new, new.crowds[BRAIN], notes


def test_agents_go_on_as_they_were_with_an_edited_number(game, write):
    old = game.crowds[BRAIN]
    new, agents, notes = edited(game, write, herd({"speed": 6}))
    assert not notes and agents.states == old.states and agents.calls.tolist() == [0, 1, 0, 0]
    assert np.array_equal(agents.positions, old.positions)
    new.advance(0.5)
    assert (agents.positions - old.positions)[:, 0] == pytest.approx([3, 0, 3, 0], abs=1e-3)


def test_agents_of_a_rewired_chart_start_again_where_they_stood(game, write):
    old = game.crowds[BRAIN]
    walking = {"type": "chart.state", "entry": {"to": "nap"}}
    nap = {"type": "flow.wait", "seconds": 0.1, "then": {"to": "walk"}}
    new, agents, [note] = edited(game, write, herd(), walking=walking, nap=nap)
    assert "started again where they stood" in note and agents.states[:3] == [["walking"]] * 3
    assert agents.calls.tolist() == [0, 1, 0, 0] and agents.finished.tolist() == [0, 0, 0, 1]
    new.advance(0.1)
    assert np.array_equal(agents.positions, old.positions)
    new.advance(0.1)
    assert (agents.positions[:3, 0] > old.positions[:3, 0]).all()


def test_more_agents_join_the_others_and_a_moved_area_scatters_all(game, write):
    _, agents, [note] = edited(game, write, herd(count=6))
    assert "number" in note and np.array_equal(agents.positions[:4], game.crowds[BRAIN].positions)
    assert len(np.unique(agents.positions, axis=0)) == 6
    _, agents, notes = edited(game, write, herd(position=[100, 0, 0]))
    assert not notes and agents.positions[:, 0].min() >= 90 and agents.calls.sum() == 1


def test_the_chart_shows_how_many_are_in_each_state(game):
    live = Watcher().report([], crowds_of(game))["sheep.graph.toml"]
    assert {"walking": 2, "called": 1, "alive": 3}.items() <= live["numbers"].items()
    assert {"walking", "called"} <= set(live["active"])
    assert live["values"]["variables.wool"] == "(1, 1, 1, 1)"


def test_a_crowds_chart_is_tried_as_one_object(write):
    root = write_game(write, herd({"speed": 6}))
    scene = load(root / "main.scene.toml")
    [attached] = Blueprint(scene).attachments
    stage = Stage(attached.graph, scene, {}, "", [], [], [])
    game = Game(stage.settings(60, {}), root)
    game.advance(0.5)
    assert not game.crowds and game.graphs[stage.name].states == ["walking"]
    assert game.world.find("herd").position.x == pytest.approx(3)
