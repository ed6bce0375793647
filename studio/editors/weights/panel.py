"""The brush's tool. It shows the selected `bake.paint_weights`, and writes its strokes."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, get_args

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from ....nodes import Vec3
from ....nodes.baking import BakeError, Model
from ....nodes.baking.skinning.painting import Mode, Weights, WeightStroke
from ....runtime.errors import WireworkError
from ...diagram.changes import Changes
from ...plain_text import Elided, label
from ..bake.node_values import NodeValues, inputs_key
from ..network.widgets import column_over
from .digest import bare
from .view import WeightsView

if TYPE_CHECKING:
    from ...window import StudioWindow

NODE_TYPE, STROKES = "bake.paint_weights", "strokes"
_MODES: tuple[Mode, ...] = get_args(Mode)
_HINT = (
    "Drag paints, Ctrl subtracts, Shift smooths. Right-drag orbits, and with Shift pans. "
    "A double right-click picks a joint."
)


class WeightsPanel(QWidget):
    """It asks the bake for the node's input, and applies the strokes with the node's code."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._tabs, self._values = window.tabs, NodeValues(self, window.project)
        self._subject: object = None  # the graph and the node
        self._asked: object = None
        self._base: Weights | None = None
        self._painted: tuple[list[WeightStroke], Weights] | None = None
        self._left_out: list[str] = []  # why, for each stroke that is
        self._is_framed = False
        self.view, self.status, self.joints = WeightsView(), Elided(), QListWidget()
        self.search = QLineEdit(placeholderText="Find a joint", clearButtonEnabled=True)
        self.mode, self.axis = QComboBox(), QComboBox()
        self.radius = QDoubleSpinBox(suffix=" m", decimals=4, minimum=1e-4, maximum=1e6)
        self.strength = QDoubleSpinBox(minimum=0.01, maximum=1, singleStep=0.05, value=0.5)
        self.bend = QSlider(Qt.Orientation.Horizontal)
        self.angle = label("Bend")
        self._values.worker.printed.connect(window.log.add)
        self._lay_out()
        self._connect()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._asked = None
        self._values.rest()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._values.stop()

    def _lay_out(self) -> None:
        self.mode.addItems([each.title() for each in _MODES])
        self.axis.addItems(["X", "Y", "Z"])
        self.radius.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.bend.setToolTip("Only to see the effect. You can paint while it is bent")
        self.bend.setRange(-12, 12)  # in tens of degrees, so that rest is easy to find
        self.axis.setToolTip("The joint's own axis to bend about")
        self.joints.setMinimumHeight(40)
        bending, form = QHBoxLayout(), QFormLayout()
        bending.addWidget(self.bend, 1)
        bending.addWidget(self.axis)
        form.addRow("Brush", self.mode)
        form.addRow("Radius", self.radius)
        form.addRow("Strength", self.strength)
        self.angle.setMinimumWidth(self.fontMetrics().horizontalAdvance("Bend -120°"))
        form.addRow(self.angle, bending)
        side = QWidget()
        side.setFixedWidth(230)
        controls = QVBoxLayout(side)
        controls.setContentsMargins(8, 6, 8, 0)
        controls.addWidget(self.search)
        controls.addWidget(self.joints, 1)
        controls.addLayout(form)
        row = QHBoxLayout()
        row.addWidget(side)
        row.addWidget(self.view, 1)
        column_over(self.status, self).addLayout(row)

    def _connect(self) -> None:
        self._tabs.shown.connect(self._follow)
        self._values.answered.connect(self._take_model)
        self._values.failed.connect(self._fail)
        self._values.progressed.connect(lambda text: self.status.show_text(text, "dim"))
        self.search.textChanged.connect(self._filter)
        self.view.stroked.connect(self._write)
        self.view.said.connect(lambda text: self.status.show_text(text, "warning"))
        self.view.picked.connect(self._choose)
        self.view.brush_scaled.connect(lambda by: self.radius.setValue(self.radius.value() * by))
        self.joints.currentRowChanged.connect(self._show)
        self.bend.valueChanged.connect(self._show)
        self.bend.sliderReleased.connect(self._show)
        self.axis.currentIndexChanged.connect(self._show)
        self.mode.currentIndexChanged.connect(self._set_brush)
        self.radius.valueChanged.connect(self._set_brush)
        self.strength.valueChanged.connect(self._set_brush)

    def _node(self) -> Any:
        if editor := self._tabs.editor:
            nodes = (editor.document.graph.nodes[name] for name in editor.selected_nodes())
            return next((each for each in nodes if each.type == NODE_TYPE), None)
        return None

    def _follow(self) -> None:
        editor, node = self._tabs.editor, self._node()
        if not (editor and node and self.isVisible()):
            return
        path = editor.document.path
        if (path, node.name) != self._subject:
            self._subject, self._is_framed = (path, node.name), False
            self._fail("")
        wire = node.keys.get("model")
        source = wire.get("from") if isinstance(wire, Mapping) else None
        if (question := (node.name, inputs_key(editor, node, STROKES))) != self._asked:
            self._asked = question
            if isinstance(source, str):
                self.status.show_text("Baking the model…", "dim")
                self._values.ask(path, source, bare)
            else:
                self._values.rest()
                self._fail("Wire a skinned model to `model`.")
        self._apply_strokes()

    def _fail(self, why: str) -> None:
        self._base = self._painted = None
        self.view.show_weights(None)
        self.status.show_text(why, "error")

    def _take_model(self, model: Model) -> None:
        try:
            self._base, self._painted = Weights(model), None
        except BakeError as error:
            self._fail(str(error))
            return
        base, names = self._base, self._base.skeleton.names
        with QSignalBlocker(self.joints):
            self.joints.clear()
            self.joints.addItems(names)
            former = base.skeleton.numbers.get(self.view.brush.joint)
            self.joints.setCurrentRow(int(base.joints[:, 0].min()) if former is None else former)
        self._filter()
        self._apply_strokes()
        if not self._is_framed:
            self._is_framed = True
            self.radius.setValue(float(f"{base.size / 16:.1g}"))
            self.view.frame()

    def _apply_strokes(self) -> None:
        """Only those that are new, if the rest are as they were."""
        if not (self._base and (node := self._node())):
            return
        strokes = _strokes_in(node.keys.get(STROKES))
        if self._painted and self._painted[0] == strokes:
            return
        done, weights = self._painted or ([], self._base)
        if not done or strokes[: len(done)] != done:
            done, weights, self._left_out = [], self._base, []
        for number, stroke in enumerate(strokes[len(done) :], len(done) + 1):
            try:
                weights = weights.painted(stroke)
            except BakeError as error:
                self._left_out.append(f"Stroke {number} is left out: {error}")
        self._painted = strokes, weights
        if count := len(self._left_out):
            more = f" (and {count - 1} more)" * (count > 1)
            self.status.show_text(self._left_out[0] + more, "warning")
        else:
            self.status.show_text(_HINT, "dim")
        self._show()

    def _choose(self, joint: str) -> None:
        if self._base:
            self.joints.setCurrentRow(self._base.skeleton.numbers[joint])

    def _filter(self) -> None:
        for item in map(self.joints.item, range(self.joints.count())):
            item.setHidden(self.search.text().casefold() not in item.text().casefold())

    def _set_brush(self) -> None:
        if self._base:
            joint = self._base.skeleton.names[self.joints.currentRow()]
            radius, strength = self.radius.value(), self.strength.value()
            self.view.brush = WeightStroke(
                joint, [], radius, strength, _MODES[self.mode.currentIndex()]
            )
            self.view.update()

    def _show(self) -> None:
        degrees = 10 * self.bend.value()
        self.angle.setText(f"Bend {degrees}°" if degrees else "Bend")
        if not self._painted:
            return
        self._set_brush()
        self.view.is_draft = self.bend.isSliderDown()
        try:
            self.view.show_weights(self._painted[1], self.axis.currentIndex(), degrees)
        except WireworkError as error:
            self._fail(str(error))

    def _write(self, stroke: WeightStroke) -> None:
        editor, node = self._tabs.editor, self._node()
        if not (editor and node):
            return
        digits = 2 - math.floor(math.log10(stroke.radius))
        table = {
            "joint": stroke.joint,
            "mode": stroke.mode,
            "radius": stroke.radius,
            "strength": stroke.strength,
            "at": [[round(each, digits) + 0.0 for each in place] for place in stroke.at],
        }

        def change(changes: Changes) -> None:
            changes.edit.append(location := (*node.location, STROKES), table)
            changes.edit.spread(location)

        editor.apply("Paint Weights", change)


def _strokes_in(written: Any) -> list[WeightStroke]:
    """Those that can be read. The compiler tells of the rest."""
    strokes = []
    for table in written if isinstance(written, list) else ():
        with suppress(TypeError, KeyError, ValueError):
            numbers = {key: float(table[key]) for key in ("radius", "strength") if key in table}
            places = [Vec3(*each) for each in table["at"]]
            strokes.append(
                WeightStroke(**{**table, **numbers, "at": places, "joint": str(table["joint"])})
            )
    return strokes
