"""The studio's colours, fonts and style sheet."""

import functools
import zlib

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from ..nodes.port_types import Choice, Plain, PortType, core

SEAM, CANVAS, PANEL, RAISED, HOVER = "#111216", "#1a1c21", "#23262d", "#30343d", "#3d424e"
FIELD, GRID = "#191b20", "#2c3038"
TEXT, DIM, FAINT = "#dfe2e8", "#9aa1ae", "#6b7280"
ACCENT, SELECTION = "#5c9dff", "#33507d"
ERROR, WARNING, ACTIVE = "#ff6b6b", "#f2b84b", "#5be39a"

CATEGORIES = {
    "value": "#2f5f86",
    "action": "#8a5230",
    "state": "#5b4a9c",
    "branch": "#4a5a9c",
    "object": "#8a6530",
    "pass": "#84405f",
    "field": "#55752f",
    "probe": "#84405f",
    "graph": "#2b7260",
    "boundary": "#454b58",
    "unknown": "#5a3a3e",
}
ROLES = {"control": "#e4e7ee", "child": "#9585dc"}
_TYPES = {
    "bool": "#e58fc7",
    "int": "#4fbf9b",
    "float": "#8fd16a",
    "str": "#6fc3f2",
    "vec2": "#e9a25f",
    "vec3": "#f0cf5a",
    "quat": "#b79af5",
    "color": "#f2856d",
    "Target": "#e07df0",
    "pose": "#d98cff",
    **dict.fromkeys(["ShadowMap", "SunShadow", "SpotShadow", "PointShadow"], "#bfa07c"),
}

# What is made often takes its look from here: a sheet of its own is parsed for each widget.
CHECKED_LOOK = f"QToolButton:checked {{ background: {SELECTION} }}"
_STYLE = f"""
QMainWindow, QMainWindow::separator {{ background: {SEAM}; width: 4px; height: 4px; }}
QMainWindow::separator:hover {{ background: {SELECTION}; }}
QMenuBar, QToolBar, QStatusBar {{ background: {SEAM}; border: 0; }}
QStatusBar {{ color: {DIM}; }}
QStatusBar::item {{ border: 0; }}
QMenuBar::item {{ padding: 7px 10px; background: transparent; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {SELECTION}; border-radius: 4px; }}
QMenu {{ background: {PANEL}; border: 1px solid {HOVER}; padding: 4px; }}
QMenu::item {{ padding: 5px 22px 5px 12px; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::separator {{ height: 1px; background: {HOVER}; margin: 4px 6px; }}
DockTitle {{ background: {RAISED}; }}
QTabWidget::pane {{ border: 0; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ color: {DIM}; padding: 6px 12px; border-top: 2px solid transparent; }}
QMainWindow > QTabBar::tab {{ padding: 6px; }}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ background: {PANEL}; color: {TEXT}; border-top-color: {ACCENT}; }}
QTreeView, QListView, QPlainTextEdit, QScrollArea {{ background: {PANEL}; border: 0; outline: 0; }}
DraggingTree, Find QTreeView {{ padding: 3px 0 0 4px; }}
QTreeView::item, QListView::item {{ padding: 3px 4px; }}
QTreeView::item:hover, QListView::item:hover {{ background: {RAISED}; }}
QTreeView::item:selected, QListView::item:selected {{ background: {SELECTION}; color: {TEXT}; }}
QLineEdit, QComboBox {{
    background: {FIELD}; border: 1px solid {RAISED}; border-radius: 4px; padding: 3px 5px;
}}
QLineEdit:hover, QComboBox:hover {{ border-color: {HOVER}; }}
QLineEdit:focus, QComboBox:focus {{ border-color: {ACCENT}; }}
QLineEdit[faulty="true"] {{ border-color: {ERROR}; }}
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
    background: {FIELD}; border: 1px solid {FAINT}; border-radius: 3px;
}}
QPushButton {{ background: {RAISED}; border: 0; border-radius: 4px; padding: 6px 14px; }}
QPushButton#narrow {{ padding: 4px 2px; }}
QPushButton:default {{ background: {SELECTION}; }}
QPushButton:disabled {{ background: {RAISED}; color: {FAINT}; }}
QToolButton {{ background: transparent; border: 0; border-radius: 4px; padding: 3px 5px; }}
QToolButton#icon {{ padding: 0; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton:hover, QPushButton:focus, QToolButton:hover {{ background: {HOVER}; }}
QScrollBar {{ background: {PANEL}; border: 0; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{
    background: {HOVER}; border-radius: 3px; margin: 2px; min-width: 6px; min-height: 6px;
}}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolTip {{ background: {SEAM}; color: {TEXT}; border: 1px solid {HOVER}; padding: 4px; }}
QSplitter::handle {{ background: {SEAM}; width: 2px; height: 2px; }}
QHeaderView::section {{ background: {RAISED}; color: {DIM}; border: 0; padding: 4px 6px; }}
QTextBrowser {{ background: {PANEL}; border: 0; }}
QTextBrowser#help {{ background: {CANVAS}; }}
QLineEdit#filter {{ margin: 6px; }}
QDialog QTreeView, QDialog QListView {{ background: {FIELD}; border-radius: 4px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QFileDialog QToolButton:enabled {{ background: {FAINT}; }}
QWidget#start {{ background: {CANVAS}; }}
QPushButton#card {{ background: {PANEL}; border: 1px solid {RAISED}; border-radius: 6px; }}
QPushButton#card:hover, QPushButton#card:focus {{ border-color: {ACCENT}; }}
QLabel[look="dim"], QLabel[look~="unwritten"] {{ color: {DIM}; }}
QLabel[look~="mixed"] {{ font-style: italic; }}
QLabel[look="heading"] {{ font-weight: bold; }}
QLabel[look="title"] {{ font-size: 26px; font-weight: bold; }}
QLabel[look="error"] {{ color: {ERROR}; }}
QLabel[look="warning"] {{ color: {WARNING}; }}
QFrame#search {{ background: {PANEL}; border: 1px solid {FAINT}; border-radius: 6px; }}
"""


