"""The row of options over the picture."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QMenu, QToolButton, QWidget

from ... import theme
from ...icons import icon
from ..scene.bar import button
from .view import BACKDROPS, ScreenView

RESOLUTIONS = {
    (1920, 1080): "16:9",
    (1280, 720): "16:9",
    (3840, 2160): "16:9",
    (1280, 800): "16:10",
    (2560, 1080): "21:9",
    (1024, 768): "4:3",
    (1080, 1080): "1:1",
    (1080, 1920): "9:16",
}


class Bar(QWidget):
    """It sets the view's options."""

    def __init__(self, view: ScreenView) -> None:
        super().__init__(autoFillBackground=True)
        self._view = view
        self.sizes, self.backdrops = QComboBox(), QComboBox()
        for (width, height), shape in RESOLUTIONS.items():
            self.sizes.addItem(f"{width} \N{MULTIPLICATION SIGN} {height}  ({shape})")
        self.backdrops.addItems(list(BACKDROPS))
        self.sizes.setToolTip("The size of the picture")
        self.backdrops.setToolTip("What stands in for the game behind the screen")
        self.snap = button(
            "Snap", "Snap to neighbours and a grid. Ctrl does the opposite", self._set
        )
        self.snap.setChecked(True)
        self.trying = button("Try", "Let the screen take clicks and keys (Ctrl+Enter)", self._try)
        self.trying.setIcon(icon("play", theme.ACTIVE))
        self.trying.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.zoom = button("", "Zoom. The wheel does it too", lambda: None)
        self.zoom.setCheckable(False)
        self.zoom.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.zoom.setMenu(zooms := QMenu(self))
        zooms.addAction("Fit", lambda: view.frame())
        for zoom in (0.25, 0.5, 1.0, 2.0, 4.0):
            zooms.addAction(f"{zoom:.0%}", lambda zoom=zoom: view.zoom_by(zoom / view.zoom))
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 3, 4, 3)
        row.setSpacing(4)
        for choice in (self.sizes, self.backdrops):
            choice.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            choice.setMinimumWidth(50)
            choice.currentIndexChanged.connect(self._set)
            row.addWidget(choice)
        row.addWidget(self.zoom)
        row.addWidget(self.snap)
        row.addStretch()
        row.addWidget(self.trying)
        view.looked.connect(lambda: self.zoom.setText(f"{view.zoom:.0%} ▾"))

    def _try(self) -> None:
        self._view.set_trying(self.trying.isChecked())

    def _set(self) -> None:
        view, resolution = self._view, list(RESOLUTIONS)[self.sizes.currentIndex()]
        view.snaps, view.backdrop = self.snap.isChecked(), self.backdrops.currentText()
        if resolution != view.resolution:
            view.resolution = resolution
            view.frame()
        view.refresh()
