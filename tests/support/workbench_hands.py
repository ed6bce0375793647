"""Works the studio's lists and dialogs with the mouse and the keyboard."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT = Qt.MouseButton.LeftButton


def centre_of(view, item):
    view.scrollToItem(item)
    return view.visualItemRect(item).center()


def click_item(view, item):
    QTest.mouseClick(view.viewport(), LEFT, pos=centre_of(view, item))
    QApplication.processEvents()


def double_click_item(view, item):
    click_item(view, item)
    QTest.mouseDClick(view.viewport(), LEFT, pos=centre_of(view, item))
    QApplication.processEvents()


def right_click_item(view, item):
    at = centre_of(view, item)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, view.mapToGlobal(at))
    QApplication.sendEvent(view.viewport(), event)


def click_action(menu, text):
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    QApplication.processEvents()


def in_next_dialog(window, work):
    """Calls `work` with the next modal dialog, and closes it if that didn't."""
    timer = QTimer(window, interval=5)

    def look():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            try:
                work(dialog)
            finally:
                if dialog.isVisible():
                    dialog.close()

    timer.timeout.connect(look)
    timer.start()
