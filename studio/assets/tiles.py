"""Draws an asset: its thumbnail, or until there is one its icon."""

import functools
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ...compiler.finding import stem_of
from .. import theme
from ..icons import icon
from .entries import Entry, Kind
from .library import Library

_PAD, _CAPTION = 5, 18
_CENTRE = Qt.AlignmentFlag.AlignCenter
_SHAPES = {"folder": "folder", "model": "asset", "image": "image", "other": "file"}
_SHAPES |= {"material": "material", "sound": "audio", "video": "video", "font": "font"}
_COLORS = {"folder": "#c9a45c", "model": "#6fb1f2", "image": "#e58fb7", "other": theme.FAINT}
_COLORS |= {"material": "#f2856d", "sound": "#6fd8c0", "video": "#c79bf2", "font": "#e3d26f"}
_STAGE = "#303845"  # the stock pipeline's sky


class Tiles(QStyledItemDelegate):
    """The grid's cells."""

    def __init__(self, library: Library, entries: Sequence[Entry], parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._entries = library, entries
        self.side = 96
        self.target: Path | None = None  # the folder that a drag is over

    def cell(self) -> QSize:
        """The room that each has."""
        return QSize(self.side + 2 * _PAD + 2, self.side + 2 * _PAD + _CAPTION)

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return self.cell() - QSize(2, 2)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        entry, cell, state = self._entries[index.row()], option.rect, option.state
        facts = self._library.facts.get(entry.path)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = state & QStyle.StateFlag.State_Selected
        is_marked = entry.path == self.target or state & QStyle.StateFlag.State_HasFocus
        if is_selected or is_marked or state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(QColor(theme.ACCENT) if is_marked else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.SELECTION if is_selected else theme.RAISED))
            painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        square = QRect(cell.x() + _PAD, cell.y() + _PAD, self.side, self.side)
        draw_asset(painter, square, self._library, entry.path, entry.kind)
        name, tag = entry.path.name, ""
        if entry.kind == "material":
            name, tag = stem_of(entry.path), "MAT"
        elif entry.is_file and self.side >= 64:
            name, tag = entry.path.stem, entry.path.suffix[1:6].upper()
        if tag and self.side >= 64:
            _draw_tag(painter, square, tag, _COLORS[entry.kind])
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.ERROR if facts and facts.fault else theme.TEXT))
        line = QRect(cell.x() + 2, square.bottom() + 2, cell.width() - 4, _CAPTION)
        fitted = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, line.width())
        painter.drawText(line, _CENTRE | Qt.TextFlag.TextSingleLine, fitted)
        painter.restore()


def draw_asset(
    painter: QPainter,
    room: QRect,
    library: Library,
    path: Path,
    kind: Kind,
    picture: QPixmap | None = None,
) -> None:
    """Its thumbnail, unless given a picture. It has a mark for a fault, or a missing file."""
    ratio, outline = painter.device().devicePixelRatioF(), QPainterPath()
    outline.addRoundedRect(QRectF(room), 4, 4)
    picture = picture or library.pixmap(path, room.size() * ratio)
    if kind != "folder":
        painter.fillPath(outline, QColor(_STAGE if picture and kind == "model" else theme.CANVAS))
    if picture:
        place = QRectF(0, 0, picture.width() / ratio, picture.height() / ratio)
        place.moveCenter(QRectF(room).center())
        painter.save()
        painter.setClipPath(outline)
        if picture.hasAlphaChannel():
            painter.fillRect(place.toRect(), _chequers())
        painter.drawPixmap(place.toRect(), picture)
        painter.restore()
    else:
        side = min(64, round(room.height() * (0.7 if kind == "folder" else 0.36)))
        place = QRect(0, 0, side, side)
        place.moveCenter(room.center())
        icon(_SHAPES[kind], _COLORS[kind] if kind == "folder" else theme.FAINT).paint(
            painter, place
        )
    if (facts := library.facts.get(path)) and (facts.fault or facts.lacks):
        disc = QRect(room.right() - 19, room.y() + 4, 16, 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ERROR if facts.fault else theme.WARNING))
        painter.drawEllipse(disc)
        painter.setFont(theme.font(12, bold=True))
        painter.setPen(QColor(theme.SEAM))
        painter.drawText(disc, _CENTRE, "!")


def _draw_tag(painter: QPainter, square: QRect, text: str, color: str) -> None:
    painter.setFont(theme.font(9, bold=True))
    width = painter.fontMetrics().horizontalAdvance(text) + 8
    tag = QRect(square.x() + 3, square.bottom() - 15, width, 13)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(17, 18, 22, 200))
    painter.drawRoundedRect(tag, 3, 3)
    painter.setPen(QColor(theme.DIM if color == theme.FAINT else color))
    painter.drawText(tag, _CENTRE, text)


@functools.cache
def _chequers() -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor(theme.RAISED))
    for at in (0, 1):
        tile.setPixelColor(at, at, QColor(theme.HOVER))
    return QBrush(tile.scaled(16, 16))
