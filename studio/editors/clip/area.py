"""What the dope sheet and the curves share: looking about, selecting, and dragging keys."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ....compiler.kinds.clip.reading import ClipReading
from ... import theme
from .axis import Axis, frame_steps
from .board import MARGIN, Board
from .edges import EdgeScroll
from .looks import PLAYHEAD, faded
from .revisions import Revision, Selection, retimed, span_of

Modifiers = Qt.KeyboardModifier
Reviser = Callable[[QPointF, Modifiers], Revision]  # given how far the pointer has gone

LABEL_ROOM = 44  # pixels along the ruler
REACH = 7  # pixels within which a key is hit
_SLACK = 4  # pixels that a click may move


@dataclass
class Drag:
    """With no `revise`, it is a rubber band."""

    start: QPointF  # in the view, where it moves with the keys
    label: str = ""
    revise: Reviser | None = None
    clicked: Callable[[], object] = lambda: None  # if it doesn't move
    base: ClipReading | None = None
    anchor: tuple[float, float] = 0, 0  # the time and the level of `start`
    end: QPointF | None = None  # once it has moved
    revision: Revision = field(default_factory=dict)


def is_adding(modifiers: Modifiers) -> bool:
    """Whether a click or a band keeps what is selected."""
    return bool(modifiers & (Modifiers.ShiftModifier | Modifiers.ControlModifier))


def wheel_factor(event: QWheelEvent) -> float:
    """How much a turn of the wheel zooms. With Alt, Qt calls it a turn sideways."""
    return 1.2 ** ((event.angleDelta().y() or event.angleDelta().x()) / 120)


class KeyArea(QWidget):
    """All but the playhead is drawn once for each change, so playing costs little."""

    menu_requested = Signal(QPoint)
    drags_upright = False  # whether keys also go up and down

    def __init__(self, board: Board) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.board, self.clip = board, board.clip
        self._drag: Drag | None = None
        self._panned: QPointF | None = None
        self._picture: QPixmap | None = None
        self._edges = EdgeScroll(self, self._scroll_on)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        board.changed.connect(self.redraw)
        self.clip.seeked.connect(self.update)

    def redraw(self) -> None:
        """Call it when anything but the playhead has changed."""
        if self._drag and self._drag.base is not self.clip.written:  # undone, or reloaded
            self._drag = None
        if drag := self._drag:
            time, level = drag.anchor
            drag.start = QPointF(self.board.axis.pixel(time), self._upright().pixel(level))
        self._picture = None
        self.update()

    def frame(self, selection: Selection | None = None) -> None:
        """Shows some keys, or else the whole clip."""
        clip = self.clip.reading
        last = max((each.keys[-1].at for each in clip.tracks.values() if each.keys), default=0)
        span = span_of(clip, selection or {}) or (0, max(clip.length, last) or 2.0)
        self.board.axis.fit(*span, self.width(), MARGIN)
        self.board.changed.emit()

    def cancel(self) -> None:
        """Gives up a drag."""
        drag, self._drag = self._drag, None
        if drag and drag.revision:
            self.clip.preview({})
        self.update()

    def everything(self) -> Selection:
        """All the keys that it could show."""
        raise NotImplementedError

    def _draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _keys_at(self, at: QPointF, modifiers: Modifiers) -> Selection:
        """What a click there means."""
        raise NotImplementedError

    def _keys_in(self, box: QRectF, modifiers: Modifiers) -> Selection:
        raise NotImplementedError

    def _handle_at(self, at: QPointF) -> Drag | None:
        """A drag of something that isn't a key."""
        raise NotImplementedError

    def _mover(self, grabbed: float) -> Reviser:
        """What moves the selection, by one of its keys' times."""
        raise NotImplementedError

    def _add_key(self, at: QPointF, modifiers: Modifiers) -> None:
        raise NotImplementedError

    def _upright(self) -> Axis:
        """From what is drawn to heights in the view."""
        raise NotImplementedError

    def _pan_down(self, pixels: float) -> None:
        raise NotImplementedError

    def _select(self, selection: Selection) -> None:
        self.clip.select(selection)

    def _shifter(self, grabbed: float) -> Callable[[float, Modifiers], Revision]:
        """The grabbed key lands on a frame, the others keep their distance, and none passes 0."""
        board, clip, selection = self.board, self.clip.written, self.clip.selection
        first, _ = span_of(clip, selection) or (0, 0)

        def shift(pixels: float, modifiers: Modifiers) -> Revision:
            wanted = board.placed(grabbed + pixels / board.axis.scale, modifiers) - grabbed
            return retimed(clip, selection, max(wanted, -first) if pixels else 0.0)

        return shift

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, modifiers, button = event.position(), event.modifiers(), event.button()
        if self._drag:
            self.cancel()
        elif button == Qt.MouseButton.MiddleButton:
            self._panned = at
        elif button == Qt.MouseButton.RightButton:
            if (keys := self._keys_at(at, modifiers)) and not self._are_selected(keys):
                self._select(keys)
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif button == Qt.MouseButton.LeftButton:
            self._drag = self._handle_at(at) or self._grab(at, modifiers)
            self._drag.base = self.clip.written
            self._drag.anchor = self.board.axis.value(at.x()), self._upright().value(at.y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at, modifiers = event.position(), event.modifiers()
        is_empty = not (self._handle_at(at) or self._keys_at(at, modifiers))
        if event.button() == Qt.MouseButton.LeftButton and is_empty:
            self._add_key(at, modifiers)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, drag = event.position(), self._drag
        if self._panned is not None:
            self.board.axis.pan(at.x() - self._panned.x())
            self._pan_down(at.y() - self._panned.y())
            self._panned = at
            self.board.changed.emit()
        elif drag is None:
            is_over = self._handle_at(at) is not None
            self.setCursor(Qt.CursorShape.SizeAllCursor if is_over else Qt.CursorShape.ArrowCursor)
        elif drag.end is not None or (at - drag.start).manhattanLength() >= _SLACK:
            drag.end = at
            self._edges.follow(event)
            if not drag.revise:
                self.update()
            elif (revision := drag.revise(at - drag.start, event.modifiers())) != drag.revision:
                drag.revision = revision
                self.clip.preview(revision)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, self._panned = self._drag, None, None
        self._edges.stop()
        if drag is None:
            return
        if drag.end is None:
            drag.clicked()
        elif drag.revise:
            self.clip.revise(drag.label, drag.revision)
        else:
            keys = self._keys_in(QRectF(drag.start, drag.end).normalized(), event.modifiers())
            self._select(self._with(keys) if is_adding(event.modifiers()) else keys)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._drag:
            self.cancel()
        else:
            self._select({})

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, modifiers = event.angleDelta(), event.modifiers()
        if modifiers & Modifiers.ControlModifier:
            self.board.axis.zoom(wheel_factor(event), event.position().x())
        elif modifiers & Modifiers.ShiftModifier:
            self.board.axis.pan((turn.x() or turn.y()) / 2)
        else:
            self.board.axis.pan(turn.x() / 2)
            self._pan_down(turn.y() / 2)
        self.board.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(theme.CANVAS)
            with QPainter(self._picture) as painter:
                painter.setFont(theme.font(11))
                self._draw(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.fillRect(self._column(self.clip.time, 1), QColor(PLAYHEAD))
            if (drag := self._drag) and drag.end is not None and not drag.revise:
                painter.setPen(QColor(theme.ACCENT))
                painter.setBrush(faded(theme.ACCENT, 35))
                painter.drawRect(QRectF(drag.start, drag.end).normalized())

    def _scroll_on(self, by: QPointF, move: QMouseEvent) -> None:
        if not (drag := self._drag) or drag.end is None:
            self._edges.stop()
            return
        self.board.scroll_time(by.x())
        if self.drags_upright or not drag.revise:
            self._pan_down(by.y())
        self.board.changed.emit()
        self.mouseMoveEvent(move)

    def _draw_times(self, painter: QPainter) -> None:
        """A line under each of the ruler's labels, and shade on what the clip doesn't play."""
        axis, clip = self.board.axis, self.clip.reading
        step = frame_steps(axis, clip.fps, LABEL_ROOM)[0]
        for frame in (step * each for each in axis.multiples(step / clip.fps, self.width())):
            strength = 14 if frame % round(clip.fps) else 34
            painter.fillRect(self._column(frame / clip.fps, 1), faded(theme.TEXT, strength))
        start, end = self._column(0, 0).x(), self._column(clip.length, 0).x() + 1
        painter.fillRect(0, 0, max(start, 0), self.height(), faded("#000000", 80))
        if clip.length:
            painter.fillRect(end, 0, self.width() + 9, self.height(), faded("#000000", 80))

    def _column(self, time: float, width: int) -> QRect:
        x = min(max(self.board.axis.pixel(time), -9), self.width() + 9)
        return QRect(round(x), 0, width, self.height())

    def _grab(self, at: QPointF, modifiers: Modifiers) -> Drag:
        keys, adds = self._keys_at(at, modifiers), is_adding(modifiers)
        if not keys:
            return Drag(at, clicked=lambda: adds or self._select({}))
        after_click = None
        if not self._are_selected(keys):
            self._select(self._with(keys) if adds else keys)
        elif adds:
            after_click = {n: each - keys.get(n, set()) for n, each in self.clip.selection.items()}
        else:
            after_click = keys
        grabbed, _ = span_of(self.clip.written, keys) or (0, 0)
        drag = Drag(at, "Move Keys", self._mover(grabbed))
        if after_click is not None:
            drag.clicked = lambda: self._select(after_click)
        self.redraw()
        return drag

    def _are_selected(self, keys: Selection) -> bool:
        return all(each <= self.clip.selection.get(name, set()) for name, each in keys.items())

    def _with(self, keys: Selection) -> Selection:
        selection = self.clip.selection
        return {**selection, **{n: each | selection.get(n, set()) for n, each in keys.items()}}
