"""The preview's picture, which the mouse turns."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ... import theme
from ...play.pixels import fitted
from ..scene.painting import draw_note
from .staging import Staging

_DEGREES_A_PIXEL = 0.5
_ZOOM_A_NOTCH, _LEAST_ZOOM, _MOST_ZOOM = 1.15, 0.3, 3.5
_HELP = (
    "Drag to go round it, and with the right button to turn the lights.\n"
    "Scroll to come nearer, and double-click to go back."
)


class BallView(QWidget):
    """Until a picture of its own size comes, it scales the last."""

    changed = Signal()  # `staging` has

    def __init__(self) -> None:
        super().__init__()
        self.staging = Staging()
        self.image: QImage | None = None
        self.note, self._is_fault = "", False
        self._held_at = QPointF()
        self.setMinimumSize(120, 60)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setToolTip(_HELP)

    def show_picture(self, image: QImage | None, note: str, *, is_fault: bool) -> None:
        """With some words over it."""
        self.image, self.note, self._is_fault = image, note, is_fault
        self.update()

    def restage(self, **changes: object) -> None:
        """Changes some fields of `staging`."""
        self.staging = self.staging._replace(**changes)
        self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            if self.image:
                size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                room = QRectF(QPointF(), size.toSizeF())
                room.moveCenter(QRectF(self.rect()).center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(room, self.image)
            if self.note:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                color = theme.WARNING if self._is_fault else theme.DIM
                draw_note(painter, self.rect(), self.note, (0, self.height()), color)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self.size() * self.devicePixelRatioF()
        self.restage(size=fitted((size.width(), size.height())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        way, self._held_at = (event.position() - self._held_at) * _DEGREES_A_PIXEL, event.position()
        now = self.staging
        if event.buttons() & Qt.MouseButton.RightButton:
            self.restage(turn=now.turn + way.x())
        else:
            self.restage(yaw=now.yaw - way.x(), pitch=min(89.0, max(-89.0, now.pitch - way.y())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self.staging.zoom * _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120)
        self.restage(zoom=min(_MOST_ZOOM, max(_LEAST_ZOOM, zoom)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._held_at, first = event.position(), Staging()
        self.restage(yaw=first.yaw, pitch=first.pitch, zoom=first.zoom, turn=first.turn)
