import pytest

from support.graphs import wire
from support.networks import A, B, chooser, give_random_weights, unit, weighted
from support.saves import state
from wirework.compiler import load_game
from wirework.runtime import SaveError


def attach(project, **graph):
    project.graphs["own.graph.toml"] = graph
    project.scene["rock"]["children"], project.scene["own"] = ["own"], {"type": "own.graph.toml"}
    project.settings = "renamed = []"
    return graph["nodes"]


def reloaded(project):
    game = load_game(project.root)
    assert game.load("one") == []
    return game, game.graphs["rock/own"]


def test_a_tree_keeps_its_place_until_its_running_node_is_gone(project, cli):
    wait = {"type": "flow.wait", "seconds": 0.4}
    steps = {"type": "behavior.sequence", "children": ["first", "second"]}
    nodes = attach(project, kind="behavior", nodes={"steps": steps, "first": wait, "second": wait})
    project.played()
    nodes["third"], steps["children"] = wait, ["first", "second", "third"]
    project.game()
    for old in ("steps", "second"):
        assert cli("rename", "node", project.root / "own.graph.toml", old, f"{old}_2").code == 0
    game, tree = reloaded(project)
    assert "second_2" in tree.running
    game.advance(0.4)
    assert "third" in tree.running
    del nodes["second"], steps["children"][1]
    with pytest.raises(SaveError, match=r"rock/own \(own.graph.toml\) restarted.*'steps'"):
        project.game().load("one")


def test_a_recogniser_keeps_its_possible_states_and_their_timers(project, cli):
    nodes = {
        "ready": state(transitions=[{"on": "ring", "to": "rung"}]),
        "rung": state(transitions=[{"after": 1.0, "to": "late"}]),
        "late": state(),
    }
    attach(project, kind="nfa", initial="ready", nodes=nodes)
    old = project.played()
    assert cli("rename", "node", project.root / "own.graph.toml", "rung", "heard").code == 0
    game, recogniser = reloaded(project)
    assert recogniser.is_in("heard")
    for each in (old, game):
        each.advance(0.6)
    assert recogniser.is_in("late") and old.graphs["rock/own"].is_in("late")


def test_what_was_learned_outlasts_renames_and_training_but_not_rewiring(project, cli):
    def write_brain(*sources):
        choice = unit("classes", *sources, classes=["fight", "flee"])
        return project.write("brain.graph.toml", chooser(choice=choice))

    def weights_in(game):
        return game.graphs["rock/own"].snapshot()["nodes"]["brain"]["learned"]["weights"]

    brain = write_brain(weighted(A, [1, -1]), B)
    nodes = {
        "brain": {"type": "brain.graph.toml", "a": 1.0, "b": 0.5},
        "brave": state(transitions=[{"on": "coin", "do": {"to": "teach"}}]),
        "teach": {"type": "network.learn", "answer": wire("brain.move"), "wanted": "flee"},
    }
    attach(project, kind="statechart", initial="brave", nodes=nodes)
    learned = weights_in(project.played())
    give_random_weights(brain)
    assert cli("rename", "node", brain, "choice", "count").code == 0  # which Python must respell
    assert cli("rename", "input", brain, "a", "z").code == 0
    weights = weights_in(reloaded(project)[0])
    assert weights["count"] == [[b, a] for a, b in learned["choice"]]  # `z` comes after `b`
    assert weights["count/bias"] == learned["choice/bias"]
    write_brain(B).with_name("brain.weights.safetensors").unlink()
    with pytest.raises(SaveError, match=r"rock/own/brain \(brain.graph.toml\) forgot"):
        project.game().load("one")
