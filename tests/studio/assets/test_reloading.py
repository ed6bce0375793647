"""With the real children."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QImage, QTransform
from PySide6.QtTest import QTest

from support.asset_hands import box_obj, drop, from_desktop
from support.studio_hands import LEFT
from wirework.compiler import load_game
from wirework.graphs import Diagnostic
from wirework.runtime.debugging import attach
from wirework.studio.assets.drops import carrying
from wirework.studio.watching import assets
from wirework.studio.watching.assets import AssetWatch


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(assets, "PERIOD_MS", 40)


def red_height(image):
    """How many rows of a picture have something plainly red."""
    if image is None:
        return 0
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)
    return int(((pixels[..., 0] > 90) & (pixels[..., 1] < 70)).any(axis=1).sum())


def test_a_file_that_is_still_growing_is_no_change(qtbot, write, monkeypatch):
    file, changes, versions = str(write("a.obj", "")), [], iter([0, 1, 2, 3])
    monkeypatch.setattr(assets, "version_of", lambda path: next(versions, 3))
    watch = AssetWatch(None)
    watch.changed.connect(lambda files: changes.append(next(versions, "all written")))
    before = watch.stamped({file: "at first"})
    assert watch.stamped({file: "half written"}) == before
    qtbot.waitUntil(lambda: bool(changes))
    assert changes == ["all written"]
    assert watch.stamped({file: "at first"}) != before
    watch.forget()


def test_an_attached_game_notices_the_very_first_export(studio, root, qtbot):
    game = attach(lambda: load_game(root, debug=True))
    window = studio(root).window
    player = window.playing.player

    def until(is_done):
        qtbot.waitUntil(lambda: (game.step(), bool(is_done()))[1])

    try:
        window.playing.attach(game.address)
        until(lambda: player.moment and player.assets._settled)
        (root / "assets/crate.obj").write_text("f 1 2 99\n")
        until(lambda: player._answered)
        assert "crate.obj" in player.warning
    finally:
        game.close()


@pytest.mark.long
def test_an_export_reaches_the_preview_the_scene_and_the_game(browsing, root, write):
    hands, model = browsing(), root / "assets/crate.obj"
    window, library = hands.window, hands.panels.library
    window.scenes.show_editor(True)
    page, player = window.scenes.page, window.playing.player
    page.view.has_grid = False
    window.playing.preview()
    hands.pick("crate.obj")

    def heights():
        return np.array([red_height(player.picture), red_height(page.view.picture.image)])

    def shows(metres):
        is_measured = model in library.facts and library.facts[model].metres[1] == metres
        return bool(is_measured and np.allclose(heights() / first, metres, rtol=0.2))

    hands.until(lambda: bool(heights().all() and model in library.facts))
    hands.until(lambda: page.view.picture.is_current)
    first = heights()
    assert red_height(QImage(library.facts[model].picture)) > 200  # lit, and framed
    hands.set("2", "scale")
    hands.until(lambda: shows(2))

    window.project.add_run_fault(Diagnostic(root / "main.scene.toml", 1, "of the former export"))
    model.write_text(box_obj(2) + "f 1 2 99\n")
    hands.until(lambda: all((library.facts[model].fault, page.scene.failure, player.warning)))
    page.view.look(page.view.eye.orbited(1, 0))
    hands.until(lambda: page.view.picture.is_current)
    assert shows(2)
    write("game/assets/draft", box_obj(2)).replace(model)
    hands.until(lambda: shows(4))
    assert not any((library.facts[model].fault, page.scene.failure, player.warning))
    assert not window.project.problems()

    player.stop()
    preview = hands.details.preview
    QTest.mousePress(preview, LEFT, pos=QPoint(100, 20))
    QTest.mouseMove(preview, QPoint(100, 120))  # to straight above, where the tall box is square
    QTest.mouseRelease(preview, LEFT)
    hands.until(lambda: preview.turned is not None)
    above = preview.turned.toImage()
    across = red_height(above.transformed(QTransform().rotate(90)))
    assert red_height(above) == pytest.approx(across, abs=2) and across > 50
    QTest.mouseDClick(preview, LEFT)
    assert preview.turned is None

    write("game/assets/wood.mtl", "newmtl wood\nKd 0 1 0\n")
    hands.until(lambda: red_height(QImage(library.facts[model].picture)) == 0)
    hands.until(lambda: not library.worker.is_busy)  # or the crash would be another job's
    faults = []  # since a late notice of the export may have it read again, and rightly
    library.learned.connect(lambda path: faults.append((path, library.facts[path].fault)))
    library.worker._process._process.kill()
    library.doubt([model])
    hands.until(lambda: bool(faults))
    assert faults[0][0] == model and "crashed" in faults[0][1]
    library.close()
    at = QPointF(*page.view.eye.project(np.array([0, 1.0, 1]))).toPoint()
    assert drop(page.view, carrying(["assets/sky.png"]), at)
    assert hands.keys_of("crate_material")["texture"] == "assets/sky.png"
    hands.until(lambda: "crate_material" in page.scene.arrangement.survey.poses)
    hands.until(lambda: page.view.picture.is_current)
    (root / "assets/sky.png").write_bytes(b"\x89PNG")
    hands.until(lambda: "sky.png" in page.scene.failure)
    page.view.look(page.view.eye.orbited(1, 0))
    hands.until(lambda: page.view.picture.is_current)
    write("desk/wood.mtl", "newmtl wood\n")
    assert drop(page.view, from_desktop(write("desk/old tower.obj", box_obj(3))), at)
    hands.until(lambda: hands.editor.selected_nodes() == ["old_tower"])
    assert hands.keys_of("old_tower")["model"] == "assets/old tower.obj"
    assert (root / "assets/wood_2.mtl").read_text() == "newmtl wood\n"
