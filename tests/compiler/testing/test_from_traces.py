import contextlib
import json
import random
import runpy
from pathlib import Path

import pytest

from support import debugging, herds
from support.charts import state, to
from support.games import thing
from support.graphs import ruff, toml, wire
from support.projects import ARENA
from support.recordings import BRAIN, SETTINGS, Walk, run_to, stroll
from wirework.compiler import load, load_game
from wirework.compiler.testing import GameUnderTest, Harness, expect
from wirework.compiler.testing.from_traces import NoTestError, making, save_as_test
from wirework.runtime import Vec3
from wirework.runtime.errors import WireworkError
from wirework.runtime.replay import Recorder, Trace
from wirework.runtime.solo import solo_game

OUTPOST = Path(__file__).parents[3] / "examples/outpost"


@pytest.fixture(autouse=True)
def _two_shakes(monkeypatch):
    monkeypatch.setattr(making, "SHAKEN_TRIALS", 2)  # for speed


@pytest.fixture
def walk(write):
    return Walk(write)


@contextlib.contextmanager
def recording(folder, make=None, trace=None, **options):
    make = make or (lambda: load_game(folder, seed=5))
    with Recorder(make, trace or folder / "run.trace", watch=True, **options) as recorder:
        yield recorder.game


def saved(folder, **options):
    test = folder / "tests/test_run.py"
    result = save_as_test(Trace(folder / "run.trace"), folder, test, **options)
    return test.read_text("utf-8"), "\n".join(result.notes)


def run(test):
    with Harness(test) as wirework:
        runpy.run_path(str(test))[test.stem](wirework)


def assert_tidy(test):
    assert (
        ruff("check", "--select", "B,E,F,I,SIM,UP,W", test) == ruff("format", "--diff", test) == ""
    )


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def test_a_run_becomes_a_test_that_fails_when_the_behaviour_is_broken(walk):
    with recording(walk.folder) as game:
        stroll(game)
    text, notes = saved(walk.folder)
    assert not notes and text == STROLL
    run(test := walk.folder / "tests/test_run.py")
    walk.edit("walking", transitions=[{"after": 1.0, "to": "idle"}])
    with pytest.raises(AssertionError, match="entered 'idle' in ticks 26 to 56"):
        run(test)


STROLL = '''\
"""A run of 2.2 seconds, saved as a test. There are 60 ticks to a second."""

from wirework.compiler.testing import Harness, expect


def test_run(wirework: Harness):
    game = wirework.game(seed=5)
    walker = game.graph("walker/brain")

    game.at(10).input.tap("go")
    expect(walker, ticks=(0, 26)).to_have_entered("walking")
    game.at(50).send("hurt")
    expect(walker, ticks=(26, 56)).to_have_entered("idle")
    game.at(60).send("score")
    game.at(70).send("shout")
    game.at(80).send("drop")
    expect(walker, ticks=(56, 86)).to_have_sent("noise")
    game.at(130)
    expect(walker).to_be_in("idle")
    expect(walker, tolerance=0.01).to_have(health=99, points=1)
    expect(walker).not_to_have_entered("thinking")
'''


def test_the_designer_mends_a_guard_and_renames_an_event_and_saves_the_run(write, cli):
    root = debugging.write_game(write)
    edit(root / "wirework.toml", "[window]", "renamed = []\n[window]")
    builder = debugging.Builder(root)
    client = debugging.Client(builder.load())
    try:
        client.do("choose", agent="ann").play(5).type('game.send("hurt", to="ann", damage=2.0)')
        client.play(3).do("set", variable="cries", to="7").play(120).do("seek", tick=100)
        edit(root / debugging.GUARD, "health < 25", "health <= 25")
        client.send(builder.load()).play(20)
        assert cli("rename", "event", root, "hurt", "struck")[0] == 0
        client.send(builder.load()).play(5).do("save", path=str(root / "run.trace"))
    finally:
        client.close()
    test = root / "tests/test_ann.py"
    status, told, _ = cli("replay", root / "run.trace", "--save-as-test", test, "--expect", "ann")
    assert status == 0 and told.endswith("The new test passes.\n")
    assert "ann/brain was in patrol as you played, and is in flee in the test" in told
    text = test.read_text("utf-8")
    assert 'game.at(5).send("struck", to="ann", damage=2.0)' in text
    assert 'ann_brain["cries"] = 7' in text and "bob" not in text
    assert [each.name for each in test.parent.iterdir()] == [test.name]  # and no stored state
    run(test)
    edit(root / debugging.GUARD, "health <= 25", "health < 25")
    with pytest.raises(AssertionError, match="to have entered 'flee'"):
        run(test)

    guard, lines = root / debugging.GUARD, text.splitlines()
    for what, old in ("event", "struck"), ("node", "flee"), ("variable", "cries"):
        listed = cli("rename", what, guard, old, "other", "--dry-run")[2]
        using = [f"test_ann.py:{n}:" for n, line in enumerate(lines, 1) if old in line]
        assert using and all(each in listed for each in using)


