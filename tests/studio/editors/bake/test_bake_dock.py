"""The Bake dock, with its real processes."""

import numpy as np
import pytest

from wirework.nodes.baking import Image
from wirework.runtime.assets.images import load_image
from wirework.studio.editors.bake.describing import described
from wirework.studio.editors.bake.first_need import play_when_baked
from wirework.studio.editors.bake.looking import Looking
from wirework.studio.editors.bake.worker import Worker

NODES = '''
import time

from wirework.nodes.baking import BakeError, Image, Work, bake_node


@bake_node("my.dawdle")
def dawdle(work: Work, image: Image, how: str = "quick") -> Image:
    """Passes an image on, or fails, or never ends."""
    if how == "fail":
        raise BakeError("it is too wet")
    while how == "for ever":
        work.progress(0.5, "waiting")
        time.sleep(0.01)
    work.report("3 flaws")
    return image
'''
GRAPH = """
format = 1
kind = "bake"

[nodes.paint]
type = "bake.fill"
color = [1.0, 0.0, 0.0, 1.0]
width = 4
height = 2

[nodes.dry]
type = "my.dawdle"
image = { from = "paint" }
how = "quick"

[nodes.save]
type = "bake.save_image"
image = { from = "dry" }
file = "baked/wall.png"
"""


@pytest.fixture
def hands(studio, write, qtbot):
    write("wirework.toml", 'format = 1\nname = "walls"\n')
    write("nodes/drying.py", NODES)
    hands = studio(write("graphs/wall.graph.toml", GRAPH))
    qtbot.waitUntil(lambda: not hands.window.project.problems())
    return hands


def edit(hands, old, new):
    hands.document.replace_text(hands.document.text.replace(old, new), "Edit")
    hands.window.project.recompile()


def badges(hands):
    return {name: mark.badge for name, mark in hands.canvas.marks.named("bake").items()}


def test_the_unsaved_graph_is_baked_and_shown_and_then_goes_stale_and_fails(hands, qtbot):
    panel, project = hands.window.tools.panel, hands.window.project
    edit(hands, "[1.0, 0.0, 0.0, 1.0]", "[0.0, 1.0, 0.0, 1.0]")
    hands.press("Shift+F9")
    qtbot.waitUntil(lambda: badges(hands) == {"dry": "3 flaws", "save": "fresh"})
    assert load_image(project.root / "baked/wall.png")[0, 0].tolist() == [0, 255, 0, 255]
    assert panel.results.status.text().startswith("Baked 1 result ")

    edit(hands, "[0.0, 1.0, 0.0, 1.0]", "[0.0, 0.0, 1.0, 1.0]")
    hands.select("dry")
    qtbot.waitUntil(lambda: panel.value.picture.image is not None)
    assert panel.value.picture.image.pixelColor(3, 1).name() == "#0000ff"
    assert badges(hands)["save"] == "stale"
    assert load_image(project.root / "baked/wall.png")[0, 0].tolist() == [0, 255, 0, 255]

    edit(hands, '"quick"', '"fail"')
    qtbot.waitUntil(lambda: bool(project.problems()))
    assert [(each.node, each.message) for each in project.problems()] == [("dry", "it is too wet.")]
    edit(hands, '"fail"', '"quick"')
    qtbot.waitUntil(lambda: not project.problems())


def test_closing_ends_a_bake_and_leaves_no_file(hands, qtbot, monkeypatch):
    monkeypatch.setattr(Looking, "_send", lambda _: None)  # which costs a process
    panel = hands.window.tools.panel
    edit(hands, '"quick"', '"for ever"')
    panel.results.bake_all.click()
    qtbot.waitUntil(lambda: badges(hands).get("dry") == "50% waiting")
    assert panel.results.percent.text() == "50%"  # a step and a half, of three
    assert not panel.results.bake.isEnabled()
    hands.window.tools.close()
    assert panel.baker.message == "Cancelled. No result has changed."
    assert not (hands.window.project.root / "baked").exists()


def test_play_waits_for_a_missing_result_that_the_game_names(hands, write, monkeypatch):
    window, asked, played = hands.window, [], []
    monkeypatch.setattr(Worker, "start", lambda _, do, path, **__: asked.append((do, path.name)))
    write("wirework.toml", 'format = 1\nname = "walls"\nscene = "main.scene.toml"\n')
    hill = '[nodes.hill]\ntype = "scene.terrain"\nimage = "baked/wall.png"\n'
    write("main.scene.toml", f'format = 1\nkind = "scene"\n{hill}')
    window.project.recompile()
    for ending, plays in (("cancelled", []), ("whole", [True])):
        asked.clear()
        play_when_baked(window, lambda: played.append(True))
        assert (asked, played) == ([("bake", "wall.png")], [])
        window.tools.panel.baker.worker.done.emit(ending, [])
        assert played == plays

    worker = window.tools.panel.baker.worker
    worker.is_busy = True  # with some other bake, which doesn't make it
    asked.clear()
    play_when_baked(window, lambda: played.append(True))
    worker._finish("whole", [])
    assert ("bake", "wall.png") in asked and played == [True]


def test_a_large_bright_image_is_shown_smaller_and_darker():
    shown = described({"image": Image(np.full((8, 2048), 4.0)), "file": "a.exr"})
    assert shown["picture"][:2] == [1024, 4]
    assert dict(shown["facts"]) == {
        "Size": "2048 by 8, 1 channel",
        "Values": "4 to 4, as colour",
        "Shown": "4 times darker",
    }
