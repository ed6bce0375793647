"""The studio's end of a graph that is being tried."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, Signal

from ...compiler.workspace import Workspace
from ...graphs import GraphError
from ..play.building import Shelf
from ..play.faults import failure_line, located
from ..play.live import Live
from ..play.process import ChildProcess
from .orders import Load, Order, Set
from .planning import Plan, plan_of, scene_of
from .stage import NO_SCENE

SILENT_SECONDS = 3.0


class Sight(NamedTuple):
    """How the graph is doing. Values are as a file writes them."""

    tick: int
    graphs: Mapping[str, Live]
    states: list[str]
    running: list[str]
    finished: bool
    variables: Mapping[str, Any]  # the inputs too
    objects: Mapping[str, list[float]]
    others: Mapping[str, Mapping[str, tuple[str, Any]]]  # objects' variables: types and values
    home: str
    homes: list[str]


class Trial(QObject):
    """Nothing here waits for the child."""

    changed = Signal()
    logged = Signal(object)  # [(tick or None, role, text)]
    faulted = Signal(object)  # a Diagnostic
    restarted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.plan: Plan | None = None
        self.sight: Sight | None = None
        self.is_playing = False
        self.seed, self.home = 0, ""
        self.added: list[str] = []  # objects that the user has asked for
        self._inputs: dict[str, Any] = {}  # as the user has set them
        self._first_inputs: dict[str, Any] = {}  # and as those were at the start
        self._compile_failure = self._load_failure = ""
        self._process: ChildProcess | None = None
        self._shelf: Shelf | None = None
        self._folder, self._has_scene = "", False
        self._workspace: Workspace | None = None
        self._serial = self._answered = self._loaded = 0
        self._last_news = 0.0
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def failure(self) -> str:
        """Why the graph isn't running, or runs older code than its document has."""
        return self._compile_failure or self._load_failure

    @property
    def is_busy(self) -> bool:
        """Whether a report is due."""
        return self._process is not None and (self.is_playing or self._answered != self._serial)

    @property
    def is_silent(self) -> bool:
        """Whether a report is long overdue."""
        return self.is_busy and time.monotonic() - self._last_news > SILENT_SECONDS

    def start(self, workspace: Workspace, path: Path) -> None:
        """Tries a graph from its beginning."""
        if path != self.path:
            self.stop()
            self.path, self.home, self.added, self._inputs = path, "", [], {}
        self._workspace = workspace
        self.restart()

    def restart(self) -> None:
        """Starts again, with the inputs as they have been set."""
        if self._answered != self._serial or self.is_silent:  # it may never answer
            self._end_process()
        self._first_inputs, self.plan, self.sight = dict(self._inputs), None, None
        self.restarted.emit()
        self._load()

    def reload(self, workspace: Workspace) -> None:
        """Brings in any edit. One that doesn't compile changes nothing."""
        if self.path:
            self._workspace = workspace
            self._load()

    def add_object(self, path: str) -> None:
        """Shows an object's position. If there is no such object, one stands in."""
        self.added.append(path)
        self._load()

    def set(self, name: str, value: Any) -> None:
        """Gives an input or a variable a value, as plain data."""
        if self.plan and name in self.plan.inputs:
            self._inputs[name] = value
        self.order(Set(name, value))

    def order(self, order: Order) -> None:
        """Sends an order to the child, if there is one."""
        if self._process:
            if not self.is_busy:
                self._last_news = time.monotonic()
            self._serial += 1
            self._process.send(type(order).__name__, serial=self._serial, fields=vars(order))

    def stop(self) -> None:
        """Ends the trial, whatever the graph is doing."""
        self._end_process()
        self.path = self.plan = self.sight = self._workspace = None
        self._compile_failure = self._load_failure = ""
        self.changed.emit()

    def _load(self) -> None:
        if self.path is None or self._workspace is None:
            return
        try:
            plan = self._planned(self._workspace, self.path)
            self._compile_failure = ""
            if not self.plan or plan[:2] != self.plan[:2]:
                self._send_build(plan)
            self.plan = plan
        except (GraphError, OSError) as error:
            self._compile_failure = failure_line(error)
        self.changed.emit()

    def _planned(self, workspace: Workspace, path: Path) -> Plan:
        unit, scene = workspace.compile(path), scene_of(workspace)
        try:
            plan = plan_of(workspace, unit, scene if self._has_scene or not self.plan else None)
        except GraphError:
            if self.sight and self.sight.home != NO_SCENE:
                raise
            plan = plan_of(workspace, unit, None)
            if not self.plan:
                self.logged.emit([(0, "note", "The scene has an error, so it is left out.")])
        self._has_scene = plan.order["scene"] is not None
        plan.order["added"] = list(self.added)
        return plan

    def _send_build(self, plan: Plan) -> None:
        if self.is_silent and self.sight:  # the edit may be what mends its endless loop
            self._end_process()
        self._shelf = self._shelf or Shelf()
        self._folder = self._shelf.put(plan.build)
        if self._process is None:
            self._process = process = ChildProcess(self, "The graph", f"{__package__}.child")
            process.told.connect(self._hear)
            process.printed.connect(lambda text: self.logged.emit([(None, "printed", text)]))
            process.ended.connect(self._ended)
        choices = {"seed": self.seed, "home": self.home, "inputs": self._first_inputs}
        self.order(Load(folder=self._folder, restart=not self.plan, **choices, **plan.order))
        self._loaded = self._serial

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
        if self._shelf:
            self._shelf.close()
        self._shelf, self.is_playing, self._answered = None, False, self._serial

    def _ended(self, why: str) -> None:
        self._end_process()
        self.sight, self._load_failure = None, why
        self.logged.emit([(None, "error", why)])
        self.changed.emit()

    def _hear(self, message: dict[str, Any]) -> None:
        self._last_news = time.monotonic()
        if message["is"] == "fault" and self._workspace:
            self.faulted.emit(located(message, self._workspace.texts))
        elif message["is"] == "report":
            self._answered, self.is_playing = message["serial"], message["playing"]
            self._load_failure, self.sight = message["failure"], None
            if "tick" in message:
                message["graphs"] = Live.of_each(message["tick"], message["graphs"])
                self.sight = Sight(*(message[name] for name in Sight._fields))
            if self._shelf and self._answered >= self._loaded and not self._load_failure:
                self._shelf.drop_before(self._folder)
            if message["lines"]:
                self.logged.emit(message["lines"])
            self.changed.emit()