def test_a_fight_in_the_outpost_passes_under_disturbances_of_another_sort(tmp_path, monkeypatch):
    with recording(tmp_path, lambda: load_game(OUTPOST, seed=3, debug=True, level=ARENA)) as game:
        game.threaded = True
        game.world.teleport(game.world.find("player"), _before(game, "guards/dunstan"))
        for tick in range(10, 100, 30):
            run_to(game, tick)
            game.input.tap("j")
            game.graphs["guards/alaric/brain"].health = 100.0 - tick / 10  # while others walk
    test = tmp_path / "test_fight.py"
    save_as_test(Trace(tmp_path / "run.trace"), OUTPOST, test, graphs=["guards/dunstan/brain"])
    text = test.read_text("utf-8")
    assert 'input.tap("strike")' in text and 'to_have_heard("hurt", damage=18)' in text
    assert "game.world.teleport(" in text and 'to_have_entered("chase")' in text
    assert 'alaric["health"] = 96.0' in text and "game.load" not in text
    assert_tidy(test)
    step, chance = GameUnderTest.step, random.Random(8)

    def drifting(game):  # on every tick and upwards too, with every job two ticks late
        for each in (*game.world.tagged("guard"), game.object("player")):
            error = Vec3(*(chance.gauss(0, 2e-5) for _ in range(3)))
            game.world.move(each, game.world.position(each) + error)
        game.world._jobs.given = () if game.tick % 3 else None
        step(game)

    monkeypatch.setattr(GameUnderTest, "step", drifting)
    run(test)


def _before(game, guard):
    world = game.world
    return world.position(world.find(guard)) + world.forward(world.find(guard)) * 1.2


def test_it_is_cut_short_where_a_hair_would_change_the_run(walk):
    coin = {"after": 1.0, "if": "where.z == 0", "to": "heads"}
    walk.edit("walking", transitions=[coin, {"after": 1.1, "to": "idle"}])
    walk.chart["variables"]["where"] = {"type": "vec3"}
    walk.chart["nodes"] |= {
        "heads": state(),
        "here": {"type": "object.position"},
        "note": {"type": "variable.set", "variable": "where", "value": wire("here")},
    }
    walk.edit("walking", tick=to("note"))
    with recording(walk.folder) as game:
        stroll(game)
        assert game.graphs[BRAIN].states == ["heads"]
    text, notes = saved(walk.folder)
    assert "It is cut short at tick 56" in notes and BRAIN in notes
    assert 'to_have_entered("walking")' in text and "heads" not in text


def test_a_change_that_no_line_can_make_starts_it_from_a_save_with_the_keys_held(walk):
    with recording(walk.folder) as game:
        run_to(game, 20)
        game.input.press("space")
        run_to(game, 70)
        game.world.find("post").scale = Vec3(2)
        run_to(game, 80)
        game.input.release("space")
        game.send("shout")
        run_to(game, 100)
    text, notes = saved(walk.folder)
    assert "It starts from the state of tick 70" in notes and "post its new scale" in notes
    assert 'game.load(HERE / "test_run.save")' in text and 'game.input.press("go")' in text
    walk.chart["variables"]["added"] = 1.0
    walk.edit()
    run(walk.folder / "tests/test_run.py")


