"""Asks the game for what the canvas and the docks show of a frame, and hands it out."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject

from ....runtime.render import Quality
from ...diagram.model import Link
from ...docks import Visibility
from ...graph_editor import GraphEditor
from ...play.sights import Drawn, Wish
from .bar import PreviewBar
from .choice import Choice
from .image_panel import ImagePanel
from .meter import Meter
from .pass_rows import PassRows
from .passes_panel import PassesPanel
from .preview import Preview
from .stepping import Stepper
from .thumbnails import Thumbnails

if TYPE_CHECKING:
    from ...window import StudioWindow


class Looking(QObject):
    """Nothing is asked for that isn't on the screen. Names are those of the whole pipeline."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._player = window, window.playing.player
        self.preview = preview = Preview(window.project, window.tabs, window.playing)
        self.bar, self.image, self.passes = PreviewBar(window), ImagePanel(), PassesPanel()
        self.choice = Choice(self.image, window.project, preview, self._player)
        self.stepper = Stepper(self.bar, self.choice, preview, window.playing)
        self.meter = Meter(window, preview)
        self._thumbnails = Thumbnails(self.bar.thumbnails, preview)
        self._rows = PassRows(self.passes, window, preview)
        self._docks = {title: Visibility(self) for title in ("Image", "Passes")}
        self._editor: GraphEditor | None = None
        self._running = ""
        for part in (self.choice, self._thumbnails, *self._docks.values()):
            part.changed.connect(self._ask)
        self.bar.quality.currentIndexChanged.connect(self._ask)
        self.bar.measure.clicked.connect(self.meter.measure)
        self.choice.made.connect(self._reveal_image)
        self.image.refused.connect(window.say)
        preview.moved.connect(self._move)
        self._player.drawn.connect(self._take)
        self._player.warned.connect(self._follow)
        self._player.state_changed.connect(self._follow_state)

    def follow_docks(self) -> None:
        """Call it once the docks exist."""
        for title, visibility in self._docks.items():
            visibility.follow(self._window.docks[title])

    def _ask(self) -> None:
        wish = Wish(
            self.choice.pipeline,
            self._thumbnails.wish(),
            self.choice.wish() if self._docks["Image"].is_seen else {},
            self._docks["Passes"].is_seen,
            cast(Quality, self.bar.quality.currentText()),
        )
        self._player.ask(wish)

    def _take(self, drawn: Drawn) -> None:
        if drawn.pipeline != self._running:
            self._follow()
        self.bar.show_fallback(drawn.quality, drawn.fallback)
        self.stepper.take(list(drawn.costs))
        for part in (self._rows, self.choice, self._thumbnails):
            part.take(drawn)

    def _follow(self) -> None:
        """The graph in front is another, or what runs is."""
        self._running, excuse = self._player.running, self.preview.excuse()
        self.bar.note.show_text(excuse or self.preview.note(), "warning" if excuse else "dim")
        if not self.preview.on_view:
            self._thumbnails.clear()
        for part in (self.choice, self.stepper, self._rows):
            part.follow()

    def _follow_state(self, state: str) -> None:
        if state == "stopped":
            self.bar.show_fallback("", "")
            self._follow()
            self.choice.choose("")
        elif state == "playing":
            self.stepper.end()

    def _move(self) -> None:
        if self.preview.editor is not self._editor:
            self._leave()
            self._enter(self.preview.editor)
        self._follow()
        self._ask()

    def _leave(self) -> None:
        if editor := self._editor:
            editor.canvas.wire_clicked.disconnect(self._choose_wire)
            editor.canvas.thumbnail_clicked.disconnect(self._choose_node)
            editor.canvas.selected.disconnect(self._rows.select)
            editor.canvas.mirror.thumbnails.show({})
            self.bar.setParent(self._window)  # which hides it, and spares it if the tab is closed

    def _enter(self, editor: GraphEditor | None) -> None:
        self._editor = editor
        if editor:
            editor.canvas.wire_clicked.connect(self._choose_wire)
            editor.canvas.thumbnail_clicked.connect(self._choose_node)
            editor.canvas.selected.connect(self._rows.select)
            editor.header.insertWidget(0, self.bar)
            self.bar.show()

    def _choose_wire(self, link: Link) -> None:
        if self._editor and self._editor.diagram.socket(link.source).is_image:
            self._choose_node(f"{link.source.node}.{link.source.path[0]}")

    def _choose_node(self, name: str) -> None:
        if setting := self.preview.setting:
            self.choice.choose(setting.prefix + name)

    def _reveal_image(self) -> None:
        if self.choice.name:
            self._window.show_dock("Image")
