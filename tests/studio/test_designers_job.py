"""A designer finds why one guard of twenty never flees, mends it, and keeps the run as a test."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from support.debugging import GUARD, SQUARE
from support.graphs import toml
from support.refactoring_hands import choose, give_name, return_to
from support.studio_hands import LEFT
from wirework.studio.editors.statechart.model import ArrowId
from wirework.studio.saving_tests.dialog import SaveAsTestDialog

PROJECT = """
name = "watch"
scene = "main.scene.toml"
events.saw_player.fields.distance.type = "float"
"""
# In a chase he loses 5 health a tick, down to his `floor`.
BRAIN = """
kind = "statechart"
initial = "patrol"
inputs.floor = { type = "float", default = 20.0 }
variables.health = 40.0

[nodes.patrol]
type = "chart.state"
transitions = [{ on = "saw_player", if = "saw_player.distance < 9", to = "chase" }]

[nodes.chase]
type = "chart.state"
tick = { to = "bleed" }
transitions = [{ if = "health < 25", to = "flee" }]

[nodes.bleed]
type = "variable.set"
variable = "health"
value = { expr = "max(health - 5, floor)" }

[nodes.flee]
type = "chart.state"
"""
LOOKOUT = """
kind = "activity"
nodes.start = { type = "on.start", then = { to = "shout" } }
nodes.shout = { type = "event.send", event = "saw_player", distance = 3.0, delay = 0.05 }
"""


@pytest.fixture
def root(write):
    """The guards stand in a row across the picture. The eighth's health stops at 25."""
    nodes = {
        "eye": {"type": "scene.camera", "position": [0, 0, 10], "fov": 90},
        "tower": {"type": "scene.object", "children": ["lookout"]},
        "lookout": {"type": "lookout.graph.toml"},
    }
    for n in range(20):
        look = {"model": "square.obj", "position": [n - 9.5, 0, 0], "scale": [0.4] * 3}
        nodes[f"guard_{n}"] = {"type": "scene.object", "children": [f"brain_{n}"], **look}
        nodes[f"brain_{n}"] = {"type": GUARD, "floor": 25.0 if n == 7 else 20.0}
    files = {GUARD: BRAIN, "lookout.graph.toml": LOOKOUT, "square.obj": SQUARE}
    for name, text in (files | {"main.scene.toml": toml("scene", nodes=nodes)}).items():
        write(name, text)
    return write("wirework.toml", PROJECT).parent.resolve()


def test_a_guard_who_never_flees_is_found_mended_and_saved_as_a_test(studio, root, qtbot):
    hands = studio(root / GUARD)
    window, player, debugging = hands.window, hands.window.playing.player, hands.window.debugging
    log = window.log.toPlainText

    def until(holds):
        qtbot.waitUntil(lambda: bool(holds()), timeout=90_000)

    def saving():
        choose(hands, "Save as Test…")
        dialog = next(each for each in window.findChildren(SaveAsTestDialog) if each.isVisible())
        until(dialog.save_button.isEnabled)
        return dialog

    # He is clicked, and his states and variables show.
    assert not window.menus.actions["Save as Test…"].isEnabled()
    window.viewport.fix_size((100, 100))
    hands.press("F5")
    until(lambda: player.tick > 20)
    hands.press("F6")
    point = window.viewport.place().topLeft().toPoint() + QPoint(37, 50)
    QTest.mouseClick(window.viewport, LEFT, pos=point)
    until(lambda: player.moment.chosen == "guard_7" and not player.moment.playing)
    agents, brain = debugging.agents, "guard_7/brain_7"
    assert agents.rows[brain, "graph", GUARD].text(1) == "chase"
    assert agents.rows[brain, "variable", "health"].text(1) == "25"
    agents.watches.line.setFocus()
    hands.fill("saw_player.distance")

    # The past says why, and the mended guard flees as the game goes on.
    track, card = debugging.timeline.track, debugging.explaining.card.body.toPlainText
    QTest.mouseClick(track, LEFT, pos=QPoint(round(track.x_of(12)), track.height() // 2))
    until(lambda: player.moment.is_past)
    hands.click(ArrowId("chase"))
    until(lambda: "health < 25 was false: health was 25." in card())
    hands.press("F5")
    hands.enter(("transitions", 0, "if"), "health <= 25")
    until(lambda: "was false" not in card())
    assert player.state == "playing" and player.moment.agent.graphs[0].states == ["flee"]

    # The event is renamed in the running game, and in the watch.
    choose(hands, "Rename Event…")
    assert give_name(hands, "spotted") == ""
    assert not [each for each in root.glob("*.toml") if "saw_player" in each.read_text("utf-8")]
    until(lambda: sum(each.kind == "edit" for each in track.marks) == 2)
    assert [each.text for each in debugging.notes.watches] == ["spotted.distance"]

    # A cancelled save leaves nothing. A whole one saves the graphs too.
    dialog = saving()
    assert player.state == "paused" and dialog.last.value() > 12
    dialog.save_button.click()
    until(lambda: dialog._child)
    scratch = dialog._scratch
    dialog.reject()
    assert "was cancelled" in log() and not scratch.exists() and not (root / "tests").exists()
    return_to(hands)
    hands.document.replace_text(f"# A guard.\n{hands.document.text}", "Describe")
    dialog = saving()
    dialog.name.setText("He flees!")
    dialog.last.setValue(12)
    dialog.save_button.click()
    until(lambda: "The new test passes." in log() or "No test" in log())
    assert "Wrote tests/test_He_flees.py" in log() and not hands.document.modified
    text = (root / "tests/test_He_flees.py").read_text("utf-8")
    assert 'to_have_heard("spotted"' in text and 'to_have_entered("flee")' in text
    assert brain in text and "guard_8" not in text
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:pytest-qt", root / "tests"]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert "1 passed" in run.stdout, run.stdout + run.stderr
