"""Keeps the screen in front drawn by the child."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from ....compiler.kinds.screen.ports import component_of
from ....graphs import GraphError
from ....nodes.port_types import STR
from ....nodes.ports import Port
from ....runtime.ui.components import ITEM
from ...inspector.slots import zero_of
from ...play.building import Build, build_of
from ...play.faults import failure_line
from ..material.painter import Order
from ..previewing import RunningPreview

if TYPE_CHECKING:
    from ...window import StudioWindow


class Wishes(NamedTuple):
    """How a page wants its screen drawn."""

    aspect: float
    pixels: tuple[int, int]
    backdrop: tuple[float, float, float]
    shown: Mapping[str, bool]  # in place of some widgets' `visible`
    styles: Mapping[str, Mapping[str, Any]]  # the keys of a drag, by widget
    sought: str  # a widget to scroll into view
    is_trying: bool


class Preview(RunningPreview):
    """One for a window. The page that is in sight sets `wishes`."""

    CHILD = f"{__package__}.child"

    heard = Signal(object, object)  # a new picture or None, and the answer

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(window, parent)
        self.wishes: Wishes | None = None
        self.signals: list[list[Any]] = []  # of input, that the child hasn't had yet
        self._build: Build | None = None
        self._load: dict[str, Any] = {}
        self._take = 0

    def restart(self) -> None:
        self._take += 1
        self.wake()

    def follow(self) -> None:
        editor = self._window.screens.editor
        if editor is not self.editor:
            self.editor, self.picture, self._fault = editor, None, ""
            self._build, self._take = None, self._take + 1
        if editor is None:
            return
        self.source = self._project.unit(editor.document.path).source
        try:
            self._compile(editor.document.path)
        except (GraphError, OSError) as error:
            self._failure = failure_line(error)
        self.wake()

    def _compile(self, path: Path) -> None:
        unit = self._project.unit(path)
        if (build := build_of(self._project.workspace, unit)) != self._build:
            inputs, keywords = unit.interface.inputs, unit.interface.keywords
            samples = {keywords[n]: _sample(n, port) for n, port in inputs.items() if port.required}
            items = {
                name: _sample(ITEM, inner.interface.inputs[ITEM])
                for name, each in unit.nodes.items()
                if (inner := component_of(each)) and ITEM in inner.interface.inputs
            }
            self._load = self._shelve(build) | {"inputs": samples, "items": items}
            self._build = build
        self._failure = ""

    def _order(self) -> Order | None:
        if not (self._is_in_front and self._build and self.wishes):
            return None
        signals, self.signals = self.signals, []
        return self.wishes._asdict() | {
            "path": "",
            "load": self._load,
            "files": sorted(self._build.assets),
            "take": self._take,
            "time": self._now(),
            "signals": signals,
        }

    def _hear(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        if self._shelf:
            self._shelf.drop_before(order["load"]["folder"])
        if self.editor and order["take"] == self._take:
            self.picture = images.get("", self.picture)
            self._mark(answer["fault"])
            self.heard.emit(images.get(""), answer)
            self.changed.emit()


def _sample(name: str, port: Port) -> Any:
    return name if port.type == STR else zero_of(port.type)
