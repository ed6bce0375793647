"""The window's arrangement, its menus, and the way into a project."""

import collections
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QTextBrowser, QTreeWidget

from support.workbench_hands import LEFT, click_action, click_item, in_next_dialog, right_click_item
from wirework.studio import remembered, theme
from wirework.studio.application import Studio
from wirework.studio.going import open_paths, path_in_front
from wirework.studio.icons import icon
from wirework.studio.start_page import StartPage

AREA = Qt.DockWidgetArea


@pytest.fixture
def outpost(studio, example):
    return studio(example("watch"))


@pytest.fixture
def application(qtbot):
    made = Studio()
    yield made
    made.window.close()
    made.window.deleteLater()
    qtbot.wait(1)


def run_command(hands, words):
    hands.press("Ctrl+Shift+P")
    hands.type(words)
    hands.press("Return")


def test_docks_remember_their_places_until_they_are_reset(studio, damage):
    first = studio(damage).window
    first.addDockWidget(AREA.BottomDockWidgetArea, first.docks["Log"])
    first.docks["Viewport"].close()
    first.close()
    hands = studio(damage)
    window, docks = hands.window, hands.window.docks
    assert window.dockWidgetArea(docks["Log"]) == AREA.BottomDockWidgetArea
    assert not docks["Viewport"].isVisible()
    run_command(hands, "reset docks")
    assert window.tabifiedDockWidgets(docks["Problems"]) == [docks["Log"]]
    assert docks["Viewport"].isVisible()


@pytest.mark.parametrize("content", [b"\xff\x00[[[", b"[window]\ndocks=@ByteArray(x)\ngeometry=3"])
def test_damaged_settings_give_the_first_arrangement(studio, damage, own_settings, content):
    file = own_settings / "config/Wirework/studio.ini"
    file.parent.mkdir(parents=True)
    file.write_bytes(content)
    assert all(dock.isVisible() for dock in studio(damage).window.docks.values())


def test_the_window_is_usable_on_a_small_screen(outpost):
    window = outpost.window
    window.resize(1280, 720)
    window.reset_docks()
    QApplication.processEvents()
    assert (window.width(), window.height()) == (1280, 720)
    assert outpost.canvas.width() >= 700
    assert outpost.canvas.height() >= 340


def test_each_project_remembers_its_tabs_even_after_a_crash(studio, example, tmp_path):
    root = example("watch")
    hands = studio(root)
    browser, tabs = hands.window.browser, hands.window.tabs
    for name in ("nodes/walking.py", "graphs/pace.graph.toml", "graphs/guard.graph.toml"):
        click_item(browser, browser.files[root / name])
    left = open_paths(tabs)
    assert len(left) == 5
    again = studio(root).window.tabs
    assert (open_paths(again), path_in_front(again)) == (left, root / "graphs/guard.graph.toml")
    assert path_in_front(studio(left[0]).window.tabs) == left[0]
    other = shutil.copytree(root, tmp_path / "other")
    assert len(open_paths(studio(other).window.tabs)) == 3


def test_a_remembered_tab_whose_file_has_gone_is_left_out(studio, example):
    root = example("starter")
    scene = root / "scenes/main.scene.toml"
    remembered.save_tabs(root, [root / "gone.py", scene], root / "gone.py")
    assert open_paths(studio(root).window.tabs) == [scene]


def test_no_two_commands_share_a_name_or_a_shortcut(outpost):
    menus = outpost.window.menus
    assert len(menus.picks(enabled_only=False)) == len(menus.actions)
    keys = [key.toString() for action in menus.actions.values() for key in action.shortcuts()]
    # The scene editor's tests show that these two are never enabled along with the canvas's.
    assert sorted((collections.Counter(keys) - collections.Counter(set(keys))).elements()) == [
        "Ctrl+G",
        "W",
    ]
    assert all(menu.actions() for menu in map(menus.menus.get, ("File", "Node", "Script", "Help")))


def test_the_command_palette_runs_what_is_possible_now(outpost):
    box = outpost.window.quick_pick
    outpost.press("Ctrl+Shift+P")
    assert "Delete" not in [pick.name for pick in box.found]
    outpost.press("Escape")
    assert not box.isVisible()
    outpost.click("pause")
    run_command(outpost, "delete")
    assert "pause" not in outpost.document.graph.nodes
    assert outpost.canvas.hasFocus()
    run_command(outpost, "(*+ nothing")
    assert box.isVisible()


