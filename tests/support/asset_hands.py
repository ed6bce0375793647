"""Works the asset browser as a person does."""

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from support.studio_hands import LEFT, PLAIN, Hands


def box_obj(height):
    """A metre wide and deep, in the material `wood` of wood.mtl."""
    corners = [
        f"v {x - 0.5} {y * height} {z - 0.5}" for x in (0, 1) for y in (0, 1) for z in (0, 1)
    ]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    return "\n".join(["mtllib wood.mtl", "usemtl wood", *corners, *(f"f {f}" for f in faces), ""])


def from_desktop(*paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return data


def drop(widget, data, at=None):
    """Says whether it was taken. A file manager proposes a move, and must be told of a copy."""
    at, actions = at or widget.rect().center(), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(at, actions, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(widget, event)
        if not event.isAccepted():
            return False
    assert event.dropAction() == Qt.DropAction.CopyAction
    return True


class AssetHands(Hands):
    def __init__(self, window, qtbot):
        super().__init__(window)
        self.panels, self.until = window.assets.panels, qtbot.waitUntil
        self.browser, self.details = self.panels.browser, self.panels.details
        self.grid = self.browser.grid
        QApplication.processEvents()

    def listed(self):
        return [each.path.name for each in self.grid.entries]

    def tile(self, name):
        return self.grid.visualRect(self.grid.model().index(self.listed().index(name))).center()

    def pick(self, name, modifiers=PLAIN):
        QTest.mouseClick(self.grid.viewport(), LEFT, modifiers, self.tile(name))
        self.grid.setFocus()
        QApplication.processEvents()

    def number(self, name):
        return self.details.numbers[name].text() if name in self.details.numbers else ""

    def set(self, text, *keys):
        line = self.details.form.fields[keys].findChild(QLineEdit)
        line.setFocus()
        self.fill(text)

    def name_it(self, text):
        prompt = QApplication.activeModalWidget()
        prompt.name.setText(text)
        QTest.keyClick(prompt.name, Qt.Key.Key_Return)
        self.reactivate()
        return prompt
