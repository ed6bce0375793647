import json
import random

import numpy as np
import pytest

from support.games import alone, doing, game_of, near, thing, to
from support.graphs import faults, in_new_process, ruff, through_json, toml, wire
from wirework.compiler import load_game
from wirework.runtime import RunawayError, SnapshotError, Vec3, WireworkError
from wirework.runtime.jobs import SavedJobs
from wirework.runtime.scene_saving import census_of, inherit


def on(event, *actions):
    return {"on": event, "do": [to(each) for each in actions]}


def count(variable):
    return {"type": "variable.set", "variable": variable, "value": {"expr": f"{variable} + 1"}}


SLIME = {
    "variables": {"births": 0, "pokes": 0},
    "nodes": {
        "alive": {
            "type": "chart.state",
            "entry": [to("born"), to("roam"), to("hello")],
            "exit": to("last_words"),
            "transitions": [
                on("split", "die", "left", "right"),
                on("die", "die", "die"),
                on("drop", "drop"),
                on("bud", "bud"),
                on("poke", "poked"),
            ],
        },
        "born": count("births"),
        "poked": count("pokes"),
        "hello": {"type": "event.send", "event": "hello", "receiver": "judge"},
        "roam": {"type": "move.wander", "radius": 1, "pause": 0.05},
        "here": {"type": "object.position"},
        "left": {"type": "object.spawn", "prefab": "slime.scene.toml", "position": wire("here")},
        "right": {"type": "object.spawn", "prefab": "slime.scene.toml", "position": wire("here")},
        "bud": {"type": "object.spawn", "prefab": "slime.scene.toml", "parent": "."},
        "die": {"type": "object.destroy"},
        "drop": {"type": "object.destroy", "object": "./hat"},
        "last_words": {"type": "flow.log", "message": wire("here")},
    },
}
JUDGE = {
    "variables": {"hellos": 0, "log": {"default": ""}},
    "nodes": {
        "s": {
            "type": "chart.state",
            "transitions": [
                on("hello", "greeted"),
                on("object.spawned", "came"),
                on("object.destroyed", "went"),
                on("camp", "camp"),
            ],
        },
        "greeted": count("hellos"),
        "camp": {"type": "object.spawn", "prefab": "camp.scene.toml", "position": [0, 0, 9]},
        **{
            name: {"type": "variable.set", "variable": "log", "value": {"expr": f"log + {text}"}}
            for name, text in (
                ("came", "' +' + object.spawned.object"),
                ("went", "' -' + object.destroyed.object"),
            )
        },
    },
}


@pytest.fixture
def swamp(write):
    write("slime.graph.toml", toml("statechart", **SLIME))
    write("judge.graph.toml", toml("statechart", **JUDGE))
    write("hat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    slime = {
        "slime": thing("hat", "mind", position=[0, 0.5, 1], tags=["slime"]),
        "hat": thing("glow", position=[0, 1, 0], model="hat.obj"),
        "glow": {"type": "scene.point_light"},
        "mind": {"type": "slime.graph.toml"},
    }
    write("slime.scene.toml", toml("scene", nodes=slime))
    camp = {"tent": thing(position=[1, 0, 0]), "eye": {"type": "scene.camera"}}
    write("camp.scene.toml", toml("scene", nodes=camp))
    judge = {"judge": thing("ears"), "ears": {"type": "judge.graph.toml"}}
    return game_of(write, slime | judge)


def told(game, event, path):
    game.send(event, path)
    game.step()


def paths(game):
    return sorted(each.path for each in game.world.objects)


def test_a_slime_splits_into_two_of_itself_from_inside_its_own_graph(swamp, capsys):
    first = swamp.world.find("slime")
    told(swamp, "split", "slime")
    assert [each.path for each in swamp.world.tagged("slime")] == ["slime.1", "slime.2"]
    assert list(swamp.graphs) == ["judge/ears", "slime.1/mind", "slime.2/mind"]
    assert "vec3" in capsys.readouterr().err  # its exit action could still ask where it was
    with pytest.raises(LookupError, match="'slime' has been destroyed"):
        first.position = Vec3(1)
    told(swamp, "split", "slime.1")
    swamp.step()
    assert swamp.graphs["judge/ears"].log == " +slime.1 +slime.2 -slime +slime.3 +slime.4 -slime.1"
    assert len(swamp.view().models["hat.obj"]) == len(swamp.view().lights) == 3


def test_a_prefab_is_placed_as_a_whole_in_its_parents_space(swamp):
    swamp.world.find("judge").position = Vec3(10, 0, 0)
    swamp.spawn("slime.scene.toml", (0, 0, 5), (0, 90, 0), parent="judge")
    hat = swamp.world.find("judge/slime.1/hat")
    assert tuple(swamp.world.position(hat)) == near(11, 1.5, 5)
    assert tuple(swamp.world.forward(hat)) == near(1, 0, 0)


