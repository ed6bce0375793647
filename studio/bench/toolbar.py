"""The Try dock's buttons: time, the seed, and where the graph runs."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QToolButton, QWidget

from ...graphs import EditError
from ...nodes.ports import Range
from ...runtime import Clock
from .. import theme
from ..icons import icon
from ..inspector.line import Line
from ..inspector.number_line import parse_number
from ..plain_text import label
from .orders import Advance, Pause, Play
from .stage import NEW_OBJECT, NO_SCENE
from .trial import Trial

MAX_SECONDS = 86_400
_HOMES = {NEW_OBJECT: "on a new object", NO_SCENE: "with no scene"}


class Toolbar(QWidget):
    """`buttons` has each by its name."""

    refused = Signal(str)

    def __init__(self, trial: Trial) -> None:
        super().__init__()
        self._trial = trial
        self.buttons: dict[str, QToolButton] = {}
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(4, 3, 6, 3)
        self.row.setSpacing(3)
        self.seconds, self.seed, self.homes = _line("5"), _line("0"), QComboBox()
        self._add("Run", "play", "Let time pass as in a game", self._run_or_pause)
        self._add("Step", "step", "Run one tick", lambda: trial.order(Advance(1)))
        self._add("Skip", "skip", "Let these seconds pass at once", self._skip)
        self.row.addWidget(self.seconds)
        self.row.addWidget(label("s", "dim"))
        self.row.addSpacing(10)
        self._add("Restart", "restart", "Start again, with the inputs as they are", self._restart)
        self.row.addWidget(label("seed", "dim"))
        self.row.addWidget(self.seed)
        self.row.addWidget(self.homes)
        self._add("Stop", "stop", "End the trial, whatever the graph is doing", trial.stop)
        self.row.addStretch(1)
        self.buttons["Run"].setMinimumWidth(68)
        self.homes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.homes.setMaximumWidth(170)
        self.homes.activated.connect(self._move_home)
        self.seconds.returnPressed.connect(self._skip)
        self.seed.returnPressed.connect(self._restart)

    def refresh(self) -> None:
        """Follows the trial."""
        trial, run = self._trial, self.buttons["Run"]
        run.setText("Pause" if trial.is_playing else "Run")
        run.setIcon(icon("pause") if trial.is_playing else icon("play", theme.ACTIVE))
        for name in ("Run", "Step", "Skip"):
            self.buttons[name].setEnabled(trial.sight is not None)
        if sight := trial.sight:
            if sight.homes != [self.homes.itemData(row) for row in range(self.homes.count())]:
                self.homes.clear()
                for home in sight.homes:
                    self.homes.addItem(_HOMES.get(home, f"on {home}"), home)
            if not self.homes.view().isVisible():
                self.homes.setCurrentIndex(sight.homes.index(sight.home))
        self.homes.setVisible(self.homes.count() > 1)

    def _add(self, name: str, shape: str, tip: str, run: Callable[[], object]) -> None:
        button = self.buttons[name] = QToolButton()
        button.setText(name)
        button.setIcon(icon(shape))
        button.setToolTip(tip)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.clicked.connect(lambda: run())
        self.row.addWidget(button)

    def _run_or_pause(self) -> None:
        self._trial.order(Pause() if self._trial.is_playing else Play())

    def _skip(self) -> None:
        seconds, plan = self._number(self.seconds, Range(0, MAX_SECONDS)), self._trial.plan
        if seconds is not None and plan:
            self._trial.order(Advance(Clock(plan.order["tick_rate"]).ticks(seconds)))

    def _restart(self) -> None:
        if (seed := self._number(self.seed, Range(0, math.inf), is_whole=True)) is not None:
            self._trial.seed = int(seed)
            self._trial.restart()

    def _move_home(self) -> None:
        self._trial.home = self.homes.currentData()
        self._restart()

    def _number(self, line: Line, bounds: Range, *, is_whole: bool = False) -> float | None:
        try:
            return parse_number(line.text(), bounds, is_whole=is_whole)
        except EditError as error:
            self.refused.emit(str(error))
            return None


def _line(text: str) -> Line:
    line = Line()
    line.show_text(text)
    line.setFixedWidth(46)
    line.setAlignment(Qt.AlignmentFlag.AlignRight)
    return line
