"""Ties the debugger's parts to the window and the game. Each widget is made on first use."""

import functools
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QTabWidget, QVBoxLayout, QWidget

from ..docks import make_docks
from ..play.moments import Moment
from .agent_panel import AgentPanel
from .breakpoint_list import BreakpointList
from .marking import Marking
from .notes import Notes, Place
from .renames import Following
from .timeline import Timeline
from .times import TimeList
from .traces import Traces
from .why import Explaining

if TYPE_CHECKING:
    from ..window import StudioWindow
    from .console import Console

LIST_PERIOD_MS = 100  # of a playing game
# The dock that each is a tab beside, and the share of the window that it wants in one direction.
_PLACES = {
    "Agent": ("Palette", Qt.Orientation.Horizontal, 0.165),
    "Debugger": ("Problems", Qt.Orientation.Vertical, 0.42),
}
_BUTTONS = {"back": "Step Back", "restart": "Replay", "skip": "Go to the Present"}


class Debugging(QObject):
    """`stage` has the viewport, and under it the timeline of a game that has begun to run."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._player = window, window.playing.player
        self.notes = Notes(window.project.root, self)
        self.is_on = False  # there is a game, and it is more than a render graph's preview
        self.traces = Traces(window)
        self.stage = QWidget()
        self._column = QVBoxLayout(self.stage)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(window.viewport, 1)
        self._marking = Marking(window.tabs, self.notes)
        Following(window.project, self.notes)
        self._lists: list[AgentPanel | BreakpointList] = []
        self._listing = QTimer(self, singleShot=True, interval=LIST_PERIOD_MS)
        self._listing.timeout.connect(self._list)
        self._situation: tuple[bool, bool] = False, False  # in mid-tick, and in the past
        self._chosen: str | None = None
        self.notes.changed.connect(self._send_notes)
        self._player.started.connect(self._start)
        self._player.state_changed.connect(self._follow_state)
        self._player.debugged.connect(self._take)
        self._player.heard.connect(self._hear)

    @functools.cached_property
    def timeline(self) -> Timeline:
        """The bar under the viewport."""
        actions = {shape: self._window.menus.actions[name] for shape, name in _BUTTONS.items()}
        self._column.addWidget(made := Timeline(self._player, self.notes, actions))
        made.hide()
        return made

    @functools.cached_property
    def explaining(self) -> Explaining:
        """What answers on the canvas."""
        return Explaining(self._player, self._window.tabs)

    @functools.cached_property
    def agents(self) -> AgentPanel:
        """The panel of the Agent dock."""
        self._lists.append(made := AgentPanel(self._player, self._window.tabs, self.notes))
        made.take(self._player.moment)
        return made

    @functools.cached_property
    def breakpoints(self) -> BreakpointList:
        """A page of the Debugger dock."""
        self._lists.append(made := BreakpointList(self._window.tabs, self.notes))
        made.take(self._player.moment)
        return made

    @functools.cached_property
    def times(self) -> TimeList:
        """Likewise."""
        return TimeList(self._player, self._window.tabs)

    @functools.cached_property
    def console(self) -> "Console":
        """Likewise."""
        from .console import Console

        return Console(self._player, self.notes)

    @functools.cached_property
    def _pages(self) -> QTabWidget:
        pages = QTabWidget()
        pages.addTab(self.breakpoints, "Breakpoints")
        pages.addTab(self.times, "Times")
        pages.addTab(self.console, "Console")
        return pages

    def show_agents(self) -> AgentPanel:
        """Brings the Agent dock."""
        self._bring("Agent", self.agents)
        return self.agents

    def show_page(self, page: QWidget) -> None:
        """Brings the Debugger dock, with one of its pages in front."""
        self._bring("Debugger", self._pages)
        self._pages.setCurrentWidget(page)
        page.setFocus()

    def type_condition(self, place: Place) -> None:
        """Puts the cursor in the condition of a place's breakpoint, which may be new."""
        self.notes.amend(place)
        self.show_page(self.breakpoints)
        if row := self.breakpoints.rows.get(place):
            self.breakpoints.cells.type_in(row)

    def time_nodes(self) -> None:
        """Shows the times, and starts taking them."""
        self.show_page(self.times)
        self.times.switch.setChecked(True)

    def _bring(self, title: str, panel: QWidget) -> None:
        window = self._window
        if title not in window.docks:
            window.docks |= make_docks(window, {title: panel}, {})
        neighbour, way, share = _PLACES[title]
        dock, beside = window.docks[title], window.docks[neighbour]
        is_new = window.dockWidgetArea(dock) == Qt.DockWidgetArea.NoDockWidgetArea
        is_across = way == Qt.Orientation.Horizontal
        has, wants = (each.width() if is_across else each.height() for each in (beside, window))
        if is_new:
            dock.resize(beside.size())
            window.tabifyDockWidget(beside, dock)
        window.show_dock(title)
        if is_new and has < wants * share:
            window.resizeDocks([dock], [round(wants * share)], way)

    def _start(self) -> None:
        if self.notes.budget:
            self._player.send("budget", bytes=self.notes.budget)
        self._send_notes()
        if self._player.trace:
            self._switch_on()

    def _send_notes(self) -> None:
        points = [
            each.place._asdict() | {"condition": each.condition, "only_chosen": each.only_chosen}
            for each in self.notes.enabled
        ]
        self._player.send("breakpoints", breakpoints=points)
        self._player.send("watches", watches=msgspec.to_builtins(self.notes.watches))

    def _follow_state(self, state: str) -> None:
        if state == "playing":
            self._switch_on()

    def _switch_on(self) -> None:
        self.is_on = True
        self.timeline.show()

    def _take(self, moment: Moment | None) -> None:
        if moment and not self.is_on and (moment.timeline.last or moment.chosen):
            self._switch_on()
        if self.is_on:
            self.explaining.take(moment)
            if moment:
                self.timeline.take(moment)
            else:
                self.is_on = False
                self.timeline.track.clear()
                self.timeline.hide()
        self._marking.take(moment)
        self._follow_situation(moment)
        if not (moment and moment.playing):
            self._list()
        elif self._lists and not self._listing.isActive():
            self._listing.start()

    def _follow_situation(self, moment: Moment | None) -> None:
        chosen, is_stopped = moment and moment.chosen, bool(moment and moment.stop)
        has_just_stopped = is_stopped and not self._situation[0]
        if (chosen and chosen != self._chosen) or (
            has_just_stopped and "Agent" not in self._window.docks
        ):
            self.show_agents()
        if has_just_stopped and self._player.attached:  # whose window may be in front
            QApplication.alert(self._window)
        self._chosen, situation = chosen, (is_stopped, bool(moment and moment.is_past))
        if situation != self._situation:
            self._situation = situation
            self._window.menus.refresh()

    def _list(self) -> None:
        for each in self._lists:
            each.take(self._player.moment)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "refused" and message["do"] not in ("why", "console"):
            self._window.say(f"Can't {message['do']}: {message['text']}")
