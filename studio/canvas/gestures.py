"""What the mouse does between a press and its release. Until then, only items change."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication

from ..diagram.fitting import insertion
from ..diagram.model import Socket, Thing
from ..diagram.typed_values import dragged
from ..diagram.values import short_text
from .node_item import BoxItem
from .panel_item import PanelItem
from .wire_item import WireItem

if TYPE_CHECKING:
    from .canvas import Canvas


class Gesture:
    """A press becomes a drag once the mouse has moved far enough, and is otherwise a click."""

    def __init__(
        self, canvas: "Canvas", pressed: QPoint, click: Callable[[], object] = lambda: None
    ) -> None:
        self.canvas, self.pressed, self.click = canvas, pressed, click
        self._origin = canvas.mapToScene(pressed)
        self.has_moved = False

    def follow(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        """Takes a move of the mouse."""
        self.has_moved |= (at - self.pressed).manhattanLength() >= QApplication.startDragDistance()
        if self.has_moved:
            self.drag(at, modifiers)

    def offset(self, at: QPoint) -> QPointF:
        """How far the mouse has come, in whole units of the scene."""
        return QPointF((self.canvas.mapToScene(at) - self._origin).toPoint())

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        """Shows what dropping here would do."""

    def put_back(self) -> None:
        """Makes the items equal to the diagram again."""

    def drop(self, at: QPoint) -> None:
        """Reports the drag. It follows `put_back`."""


class Moving(Gesture):
    """Moves the selection, and what its frames hold. A node with no wires can go into one."""

    def __init__(self, canvas: "Canvas", pressed: QPoint, click: Callable[[], object]) -> None:
        super().__init__(canvas, pressed, click)
        things = canvas.mirror.with_contents(canvas.selected_things())
        self._starts: dict[Thing, QPointF] = {t: canvas.mirror.item(t).pos() for t in things}
        self._wire: WireItem | None = None

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        self.canvas.mirror.place(self._places(at))
        self._light(False)
        self._wire = self._wire_under()
        self._light(True)

    def put_back(self) -> None:
        self._light(False)
        starts = {thing: (at.x(), at.y()) for thing, at in self._starts.items()}
        self.canvas.mirror.place(starts, is_settled=True)

    def drop(self, at: QPoint) -> None:
        if self._wire:
            self.canvas.inserted.emit(self._wire.link, *self._places(at).popitem())
        elif not self.offset(at).isNull():
            self.canvas.moved.emit(self._places(at))

    def _places(self, at: QPoint) -> dict[Thing, tuple[float, float]]:
        by = self.offset(at)
        return {thing: (p.x() + by.x(), p.y() + by.y()) for thing, p in self._starts.items()}

    def _light(self, is_lit: bool) -> None:
        if self._wire:
            self._wire.set_target(is_lit)

    def _wire_under(self) -> WireItem | None:
        mirror = self.canvas.mirror
        item = mirror.item(next(iter(self._starts))) if len(self._starts) == 1 else None
        if not isinstance(item, BoxItem) or item.wires():
            return None
        body = item.sceneBoundingRect()
        under = [
            wire
            for wire in self.canvas.scene().items(body)
            if isinstance(wire, WireItem) and insertion(mirror.diagram, wire.link, item.box.name)
        ]
        return min(under, key=lambda wire: wire.distance_to(body.center()), default=None)


class Resizing(Gesture):
    """Drags the corner of a frame or a note."""

    def __init__(self, canvas: "Canvas", pressed: QPoint, item: PanelItem) -> None:
        super().__init__(canvas, pressed)
        self._item, self._start = item, item.size
        self._size = item.size

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        by = self.offset(at)
        self._item.resize((self._start[0] + by.x(), self._start[1] + by.y()))
        self._size = self._item.size

    def put_back(self) -> None:
        self._item.resize(self._start)

    def drop(self, at: QPoint) -> None:
        self.canvas.resized.emit(self._item.key, self._size)


class Scrubbing(Gesture):
    """Drags a number, or one part of a vector, sideways. Shift makes the steps finer."""

    def __init__(
        self, canvas: "Canvas", pressed: QPoint, click: Callable[[], object], socket: Socket
    ) -> None:
        super().__init__(canvas, pressed, click)
        self._socket, self._value = socket, socket.held
        self._item = canvas.mirror.boxes[socket.end.node]
        field = self._item.field_of(socket.end)
        self._share = (self._origin.x() - field.left()) / field.width()

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        socket = self._socket
        assert socket.port
        parts: list[Any] = list(socket.held) if isinstance(socket.held, list) else [socket.held]
        index = min(len(parts) - 1, max(0, int(self._share * len(parts))))
        is_fine = bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        parts[index] = dragged(
            parts[index], socket.port, at.x() - self.pressed.x(), is_fine=is_fine
        )
        self._value = parts if isinstance(socket.held, list) else parts[0]
        text = short_text(self._value, socket.port.unit)
        self._item.preview(
            dataclasses.replace(socket, held=self._value, value=text, is_default=False)
        )
        self.canvas.value_scrubbed.emit(socket.end, self._value)

    def put_back(self) -> None:
        self._item.preview(None)
        self.canvas.value_scrubbed.emit(self._socket.end, None)

    def drop(self, at: QPoint) -> None:
        if self._value != self._socket.held:
            self.canvas.value_dragged.emit(self._socket.end, self._value)
