"""Gestures for renaming and for subgraphs."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wirework.compiler.workspace import Workspace
from wirework.studio.refactoring.prompt import NamePrompt

LEFT = Qt.MouseButton.LeftButton


def files_of(root):
    """Every file's bytes, hidden ones too, less what is generated."""
    files = (path for path in root.rglob("*") if path.is_file())
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in files
        if not {"build", "__pycache__"} & set(path.relative_to(root).parts)
    }


def faults_on_disk(root):
    workspace = Workspace(root)
    return [str(each) for each in workspace.diagnostics(map(workspace.compile, workspace.graphs))]


def select(hands, *names):
    hands.canvas.frame_boxes()
    hands.click(hands.empty())
    for index, name in enumerate(names):
        modifiers = Qt.KeyboardModifier
        hands.click(name, modifiers.ShiftModifier if index else modifiers.NoModifier)


def double_click(hands, name):
    hands.canvas.frame_boxes()
    view, at = hands.canvas.viewport(), hands.at(name)
    QTest.mouseClick(view, LEFT, pos=at)
    QTest.mouseDClick(view, LEFT, pos=at)
    QTest.mouseRelease(view, LEFT, pos=at)
    QApplication.processEvents()


def choose(hands, command):
    action = hands.window.menus.actions[command]
    assert action.isEnabled()
    action.trigger()
    QApplication.processEvents()


def prompt_of(hands):
    return next((p for p in hands.window.findChildren(NamePrompt) if p.isVisible()), None)


def give_name(hands, name, subject=None):
    """Fills in the open prompt. Returns why the name was refused, if it was."""
    prompt = prompt_of(hands)
    if subject:
        QTest.keyClicks(prompt.subject, subject)
        assert prompt.subject.currentText() == subject
    QTest.keySequence(prompt.name, "Ctrl+A")
    QTest.keyClicks(prompt.name, name)
    QTest.keyClick(prompt.name, Qt.Key.Key_Return)
    if prompt.isVisible():
        return prompt.message.text()
    return_to(hands)
    return ""


def cancel(hands):
    QTest.keyClick(prompt_of(hands).name, Qt.Key.Key_Escape)
    return_to(hands)


def return_to(hands):
    """With no window manager, nothing gives the focus back when a dialog closes."""
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    hands.window.activateWindow()
    assert QTest.qWaitForWindowActive(hands.window)
    hands.editor.setFocus()


def collapse(hands, name, *nodes):
    select(hands, *nodes)
    hands.press("Ctrl+G")
    return give_name(hands, name)


def click_place(hands, row):
    places = hands.window.refactoring.notice.list
    QTest.mouseClick(places.viewport(), LEFT, pos=places.visualItemRect(places.item(row)).center())
    QApplication.processEvents()


def expose(hands, node, port):
    select(hands, node)
    menu = hands.window.inspector.form.buttons[(port,)].menu()
    next(each for each in menu.actions() if each.text() == "Expose as Input").trigger()
    QApplication.processEvents()
