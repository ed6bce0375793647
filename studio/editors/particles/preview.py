"""Keeps the particle graph in front running in the child."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from ....compiler.frames import frame_of
from ....compiler.projects import DEFAULT_PIPELINE
from ....compiler.stamps import Stamp
from ....graphs import GraphError
from ....nodes.ports import Port
from ...play.building import Build, build_of
from ...play.faults import failure_line
from ..material.painter import Order
from ..previewing import RunningPreview

if TYPE_CHECKING:
    from ...window import StudioWindow

_REST_S = 0.3  # before an effect that has ended plays again
_MOST_BURSTS = 32


class Preview(RunningPreview):
    """Its picture depends only on what is set and on the time, which can go either way."""

    CHILD = f"{__package__}.child"

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(window, parent)
        self.inputs: dict[str, Port] = {}
        self.values: dict[str, Any] = {}  # of the graph in front
        self.circles = False
        self._values: dict[Path, dict[str, Any]] = {}
        self._keywords: dict[str, str] = {}
        self._build: Build | None = None
        self._load: dict[str, Any] = {}
        self._bursts: list[float] = []
        self._take = 0

    @property
    def time(self) -> float:
        """Seconds since it was started."""
        return self._time

    def go_to(self, seconds: float) -> None:
        """Sets the clock."""
        self._now()
        self._time = seconds
        self.wake()

    def burst(self) -> None:
        """As `particles.burst` would, now."""
        self._bursts = [*self._bursts[-_MOST_BURSTS:], self._now()]
        self.wake()

    def restart(self) -> None:
        self._take, self._bursts = self._take + 1, []
        self.go_to(0.0)

    def follow(self) -> None:
        editor = self._window.tabs.editor
        editor = editor if editor and editor.document.graph.kind == "particles" else None
        is_another, self.editor = editor is not self.editor, editor
        if editor is None:
            return
        path = editor.document.path
        if is_another:
            self.values, self.inputs = self._values.setdefault(path, {}), {}
            self.picture, self.answer, self._fault = None, {}, ""
            self._build, self._load = None, {}
            self.restart()
        self.source = self._project.unit(path).source
        try:
            self._compile(path)
        except (GraphError, OSError) as error:
            self._failure = failure_line(error)
        self.wake()

    def _compile(self, path: Path) -> None:
        workspace, unit = self._project.workspace, self._project.unit(path)
        frame = frame_of(workspace, workspace.subgraph(DEFAULT_PIPELINE, path), unit)
        if (build := build_of(workspace, unit, frame)) != self._build:
            stamps = {
                each.source: Stamp(each.module, each.class_name, workspace.package)
                for each in workspace.with_used([unit])
                if each.kind == "material"
            }
            pipeline = Stamp(frame.module, frame.class_name, workspace.package)
            self._load = self._shelve(build) | {"pipeline": pipeline, "materials": stamps}
            self._build = build
        former, self._keywords = self.inputs, dict(unit.interface.keywords)
        self._failure, self.inputs = "", dict(unit.interface.inputs)
        for name in list(self.values):
            port = self.inputs.get(name)
            if port is None or former.get(name, port).type != port.type:
                del self.values[name]

    def _order(self) -> Order | None:
        if not (self._is_in_front and self._build and self.staging):
            return None
        is_over = self._now() > self.answer.get("length", self._time) + _REST_S
        if self.speed and is_over and not self.answer["is_endless"]:
            self._time, self._bursts = 0.0, []
        return {
            "path": "",
            "load": self._load,
            "files": sorted(self._build.assets),
            "take": self._take,
            "time": self._time,
            "values": {self._keywords[name]: value for name, value in self.values.items()},
            "bursts": self._bursts,
            "circles": self.circles,
            "staging": self.staging,
        }

    def _hear(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        if self.editor and order["take"] == self._take:
            if not self.picture:  # the time that the child took to start isn't the effect's
                self.go_to(order["time"])
            self.picture, self.answer = images.get("", self.picture), self.answer | answer
            self._mark(answer["fault"])
            self.changed.emit()
