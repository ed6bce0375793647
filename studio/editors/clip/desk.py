"""The timeline's parts for one clip, put together."""

import math
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QMenu,
    QScrollBar,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from . import keying
from .adding import Adding
from .area import KeyArea
from .board import MARGIN, ROW_HEIGHT, Board
from .curves import Curves
from .fields import Number
from .key_bar import KeyBar
from .open_clip import OpenClip
from .outline import Outline
from .revisions import SAME_TIME, on_frame, retimed, span_of, with_slopes
from .ruler import HEIGHT, Ruler
from .sheet import Sheet
from .transport import Transport

if TYPE_CHECKING:
    from ...window import StudioWindow

_OUTLINE_WIDTH = 220
_OF_KEYS = (
    *("Insert Key", "", "Cut", "Copy", "Paste", "Duplicate", "Delete", ""),
    *("Step Keys", "Linear Keys", "Cubic Keys", "Automatic Tangents", "Flat Tangents", ""),
    *("Snap Keys to Frames", "Frame Selection"),
)
_OF_TRACKS = ("Add Track…", "Insert Key", "Paste", "", "Bypass", "Remove Tracks")


class Desk(QWidget):
    """`commands` has its own way of the canvas's, by their names."""

    def __init__(self, window: "StudioWindow", clip: OpenClip, host: Path | None) -> None:
        super().__init__()
        self._window, self.clip = window, clip
        board = self.board = Board(clip, window.clips.portraits)
        board.setParent(self)
        self.adding = Adding(clip, window.quick_pick, host)
        self.transport = Transport(board, window.menus.actions)
        self.outline, self.ruler = Outline(board), Ruler(board)
        self.sheet, self.curves = Sheet(board), Curves(board)
        self.key_bar = KeyBar(clip, window.quick_pick, self.adding.choices)
        self.filter = QLineEdit(placeholderText="Filter tracks", clearButtonEnabled=True)
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        self.scroller.setSingleStep(ROW_HEIGHT)
        self.menu = QMenu(self)
        self._areas = QStackedWidget()
        self._is_framed = False
        self._chosen: list[str] = []
        self._last_time = 0.0  # of the playhead
        self.commands: dict[str, Callable[[], object]] = {
            "Cut": lambda: keying.cut(clip),
            "Copy": lambda: keying.copy(clip),
            "Paste": lambda: keying.paste(clip, QGuiApplication.clipboard().text()),
            "Duplicate": self._duplicate,
            "Delete": self._delete,
            "Select All": lambda: clip.select(self.area.everything()),
            "Add Node…": self.adding.ask,
            "Bypass": lambda: clip.toggle_bypass(clip.tracks),
            "Frame All": lambda: self.area.frame(),
            "Frame Selection": lambda: self.area.frame(clip.selection),
        }
        self._lay_out()
        self._connect()

    @property
    def area(self) -> KeyArea:
        """The dope sheet or the curves, whichever shows."""
        return self.curves if self.board.shows_curves else self.sheet

    def toggle_curves(self) -> None:
        """Swaps the dope sheet and the curves."""
        self.board.shows_curves ^= True
        self._areas.setCurrentWidget(self.area)
        self.setFocusProxy(self.area)
        self.setFocus()
        self.board.changed.emit()
        self._enable_commands()

    def toggle_normalising(self) -> None:
        """Says whether each curve is stretched to lie from -1 to 1."""
        self.board.normalises ^= True
        self.board.changed.emit()

    def select_side(self, way: int) -> None:
        """Takes every listed key from the playhead on, or with -1 up to it."""
        span = sorted((self.clip.time, way * math.inf))
        keys, shown = self.board.keys_between, self.area.everything()
        self.clip.select(keys(shown, *span))

    def toggle_playing(self) -> None:
        """Plays the clip, or stops."""
        self.clip.play(not self.clip.is_playing)

    def nudge(self, frames: int) -> None:
        """Moves the selected keys, but none to before the start."""
        clip = self.clip
        if span := span_of(clip.written, clip.selection):
            shift = max(frames / clip.written.fps, -span[0])
            clip.revise("Move Keys", retimed(clip.written, clip.selection, shift))

    def snap_keys(self) -> None:
        """Puts each selected key on its nearest frame."""
        self.clip.revise("Snap Keys", retimed(self.clip.written, self.clip.selection, snaps=True))

    def remove_tracks(self) -> None:
        """Those of the chosen rows."""
        keying.remove_tracks(self.clip)

    def toggle_snapping(self) -> None:
        """Says whether drags land on frames."""
        self.board.snaps ^= True
        self.board.changed.emit()

    def insert_keys(self) -> None:
        """Keys what is posed, or the chosen tracks, or the view's selection, or else all curves."""
        posing = (booth := self._window.scenes.front) and booth.posing
        if posing and (posing.keying.held or (posing.scene.objects and not self.clip.tracks)):
            posing.key_selection()
            return
        tracks, listed = self.clip.written.tracks, self.board.listed_tracks()
        curved = [name for name in listed if "interpolation" in tracks[name].settings]
        keying.insert_keys(self.clip, self.clip.tracks or curved, self.clip.time)

    def set_tangents(self, *, is_flat: bool) -> None:
        """Of the selected keys."""
        revision = with_slopes(self.clip.written, self.clip.selection, is_flat=is_flat)
        self.clip.revise("Set Tangents", revision)

    def step(self, frames: int) -> None:
        """Moves the playhead."""
        fps = self.clip.written.fps
        self.go_to(on_frame(self.clip.time + frames / fps, fps))

    def jump(self, way: int) -> None:
        """To the next key of the chosen tracks, or of any, or with -1 to the one before."""
        times = self.board.all_times(self.clip.tracks or self.board.listed_tracks())
        beyond = times[(times - self.clip.time) * way > SAME_TIME]
        if len(beyond):
            self.go_to(float(beyond[0 if way > 0 else -1]))

    def go_to(self, time: float) -> None:
        """Stops playing, and puts the playhead at a time, in view."""
        self.clip.play(False)
        self.clip.seek(time)
        if not 0 <= (x := self.board.axis.pixel(self.clip.time)) < self.area.width():
            self.board.axis.pan(self.area.width() / 2 - x)
            self.board.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit)  # by when its parts have their sizes

    def _fit(self) -> None:
        if not self._is_framed:
            self._is_framed = True
            self.area.frame()
        self._set_range()

    def _lay_out(self) -> None:
        names, grid = QWidget(), QGridLayout()
        self.filter.setObjectName("filter")
        self.filter.setFixedHeight(HEIGHT)
        for each in (self.filter, self.outline):
            grid.addWidget(each, grid.count(), 0)
        grid.addWidget(self.scroller, 1, 1)
        grid.setRowStretch(1, 1)
        names.setLayout(grid)
        keys = QWidget()
        column = QVBoxLayout(keys)
        column.addWidget(self.ruler)
        column.addWidget(self._areas, 1)
        self._areas.addWidget(self.sheet)
        self._areas.addWidget(self.curves)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(names)
        splitter.addWidget(keys)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_OUTLINE_WIDTH, 3 * _OUTLINE_WIDTH])
        names.setMinimumWidth(130)
        whole = QVBoxLayout(self)
        whole.addWidget(splitter, 1)
        whole.addWidget(self.key_bar)
        for layout in (grid, column, whole):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(0)
        for bar in (self.key_bar, self.transport):  # which must not widen the window
            bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusProxy(self.sheet)

    def _connect(self) -> None:
        clip = self.clip
        self.filter.textChanged.connect(self._filter)
        self.filter.returnPressed.connect(self.setFocus)
        self.scroller.valueChanged.connect(self._scroll)
        self.board.changed.connect(self._set_range)
        clip.seeked.connect(self._turn_page)
        clip.selected.connect(self._reveal)
        clip.selected.connect(self._enable_commands)
        for each in (self.sheet, self.outline):
            each.scrolled.connect(self._scroll_by)
        for each in (self.sheet, self.curves):
            each.menu_requested.connect(lambda at: self._offer(_OF_KEYS, at))
        self.outline.menu_requested.connect(lambda at: self._offer(_OF_TRACKS, at))
        self.sheet.key_requested.connect(self._insert_at)
        self.outline.key_requested.connect(self._toggle_keys)
        for field in (*self.key_bar.findChildren(Number), *self.transport.findChildren(Number)):
            field.refused.connect(clip.refused)
            field.finished.connect(self._end_typing)
        self.key_bar.text.returnPressed.connect(
            self._end_typing, Qt.ConnectionType.QueuedConnection
        )

    def _enable_commands(self) -> None:
        self._window.menus.refresh()

    def _end_typing(self) -> None:
        """A refused number gives way to the real one, and the keys work again."""
        self.key_bar.refresh()
        self.transport.refresh()
        if self.sender() is self._window.focusWidget():
            QTimer.singleShot(0, self, self.setFocus)

    def _toggle_keys(self, names: Collection[str]) -> None:
        """A row that has been posed is keyed as it shows."""
        if booth := self._window.scenes.front:
            poses = booth.posing.keying
            tracks = poses.sample(booth.scene.arrangement).tracks
            own = [address for address, track in tracks.items() if track.node.name in names]
            if held := {address: poses.held[address] for address in own if address in poses.held}:
                poses.key("Insert Key", held)
                return
        keying.toggle_keys(self.clip, names)

    def _insert_at(self, names: Collection[str], time: float) -> None:
        self.clip.select({}, names)
        keying.insert_keys(self.clip, names, time)

    def _delete(self) -> None:
        if self.clip.selection:
            keying.delete_keys(self.clip)
        elif self.outline.hasFocus():
            keying.remove_tracks(self.clip)

    def _duplicate(self) -> None:
        if self.clip.selection:
            keying.paste(self.clip, keying.copied_text(self.clip), "Duplicate Keys")

    def _filter(self, query: str) -> None:
        self.board.query = query
        self.board.list_rows()

    def _set_range(self) -> None:
        height = self.outline.height()
        self.scroller.setPageStep(height)
        self.scroller.setMaximum(max(0, len(self.board.rows) * ROW_HEIGHT - height))
        self.scroller.setVisible(self.scroller.maximum() > 0)

    def _scroll(self, pixels: int) -> None:
        self.board.scroll = pixels
        self.board.changed.emit()

    def _scroll_by(self, pixels: float) -> None:
        self.scroller.setValue(self.scroller.value() - round(pixels))

    def _turn_page(self) -> None:
        """Goes with a playing playhead as it leaves the view, unless one is looking elsewhere."""
        axis, times = self.board.axis, (self._last_time, self.clip.time)
        self._last_time = self.clip.time
        was_seen, is_seen = (0 <= axis.pixel(each) < self.area.width() for each in times)
        if self.clip.is_playing and was_seen and not (is_seen or QGuiApplication.mouseButtons()):
            axis.pan(MARGIN - axis.pixel(self.clip.time))
            self.board.changed.emit()

    def _reveal(self) -> None:
        """Scrolls to tracks that have just been chosen, unless one of them is in view."""
        former, self._chosen = self._chosen, self.clip.tracks
        if former == self._chosen:
            return
        board, chosen, height = self.board, set(self._chosen), self.outline.height()
        tops = [
            index * ROW_HEIGHT
            for index, row in enumerate(board.rows)
            if (not row.is_group or row.place in board.folded) and chosen.intersection(row.tracks)
        ]
        if tops and not any(0 <= top - board.scroll <= height - ROW_HEIGHT for top in tops):
            self.scroller.setValue(min(max(board.scroll, tops[-1] + ROW_HEIGHT - height), tops[0]))

    def _offer(self, names: Collection[str], at: QPoint) -> None:
        self._window.menus.refresh()
        self.menu.clear()
        for name in names:
            if name:
                self.menu.addAction(self._window.menus.actions[name])
            else:
                self.menu.addSeparator()
        self.menu.popup(at)
