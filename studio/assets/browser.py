"""The Assets dock: a bar of filters, over the folders and the thumbnails."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QSlider,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .. import remembered, theme
from ..icons import icon_button
from ..plain_text import Elided, label
from .entries import HOME, Entry, Kind, Listing
from .folder_tree import FolderTree
from .grid import Grid
from .library import Library
from .using import Using

_KINDS: dict[str, Kind | None] = {
    "All types": None,
    "Models": "model",
    "Materials": "material",
    "Images": "image",
    "Sounds": "sound",
    "Videos": "video",
    "Fonts": "font",
    "Other files": "other",
}
_FOLDERS_WIDTH = 170


class AssetBrowser(QWidget):
    """It shows and selects. `actions.py` has what can be done to the selection."""

    selection_changed = Signal()

    def __init__(self, root: Path, library: Library, using: Using) -> None:
        super().__init__(autoFillBackground=True)
        self._root, self._using = root, using
        self.folder = root / HOME
        self._listing = Listing(root)
        self.tree, self.grid = FolderTree(root), Grid(root, library)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.kind = QComboBox()
        self.kind.addItems(list(_KINDS))
        self.unused, self.bring = QToolButton(), QToolButton()
        self.unused.setText("Unused")
        self.unused.setCheckable(True)
        self.unused.setToolTip("Only the assets that nothing in the project leads to")
        self.unused.setStyleSheet(theme.CHECKED_LOOK)
        self.bring.setText("Import…")
        self.bring.setToolTip("Copy files into this folder")
        self.up = icon_button("up")
        self.up.setToolTip("The folder above (Backspace)")
        self.place, self.count = Elided(), label(look="dim")
        self.zoom = QSlider(Qt.Orientation.Horizontal)
        self.zoom.setRange(48, 192)
        self.zoom.setPageStep(24)
        self.zoom.setValue(remembered.tile_side())
        self.zoom.setToolTip("The size of the thumbnails")
        self.grid.resize_tiles(self.zoom.value())
        self._lay_out()
        self.setFocusProxy(self.grid)
        self.search.installEventFilter(self)
        self.unused.toggled.connect(using.want_unused)
        for signal in (self.search.textChanged, self.kind.currentIndexChanged, self.unused.toggled):
            signal.connect(lambda: self.open_folder(self.folder))
        using.found_unused.connect(self._refresh)
        self.zoom.valueChanged.connect(self.grid.resize_tiles)
        self.zoom.valueChanged.connect(remembered.save_tile_side)
        self.up.clicked.connect(self.go_up)
        self.tree.chosen.connect(self.open_folder)
        self.grid.selectionModel().selectionChanged.connect(self.selection_changed)

    def show_listing(self, listing: Listing) -> None:
        """If the folder has gone, it shows the nearest above that."""
        self._listing = listing
        self.tree.show_folders(listing.folders)
        self.folder = next(f for f in (self.folder, *self.folder.parents) if f in self.tree.rows)
        self._refresh()

    def open_folder(self, folder: Path) -> None:
        """Any filter stays."""
        self.folder = folder
        self._refresh()
        self.grid.scrollToTop()

    def go_up(self) -> None:
        """Selects the folder that it has left."""
        if (left := self.folder) != self._root:
            self.open_folder(left.parent)
            self.grid.select([left])

    def reveal(self, paths: Collection[Path]) -> None:
        """Selects some assets, in the folder of the first if that isn't listed already."""
        first = next(iter(paths))
        if all(each.path != first for each in self.grid.entries) and first.parent in self.tree.rows:
            self.search.clear()
            self.kind.setCurrentIndex(0)
            self.unused.setChecked(False)
            self.open_folder(first.parent)
        self.grid.select(set(paths))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Down and Enter lead from the search to its first match, and Escape clears it."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.grid.select([each.path for each in self.grid.entries[:1]])
        else:
            return False
        self.grid.setFocus()
        return True

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        bar.setContentsMargins(6, 5, 10, 4)
        bar.setSpacing(6)
        bar.addWidget(self.bring)
        bar.addWidget(self.up)
        bar.addWidget(self.place, 3)
        bar.addWidget(self.count)
        bar.addWidget(self.search, 3)
        for each in (self.kind, self.unused, self.zoom):
            bar.addWidget(each)
        self.search.setMaximumWidth(260)
        self.zoom.setFixedWidth(80)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.grid)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_FOLDERS_WIDTH, 4 * _FOLDERS_WIDTH])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(splitter, 1)

    def _refresh(self) -> None:
        search, kind = self.search.text(), _KINDS[self.kind.currentText()]
        among = (self._using.unused or set()) if self.unused.isChecked() else None
        entries: list[Entry] = self._listing.chosen(self.folder, search, kind, among)
        if among is not None and self._using.unused is None:
            self.grid.emptiness = self._using.fault or "Looking…"
        elif search.strip() or kind or among is not None:
            self.grid.emptiness = f"Nothing under {self.folder.name} matches."
        else:
            self.grid.emptiness = "Drop models and images here."
        self.grid.show_entries(entries)
        self.tree.mark(self.folder)
        self.up.setEnabled(self.folder != self._root)
        self.place.show_text(" / ".join(self.folder.relative_to(self._root.parent).parts))
        self.count.setText(f"{len(entries):,} item{'s' * (len(entries) != 1)}")
        self.selection_changed.emit()
