"""Play, pause, step, stop and reload, for the studio's window."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QCoreApplication, QObject, Signal
from PySide6.QtGui import QImage

from ...compiler.projects import require_project
from ...compiler.stamps import EXISTS
from ...compiler.workspace import Workspace
from ...graphs import Diagnostic, GraphError
from ...graphs.diagnostics import InShader
from ..assets.material_names import PatientWorkspace
from ..watching.assets import AssetWatch
from . import pixels
from .building import Build, Shelf, build
from .faults import failure_line, located
from .flattened import pipeline_of, uses_of
from .layers import Outlines
from .live import Live
from .moments import Moment
from .process import GameProcess
from .recorder import Plan
from .shader_faults import diagnostics_of, in_material
from .sights import Wish
from .taps import Tap

if TYPE_CHECKING:
    from ...runtime.debugging import Address
    from .link import GameLink
    from .recorded import Recorded

State = Literal["stopped", "playing", "paused"]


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
    started = Signal()  # there is a new game, which has yet to be told to play
    ordered = Signal()  # it has been told to play, pause or step
    debugged = Signal(object)  # each `moment`, and None once the game is stopped
    heard = Signal(object)  # each message of `runtime.debugging`'s protocol, once it is dealt with

    def __init__(self, root: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.root = Path(root)
        self.state: State = "stopped"
        self.picture: QImage | None = None
        self.tick, self.seconds = 0, 0.0
        self.moment: Moment | None = None
        self.trace: Recorded | None = None  # the one that is open
        self.attached = ""  # the address of the game, if the studio didn't start it
        self.layers: set[str] = set()  # those that are outlined
        self.outlines = Outlines()
        self.instances: dict[str, list[str]] = {}  # the paths of physics graphs, by their source
        self.captures_pointer = False  # as the game wishes
        self.has_menu = self.is_typing = False  # on its screens
        self.copied = ""  # from a text field there, in the last frame
        self.ground: dict[str, Any] | None = None  # as `Walkers.report`, with the last `paint`
        self.notice = ""  # why the game is stopped, if not because it was told to
        self.busy = ""  # why the game's next frame is late, if it has said
        self.pipeline = ""  # the source of a graph to draw with, in place of the project's
        self.scene = ""  # likewise, of one to start in, until the game is stopped
        self.asked = self.running = (
            ""  # the sources of the last build's pipeline, and the picture's
        )
        self.drafts: Callable[[], dict[str, str]] = dict  # gives those of unsaved images
        self.wish = Wish()
        self._compile_failure = self._load_failure = ""
        self._shelf: Shelf | None = None
        self._plotted: list[tuple[str, str]] = []
        self._weighed = ""
        self._taps: list[Tap] = []
        self._plans: dict[str, Plan | None] = {}
        self.assets = AssetWatch(self)
        self.assets.changed.connect(self._take_assets)
        self._process: GameProcess | GameLink | None = None
        self._is_foreign = False  # the attached game is another folder's, and takes no edits
        self.is_hosted = False  # it is a host program's, which compiles for itself
        self._build: Build | None = None
        self._first_assets: dict[str, str] = {}  # as an attached game is taken to have them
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
        is_other = self.running not in ("", self.asked) and self.trace is None
        return is_other and bool(self._compile_failure or is_refused)

    def play(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> None:
        """Starts the game, or goes on with it. `workspace` is for the latter, as in `reload`."""
        if self._process:
            self.reload(texts, workspace)
        elif failure := self._start(texts):
            self.logged.emit(f"The game can't start:\n{failure}")
        self._order("play", "playing")

    def preview(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> None:
        """Starts the game paused, unless it is running."""
        if self._process is None:
            self._start(texts, workspace)
            self._order("pause", "paused")

    def open_trace(self, trace: "Recorded", texts: Mapping[Path, str]) -> None:
        """Starts a recorded game, paused at its end."""
        self.stop()
        self.trace = trace
        if failure := self._start(texts):
            self.logged.emit(f"The trace can't be opened:\n{failure}")
        self._order("pause", "paused")

    def attach(self, address: "Address", texts: Mapping[Path, str]) -> None:
        """Takes on a game that is taken to run the files as they are saved."""
        from .link import GameLink

        self.stop()
        self._texts = dict(texts)
        self._connect(link := GameLink(self, address, self.root))
        self.attached = link.place
        self.started.emit()
        self._order("play", "playing")

    def ask(self, wish: Wish) -> None:
        """Chooses what `drawn` reports, and the quality."""
        if self._process and wish != self.wish:
            self._process.send("wish", wish=wish)
        self.wish = wish

    def reload(self, texts: Mapping[Path, str], workspace: Workspace | None = None) -> None:
        """Brings an edit into the running game. One that doesn't compile changes nothing.

        A debug workspace that already has these texts saves compiling them again.
        """
        if self._process is None or self._is_foreign:
            return
        if self.is_hosted:
            self._texts = {path.resolve(): text for path, text in texts.items()}
            self._process.send(
                "edit", texts={str(path): text for path, text in self._texts.items()}
            )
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

    def weigh(self, source: str) -> None:
        """Chooses the animation graph whose `Live` has weights, or with no source none."""
        if source != self._weighed:
            self._weighed = source
            self.send("weigh", source=source)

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

    def step(self, by: Literal["tick", "node", "back"] = "tick") -> None:
        """Moves a paused game on by a tick or to the next node, or back by a tick."""
        if self._process and self.state == "paused":
            self._order("pause", "paused")  # it may be an error that holds it
            self._process.send("step", by=by)

    def seek(self, tick: int, hurry: bool = False) -> None:
        """Pauses at a tick of the timeline. `hurry` is for a drag, and spares the nodes' values."""
        self.pause()
        self.send("seek", tick=tick, hurry=hurry)

    def replay(self) -> None:
        """Plays the recorded future, and pauses at its end."""
        self._order("play", "playing", replay=True)

    def send(self, command: str, **fields: Any) -> None:
        """Sends any command of `runtime.debugging`'s protocol. `heard` has the answers."""
        if self._process:
            self._process.send(command, **fields)

    def stop(self) -> None:
        """Ends the game, whatever it is doing. An attached one is let go, and plays on."""
        self._stop("")

    def resize(self, width: int, height: int) -> None:
        """Sets the size of the frames to come, in the screen's own pixels."""
        size = pixels.fitted((width, height))
        if self._process and size != self._size:
            self._process.send("resize", size=size)
        self._size = size

    def hand_over(self, kind: str, *values: float | str) -> None:
        """Gives the game a signal of its input."""
        if self._process:
            self._process.send("input", signal=[kind, *values])

    def _compile(
        self, texts: Mapping[Path, str], workspace: Workspace | None
    ) -> tuple[Build, Workspace]:
        self._texts = {path.resolve(): text for path, text in texts.items()}
        if self.trace:
            return self.trace.build(texts, self.pipeline, workspace)
        if workspace is None or workspace.project is None:
            workspace = PatientWorkspace(require_project(self.root), debug=True, texts=texts)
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
        self._connect(process := GameProcess(self))
        self._load(process, first, workspace)
        self.started.emit()

    def _connect(self, process: "GameProcess | GameLink") -> None:
        self._process = process
        process.told.connect(self._hear)
        process.printed.connect(self.logged)
        process.ended.connect(self._ended)
        process.send("resize", size=self._size)
        process.send("plot", numbers=self._plotted)
        process.send("weigh", source=self._weighed)
        process.send("wish", wish=self.wish)
        self.tap(self._taps)
        self.outline(self.layers)
        for source, plan in self._plans.items():
            process.send("record", source=source, plan=plan)
        self.notice = ""

    def _meet(self, root: str) -> None:
        """An attached game has answered. Only what differs from the saved files is an edit."""
        texts, self._is_foreign = self._texts, Path(root) != self.root.resolve()
        if self._is_foreign:
            self.logged.emit(f"The attached game runs from {root}, so it won't get your edits.")
            return
        if not self.is_hosted:
            with contextlib.suppress(GraphError, OSError):
                self._build = self._stamped(self._compile({}, None)[0])
                self._first_assets = self._build.assets
        if texts:
            self.reload(texts)

    def _load(self, process: "GameProcess | GameLink", new: Build, workspace: Workspace) -> None:
        if (new := self._stamped(new)._replace(drafts=self.drafts())) != self._build:
            trace = str(self.trace.path) if self.trace and self._build is None else ""
            self._shelf = self._shelf or Shelf()
            self._folder = self._shelf.put(new)
            self._build, self._shader_errors = new, []
            where = {"root": str(new.root), "folder": self._folder, "stamp": new.stamp}
            assets = {
                "assets": new.assets,
                "first_assets": self._first_assets,
                "drafts": new.drafts,
            }
            process.send("load", rules=new.rules(), trace=trace, **where, **assets)
        self._made_from = workspace, self.pipeline
        for error in self._shader_errors:  # the same code has the same errors, maybe on other lines
            for fault in self._diagnostics_of(error):
                self.faulted.emit(fault)

    def _diagnostics_of(self, error: Mapping[str, Any]) -> list[Diagnostic]:
        assert self._made_from
        workspace = self._made_from[0]
        if source := error.get("material"):
            return list(in_material(workspace, source, error["node"], error["message"]))
        uses = uses_of(*self._made_from) if workspace.project else []
        fault = InShader(error["line"] or 0, error["problem"])
        return list(diagnostics_of(workspace, uses, error["node"], fault, error["message"]))

    def _stamped(self, made: Build) -> Build:
        return made._replace(assets=self.assets.stamped(made.assets))

    def _take_assets(self, files: set[str]) -> None:
        """The last workspace will do, unless one of the files is compiled in."""
        workspace = self._made_from[0] if self._made_from and not self._compile_failure else None
        read = (
            (each for seen in workspace.read.values() for each in seen.items()) if workspace else ()
        )
        is_stale = any(str(path) in files and state != EXISTS for path, state in read)
        self.reload(self._texts, None if is_stale else workspace)

    def _order(self, command: str, state: State, **fields: Any) -> None:
        if self._process:
            self._serial += 1
            self._process.send(command, serial=self._serial, **fields)
            self._enter(state)
            self.ordered.emit()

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
        self.assets.forget()
        self._shelf, self._compile_failure, self._load_failure = None, "", ""
        self._build, self.picture, self.tick, self.notice = None, None, 0, notice
        self.running, self.ground, self.busy = "", None, ""
        self.outlines, self.instances, self.scene = Outlines(), {}, ""
        self.moment, self.trace, self.attached, self._is_foreign = None, None, "", False
        self._made_from, self.is_hosted, self._first_assets = None, False, {}
        self._enter("stopped")
        self.debugged.emit(None)
        self.shown.emit()

    def _ended(self, why: str) -> None:
        self.logged.emit(why)
        self._stop(why)

    def _take_moment(self, message: dict[str, Any]) -> None:
        self.tick, self.seconds, self.busy = message["tick"], message["seconds"], ""
        self.moment = Moment.read(message["debug"])
        self.shown.emit()
        self.traced.emit(Live.of_each(self.tick, message["graphs"]))
        self.debugged.emit(self.moment)
        if message["samples"]:
            self.sampled.emit(message["samples"])

    def _hear(self, message: dict[str, Any]) -> None:
        match message["is"]:
            case "frame":
                self.picture, self.outlines = message["image"], Outlines.read(message["outlines"])
                self.instances = message.get("instances", self.instances)
                self.captures_pointer = message["captures"]
                self.has_menu, self.is_typing = message["menu"], message["typing"]
                self.copied = message["copied"]
                self.running = message["drawn"].pipeline
                self.ground = message["ground"] and (self.ground or {}) | message["ground"]
                self._take_moment(message)
                self.drawn.emit(message["drawn"])
                if message["readings"]:
                    self.tapped.emit(message["readings"])
            case "moment":
                self._take_moment(message)
                self.send("taken")
            case "attached":
                self.is_hosted = message.get("hosted", False)
                self._meet(message["root"])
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
