"""A card over the tabs that lists places to look at. It takes no focus, and blocks nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QPushButton, QVBoxLayout, QWidget

from ...compiler.finding import source_name
from ...graphs import Diagnostic
from .. import theme
from ..icons import icon_button
from ..plain_text import label, tooltip

_WIDTH, _MARGIN, _TOP, _MOST_ROWS = 420, 16, 66, 5


class Notice(QFrame):
    """It stays until it is closed, or until the next change that spans files."""

    chosen = Signal(object)  # a Diagnostic

    def __init__(self, over: QWidget, root: Path) -> None:
        super().__init__(over)
        self._over, self._root = over, root
        self.places: list[Diagnostic] = []
        self.setObjectName("notice")
        self.setStyleSheet(
            f"#notice {{ background: {theme.PANEL}; border: 1px solid {theme.HOVER};"
            f" border-left: 3px solid {theme.WARNING}; border-radius: 6px; }}"
        )
        self.title, self.text = label(look="heading", wrap=True), label(look="dim", wrap=True)
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setCursor(Qt.CursorShape.PointingHandCursor)
        self.close_button = icon_button("close")
        self.button = QPushButton()
        self._action: Callable[[], object] = self.hide
        top = QHBoxLayout()
        top.addWidget(self.title, 1)
        top.addWidget(self.close_button, alignment=Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 8, 10)
        column.addLayout(top)
        column.addWidget(self.text)
        column.addWidget(self.list)
        column.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignRight)
        self.hide()

        self.close_button.clicked.connect(self.hide)
        self.button.clicked.connect(lambda: self._action())
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.chosen.emit(self.places[self.list.row(item)]))
        over.installEventFilter(self)

    def tell(self, title: str, text: str, places: Sequence[Diagnostic] = ()) -> None:
        """Shows the card. A place on line 0 is a whole file."""
        self.title.setText(title)
        self.text.setText(text)
        self.places = list(places)
        self.list.clear()
        for row, place in enumerate(places):
            where = source_name(place.path, self._root) + f":{place.line}" * bool(place.line)
            self.list.addItem(f"{where}\n{place.message[:200]}")
            self.list.item(row).setToolTip(tooltip(place.message[:200]))
        self.list.setVisible(bool(places))
        self.button.hide()
        self.show()
        self.raise_()
        self._place()

    def offer(self, title: str, action: Callable[[], object]) -> None:
        """Gives the card that is showing a button."""
        self._action = action
        self.button.setText(title)
        self.button.show()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        row = max(1, self.list.sizeHintForRow(0))
        fitting = max(1, (self._over.height() - _TOP - 140) // row)
        self.list.setFixedHeight(row * min(len(self.places), _MOST_ROWS, fitting) + 2)
        width = min(_WIDTH, self._over.width() - 2 * _MARGIN)
        if layout := self.layout():
            layout.invalidate()
        left = self._over.width() - width - _MARGIN
        self.setGeometry(left, _TOP, width, self.heightForWidth(width))
