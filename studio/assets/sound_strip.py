"""A sound's waveform, on which its marks and its loop start are dragged."""

import base64
import functools
import io
from typing import NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from ...runtime.events import SOUND_CUE
from .. import theme
from ..canvas.lettering import LEFT, MIDDLE, RIGHT, draw_text, text_width
from .bands import COLUMNS, narrowed
from .facts import Facts, clock_text
from .sound_marks import SoundMarks

_FLAGS, _FOOT = 15, 15  # the rows above and below the waveform
_REACH = 4  # pixels, within which a line is grabbed
_ZOOM_A_NOTCH = 1.3
_HELP = (
    "Click to put the cursor, and double-click to add a mark. Drag a mark, or the loop's start.\n"
    "Scroll to zoom, or with Shift to move along. Right click to set the loop's start"
)


class Flag(NamedTuple):
    """A moment. A cue is inside the file, and can't be moved."""

    sort: str  # mark, loop or cue
    name: str
    number: int
    seconds: float


class SoundStrip(QWidget):
    """A drag is written when it ends."""

    cursor_moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.facts = Facts()
        self.marks: SoundMarks | None = None
        self.start = 0.0  # the cursor, from which it plays
        self.playhead: float | None = None
        self._shown = 0.0, 1.0  # shares of its length: where the view begins, and its width
        self._band = np.zeros((1, 1, 3), np.uint8)
        self._picture: tuple[object, QImage] = None, QImage()
        self._held: tuple[Flag, float] | None = None  # and where it was pressed
        self._dragged: float | None = None
        self.setFixedHeight(140)
        self.setMouseTracking(True)
        self.setToolTip(_HELP)

    def show_sound(self, facts: Facts, marks: SoundMarks | None) -> None:
        """The view and the cursor stay, unless it is another sound."""
        if facts.band != self.facts.band:
            self.start, self._shown, self._picture = 0.0, (0.0, 1.0), (None, QImage())
            if facts.band:
                self._band = np.asarray(Image.open(io.BytesIO(base64.b64decode(facts.band))))
        if not (marks and self.marks and marks.times == self.marks.times):
            self._held = self._dragged = None
        self.facts, self.marks = facts, marks
        self.update()

    def flags(self) -> list[Flag]:
        """The last is on top."""
        if not self.marks:
            return []
        cues = [(name.removeprefix(SOUND_CUE)[1:] or "cue", at) for at, name in self.facts.cues]
        flags = [Flag("cue", name, 0, at) for name, at in cues]
        if self.marks.loop_start:
            flags.append(Flag("loop", "loop", 0, self.marks.loop_start))
        for name, times in self.marks.times.items():
            flags += (Flag("mark", name, number, at) for number, at in enumerate(times))
        return flags

    def x_of(self, seconds: float) -> float:
        """It may be out of sight."""
        first, span = self._shown
        return (seconds / (self.facts.seconds or 1) - first) / span * (self.width() - 1)

    def time_at(self, x: float) -> float:
        """To the millisecond."""
        share = self._shown[0] + self._shown[1] * x / (self.width() - 1)
        return min(max(0.0, round(share * self.facts.seconds, 3)), self.facts.seconds)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if flag := self._flag_at(event.position()):
            self._held = flag, event.position().x()
        else:
            self._put_cursor(self.time_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            shapes, is_on_flag = Qt.CursorShape, self._flag_at(event.position())
            self.setCursor(shapes.SizeHorCursor if is_on_flag else shapes.IBeamCursor)
        elif abs(way := event.position().x() - self._held[1]) > 2 or self._dragged is not None:
            self._dragged = self.time_at(self.x_of(self._held[0].seconds) + way)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        (held, seconds), self._held, self._dragged = (self._held, self._dragged), None, None
        if held and seconds is None:
            self._put_cursor(held[0].seconds)
        elif held:
            self._move(held[0], seconds)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.marks and not self._flag_at(event.position()):
            self.marks.add(self.time_at(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        (first, span), turn = self._shown, event.angleDelta()
        if turn.x() or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            first -= span * (turn.x() or turn.y()) / 1200
        else:
            new = min(1.0, max(64 / COLUMNS, span / _ZOOM_A_NOTCH ** (turn.y() / 120)))
            first, span = first + (span - new) * event.position().x() / self.width(), new
        self._shown = min(max(0.0, first), 1 - span), span
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (marks := self.marks):
            return
        menu, seconds = QMenu(self), self.time_at(event.pos().x())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if flag := self._flag_at(QPointF(event.pos())):
            title = "Remove the Mark" if flag.sort == "mark" else "Reset the Loop's Start"
            menu.addAction(title, functools.partial(self._move, flag, None))
        menu.addAction("Add a Mark Here", lambda: marks.add(seconds))
        menu.addAction("Start the Loop Here", lambda: marks.start_loop(seconds))
        menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(0, _FLAGS, 0, -_FOOT)
        with QPainter(self) as painter:
            painter.drawImage(room, self._image())
            foot = QRectF(0, room.bottom(), room.width(), _FOOT)
            for x, side in ((0, LEFT), (self.width() - 1, RIGHT)):
                draw_text(painter, foot, clock_text(self.time_at(x)), theme.FAINT, side, 9)
            for flag in self.flags():
                is_dragged = self._held and flag == self._held[0] and self._dragged is not None
                self._paint_flag(
                    painter, room, flag._replace(seconds=self._dragged) if is_dragged else flag
                )
            for seconds, color in ((self.start, theme.DIM), (self.playhead, "white")):
                if seconds is not None:
                    line = QRectF(round(self.x_of(seconds)), room.top(), 1, room.height())
                    painter.fillRect(line, QColor(color))
            now = next(e for e in (self._dragged, self.playhead, self.start) if e is not None)
            draw_text(painter, foot, clock_text(now, 3), theme.TEXT, MIDDLE, 10)

    def _paint_flag(self, painter: QPainter, room: QRectF, flag: Flag) -> None:
        color = QColor({"mark": theme.WARNING, "loop": theme.ACTIVE, "cue": theme.DIM}[flag.sort])
        x, tab = round(self.x_of(flag.seconds)), self._tab_of(flag)
        if flag.sort == "loop":  # what comes before it plays once
            painter.fillRect(
                QRectF(0, room.top(), max(x, 0), room.height()), QColor(17, 18, 22, 110)
            )
        if -1 <= x <= self.width():
            painter.fillRect(QRectF(x, room.top(), 1, room.height()), color)
            painter.setPen(QColor(theme.PANEL))
            painter.setBrush(color)
            painter.drawRect(tab)
            draw_text(painter, tab, flag.name, theme.SEAM, MIDDLE, 9)

    def _tab_of(self, flag: Flag) -> QRectF:
        width = min(80, text_width(flag.name, 9) + 8)
        top = self.height() - _FOOT - _FLAGS if flag.sort == "loop" else 0
        x = round(self.x_of(flag.seconds))
        return QRectF(x - width + 1 if x + width > self.width() else x - 1, top, width, _FLAGS - 1)

    def _flag_at(self, point: QPointF) -> Flag | None:
        movable = [each for each in reversed(self.flags()) if each.sort != "cue"]
        by_tab = (each for each in movable if self._tab_of(each).contains(point))
        by_line = (each for each in movable if abs(self.x_of(each.seconds) - point.x()) <= _REACH)
        return next(by_tab, None) or next(by_line, None)

    def _move(self, flag: Flag, seconds: float | None) -> None:
        if self.marks and flag.sort == "loop":
            self.marks.start_loop(seconds)
        elif self.marks and flag in self.flags():
            self.marks.move(flag.name, flag.number, seconds)

    def _put_cursor(self, seconds: float) -> None:
        self.start = seconds
        self.update()
        self.cursor_moved.emit()

    def _image(self) -> QImage:
        width = max(1, round(self.width() * self.devicePixelRatioF()))
        if self._picture[0] != (key := (self._shown, width)):
            first, span = (share * self._band.shape[1] for share in self._shown)
            part = self._band[:, int(first) : max(int(first) + 1, round(first + span))]
            pixels = narrowed(part, width)
            image = QImage(pixels.data, width, len(pixels), 3 * width, QImage.Format.Format_RGB888)
            self._picture = key, image.copy()
        return self._picture[1]