def test_a_new_object_is_drawn_where_it_is_and_not_on_its_way_from_the_origin(swamp):
    told(swamp, "camp", "judge")
    tent = swamp.world.find("camp.1/tent")  # several outer objects get a group
    assert swamp.world.matrices(0.25)[tent.index, :3, 3].tolist() == [1, 0, 9]


def test_an_event_for_what_was_destroyed_is_dropped_and_a_misspelt_one_is_not(swamp):
    for _ in range(2):
        swamp.spawn("slime.scene.toml")
    swamp.send("die", "slime.1")
    swamp.send("split", "slime.1")
    told(swamp, "drop", "slime.2")
    swamp.destroy("slime")
    for path in ("slime", "slime/hat", "slime.1", "slime.1/hat", "slime.2/hat/glow", ""):
        told(swamp, "split", path)
    assert paths(swamp) == ["judge", "slime.2"]
    for path in ("slim", "slime.3", "slime.2/cap"):
        with pytest.raises(ValueError, match="not in the scene"):
            swamp.send("split", path)


def test_rows_are_reused_and_nothing_is_kept_of_the_dead(swamp):
    def churn():
        for _ in range(50):
            path = swamp.spawn("slime.scene.toml").path
            told(swamp, "drop", path)
            told(swamp, "die", path)
        swamp.graphs["judge/ears"].log = ""
        return len(json.dumps(swamp.snapshot())), len(swamp.world.poses)

    (size, rows), (later_size, later_rows) = churn(), churn()
    assert later_size < size + 100 and later_rows == rows == 16


def play(game, dice, ticks):
    for _ in range(ticks):
        slimes = [each.path for each in game.world.tagged("slime")]
        if not slimes:
            game.spawn("slime.scene.toml")
        elif dice.random() < 0.5:
            event = dice.choice(["split", "bud", "die", "die", "drop", "poke"])
            game.send(event, dice.choice(slimes))
        elif dice.random() < 0.2:
            game.send(dice.choice(["camp", "poke"]))
        game.step()


def look(game):
    view = game.view()
    hats = sorted(np.round(view.models.get("hat.obj", []), 4).tolist())
    lights = [matrix.tolist() for _, matrix in view.lights]
    return hats, lights, view.camera and view.camera[1].tolist(), list(game.graphs)


@pytest.mark.parametrize("seed", range(4))
def test_any_snapshot_restores_from_any_other_moment_and_plays_on_the_same(swamp, seed):
    moments = []
    for stretch in range(8):
        moments.append((swamp.snapshot(), look(swamp)))
        play(swamp, random.Random(f"{seed} {stretch}"), 12)
    assert any(len(each["census"]["spawned"]) > 2 for each, _ in moments)
    dice = random.Random(seed)
    for stretch in dice.sample(range(7), 7):
        snapshot, seen = moments[stretch]
        swamp.restore(json.loads(json.dumps(snapshot, sort_keys=True)))
        assert (swamp.snapshot(), look(swamp)) == (snapshot, seen)
        play(swamp, random.Random(f"{seed} {stretch}"), 12)
        assert (swamp.snapshot(), look(swamp)) == moments[stretch + 1]
        play(swamp, dice, 12)  # another history, in which the same names go to other objects


def test_a_restore_runs_no_action_and_keeps_the_handles_of_what_lasted(swamp, capsys):
    judge, ears = swamp.world.find("judge"), swamp.graphs["judge/ears"]
    swamp.step()
    early = swamp.snapshot()
    told(swamp, "split", "slime")
    swamp.step()
    late = swamp.snapshot()
    capsys.readouterr()
    for snapshot, hellos in ((early, 1), (late, 3), (early, 1)):
        swamp.restore(snapshot)
        swamp.step()
        assert ears.hellos == hellos and swamp.world.find("judge") is judge
    assert capsys.readouterr().err == ""


def test_a_new_process_goes_on_from_a_snapshot_with_spawns(swamp, write, tmp_path):
    play(swamp, random.Random(1), 40)
    swamp.send("split")
    saved = write("saved.json", json.dumps(swamp.snapshot()))
    program = """if True:
        import json, sys
        from wirework.compiler import load_game
        game = load_game(sys.argv[1])
        assert "networkx" not in sys.modules
        game.restore(json.load(open(sys.argv[2])))
        game.advance(0.5)
        print(json.dumps(game.snapshot()))
    """
    swamp.advance(0.5)
    assert json.loads(in_new_process(program, tmp_path, saved)) == through_json(swamp.snapshot())


