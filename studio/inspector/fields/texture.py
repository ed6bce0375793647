"""A material's texture: its file, and how that is read."""

import dataclasses
from typing import Any

from PySide6.QtWidgets import QComboBox

from ....nodes.ports import Port
from ....nodes.shaders import TEXTURE
from ....runtime.assets.images import IMAGE_SUFFIXES
from .records import RecordField


class TextureField(RecordField):
    """One that is only a path is written as that alone."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return port.type == TEXTURE and super().suits(port, _as_table(value))

    def build(self) -> None:
        super().build()
        path = dataclasses.replace(self._ports["path"], asset=tuple(IMAGE_SUFFIXES))
        self._ports = {**self._ports, "path": path}

    def _show_mixed(self, values: tuple[Any, ...]) -> None:
        self._table = _as_table(values[0])
        super()._show_mixed(tuple(map(_as_table, values)))
        for box in self.findChildren(QComboBox):
            if not box.placeholderText():
                box.setPlaceholderText("as usual")

    def _enter(self, name: str, value: Any) -> None:
        table = {**self._table, name: value}
        table = {k: v for k, v in table.items() if v not in (None, self._ports[k].default)}
        self.edited.emit(table.get("path") if table.keys() <= {"path"} else table)


def _as_table(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else {} if value is None else value
