import errno
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from support.studio_files import change, reactivate
from wirework.studio.recovery import recovery_folder

# A studio that edits a graph and a script, says when that has been autosaved, and runs on.
VICTIM = """
import sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from wirework.studio.open_project import OpenProject
from wirework.studio.recovery import recovery_folder
from wirework.studio.window import StudioWindow

graph, data = sys.argv[1:]
QStandardPaths.writableLocation = lambda _: data
application = QApplication([])
window = StudioWindow(OpenProject(Path(graph)))
window.show()
editor = window.tabs.open(Path(graph))
editor.apply("Set", lambda changes: changes.edit.set(("nodes", "hit", "a"), 9.0))
QTest.keyClicks(window.tabs.open_script(Path(graph).with_name("a.py")).area, "y = ")
timer = QTimer(interval=20)
timer.timeout.connect(lambda: any(recovery_folder().glob("*.json")) and print(flush=True))
timer.start()
QTimer.singleShot(120_000, lambda: application.exit())
application.exec()
"""


@pytest.fixture
def victim(damage, write):
    write("a.py", "1\n")
    command = [sys.executable, "-P", "-c", VICTIM, damage, recovery_folder().parent]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


@pytest.fixture
def reopen(studio, damage, qtbot):
    """Opens the studio again, with answers ready for the questions that it starts with."""

    def answering(*answers):
        waiting, asked, timer = list(answers), [], QTimer(interval=5)

        def look():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                asked.append(box.text())
                wanted = waiting.pop(0) if waiting else box.escapeButton().text()
                next(button for button in box.buttons() if button.text() == wanted).click()
                QTimer.singleShot(0, box.parent().activateWindow)  # as a window manager would

        timer.timeout.connect(look)
        timer.start()
        hands = studio(damage)
        qtbot.wait(50)
        timer.stop()
        assert len(asked) == len(answers), asked
        reactivate(hands)
        return hands

    return answering


def kill(process):
    process.kill()
    process.wait()


def left_behind():
    return list(recovery_folder().glob("*"))


def test_work_outlasts_a_kill_but_is_not_taken_from_a_living_studio(victim, reopen, damage):
    before = damage.read_bytes()
    assert not reopen().document.modified
    kill(victim)
    assert not reopen("Later").document.modified
    hands = reopen("Recover")
    assert hands.keys_of("hit")["a"] == 9.0
    assert [each.text for each in hands.window.project.scripts.values()] == ["y = 1\n"]
    assert damage.read_bytes() == before
    assert not reopen().document.modified  # the drafts are now those of a living studio
    reactivate(hands)
    hands.press("Ctrl+Z")
    assert hands.document.content == before
    hands.answer("Discard")
    assert hands.window.close()
    assert left_behind() == []


def test_a_changed_file_is_a_clash_and_a_deleted_one_comes_back(victim, reopen, damage):
    kill(victim)
    change(damage, "2.0", "5.0")
    damage.with_name("a.py").unlink()
    hands = reopen("Recover", "Take the File's")
    assert (hands.keys_of("hit")["a"], hands.document.modified) == (5.0, False)
    hands.press("Ctrl+Z")
    assert hands.keys_of("hit")["a"] == 9.0
    hands.press("Ctrl+Shift+S")
    assert damage.with_name("a.py").read_text() == "y = 1\n"
    assert left_behind() == []


def test_discarded_drafts_leave_nothing(victim, reopen):
    kill(victim)
    assert not reopen("Discard").document.modified
    assert left_behind() == []


@pytest.fixture
def edited(studio, damage):
    hands = studio(damage)
    hands.click("hit")
    hands.enter(("a",), "9.0")
    return hands


def test_a_damaged_autosave_is_reported_once_and_kept(edited, reopen):
    edited.window.files.autosave()
    (own,) = recovery_folder().glob("*.json")
    own.with_stem(f"{own.stem}0").write_bytes(own.read_bytes()[:-9])
    reopen("OK")
    reopen()
    assert b"9.0" in next(recovery_folder().glob("*.damaged")).read_bytes()


def test_an_autosave_that_fails_says_so(edited, qtbot, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    edited.enter(("a",), "8.0")
    qtbot.waitUntil(lambda: "No space left" in edited.window.statusBar().currentMessage())


def test_an_exception_in_a_slot_is_shown_and_autosaves_at_once(studio, damage, qtbot):
    with qtbot.captureExceptions() as caught:
        hands = studio(damage)
        hands.click("hit")
        hands.window.project.changed.connect(lambda: 1 / 0)
        hands.enter(("a",), "9.0")
    assert {kind for kind, _, _ in caught} == {ZeroDivisionError}
    (box,) = hands.window.findChildren(QMessageBox)
    assert box.isVisible()
    assert "ZeroDivisionError" in box.text()
    assert b"9.0" in next(recovery_folder().glob("*.json")).read_bytes()
    assert hands.keys_of("hit")["a"] == 9.0
