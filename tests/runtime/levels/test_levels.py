import sys
import threading
import time

import pytest

from support.games import alone, thing, to
from support.graphs import faults, ruff, through_json, toml, wire
from wirework.compiler import load_game
from wirework.compiler.building import compile_path
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.refactoring.renaming import rename_declaration, rename_file
from wirework.compiler.refactoring.writing import carry_out
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphError
from wirework.runtime import Game, SnapshotError, WireworkError, assets
from wirework.runtime.debugging.history import History
from wirework.runtime.loop import play
from wirework.runtime.reloading import carry_over
from wirework.runtime.render import Renderer

YARD, CAVE, VOID = (f"{name}.scene.toml" for name in ("yard", "cave", "void"))
TRIANGLE = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n"
LOG = {"log": {"default": "", "scope": "game"}}


def note(text):
    return {"type": "variable.set", "variable": "log", "value": {"expr": f"log + {text} + ' '"}}


def host():
    """Keeps a log in a game variable, and does what events tell it."""
    actions = {
        "go": {"type": "level.load", "level": wire("inputs.other")},
        "fetch": {"type": "level.preload", "level": wire("inputs.other")},
        "again": {"type": "level.restart"},
        "forget": {"type": "level.unload"},
        "quit": {"type": "level.quit"},
        "drop": {"type": "object.spawn", "prefab": "pebble.scene.toml"},
        "look": note("name + ':' + str(seen)"),
        "level.start": note("'start<' + level.start.previous"),
        "level.end": note("'end>' + level.end.next"),
        "level.failed": note("'failed:' + level.failed.level"),
    }
    nodes = {f"do_{name.replace('.', '_')}": each for name, each in actions.items()}
    pairs = list(zip(actions, nodes, strict=True))
    transitions = [{"on": name, "do": [to(node)]} for name, node in pairs[2:]]
    nodes |= {
        "s": {"type": "chart.state", "transitions": transitions, "exit": to("bye")},
        "asked": {"type": "on.event", "event": "go", "then": [to("do_go"), to("wait")]},
        "wait": {"type": "level.wait", "failed": to("do_sorry")},
        "told": {"type": "on.event", "event": "fetch", "then": [to("do_fetch"), to("stay")]},
        "stay": {"type": "level.wait", "level": wire("inputs.other"), "then": to("do_got")},
        "bye": note("'exit'"),
        "do_got": note("'got'"),
        "do_sorry": note("'sorry'"),
        "tick": {"type": "on.frame", "frame": 1, "every": 1, "then": to("watch")},
        "watch": {"type": "variable.set", "variable": "seen", "value": wire("progress")},
        "progress": {"type": "level.progress"},
    }
    inputs = {"other": {"type": "str"}, "name": {"default": "host"}}
    variables = {"log": {"default": "", "scope": "game"}, "seen": 0.0}
    return toml("statechart", initial="s", inputs=inputs, variables=variables, nodes=nodes)


def level(other, **nodes):
    brain = {"type": "host.graph.toml", "other": other}
    return toml("scene", nodes={"host": thing("brain"), "brain": brain, **nodes})


def project(write):
    write("host.graph.toml", host())
    write("rock.obj", TRIANGLE)
    write("pebble.scene.toml", toml("scene", nodes={"pebble": thing()}))
    write(YARD, level(CAVE, well=thing()))
    outlined = thing(model="rock.obj", effects=["wirework:effects/outline.graph.toml"])
    orbit = {"type": "scene.orbit", "target": "rock", "speed": 90}
    write(CAVE, level(YARD, rock=outlined, bat=thing("orbit"), orbit=orbit))
    write(VOID, toml("scene", nodes={}))
    return write("wirework.toml", f'scene = "{YARD}"\nlevels = ["{VOID}"]').parent


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("levels")
    return load_game(project(lambda name, text: (root / name).write_text(text) and root / name))


@pytest.fixture
def game(built):
    game = Game(built.settings, built.folder)
    game.step()
    game.variables["log"] = ""
    return game


