import json
import random

import numpy as np
import pytest

from support.prefabs import all_faults
from support.saves import Project, state, whole
from wirework.runtime.explaining import why
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Timeline

MENU, HANDS, MIND = "rock/menu", "hero/hands", "hero/mind"


def on(event, action):
    return {"on": event, "do": {"to": action}}


def noting(text):
    return {"type": "variable.set", "variable": "log", "value": {"expr": f"log + {text!r}"}}


@pytest.fixture
def project(write, tmp_path, monkeypatch):
    """The menu holds the pause while it is `open`, and closes by itself after a second."""
    monkeypatch.setenv("WIREWORK_SAVES", str(tmp_path / ".saves"))
    project = Project(write)
    project.settings = '[input]\nfire = "f"\nwalk = "wasd"'
    moves = [on("game.paused", "p"), on("game.resumed", "r"), on("action.release.fire", "u")]
    project.graphs["menu.graph.toml"] = {
        "kind": "statechart",
        "while_paused": True,
        "variables": {"log": {"default": ""}, "ticks": whole()},
        "nodes": {
            "all": state("shut", "open", transitions=[*moves, on("coin", "c")]),
            "shut": state(transitions=[{"on": "menu", "to": "open"}]),
            "idle": state(transitions=[{"on": "keep", "to": "saving"}]),
            "saving": state(entry={"to": "save"}),
            "open": state(
                "idle",
                "saving",
                entry=[{"to": "hold"}, {"to": "chore"}],
                transitions=[{"after": 1.0, "to": "shut"}],
            ),
            "hold": {"type": "game.hold_pause"},
            "chore": {"type": "chore.graph.toml"},
            "save": {"type": "game.save", "then": {"to": "s"}, "loaded": {"to": "l"}},
            **{letter: noting(letter) for letter in "prucsl"},
        },
    }
    heard = {"down": "action.press.fire", "up": "action.release.fire", "raw": "input.release.f"}
    heard |= {"go": "action.press.walk"}
    project.graphs["hands.graph.toml"] = {
        "kind": "activity",
        "variables": {"log": {"default": ""}, "sum": 0.0},
        "nodes": {
            **{
                f"on_{name}": {"type": "on.event", "event": event, "then": {"to": name}}
                for name, event in heard.items()
            },
            **{name: noting(f"{name} ") for name in heard},
            "each": {"type": "on.frame", "every": 1, "then": {"to": "add"}},
            "rate": {"type": "input.tap_rate", "action": "fire"},
            "fire": {"type": "input.button", "action": "fire"},
            "more": {
                "type": "math.expression",
                "expression": "sum + rate + held",
                "sum": {"expr": "sum"},
                "rate": {"from": "rate"},
                "held": {"from": "fire.seconds"},
            },
            "add": {"type": "variable.set", "variable": "sum", "value": {"from": "more"}},
        },
    }
    project.scene["rock"]["children"] = ["menu"]
    project.scene["hero"]["children"].append("hands")
    project.scene |= {name: {"type": f"{name}.graph.toml"} for name in ("menu", "hands")}
    return project


def ticks(game, count):
    for _ in range(count):
        game.step()


def world_of(game):
    saved = game.snapshot()
    del saved["graphs"][MENU]
    return game.world_clock.tick, saved["graphs"], saved["objects"], saved["variables"]


def test_a_game_that_is_paused_at_any_tick_goes_on_as_one_that_never_was(project):
    plain, paused, chance = project.game(), project.game(), random.Random(3)
    for tick in range(200):
        if chance.random() < 0.3:
            event = chance.choice(["work", "ring", "coin"])
            plain.send(event)
            paused.send(event)
        if not tick or chance.random() < 0.3:
            paused.pause()
            ticks(paused, chance.randrange(1, 9))
            if chance.random() < 0.3:
                paused.input.tap("fire", "a")
                paused.step()
                paused.restore(json.loads(json.dumps(paused.snapshot())))
            paused.resume()
        signals = [[chance.choice("fw"), chance.randrange(2)]] * (chance.random() < 0.3)
        for game in plain, paused:
            game.input.feed(signals)
            game.step()
        assert world_of(paused) == world_of(plain), tick
    assert paused.clock.tick > 400 and plain.graphs[HANDS].sum > 0 and plain.variables["score"]


