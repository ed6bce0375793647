"""What the studio shows when it has no project."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ..compiler.templates import EXAMPLES, examples, is_host, summary_of
from . import remembered, theme
from .icons import icon
from .plain_text import label, tooltip

_PREVIEWS = Path(__file__).with_name("previews")
_PREVIEW = QSize(192, 108)
_PATH = Qt.ItemDataRole.UserRole


class StartPage(QWidget):
    """Offers a new project, a recent one, or a copy of an example."""

    new_requested = Signal()
    open_requested = Signal()
    path_requested = Signal(object)
    example_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__(windowTitle="Wirework")
        self.setObjectName("start")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.new_button = QPushButton("New Project…", autoDefault=True, default=True)
        self.open_button = QPushButton("Open…", autoDefault=True)
        self.new_button.setShortcut("Ctrl+Shift+N")
        self.open_button.setShortcut("Ctrl+O")
        self.new_button.clicked.connect(self.new_requested)
        self.open_button.clicked.connect(self.open_requested)
        self.recent = self._recent_list()
        names = sorted(examples(), key=lambda name: is_host(EXAMPLES / name))
        self.examples = {name: self._card(name) for name in names}

        buttons = QHBoxLayout()
        buttons.setSpacing(8)
        buttons.addWidget(self.new_button)
        buttons.addWidget(self.open_button)
        cards = QGridLayout()
        cards.setSpacing(14)
        for index, card in enumerate(self.examples.values()):
            cards.addWidget(card, *divmod(index, 4))
        cards.setRowStretch(cards.rowCount(), 1)
        heading = QVBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(label("Wirework", "title"))
        heading.addWidget(label("Node graphs for real-time 3D", "dim"))
        grid = QGridLayout(self)
        grid.setContentsMargins(48, 40, 48, 44)
        grid.setHorizontalSpacing(36)
        grid.addLayout(heading, 0, 0)
        grid.addLayout(buttons, 0, 1, Qt.AlignmentFlag.AlignRight)
        grid.setRowMinimumHeight(1, 22)
        grid.addWidget(label("Recent", "heading"), 2, 0)
        grid.addWidget(label("Start from an example", "heading"), 2, 1)
        grid.addWidget(self.recent, 3, 0)
        grid.addLayout(cards, 3, 1)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(3, 1)
        self.resize(1200, 640)

    def _recent_list(self) -> QListWidget:
        recent = QListWidget()
        recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for path in remembered.recent_paths():
            shape = "folder" if path.is_dir() else "graph"
            item = QListWidgetItem(icon(shape, theme.DIM), f"{path.name}\n{path.parent}", recent)
            item.setSizeHint(QSize(0, 44))
            item.setToolTip(tooltip(str(path)))
            item.setData(_PATH, str(path))
        if not recent.count():
            QListWidgetItem("Nothing yet", recent).setFlags(Qt.ItemFlag.NoItemFlags)
        for signal in (recent.itemClicked, recent.itemActivated):
            signal.connect(self._open_recent)
        return recent

    def _open_recent(self, item: QListWidgetItem) -> None:
        if self.isVisible() and (path := item.data(_PATH)):  # a click may also activate
            self.path_requested.emit(Path(path))

    def _card(self, name: str) -> QPushButton:
        card = QPushButton(autoDefault=True)
        card.setObjectName("card")
        card.setAccessibleName(name)
        card.clicked.connect(lambda: self.example_requested.emit(name))
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.setToolTip("Copies the example to a folder of your choice, and opens the copy.")
        picture = label()
        picture.setFixedSize(_PREVIEW)
        preview = QIcon(str(_PREVIEWS / f"{name}.jpg"))
        picture.setPixmap(preview.pixmap(_PREVIEW, self.devicePixelRatio()))
        column = QVBoxLayout(card)
        column.setContentsMargins(10, 10, 10, 10)
        column.addWidget(picture)
        column.addWidget(label(name.replace("_", " ").capitalize(), "heading"))
        summary = label(summary_of(name), "dim", wrap=True)
        summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        column.addWidget(summary, 1)
        card.setFixedSize(_PREVIEW + QSize(20, 100))
        return card