def test_go_to_file_takes_scattered_letters_and_arrow_keys(outpost):
    root, box = outpost.window.project.root, outpost.window.quick_pick
    outpost.press("Ctrl+P")
    outpost.type("wlkng")
    outpost.press("Return")
    assert path_in_front(outpost.window.tabs) == root / "nodes/walking.py"
    outpost.press("Ctrl+P")
    outpost.type("graphs/")
    assert [pick.name for pick in box.found][:2] == ["dusk.graph.toml", "guard.graph.toml"]
    outpost.press("Down", "Down", "Return")
    assert outpost.document.path == root / "graphs/pace.graph.toml"


def test_a_node_has_a_context_menu(outpost):
    outpost.click("pause")
    outpost.editor.menu_requested.emit(QPoint(400, 300))
    assert QApplication.activePopupWidget() is outpost.window.menus.menus["Node"]
    QApplication.activePopupWidget().close()


def test_help_lists_the_shortcuts_and_opens_the_manual(outpost):
    window = outpost.window
    window.menus.actions["Keyboard Shortcuts"].trigger()
    window.menus.actions["Manual"].trigger()
    keys, manual = window.findChildren(QDialog)[-2:]
    (row,) = keys.findChild(QTreeWidget).findItems("Play", Qt.MatchFlag.MatchRecursive)
    assert row.text(1) == "F5"
    assert manual.findChild(QTextBrowser).toPlainText().startswith("The studio")


def test_the_browser_lists_every_sort_of_file_and_follows_the_disk(outpost, qtbot):
    root, browser = outpost.window.project.root, outpost.window.browser
    assert {".toml", ".py", ".glb"} <= {path.suffix for path in browser.files}
    (root / "build").mkdir(exist_ok=True)
    (root / "build/made.py").touch()
    (shader := root / "nodes/edge.glsl").write_text("void main() {}\n")
    qtbot.waitUntil(lambda: shader in browser.files)
    assert root / "build/made.py" not in browser.files
    click_item(browser, browser.files[shader])
    assert path_in_front(outpost.window.tabs) == shader
    click_item(browser, next(item for p, item in browser.files.items() if p.suffix == ".glb"))
    assert path_in_front(outpost.window.tabs) == shader


def test_the_browsers_menu_reveals_and_renames(outpost, monkeypatch, qtbot):
    root, browser, shown = outpost.window.project.root, outpost.window.browser, []
    monkeypatch.setattr(QDesktopServices, "openUrl", shown.append)
    pace = browser.files[root / "graphs/pace.graph.toml"]
    right_click_item(browser, pace)
    click_action(browser.menu, "Reveal in File Manager")
    assert [url.toLocalFile() for url in shown] == [(root / "graphs").as_posix()]

    def rename(dialog):
        QTest.keyClicks(dialog.focusWidget(), "gait")
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)

    in_next_dialog(outpost.window, rename)
    right_click_item(browser, pace)
    click_action(browser.menu, "Rename…")
    qtbot.waitUntil((root / "graphs/gait.graph.toml").exists)


def test_a_problem_in_python_opens_the_script_at_its_line(studio, example, qtbot):
    root = example("starter")
    (script := root / "nodes/bad.py").write_text("\n\n\nraise ValueError('no')\n")
    window = studio(root).window
    qtbot.waitUntil(lambda: bool(window.problems.faults))
    assert window.browser.files[script].foreground(0).color() == QColor(theme.ERROR)
    click_item(window.problems, window.problems.item(0))
    assert path_in_front(window.tabs) == script
    assert window.focusWidget().textCursor().blockNumber() + 1 == 4


def test_an_example_is_copied_and_then_listed_as_recent(application, tmp_path, monkeypatch):
    folder = tmp_path / "a, b & c"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(folder), ""))
    application.show(None)
    QTest.mouseClick(application.window.examples["outpost"], LEFT)
    assert application.window.project.root == folder
    assert (folder / "graphs/guard.graph.toml").is_file()
    application.window.menus.actions["Close Project"].trigger()
    page = application.window
    assert isinstance(page, StartPage)
    click_item(page.recent, page.recent.item(0))
    assert application.window.project.root == folder


def test_open_recent_goes_to_an_earlier_project_and_omits_those_gone(application, damage, tmp_path):
    application.open(damage)
    remembered.note_recent(tmp_path / "gone")
    application.create(tmp_path / "game")
    menu = application.window.menus.menus["Open Recent"]
    menu.popup(QPoint())
    assert [action.text() for action in menu.actions()] == [str(tmp_path / "game"), str(damage)]
    click_action(menu, str(damage))
    assert path_in_front(application.window.tabs) == damage


@pytest.mark.parametrize("ratio", [1.25, 1.5, 2.0, 3.0])
def test_icons_are_drawn_for_dense_screens_and_not_scaled(qapp, ratio):
    assert round(16 * ratio) in [size.width() for size in icon("play").availableSizes()]
