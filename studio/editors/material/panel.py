"""The tool of material graphs: the preview, and the inputs to try."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from ....runtime.assets.formats import MODEL_SUFFIXES
from ... import remembered
from ...diagram.material_marks import has_surface
from ...docks import Visibility
from ...icons import icon
from ...project_files import files_of
from ..scene.bar import button
from .ball_view import BallView
from .controls import Controls
from .live import Live
from .staging import BACKDROPS, LIGHTS, SHAPES

if TYPE_CHECKING:
    from ...window import StudioWindow

_PANORAMAS = ".hdr", ".exr"


class Choice(QComboBox):
    """Some built-in things, and then the project's files of a sort, as they are when it opens."""

    def __init__(
        self, window: "StudioWindow", tip: str, own: Collection[str], suffixes: Collection[str] = ()
    ) -> None:
        super().__init__()
        self._project, self._suffixes = window.project, suffixes
        self.addItems(list(own))
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self.setMinimumWidth(56)

    def list_files(self) -> None:
        """Adds those that are new."""
        root = self._project.root
        files = (f for f in files_of(self._project.workspace) if f.suffix.lower() in self._suffixes)
        names = [each.relative_to(root).as_posix() for each in files]
        former = [self.itemText(index) for index in range(self.count())]
        self.addItems([name for name in names if name not in former])
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)

    def showPopup(self) -> None:
        self.list_files()
        super().showPopup()


class MaterialPanel(QWidget):
    """The thumbnails go on while it is hidden, and the ball doesn't."""

    share = 0.34  # of the window's height

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window = window
        self._path: Path | None = None
        self._shapes: dict[Path | None, str] = {}  # each material keeps its own
        self.live = Live(window, self)
        self.view, self.controls = BallView(), Controls(self.live)
        self.choices = {
            "shape": Choice(window, "What it is shown on", SHAPES, MODEL_SUFFIXES),
            "lights": Choice(window, "The lights", LIGHTS, _PANORAMAS),
            "backdrop": Choice(window, "The backdrop", BACKDROPS),
        }
        self.pause = button("", "Stop the clock", lambda: self.live.pause(self.pause.isChecked()))
        self.pause.setIcon(icon("pause"))
        self.thumbnails = button("Thumbnails", "Show each node's value on it", self._toggle)
        self.live.has_thumbnails = remembered.shows_thumbnails()
        self.thumbnails.setChecked(self.live.has_thumbnails)
        self._lay_out()
        self._dock = Visibility(self)
        self._dock.follow(window.tools.dock)
        self._dock.is_seen = True
        self._dock.changed.connect(self._stage)
        for field, choice in self.choices.items():
            choice.textActivated.connect(partial(self._choose, field))
        self.view.changed.connect(self._stage)
        self.live.ball_drawn.connect(self._show_ball)
        window.tabs.shown.connect(self._refresh)
        self.live.follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stage()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.live.painter.stop()

    def _lay_out(self) -> None:
        bar = QHBoxLayout()
        bar.setContentsMargins(4, 3, 4, 3)
        bar.setSpacing(4)
        for choice in self.choices.values():
            bar.addWidget(choice)
        bar.addStretch(1)
        bar.addWidget(self.pause)
        bar.addWidget(self.thumbnails)
        self.controls.setMinimumWidth(250)
        left = QWidget()
        column = QVBoxLayout(left)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self.view, 1)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(left)
        splitter.addWidget(self.controls)
        splitter.setSizes([6400, 3600])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(splitter)

    def _choose(self, field: str, text: str) -> None:
        self.view.restage(**{field: text})
        self._shapes[self._path] = self.view.staging.shape

    def _toggle(self) -> None:
        self.live.has_thumbnails = self.thumbnails.isChecked()
        remembered.save_shows_thumbnails(self.live.has_thumbnails)
        self.live.follow()

    def _refresh(self) -> None:
        if (editor := self.live.editor) and editor.document.path != self._path:
            self._path = editor.document.path
            self.choices["shape"].setCurrentText(shape := self._shapes.get(self._path, SHAPES[0]))
            self.view.restage(shape=shape)
        self._stage()
        if self.isVisible() and self.live.editor:
            self.controls.refresh()
            self._show_ball()

    def _stage(self) -> None:
        is_seen = self.isVisible() and self._dock.is_seen and not self._is_fragment()
        self.live.staging = self.view.staging if is_seen else None
        self.live.painter.wake()

    def _is_fragment(self) -> bool:
        editor = self.live.editor
        return editor is not None and not has_surface(editor.document.graph)

    def _show_ball(self) -> None:
        editor, ball, fault = self.live.editor, self.live.ball, self.live.fault
        if self._is_fragment():
            self.view.show_picture(None, "A fragment has no surface of its own.", is_fault=False)
            return
        if editor and not fault and not self._window.project.unit(editor.document.path).code:
            fault = "The graph has errors."
        note = (
            fault[:1].upper()
            + fault[1:]
            + "\nThis is the last good version." * bool(fault and ball)
        )
        self.view.show_picture(ball, note or "Drawing…" * (not ball), is_fault=bool(fault))
