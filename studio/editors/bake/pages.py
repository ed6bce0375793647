"""The two halves of the Bake dock. They show what they are given."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QProgressBar,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ... import theme
from ...plain_text import Elided, label
from ..network.widgets import bar, column_in, say
from .baker import Baker
from .marking import STATES

_STEPS = 1000  # of the bar
_MOST_ROWS_BESIDE_A_PICTURE = 5


class ResultsPage(QWidget):
    """The buttons, the progress of the whole, and the results of the graph in front."""

    def __init__(self) -> None:
        super().__init__()
        self.bake = _button("Bake", "Bake this graph's missing and stale results (Shift+F9)")
        self.bake.setStyleSheet(f"QPushButton:enabled {{ background: {theme.SELECTION} }}")
        self.bake_all = _button("Bake All", "Bake those of every graph (Ctrl+Shift+F9)")
        self.cancel = _button("Cancel", "Stop. The steps that have finished won't run again")
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setFixedHeight(6)
        self.progress.setStyleSheet(
            f"QProgressBar {{ background: {theme.FIELD}; border: none }}"
            f"QProgressBar::chunk {{ background: {theme.ACCENT} }}"
        )
        self.percent, self.status = label(look="dim"), label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.table = _table()
        self._results: Sequence[tuple[str, str, str]] = []
        column = column_in(self)
        column.addLayout(bar(self.bake, self.bake_all, self.cancel, None, self.percent))
        for each in (self.progress, self.table, self.status):
            column.addWidget(each, each is self.table)

    def show_bake(self, baker: Baker, results: Sequence[tuple[str, str, str]]) -> None:
        """A result is its node, its path and its state."""
        for each in (self.bake, self.bake_all):
            each.setEnabled(not baker.is_running)
        self.cancel.setEnabled(baker.is_running)
        self.progress.setValue(round(baker.overall * _STEPS * baker.is_running))
        self.percent.setText(f"{baker.overall:.0%}" * baker.is_running)
        fresh = sum(state == "fresh" for *_, state in results)
        count = f"{fresh} of {len(results)} up to date." * bool(results)
        say(self.status, baker.message or count, baker.look if baker.message else "dim")
        if results != self._results:
            self._results = results
            self.table.clear()
            for node, path, state in results:
                word, color, meaning = STATES[state]
                row = QTreeWidgetItem(self.table, [word, path])
                row.setData(0, Qt.ItemDataRole.UserRole, node)
                row.setForeground(0, QColor(color))
                row.setToolTip(0, meaning)


class ValuePage(QWidget):
    """The value of the selected node."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.note = Elided(), label(wrap=True)
        self.run = _button("Run to Here", "Run the steps that this node needs, and no others")
        self.picture, self.table = Picture(), _table()
        self.facts: list[tuple[str, str]] = []
        column = column_in(self)
        column.addLayout(top := bar(self.title, self.run))
        top.setStretch(0, 1)
        column.addWidget(self.note)
        column.addWidget(self.picture, 1000)
        column.addWidget(self.table, 1)

    def show_value(self, picture: QImage | None, facts: list[tuple[str, str]]) -> None:
        """A fact is a name and a text."""
        if (picture is self.picture.image and facts == self.facts) and (picture or facts):
            return
        self.picture.image, self.facts = picture, facts
        self.picture.setVisible(picture is not None)
        self.picture.update()
        self.table.clear()
        for fact in facts:
            QTreeWidgetItem(self.table, list(fact)).setForeground(0, QColor(theme.DIM))
        rows = min(len(facts), _MOST_ROWS_BESIDE_A_PICTURE)
        self.table.setMinimumHeight(max(0, rows * self.table.sizeHintForRow(0)) + 4)


class Picture(QWidget):
    """An image as large as fits, over a check that shows its alpha. Enlarged texels stay square."""

    image: QImage | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is None:
            return
        size = QSizeF(self.image.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(0, 0, size.width(), size.height())
        place.moveCenter(QRectF(self.rect()).center())
        is_shrunk = size.width() < self.image.width()
        with QPainter(self) as painter:
            painter.fillRect(place, QColor(theme.FIELD))
            painter.fillRect(place, QBrush(QColor(theme.HOVER), Qt.BrushStyle.DiagCrossPattern))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)
            painter.drawImage(place, self.image)


def _button(text: str, tip: str) -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def _table() -> QTreeWidget:
    made = QTreeWidget(columnCount=2)
    made.setHeaderHidden(True)
    made.setRootIsDecorated(False)
    made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made
