import itertools
import time

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from support.studio_hands import LEFT
from wirework.studio.panels import plot

BRAIN = "brain.graph.toml"


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


@pytest.fixture
def hands(studio, project):
    return studio(project.root)


def play(hands, until, tick=5):
    hands.press("F5")
    player = hands.window.playing.player
    until(lambda: player.tick >= tick)
    return player


def test_wires_have_values_and_numbers_are_plotted_on_every_tick(
    studio, project, until, monkeypatch
):
    monkeypatch.setattr(plot, "MAX_POINTS", 20)
    project.edit(
        BRAIN, "b = 1", 'b = { from = "one" }\n[nodes.one]\ntype = "math.add"\na = 0\nb = 1'
    )
    hands, shown = studio(project.root), []
    monkeypatch.setattr(hands.canvas, "show_values", shown.append)
    hands.canvas.select(["next", "variables"])
    hands.press("Ctrl+Shift+L")
    player = play(hands, until)
    time.sleep(0.2)  # so that ticks go by with no frames
    until(lambda: player.tick > 30)
    hands.press("F6")
    values, series = shown[-1], hands.window.plot.series
    assert values["next"] == values["variables.ticks"] == str(player.tick - 3)
    assert (values["inputs.stride"], values["one.value"]) == ("1", "1")
    for key in ("next", "variables.ticks"):
        last = player.tick
        expected = [(tick / 60, tick - 3) for tick in range(last - 19, last + 1)]
        assert list(series[BRAIN, key].points) == expected
    until(lambda: series[BRAIN, "next"].curve.yData is not None)
    hands.window.plot.remove_menu.actions()[0].trigger()
    QTest.mouseClick(hands.window.plot.clear_button, LEFT)
    assert [list(each.points) for each in series.values()] == [[], []]
    hands.press("Shift+F5")
    assert shown[-1] == {}


def test_a_broken_edit_says_so_and_the_last_good_code_runs_on(hands, until):
    hands.window.docks["Viewport"].close()
    player = play(hands, until)
    assert hands.window.viewport.isVisible()  # playing brings it back
    hands.canvas.select(["next"])
    hands.enter(("b",), "= nothing")
    until(lambda: "node 'next'" in hands.window.viewport.banner())
    tick = player.tick
    until(lambda: player.tick > tick + 5)
    hands.press("Ctrl+Z")
    until(lambda: not hands.window.viewport.banner())


def test_saved_python_reaches_the_game_and_its_error_marks_the_node(hands, project, until):
    player = play(hands, until)
    project.on_each_step("assert self.steps < 2, 'sore feet'")
    until(lambda: hands.editor.diagram.boxes["march"].faults)
    assert player.state == "paused"
    project.edit("nodes/march.py", "self.steps < 2", "self.steps > 2")
    until(lambda: player.state == "playing" and not hands.editor.diagram.boxes["march"].faults)


def test_a_build_that_fails_to_run_leaves_the_source_maps_of_the_running_one(player, project):
    project.on_each_step("assert not os.path.exists(__file__ + '.stop')")
    player.run_to(5)
    longer = project.edited(BRAIN, "[variables]", "[variables]\na = 1\nb = 2\nc = 3\nd = 4")
    camera = '[nodes.eye]\ntype = "scene.camera"\nnear = 9\nfar = 1\n[nodes.rock]'
    player.reload(longer | project.edited("main.scene.toml", "[nodes.rock]", camera))
    player.until(lambda: player.warning)
    (project.root / "nodes/march.py.stop").touch()
    player.until(lambda: player.state == "paused")
    assert [fault.node for fault in player.faults] == ["eye", "march"]


def test_a_changed_model_is_read_again(player, project):
    model = project.root / "rock.obj"
    model.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    project.edit("main.scene.toml", "[5, 0, 0]", '[5, 0, 0]\nmodel = "rock.obj"')
    player.run_to(2)
    player.pause()
    player.resize(32, 32)
    player.until(lambda: player.picture.width() == 32)
    before = player.picture
    model.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n")
    player.until(lambda: player.picture != before)
    assert not player.warning


@pytest.mark.parametrize("fault", ["while context.tick > 9: self.steps = 0", "os._exit(3)"])
def test_the_studio_outlives_its_game(studio, project, until, qtbot, fault):
    project.on_each_step(fault)
    hands = studio(project.root)
    player = play(hands, until, tick=0)
    until(lambda: player.picture or player.notice)
    qtbot.wait(400)
    hands.canvas.select(["next"])
    hands.enter(("b",), "2")
    assert hands.keys_of("next")["b"] == 2
    assert player.tick < 10
    hands.press("Shift+F5")
    until(lambda: player.state == "stopped")
    assert hands.document.modified


def test_a_loop_of_control_wires_can_be_stopped(hands, until):
    player = play(hands, until)
    hands.editor.apply("Loop", lambda changes: changes.set("count", ("then",), {"to": "count"}))
    until(lambda: player.warning or player.state == "paused")
    assert hands.editor.diagram.boxes["count"].faults
    hands.press("Shift+F5")
    assert player.state == "stopped"


def test_code_and_canvas_select_each_other(hands, qtbot):
    code = hands.window.code
    hands.window.docks["Generated Code"].raise_()
    qtbot.waitUntil(lambda: "+ 1" in code.toPlainText())
    hands.canvas.select(["visit"])
    [mark] = code.extraSelections()
    assert mark.cursor.block().text().strip() == "self.visits = self.visits + 1"
    assert code.viewport().rect().contains(code.cursorRect(mark.cursor).center())
    blocks = map(code.document().findBlockByNumber, itertools.count())
    cursor = QTextCursor(next(each for each in blocks if "self.ticks + 1" in each.text()))
    code.setTextCursor(cursor)
    QTest.mouseClick(code.viewport(), LEFT, pos=code.cursorRect(cursor).center())
    assert hands.canvas.selection() == ["next"]
    scrolled = code.verticalScrollBar().value()
    hands.enter(("b",), "=oops")
    qtbot.waitUntil(lambda: not code.toPlainText())
    hands.enter(("b",), "7")
    qtbot.waitUntil(lambda: "+ 7" in code.toPlainText())
    assert code.verticalScrollBar().value() == scrolled > 0
