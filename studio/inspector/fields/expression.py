"""Expressions, with completion and with errors as they are typed."""

from typing import Any

from PySide6.QtWidgets import QBoxLayout

from ....nodes.ports import Port
from ... import theme
from ...plain_text import label
from ..expression_line import ExpressionLine, formula_in
from ..expressions import Scope
from .text import TomlField


class ExpressionField(TomlField):
    """`{ expr = … }`. A faulty one is written too: the node shows its fault, and it isn't lost."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("expr"), str)

    def build(self) -> None:
        self.row.setDirection(QBoxLayout.Direction.TopToBottom)
        self._expression = ExpressionLine()
        self._expression.setFont(theme.font(12, fixed=True))
        self._add_line(self._expression)
        self.fault = label(look="error", wrap=True)
        self.row.addWidget(self.fault)
        self._expression.check_with(lambda: self._entry.scope or Scope({}), self.fault)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._expression.check()

    def text_of(self, value: Any) -> str:
        return value["expr"] if value else ""

    def parse(self, text: str) -> Any:
        return {"expr": formula_in(text)} if formula_in(text) else None


class ConditionField(ExpressionField):
    """A `bool` that is seldom constant. `true` and `false` are written as plain values."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, bool | None) or super().suits(port, value)

    def show_value(self, value: Any) -> None:
        """A default is only a hint, which typing needn't clear first."""
        is_default = not self._entry.is_written
        super().show_value(None if is_default else value)
        self.line.setPlaceholderText(self.text_of(value) * is_default or "a condition")

    def text_of(self, value: Any) -> str:
        return str(value).lower() if isinstance(value, bool) else super().text_of(value)

    def parse(self, text: str) -> Any:
        return {"true": True, "false": False}.get(formula_in(text), super().parse(text))


class BareExpressionField(ExpressionField):
    """An expression that is written as plain text, as a guard is."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, str | None)

    def text_of(self, value: Any) -> str:
        return value or ""

    def parse(self, text: str) -> Any:
        return formula_in(text) or None