@pytest.mark.parametrize(
    "spawned",
    [
        {"path": "slime.1", "prefab": "ogre.scene.toml"},
        {"path": "cave/slime.1", "prefab": "slime.scene.toml"},
        {"path": "judge", "prefab": "slime.scene.toml"},
        {"path": "slime.1", "prefab": "camp.scene.toml"},
    ],
)
def test_a_snapshot_whose_spawns_do_not_fit_changes_nothing(swamp, spawned):
    swamp.spawn("slime.scene.toml")
    damaged = swamp.snapshot()
    damaged["census"]["spawned"] = [spawned]
    told(swamp, "split", "slime.1")
    before = swamp.snapshot()
    with pytest.raises(SnapshotError):
        swamp.restore(damaged)
    assert swamp.snapshot() == before


@pytest.mark.parametrize("kind", ["move.to", "move.flee", "move.face", "tween.position"])
def test_a_target_that_is_destroyed_is_lost_and_a_misspelt_one_is_an_error(write, kind):
    def game(name):
        port = "object" if kind == "tween.position" else "target"
        write("mind.graph.toml", doing(kind, **{port: name}))
        nodes = {"cat": thing("mind"), "mouse": thing(position=[1, 0, -3])}
        return game_of(write, nodes | {"mind": {"type": "mind.graph.toml"}})

    hunt = game("mouse")
    hunt.step()
    hunt.destroy("mouse")
    hunt.step()
    assert hunt.graphs["cat/mind"].states == ["lost"]
    with pytest.raises(LookupError, match="no object 'moose'"):
        game("moose").step()


def test_a_prefab_that_spawns_itself_as_it_starts_is_stopped(write):
    write("mind.graph.toml", doing("object.spawn", prefab="main.scene.toml"))
    with pytest.raises(RunawayError, match=r"'main.scene.toml': each spawns another"):
        game_of(write, {"cell": thing("mind"), "mind": {"type": "mind.graph.toml"}})


def test_with_no_game_a_spawn_fails_and_the_graph_goes_on(write):
    write("coin.scene.toml", toml("scene", nodes={"coin": thing()}))
    assert alone(write, "object.spawn", prefab="coin.scene.toml").states == ["failed"]
    assert alone(write, "object.destroy").states == ["then"]


def test_a_prefab_is_compiled_checked_and_kept_fresh_with_its_graph(swamp, write, tmp_path, cli):
    assert cli("compile", tmp_path / "judge.graph.toml", "-o", tmp_path / "out").code == 0
    assert sorted(each.stem for each in tmp_path.glob("out/*.py")) == [
        "__init__",
        "_judge_crowd",
        "camp",
        "judge",
    ]
    assert ruff("check", tmp_path / "build") == ruff("format", "--check", tmp_path / "build") == ""
    write("camp.scene.toml", toml("scene", nodes={"hut": thing()}))
    assert load_game(tmp_path).spawn("camp.scene.toml").path == "hut.1"
    with pytest.raises(WireworkError, match="no graph of the game spawns it"):
        swamp.spawn("main.scene.toml")
    write("camp.scene.toml", toml("scene", nodes={"hut": thing(model="hut.obj")}))
    (fault,) = [each for each in faults(tmp_path / "judge.graph.toml") if "warning" not in each]
    assert fault.startswith("camp.scene.toml") and "no file 'hut.obj'" in fault


@pytest.mark.parametrize(
    ("prefab", "message"),
    [
        ("cion.scene.toml", "Did you mean 'coin.scene.toml'?"),
        ("coin.scene.toml", "is a function graph, and only a scene can be spawned"),
        ("mind.graph.toml", "not of a kind that it reads"),
    ],
)
def test_what_is_no_scene_cannot_be_spawned(write, prefab, message):
    write("coin.scene.toml", toml("function"))
    (fault,) = faults(write("mind.graph.toml", doing("object.spawn", prefab=prefab)))
    assert "node 'it'" in fault and message in fault


def test_a_new_build_inherits_the_spawns_that_still_have_a_place(swamp, write, tmp_path):
    told(swamp, "split", "slime")
    told(swamp, "bud", "slime.1")
    told(swamp, "drop", "slime.2")
    swamp.spawn("slime.scene.toml", parent="judge")
    write("main.scene.toml", (tmp_path / "slime.scene.toml").read_text())
    judge_is_gone = json.loads(json.dumps(SLIME).replace('"judge"', '"*"'))
    write("slime.graph.toml", toml("statechart", **judge_is_gone))
    new = load_game(tmp_path)
    [note] = inherit(new.world, census_of(swamp.world), SavedJobs())
    assert note.startswith("judge/slime.4 is gone")
    assert paths(new) == [path for path in paths(swamp) if not path.startswith("judge")]
    assert list(new.graphs) == ["slime.1/mind", "slime.2/mind", "slime.1/slime.3/mind"]
    assert new.spawn("slime.scene.toml").path == "slime.5"