@pytest.fixture
def gate(monkeypatch):
    """Holds up the reading of models until it is set, and notes the threads that do it."""
    gate, read = threading.Event(), assets.load_model
    gate.threads = []

    def slow(path):
        gate.threads.append(threading.current_thread())
        assert gate.wait(60)
        return read(path)

    monkeypatch.setattr(assets, "load_model", slow)
    yield gate
    gate.set()


def after(game, event, ticks=3):
    game.send(event)
    for _ in range(ticks):
        game.step()
    return game


def log(game):
    return game.variables["log"].replace(".scene.toml", "").split()


def until(game, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        game.step()
        time.sleep(0.001)


def test_graphs_hear_the_end_then_stop_and_the_next_level_starts_with_their_variables(built):
    game = Game(built.settings, built.folder)
    old = game.graphs["host/brain"]
    after(game, "drop", 1)
    assert after(game, "go", 1).level == YARD
    game.step()
    assert (game.level, old.outcome, game.clock.tick) == (CAVE, "stopped", 3)
    assert sorted(game.snapshot()["objects"]) == ["bat", "bat/orbit", "host", "rock"]
    assert tuple(game.world.find("bat").position) == (0, 0, 5)
    game.step()
    assert log(game) == ["start<", "end>cave", "exit", "start<yard"]


def test_a_game_variable_outlives_a_level_that_lacks_it_and_a_restore_there(game):
    game.load_level(VOID)
    game.step()
    other = Game(game.settings, game.folder)
    other.restore(through_json(game.snapshot()))
    assert (other.level, other.graphs) == (VOID, {})
    other.load_level(f"./{CAVE}")
    assert log(after(other, "nothing")) == ["end>void", "exit", "start<void"]


def test_a_restart_makes_everything_else_afresh(game):
    after(game, "drop").destroy("well")
    old = game.world.find("host")
    after(game, "again")
    assert not old.exists and game.world.find("host").exists
    assert sorted(game.snapshot()["objects"]) == ["host", "well"]
    assert log(game) == ["end>yard", "exit", "start<yard"]


def test_a_restarted_level_draws_new_numbers_which_a_restore_and_a_reload_keep(game):
    def draw(each):
        return each.graphs["host/brain"].context.random()

    first = draw(game)
    after(game, "again")
    restored, (reloaded, _) = Game(game.settings, game.folder), carry_over(game, game.settings)
    restored.restore(through_json(game.snapshot()))
    assert first != draw(game) == draw(restored) == draw(reloaded)


def test_a_preloaded_level_waits_until_it_is_asked_for(game, gate):
    gate.set()
    assert (log(after(game, "fetch")), game.level, game.load_progress(CAVE)) == (["got"], YARD, 1)
    assert (after(game, "go").level, len(gate.threads)) == (CAVE, 1)


def test_a_level_plays_on_while_another_thread_loads_and_the_load_lands_on_a_tick(game, gate):
    game.threaded = True
    after(game, "go", 1)
    until(game, lambda: gate.threads and game.graphs["host/brain"].seen)
    assert (game.level, log(after(game, "look"))) == (YARD, ["host:0.2"])
    assert gate.threads != [threading.main_thread()]
    gate.set()
    gate.threads[0].join()
    assert (game.level, game.load_progress(CAVE)) == (YARD, 0.2)
    game.step()
    assert (game.level, game.threaded) == (CAVE, True)


def test_a_load_can_be_stopped(game, gate):
    game.threaded = True
    after(game, "go", 1)
    until(game, lambda: gate.threads)
    after(game, "forget")
    gate.set()
    gate.threads[0].join()
    assert (after(game, "nothing").level, log(game)) == (YARD, ["sorry"])


@pytest.mark.parametrize("ticks", range(5))
@pytest.mark.parametrize("start", [YARD, CAVE])
def test_a_snapshot_from_any_tick_of_a_change_goes_on_alike_from_either_level(game, ticks, start):
    saved = through_json(after(after(game, "drop"), "go", ticks).snapshot())
    other = Game(game.settings, game.folder, 7, level=start)
    other.restore(saved)
    assert through_json(other.snapshot()) == saved
    assert after(other, "drop", 9).snapshot() == after(game, "drop", 9).snapshot()
    assert other.level == CAVE


def test_a_snapshot_in_mid_load_keeps_its_progress_and_its_load_starts_again(game, gate):
    game.threaded = True
    after(game, "go", 1)
    until(game, lambda: game.load_progress(CAVE))
    other = Game(game.settings, game.folder, level=VOID)
    other.restore(through_json(game.snapshot()))
    assert (other.level, other.load_progress(CAVE)) == (YARD, 0.2)
    gate.set()
    assert after(other, "nothing", 1).level == CAVE


def test_the_studio_replays_a_load_in_the_tick_that_it_had(game, gate):
    game.threaded, states = True, []
    history = History(after(game, "go", 1))
    while game.level == YARD:
        states.append(game.snapshot())
        if len(states) == 5:
            gate.set()
            game.threaded = False
        history.before_tick()
        game.step()
    history.take_back()
    assert game.snapshot() == states[-1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: saved["levels"].update(current="moon.scene.toml"), "moon.scene.toml"),
        (lambda saved: saved["objects"].update(ghost={}), "ghost"),
        (lambda saved: saved["variables"].update(log=3), "log"),
    ],
)
def test_a_snapshot_of_another_level_that_doesnt_fit_changes_nothing(game, change, message):
    before = game.snapshot()
    saved = after(Game(game.settings, game.folder), "go").snapshot()
    change(saved)
    with pytest.raises(SnapshotError, match=message):
        game.restore(saved)
    assert game.snapshot() == before


