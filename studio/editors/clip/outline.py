"""The names of the rows, with a switch to bypass each and a button to key it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ... import theme
from ...icons import icon
from ...plain_text import tooltip
from .board import ROW_HEIGHT, Board
from .looks import CHOSEN, draw_key, draw_text, parts_of
from .revisions import index_at
from .rows import Row

_INDENT, _BUTTON, _CHIP = 12, 20, 14
_ICONS = {"track.marks": "flag", "track.cuts": "camera", "track.camera": "camera"}
_ICONS |= {"track.position": "move", "track.rotation": "rotate", "track.scale": "scale"}
_ICONS |= {"track.light": "bulb", "track.visible": "eye", "track.model": "asset"}
_ICONS |= {"track.texture": "asset"}
_ICONS |= {"track.morph": "settings"}


class Outline(QWidget):
    """Beside the curves, each track also has a switch for each of its components."""

    key_requested = Signal(object)  # some tracks' names: key them at the playhead, or unkey them
    menu_requested = Signal(QPoint)
    scrolled = Signal(float)

    def __init__(self, board: Board) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self._board, self._clip = board, board.clip
        self._anchor: Row | None = None
        board.changed.connect(self.update)
        self._clip.seeked.connect(self._follow_playhead)
        self._clip.switched.connect(self.update)

    def faults_of(self, row: Row) -> list[str]:
        """What the reader and the compiler have found in its tracks."""
        tracks = [self._clip.written.tracks[name] for name in row.tracks]
        found = [message for track in tracks for _, message in track.faults]
        found += [message for name in row.tracks for message in self._clip.faults.get(name, ())]
        return list(dict.fromkeys(found))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, row = event.position(), self._board.row_at(event.position().y())
        if event.button() == Qt.MouseButton.RightButton:
            if row and not set(row.tracks) <= set(self._clip.tracks):
                self._choose(row, Qt.KeyboardModifier.NoModifier)
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif row is None:
            self._clip.select({}, [])
        elif event.button() == Qt.MouseButton.LeftButton and not self._press_button(row, at):
            self._choose(row, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self._board.row_at(event.position().y())
        if row and not self._press_button(row, event.position()):
            self._clip.select(self._board.keys_between(row.tracks, 0, float("inf")), row.tracks)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scrolled.emit(event.angleDelta().y() / 2)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self._board.row_at(event.y())):
            lines = [row.title, *self.faults_of(row)[:4]]
            if (button := (self.width() - event.x()) // _BUTTON) < 2:
                lines = [("Add or remove a key at the playhead", "Bypass (M)")[button]]
            QToolTip.showText(event.globalPos(), tooltip(*lines), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.PANEL))
            chosen = set(self._clip.tracks)
            for top, row in self._board.rows_between(0, self.height()):
                if chosen.issuperset(row.tracks):
                    painter.fillRect(0, top, self.width(), ROW_HEIGHT - 1, QColor(theme.SELECTION))
                elif row.is_group:
                    painter.fillRect(0, top, self.width(), ROW_HEIGHT - 1, QColor(theme.RAISED))
                self._draw_row(painter, top, row)

    def _follow_playhead(self) -> None:
        if not self._clip.is_playing:
            self.update()

    def _chips(self, row: Row) -> list[tuple[int, str, str]]:
        """The left edge, the name and the colour of each component's switch."""
        if row.is_group or not self._board.shows_curves:
            return []
        parts = parts_of(self._clip.reading.tracks[row.tracks[0]])
        left = self.width() - 2 * _BUTTON - _CHIP * len(parts)
        return [(left + _CHIP * index, *each) for index, each in enumerate(parts)]

    def _press_button(self, row: Row, at: QPointF) -> bool:
        board, button = self._board, (self.width() - at.x()) // _BUTTON
        parts = [n for n, (x, *_) in enumerate(self._chips(row)) if x <= at.x() < x + _CHIP]
        if button == 0:
            self.key_requested.emit(row.tracks)
        elif button == 1:
            self._clip.toggle_bypass(row.tracks)
        elif parts:
            board.hidden ^= {(row.tracks[0], parts[0])}
            board.changed.emit()
        elif row.place and at.x() < _INDENT * row.depth + _BUTTON:
            board.folded ^= {row.place}
            board.list_rows()
        else:
            return False
        return True

    def _choose(self, row: Row, modifiers: Qt.KeyboardModifier) -> None:
        rows, chosen, names = self._board.rows, self._clip.tracks, list(row.tracks)
        if modifiers & Qt.KeyboardModifier.ShiftModifier and self._anchor in rows:
            first, last = sorted(rows.index(each) for each in (self._anchor, row) if each)
            inner = [each for each in rows[first + 1 : last] if self._is_leaf(each)]
            names = [name for each in (rows[first], *inner, rows[last]) for name in each.tracks]
        else:
            self._anchor = row
            if modifiers & Qt.KeyboardModifier.ControlModifier:
                is_in = set(names) <= set(chosen)
                names = [n for n in chosen if n not in names] if is_in else [*chosen, *names]
        self._clip.select({}, dict.fromkeys(names))
        if row.address:
            self._clip.picked.emit(row.address)

    def _is_leaf(self, row: Row) -> bool:
        return not row.is_group or row.place in self._board.folded

    def _draw_row(self, painter: QPainter, top: int, row: Row) -> None:
        tracks = [self._clip.reading.tracks[name] for name in row.tracks]
        is_off, x = all(each.node.bypass for each in tracks), 4 + _INDENT * row.depth
        is_faulty = self._is_leaf(row) and bool(self.faults_of(row))
        if row.place:
            shape = "next" if row.place in self._board.folded else "down"
            icon(shape, theme.DIM).paint(painter, QRect(x + 2, top + 6, 10, 10))
        elif not row.is_group:
            shape = _ICONS.get(row.address.type, "material") if row.address else "close"
            color = theme.ERROR if is_faulty else theme.DIM
            icon(shape, color).paint(painter, QRect(x, top + 4, 14, 14))
        x += 4 if row.place == () else 19
        chips = self._chips(row)
        right = chips[0][0] if chips else self.width() - 2 * _BUTTON
        painter.setFont(theme.font(12, bold=row.is_group and row.depth == 0))
        color = theme.ERROR if is_faulty else theme.FAINT if is_off else theme.TEXT
        draw_text(painter, QRectF(x, top, right - x, ROW_HEIGHT - 1), row.title, color)
        painter.setFont(theme.font(10, bold=True))
        for part, (left, name, color) in enumerate(chips):
            color = theme.FAINT if (row.tracks[0], part) in self._board.hidden else color
            draw_text(painter, QRectF(left + 2, top, _CHIP, ROW_HEIGHT), name.upper() or "●", color)
        eye = icon("hidden", theme.WARNING) if is_off else icon("eye", theme.FAINT)
        eye.paint(painter, QRect(self.width() - 2 * _BUTTON + 3, top + 4, 14, 14))
        is_keyed = any(index_at(each, self._clip.time) is not None for each in tracks)
        color = CHOSEN if is_keyed and not self._clip.is_playing else theme.FAINT
        draw_key(painter, self.width() - _BUTTON / 2 - 1, top + ROW_HEIGHT / 2, "linear", color)
