"""The widgets that are one line of text."""

from typing import Any

from ....graphs import EditError
from ....nodes.port_types import STR
from ....nodes.ports import Port
from ...diagram.values import parse_line, toml_line
from ..expression_line import formula_in
from ..line import Line
from .base import MIXED, Field


class TomlField(Field):
    """Any value at all, as one line of TOML. After `=` it is an expression."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return True

    def build(self) -> None:
        self._add_line(Line())

    def show_value(self, value: Any) -> None:
        self.line.setPlaceholderText("")
        self.line.show_text(self.text_of(value))

    def text_of(self, value: Any) -> str:
        """How a value is typed."""
        return toml_line(value)

    def parse(self, text: str) -> Any:
        """The value that some typing stands for. Raises `EditError`."""
        if self._entry.scope and text.lstrip().startswith("="):
            if not (formula := formula_in(text)):
                raise EditError("'=' needs an expression after it.")
            return {"expr": formula}
        return parse_line(text)

    def _add_line(self, line: Line) -> None:
        self.line = line
        line.entered.connect(self._enter)
        self.row.addWidget(line, 1)
        self.setFocusProxy(line)

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self.show_value(None)
        self.line.setPlaceholderText(MIXED)

    def _enter(self, text: str) -> None:
        try:
            value = self.parse(text)
        except EditError as error:
            self.refused.emit(str(error))
        else:
            self.edited.emit(value)


class TextField(TomlField):
    """One line of text, with no quotes round it."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        is_line = isinstance(value, str) and value.isprintable()
        return port.type == STR and (value is None or is_line)

    def text_of(self, value: Any) -> str:
        return value or ""

    def parse(self, text: str) -> Any:
        return text
