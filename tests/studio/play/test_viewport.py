import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wirework.graphs import EditError
from wirework.studio.play import pixels, viewport
from wirework.studio.play.size_field import parse_size


@pytest.fixture
def view(player, qtbot):
    view = viewport.Viewport(player)
    qtbot.addWidget(view)
    view.resize(200, 100)
    view.show()
    return view


def color_at(view, x, y):
    return view.grab().toImage().pixelColor(x, y).name()


def test_it_shows_a_hint_then_the_game_then_the_hint(view, player):
    assert "Press Play" in view.hint()
    assert color_at(view, 1, 1) == viewport.BACKGROUND.name()
    player.run_to(10)
    assert (view.hint(), color_at(view, 1, 1), color_at(view, 199, 99)) == ("", *["#ff0000"] * 2)
    assert view.status().startswith(f"tick {player.tick} · ") and view.status().endswith(" fps")
    player.pause()
    assert view.status().endswith("paused")
    player.stop()
    assert color_at(view, 1, 1) == viewport.BACKGROUND.name()


@pytest.mark.parametrize("pauses", [False, True])
def test_frames_follow_its_size(view, player, pauses):
    player.run_to(1)
    if pauses:
        player.pause()
    for size in (QSize(1001, 563), QSize(1, 1), QSize(3, 700)):
        view.resize(size)
        player.until(lambda size=size: player.picture.size() == size)
        assert player.picture.pixelColor(size.width() - 1, size.height() - 1).name() == "#ff0000"
    assert player.log == []


def test_frames_have_the_pixels_of_a_dense_screen(view, player, monkeypatch):
    monkeypatch.setattr(view, "devicePixelRatioF", lambda: 1.5)
    view.resize(100, 60)
    player.run_to(1)
    assert player.picture.size() == QSize(150, 90)


@pytest.mark.parametrize(
    ("size", "place"), [((50, 20), (75, 40, 50, 20)), ((400, 400), (50, 0, 100, 100))]
)
def test_a_picture_of_a_fixed_size_is_centred_and_takes_the_pointer(
    view, player, monkeypatch, size, place
):
    sizes, pointers = [], []
    monkeypatch.setattr(player, "resize", lambda *size: sizes.append(size))
    monkeypatch.setattr(player, "hand_over", lambda *told: pointers.append(told))
    view.fix_size(size)
    player.state, player.picture = "paused", QImage(*size, QImage.Format.Format_RGB32)
    player.picture.fill("red")
    left, top, width, height = place
    assert color_at(view, left + width - 1, top) == "#ff0000" != color_at(view, left + width, top)
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(left, top + height // 2))
    assert pointers[pointers.index(("mouse_left", 1)) - 1] == ("pointer", 0, 0.5)
    view.resize(300, 300)
    view.fix_size(None)
    assert sizes == [size, size, (300, 300)]


@pytest.mark.parametrize(
    "text", ["1001x563", " 1001 X 563 ", "1001\xd7563", "1001, 563", "1001 563"]
)
def test_a_size_is_taken_as_people_type_it(text):
    assert parse_size(text) == (1001, 563)


@pytest.mark.parametrize(
    "text", ["1001", "0x5", "-4x4", "1.5x2", "9000x1", "5000x5000", "9" * 9999]
)
def test_an_unfit_size_is_refused(text):
    with pytest.raises(EditError):
        parse_size(text)


def test_it_offers_play_only_where_there_is_a_game(studio, damage, write):
    window = studio(damage).window
    assert "outside a project" in window.viewport.hint()
    write("wirework.toml", 'name = "hosted"')
    window.project.recompile()
    assert "Attach to Game" in window.viewport.hint()


def test_it_says_why_the_game_cannot_start(view, player, project):
    player.play(project.edited("sky.graph.toml", "render.clear", "<b>bold</b>"))
    assert "<b>bold</b>" in view.hint()


def test_it_says_when_the_game_is_stuck(view, player, project, monkeypatch):
    monkeypatch.setattr(viewport, "SILENT_SECONDS", 0.3)
    project.on_each_step("while True: self.steps += 1")
    player.play({})
    player.until(lambda: player.picture and view.status().endswith("not responding"))
    assert player.state == "playing"


@pytest.mark.parametrize(
    ("wanted", "given"),
    [((0, 0), (1, 1)), ((5120, 2880),) * 2, ((8192, 8192), (4096, 4096)), ((16384, 1), (8192, 1))],
)
def test_a_frame_always_fits_its_memory(wanted, given):
    assert pixels.fitted(wanted) == given


def test_keys_and_buttons_reach_the_game_while_it_has_the_focus(view, player, project):
    logger = '[nodes.{0}]\ntype = "on.event"\nevent = "input.{0}"\nthen.to = "say_{0}"\n'
    logger += '[nodes.say_{0}]\ntype = "flow.log"\nmessage.expr = "input.{0}.name"\n'
    text = 'kind = "activity"\n' + logger.format("press") + logger.format("release")
    view.activateWindow()
    player.run_to(1, {project.root / "brain.graph.toml": text})
    QTest.mouseClick(view, Qt.MouseButton.RightButton)
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_PageUp, Qt.Key.Key_Slash, Qt.Key.Key_Pause):
        QTest.keyClick(view, key)
    QTest.keyPress(view, Qt.Key.Key_W)
    QTest.keyClick(view, Qt.Key.Key_Escape)  # it gives the keyboard back, and so lets go of W
    player.until(lambda: len(player.log) >= 12)
    taps = [name for name in ("mouse_right", "tab", "page_up", "slash") for _ in ("down", "up")]
    assert [line.split()[-1] for line in player.log] == [*taps, "w", "escape", "escape", "w"]


def test_a_text_field_gets_text_and_the_clipboard_and_a_menu_keeps_the_keyboard(
    view, player, qtbot, monkeypatch
):
    handed = []
    monkeypatch.setattr(player, "hand_over", lambda *signal: handed.append(signal))
    monkeypatch.setattr(player, "state", "playing")
    view.activateWindow()
    view.setFocus()
    qtbot.waitUntil(view.hasFocus)
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert not view.hasFocus()
    player.has_menu, player.is_typing, player.copied = True, True, "copied"
    player.shown.emit()
    QTest.keyClicks(view, "a!")
    QTest.keyClick(view, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(view, Qt.Key.Key_Escape)
    assert [each[1] for each in handed if each[0] == "text"] == ["a", "!", "copied"]
    assert view.hasFocus() and QApplication.clipboard().text() == "copied"
