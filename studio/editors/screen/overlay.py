"""What the studio paints over the picture: outlines, handles, guides and the insertion mark."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ... import theme
from .gestures import Carry, Gesture
from .places import Place

if TYPE_CHECKING:
    from .view import ScreenView

_GUIDE = "#ff5fb0"
_NO_BRUSH, _DASHED = Qt.BrushStyle.NoBrush, Qt.PenStyle.DashLine


def paint_overlay(painter: QPainter, view: "ScreenView") -> None:
    """All but the note."""
    places, gesture = view.screen_file.places.of, view.gesture
    chosen = [name for name in view.screen_file.selection if name in places]
    for name, place in places.items():
        if place.is_padded or (gesture and gesture.slot and place.holds):
            _outline(painter, view.rect_of(place.edges), _faded(theme.DIM, 150), 1, _DASHED)
        if name == view.hovered and name not in chosen and not gesture:
            _outline(painter, box := view.rect_of(place.edges), _faded(theme.ACCENT, 170))
            _tag(painter, name, box, theme.RAISED)
    for name in chosen:
        box, content = view.rect_of(places[name].edges), view.rect_of(places[name].content)
        if len(chosen) == 1 and places[name].holds:
            _outline(painter, content, _faded(theme.ACCENT, 110), 1, _DASHED)
        _outline(painter, box, QColor(theme.ACCENT), 1.5)
        if (parent := places.get(view.screen_file.graph.parents.get(name, ""))) and places[
            name
        ].is_absolute:
            _paint_anchors(painter, places[name], box, view.rect_of(parent.edges))
        if len(chosen) == 1 and not (gesture and gesture.slot):
            size = "\N{MULTIPLICATION SIGN}".join(f" {places[name].size(i):.0f} " for i in (0, 1))
            _tag(painter, f"{name}  {size.rstrip()}", box, theme.SELECTION)
    if gesture:
        _paint_gesture(painter, view, gesture)
    if not (gesture and gesture.slot):
        painter.setPen(QPen(QColor(theme.ACCENT), 1.2))
        painter.setBrush(QColor("white"))
        for at in view.handles().values():
            painter.drawRoundedRect(QRectF(at.x() - 3.5, at.y() - 3.5, 7, 7), 1.5, 1.5)


def paint_note(painter: QPainter, room: QRectF, text: str, color: str) -> None:
    """A strip along the foot of the view."""
    flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft
    painter.setFont(theme.font(12))
    height = painter.boundingRect(room.adjusted(10, 0, -10, 0), flags, text).height() + 12
    strip = QRectF(room.left(), room.bottom() - height, room.width(), height)
    painter.fillRect(strip, _faded(theme.SEAM, 225))
    painter.setPen(QColor(color))
    painter.drawText(strip.adjusted(10, 6, -10, 0), flags, text)


def _paint_anchors(painter: QPainter, place: Place, box: QRectF, outer: QRectF) -> None:
    """A line to each of its parent's edges that an absolute widget follows, or along its middle."""
    x, y = box.center().x(), box.center().y()
    lines = QLineF(outer.left(), y, box.left(), y), QLineF(x, outer.top(), x, box.top())
    lines += QLineF(box.right(), y, outer.right(), y), QLineF(x, box.bottom(), x, outer.bottom())
    painter.setPen(QPen(_faded(theme.ACCENT, 200), 1, _DASHED))
    for side, (line, inset) in enumerate(zip(lines, place.insets, strict=True)):
        if inset is not None and not place.is_centred[side % 2]:
            painter.drawLine(line)
    middle = outer.center()
    if place.is_centred[0] and not place.floats:
        painter.drawLine(QLineF(middle.x(), outer.top(), middle.x(), outer.bottom()))
    if place.is_centred[1] and not place.floats:
        painter.drawLine(QLineF(outer.left(), middle.y(), outer.right(), middle.y()))


def _paint_gesture(painter: QPainter, view: "ScreenView", gesture: Gesture) -> None:
    places, frame = view.screen_file.places.of, view.picture_rect()
    painter.setPen(QPen(QColor(_GUIDE), 1))
    for axis, at in gesture.guides:
        x, y = view.rect_of((at, at, at, at)).topLeft().toTuple()
        across = QLineF(frame.left(), y, frame.right(), y)
        painter.drawLine(across if axis else QLineF(x, frame.top(), x, frame.bottom()))
    if gesture.band:
        painter.fillRect(box := view.rect_of(gesture.band), _faded(theme.ACCENT, 35))
        _outline(painter, box, QColor(theme.ACCENT))
    if isinstance(gesture, Carry):
        for place in filter(None, map(places.get, gesture.names)):
            _paint_ghost(painter, view, view.rect_of(place.edges), QPointF(*gesture.by))
    if (slot := gesture.slot) and slot.parent in places:
        _outline(painter, box := view.rect_of(places[slot.parent].edges), QColor(theme.ACTIVE))
        _tag(painter, f"in {slot.parent}", box, "#1f6b47")
        if slot.line:
            line = view.rect_of(slot.line)
            painter.setPen(QPen(QColor(theme.ACTIVE), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(line.topLeft(), line.bottomRight())
        else:
            painter.fillRect(box, _faded(theme.ACTIVE, 40))


def _paint_ghost(painter: QPainter, view: "ScreenView", box: QRectF, by: QPointF) -> None:
    if picture := view.screen_file.picture:
        frame = view.picture_rect()
        ratio = picture.width() / frame.width()
        source = QRectF((box.topLeft() - frame.topLeft()) * ratio, box.size() * ratio)
        painter.fillRect(box, _faded(theme.CANVAS, 150))
        painter.setOpacity(0.6)
        painter.drawImage(box.translated(by * view.scale), picture, source)
        painter.setOpacity(1)


def _outline(
    painter: QPainter,
    box: QRectF,
    color: QColor,
    width: float = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    painter.setPen(QPen(color, width, style))
    painter.setBrush(_NO_BRUSH)
    painter.drawRect(box)


def _tag(painter: QPainter, text: str, box: QRectF, color: str) -> None:
    painter.setFont(theme.font(10))
    width = painter.fontMetrics().horizontalAdvance(text) + 10
    tag = QRectF(max(box.left(), 0), max(box.top() - 20, 0), width, 15)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(tag, 3, 3)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def _faded(color: str, alpha: int) -> QColor:
    made = QColor(color)
    made.setAlpha(alpha)
    return made
