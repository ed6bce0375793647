"""Numbers and vectors."""

import functools
from typing import Any, ClassVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel

from ....compiler.expressions.conversions import takes_2d
from ....graphs import EditError
from ....nodes.port_types import FLOAT, INT, QUAT, VEC2, VEC3, Generic, PortType
from ....nodes.ports import Port
from ...diagram.typed_values import is_pitch
from ...diagram.values import is_number, is_vector
from ...plain_text import label
from ..expression_line import formula_in
from ..number_line import NumberLine, parse_number
from ..rows import Part
from .base import MIXED, Field
from .text import TomlField

_AXIS_COLORS = ("#b5545c", "#6c9a4a", "#4c7cc4", "#6b7280")


class NumberField(TomlField):
    """A number. Typing `= a * 2` or a list in it makes the port that instead."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        if is_number(value):
            return port.type in (INT, FLOAT, VEC2, VEC3) or isinstance(port.type, Generic)
        return value is None and port.type in (INT, FLOAT)

    def build(self) -> None:
        self._numbers = NumberLine(
            self.port.range, is_whole=self.port.type == INT, is_pitch=is_pitch(self.port)
        )
        self._numbers.dragged.connect(self.dragged)
        self._numbers.dropped.connect(self.edited)
        self._numbers.cancelled.connect(self._cancelled)
        self._add_line(self._numbers)
        self.fault = _take_expressions(self, [self._numbers])

    def show_value(self, value: Any) -> None:
        self.line.setPlaceholderText("")
        self._numbers.show_number(value)

    def parse(self, text: str) -> Any:
        if text.strip()[:1] in ("", "{", "[", '"', "=") or text.strip() in ("true", "false"):
            return super().parse(text)
        return parse_number(text, self.port.range, is_whole=self.port.type == INT)


class Vec3Field(Field):
    """A number for each axis. A rotation is three angles, in degrees."""

    AXES: ClassVar = "xyz"
    TYPES: ClassVar[tuple[PortType, ...]] = (VEC3, QUAT)

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        if value is None:
            return port.type in cls.TYPES
        is_typed = port.type in cls.TYPES or isinstance(port.type, Generic)
        return is_typed and is_vector(value, len(cls.AXES))

    def build(self) -> None:
        self.lines = [NumberLine(self.port.range) for _ in self.AXES]
        across = QHBoxLayout()
        self.row.addLayout(across)
        for axis, line in enumerate(self.lines):
            line.setToolTip(self.AXES[axis])
            line.setStyleSheet(f"QLineEdit {{ border-left: 2px solid {_AXIS_COLORS[axis]} }}")
            line.entered.connect(functools.partial(self._enter, axis))
            line.dragged.connect(lambda n, axis=axis: self.dragged.emit(self._part(axis, n)))
            line.dropped.connect(lambda n, axis=axis: self.edited.emit(self._part(axis, n)))
            line.cancelled.connect(self._cancelled)
            across.addWidget(line)
        self.fault = _take_expressions(self, self.lines)
        self.setFocusProxy(self.lines[0])

    def show_value(self, value: Any) -> None:
        self._show_mixed((value,))

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        for axis, line in enumerate(self.lines):
            numbers = {vector[axis] if vector else None for vector in values}
            line.setPlaceholderText(MIXED if len(numbers) > 1 else self.AXES[axis])
            line.show_number(numbers.pop() if len(numbers) == 1 else None)

    def _part(self, axis: int, number: float) -> Part:
        return Part(axis, number, len(self.AXES))

    def _enter(self, axis: int, text: str) -> None:
        if self._entry.scope and _is_formula(text) and formula_in(text):
            self.edited.emit({"expr": formula_in(text)})
            return
        try:
            number = parse_number(text or "0", self.port.range)
        except EditError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(self._part(axis, number))


class Vec2Field(Vec3Field):
    """Two numbers."""

    AXES, TYPES = "xy", (VEC2,)

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return super().suits(port, value) or (takes_2d(port.type) and is_vector(value, 2))


class Vec4Field(Vec3Field):
    """A rotation that is written as a quaternion."""

    AXES, TYPES = "xyzw", (QUAT,)


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith("=")


def _take_expressions(field: Field, lines: list[NumberLine]) -> QLabel:
    """A line that starts with `=` has the field to itself, and its fault in the returned label."""

    def make_room() -> None:
        chosen = [line for line in lines if field._entry.scope and _is_formula(line.text())]
        for line in lines:
            if line.isHidden() != (is_hidden := bool(chosen) and line not in chosen):
                line.setHidden(is_hidden)

    fault = label(look="error", wrap=True)
    field.row.setDirection(QBoxLayout.Direction.TopToBottom)
    field.row.addWidget(fault)
    for line in lines:
        line.check_with(
            lambda line=line: field._entry.scope if _is_formula(line.text()) else None, fault
        )
        if len(lines) > 1:
            line.textChanged.connect(make_room)
    return fault
