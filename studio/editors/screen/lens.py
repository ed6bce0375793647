"""A widget that shows a screen's picture, panned and zoomed."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from ....runtime.ui.layout import HEIGHT
from .places import Edges, Point

_MARGIN = 24  # pixels round a picture that is fitted
_LEAST, _MOST = 0.1, 12.0  # pixels to a unit


class Lens(QWidget):
    """Until it is zoomed or panned, the picture fits it."""

    looked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.resolution: tuple[int, int] = 1920, 1080
        self._fixed: tuple[float, QPointF] | None = None  # the scale, and the unit in the middle

    @property
    def aspect(self) -> float:
        """Of the picture."""
        return self.resolution[0] / self.resolution[1]

    @property
    def scale(self) -> float:
        """Pixels to a unit."""
        return self._aim()[0]

    @property
    def zoom(self) -> float:
        """At 1, a pixel of the picture is one of the display."""
        return self.scale * HEIGHT * self.devicePixelRatioF() / self.resolution[1]

    @property
    def pixels(self) -> tuple[int, int]:
        """The size to draw at: the chosen one, or what shows of it if that is less."""
        width, height = (max(1, round(side * min(1, self.zoom))) for side in self.resolution)
        return width, height

    def picture_rect(self) -> QRectF:
        """Where the picture is, on whole pixels."""
        scale, middle = self._aim()
        corner = QRectF(self.rect()).center() - middle * scale
        return QRectF(corner.toPoint(), QSizeF(self.aspect, 1) * (HEIGHT * scale))

    def rect_of(self, edges: Edges) -> QRectF:
        """From units to pixels."""
        corner, scale = self.picture_rect().topLeft(), self.scale
        return QRectF(corner + QPointF(*edges[:2]) * scale, corner + QPointF(*edges[2:]) * scale)

    def point_at(self, pixel: QPointF) -> Point:
        """From pixels to units."""
        at = (pixel - self.picture_rect().topLeft()) / self.scale
        return at.x(), at.y()

    def frame(self, edges: Edges | None = None) -> None:
        """Fits a part of the picture, or else all of it."""
        self._fixed = edges and self._fitting(edges, 3 * _MARGIN)
        self.looked.emit()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """The point under a pixel stays there."""
        (scale, middle), centre = self._aim(), QRectF(self.rect()).center()
        new, away = max(_LEAST, min(scale * factor, _MOST)), (about or centre) - centre
        self._fixed = new, middle + away / scale - away / new
        self.looked.emit()

    def pan(self, by: QPointF) -> None:
        """Moves the picture by some pixels."""
        scale, middle = self._aim()
        self._fixed = scale, middle - by / scale
        self.looked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.looked.emit()

    def _aim(self) -> tuple[float, QPointF]:
        return self._fixed or self._fitting((0, 0, HEIGHT * self.aspect, HEIGHT), _MARGIN)

    def _fitting(self, edges: Edges, margin: int) -> tuple[float, QPointF]:
        box = QRectF(QPointF(*edges[:2]), QPointF(*edges[2:]))
        across = (self.width() - 2 * margin) / max(box.width(), 1)
        down = (self.height() - 2 * margin) / max(box.height(), 1)
        return max(_LEAST, min(across, down, _MOST)), box.center()