def test_a_state_holds_the_pause_and_its_timers_run_on_the_clock_that_never_stops(project):
    game = project.game()
    game.pause()
    ticks(game, 100)
    game.resume()
    game.send("menu")
    game.step()
    game.resume()  # which doesn't undo a hold
    ticks(game, 59)
    menu = game.graphs[MENU]
    assert game.is_paused and game.world_clock.tick == 1
    assert menu.snapshot()["nodes"]["chore"]["variables"]["rounds"] == 2
    game.step()
    assert not game.is_paused and menu.states == ["shut"]
    game.step()
    assert (game.world_clock.tick, game.clock.tick, menu.log) == (2, 162, "prpr")


def test_a_marked_graphs_timer_is_right_across_a_pause_that_ends_before_it(project):
    del project.graphs["menu.graph.toml"]["nodes"]["open"]["entry"]
    for name in ("hold", "chore"):
        del project.graphs["menu.graph.toml"]["nodes"][name]
    game = project.game()
    game.send("menu")
    ticks(game, 10)
    game.pause()
    ticks(game, 20)
    game.resume()
    ticks(game, 30)
    assert game.graphs[MENU].states == ["idle"]
    game.step()
    assert game.graphs[MENU].states == ["shut"]


def test_events_wait_for_the_world_and_nobody_hears_one_twice(project):
    game = project.game()
    game.pause()
    game.send("coin")
    ticks(game, 3)
    assert (game.graphs[MENU].log, game.graphs[MIND].gold) == ("pc", 0)
    game.resume()
    game.step()
    assert (game.graphs[MENU].log, game.graphs[MIND].gold) == ("pcr", 5)


def test_past_a_limit_only_repeats_are_dropped_with_one_warning(project, monkeypatch, caplog):
    monkeypatch.setattr("wirework.runtime.pausing.MAX_WAITING", 3)
    game = project.game()
    game.step()
    game.pause()
    for event in ["coin"] * 9 + ["ring"]:
        game.send(event)
        game.step()
    game.resume()
    game.advance(1.1)
    assert (game.graphs[MIND].gold, game.graphs["hero/ears"].heard) == (15, 1)
    assert len(caplog.messages) == 1 and "'coin'" in caplog.text


def test_the_world_learns_only_how_the_keys_stand_after_a_pause(project):
    game = project.game()
    game.input.press("f")
    ticks(game, 2)
    game.pause()
    game.input.release("f")
    game.input.press("w")
    ticks(game, 3)
    assert game.graphs[HANDS].log == "down "
    game.resume()
    game.step()
    assert sorted(game.graphs[HANDS].log.split()) == ["down", "go", "raw", "up"]
    assert game.input["fire"].released and game.graphs[MENU].log == "pur"
    game.pause()
    game.input.press("f")
    game.step()
    game.resume()
    game.step()
    assert game.input["fire"].held and game.graphs[HANDS].log.count("down") == 1


def test_a_job_ends_during_a_pause_only_for_a_graph_that_goes_on(project):
    code = 'from wirework.nodes import background\n@background("tale.slow")\n'
    project.write("nodes/slow.py", code + "def slow() -> int:\n    return 1")
    job = {"slow": {"type": "tale.slow", "done": {"to": "j"}}, "j": noting("j")}
    project.graphs["hands.graph.toml"]["nodes"] |= job
    project.graphs["hands.graph.toml"]["nodes"]["start"] = {
        "type": "on.start",
        "then": {"to": "slow"},
    }
    project.graphs["menu.graph.toml"]["nodes"] |= job
    project.graphs["menu.graph.toml"]["nodes"]["shut"]["entry"] = {"to": "slow"}
    game = project.game()
    game.pause()
    ticks(game, 5)
    assert (game.graphs[MENU].log, game.graphs[HANDS].log) == ("pj", "")
    game.resume()
    game.step()
    assert game.graphs[HANDS].log == "j"


