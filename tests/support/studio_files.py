"""Changes files as other programs do, and works the script editor."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

SLOW = 60_000  # for whatever waits on a child process


def save_atomically(path, text):
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(text.encode())
    draft.replace(path)


def change(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    save_atomically(path, text.replace(old, new))


def area_of(hands):
    return hands.window.tabs.script_editor.area


def type_lines(hands, text):
    first, *others = text.split("\n")
    hands.type(first)
    for line in others:
        hands.press("Return")
        hands.type(line)


def retype(hands, old, new):
    """Finds some text in the script in front, and types over it."""
    hands.press("Ctrl+Home", "Ctrl+F")
    hands.type(old)
    hands.press("Escape")
    assert area_of(hands).textCursor().selectedText() == old
    type_lines(hands, new)


def marked(hands):
    """Each marked line's code, and its message."""
    area = area_of(hands)
    lines = area.toPlainText().split("\n")
    return {lines[line - 1].strip(): fault.message for line, fault in area.faults().items()}


def types_of(hands):
    return hands.window.project.workspace.catalog.types


def problems_of(hands):
    return hands.window.project.problems()


def reactivate(hands):
    """With no window manager, nothing does this when a dialog has closed."""
    hands.window.activateWindow()
    assert QTest.qWaitForWindowActive(hands.window)
    QApplication.processEvents()