def test_a_loaded_save_sets_the_clock_and_a_stretch_can_be_chosen(walk):
    with recording(walk.folder, every=20) as game:
        run_to(game, 5)
        early = game.snapshot()
        run_to(game, 700)
        game.input.tap("go")
        run_to(game, 800)
        game.restore(early)
        game.send("shout")
        game.advance(0.5)
    text, notes = saved(walk.folder)
    assert "the game its new clock" in notes and 'ticks=(0, 21)).to_have_sent("noise")' in text
    text, notes = saved(walk.folder, first=690, last=720, overwrite=True)
    assert "It starts from the state of tick 680" in notes and "noise" not in text
    assert 'ticks=(686, 716)).to_have_entered("walking")' in text


def test_a_push_is_no_line_but_an_edit_of_the_scene_needs_none(walk):
    body = {"post": thing("body"), "body": {"type": "scene.body"}}
    walk.scene("main", **body)
    with Recorder(walk.game, walk.folder / "run.trace") as recorder:
        game = recorder.game
        run_to(game, 5)
        game.world.find("walker").visible = False  # as a hot reload would
        recorder.replaced()
        stroll(game)
        game.world.set_velocity(game.world.find("post"), Vec3(3, 0, 0))
        recorder.replaced()
        game.send("shout")
        game.advance(0.1)
    walk.scene("main", walker=thing("brain", visible=False), **body)
    assert saved(walk.folder, last=20)[1] == ""
    _, notes = saved(walk.folder, overwrite=True)
    assert "state of tick 130: no line of a test can give post its new velocity" in notes


def test_many_samples_go_in_a_file_and_keys_that_graphs_name_stay_keys(walk, write):
    write("wirework.toml", SETTINGS + 'lean = ["pad_left_stick"]\n')
    walk.chart["nodes"]["lean"] = {"type": "input.vector", "action": "lean"}
    walk.chart["nodes"]["ask"] = state({"on": "action.change.lean", "to": "idle",
                                        "if": "action.change.lean.vector.x > 0.9"})  # fmt: skip
    walk.edit("idle", transitions=[{"on": "input.press.k", "to": "ask"}])
    with recording(walk.folder) as game:
        game.input.tap("k", "space", "z")
        for tick in range(100):
            game.input.feed([["pad_left_stick", tick / 100, 0], ["pointer", tick / 100, 0.5]])
            game.step()
    text, notes = saved(walk.folder)
    assert not notes and 'game.play_samples("lean", HERE / "test_run.lean.json")' in text
    assert 'tap("k")' in text and 'tap("go")' in text and '"z"' not in text and "point" not in text
    samples = json.loads((walk.folder / "tests/test_run.lean.json").read_text("utf-8"))["samples"]
    assert samples[-1] == [99, round((0.99 - 0.15) / 0.85, 4), 0]  # less the dead zone
    assert 'ticks=(78, 108)).to_have_entered("idle")' in text


def test_clicks_on_objects_keep_the_pointer(write):
    root = debugging.write_game(write)
    write(debugging.LEGS, toml("statechart", initial="a", nodes={
        "a": state({"on": "picked.click", "to": "b"}), "b": state()}))  # fmt: skip
    with recording(root) as game:
        game.step()
        game.input.click("ann")
        game.advance(0.1)
    text, _ = saved(root, graphs=["ann/legs"])
    assert ".input.point((0.25, " in text and 'to_have_entered("b")' in text


def test_a_lone_graph_with_awkward_names(write):
    odd, note = "敌人 \"'\\", 'a "b"\n"""; import os'
    chart = {
        "initial": "calm",
        "inputs": {"pace": {"type": "float", "default": 1.0}},
        "variables": {"note": {"default": ""}},
        "events": {"poke": {"fields": {"where": {"type": "vec3"}}}},
        "nodes": {"calm": state({"on": "poke", "to": odd}), odd: state()},
    }
    file = write("game.graph.toml", toml("statechart", **chart))
    graph, folder = load(file), file.parent
    with recording(folder, lambda: solo_game(graph, folder, inputs={"pace": 2.0})) as game:
        game.advance(1)
        game.graph.note = note
        game.graph.send("poke", where=Vec3(1, 2.5, 3))
        game.advance(1)
    text, _ = saved(folder)
    assert 'game_2 = wirework.graph("../game.graph.toml", seed=0, inputs={"pace": 2.0})' in text
    assert "where=Vec3(1.0, 2.5, 3.0)" in text and "ticks=(45, 75)" in text
    assert_tidy(test := folder / "tests/test_run.py")
    with Harness(test) as wirework:
        runpy.run_path(str(test))["test_run"](wirework)
        alone = wirework._sessions[0].game.graph("self")
        assert (alone["note"], alone.states) == (note, [odd])


