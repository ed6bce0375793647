"""The widgets that set the inputs to try."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLineEdit, QProxyStyle, QSlider, QStyle, QVBoxLayout, QWidget

from ....compiler.expressions.literals import checked, literal
from ....compiler.report import Problem
from ....graphs import EditError
from ... import theme
from ...inspector.form import Form
from ...inspector.line import Line, mark_faulty
from ...inspector.number_line import parse_number
from ...inspector.rows import Entry, Part, Row
from ...inspector.widgets import Widgets
from ...plain_text import tooltip
from .handles import round_step, tidy
from .study import Dial, Study

KNOB = 12  # pixels
_LOOK = f"""
QSlider::groove {{ height: 4px; background: {theme.HOVER}; border-radius: 2px; }}
QSlider::handle {{ width: {KNOB}px; margin: -4px 0; border-radius: 6px; background: {theme.TEXT}; }}
QSlider::handle:hover, QSlider::handle:focus {{ background: {theme.ACCENT}; }}
"""


def on_dial(dial: Dial, number: float) -> float:
    """The nearest tidy number in a dial's range."""
    if not dial.is_whole:
        number = tidy(number, round_step((dial.high - dial.low) / 200))
    return min(dial.high, max(dial.low, round(number) if dial.is_whole else number))


class Slider(QSlider):
    """A click goes straight to its place. `line`, which its owner places, takes any number."""

    moved = Signal(str, object)  # an input's name, and a number

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._style = _Jumping()
        self._style.setParent(self)
        self.setStyle(self._style)
        self.setStyleSheet(_LOOK)
        self.dial = Dial("", 0.0, 1.0)
        self.line = Line()
        self.line.setFixedWidth(64)
        self.line.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.line.setStyleSheet("QLineEdit { padding: 1px 4px }")
        self.line.entered.connect(self._enter)
        self.valueChanged.connect(self._slide)

    def show_dial(self, dial: Dial, number: float) -> None:
        """Shows a number, and tells nobody."""
        self.dial, span = dial, dial.high - dial.low
        steps = min(round(span), 1000) if dial.is_whole else round(span / round_step(span / 200))
        self.blockSignals(True)
        self.setRange(0, steps)
        self.setPageStep(max(1, steps // 10))
        if not self.isSliderDown():
            self.setValue(round(steps * min(1.0, max(0.0, (number - dial.low) / span))))
        self.blockSignals(False)
        self.setAccessibleName(dial.name)
        self.line.show_text(f"{number:.10g}")
        if self.line.property("faulty") and not self.line.hasFocus():
            _mark(self.line, "")

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the plots."""
        event.ignore()

    def _slide(self, position: int) -> None:
        name, low, high, _ = self.dial
        number = on_dial(self.dial, low + (high - low) * position / self.maximum())
        self.moved.emit(name, {0: low, self.maximum(): high}.get(position, number))

    def _enter(self, text: str) -> None:
        try:
            number = parse_number(text, is_whole=self.dial.is_whole)
        except EditError as error:
            _mark(self.line, str(error))
        else:
            _mark(self.line, "")
            self.moved.emit(self.dial.name, number if self.dial.is_whole else float(number))


def _mark(line: QLineEdit, fault: str) -> None:
    mark_faulty(line, bool(fault))
    line.setToolTip(tooltip(fault))


class _Jumping(QProxyStyle):
    def styleHint(self, hint: QStyle.StyleHint, *others: Any, **named: Any) -> int:
        if hint == QStyle.StyleHint.SH_Slider_AbsoluteSetButtons:
            return Qt.MouseButton.LeftButton.value
        return super().styleHint(hint, *others, **named)


class OtherInputs(QWidget):
    """The inputs that are no numbers, as the inspector shows them."""

    moved = Signal(str, object)  # an input's name, and its value or None

    def __init__(self) -> None:
        super().__init__()
        self._widgets = Widgets()
        self.form = Form([], (), self._widgets)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self.form)

    def show_study(self, study: Study) -> None:
        """It hides if there are none."""
        dials = study.dials()
        rows: list[Row] = [
            Entry((name,), name, port, (study.value(name),), str)
            for name, port in study.ports().items()
            if name not in dials
        ]
        self.setVisible(bool(rows))
        if self.form.can_show(rows, ()):
            self.form.show_values(rows)
            return
        self.form.hide()
        self.form.deleteLater()
        self.form = Form(rows, (), self._widgets)
        self.form.edited.connect(self._set)
        self.form.dragged.connect(self._set)
        self._column.addWidget(self.form)

    def _set(self, entry: Entry, value: Any) -> None:
        value = value.put_in(entry.values[0]) if isinstance(value, Part) else value
        try:
            if value is not None:
                checked(literal(value, entry.port.type), entry.port)
        except Problem as problem:
            self.form.refuse(entry.key, str(problem))
        else:
            self.moved.emit(entry.label, value)
