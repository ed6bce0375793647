"""The skin, coloured by one joint's weight. It turns a drag into a stroke."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from ....nodes import Vec3
from ....nodes.baking.skinning.painting import Misfit, Weights, WeightStroke
from ....runtime.assets.transforms import Doubles
from ... import theme
from .sight import RAMP, Bent, Orbit, Sight

_LEFT, _KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
_SPACING = 1 / 3  # of the radius, between dabs
_TURN = 0.01  # radians a pixel
_PIXELS, _DRAFT_PIXELS = 500_000, 60_000
_OWN_KEYS = Qt.Key.Key_Escape, Qt.Key.Key_F, Qt.Key.Key_BracketLeft, Qt.Key.Key_BracketRight


class WeightsView(QWidget):
    """`brush` is the next stroke, with no dabs yet, and names the joint that is shown."""

    stroked = Signal(object)  # a WeightStroke
    picked = Signal(str)  # a joint
    brush_scaled = Signal(float)
    said = Signal(str)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.weights: Weights | None = None
        self.brush = WeightStroke("", [])
        self.orbit = Orbit(np.zeros(3), 1.0)
        self.bent: Bent | None = None
        self.is_draft = False  # while a slider is dragged
        self._bend = 0, 0.0
        self._sight: Sight | None = None
        self._image: QImage | None = None
        self._stroke: WeightStroke | None = None
        self._wet: Weights | None = None  # with the stroke so far
        self._pointer: QPointF | None = None
        self._is_orbiting = False

    def show_weights(self, weights: Weights | None, axis: int = 0, degrees: float = 0) -> None:
        """With the brush's joint bent. Raises `WireworkError` without the `bake` extra."""
        is_same_shape = weights and self.weights and weights.points is self.weights.points
        if not is_same_shape or degrees or self._bend[1]:
            self.weights = self.bent = self._sight = None
            if weights:
                joint = weights.skeleton.numbers.get(self.brush.joint, 0)
                self.bent = Bent(weights, joint, axis, degrees)
        self.weights, self._bend = weights, (axis, degrees)
        self._stroke = self._wet = self._image = None
        self.update()

    def frame(self) -> None:
        """Brings the whole skin into view."""
        if self.weights:
            low, high = self.weights.points.min(axis=0), self.weights.points.max(axis=0)
            self._look(replace(self.orbit, middle=(low + high) / 2, span=1.25 * self.weights.size))

    def projected(self, place: Doubles) -> QPointF:
        """Where a place in the model's space shows."""
        x, y = self.orbit.axes[:2] @ (place - self.orbit.middle) * self._scale()
        return QPointF(x + self.width() / 2, y + self.height() / 2)

    def event(self, event: QEvent) -> bool:
        is_claim = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if is_claim and event.key() in _OWN_KEYS and not event.modifiers():  # pyright: ignore
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Escape:
                self.show_weights(self.weights, *self._bend)
            case Qt.Key.Key_F:
                self.frame()
            case Qt.Key.Key_BracketLeft:
                self.brush_scaled.emit(0.8)
            case Qt.Key.Key_BracketRight:
                self.brush_scaled.emit(1.25)
            case _:
                event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, keys = event.position(), event.modifiers()
        if not self.weights or self._stroke:
            return
        if event.button() != _LEFT or keys & _KEYS.AltModifier:
            self._is_orbiting = True
        else:
            mode = "subtract" if keys & _KEYS.ControlModifier else self.brush.mode
            mode = "smooth" if keys & _KEYS.ShiftModifier else mode
            self._stroke = replace(self.brush, at=[], mode=mode)
            self._dab(self._pointer, self._pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        former, self._pointer = self._pointer or event.position(), event.position()
        x, y = (self._pointer - former).x(), (self._pointer - former).y()
        if self._stroke:
            self._dab(former, self._pointer)
        elif self._is_orbiting and event.modifiers() & _KEYS.ShiftModifier:
            move = np.array([x, y]) @ self.orbit.axes[:2] / self._scale()
            self._look(replace(self.orbit, middle=self.orbit.middle - move))
        elif self._is_orbiting:
            self._look(self.orbit.turned(x * _TURN, y * _TURN))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_orbiting:
            self._is_orbiting = False
            self._look(self.orbit)
        elif event.button() == _LEFT and (stroke := self._stroke):
            wet, self._stroke, self._wet, self._image = self._wet, None, None, None
            if wet:
                self.stroked.emit(stroke)
            elif stroke.at:
                self.said.emit("The brush reached no vertex. Make it larger.")
            self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT or not (weights := self.weights):
            self.mousePressEvent(event)
            return
        corners, shares = self._under([event.position()])
        if len(corners):
            joint = weights.joints[corners[0, shares[0].argmax()], 0]
            self.picked.emit(weights.skeleton.names[joint])

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.weights:
            size, span = self.weights.size, self.orbit.span * 0.9985 ** event.angleDelta().y()
            span = min(max(span, size / 200), size * 5)
            towards = self._offsets([event.position()])[0] @ self.orbit.axes[:2]
            middle = self.orbit.middle + towards * (1 - span / self.orbit.span)
            self._look(replace(self.orbit, middle=middle, span=span))

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look(self.orbit)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            if not (self.weights and self.bent):
                return
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._picture(self._wet or self.weights, self.bent))
            self._draw_skeleton(painter, self.weights, self.bent)
            self._draw_legend(painter)
            if self._pointer is not None and not self._is_orbiting:
                radius = self.brush.radius * self._scale()
                painter.setPen(QPen(QColor(theme.TEXT), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(self._pointer, radius, radius)

    def _scale(self) -> float:
        """Pixels a metre."""
        return max(min(self.width(), self.height()), 1) / self.orbit.span

    def _look(self, orbit: Orbit) -> None:
        self.orbit, self._sight, self._image = orbit, None, None
        self.update()

    def _offsets(self, points: list[QPointF]) -> Doubles:
        pixels = np.array([(each.x(), each.y()) for each in points])
        return (pixels - (self.width() / 2, self.height() / 2)) / self._scale()

    def _under(self, points: list[QPointF]) -> tuple[np.ndarray, np.ndarray]:
        assert self.bent
        return self.bent.under(self.orbit, self._offsets(points))[1:]

    def _dab(self, start: QPointF, end: QPointF) -> None:
        """A dab is noted where that bit of the surface rests, however it is bent."""
        assert self._stroke and self.weights
        dabs, spacing = self._stroke.at, self._stroke.radius * _SPACING
        count, steps = len(dabs), int((end - start).manhattanLength()) + 1
        corners, shares = self._under(
            [start + (end - start) * (n / steps) for n in range(steps + 1)]
        )
        for place in np.einsum("nij,ni->nj", self.weights.points[corners], shares):
            if not dabs or math.dist(place, dabs[-1]) >= spacing:
                dabs.append(Vec3(*place))
        if len(dabs) > count:
            with suppress(Misfit):
                self._wet, self._image = self.weights.painted(self._stroke), None
        self.update()

    def _picture(self, weights: Weights, bent: Bent) -> QImage:
        if not self._sight:
            most = _DRAFT_PIXELS if self._is_orbiting or self.is_draft else _PIXELS
            share = min(math.sqrt(most / (self.width() * self.height())), 1.5)
            width, height = (max(round(n * share), 1) for n in (self.width(), self.height()))
            self._sight = Sight(bent, self.orbit, width, height)
        if self._image is None:
            pixels = self._sight.colored(weights.of(weights.skeleton.numbers[self.brush.joint]))
            form = QImage.Format.Format_RGBA8888_Premultiplied
            self._image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], form).copy()
        return self._image

    def _draw_skeleton(self, painter: QPainter, weights: Weights, bent: Bent) -> None:
        places = [*map(self.projected, bent.joints)]
        chosen, faint = weights.skeleton.numbers[self.brush.joint], QColor(255, 255, 255, 110)
        for joint, parent in enumerate(weights.skeleton.parents.tolist()):
            if parent >= 0:
                painter.setPen(QPen(QColor("white"), 2) if parent == chosen else QPen(faint, 1))
                painter.drawLine(places[parent], places[joint])
        painter.setPen(QColor(theme.SEAM))
        for joint, place in enumerate(places):
            painter.setBrush(QColor("white") if joint == chosen else faint)
            painter.drawEllipse(place, *(5.0 if joint == chosen else 2.5,) * 2)

    def _draw_legend(self, painter: QPainter) -> None:
        top = self.height() - 18
        for step, (red, green, blue) in enumerate(RAMP[::8].astype(int).tolist()):
            painter.fillRect(QRectF(22 + 3 * step, top, 3, 8), QColor(red, green, blue))
        painter.setPen(QColor(theme.DIM))
        painter.drawText(10, top + 9, "0")
        painter.drawText(123, top + 9, "1")
