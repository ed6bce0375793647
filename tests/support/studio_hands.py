"""Works the studio as a person does, with mouse and key events."""

from itertools import combinations

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from wirework.studio.canvas.node_item import BoxItem
from wirework.studio.canvas.panel_item import PanelItem
from wirework.studio.canvas.states.arrow_item import ArrowItem
from wirework.studio.canvas.wire_item import DotItem, WireItem
from wirework.studio.diagram.model import Dot, End
from wirework.studio.editors.statechart.model import ArrowId

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def out(node, *path, role="data"):
    return End(node, True, role, path)


def into(node, *path, role="data"):
    return End(node, False, role, path)


class Hands:
    def __init__(self, window):
        self.window = window

    @property
    def editor(self):
        return self.window.tabs.editor

    @property
    def canvas(self):
        return self.editor.canvas

    @property
    def document(self):
        return self.editor.document

    def keys_of(self, node):
        return self.document.graph.nodes[node].keys

    def at(self, place):
        """Where a socket, a dot, a label, or the title of a node, frame or note is in the view."""
        if isinstance(place, Dot):
            return self.canvas.mapFromScene(self.canvas.mirror.dots[place].pos())
        if isinstance(place, ArrowId):
            return self.canvas.mapFromScene(QPointF(*self.arrow(place).spot().centre))
        if isinstance(place, End):
            return self.canvas.mapFromScene(self.canvas.mirror.socket(place).scenePos())
        if isinstance(place, str):
            return self.canvas.mapFromScene(self.canvas.mirror.item(place).pos() + QPointF(50, 14))
        return place

    def value_at(self, end, share=0.5):
        """Where an unwired value is in the view, some way along its field."""
        field = self.canvas.mirror.boxes[end.node].field_of(end)
        return self.canvas.mapFromScene(
            QPointF(field.left() + share * field.width(), field.center().y())
        )

    def wire(self, source, target):
        wires = self.canvas.mirror.wires.items()
        return next(
            w for link, w in wires if (link.source.node, link.target.node) == (source, target)
        )

    def arrow(self, key):
        return self.canvas.mirror.chart.arrows[key]

    def head_of(self, key):
        path = self.arrow(key).path()
        return self.canvas.mapFromScene(
            path.pointAtPercent(path.percentAtLength(path.length() - 4))
        )

    def within(self, state, x, y):
        """A point of the view, from a state's top left corner or, if negative, the opposite one."""
        rect = self.canvas.mirror.chart.rects[state]
        return self.canvas.mapFromScene(QPointF(rect[2 * (x < 0)] + x, rect[1 + 2 * (y < 0)] + y))

    def border_of(self, state):
        return self.within(state, 16, -2)

    def along(self, wire, share=0.5):
        return self.canvas.mapFromScene(wire.path().pointAtPercent(share))

    def hover(self, place):
        QTest.mouseMove(self.canvas.viewport(), self.at(place))

    def double_click(self, place):
        self.click(place)
        QTest.mouseDClick(self.canvas.viewport(), LEFT, PLAIN, self.at(place))
        QTest.mouseRelease(self.canvas.viewport(), LEFT, PLAIN, self.at(place))
        QApplication.processEvents()

    def select(self, first, *others):
        self.click(first)
        for other in others:
            self.click(other, Qt.KeyboardModifier.ShiftModifier)

    def fill(self, text):
        """Replaces the text that is being typed, and enters it."""
        self.press("Ctrl+A", "Backspace")
        self.type(text)
        self.press("Return")

    def reactivate(self):
        """With no display, nothing gives the window the keyboard back after a menu or dialog."""
        self.window.activateWindow()
        QApplication.processEvents()

    def empty(self):
        return QPoint(6, 6)

    def click(self, place, modifiers=PLAIN):
        QTest.mouseClick(self.canvas.viewport(), LEFT, modifiers, self.at(place))
        QApplication.processEvents()

    def drag(self, start, end, modifiers=PLAIN, button=LEFT):
        view, start, end = self.canvas.viewport(), self.at(start), self.at(end)
        QTest.mousePress(view, button, modifiers, start)
        for point in ((start + end) / 2, end, end):
            QTest.mouseMove(view, point)
        QTest.mouseRelease(view, button, modifiers, end)
        QApplication.processEvents()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            QTest.keySequence(self.window.focusWidget(), shortcut)
            QApplication.processEvents()

    def type(self, text):
        QTest.keyClicks(self.window.focusWidget(), text)

    def add(self, query, at=None):
        self.click(self.empty())
        if at:
            QTest.mouseMove(self.canvas.viewport(), at)
        self.press("Tab")
        self.type(query)
        self.press("Return")

    def field(self, *key):
        return self.window.inspector.form.fields[key]

    def enter(self, key, text, part=0, finish="Return"):
        QTest.mouseClick(self.field(*key).findChildren(QLineEdit)[part], LEFT)
        self.press("Ctrl+A", "Backspace")
        self.type(text)
        if text.startswith("="):  # with no display, the completions take the keyboard
            QApplication.processEvents()
            self.reactivate()
        self.press(finish)

    def answer(self, *buttons):
        """Clicks these buttons in the next message boxes. Returns a list that gets their texts."""
        texts, waiting = [], list(buttons)
        timer = QTimer(self.window, interval=5)

        def look():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                texts.append(box.text())
                wanted = waiting.pop(0)
                if not waiting:
                    timer.stop()
                try:
                    assert box.textFormat() == Qt.TextFormat.PlainText
                    QTest.mouseClick(next(b for b in box.buttons() if b.text() == wanted), LEFT)
                finally:
                    box.close()

        timer.timeout.connect(look)
        timer.start()
        return texts

    def overlaps(self):
        """The pairs of boxes that overlap, less a state and those inside it."""
        rects, parents = self.canvas.mirror.rects, self.document.graph.parents

        def is_in(name, outer):
            return name in parents and (parents[name] == outer or is_in(parents[name], outer))

        return [
            (a, b)
            for a, b in combinations(rects, 2)
            if rects[a].intersects(rects[b])
            and not (rects[a].contains(rects[b]) and is_in(b, a))
            and not (rects[b].contains(rects[a]) and is_in(a, b))
        ]

    def assert_mirrored(self):
        """Compares the scene's own items with the file's model, without the diagram between."""
        graph, items = self.document.graph, self.canvas.scene().items()
        boxes = {item.box.name: item for item in items if isinstance(item, BoxItem)}
        assert sum(isinstance(item, BoxItem) for item in items) == len(boxes)
        assert boxes.keys() - {"inputs", "variables", "outputs"} == graph.nodes.keys()
        states = {name for name, node in graph.nodes.items() if node.type.startswith("chart.")}
        nested = {(a, b) for b, a in graph.parents.items() if {a, b} <= states}
        for parent, child in nested:
            assert boxes[parent].sceneBoundingRect().contains(boxes[child].sceneBoundingRect())
        for name in graph.positions.keys() & boxes.keys() - {parent for parent, _ in nested}:
            assert boxes[name].pos() == QPointF(*graph.positions[name])
        expected = [(name, child) for name, node in graph.nodes.items() for child in node.children]
        expected = [pair for pair in expected if pair not in nested]
        for wire in graph.wires():
            holder = wire.location[1] if wire.location[0] == "nodes" else "outputs"
            if wire.location[2:3] != ("initial",) or wire.node not in states:
                expected.append(
                    (holder, wire.node) if wire.direction == "to" else (wire.node, holder)
                )
        wires = [item for item in items if isinstance(item, WireItem)]
        drawn = [(w.source.parentItem().box.name, w.target.parentItem().box.name) for w in wires]
        for item in (item for item in items if isinstance(item, ArrowItem)):
            state, key, _ = item.arrow.id
            assert item.opacity() == 1
            for line, target in zip(item.course.lines, item.arrow.targets, strict=True):
                assert boxes[target].sceneBoundingRect().contains(QPointF(*line[-1]))
                drawn += [(state, target)] if key != "initial" else []
        assert sorted(drawn) == sorted(pair for pair in expected if set(pair) <= boxes.keys())
        for wire in wires:
            assert wire.isVisible()
            assert wire.path().pointAtPercent(0) == wire.source.scenePos()
            end, stops = wire.path().currentPosition(), graph.routes.get(wire.link.route, ())
            if wire.link.target == into(wire.link.target.node, role="control") and not stops:
                assert wire.target.parentItem().sceneBoundingRect().contains(end)
            else:
                assert end == wire.target.scenePos()
            path = [wire.path().elementAt(i) for i in range(wire.path().elementCount())]
            assert set(stops) <= {(element.x, element.y) for element in path}
        dots = [item.pos().toTuple() for item in items if isinstance(item, DotItem)]
        routes = graph.routes.keys() & {wire.link.route for wire in wires}
        assert sorted(dots) == sorted(dot for route in routes for dot in graph.routes[route])
        panels = [item for item in items if isinstance(item, PanelItem)]
        assert sorted((p.key, p.shown.text, p.pos().toTuple(), p.size) for p in panels) == sorted(
            (key, each.text, each.at, each.size) for key, each in graph.panels.items()
        )
        for name, node in graph.nodes.items():
            assert (boxes[name].box.subtitle, boxes[name].box.bypass) == (node.type, node.bypass)
            for end, item in boxes[name].sockets.items():
                if item.socket.editor and end.path[0] in node.keys:
                    assert repr(item.socket.held) == repr(node.keys[end.path[0]])