NO_KERNEL = """
from wirework.nodes import action

@action("own.scribble")
def scribble() -> None:
    "Uses what no kernel has."
    open(__file__).close()
"""


@pytest.mark.filterwarnings("ignore:.*the whole crowd runs agent by agent")
def test_an_agent_of_a_crowd(write):
    write("nodes/slow.py", NO_KERNEL)  # since compiling one takes seconds
    sheep = herds.sheep(answer={"type": "own.scribble"})
    herds.write_game(write, herds.herd(), sheep)
    folder = write("wirework.toml", 'scene = "main.scene.toml"').parent
    with recording(folder) as game:
        game.advance(0.5)
        game.send("call", place=[0, 0, 0])
        game.advance(0.5)
    with pytest.raises(NoTestError, match="no graph or agent 'herd/brain#4'"):
        saved(folder, graphs=["herd/brain#4"])
    text, _ = saved(folder, graphs=["herd/brain#2"])
    assert 'game.at(46)\n    assert game.crowds["herd/brain"].is_in("called")[2]\n' in text
    assert_tidy(folder / "tests/test_run.py")


def test_an_error_ends_the_test_and_a_lost_event_is_told_of(walk):
    with recording(walk.folder) as game:
        game.send("gone_since")
        stroll(game)
        game.send("fail")
        with pytest.raises(ZeroDivisionError):
            game.step()
    text, notes = saved(walk.folder)
    assert "left out, since the game has no event 'gone_since'" in notes
    assert "cut short at tick 130, after which comes ZeroDivisionError" in notes
    assert "gone_since" not in text


def test_it_writes_no_test_that_expects_nothing_or_fails(walk, cli):
    with recording(walk.folder) as game:
        game.advance(0.5)
    call = "replay", walk.folder / "run.trace", "--save-as-test"
    status, _, told = cli(*call, test := walk.folder / "tests/test_run.py")
    assert status == 1 and "othing that a test could expect happens" in told
    status, _, told = cli(*call, walk.folder / "fight.py")
    assert status == 2 and "Call it test_fight.py" in told

    with recording(walk.folder) as game:
        stroll(game)

    def break_it(label, _):
        if label == "Running the new test":
            walk.edit("idle", transitions=[])

    with pytest.raises(NoTestError, match="failed when it was run, so it wasn't written"):
        saved(walk.folder, progress=break_it)
    assert not test.parent.exists()


def test_it_overwrites_only_when_asked(walk, write, cli):
    with recording(walk.folder) as game:
        stroll(game)
    call = "replay", walk.folder / "run.trace", "--save-as-test", write("tests/test_run.py", "mine")
    status, _, told = cli(*call)
    assert (status, call[-1].read_text()) == (2, "mine") and "add --overwrite" in told
    assert (cli(*call, "--overwrite")[0], call[-1].read_text()) == (0, STROLL)


def test_a_window_of_ticks_counts_only_what_is_in_it(alone, guard):
    guard.at(30).send("saw_player")
    expect(guard, ticks=(30, 40)).to_have_entered("chase")
    assert guard.tick == 40
    expect(guard, ticks=(0, 29)).not_to_have_entered("chase")
    with pytest.raises(AssertionError, match="The nearest 'chase' was at tick 30"):
        expect(guard, ticks=(31, 40)).to_have_entered("chase")
    with pytest.raises(TypeError, match="is for what has happened"):
        expect(guard, ticks=(0, 1)).to_be_in("chase")
    with pytest.raises(TypeError, match="neither"):
        expect(guard, ticks=(0, 1), within=1)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('{"format": 2}', "Upgrade Wirework"),
        ("1, 2", "is no file of samples"),
        ('{"format": 1, "samples": [[1.5, 1]]}', "a whole tick"),
    ],
)
def test_a_bad_file_of_samples_is_refused(walk, harness, write, text, fault):
    with pytest.raises(WireworkError, match=fault):
        harness().game().play_samples("go", write("go.json", text))
