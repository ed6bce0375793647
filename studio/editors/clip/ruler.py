"""The ruler, in seconds over frames. It has the playhead and the clip's end, both to be dragged."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QWidget

from ... import theme
from .area import LABEL_ROOM, REACH, wheel_factor
from .axis import frame_steps
from .board import Board
from .edges import EdgeScroll
from .looks import PLAYHEAD, faded

HEIGHT = 36
_UPPER = 15  # the row of seconds, in which the end is grabbed


class Ruler(QWidget):
    """The wheel zooms."""

    def __init__(self, board: Board) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._board, self._clip = board, board.clip
        self._length: float | None = None  # while the end is dragged
        self._last_x = 0.0
        self._edges = EdgeScroll(self, self._scroll_on)
        self.setFixedHeight(HEIGHT)
        board.changed.connect(self.update)
        self._clip.seeked.connect(self.update)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_x = event.position().x()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._is_at_end(event.position()):
            self._length = self._clip.written.length
        else:
            self._clip.play(False)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        board, x = self._board, event.position().x()
        time = board.placed(board.axis.value(x), event.modifiers())
        if event.buttons() & Qt.MouseButton.MiddleButton:
            board.axis.pan(x - self._last_x)
            self._last_x = x
            board.changed.emit()
        elif not event.buttons() & Qt.MouseButton.LeftButton:
            shapes, is_at_end = Qt.CursorShape, self._is_at_end(event.position())
            self.setCursor(shapes.SizeHorCursor if is_at_end else shapes.ArrowCursor)
        else:
            self._edges.follow(event)
            if self._length is None:
                self._clip.seek(time)
            else:
                self._length = time or self._length
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._edges.stop()
        length, self._length = self._length, None
        if length not in (None, self._clip.written.length):
            self._clip.set_setting("length", length)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._board.axis.zoom(wheel_factor(event), event.position().x())
        self._board.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            length = self._length or self._clip.reading.length
            start, end = self._x(0), self._x(length)
            painter.fillRect(start, 0, end - start, HEIGHT, QColor(theme.RAISED))
            self._draw_scale(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if length:
                painter.fillRect(end, 0, 1, HEIGHT, QColor(theme.DIM))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.DIM))
                corners = QPointF(end + 1, 0), QPointF(end - 10, 0), QPointF(end + 1, 11)
                painter.drawPolygon(QPolygonF(corners))
            self._draw_playhead(painter)

    def _scroll_on(self, by: QPointF, move: QMouseEvent) -> None:
        if by.x():
            self._board.scroll_time(by.x())
            self._board.changed.emit()
            self.mouseMoveEvent(move)

    def _x(self, time: float) -> int:
        return round(min(max(self._board.axis.pixel(time), -99), self.width() + 99))

    def _is_at_end(self, at: QPointF) -> bool:
        length = self._clip.written.length
        return bool(length) and at.y() < _UPPER and abs(at.x() + 3 - self._x(length)) <= REACH

    def _draw_scale(self, painter: QPainter) -> None:
        axis, fps = self._board.axis, self._clip.reading.fps
        label, tick = frame_steps(axis, fps, LABEL_ROOM)
        is_close = axis.scale > self.width() / 2  # so that no whole second need be in view
        centred = Qt.AlignmentFlag.AlignCenter
        for frame in (tick * each for each in axis.multiples(tick / fps, self.width())):
            x, tall = self._x(frame / fps), 3 if frame % label else 6
            if frame < 0:
                continue
            painter.fillRect(x, HEIGHT - tall, 1, tall, faded(theme.DIM, 170))
            if frame % label:
                continue
            painter.setFont(theme.font(10))
            painter.setPen(QColor(theme.DIM))
            if abs(x - self._x(self._clip.time)) > 20:  # or the playhead would half cover it
                painter.drawText(QRectF(x - 40, _UPPER, 81, 15), centred, str(frame))
            is_whole = frame % round(fps) == 0
            if is_whole or is_close:
                painter.setFont(theme.font(11 if is_whole else 10, bold=is_whole))
                painter.setPen(QColor(theme.TEXT if is_whole else theme.FAINT))
                text = f"{round(frame / fps, 2):g}" + " s" * is_whole
                is_at_end = abs(x - self._x(self._length or self._clip.reading.length)) < 2
                painter.drawText(QRectF(x - 40 + 16 * is_at_end, 1, 81, 15), centred, text)

    def _draw_playhead(self, painter: QPainter) -> None:
        x, frame = self._x(self._clip.time), self._clip.time * self._clip.reading.fps
        text = f"{round(frame, 0 if self._clip.is_playing else 1):.10g}"
        painter.setFont(theme.font(10, bold=True))
        width = max(painter.fontMetrics().horizontalAdvance(text) + 10, 21)
        pill = QRectF(x + 0.5 - width / 2, _UPPER, width, 15)
        painter.fillRect(x, _UPPER, 1, HEIGHT, QColor(PLAYHEAD))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(PLAYHEAD))
        painter.drawRoundedRect(pill, 4, 4)
        painter.setPen(QColor(theme.SEAM))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
