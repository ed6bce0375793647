import shutil
import subprocess

import pytest
from PySide6.QtCore import QTimer

from support.studio_files import SLOW, change, problems_of, reactivate, types_of
from wirework.studio.watching import python

NODE = 'from wirework.nodes import node\n@node("game.one")\ndef one() -> float:\n    return 1.0\n'


def test_atomic_saves_and_writes_in_place_reload_and_can_be_undone(studio, damage, qtbot):
    hands = studio(damage)
    for old, new in (("2.0", "3.0"), ("3.0", "4.0")):
        change(damage, old, new)
        qtbot.waitUntil(lambda: hands.keys_of("hit")["a"] == float(new))  # noqa: B023
    damage.write_text(damage.read_text().replace("4.0", "5.0"))
    qtbot.waitUntil(lambda: hands.keys_of("hit")["a"] == 5.0)
    assert not hands.document.modified
    hands.press("Ctrl+Z")
    assert hands.keys_of("hit")["a"] == 4.0


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_git_checkout_changes_graphs_and_python_together(studio, example, qtbot):
    root = example("starter")

    def git(*arguments):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=root, check=True, capture_output=True)

    git("init")
    git("add", ".")
    git("commit", "-m", "one")
    for file in ("nodes/spin.py", "graphs/spinner.graph.toml"):
        change(root / file, "game.spin", "game.turn")
    hands = studio(root)
    git("checkout", ".")
    qtbot.waitUntil(lambda: "game.spin" in types_of(hands), timeout=SLOW)
    assert hands.document.graph.nodes["spin"].type == "game.spin"
    assert problems_of(hands) == []


@pytest.mark.parametrize(("answer", "first"), [("Keep Mine", 9.0), ("Take the File's", 5.0)])
def test_a_clash_asks_and_undo_has_the_other_side(studio, damage, qtbot, answer, first):
    hands = studio(damage)
    hands.click("hit")
    hands.enter(("a",), "9.0")
    asked = hands.answer(answer)
    change(damage, "2.0", "5.0")
    qtbot.waitUntil(lambda: bool(asked))
    assert hands.keys_of("hit")["a"] == first
    reactivate(hands)
    hands.click(hands.empty())
    hands.press("Ctrl+Z")
    assert hands.keys_of("hit")["a"] == 14.0 - first
    assert "5.0" in damage.read_text()


def test_a_scripts_clash_asks_too(studio, damage, write, qtbot):
    path, hands = write("a.glsl", "old\n"), studio(damage)
    script = hands.window.tabs.open_script(path).script
    hands.type("my ")
    asked = hands.answer("Keep Mine")
    change(path, "old", "their")
    qtbot.waitUntil(lambda: bool(asked))
    assert script.text == "my old\n"
    script.buffer.undo()
    assert script.text == "their\n"


def test_our_own_saves_and_the_build_folder_are_no_change(studio, example, qtbot):
    root = example("starter")
    hands = studio(root)
    hands.click("spin")
    hands.press("Del", "Ctrl+S", "Ctrl+Z")
    with qtbot.assertNotEmitted(hands.window.project.changed, wait=400):
        (root / "build").mkdir(exist_ok=True)
        (root / "build/a.py").write_text("")
    assert hands.document.redo_label == "Delete"


def test_bad_toml_leaves_the_last_good_graph(studio, damage, qtbot):
    hands = studio(damage)
    change(damage, "[outputs]", "<<<<<<< HEAD")
    qtbot.waitUntil(lambda: bool(hands.window.problems.faults))
    assert "git merge" in hands.window.problems.faults[0].message
    assert "damage" in hands.document.graph.outputs
    change(damage, "<<<<<<< HEAD", "[outputs]")
    qtbot.waitUntil(lambda: not hands.window.problems.faults)


def test_new_moved_and_deleted_files(studio, example, qtbot):
    root = example("starter")
    hands = studio(root)
    project, tabs, document = hands.window.project, hands.window.tabs, hands.document
    (root / "a/b").mkdir(parents=True)
    (new := root / "a/b/new.graph.toml").write_text('kind = "function"')
    qtbot.waitUntil(lambda: new in project.workspace.graphs)
    moved = document.path.rename(root / "a/b/moved.graph.toml")
    qtbot.waitUntil(lambda: tabs.tabText(tabs.currentIndex()) == "moved")
    shutil.rmtree(root / "a")
    qtbot.waitUntil(lambda: "not on disk" in tabs.tabText(tabs.currentIndex()))
    qtbot.waitUntil(lambda: new not in project.workspace.graphs)
    hands.press("Ctrl+S")
    assert moved.read_bytes() == document.content


def test_an_outside_change_reaches_the_running_game(studio, example, qtbot):
    root = example("starter")
    hands = studio(root)
    hands.press("F5")
    qtbot.waitUntil(lambda: hands.window.playing.player.tick > 0, timeout=SLOW)
    change(hands.document.path, '{ from = "inputs.speed" }', '{ expr = "1 / (speed - speed)" }')
    qtbot.waitUntil(lambda: bool(hands.window.project.run_faults), timeout=SLOW)


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("while True: pass", 6, "still going"),
        ("import ctypes; ctypes.string_at(0)", 6, "ends the process"),
        ("import os; os._exit(0)", 1, "ends the process"),
    ],
)
def test_python_that_would_end_the_studio_is_a_problem(
    studio, example, qtbot, monkeypatch, code, line, message
):
    monkeypatch.setattr(python, "PATIENCE_S", 2.0 if "while" in code else 30.0)
    root = example("starter")
    (path := root / "nodes/één.py").write_text(f"{NODE}\n{code}\n")
    hands = studio(root)
    (fault,) = (each for each in problems_of(hands) if each.path == path)
    assert (fault.line, message in fault.message) == (line, True)
    monkeypatch.setattr(python, "PATIENCE_S", 30.0)
    change(path, code, "")
    qtbot.waitUntil(lambda: "game.one" in types_of(hands), timeout=SLOW)
    assert problems_of(hands) == []


def test_an_endless_import_keeps_the_last_good_types_and_the_studio_alive(
    studio, example, qtbot, monkeypatch
):
    root = example("starter")
    hands = studio(root)
    monkeypatch.setattr(python, "PATIENCE_S", 1.0)
    beats, heart = [], QTimer(hands.window, interval=50)
    heart.timeout.connect(lambda: beats.append(1))
    heart.start()
    change(root / "nodes/spin.py", "import math", "while True: pass")
    qtbot.waitUntil(lambda: bool(hands.window.problems.faults), timeout=SLOW)
    assert len(beats) >= 10
    assert "game.spin" in types_of(hands)
    hands.press("F5")  # which compiles with a workspace of its own
    assert "still going" in hands.window.playing.player.notice
