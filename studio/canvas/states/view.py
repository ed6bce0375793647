"""Keeps the nesting, the arrows and the wires at states in step with the boxes."""

import math
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGraphicsScene

from ....graphs.diagnostics import Location
from ...diagram.model import End
from ...editors.statechart.geometry import Point, Rect, as_array, within
from ...editors.statechart.model import CHART, TRANSITIONS, ArrowId, Chart
from ...editors.statechart.nesting import Measures, nest
from ...editors.statechart.obstacles import obstacles_of
from ...editors.statechart.routing import Request, Router, requests_of
from ..port_item import SocketItem
from ..wire_item import WireItem
from .arrow_item import ArrowItem
from .state_item import StateItem

if TYPE_CHECKING:
    from ..mirror import Mirror

MOST_AFRESH = 80  # lines; a larger chart keeps those that an edit doesn't disturb
_EFFORT_IN_A_DRAG = 20
_LONGEST_CURVE = 300


class ChartView:
    """The part of a mirror that only a graph with states needs."""

    def __init__(self, scene: QGraphicsScene, mirror: "Mirror") -> None:
        self._scene, self._mirror = scene, mirror
        self.chart = Chart()
        self.arrows: dict[ArrowId, ArrowItem] = {}
        self.rects: dict[str, Rect] = {}
        self.held: Mapping[str, Rect] = {}  # states on their way out, as their parents see them
        self.chosen: ArrowId | None = None
        self._router: Router | None = None
        self._settled: tuple[object, Router | None] = None, None
        self._tucks_wires = False

    def state(self, name: str) -> StateItem:
        """The item of a state."""
        item = self._mirror.boxes[name]
        assert isinstance(item, StateItem)
        return item

    def show(self, chart: Chart) -> None:
        """Adds and removes arrows. `follow` must come next."""
        self.chart = chart
        drawn = {key: arrow for key, arrow in chart.arrows.items() if arrow.targets}
        for key in self.arrows.keys() - drawn.keys():
            item = self.arrows.pop(key)
            self._scene.removeItem(item.label)
            self._scene.removeItem(item)
        for key, arrow in drawn.items():
            if (item := self.arrows.get(key)) is None:
                item = self.arrows[key] = ArrowItem(arrow)
                self._scene.addItem(item)
                self._scene.addItem(item.label)
            elif item.arrow != arrow:
                item.show_arrow(arrow)

    def choose(self, key: ArrowId | None) -> None:
        """Marks an arrow as selected, if it is still there, and no other."""
        arrow = self.chart.arrows.get(key) if key else None
        for each in filter(None, (self.chosen, key)):
            if item := self.arrows.get(each):
                item.set_chosen(each == key)
            if each.state in self.chart.states:
                self.state(each.state).choose(arrow.path if arrow and each == key else None)
        self.chosen = key if arrow else None

    def measures(self) -> Measures:
        """The room that each box's and label's text takes."""
        boxes = {name: item.own_size for name, item in self._mirror.boxes.items()}
        return Measures(boxes, {k: i.label_size for k, i in self.arrows.items() if i.label_size})

    def follow(self, *, is_settled: bool) -> None:
        """Fits the parents round their children, and routes the lines.

        A small chart that `is_settled` is routed afresh, so that it looks as it will when reopened.
        """
        chart, boxes = self.chart, self._mirror.boxes
        positions = {name: (item.x(), item.y()) for name, item in boxes.items()}
        measures = self.measures()
        self.rects = rects = nest(chart, positions, measures, self.held)
        depths = {CHART: -1}
        for name, state in chart.states.items():
            depths[name] = depths[state.parent] + 1
            self.state(name).show_rect(rects[name], depths[name])
        sockets = {name: self.state(name).row_sockets for name in chart.states}
        obstacles = obstacles_of(chart, rects, measures, sockets)
        requests = requests_of(chart, rects, measures)
        fans = self._fans()
        wires = [wire for fan in fans for wire in fan]
        scene = obstacles, requests, [wire.link for wire in wires]
        if not is_settled:
            router = Router(obstacles, self._router, _EFFORT_IN_A_DRAG)
        elif scene == self._settled[0] or len(requests) + len(wires) > MOST_AFRESH:
            router = Router(obstacles, self._settled[1])
        else:
            router = Router(obstacles)
        self._router = router
        self._lay_arrows(router, requests)
        self._lay_wires(router, fans)
        self._tuck_wires()
        if is_settled:
            self._settled = scene, router
            for name in chart.states:
                self.state(name).place_tray()

    def toggle_action_wires(self) -> None:
        """Hides the wires from states to their actions unless an end is selected, or shows them."""
        self._tucks_wires = not self._tucks_wires
        self._tuck_wires()

    def _tuck_wires(self) -> None:
        for link, wire in self._mirror.wires.items():
            wire.set_tucked(self._tucks_wires and link.source.node in self.chart.states)

    def home_at(self, point: Point) -> str:
        """The innermost state round a point of the scene that can hold another, or the chart."""
        names = filter(self.chart.can_hold, self.chart.states)
        inside = [name for name in names if self.rects[name].holds(Rect.at(point))]
        return min(inside, key=lambda name: self.rects[name].size, default=CHART)

    def _lay_arrows(self, router: Router, requests: Mapping[Hashable, Request]) -> None:
        courses = router.lay(requests)
        labels: dict[str, dict[Location, Rect]] = {name: {} for name in self.chart.states}
        for key, item in self.arrows.items():
            if item.course != courses[key]:
                item.show_course(courses[key])
            if key.key == TRANSITIONS:
                labels[key.state][item.arrow.path] = item.spot()
        for name, spots in labels.items():
            self.state(name).show_labels(spots)

    def _fans(self) -> list[list[WireItem]]:
        """The wires that are routed like arrows, by the socket that they leave.

        They are those at a state, long ones, and those whose curve might pass behind a box.
        """
        mirror, boxes = self._mirror, as_array(self.rects.values())
        fans: dict[End, list[WireItem]] = {}
        for link in mirror.diagram.links:
            wire = mirror.wires[link]
            is_led = not self.chart.states.keys().isdisjoint((link.source.node, link.target.node))
            if not is_led:
                way = Rect.between(self._end(wire.source).corner, self._end(wire.target).corner)
                is_led = way.size[0] > _LONGEST_CURVE or len(within(boxes, way)) > 0
            if is_led and not wire.dots:
                fans.setdefault(link.source, []).append(wire)
            else:
                wire.lead(())
        return list(fans.values())

    def _lay_wires(self, router: Router, fans: list[list[WireItem]]) -> None:
        requests: dict[Hashable, Request] = {}
        for fan in fans:
            source = self._end(fan[0].source)
            fan.sort(key=lambda wire: math.dist(self._end(wire.target).centre, source.centre))
            requests[fan[0].link.source] = Request(source, tuple(self._end(w.target) for w in fan))
        for fan, course in zip(fans, router.lay(requests).values(), strict=True):
            for index, wire in enumerate(fan):
                wire.lead(course.whole(index))

    def _end(self, socket: SocketItem) -> Rect:
        node, _, role, path = socket.socket.end
        if node in self.chart.states and role == "control" and not path:
            return self.rects[node]
        return Rect.at((socket.scenePos().x(), socket.scenePos().y()))
