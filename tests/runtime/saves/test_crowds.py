import json

import numpy as np
import pytest

from support.herds import herd, sheep, write_game
from wirework.compiler import load_game
from wirework.runtime import SaveError
from wirework.runtime.crowds import saving, uncompiled

BRAIN = "herd/brain"
PYTHON = """
import os
from wirework.nodes import action

@action("pen.aside")
def aside() -> None:
    os.getcwd()
"""


@pytest.fixture(autouse=True)
def _uncompiled():
    with uncompiled():
        yield


def busy_sheep(**nodes):
    """It also has a history, regions, a timer, dice, a wait for an event and a delayed event."""
    chart = sheep()
    more = {
        "both": {"type": "chart.parallel", "children": ["alive", "mood"]},
        "mood": {"type": "chart.state", "children": ["awake", "asleep"]},
        "awake": {
            "type": "chart.state",
            "children": ["calm", "glad", "back"],
            "transitions": [{"after": 0.2, "to": "asleep"}],
        },
        "back": {"type": "chart.history", "deep": True},
        "calm": {"type": "chart.state", "transitions": [{"after": {"from": "dice"}, "to": "glad"}]},
        "dice": {"type": "random.number", "low": 0.05, "high": 0.4},
        "glad": {"type": "chart.state", "entry": {"to": "later"}},
        "later": {
            "type": "event.send",
            "event": "call",
            "receiver": ".",
            "delay": 0.5,
            "place": [1, 2, 3],
        },
        "asleep": {"type": "chart.state", "entry": {"to": "listen"}},
        "listen": {"type": "event.wait", "event": "wake", "then": {"to": "back"}},
    }
    return chart | {"initial": "both", "nodes": chart["nodes"] | more | nodes}


def played(write):
    game = load_game(write_game(write, herd(count=8), busy_sheep()))
    game.send("call", to=f"{BRAIN}#1", place=[4, 5, 6])
    game.send("leave", to=f"{BRAIN}#3")
    game.advance(0.3)
    game.save("one")
    assert game.crowds[BRAIN]._singles is None
    return game


def assert_go_on_alike(*games):
    for step in range(6):
        for game in games:
            if step == 2:
                game.send("wake")
            game.advance(0.15)
        first, second = (game.crowds[BRAIN] for game in games)
        assert first.states == second.states and np.array_equal(first.home, second.home)
        assert np.allclose(first.positions, second.positions, atol=1e-4)


def assert_columns_go_by_the_authors_names(saved):
    tables = {"body", "state", "outcome", "delayed", "variables", "nodes", "running", "awaited"}
    tables |= {"timers", "regions", "history", "draws"}
    assert {key.partition(".")[0] for key in saved["rows"]} == tables
    assert {"running.walk", "timers.awake/asleep", "nodes.events/call:place"} <= saved[
        "rows"
    ].keys()
    assert "payload.place:vec3.value" in saved["delayed"]


@pytest.mark.filterwarnings("ignore::wirework.runtime.crowds.CrowdWarning")
def test_a_kernels_save_opens_after_a_fallback(write, monkeypatch):
    game, count = played(write), 8
    assert_columns_go_by_the_authors_names(game.snapshot()["graphs"][BRAIN])
    monkeypatch.setattr(saving, "_MOST_LISTED", 1)  # so the snapshot has bytes, and the save lists
    write("nodes/aside.py", PYTHON)
    chart = busy_sheep(answer={"type": "pen.aside"})
    root = write_game(write, herd(count=count), chart)
    restored, loaded = load_game(root), load_game(root)
    restored.restore(json.loads(json.dumps(game.snapshot())))
    assert loaded.load("one") == [] and loaded.crowds[BRAIN]._singles
    assert loaded.snapshot()["graphs"] == restored.snapshot()["graphs"]
    assert_go_on_alike(game, loaded)


def test_agents_go_on_after_harmless_edits(write):
    game = played(write)
    chart = busy_sheep(spare={"type": "chart.state"})
    chart["nodes"]["alive"]["children"].append("spare")
    chart["nodes"]["alive"]["transitions"].append({"on": "stray", "to": "spare"})
    chart["variables"] = {
        "age": 2.0,
        **chart["variables"],
        "girth": 3.0,
        "calls": {"type": "int", "default": 9},
    }
    new = load_game(write_game(write, herd(count=8), chart))
    assert new.load("one") == []
    agents = new.crowds[BRAIN]
    assert agents.calls.tolist() == [9, 1, *[9] * 6] and agents._singles is None
    assert (set(agents.age), set(agents.girth)) == ({2}, {3})
    assert_go_on_alike(game, new)


def test_agents_follow_renames(write, cli):
    game = played(write)
    root = write("wirework.toml", 'scene = "main.scene.toml"\nrenamed = []').parent
    chart = root / "sheep.graph.toml"
    for old in ("walk", "mood", "awake", "back", "dice", "listen"):
        assert cli("rename", "node", chart, old, f"{old}_2").code == 0
    assert cli("rename", "variable", chart, "calls", "cries").code == 0
    assert cli("rename", "event", root, "call", "summon").code == 0
    new = load_game(root)
    assert new.load("one") == [] and new.crowds[BRAIN].cries.sum() == 1
    for each in (game, new):
        each.advance(0.6)
    assert new.crowds[BRAIN].cries.tolist() == game.crowds[BRAIN].calls.tolist()
    assert new.crowds[BRAIN].states == game.crowds[BRAIN].states


def test_a_new_timer_in_an_active_state_is_a_misfit(write):
    game = played(write)
    chart = busy_sheep()
    chart["nodes"]["walking"]["transitions"] = [{"after": 1.0, "to": "called"}]
    new = load_game(write_game(write, herd(count=8), chart))
    with pytest.raises(SaveError, match=r"herd/brain.*'walking' has new timers"):
        new.load("one")
    new.load("one", partial=True)
    assert np.array_equal(new.crowds[BRAIN].positions, game.crowds[BRAIN].positions)
    assert new.crowds[BRAIN].finished.tolist() == game.crowds[BRAIN].finished.tolist()