def test_the_picture_stands_still_between_paused_ticks(project):
    project.scene["hero"] |= {"type": "scene.camera"}
    game = project.game()
    game.send("work")
    ticks(game, 10)
    assert not np.array_equal(game.view(0.2).camera[1], (last := game.view()).camera[1])
    game.pause()
    for share in (0.2, 0.9, 0.1):
        game.step()
        view = game.view(share)
        assert view.time == last.time and np.array_equal(view.camera[1], last.camera[1])


def test_a_save_from_the_menu_opens_in_the_menu_with_its_waiting_events(project):
    game = project.game()
    game.send("work")
    for event in ("menu", "coin", "keep"):
        game.send(event)
        ticks(game, 5)
    project.variables["spare"] = whole()
    edited = project.game()
    assert edited.load("quick") == [] and edited.is_paused
    ticks(edited, 4 + 100)
    ticks(game, 100)
    assert (game.graphs[MENU].log, edited.graphs[MENU].log) == ("pcsr", "pclr")
    assert edited.graphs[MIND].gold == 5 and edited.world_clock.tick == game.world_clock.tick
    assert edited.world.find("hero").position == game.world.find("hero").position


def test_rewinding_goes_through_pauses(project):
    game, seen = project.game(), []
    with Timeline(game) as timeline:
        for tick in range(30):
            {5: game.pause, 8: lambda: game.send("coin"), 15: game.resume}.get(tick, int)()
            game.step()
            seen.append((game.world_clock.tick, game.graphs[MIND].gold, game.graphs[MENU].log))
        for tick in (12, 29, 3, 17):
            timeline.seek(tick)
            now = game.world_clock.tick, game.graphs[MIND].gold, game.graphs[MENU].log
            assert now == seen[tick - 1]


def test_a_reload_keeps_the_pause_unless_it_takes_the_hold_away(project):
    game, menu = project.game(), project.graphs["menu.graph.toml"]
    game.send("work")
    game.send("menu")
    ticks(game, 20)
    project.mind["busy"]["transitions"][0]["after"] = 0.5
    game, notes = carry_over(game, project.game().settings)
    ticks(game, 20)
    assert not notes and game.is_paused and game.world_clock.tick == 1
    menu["nodes"]["open"]["entry"].pop(0)
    del menu["nodes"]["hold"]
    game, _ = carry_over(game, project.game().settings)
    ticks(game, 1 + 29)
    assert game.world_clock.tick == 30 and game.graphs[MIND].states == ["busy"]
    game.step()
    assert game.graphs[MIND].states == ["idle"]
    menu["while_paused"] = False
    _, notes = carry_over(game, project.game().settings)
    assert notes == ["rock/menu started afresh: `while_paused` has changed."]


def test_a_level_loads_during_a_pause_and_starts_unpaused(project):
    game = project.game()
    game.pause()
    game.send("coin")
    ticks(game, 5)
    game.load_level("main.scene.toml")
    ticks(game, 3)
    assert not game.is_paused and game.world_clock.tick == 2 and game.graphs[MIND].gold == 0
    assert game._levels.state.since == 0


def test_a_graph_that_would_stop_itself_cannot_hold_the_pause(project):
    project.game()
    assert not any("hold_pause" in each for each in all_faults(project.root))
    project.graphs["menu.graph.toml"]["while_paused"] = False
    game = project.game()
    [told] = [each for each in all_faults(project.root) if "hold_pause" in each]
    assert "node 'menu'" in told and "at the top of menu.graph.toml" in told
    game.send("menu")
    with pytest.raises(RuntimeError, match="while_paused = true"):
        game.step()
    assert not game.is_paused


def test_the_debugger_counts_a_timer_in_the_time_of_its_graph(project):
    game = project.game(debug=True)
    game.send("work")
    ticks(game, 31)
    game.pause()
    ticks(game, 500)
    assert "1.5 s (90 ticks) left" in why(game.graphs[MIND], [], "busy", 0).text
