"""The picture of a screen, and the mouse and keys on it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication

from ... import theme
from ...assets.drops import accept_copy, files_in, sources_in, take_drop
from .gestures import Band, Carry, Gesture, Shape
from .lens import Lens
from .open_screen import OpenScreen
from .overlay import paint_note, paint_overlay
from .places import Point, outermost
from .preview import Wishes
from .sizing import SIZES, Handle, moved
from .trying import Trial
from .typing_line import TypingLine

BACKDROPS = {"Slate": (0.05, 0.065, 0.09), "Black": (0.0, 0.0, 0.0), "Sky": (0.35, 0.52, 0.75)}
BACKDROPS |= {"White": (1.0, 1.0, 1.0)}
_KEY, _WITH, _BUTTON, _CURSOR = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton, Qt.CursorShape
_ARROWS = {_KEY.Key_Left: (-1, 0), _KEY.Key_Right: (1, 0), _KEY.Key_Up: (0, -1)}
_ARROWS |= {_KEY.Key_Down: (0, 1)}
_GRIP = 6  # pixels round a handle
_ROOMY = 26  # pixels: a shorter side has its middle handle alone


class ScreenView(Lens):
    """After setting an option, call `refresh`."""

    opened = Signal(str)  # a widget was double-clicked
    menu_requested = Signal(QPoint)

    def __init__(self, screen: OpenScreen) -> None:
        super().__init__()
        self.screen_file, self._preview = screen, screen.preview
        self.snaps, self.is_trying, self.backdrop = True, False, "Slate"
        self.gesture: Gesture | None = None
        self.hovered = ""
        self.typing = TypingLine(self)
        self._pressed: tuple[QPointF, Handle | None] | None = None  # until it is a drag
        self._panned: QPointF | None = None
        self._exit = ""
        self._trial = Trial(screen.preview, self, self.picture_rect)
        self.setMinimumSize(120, 90)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(True)
        screen.changed.connect(self._give_up)
        screen.drawn.connect(self.update)
        screen.exited.connect(self._note_exit)
        screen.preview.changed.connect(self.update)
        self.looked.connect(self.typing.finish)
        self.looked.connect(self.refresh)

    def refresh(self) -> None:
        """Asks for the picture that it should show."""
        if self.isVisible():
            styles, shade = self.gesture.styles if self.gesture else {}, BACKDROPS[self.backdrop]
            shown, sought = self.screen_file.shown, next(iter(self.screen_file.selection), "")
            wishes = Wishes(self.aspect, self.pixels, shade, shown, styles, sought, self.is_trying)
            if wishes != self._preview.wishes:
                self._preview.wishes = wishes
                self._preview.wake()
        self.update()

    def set_trying(self, is_trying: bool) -> None:
        """While it is tried, the screen has the mouse and the keys."""
        self.is_trying, self._exit, self._preview.signals = is_trying, "", []
        (self.installEventFilter if is_trying else self.removeEventFilter)(self._trial.controls)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, is_trying)
        self.unsetCursor()
        self.setFocus()
        self._give_up()

    def handles(self) -> dict[Handle, QPointF]:
        """Those of the one selected widget."""
        names = self.screen_file.selection
        if len(names) != 1 or not (place := self.screen_file.places.of.get(names[0])):
            return {}
        box = self.rect_of(place.edges)
        is_low, is_narrow = box.height() < _ROOMY, box.width() < _ROOMY
        handles = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        if is_low or is_narrow:  # or there would be nothing left to carry it by
            handles = [(1, 0), (0, 1), *[(-1, 0)] * (not is_narrow), *[(0, -1)] * (not is_low)]
        half = QPointF(max(box.width() / 2, _GRIP), max(box.height() / 2, _GRIP))
        return {(x, y): box.center() + QPointF(x * half.x(), y * half.y()) for x, y in handles}

    def edit_text(self, name: str) -> bool:
        """Lets a widget's `text` be typed over it. Says whether it has one."""
        screen = self.screen_file
        box, place = screen.editor.diagram.boxes[name], screen.places.of.get(name)
        port = box.node_type and box.node_type.inputs.get("text")
        if not (place and port and str(port.type) == "str"):
            return False
        if isinstance(text := box.keys.get("text", ""), str):
            self.typing.open(
                self.rect_of(place.edges),
                text,
                lambda new: screen.apply("Set text", lambda c: c.write(name, "text", new)),
            )
        else:
            screen.editor.say(f"The text of {name!r} is bound. Change it in the inspector.")
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, frame, room = self.screen_file.picture, self.picture_rect(), QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(room, QColor(theme.CANVAS))
            painter.fillRect(frame, QColor(theme.SEAM))
            is_empty = not self.screen_file.widgets
            if picture and not is_empty:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 2)
                painter.drawImage(frame, picture)
            painter.setPen(QColor(theme.ACTIVE if self.is_trying else theme.HOVER))
            painter.drawRect(frame.adjusted(-1, -1, 0, 0))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.is_trying:
                paint_overlay(painter, self)
            if is_empty:
                paint_note(
                    painter,
                    room,
                    "Drag a widget here to begin. A card is a good start for a menu.",
                    theme.DIM,
                )
            elif fault := self._preview.fault:
                last = "\nThis is the last good version." * bool(picture)
                paint_note(painter, room, fault + last, theme.ERROR)
            elif self._exit or not picture:
                paint_note(painter, room, self._exit or "Starting…", theme.DIM)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        screen, at = self.screen_file, event.position()
        if self.gesture:
            self._give_up()
        elif event.button() == _BUTTON.MiddleButton:
            self._panned = at
        elif not self.is_trying:
            handle, name, chosen = self._handle_at(at), self._widget_at(at), screen.selection
            is_left = event.button() == _BUTTON.LeftButton
            is_carried = is_left and self._chosen_at(at)
            if not (handle or _is_adding(event) or name in chosen or is_carried):
                screen.select([name] if name else [])
            self._pressed = (at, handle) if is_left else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, keys = event.position(), event.modifiers()
        if self._panned is not None:
            by, self._panned = at - self._panned, at
            self.pan(by)
            return
        if self._pressed and (at - self._pressed[0]).manhattanLength() >= _slack():
            self.gesture, self._pressed = self._begin(*self._pressed, _is_adding(event)), None
        if self.gesture:
            snaps = self.snaps != bool(keys & _WITH.ControlModifier)
            is_straight = bool(keys & _WITH.ShiftModifier)
            self.gesture.follow(self.point_at(at), 1 / self.scale, snaps, is_straight)
            self.refresh()
        elif not self.is_trying:
            self.hovered = self._widget_at(at)
            self.setCursor(_cursor_of(self._handle_at(at)))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        screen, gesture, pressed = self.screen_file, self.gesture, self._pressed
        self.gesture = self._pressed = self._panned = None
        if gesture:
            gesture.finish()
            self.refresh()
        elif pressed and not pressed[1]:
            names = {self._widget_at(pressed[0])} - {""}
            screen.select(names ^ set(screen.selection) if _is_adding(event) else names)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        screen, at = self.screen_file, event.position()
        if self.is_trying or event.button() != _BUTTON.LeftButton or _is_adding(event):
            self.mousePressEvent(event)
        elif handle := self._handle_at(at):
            styles = {screen.selection[0]: {SIZES[axis]: None for axis in (0, 1) if handle[axis]}}
            screen.apply("Reset Size", lambda changes: changes.restyle(styles))
        elif name := self._widget_at(at):
            self.opened.emit(name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        screen, key = self.screen_file, _KEY(event.key())
        names, graph = screen.selection, screen.graph
        if key == _KEY.Key_Escape and self.gesture:
            self._give_up()
        elif key == _KEY.Key_Escape:
            screen.select({graph.parents[name] for name in names if name in graph.parents})
        elif key in (_KEY.Key_Return, _KEY.Key_Enter) and len(names) == 1:
            if children := graph.children_of(names[0]):
                screen.select(children)
            else:
                self.opened.emit(names[0])
        elif key in _ARROWS and names and not self.gesture:
            self._nudge(_ARROWS[key], 10 if event.modifiers() & _WITH.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        data, at = event.mimeData(), self.point_at(event.position())
        accept_copy(event, not self.is_trying and (sources_in(data) or files_in(data)))
        if event.isAccepted():
            self.gesture = Carry(self.screen_file, at)
            self.gesture.follow(at, 1 / self.scale, False, False)
            self.update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._give_up()

    def dropEvent(self, event: QDropEvent) -> None:
        slot = self.gesture and self.gesture.slot
        self._give_up()
        self.setFocus()
        take_drop(self, event, lambda sources: self.screen_file.add(sources, slot))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = ""
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._preview.editor is self.screen_file.editor:
            self._preview.wishes = None

    def _give_up(self) -> None:
        """An edit or an undo in the middle of a drag ends it too."""
        self.gesture = None
        self.refresh()

    def _note_exit(self, exit: str) -> None:
        self._exit = f"It took the exit {exit!r}, and has started again."

    def _widget_at(self, pixel: QPointF) -> str:
        return next(iter(self.screen_file.places.under(self.point_at(pixel))), "")

    def _chosen_at(self, pixel: QPointF) -> bool:
        """A selected box is carried by any part of it, though a click there goes inside."""
        screen = self.screen_file
        under = screen.places.under(self.point_at(pixel))
        return any(name in under and name in screen.graph.parents for name in screen.selection)

    def _handle_at(self, pixel: QPointF) -> Handle | None:
        near = ((handle, at - pixel) for handle, at in self.handles().items())
        return next((h for h, gap in near if max(abs(gap.x()), abs(gap.y())) < _GRIP), None)

    def _carried(self) -> list[str]:
        screen = self.screen_file
        names = outermost(screen.graph, screen.selection)
        return [name for name in names if name in screen.places.of and name in screen.graph.parents]

    def _are_free(self, names: list[str]) -> bool:
        places = [self.screen_file.places.of[name] for name in names]
        return all(place.is_absolute and not place.floats for place in places)

    def _begin(self, pixel: QPointF, handle: Handle | None, is_adding: bool) -> Gesture:
        screen, start, names = self.screen_file, self.point_at(pixel), self._carried()
        if handle and self.handles():
            return Shape(screen, start, screen.selection, handle)
        if not (names and self._chosen_at(pixel)):
            return Band(screen, start, screen.selection if is_adding else ())
        return (Shape if self._are_free(names) else Carry)(screen, start, names)

    def _nudge(self, way: Point, units: int) -> None:
        screen, names = self.screen_file, self._carried()
        if names and self._are_free(names):
            styles = moved(screen.places, names, (way[0] * units, way[1] * units))
            screen.apply("Nudge", lambda changes: changes.restyle(styles))
        elif names and (parent := screen.places.of.get(screen.graph.parents[names[0]])):
            by = int(way[parent.axis]) * (-1 if parent.direction.endswith("reverse") else 1)
            if by:
                screen.apply("Move Widget", lambda changes: changes.step(names, by))


def _slack() -> int:
    return QApplication.startDragDistance() // 2


def _is_adding(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & (_WITH.ShiftModifier | _WITH.ControlModifier))


def _cursor_of(handle: Handle | None) -> Qt.CursorShape:
    if handle is None:
        return _CURSOR.ArrowCursor
    if not all(handle):
        return _CURSOR.SizeHorCursor if handle[0] else _CURSOR.SizeVerCursor
    return _CURSOR.SizeFDiagCursor if handle[0] == handle[1] else _CURSOR.SizeBDiagCursor
