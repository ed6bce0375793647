"""Plots numbers of the running game against time, and is the scope for its probes."""

import functools
import html
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from .. import theme
from ..graph_editor import GraphEditor
from ..open_project import OpenProject
from ..plain_text import caption, label
from ..play.taps import Tap
from ..playing import Playing
from ..quick_pick import Pick
from ..tabs import Tabs
from .series import Series, Style, axes_of

if TYPE_CHECKING:
    from .scope import Scope

Key = tuple[str, str] | Tap  # the first is a graph's source, and a key of its `Live.numbers`

MAX_POINTS = 3_600  # of each number: a minute, at 60 ticks a second
SPANS = (1, 2, 5, 10, 30, 60)  # seconds
_REDRAW_MS = 50
_OF_AXES = {".x": "#ff6b6b", ".y": "#5be39a", ".z": "#5c9dff"}  # as gizmos have them
_COLORS = ("#f2b84b", "#c49bf5", "#62c9c3", "#e58fc7", "#dfe2e8", *_OF_AXES.values())
_SIGNS = {"steps": "▬", "dots": "◆"}


class Plot(QWidget):
    """pyqtgraph is imported when the first number is added."""

    picks_offered = Signal(str, object)  # a prompt, and the rows of a `QuickPick`

    def __init__(self, project: OpenProject, playing: Playing, tabs: Tabs) -> None:
        super().__init__(autoFillBackground=True)
        self._project, self._playing, self._tabs = project, playing, tabs
        self.series: dict[Key, Series] = {}
        self.scope: Scope | None = None
        self._now = self._drawn_at = 0.0
        self._span = 10
        self._hint = label(
            "Add a number or a probe, or select a node and press Ctrl+Shift+L.", "dim", wrap=True
        )
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._legend = label(wrap=True)
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setFont(theme.font(11))
        self.add_menu, self.remove_menu, spans = QMenu(self), QMenu(self), QMenu(self)
        self.add_menu.aboutToShow.connect(self._fill_add_menu)
        for seconds in SPANS:
            spans.addAction(f"{seconds} s", functools.partial(self.show_span, seconds))
        self._span_button = _button(f"{self._span} s", spans)
        self.clear_button, self.hold_button = _button("Clear"), _button("Hold")
        self.clear_button.clicked.connect(self.clear)
        self.hold_button.setCheckable(True)
        self.hold_button.setStyleSheet(theme.CHECKED_LOOK)
        self.hold_button.toggled.connect(self._follow_hold)
        bar = QHBoxLayout()
        for button in (_button("Add", self.add_menu), _button("Remove", self.remove_menu)):
            bar.addWidget(button)
        bar.addWidget(self.clear_button)
        bar.addStretch()
        bar.addWidget(self.hold_button)
        bar.addWidget(self._span_button)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(4, 4, 4, 4)
        self._column.setSpacing(2)
        self._column.addLayout(bar)
        self._column.addWidget(self._hint, 1)
        self._redrawing = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redrawing.timeout.connect(self._redraw)
        playing.player.shown.connect(self._follow_time)
        playing.player.sampled.connect(self._take)
        playing.player.tapped.connect(self._take)

    def add_selection(self, instance: str = "") -> bool:
        """Plots the selected nodes, and says whether they have any numbers.

        A probe's are those of the graph at a path in the game, or else of the first.
        """
        if (editor := self._tabs.editor) is None:
            return False
        chosen, probes = editor.canvas.selection(), self._probes_of(editor)
        for probe in sorted(probes.intersection(chosen)):
            self.watch(editor.document.path, probe, "", instance)
        found = list(self._numbers_of(editor, [name for name in chosen if name not in probes]))
        for number in found:
            self._add_number(*number)
        return bool(found) or not probes.isdisjoint(chosen)

    def watch(self, path: Path, probe: str, output: str = "", instance: str = "") -> None:
        """Plots one output of a probe, or all, with its thresholds and the events it causes."""
        from ..editors.physics.traces import traces_of

        unit, owner = self._project.unit(path), instance.rpartition("/")[0] or instance
        for key, style in traces_of(unit, self._project.workspace.graph(path), probe, output):
            name = key.replace("/", " ") + f" ({owner})" * bool(owner)
            self._add(Tap(unit.source, key, instance), name, style, (path, probe, instance))
        self._follow_series()

    def ask_for_probe(self) -> None:
        """Offers every probe of the project, and each of its outputs, for each instance."""
        from ..editors.physics.traces import outputs_of, probes_of

        picks = []
        for unit in map(self._project.unit, self._project.workspace.graphs):
            instances = self._playing.player.instances.get(unit.source, [""])
            for probe in probes_of(unit) if unit.kind == "physics" else ():
                outputs = outputs_of(unit, probe) if len(unit.nodes[probe].outputs) > 1 else ()
                for instance, output in ((i, o) for i in instances for o in ("", *outputs)):
                    run = functools.partial(self.watch, unit.path, probe, output, instance)
                    name = f"{probe}.{output}" if output else probe
                    picks.append(Pick(name, instance or unit.source, run))
        self.picks_offered.emit("Watch a probe" if picks else "The project has no probe", picks)

    def show_span(self, seconds: int) -> None:
        """Chooses how much time is in view."""
        self._span = seconds
        self._span_button.setText(f"{seconds} s ▾")
        if self.scope and self.hold_button.isChecked():
            self.scope.draw(self._drawn_at, seconds)
            self.scope.fill(self._drawn_at)
        self._redraw()

    def clear(self) -> None:
        """Forgets the history, and goes on plotting the same numbers."""
        for series in self.series.values():
            series.points.clear()
        self.hold_button.setChecked(False)
        self._redraw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._redraw()

    def _probes_of(self, editor: GraphEditor) -> set[str]:
        boxes = editor.diagram.boxes.values()
        known = self._project.unit(editor.document.path).nodes
        return {box.name for box in boxes if box.category == "probe" and box.name in known}

    def _numbers_of(
        self, editor: GraphEditor, names: Iterable[str]
    ) -> Iterator[tuple[str, str, str]]:
        """The graph source, key and name of each number that the game reports of some boxes."""
        unit, constants = editor.project.unit(editor.document.path), self._playing.constants(editor)
        is_timed = unit.interface.exits or unit.kind == "physics"
        for box in (editor.diagram.boxes[name] for name in names if name in editor.diagram.boxes):
            owner = "variables" if box.name == "inputs" and is_timed else box.name
            is_boundary = box.name in ("inputs", "variables")
            is_action = box.node_type is not None and box.node_type.declaration.is_action
            if is_boundary:
                ports = getattr(unit.interface, box.name)
            else:
                ports = box.node_type.outputs if box.node_type else {}
            for name, port in ports.items():
                is_only = len(ports) == 1 and not is_boundary and not is_action
                key = box.name if is_only else f"{owner}.{name}"
                if f"{box.name}.{name}" not in constants:
                    for each in (key + axis for axis in axes_of(port.type)):
                        yield unit.source, each, each.removeprefix("variables.")

    def _fill_add_menu(self) -> None:
        menu, editor = self.add_menu, self._tabs.editor
        menu.clear()
        probes = self._probes_of(editor) if editor else ()
        others = [name for name in editor.diagram.boxes if name not in probes] if editor else ()
        for number in self._numbers_of(editor, others) if editor else ():
            action = menu.addAction(caption(number[2]), lambda n=number: self._add_number(*n))
            action.setEnabled(number[:2] not in self.series)
        if menu.isEmpty() and not probes:
            menu.addAction("This graph has no number that changes").setEnabled(False)
        menu.addSeparator()
        menu.addAction("A probe…", self.ask_for_probe)

    def _add_number(self, source: str, key: str, name: str) -> None:
        self._add((source, key), name, "line", (source, key))
        self._follow_series()

    def _add(self, key: Key, name: str, style: Style, group: object) -> None:
        if key not in self.series:
            used = [each.color for each in self.series.values() if not each.is_aid]
            axis = _OF_AXES.get(key[1][-2:])
            color = axis if axis and axis not in used else min(_COLORS, key=used.count)
            series = Series(name, color, style, deque(maxlen=MAX_POINTS))
            if isinstance(key, Tap) and series.is_aid:  # it has the colour of its probe's bool
                own = self.series.get(key._replace(key=key.node))
                series.color = own.color if own else theme.TEXT
            self.series[key] = series
        self.series[key].groups.add(group)

    def _remove(self, *keys: Key) -> None:
        kept = (each for key, each in self.series.items() if key not in keys)
        groups = {group for each in kept if not each.is_aid for group in each.groups}
        for key in [k for k, each in self.series.items() if k in keys or not each.groups & groups]:
            del self.series[key]
        self._follow_series()

    def _follow_series(self) -> None:
        self._playing.player.plot(key for key in self.series if not isinstance(key, Tap))
        self._playing.player.tap(key for key in self.series if isinstance(key, Tap))
        for action in self.remove_menu.actions():
            self.remove_menu.removeAction(action)
            action.deleteLater()  # it may be the one that is running
        listed = {key: each for key, each in self.series.items() if not each.is_aid}
        for key, series in listed.items():
            self.remove_menu.addAction(caption(series.name), lambda key=key: self._remove(key))
        if len(listed) > 1:
            self.remove_menu.addAction("All", lambda: self._remove(*self.series))
        self._legend.setText(
            " &nbsp; ".join(
                f'<span style="color: {each.color}">{_SIGNS.get(each.style, "●")}&nbsp;'
                f"{html.escape(each.name).replace(' ', '&nbsp;')}</span>"
                for each in listed.values()
            )
        )
        self.scope = self.scope or self._make_scope()
        self.scope.arrange(list(self.series.values()))
        self.scope.fill(self._drawn_at)
        self._hint.setVisible(not self.series)
        self.scope.setVisible(bool(self.series))

    def _make_scope(self) -> "Scope":
        from .scope import Scope

        scope = Scope(make_chart)
        scope.moved.connect(lambda: self.hold_button.setChecked(True))
        self._column.addWidget(scope, 1)
        self._column.addWidget(self._legend)
        return scope

    def _follow_hold(self, is_held: bool) -> None:
        if self.scope and is_held:
            self.scope.fill(self._drawn_at)  # all that is kept, to pan through
        self._redraw()

    def _follow_time(self) -> None:
        player = self._playing.player
        if player.state == "stopped" or not self.series:
            return
        if player.seconds < self._now:  # it has been started again, or has gone back
            for series in self.series.values():
                series.cut(player.seconds)
        self._now = player.seconds
        if not self._redrawing.isActive():
            self._redrawing.start()

    def _take(self, samples: Sequence[Sequence[Any]]) -> None:
        for *key, seconds, value in samples:
            if series := self.series.get(tuple(key)):
                # Only a probe can have several readings in one tick.
                series.cut(seconds if len(key) == len(Tap._fields) else seconds - 1e-9)
                series.points.append((seconds, value))

    def _redraw(self) -> None:
        if self.scope and self.isVisible() and not self.hold_button.isChecked():
            self._drawn_at = self._now
            for series in self.series.values():
                series.drawn = list(series.points)
            self.scope.draw(self._now, self._span)


def make_chart() -> Any:
    """An empty pyqtgraph plot in the studio's look."""
    import pyqtgraph

    chart: Any = pyqtgraph.PlotWidget(background=theme.FIELD, enableMenu=False)
    chart.showGrid(x=True, y=True, alpha=0.15)
    chart.setAntialiasing(True)
    for side in ("left", "bottom"):
        chart.getAxis(side).setTextPen(theme.DIM)
        chart.getAxis(side).setTickFont(theme.font(10))
    return chart


def _button(text: str, menu: QMenu | None = None) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(f"{text} ▾" if menu else text)
    if menu:
        button.setMenu(menu)
    return button
