"""NodeGraphQt's viewer, mended: it pans, zooms, selects and slices wires."""

import math
from collections.abc import Iterable
from typing import Any

from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from .. import theme

SMALLEST, LARGEST = 0.02, 3.0
_SMOOTH_FROM = 0.15
_GRID, _MARGIN = 24, 26


class Viewer(NodeViewer):
    """The library's wiring deletes items as it goes, so that is left to a subclass."""

    looked = Signal()  # it has panned, zoomed or changed size
    zoom = 1.0
    _is_built = False

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # Qt's index keeps pointers to removed items whose bounds have changed.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._framed: QRectF | None = None  # kept in view, at any size, until the user looks away
        self._is_built = True

    def seen(self) -> QRectF:
        """The part of the scene that is in view."""
        return self._scene_range

    def let_go(self) -> None:
        """Stops keeping what was framed in view."""
        self._framed = None

    def frame(self, rects: Iterable[QRectF]) -> None:
        """Pans and zooms so that some areas fill the view, at no more than their own size."""
        self._framed = QRectF()
        for rect in rects:
            self._framed |= rect
        self._fit(self._framed)

    def look_at(self, centre: QPointF, zoom: float) -> None:
        """Puts a point of the scene in the middle of the view."""
        self.zoom = min(LARGEST, max(SMALLEST, zoom))
        self._scene_range = QRectF(QPointF(), QSizeF(self.size()) / self.zoom)
        self._scene_range.moveCenter(centre)
        self._update_scene()

    def _fit(self, rect: QRectF) -> None:
        across = self.width() / (rect.width() + 2 * _MARGIN)
        down = self.height() / (rect.height() + 2 * _MARGIN)
        self.look_at(rect.center(), min(1.0, across, down))

    def _update_scene(self) -> None:
        self.setSceneRect(self._scene_range)
        self.setTransform(QTransform.fromScale(self.zoom, self.zoom))
        self.centerOn(self._scene_range.center())
        self.setRenderHint(QPainter.RenderHint.Antialiasing, self.zoom > _SMOOTH_FROM)
        if self._is_built:
            self.looked.emit()

    def _set_viewer_zoom(self, value: float, sensitivity: Any = None, pos: Any = None) -> None:
        self._zoom_by(1.05 if value > 0 else 1 / 1.05, pos or self.rect().center())

    def _zoom_by(self, factor: float, about: QPoint) -> None:
        self._framed = None
        zoom = min(LARGEST, max(SMALLEST, self.zoom * factor))
        anchor = self.mapToScene(about)
        self.look_at(anchor + (self._scene_range.center() - anchor) * (self.zoom / zoom), zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QGraphicsView.resizeEvent(self, event)
        if self._framed is None:
            self.look_at(self._scene_range.center(), self.zoom)
        else:
            self._fit(self._framed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_by(1.0012 ** event.angleDelta().y(), event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The library learns of modifiers from key events, which it misses while it has no focus.
        held, key = event.modifiers(), Qt.KeyboardModifier
        self.ALT_state = bool(held & key.AltModifier)
        self.SHIFT_state = bool(held & (key.ShiftModifier | key.ControlModifier))
        if event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.MiddleButton:  # which it would ignore over a node
            self.MMB_state, self._previous_pos = True, event.position().toPoint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def sceneMousePressEvent(self, event: Any) -> None:
        """This is where the library would start wiring."""

    def drawBackground(self, painter: QPainter, rect: Any) -> None:
        painter.fillRect(rect, QColor(theme.CANVAS))
        step = _GRID * 2 ** max(0, math.ceil(math.log2(0.7 / self.zoom)))
        xs = range(int(rect.left() // step) * step, int(rect.right()) + step, step)
        ys = range(int(rect.top() // step) * step, int(rect.bottom()) + step, step)
        pen = QPen(QColor(theme.GRID), 2)
        pen.setCosmetic(True)
        painter.setPen(pen)
        row = QPolygonF([QPointF(x, 0) for x in xs])
        for y in ys:
            painter.drawPoints(row.translated(0, y))
