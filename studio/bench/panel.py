"""The Try dock: it puts the parts together, and ties the trial to the documents."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ...compiler.finding import stem_of
from ...compiler.kinds import kinds
from ...runtime import Clock
from .. import theme
from ..open_project import OpenProject
from ..plain_text import caption, label, tooltip
from ..playing import Playing
from ..tabs import Tabs
from .forms import EventsForm, ValuesForm
from .history import History
from .toolbar import Toolbar
from .trial import Trial

WIDTH = 860  # that its three columns need
_HINT = (
    "Run a statechart, an activity, a tree or an NFA by itself: send events, set variables, step."
)


class Bench(QWidget):
    """It stays with the graph that it started on, so that those inside can be looked at."""

    def __init__(self, project: OpenProject, tabs: Tabs, playing: Playing) -> None:
        super().__init__(autoFillBackground=True)
        self._project, self._tabs, self._playing = project, tabs, playing
        self.trial = trial = Trial(self)
        self.toolbar, self.history = Toolbar(trial), History()
        self.events, self.values = EventsForm(trial), ValuesForm(trial)
        self.start_button, self.switch_button = QPushButton(), QPushButton()
        self.time, self.doing = label(look="dim"), label()
        self.doing.setStyleSheet(f"QLabel {{ color: {theme.ACTIVE} }}")
        self.doing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.warning = label(look="warning", wrap=True)
        self.warning.setContentsMargins(10, 2, 10, 2)
        self._idle, self._at_work = self._idle_page(), self._working_page()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._idle)
        column.addWidget(self._at_work)
        self._watch = QTimer(self, interval=500)  # for a graph that has fallen silent
        self._watch.timeout.connect(self._show_status)

        self.start_button.clicked.connect(self.start)
        self.switch_button.clicked.connect(self.start)
        self.toolbar.refused.connect(lambda why: self._log([(None, "error", why)]))
        trial.changed.connect(self._refresh)
        trial.logged.connect(self._log)
        trial.faulted.connect(playing.add_fault)
        trial.restarted.connect(self.history.clear)
        trial.restarted.connect(project.clear_run_faults)
        project.settled.connect(lambda: trial.reload(project.workspace))
        tabs.shown.connect(self._offer)
        self._refresh()

    @property
    def candidate(self) -> Path | None:
        """The graph in front, if it is one that runs in time."""
        editor = self._tabs.editor
        kind = editor and kinds().get(editor.document.graph.kind)
        return editor.document.path if editor and kind and kind.has_actions else None

    def start(self) -> None:
        """Tries the graph in front, from its beginning."""
        if path := self.candidate:
            self.trial.start(self._project.workspace, path)

    def _idle_page(self) -> QWidget:
        page, hint = QWidget(), label(_HINT, "dim", wrap=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = QVBoxLayout(page)
        column.addStretch(1)
        column.addWidget(hint)
        column.addWidget(self.start_button, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(1)
        return page

    def _working_page(self) -> QWidget:
        page, status, columns = QWidget(), QHBoxLayout(), QSplitter()
        status.setContentsMargins(10, 0, 6, 4)
        status.setSpacing(10)
        status.addWidget(self.time)
        status.addWidget(self.doing, 1)
        self.switch_button.setStyleSheet("QPushButton { padding: 3px 10px }")
        self.toolbar.row.addWidget(self.switch_button)
        for widget in (self.events, self.values, self.history):
            columns.addWidget(widget)
        columns.setSizes([260, 300, 300])
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.toolbar)
        column.addLayout(status)
        column.addWidget(self.warning)
        column.addWidget(columns, 1)
        scroll = QScrollArea(widgetResizable=True)  # so that the docks beside it can take its room
        scroll.setWidget(page)
        return scroll

    def _log(self, lines: list[tuple[int | None, str, str]]) -> None:
        self.history.add_lines(lines, self._tick_rate())

    def _tick_rate(self) -> int:
        return self.trial.plan.order["tick_rate"] if self.trial.plan else Clock().rate

    def _offer(self) -> None:
        path = self.candidate
        for button in (self.start_button, self.switch_button):
            button.setText(caption(f"Try {stem_of(path)}") if path else "Try")
        self.start_button.setEnabled(path is not None)
        self.switch_button.setVisible(path not in (None, self.trial.path))

    def _refresh(self) -> None:
        trial = self.trial
        self._idle.setVisible(trial.path is None)
        self._at_work.setVisible(trial.path is not None)
        if trial.path is None:
            self._watch.stop()
        elif not self._watch.isActive():
            self._watch.start()
        self._offer()
        self._show_status()
        self.toolbar.refresh()
        for form in (self.events, self.values):
            form.setEnabled(trial.sight is not None)
            form.refresh()
        self._playing.show_trial(trial.sight.graphs if trial.sight else {})

    def _show_status(self) -> None:
        trial, sight = self.trial, self.trial.sight
        name = stem_of(trial.path) if trial.path else ""
        time, doing = "starting…" if trial.is_busy else "not running", []
        if sight:
            time = f"{sight.tick / self._tick_rate():.2f} s · tick {sight.tick:,}"
            doing = ["finished"] * sight.finished
            for verb, names in (("in", sight.states), ("running", sight.running)):
                doing += [f"{verb} {', '.join(names)}"] if names else []
        self.time.setText(f"{name} · {time}")
        self.doing.setText(" · ".join(doing) or "waiting" * bool(sight))
        self.doing.setToolTip(tooltip(*doing))
        warning = trial.failure.partition("\n")[0][:300]
        warning = (
            warning and f"{'The last good code runs' if sight else 'It cannot run'}. {warning}"
        )
        if trial.is_silent and sight:
            warning = (
                "It is not responding, and may be in an endless loop. Restart or Stop ends it."
            )
        self.warning.setText(warning)
        self.warning.setVisible(bool(warning))