def test_a_failed_load_says_why_and_the_level_plays_on(game, tmp_path, caplog):
    (tmp_path / "rock.obj").write_text("f 1 2 3")
    game = after(Game(game.settings, tmp_path), "go")
    assert (game.level, log(game)[1:]) == (YARD, ["sorry", "failed:cave"])
    assert f"The level {CAVE} can't be loaded" in caplog.text
    with pytest.raises(WireworkError, match=r"rock\.obj"):
        game.load_progress(CAVE)
    (tmp_path / "rock.obj").write_text(TRIANGLE)
    assert after(game, "go").level == CAVE


def test_an_unknown_name_is_an_error_at_once(game):
    with pytest.raises(LookupError, match=f"Did you mean '{CAVE}'"):
        game.load_level("caves.scene.toml")


def test_quitting_ends_the_graphs_and_the_loop(game):
    class Endless:
        def show(self, view):
            assert sys.getswitchinterval() < usual
            return True

    usual = sys.getswitchinterval()
    game.send("quit")
    times = iter(range(10_000))
    play(game, Endless(), now=lambda: next(times) / 100, sleep=lambda _: None)
    assert sys.getswitchinterval() == usual
    assert (game.finished, log(game), game.clock.tick) == (True, ["end>", "exit"], 3)
    other = Game(game.settings, game.folder)
    other.restore(game.snapshot())
    assert after(other, "nothing", 0).finished and other.graphs["host/brain"].finished


def test_a_renderer_follows_into_a_levels_effects_and_back_and_reads_no_model_again(
    game, monkeypatch
):
    from wirework.runtime.render import models

    monkeypatch.setattr(models, "load_model", None)
    with Renderer(game.settings.pipeline(), game.folder, (32, 32), quality="low") as renderer:
        outlines = []
        for event in ("nothing", "go", "go"):
            renderer.draw(after(game, event).view())
            outlines.append(any("outline" in name for name in renderer.costs))
    assert outlines == [False, True, False]


def test_a_reload_stays_in_the_level_with_its_variables_and_loads(write):
    game = after(after(load_game(project(write)), "go"), "fetch")
    write(CAVE, level(YARD, rock=thing(position=[1, 2, 3])))
    new, notes = carry_over(game, load_game(game.folder).settings)
    assert (new.level, notes, log(new), new.load_progress(YARD)) == (CAVE, [], log(game), 1)
    assert tuple(new.world.find("rock").position) == (1, 2, 3)
    new.load_level(VOID)
    new, _ = carry_over(after(new, "nothing"), new.settings)
    new.load_level(YARD)
    assert log(after(new, "nothing"))[-3:] == ["end>void", "exit", "start<void"]
    write(YARD, level(YARD))
    new, (said,) = carry_over(game, load_game(game.folder).settings)
    assert new.level == YARD and CAVE in said


