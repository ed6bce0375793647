"""Keeps the audio graph in front running in the child, while it is asked to play."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from ....compiler.kinds.audio.facts import facts_of
from ....compiler.workspace import Workspace
from ....graphs import GraphError
from ....nodes.port_types import SIGNAL, core
from ....nodes.ports import Port
from ....runtime.audio.mixing.graph import STOCK_BUSES
from ...play.building import Build, build_of
from ...play.faults import failure_line
from ..material.painter import Order
from ..previewing import RunningPreview
from .scales import INPUT, PINK, PULSES, SILENCE

if TYPE_CHECKING:
    from ...window import StudioWindow

TEST_LEVEL = -18.0  # dB


class Send(NamedTuple):
    """What goes to one bus. `sound` is a test signal or a file."""

    sound: str = SILENCE
    decibels: float = TEST_LEVEL
    hertz: float = 1000.0


def bus_order(name: str) -> tuple[int, str]:
    """The stock buses come first, in their own order."""
    return (*STOCK_BUSES, name).index(name), name


class Audition(RunningPreview):
    """There is no process, and nothing is compiled for it, until it first plays."""

    CHILD = f"{__package__}.child"

    heard = Signal(object)  # a reading

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(window, parent)
        self.is_playing = False
        self.look: dict[str, Any] = {}  # the arguments of `MeteredMixing.reading`
        self.inputs: dict[str, Port] = {}  # those for control values
        self.buses: list[str] = []  # and then the signal inputs
        self.values: dict[str, Any] = {}  # these two are of the graph in front
        self.sends: dict[str, Send] = {}
        self._kept: dict[Path, tuple[dict[str, Any], dict[str, Send]]] = {}
        self._build: Build | None = None
        self._load: dict[str, Any] = {}
        self._running: dict[str, Any] = {}  # the load that the child has taken
        self._take = 0
        self._last: Order | None = None
        window.muting.toggled.connect(self.wake)

    def play(self, is_playing: bool) -> None:
        """Goes on from where it stopped."""
        self.is_playing = is_playing
        self.follow()

    def restart(self) -> None:
        self._take += 1
        self.play(True)

    def follow(self, workspace: Workspace | None = None) -> None:
        """A workspace stands in for the project's, until the next call."""
        editor = self._window.tabs.editor
        editor = editor if editor and editor.document.graph.kind == "audio" else None
        if editor is not self.editor:
            self.is_playing, self.answer, self._fault, self._failure = False, {}, "", ""
            self.inputs, self.buses, self._build, self._take = {}, [], None, self._take + 1
        self.editor = editor
        if editor:
            self.values, self.sends = self._kept.setdefault(editor.document.path, ({}, {}))
            self._read(editor.document.path, workspace or self._project.workspace)
        self.wake()

    def _read(self, path: Path, workspace: Workspace) -> None:
        unit = workspace.compile(path)
        self.source = unit.source
        try:
            if self.is_playing and (build := build_of(workspace, unit)) != self._build:
                self._load, self._build = self._shelve(build), build
            self._failure = ""
        except (GraphError, OSError) as error:
            self._failure = failure_line(error)
        if self._failure or not unit.code:
            return
        former, ports = self.inputs, unit.interface.inputs
        self.inputs = {name: port for name, port in ports.items() if core(port.type) != SIGNAL}
        signals = [INPUT + name for name in ports if name not in self.inputs]
        self.buses = [*sorted(facts_of(unit).buses, key=bus_order), *signals]
        for name in list(self.values):
            if name not in self.inputs or former.get(name, ports[name]).type != ports[name].type:
                del self.values[name]
        if self.buses and not self.sends:  # so that Play gives something to hear
            self.sends[self.buses[0]] = Send(PINK, TEST_LEVEL - 6)
            self.sends.update({"voice": Send(PULSES, hertz=440.0)} if "voice" in self.buses else {})

    def _order(self) -> Order | None:
        if not (self.editor and self._build and self.look):  # the child may have to be stopped
            return self._last and self._last | {"is_playing": False}
        self._last = {
            "path": "",
            "load": self._load,
            "files": [],
            "take": self._take,
            "time": self._now() if self.is_playing else 0.0,
            "is_playing": self.is_playing,
            "is_muted": self._window.muting.isChecked(),
            "values": dict(self.values),
            "feeds": {name: self.sends.get(name, Send()) for name in self.buses},
            "look": self.look,
        }
        return self._last

    def _hear(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        if self.editor and order["take"] == self._take:
            former, self.answer = self.answer, answer
            if self._shelf and order["load"] == self._load != self._running:
                self._running = self._load
                self._shelf.drop_before(self._load["folder"])
            self._mark(answer["fault"])
            if any(former.get(key) != answer[key] for key in ("fault", "has_device")):
                self.changed.emit()
            self.heard.emit(answer["reading"])

    def _fail(self, why: str) -> None:
        self.is_playing, self._last = False, None
        super()._fail(why)
