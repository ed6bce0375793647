"""The dope sheet: a row of keys for each track, and for each group those of its tracks."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter

from ... import theme
from .area import REACH, Drag, KeyArea, Modifiers, Reviser
from .axis import Axis
from .board import ROW_HEIGHT
from .lanes import Lane
from .looks import CHOSEN, faded
from .revisions import SAME_TIME, Revision, Selection, retimed, span_of

_GRIP = 13  # pixels from the selection's first and last keys to its grips


class Sheet(KeyArea):
    """Keys at several times have a grip at each end, which scales them about the other."""

    key_requested = Signal(object, float)  # some tracks' names, and a time
    scrolled = Signal(float)

    def everything(self) -> Selection:
        return self.board.keys_between(self.board.listed_tracks(), 0, np.inf)

    def _select(self, selection: Selection) -> None:
        self.clip.select(selection, [name for name, each in selection.items() if each])

    def _upright(self) -> Axis:
        return Axis(self.board.scroll, 1, 1, 1)

    def _pan_down(self, pixels: float) -> None:
        self.scrolled.emit(pixels)

    def _keys_at(self, at: QPointF, modifiers: Modifiers) -> Selection:
        row = self.board.row_at(at.y())
        if row is None or not len(times := self.board.all_times(row.tracks)):
            return {}
        gaps = np.abs(self.board.axis.pixel(times) - at.x())
        time = float(times[gaps.argmin()])
        return self.board.keys_between(row.tracks, time, time) if gaps.min() <= REACH else {}

    def _keys_in(self, box: QRectF, modifiers: Modifiers) -> Selection:
        board, reach = self.board, ROW_HEIGHT / 2 - REACH
        rows = board.rows_between(box.top() + reach, box.bottom() - reach)
        # A band that starts on a group's row, and takes some of its tracks, means only those.
        rows = [
            row
            for (_, row), (_, after) in zip(rows, [*rows[1:], (0, None)], strict=False)
            if not (row.place and after and after.depth > row.depth)
        ]
        names = dict.fromkeys(name for row in rows for name in row.tracks)
        return board.keys_between(names, *map(board.axis.value, (box.left(), box.right())))

    def _mover(self, grabbed: float) -> Reviser:
        shift = self._shifter(grabbed)
        return lambda by, modifiers: shift(by.x(), modifiers)

    def _add_key(self, at: QPointF, modifiers: Modifiers) -> None:
        if row := self.board.row_at(at.y()):
            time = self.board.placed(self.board.axis.value(at.x()), modifiers)
            self.key_requested.emit(row.tracks, time)

    def _handle_at(self, at: QPointF) -> Drag | None:
        box = self._bounds()
        if box is None or not box.top() <= at.y() <= box.bottom():
            return None
        board, clip, selection = self.board, self.clip.written, self.clip.selection
        first, last = span_of(clip, selection) or (0, 0)
        is_left, is_right = (abs(at.x() - x) <= 4 for x in (box.left(), box.right()))
        if not (is_left or is_right):
            return None
        pivot, end = (last, first) if is_left else (first, last)

        def scale(by: QPointF, modifiers: Modifiers) -> Revision:
            wanted = board.placed(end + by.x() / board.axis.scale, modifiers)
            factor = max((wanted - pivot) / (end - pivot), min(1 / clip.fps / (last - first), 1))
            return retimed(clip, selection, 0, factor, pivot, snaps=board.is_snapping(modifiers))

        return Drag(at, "Scale Keys", scale)

    def _bounds(self) -> QRectF | None:
        """Round the selected keys, if they are at several times."""
        board, selection = self.board, self.clip.selection
        span = span_of(self.clip.reading, selection)
        if not span or span[1] - span[0] < SAME_TIME:
            return None
        indices = [
            index
            for index, row in enumerate(board.rows)
            if (not row.is_group or row.place in board.folded)
            and not selection.keys().isdisjoint(row.tracks)
        ]
        if not indices:
            return None
        left, right = (min(max(board.axis.pixel(each), -99), self.width() + 99) for each in span)
        top, bottom = (each * ROW_HEIGHT - board.scroll for each in (indices[0], indices[-1] + 1))
        return QRectF(QPointF(left - _GRIP, top), QPointF(right + _GRIP, bottom))

    def _draw(self, painter: QPainter) -> None:
        rows, chosen = self.board.rows_between(0, self.height()), set(self.clip.tracks)
        for top, row in rows:
            if row.is_group:
                painter.fillRect(0, top, self.width(), ROW_HEIGHT, QColor(theme.PANEL))
            elif row.tracks[0] in chosen:
                painter.fillRect(0, top, self.width(), ROW_HEIGHT, faded(theme.SELECTION, 70))
            painter.fillRect(0, top + ROW_HEIGHT - 1, self.width(), 1, faded(theme.SEAM, 140))
        self._draw_times(painter)
        if box := self._bounds():
            painter.fillRect(box, faded(CHOSEN, 16))
            for x in (box.left(), box.right()):
                grip = QRectF(x - 1.5, box.top() + 3, 3, box.height() - 7)
                painter.fillRect(grip, faded(CHOSEN, 190))
        for top, row in rows:
            Lane(self.board, painter, top, self.width()).draw(row)
        if not self.board.rows:
            painter.setPen(QColor(theme.DIM))
            hint = "No track matches." if self.board.query else "Add a track, to start."
            painter.drawText(24, 28, hint)