def test_a_graph_can_be_tried_with_no_game(write):
    assert alone(write, "level.restart").states == ["then"]
    assert alone(write, "level.wait").states == ["failed"]


def test_the_settings_module_is_clean_and_imports_no_other_level(built):
    module = next(
        path for path in built.folder.glob("build/*.py") if "SETTINGS" in path.read_text()
    )
    assert "import Cave" not in module.read_text()
    assert ruff("check", module) + ruff("format", "--check", module) == ""


def test_levels_are_checked_when_compiling(write):
    root = project(write)
    (fault,) = faults(write("lost.scene.toml", level("cove.scene.toml")))
    assert "lost.scene.toml:" in fault and CAVE in fault
    (fault,) = faults(write("lost.scene.toml", level("host.graph.toml")))
    assert "is no scene" in fault
    write(CAVE, level(YARD, rock=thing(model="gone.obj")))
    with pytest.raises(GraphError, match=r"cave\.scene\.toml:\d+: .*gone\.obj"):
        load_game(root)
    write("wirework.toml", f'scene = "{VOID}"\nlevels = ["host.graph.toml"]')
    with pytest.raises(GraphError, match=r"wirework\.toml:2: .*not a scene"):
        load_game(root)


def test_graphs_of_different_levels_must_agree_on_a_game_variable(write):
    root = project(write)
    variables = {"log": {"default": 0, "scope": "game"}}
    write(
        "b.graph.toml",
        toml("statechart", variables=variables, nodes={"s": {"type": "chart.state"}}),
    )
    workspace, units, _ = compile_path(root)
    warnings = [str(each) for each in project_warnings(workspace, units)]
    assert sum("share it throughout the game" in each for each in warnings) == 2


def test_renaming_follows_levels_and_game_variables(write):
    root = project(write)
    variables = {"log": {"default": "", "scope": "game"}}
    chart = toml("statechart", variables=variables, nodes={"s": {"type": "chart.state"}})
    carry_out(
        rename_declaration(
            Workspace(root), write("b.graph.toml", chart), "variables", "log", "diary"
        )
    )
    for old, new in ((CAVE, "mine.scene.toml"), (VOID, "space.scene.toml")):
        carry_out(rename_file(Workspace(root), root / old, root / new))
    game = after(load_game(root), "go")
    assert (game.level, list(game.variables)) == ("mine.scene.toml", ["diary"])
    assert "space.scene.toml" in game.settings.levels


def test_colliders_that_another_thread_has_prepared_act_as_any_do(write):
    root = project(write)
    write("floor.obj", "v -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3\n")
    nodes = {
        "floor": thing("mesh", model="floor.obj"),
        "mesh": {"type": "scene.collider", "shape": "mesh"},
        "ball": thing("body", "round", position=[0, 1, 0]),
        "body": {"type": "scene.body"},
        "round": {"type": "scene.collider", "shape": "sphere", "radius": 0.5},
    }
    write(VOID, toml("scene", nodes=nodes))
    aside, plain = load_game(root), load_game(root, level=VOID)
    aside.threaded = True
    aside.load_level(VOID)
    until(aside, lambda: aside.level == VOID)
    for game in (aside, plain):
        game.advance(1)
    assert aside.world.snapshot() == plain.world.snapshot()
    assert aside.world.find("ball").position.y == pytest.approx(0.5, abs=0.02)


def test_the_agents_of_a_crowd_share_the_games_variable(write):
    root = project(write)
    nodes = {"s": {"type": "chart.state", "entry": to("say")}, "say": note("'moo'")}
    write("cow.graph.toml", toml("statechart", variables=LOG, nodes=nodes))
    herd = {"type": "scene.crowd", "count": 2, "children": ["cow"]}
    write(VOID, toml("scene", nodes={"herd": herd, "cow": {"type": "cow.graph.toml"}}))
    game = load_game(root)
    game.load_level(VOID)
    with pytest.warns(UserWarning, match="shared by a game"):
        game.step()
    assert log(game) == ["start<", "end>void", "exit", "moo", "moo"]