def apply_theme(application: QApplication) -> None:
    """Makes every widget dark, and the same on every platform."""
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark)  # title bars and native dialogs
    palette = QPalette(QColor(RAISED), QColor(PANEL))
    role = QPalette.ColorRole
    for each in (role.WindowText, role.Text, role.ButtonText, role.HighlightedText):
        palette.setColor(each, TEXT)
        palette.setColor(QPalette.ColorGroup.Disabled, each, FAINT)
    palette.setColor(role.Base, FIELD)
    palette.setColor(role.Highlight, SELECTION)
    palette.setColor(role.PlaceholderText, FAINT)
    palette.setColor(role.AlternateBase, PANEL)
    palette.setColor(role.Link, ACCENT)
    palette.setColor(role.Accent, ACCENT)
    palette.setColor(role.ToolTipBase, SEAM)
    palette.setColor(role.ToolTipText, TEXT)
    application.setPalette(palette)
    application.setFont(font(12))
    application.setStyleSheet(_STYLE)


@functools.cache
def font(pixels: int, *, bold: bool = False, fixed: bool = False) -> QFont:
    """The system's font, at a size that doesn't depend on the screen's dots per inch."""
    which = QFontDatabase.SystemFont
    chosen = QFontDatabase.systemFont(which.FixedFont if fixed else which.GeneralFont)
    chosen.setPixelSize(pixels)
    chosen.setBold(bold)
    return chosen


def type_color(port_type: PortType | None) -> QColor:
    """A list has its items' colour, and a type of the user's own has one from its name."""
    inner = core(port_type) if port_type else None
    if not isinstance(inner, Plain | Choice):
        return QColor(DIM)
    name = "str" if isinstance(inner, Choice) else inner.name
    if name in _TYPES:
        return QColor(_TYPES[name])
    # From cyan to pink, since the greens and yellows are taken by numbers and vectors.
    return QColor.fromHsl(190 + zlib.crc32(name.encode()) % 150, 190, 175)


def hex_to_color(text: str) -> QColor:
    """Graph files put alpha last, and Qt first."""
    return QColor(f"#{text[7:]}{text[1:7]}")
