"""A state on the canvas."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from ....graphs.diagnostics import Location
from ... import theme
from ...diagram.model import Box, Socket
from ...editors.statechart.geometry import Point, Rect
from ...editors.statechart.model import TRANSITIONS, Row, State
from ...editors.statechart.nesting import ROW, TITLE, row_top
from ...plain_text import tooltip
from ..lettering import LEFT, MIDDLE, draw_text, text_width
from ..node_item import GLOW, READABLE, BoxItem, fault_color
from ..port_item import SocketItem
from .arrow_item import ArrowItem, LabelItem
from .ornaments import TRAY, Tray, paint_badge, paint_icon
from .wording import draw_words, width_of

PADDING, RADIUS, RIM = 12, 10, 6
_ICON, _BADGE = 24, 16
_LEAF, _LEAF_EDGE, _PARENT_EDGE, _RULE = "#3a3460", "#8879d6", "#655a9e", "#30ffffff"
_DEPTHS = "#21222c", "#292a38"
_LIT_LEAF, _LIT_DEPTHS = "#24513f", ("#1e2a28", "#22322e")


def own_size(box: Box) -> Point:
    """The size of a state with no children, or else of its header."""
    state = _state_of(box)
    title = min(260, text_width(box.name, 12, bold=True)) + _ICON * _has_icon(state) + 12
    title += min(120, text_width(state.note, 10)) + 8 if state.note else 0
    rows = (width_of(row.words) + _BADGE * bool(row.arrow) + 6 for row in state.rows)
    width = math.ceil((max([title, *rows]) + 2 * PADDING) / 20) * 20
    height = TITLE + (ROW * len(state.rows) + 8 if state.rows else 0)
    if state.children:
        return width, height
    return max(100, width), max(40 if state.shape == "history" else 48, height)


def _state_of(box: Box) -> State:
    assert box.state
    return box.state


def _has_icon(state: State) -> bool:
    return state.shape != "state"


class StateItem(BoxItem):
    """A parent is held by its header, so that what is inside it can be selected."""

    depth = 0
    is_target = False  # of a drag
    head_count = ""  # of a crowd's agents that are in it
    chosen_path: Location | None = None  # of its selected transition
    _tray: Tray | None = None
    _label_ends: Mapping[Location, Rect] = {}

    def show_box(self, box: Box) -> None:
        self.box, self.state, self.own_size = box, _state_of(box), own_size(box)
        self._rows = []
        # A parent's picture could be as large as the chart.
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        for end in self.sockets.keys() - {socket.end for socket in box.sockets}:
            self.scene().removeItem(self.sockets.pop(end))
        for socket in box.sockets:
            if item := self.sockets.get(socket.end):
                item.show_socket(socket)
            else:
                self.sockets[socket.end] = SocketItem(self, socket)
        self.setToolTip(tooltip(*(fault.message for fault in box.faults), box.doc))
        self._resize(self.own_size)

    def show_rect(self, rect: Rect, depth: int) -> None:
        """Takes its place among the other states."""
        self.setPos(*rect.corner)
        if (rect.size, depth) != (self.size, self.depth):
            self.depth = depth
            self._resize(rect.size)

    def show_labels(self, labels: Mapping[Location, Rect]) -> None:
        """Puts each transition's sockets at its label, which is given in the scene."""
        labels = {path: rect.shifted(-self.x(), -self.y()) for path, rect in labels.items()}
        if labels != self._label_ends:
            self._label_ends = labels
            self._place_sockets()

    def place_tray(self) -> None:
        """Moves its spare sockets, if they show, clear of what is round it now."""
        if self.isSelected():
            self._place_sockets()

    def choose(self, path: Location | None) -> None:
        """Marks which of its arrows is selected."""
        self.chosen_path = path
        self._place_sockets()
        self.update()

    def set_target(self, is_target: bool) -> None:
        """Marks it as where a drag would end."""
        self.is_target = is_target
        self.update()

    def show_head_count(self, text: str) -> None:
        """Writes it on its top edge. Empty text takes it away."""
        if text != self.head_count:
            self.head_count = text
            self.update()

    def set_detail(self, has_detail: bool) -> None:
        self._has_detail = has_detail
        self._place_sockets()

    def row_at(self, point: QPointF) -> Row | None:
        """The row that a point of the scene is in."""
        local = self.mapFromScene(point)
        rows = enumerate(self.state.rows)
        return next((row for index, row in rows if self._row_rect(index).contains(local)), None)

    def row_of(self, path: Location) -> QRectF:
        """Where a row is in the scene."""
        return self.mapRectToScene(self._row_rect([r.path for r in self.state.rows].index(path)))

    def is_border(self, point: QPointF, reach: float) -> bool:
        """Whether a point of the scene is near its edge."""
        return not self._body().adjusted(reach, reach, -reach, -reach).contains(point - self.pos())

    def _resize(self, size: Point) -> None:
        self.prepareGeometryChange()
        self._width, self._height = size
        self._bounds = self._body().adjusted(-GLOW, -GLOW, GLOW, GLOW)
        self.setZValue(-2.9 + self.depth / 100 if self.state.children else 1)
        self._place_sockets()
        self.update()

    def _place_sockets(self) -> None:
        rows = {row.path: self._row_rect(i).center().y() for i, row in enumerate(self.state.rows)}
        is_alone = self.isSelected() and self.chosen_path is None
        spare = [end for end, item in self.sockets.items() if _is_spare_hook(item.socket)]
        tray = self._tray_end(len(spare)) if is_alone and spare else (0, 0)
        fed = [e for e, s in self.sockets.items() if not (e.is_output or s.socket.is_spare)]
        used = []
        for end, item in self.sockets.items():
            is_in_transition = end.path[:1] == (TRANSITIONS,)
            path = end.path[:-1] if is_in_transition else end.path[:1]
            x, y = self._width * end.is_output, rows.get(path, TITLE / 2)
            if end in spare:
                x, y = tray[0] - TRAY * (len(spare) - 1 - spare.index(end)) - 12, tray[1]
            elif is_in_transition and (label := self._label_ends.get(path)):
                x, y = label.right + 4 if end.is_output else label.left - 4, label.centre[1]
            if is_in_transition and end in fed:
                own = [each for each in fed if each.path[:-1] == path]
                y += (own.index(end) - (len(own) - 1) / 2) * 10
            is_wanted = path == self.chosen_path and end.is_output if is_in_transition else is_alone
            item.setPos(x, y)
            used += [(x, y)] if path in rows and not item.socket.is_spare else []
            item.setVisible(
                self._has_detail
                and not item.socket.is_setting
                and (is_wanted or not item.socket.is_spare)
            )
        self.row_sockets: tuple[Point, ...] = tuple(used)
        shown = [self.sockets[end] for end in spare if self.sockets[end].isVisible()]
        if shown or self._tray:
            self._tray = self._tray or Tray(self)
            self._tray.show_sockets(shown)

    def _tray_end(self, count: int) -> Point:
        """The middle of the right end of the spare sockets' bar, where that hides least."""
        width = TRAY * count
        ends = self._width, width, self._width + width - 30, 30
        rows = -16, self._height + 16
        spots = [(x, y) for x in ends for y in rows]
        spots += [(x, TITLE / 2) for x in (self._width + width + 12, -12)]

        def hidden(spot: Point) -> int:
            rect = self.mapRectToScene(QRectF(spot[0] - width, spot[1] - 10, width, 20))
            items = self.scene().items(rect) if self.scene() else []
            solid = (isinstance(each, BoxItem | LabelItem) and each is not self for each in items)
            arrows = [each for each in items if isinstance(each, ArrowItem)]
            return 10 * (sum(solid) + sum(a.has_head_in(rect) for a in arrows)) + len(arrows)

        counts = {}
        for spot in spots:
            counts[spot] = hidden(spot)
            if not counts[spot]:
                break
        return min(counts, key=counts.__getitem__)

    def _row_rect(self, index: int) -> QRectF:
        return QRectF(PADDING, row_top(index), self._width - 2 * PADDING, ROW)

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self._body().adjusted(-RIM / 2, -RIM / 2, RIM / 2, RIM / 2))
        if self.state.children:
            path.addRect(self._body().adjusted(RIM, self.own_size[1], -RIM, -RIM))
        return path

    def itemChange(self, change: QGraphicsItem.GraphicsItemChange, value: Any) -> Any:
        if change == QGraphicsItem.GraphicsItemChange.ItemSelectedHasChanged:
            if not self.state.children:
                self.setZValue(2 if value else 1)
            self._place_sockets()
            for wire in self.wires():
                wire.update()
        return value

    def paint(self, painter: QPainter, option: Any, widget: Any = None) -> None:
        zoom = option.levelOfDetailFromTransform(painter.worldTransform())
        self._paint_outline(painter, zoom)
        if zoom > READABLE:
            self._paint_title(painter)
            self._paint_rows(painter)
            self._paint_head_count(painter)
        elif zoom > 0.15:
            height = TITLE if self.state.children else self._height
            rect = QRectF(8, 0, self._width - 16, height)
            pixels = int(max(14, min(26, 24 * rect.width() / text_width(self.box.name, 24))))
            side = LEFT if self.state.children else MIDDLE
            draw_text(painter, rect, self.box.name, "white", side, pixels)

    def mark(self) -> str | None:
        return fault_color(self.state.faults)

    def _edge(self) -> str | None:
        if self.is_target:
            return theme.ACCENT
        if self.isSelected() and self.chosen_path is None:
            return "white"
        return self.mark() or (theme.ACTIVE if self.is_active else None)

    def _paint_outline(self, painter: QPainter, zoom: float) -> None:
        state, body = self.state, self._body()
        radius = min(20, self._height / 2) if state.shape == "history" else RADIUS
        if self.is_active and not state.children:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for width in (12, 8, 4):
                painter.setPen(QPen(QColor(f"#1c{theme.ACTIVE[1:]}"), width))
                painter.drawRoundedRect(body, radius, radius)
        edge = self._edge()
        pen = QPen(QColor(edge or (_PARENT_EDGE if state.children else _LEAF_EDGE)))
        pen.setWidthF(min(8, max(1.8 if edge else 1.2, 1 / zoom)))
        if state.is_region:
            pen.setDashPattern([5, 4])
        painter.setPen(pen)
        if state.children:
            painter.setBrush(QColor((_LIT_DEPTHS if self.is_active else _DEPTHS)[self.depth % 2]))
        else:
            painter.setBrush(QColor(_LIT_LEAF if self.is_active else _LEAF))
        painter.drawRoundedRect(body, radius, radius)
        if state.shape == "final" and not state.children:
            painter.drawRoundedRect(body.adjusted(3.5, 3.5, -3.5, -3.5), radius - 3, radius - 3)

    def _paint_title(self, painter: QPainter) -> None:
        state = self.state
        is_bare = not (state.rows or state.children)
        rect = QRectF(PADDING, 0, self._width - 2 * PADDING, self._height if is_bare else TITLE)
        name = min(260, text_width(self.box.name, 12, bold=True))
        note = min(120, text_width(state.note, 10)) + 8 if state.note else 0
        if is_bare:
            rect.setLeft((self._width - name - note - _ICON * _has_icon(state)) / 2)
        if _has_icon(state):
            paint_icon(painter, QPointF(rect.left() + 9, rect.center().y()), state)
            rect.setLeft(rect.left() + _ICON)
        draw_text(painter, rect, self.box.name, "white", pixels=12, bold=True)
        if note:
            draw_text(painter, rect.adjusted(name + 8, 1, 0, 0), state.note, theme.DIM, pixels=10)
        if mark := self.mark():
            paint_badge(painter, QPointF(self._width - 4, 4), "!", mark, theme.SEAM)

    def _paint_head_count(self, painter: QPainter) -> None:
        if self.head_count:
            width = text_width(self.head_count, 10, bold=True) + 12
            pill = QRectF(self._width - width - 14, -6, width, 14)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.ACTIVE if self.is_active else theme.FAINT))
            painter.drawRoundedRect(pill, 7, 7)
            draw_text(painter, pill, self.head_count, theme.SEAM, MIDDLE, 10, bold=True)

    def _paint_rows(self, painter: QPainter) -> None:
        state = self.state
        painter.setPen(QPen(QColor(_RULE), 1))
        rules = [TITLE] if state.rows else []
        rules += [self.own_size[1]] if state.children else []
        for y in set(rules):
            painter.drawLine(QLineF(1, y, self._width - 1, y))
        for index, row in enumerate(state.rows):
            rect = self._row_rect(index)
            if arrow := row.arrow:
                if row.path == self.chosen_path:
                    painter.fillRect(rect.adjusted(-6, 0, 6, 0), QColor(theme.SELECTION))
                mark, centre = fault_color(arrow.faults), QPointF(PADDING + 5, rect.center().y())
                if mark or arrow.priority:
                    paint_badge(painter, centre, "!" if mark else str(arrow.priority), mark)
                    rect.setLeft(rect.left() + _BADGE)
            draw_words(painter, rect, row.words)


def _is_spare_hook(socket: Socket) -> bool:
    return socket.is_spare and socket.end.path[0] != TRANSITIONS
