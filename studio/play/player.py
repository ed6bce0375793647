"""Play, pause, step, stop and reload, for the studio's window."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ...compiler.projects import require_project
from ...compiler.workspace import Workspace
from ...graphs import Diagnostic, GraphError
from ...graphs.diagnostics import InShader
from . import pixels
from .building import Build, Shelf, build, states_of
from .faults import failure_line, located
from .flattened import pipeline_of, uses_of
from .layers import Outlines
from .live import Live
from .process import GameProcess
from .recorder import Plan
from .shader_faults import diagnostics_of
from .sights import Wish
from .taps import Tap

State = Literal["stopped", "playing", "paused"]
ASSET_PERIOD_MS = 500


class Player(QObject):
    """Runs one project's game. `texts` is always the unsaved documents, by path."""

    state_changed = Signal(str)
    logged = Signal(str)
    faulted = Signal(object)  # a Diagnostic
    traced = Signal(object)  # {graph source: Live}
    sampled = Signal(object)  # [(graph source, key, seconds, number)]
    tapped = Signal(object)  # [(the parts of a Tap, seconds, a number or an event's name)]
    recorded = Signal(object)  # the message of that name
    drawn = Signal(object)  # a Drawn
    shown = Signal()  # `picture`, `tick`, `ground`, `outlines` or `notice` has changed
    warned = Signal()  # `warning` has changed
    heard = Signal(object)  # each message of `runtime.debugging`'s protocol, once it is dealt with

    def __init__(self, root: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.root = Path(root)
        self.state: State = "stopped"
        self.picture: QImage | None = None
        self.tick, self.seconds = 0, 0.0
        self.layers: set[str] = set()  # those that are outlined
        self.outlines = Outlines()
        self.instances: dict[str, list[str]] = {}  # the paths of physics graphs, by their source
        self.captures_pointer = False  # as the game wishes
        self.ground: dict[str, Any] | None = None  # as `Walkers.report`, with the last `paint`
        self.notice = ""  # why the game is stopped, if not because it was told to
        self.busy = ""  # why the game's next frame is late, if it has said
        self.pipeline = ""  # the source of a graph to draw with, in place of the project's
        self.scene = ""  # likewise, of one to start in, until the game is stopped
        self.asked = self.running = (
            ""  # the sources of the last build's pipeline, and the picture's
        )
        self.wish = Wish()
        self._compile_failure = self._load_failure = ""
        self._shelf: Shelf | None = None
        self._plotted: list[tuple[str, str]] = []
        self._taps: list[Tap] = []
        self._plans: dict[str, Plan | None] = {}
        self._assets: dict[str, str] = {}
        self._asset_timer = QTimer(self, interval=ASSET_PERIOD_MS)
        self._asset_timer.timeout.connect(self._check_assets)
        self._process: GameProcess | None = None
        self._build: Build | None = None
        self._folder = ""  # of that build
        self._answered = ""  # the folder of the last build that the game has taken or refused
        self._made_from: tuple[Workspace, str] | None = None  # with its `pipeline`
        self._shader_errors: list[dict[str, Any]] = []
        self._texts: dict[Path, str] = {}
        self._size = (640, 360)
        self._serial = 0
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def warning(self) -> str:
        """Why the game runs older code than the documents have, if it does."""
        return self._compile_failure or self._load_failure

    @property
    def is_stand_in(self) -> bool:
        """Whether the picture is another pipeline's, because the one asked for can't run."""
        is_refused = self._load_failure and self._answered == self._folder
        return self.running not in ("", self.asked) and bool(self._compile_failure or is_refused)

    def play(self, texts: Mapping[Path, str]) -> None:
        """Starts the game, or goes on with it."""
        if self._process:
            self.reload(texts)
        elif failure := self._start(texts):
            self.logged.emit(f"The game can't start:\n{failure}")
        self._order("play", "playing")

    def preview(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> None:
        """Starts the game paused, unless it is running."""
        if self._process is None:
            self._start(texts, workspace)
            self._order("pause", "paused")

    def ask(self, wish: Wish) -> None:
        """Chooses what `drawn` reports, and the quality."""
        if self._process and wish != self.wish:
            self._process.send("wish", wish=wish)
        self.wish = wish

    def reload(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> None:
        """Brings an edit into the running game. One that doesn't compile changes nothing.

        A debug workspace that already has these texts saves compiling them again.
        """
        if self._process is None:
            return
        self._compile_failure, former = "", self.asked
        try:
            self._load(self._process, *self._compile(texts, workspace))
        except (GraphError, OSError) as error:
            self._compile_failure = failure_line(error)
            if isinstance(error, OSError):
                self.logged.emit(f"The edit can't reach the game: {error}")
        if former != self.asked == self.running:  # a paused game's frame is wanted after all
            self._process.send("wish", wish=self.wish)
        self.warned.emit()

    def plot(self, numbers: Iterable[tuple[str, str]]) -> None:
        """Chooses what `sampled` reports, as graph sources and keys of `Live.numbers`."""
        self._plotted = list(numbers)
        if self._process:
            self._process.send("plot", numbers=self._plotted)

    def tap(self, taps: Iterable[Tap]) -> None:
        """Chooses what `tapped` reports."""
        self._taps = list(taps)
        if self._process:
            self._process.send("tap", taps=self._taps)

    def outline(self, layers: Iterable[str]) -> None:
        """Chooses which of `LAYERS` come with each picture, as `outlines`."""
        self.layers = set(layers)
        if self._process:
            self._process.send("outline", layers=sorted(self.layers))

    def record(self, source: str, plan: Plan | None) -> None:
        """Chooses what `recorded` reports of a network."""
        if self._process and plan != self._plans.get(source):
            self._process.send("record", source=source, plan=plan)
        self._plans[source] = plan

    def pause(self) -> None:
        """Holds the game. Edits still reach it."""
        if self.state == "playing":
            self._order("pause", "paused")

    def step(self) -> None:
        """Runs one tick of a paused game."""
        if self._process and self.state == "paused":
            self._order("pause", "paused")  # it may be an error that holds it
            self._process.send("step")

    def send(self, command: str, **fields: Any) -> None:
        """Sends any command of `runtime.debugging`'s protocol. `heard` has the answers."""
        if self._process:
            self._process.send(command, **fields)

    def stop(self) -> None:
        """Ends the game, whatever it is doing."""
        self._stop("")

    def resize(self, width: int, height: int) -> None:
        """Sets the size of the frames to come, in the screen's own pixels."""
        size = pixels.fitted((width, height))
        if self._process and size != self._size:
            self._process.send("resize", size=size)
        self._size = size

    def hand_over(self, kind: str, *numbers: float) -> None:
        """Gives the game a signal of its input."""
        if self._process:
            self._process.send("input", signal=[kind, *numbers])

    def _compile(
        self, texts: Mapping[Path, str], workspace: Workspace | None
    ) -> tuple[Build, Workspace]:
        self._texts = {path.resolve(): text for path, text in texts.items()}
        if workspace is None or workspace.project is None:
            workspace = Workspace(require_project(self.root), debug=True, texts=texts)
        self.asked = pipeline_of(workspace, self.pipeline)
        return build(workspace, self.pipeline, self.scene), workspace

    def _start(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> str:
        """Returns why it can't, if it can't."""
        try:
            self._launch(*self._compile(texts, workspace))
        except (GraphError, OSError) as error:
            self._stop(f"The game can't start.\n{str(error).splitlines()[0]}")
            return str(error)
        return ""

    def _launch(self, first: Build, workspace: Workspace) -> None:
        self._process = process = GameProcess(self)
        process.told.connect(self._hear)
        process.printed.connect(self.logged)
        process.ended.connect(self._ended)
        process.send("resize", size=self._size)
        process.send("plot", numbers=self._plotted)
        process.send("wish", wish=self.wish)
        self.tap(self._taps)
        self.outline(self.layers)
        for source, plan in self._plans.items():
            process.send("record", source=source, plan=plan)
        self._load(process, first, workspace)
        self._asset_timer.start()
        self.notice = ""

    def _load(self, process: GameProcess, new: Build, workspace: Workspace) -> None:
        if new != self._build:
            self._shelf = self._shelf or Shelf()
            self._folder = self._shelf.put(new)
            self._build, self._assets, self._shader_errors = new, new.assets, []
            where = {"root": str(new.root), "folder": self._folder, "stamp": new.stamp}
            process.send("load", assets=new.assets, rules=new.rules(), **where)
        self._made_from = workspace, self.pipeline
        for error in self._shader_errors:  # the same code has the same errors, maybe on other lines
            for fault in self._diagnostics_of(error):
                self.faulted.emit(fault)

    def _diagnostics_of(self, error: Mapping[str, Any]) -> list[Diagnostic]:
        assert self._made_from
        workspace, uses = self._made_from[0], uses_of(*self._made_from)
        fault = InShader(error["line"] or 0, error["problem"])
        return list(diagnostics_of(workspace, uses, error["node"], fault, error["message"]))

    def _check_assets(self) -> None:
        if self._build and (states := states_of(self._build.assets)) != self._assets:
            self._assets = states
            self.reload(self._texts)

    def _order(self, command: str, state: State) -> None:
        if self._process:
            self._serial += 1
            self._process.send(command, serial=self._serial)
            self._enter(state)

    def _enter(self, state: State) -> None:
        if state != self.state:
            self.state = state
            self.state_changed.emit(state)

    def _stop(self, notice: str) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
        if self._shelf:
            self._shelf.close()
        self._asset_timer.stop()
        self._shelf, self._compile_failure, self._load_failure = None, "", ""
        self._build, self.picture, self.tick, self.notice = None, None, 0, notice
        self.running, self.ground, self.busy = "", None, ""
        self.outlines, self.instances, self.scene = Outlines(), {}, ""
        self._enter("stopped")
        self.shown.emit()

    def _ended(self, why: str) -> None:
        self.logged.emit(why)
        self._stop(why)

    def _hear(self, message: dict[str, Any]) -> None:
        match message["is"]:
            case "frame":
                self.picture, self.tick = message["image"], message["tick"]
                self.seconds, self.outlines = message["seconds"], Outlines.read(message["outlines"])
                self.instances = message.get("instances", self.instances)
                self.captures_pointer = message["captures"]
                self.running, self.busy = message["drawn"].pipeline, ""
                self.ground = message["ground"] and (self.ground or {}) | message["ground"]
                self.shown.emit()
                self.traced.emit(Live.of_each(self.tick, message["graphs"]))
                self.drawn.emit(message["drawn"])
                if message["samples"]:
                    self.sampled.emit(message["samples"])
                if message["readings"]:
                    self.tapped.emit(message["readings"])
            case "loaded":
                self._answered, self._load_failure = message["folder"], message["failure"]
                self.busy = ""
                if self._shelf and not self._load_failure:
                    self._shelf.drop_before(message["folder"], but=message["game_folder"])
                self.warned.emit()
            case "state" if message["serial"] == self._serial:
                self._enter("playing" if message["playing"] else "paused")
            case "busy":
                self.busy = message["text"]
                self.warned.emit()
            case "recorded":
                self.recorded.emit(message)
            case "log":
                self.logged.emit(message["text"])
            case "fault":
                fault = located(message, self._texts)
                self.logged.emit(str(fault))
                self.faulted.emit(fault)
            case "shader" if message["folder"] == self._folder:  # or it may be mended by now
                self._shader_errors.append(message)  # the game tells it once, and undo may return
                # After a build that failed, the texts are no longer those of the game's.
                faults = [] if self._compile_failure else self._diagnostics_of(message)
                for fault in faults[:1]:
                    self.logged.emit(str(fault))
                for fault in faults:
                    self.faulted.emit(fault)
            case "failed":
                self._stop(f"The game can't start.\n{message['text']}")
        self.heard.emit(message)
