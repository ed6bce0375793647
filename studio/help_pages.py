"""What the Help menu shows."""

import platform
from collections.abc import Iterable
from importlib import metadata

from PySide6.QtCore import QByteArray, Qt, QUrl, qVersion
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..compiler.places import WIREWORK
from . import theme
from .plain_text import tell
from .quick_pick import Pick

MANUAL = WIREWORK / "docs" / "studio.md"  # a clone has it, and a wheel doesn't
_PICTURE_WIDTH = 820


class _ManualView(QTextBrowser):
    def loadResource(self, type: int, name: QUrl | str) -> object:
        """Pictures are shown at the page's width, where Qt would show them pixel for pixel."""
        found = super().loadResource(type, name)
        if isinstance(found, QByteArray) and not (image := QImage.fromData(found)).isNull():
            pixels = round(_PICTURE_WIDTH * self.devicePixelRatio())
            image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(self.devicePixelRatio())
            return image
        return found


def show_shortcuts(parent: QWidget, commands: Iterable[Pick]) -> None:
    """Lists the commands that have keys, by menu."""
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    menus: dict[str, QTreeWidgetItem] = {}
    for command in commands:
        if command.keys:
            if command.place not in menus:
                menus[command.place] = QTreeWidgetItem(tree, [command.place])
                menus[command.place].setFont(0, theme.font(12, bold=True))
            row = QTreeWidgetItem(menus[command.place], [command.name, command.keys])
            row.setForeground(1, QColor(theme.DIM))
    tree.expandAll()
    _show(parent, "Keyboard Shortcuts", tree, 480)


def show_manual(parent: QWidget) -> None:
    """Opens the manual at the studio's page. Links work, and Alt+Left goes back."""
    browser = _ManualView(openExternalLinks=True)
    browser.document().setDocumentMargin(16)
    browser.setSource(QUrl.fromLocalFile(str(MANUAL)))
    _show(parent, "Manual", browser, 900)


def show_about(parent: QWidget) -> None:
    """Gives the versions that a bug report needs."""
    versions = f"Python {platform.python_version()}, Qt {qVersion()}"
    name = f"Wirework {metadata.version('wirework')}"
    tell(parent, f"{name}\nNode graphs for real-time 3D\n\n{versions}")


def _show(parent: QWidget, title: str, page: QWidget, width: int) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    QVBoxLayout(dialog).addWidget(page)
    dialog.resize(width, parent.height() * 4 // 5)
    dialog.show()
