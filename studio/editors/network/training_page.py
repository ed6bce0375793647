"""Train and Stop, and the loss curves."""

import math
from typing import TYPE_CHECKING, cast

import pyqtgraph
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from ... import theme
from ...menus import enter_typing
from ...panels.plot import make_chart
from ...plain_text import ask, label
from ...saving import is_unsaved
from ...tabs import Tabs
from .lab import Lab
from .training import Training
from .widgets import bar, button, column_in, say

if TYPE_CHECKING:
    from ...window import StudioWindow

_MOST_POINTS = 2_000
_LEAST_LOSS = 1e-9  # that is drawn, on a scale that has no zero


class TrainingPage(QWidget):
    """Train saves the graph and its table first, so that the weights belong to what is on disk."""

    settings_requested = Signal()

    def __init__(self, lab: Lab, training: Training, tabs: Tabs) -> None:
        super().__init__()
        self._lab, self._training, self._tabs = lab, training, tabs
        self.train = QPushButton()
        self.train.setStyleSheet(f"QPushButton:enabled {{ background: {theme.SELECTION} }}")
        self.train.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.train.clicked.connect(self.toggle)
        self.resume = button(
            "Continue", "Train on from the saved weights", lambda: self.start(resume=True)
        )
        self.forget = button("Forget", "Go back to the initial weights", self._forget)
        self.settings = button(
            "Settings", "Its file, and how it is trained", self.settings_requested.emit
        )
        self.status = label(wrap=True)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.chart = chart = make_chart()
        chart.setLogMode(y=True)
        chart.setLabel("bottom", "loss by epoch")
        chart.setMouseEnabled(x=False, y=False)
        chart.hideButtons()
        chart.getAxis("left").enableAutoSIPrefix(False)
        chart.getAxis("left").setStyle(maxTextLevel=0)
        chart.addLegend(offset=(4, -4), labelTextColor=theme.DIM, verSpacing=-6)
        self.curves = [
            chart.plot(pen=color, name=name, connect="finite", antialias=True)
            for name, color in (("training", theme.TEXT), ("validation", theme.ACTIVE))
        ]
        dashes = pyqtgraph.mkPen(theme.FAINT, style=Qt.PenStyle.DashLine)
        self._best = pyqtgraph.InfiniteLine(pen=dashes)
        self._best.setToolTip("The epoch whose weights were kept")
        chart.addItem(self._best, ignoreBounds=True)
        column = column_in(self)
        column.addLayout(bar(self.train, self.resume, self.forget, None, self.settings))
        column.addWidget(chart, 1)
        column.addWidget(self.status)
        training.changed.connect(self._follow_training)
        lab.changed.connect(self._follow)
        self._follow_training()

    def toggle(self) -> None:
        """Train, or Stop."""
        if self._training.is_running:
            self._training.stop()
        else:
            self.start()

    def start(self, *, resume: bool = False) -> None:
        """Starts a run, or says why it can't."""
        lab, training = self._lab, self._training
        enter_typing(cast("StudioWindow", self.window()))
        if lab.network is None or lab.table_fault:
            training.say(lab.fault or lab.table_fault, "error")
        elif lack := lab.lack:
            training.say(lack, "error")
        elif not len(lab.sheet):
            training.say("There are no examples to train on. Add some rows.", "error")
        elif table := lab.claim_table():
            self._tabs.save([lab.editor])
            if is_unsaved(table) or is_unsaved(lab.editor.document):
                training.say("The graph and its examples must be saved first.", "error")
            else:
                training.start(resume=resume)

    def _forget(self) -> None:
        if not (network := self._lab.network):
            return
        name = network.weights_path.name
        question = f"Delete {name}, and go back to the initial weights? This can't be undone."
        if ask(self, question, "Cancel", "Delete", escape="Cancel") == "Delete":
            try:
                network.weights_path.unlink(missing_ok=True)
            except OSError as error:
                self._training.say(f"{name} can't be deleted: {error.strerror}.", "error")
                return
            self._training.clear()
            self._lab.project.recompile()

    def _follow_training(self) -> None:
        losses = self._training.losses
        losses = losses[:: len(losses) // _MOST_POINTS + 1]
        numbers = [each[0] for each in losses]
        for index, curve in enumerate(self.curves, 1):
            values = [math.nan if e[index] is None else max(e[index], _LEAST_LOSS) for e in losses]  # pyright: ignore[reportArgumentType]
            curve.setData(*([numbers, values] if any(map(math.isfinite, values)) else []))
        for side in ("left", "bottom"):
            self.chart.getAxis(side).setStyle(showValues=bool(losses))
        self._best.setValue(self._training.best_epoch)
        self._best.setVisible(bool(self._training.best_epoch))
        self._follow()

    def _follow(self) -> None:
        lab, training, network = self._lab, self._training, self._lab.network
        is_idle = not training.is_running
        self.train.setText("Train" if is_idle else "Stop")
        self.train.setToolTip("Save, and train from the start (F9)" if is_idle else "Keep the best")
        self.resume.setEnabled(bool(is_idle and network and network.trained))
        self.forget.setEnabled(bool(is_idle and network and (network.trained or network.misfit)))
        if is_idle and network is None:
            say(self.status, lab.fault, "warning")
        elif is_idle and network and network.misfit and training.look != "error":
            # What follows a colon speaks of a node, which only the list of problems names.
            say(self.status, f"{network.misfit.partition(':')[0]}. Press Train.", "warning")
        elif training.message:
            say(self.status, training.message, training.look)
        elif network and network.trained:
            say(self.status, f"It has the weights in {network.weights_path.name}.", "dim")
        else:
            say(self.status, "Not trained yet: it works from its initial weights.", "dim")
