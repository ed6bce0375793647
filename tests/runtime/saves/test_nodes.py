import os
import time

import pytest

from support.games import alone
from support.saves import state, whole
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Timeline
from wirework.runtime.saves import slots

MENU = "rock/menu"


@pytest.fixture
def game(project):
    """Each event runs one action, and the chart then rests in the state named as its exit."""
    slot, ends = {"slot": "my game."}, {name: {"to": name} for name in ("then", "failed")}
    doing = {
        "save": {"type": "game.save", **slot, **ends, "loaded": {"to": "loaded"}},
        "load": {"type": "game.load", **slot, "failed": {"to": "failed"}},
        "delete": {"type": "game.delete_save", **slot, **ends},
    }
    moves = [{"on": name, "to": f"in_{name}"} for name in doing]
    moves += [{"on": "look", "do": {"to": "look"}}, {"on": "game.loaded", "do": {"to": "keep"}}]
    inner = {name: state() for name in ("ready", "then", "loaded", "failed")}
    inner |= {f"in_{name}": state(entry={"to": name}) for name in doing}
    nodes = {
        "menu": state(*inner, transitions=moves),
        "has": {"type": "game.has_save", **slot},
        "look": {"type": "variable.set", "variable": "found", "value": {"from": "has"}},
        "keep": {"type": "variable.set", "variable": "slot", "value": {"expr": "game.loaded.slot"}},
    }
    variables = {"found": {"type": "bool"}, "slot": {"type": "str"}, "spare": whole()}
    chart = {"initial": "menu", "variables": variables, "nodes": nodes | inner | doing}
    project.graphs["menu.graph.toml"] = {"kind": "statechart", **chart}
    project.scene["rock"]["children"] = ["menu"]
    project.scene["menu"] = {"type": "menu.graph.toml"}
    return project.game()


def after(game, *events):
    for event in events:
        game.send(event)
        game.advance(2 / 60)
    return game.graphs[MENU]


def test_a_menu_lists_slots_with_their_dates_and_seldom_looks_at_the_disk(project, monkeypatch):
    project.graphs["ears.graph.toml"]["variables"] |= {
        name: {"type": "str"} for name in ("newest", "date", "last")
    }
    project.ears |= {
        "each": {
            "type": "on.frame",
            "every": 1,
            "then": [{"to": name} for name in ("a", "b", "c")],
        },
        "saves": {"type": "game.saves"},
        "when": {"type": "game.save_date", "slot": " old"},
        "a": {"type": "variable.set", "variable": "newest", "value": {"from": "saves.newest"}},
        "b": {"type": "variable.set", "variable": "date", "value": {"from": "when"}},
        "c": {"type": "variable.set", "variable": "last", "value": {"from": "oldest"}},
        "oldest": {
            "type": "math.expression",
            "expression": "all[-1].date",
            "all": {"from": "saves.saves"},
        },
    }
    game, looks, look = project.game(), [], slots.times_of
    monkeypatch.setattr(slots, "times_of", lambda name: looks.append(name) or look(name))
    game.save("old")
    then = time.mktime((2020, 5, 17, 21, 4, 0, 0, 0, -1))
    os.utime(slots.path_of("tale", "old"), (then, then))
    game.advance(1)
    ears = game.graphs["hero/ears"]
    assert (ears.newest, ears.date, len(looks)) == ("old", "2020-05-17 21:04", 1)
    game.save("new")
    game.step()
    assert (ears.newest, ears.last) == ("new", "2020-05-17 21:04")
    slots.path_of("tale", "new").unlink()
    game.advance(2)
    assert (ears.newest, len(looks)) == ("old", 3)


def test_a_graph_saves_loads_and_deletes(game):
    assert not after(game, "look").found and after(game, "load").states == ["failed"]
    assert "no such save" in game.graphs[MENU]._load.error
    menu = after(game, "coin", "save", "look")
    assert (menu.states, menu.found, game.saves()) == (["then"], True, ["my game."])
    menu = after(game, "coin", "load")
    assert (menu.states, menu.slot, game.graphs["hero/mind"].gold) == (["loaded"], "my game.", 5)
    assert after(game, "delete").states == ["then"] and not after(game, "look").found


def test_a_save_that_cannot_be_written_fails(game, saves_folder):
    saves_folder.parent.mkdir(parents=True)
    saves_folder.touch()
    assert after(game, "save").states == ["failed"]


def test_a_game_saved_as_it_quits_goes_on(game, project):
    game.send("save")
    game.quit()
    game.step()
    new = project.game()
    new.load("my game.")
    new.advance(0.1)
    assert game.finished and not new.finished and new.graphs[MENU].states == ["loaded"]


def test_a_request_outlasts_a_snapshot_and_a_hot_reload(game, project):
    game.graphs[MENU].send("save")
    restored = project.game()
    restored.restore(game.snapshot())
    for each in (restored, carry_over(game, game.settings)[0]):
        each.delete_save("my game.")
        each.step()
        assert each.saves() == ["my game."]


def test_a_rewind_touches_no_file_and_goes_through_a_load(game, saves_folder):
    timeline, seen = Timeline(game), []
    for event in ("look", "coin", "save", "look", "coin", "load", "coin", "look"):
        game.send(event)
        for _ in range(2):
            game.step()
            seen.append((timeline.tick, game.snapshot()))
    game.delete_save("my game.")
    for tick, snapshot in reversed(seen[1::2]):
        timeline.seek(tick)
        assert timeline.game.snapshot()["graphs"] == snapshot["graphs"]
    assert not list(saves_folder.iterdir())


def test_a_recording_that_starts_from_a_save_replays_without_it(game, project, cli, tmp_path):
    after(game, "coin", "save")
    trace = tmp_path / ".run.trace"
    run = "run", project.root, "--headless", "--frames", 5, "--load", "my game.", "--record", trace
    assert cli(*run).code == 0
    game.delete_save("my game.")
    assert cli("replay", trace).code == 0


def test_with_no_game_they_fail(write):
    assert alone(write, "game.save").states == ["failed"]
