"""Draws the square and the islands on it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QTransform

from ....runtime.assets.geometry import Numbers
from ....runtime.assets.transforms import Doubles
from ... import theme
from .sheet import Mask, Sheet
from .survey import Texture

_CHECKS = 16  # along a side
_WIRE_ROOM = 6.0  # square pixels for each edge, below which edges would only be a haze


def _faded(color: str, alpha: int) -> QColor:
    faded = QColor(color)
    faded.setAlpha(alpha)
    return faded


# By 1 for an island, 2 for an overlap, and 3 more under the selection.
_FILLS = [(theme.TEXT, 0), (theme.TEXT, 45), (theme.ERROR, 170)]
_FILLS += [(theme.ACCENT, 0), (theme.ACCENT, 110), (theme.ERROR, 200)]


def backdrop(texture: Texture | None) -> QBrush:
    """A texture or else a checker, as a brush in UV."""
    if texture is None:
        image = QImage(2, 2, QImage.Format.Format_RGB32)
        for x, y in np.ndindex(2, 2):
            image.setPixelColor(x, y, QColor((theme.PANEL, theme.RAISED)[(x + y) % 2]))
        to_uv = QTransform.fromScale(1 / _CHECKS, 1 / _CHECKS)
    else:
        height, width, _ = texture.pixels.shape
        dimmed = (texture.pixels * 0.7).astype(np.uint8)  # so that white edges show on any
        dimmed[..., 3] = 255
        image = QImage(dimmed.tobytes(), width, height, QImage.Format.Format_RGBX8888).copy()
        laid = QTransform(*map(float, texture.transform.T.ravel())).inverted()[0]
        to_uv = QTransform.fromScale(1 / width, 1 / height) * laid
    brush = QBrush(image)
    brush.setTransform(to_uv)
    return brush


def paint_square(painter: QPainter, square: QRectF, brush: QBrush) -> None:
    """The unit square, at its place in the view."""
    placed, side = QBrush(brush), square.width()
    placed.setTransform(brush.transform() * QTransform(side, 0, 0, side, square.x(), square.y()))
    painter.fillRect(square.intersected(QRectF(painter.window())), placed)
    painter.setPen(QPen(QColor(theme.FAINT), 0))
    painter.drawRect(square)


def paint_islands(
    painter: QPainter, sheet: Sheet, pixels: Doubles, chosen: Mask, outside: Mask, most_wires: float
) -> None:
    """`pixels` has each point's place in the view. Past `most_wires` in sight, none is drawn."""
    view, owners = painter.window(), sheet.border_owners
    found = sheet.crossings(pixels, view.width(), view.height())
    looks = found.counts().clip(0, 2).astype(np.uint8)
    covered = np.count_nonzero(looks)
    if chosen.any():
        looks += (found.counts(chosen[owners]) > 0) * np.uint8(3)
    data = looks.tobytes()
    fill = QImage(data, view.width(), view.height(), view.width(), QImage.Format.Format_Indexed8)
    fill.setColorTable([_faded(*each).rgba() for each in _FILLS])
    painter.drawImage(0, 0, fill)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    sides = _sides(pixels, view)
    wires = _in_sight(sheet.wires, sides)
    if len(wires) <= min(most_wires, covered / _WIRE_ROOM):
        _draw(painter, pixels, wires, _faded(theme.TEXT, 70))
    for mask, color in (
        (~chosen & ~outside, theme.TEXT),
        (chosen & ~outside, theme.ACCENT),
        (outside, theme.WARNING),
    ):
        _draw(painter, pixels, _in_sight(sheet.borders[mask[owners]], sides), QColor(color))


def _sides(pixels: Doubles, view: QRect) -> Any:
    """For each point, a bit for each side of the view that it is beyond."""
    x, y = pixels.T
    return (x < 0) + 2 * (y < 0) + 4 * (x > view.width()) + 8 * (y > view.height())


def _in_sight(edges: Numbers, sides: Any) -> Numbers:
    return edges[sides[edges[:, 0]] & sides[edges[:, 1]] == 0]


def _draw(painter: QPainter, pixels: Doubles, edges: Numbers, color: QColor) -> None:
    from pyqtgraph import arrayToQPath

    if len(edges):
        painter.setPen(QPen(color, 0))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(arrayToQPath(*pixels[edges.ravel()].T, connect="pairs"))
