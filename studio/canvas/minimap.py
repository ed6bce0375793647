"""The whole graph in a corner of the view."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from .. import theme
from .mirror import Mirror
from .viewer import Viewer

_INSET = 8


class Minimap(QWidget):
    """It appears while some of the graph is out of view. A click or a drag moves the view."""

    def __init__(self, viewer: Viewer, mirror: Mirror) -> None:
        super().__init__(viewer)
        self._viewer, self._mirror = viewer, mirror
        self.is_wanted = True
        self.setFixedSize(180, 116)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        viewer.looked.connect(self.follow)

    def toggle(self) -> None:
        """Turns it off, or on."""
        self.is_wanted = not self.is_wanted
        self.follow()

    def follow(self) -> None:
        """Takes account of a change to the view or to the graph."""
        bounds, room = self._mirror.bounds, self._viewer.size() - self.size()
        is_needed = not bounds.isEmpty() and not self._viewer.seen().contains(bounds)
        self.setVisible(self.is_wanted and is_needed and room.height() > self.height())
        self.move(room.width() - _INSET, room.height() - _INSET)
        self.update()

    def from_scene(self) -> QTransform:
        """Maps the scene to this widget."""
        bounds, room = (
            self._mirror.bounds,
            QRectF(self.rect()).adjusted(_INSET, _INSET, -_INSET, -_INSET),
        )
        scale = min(room.width() / (bounds.width() or 1), room.height() / (bounds.height() or 1))
        shift = room.center() - bounds.center() * scale
        return QTransform(scale, 0, 0, scale, shift.x(), shift.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        transform = self.from_scene()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.SEAM)
            for panel in self._mirror.panels.values():
                painter.fillRect(transform.mapRect(panel.sceneBoundingRect()), theme.PANEL)
            for name, item in sorted(self._mirror.boxes.items(), key=lambda each: each[1].zValue()):
                color = theme.CATEGORIES[item.box.category]
                if self._mirror.is_container(name):
                    painter.setPen(QColor("white" if item.isSelected() else item.mark() or color))
                    painter.drawRect(transform.mapRect(self._mirror.rects[name]))
                    continue
                color = "white" if item.isSelected() else item.mark() or color
                painter.fillRect(transform.mapRect(self._mirror.rects[name]), color)
            painter.setPen(QColor(theme.HOVER))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setPen(QColor(theme.ACCENT))
            painter.setBrush(QColor("#14ffffff"))
            painter.drawRect(transform.mapRect(self._viewer.seen()))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return super().event(event)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._look_at(event.position())
        return True

    def _look_at(self, point: QPointF) -> None:
        self._viewer.let_go()
        self._viewer.look_at(self.from_scene().inverted()[0].map(point), self._viewer.zoom)
