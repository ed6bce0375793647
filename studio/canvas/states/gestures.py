"""What the mouse does to states and arrows."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from ... import theme
from ...editors.statechart.geometry import Rect, snapped
from ...editors.statechart.model import CHART
from ..gestures import Gesture, Moving
from ..wire_paths import arrowhead, straight
from .arrow_item import ArrowItem, LabelItem
from .state_item import RIM, StateItem

if TYPE_CHECKING:
    from ..canvas import Canvas

_STRETCH = 50  # how far past its parent's border a state can be dragged, and stay inside
_LEAST_ARROW = 30  # pixels: a shorter drag into space makes nothing
_HEAD = 26  # pixels from its tip, within which an arrow is held by its head
_SHIFT = Qt.KeyboardModifier.ShiftModifier


def is_at_border(canvas: "Canvas", item: StateItem, at: QPoint) -> bool:
    """Whether a drag from a point of the view would draw an arrow."""
    return item.is_border(canvas.mapToScene(at), min(RIM / canvas.zoom, 1.5 * RIM))


def grab_state(canvas: "Canvas", at: QPoint, item: StateItem) -> Gesture:
    """What a press on a state starts."""
    name, row = item.box.name, item.row_at(canvas.mapToScene(at))

    def click() -> None:
        canvas.select([name], arrow=row.arrow.id if row and row.arrow else None)

    return (Linking if is_at_border(canvas, item, at) else Carrying)(canvas, at, click, name)


def grab_arrow(canvas: "Canvas", at: QPoint, item: ArrowItem | LabelItem) -> Gesture:
    """What a press on an arrow starts. Only its head can be dragged."""
    arrow = item.owner if isinstance(item, LabelItem) else item
    canvas.select_arrow(arrow.arrow.id)
    if arrow is item and (target := arrow.head_at(canvas.mapToScene(at), _HEAD / canvas.zoom)):
        return Linking(canvas, at, lambda: None, arrow.arrow.source, (arrow, target))
    return Gesture(canvas, at)


class Carrying(Moving):
    """Moves states. They go into whichever state is under the mouse, unless Shift is held."""

    def __init__(
        self, canvas: "Canvas", pressed: QPoint, click: Callable[[], object], name: str
    ) -> None:
        super().__init__(canvas, pressed, click)
        view = self._view = canvas.mirror.chart
        self._before, self._former = dict(view.rects), view.chart.states[name].parent
        while self._former in self._starts:
            self._former = view.chart.states[self._former].parent
        self._carried = [each for each in view.chart.children(self._former) if each in self._starts]
        self._home = self._former

    def offset(self, at: QPoint) -> QPointF:
        by = super().offset(at)
        return QPointF(snapped(by.x()), snapped(by.y()))  # which keeps level arrows straight

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        self._aim(self._former if modifiers & _SHIFT else self._home_at(at))
        self.canvas.mirror.place(self._places(at))

    def put_back(self) -> None:
        home = self._home
        self._aim(self._former)
        self._home = home
        super().put_back()

    def drop(self, at: QPoint) -> None:
        if not self.offset(at).isNull():
            carried = self._carried if self._home != self._former else []
            self.canvas.carried.emit(self._places(at), carried, self._home)

    def _aim(self, home: str) -> None:
        for name in {self._home, home} - {CHART}:
            self._view.state(name).set_target(name == home != self._former)
        self._home = home
        self._view.held = {
            name: self._before[name] for name in self._carried if home != self._former
        }

    def _home_at(self, at: QPoint) -> str:
        chart, rects, point = self._view.chart, self._before, self.canvas.mapToScene(at)
        spot = Rect.at((point.x(), point.y()))
        homes = [n for n in chart.states if n not in self._starts and chart.can_hold(n)]
        under = [name for name in homes if rects[name].holds(spot)]
        home = min(under, key=lambda name: rects[name].size, default=CHART)
        outer = chart.lineage(self._former)
        near = [name for name in outer if rects[name].grown(_STRETCH).holds(spot)]
        return near[-1] if near and home in (CHART, *near) else home


class Linking(Gesture):
    """Draws an arrow from a state's border, or moves the head of one."""

    def __init__(
        self,
        canvas: "Canvas",
        pressed: QPoint,
        click: Callable[[], object],
        source: str,
        lifted: tuple[ArrowItem, str] | None = None,
    ) -> None:
        super().__init__(canvas, pressed, click)
        self._source, self._lifted = source, lifted
        self._start = QPointF(*lifted[0].course.lines[0][0]) if lifted else self._origin
        self._over: StateItem | None = None
        self._is_fork = False

    def drag(self, at: QPoint, modifiers: Qt.KeyboardModifier) -> None:
        canvas, end = self.canvas, self.canvas.mapToScene(at)
        self._light(False)
        item = canvas.box_at(at)
        self._over = item if isinstance(item, StateItem) else None
        self._is_fork = bool(modifiers & _SHIFT)
        self._light(True)
        if self._lifted:
            self._lifted[0].setOpacity(1 if self._is_fork else 0.25)
        path = straight(self._start, end)
        path.addPath(arrowhead([(self._start.x(), self._start.y()), (end.x(), end.y())]))
        canvas.loose_wire.setPen(QPen(QColor(theme.ACCENT), 2))
        canvas.loose_wire.setPath(path)

    def put_back(self) -> None:
        self._light(False)
        if self._lifted:
            self._lifted[0].setOpacity(1)
        self.canvas.loose_wire.setPath(QPainterPath())

    def drop(self, at: QPoint) -> None:
        canvas, point = self.canvas, self.canvas.mapToScene(at)
        target = self._over.box.name if self._over else (point.x(), point.y())
        is_short = QLineF(self.pressed, at).length() < _LEAST_ARROW / (2 if self._over else 1)
        if is_short or not canvas.rect().contains(at) or (canvas.box_at(at) and not self._over):
            self.click()
        elif self._lifted:
            item, former = self._lifted
            canvas.retargeted.emit(item.arrow, None if self._is_fork else former, target)
        else:
            canvas.linked.emit(self._source, target)

    def _light(self, is_lit: bool) -> None:
        if self._over:
            self._over.set_target(is_lit)
