"""The studio's end of `child.py`. A window has one, which serves whichever view is in front."""

import contextlib
import dataclasses
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal

from ....compiler.frames import frame_of
from ....compiler.projects import DEFAULT_PIPELINE
from ....compiler.report import Problem
from ....compiler.settings_module import check_pipeline
from ....compiler.stamps import Stamp
from ....compiler.workspace import Workspace
from ....graphs import GraphError
from ...errands import run_aside
from ...play import pixels
from ...play.building import Build, Shelf, build_of
from ...play.faults import failure_line
from ...play.process import PictureProcess
from ...watching.assets import AssetWatch
from ..terrain.wet import Wet
from .arrangement import Arrangement
from .eye import Eye
from .solids import Solid
from .surveying import read_solids, read_survey

PATIENCE_S = 60


class Sitting(NamedTuple):
    """What to draw."""

    scene: Path
    eye: Eye
    size: tuple[int, int]  # which may be less than the view's, for speed
    has_grid: bool
    has_lamp: bool
    selected: list[str]
    poses: dict[str, Any]  # of the nodes that are being dragged, as lists
    posing: dict[str, Any]  # see `child.py`
    wet: Wet | None = None
    lifts: Mapping[str, float] = {}  # what the ground adds to the Y of `poses`


class Painter(QObject):
    """It draws only when asked. While it is busy, only the last of any new requests is kept."""

    surveyed = Signal(Path, object)  # a Survey
    painted = Signal(object, object, float)  # a Sitting, its QImage, and the seconds that it took
    failed = Signal(Path, str)  # why the picture is out of date, or nothing once it is not
    logged = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: PictureProcess | None = None
        self._shelf: Shelf | None = None
        self._solids: dict[str, Solid] = {}  # by the file of their triangles
        self._asked: tuple[Path, Build, Stamp] | None = None
        self._written: Arrangement | None = None  # of which that was made
        self._loading: tuple[Path, str, Arrangement] | None = None  # with its folder
        self._is_load_due = False
        self._loaded: Path | None = None
        self._failure = ""  # of the last load
        self._wanted: Sitting | None = None
        self._drawing: Sitting | None = None
        self._is_drawn = False
        self._watch = QTimer(self, singleShot=True, interval=1000 * PATIENCE_S)
        self._watch.timeout.connect(
            lambda: self._end(f"Drawing took more than {PATIENCE_S} seconds, and was stopped.")
        )
        self.assets = AssetWatch(self)
        self.assets.changed.connect(self._load_again)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def is_busy(self) -> bool:
        """Whether an answer is to come."""
        return bool(self._loading or self._drawing)

    @property
    def has_stalled(self) -> bool:
        """Whether no more pictures will come of the scene that was last asked for."""
        return not self._wanted or self._wanted.scene != self._loaded

    def load(
        self,
        workspace: Workspace,
        scene: Path,
        written: Arrangement,
        drafts: Callable[[], dict[str, str]] = dict,
    ) -> str:
        """Takes a scene as it is now, or returns why not."""
        try:
            build, pipeline = _compiled(workspace, scene)
            build = build._replace(drafts=drafts())
        except (GraphError, OSError) as error:
            return failure_line(error)
        except Problem as problem:
            return f"The project's pipeline: {problem}"
        asked = scene, build._replace(assets=self.assets.stamped(build.assets)), pipeline
        if asked != self._asked:
            self._asked, self._written, self._is_load_due = asked, written, True
            self._go_on()
        return ""

    def draw(self, sitting: Sitting) -> None:
        """Asks for a picture, and for another after each load."""
        if sitting != self._wanted:
            self._wanted, self._is_drawn = sitting, False
            self._go_on()

    def start_afresh(self) -> None:
        """For a view that has just come up: it gets answers even if it asks what another did."""
        self._asked = self._wanted = None
        self._is_load_due = False

    def stop(self) -> None:
        """Ends the process. The next edit starts another."""
        process, self._process = self._process, None
        if process:
            process.kill()
        if self._shelf:
            self._shelf.close()
        self._watch.stop()
        self.assets.follow(())
        self._shelf = self._loading = self._loaded = self._drawing = None
        self._solids, self._is_load_due = {}, False

    def _load_again(self) -> None:
        if self._process and self._asked:
            scene, build, pipeline = self._asked
            build = build._replace(assets=self.assets.stamped(build.assets))
            self._asked, self._is_load_due = (scene, build, pipeline), True
            self._go_on()

    def _go_on(self) -> None:
        if self.is_busy:
            return
        self._watch.stop()
        wanted = self._wanted
        if self._is_load_due:
            self._send_load()
        elif self._process and wanted and wanted.scene == self._loaded and not self._is_drawn:
            self._drawing, self._is_drawn = wanted, True
            self._process.send("draw", **_order_for(wanted))
        if self.is_busy:
            self._watch.start()

    def _send_load(self) -> None:
        assert self._asked
        assert self._written
        (scene, build, pipeline), written = self._asked, self._written
        paths = {name: written.path(name) for name in written.names}
        self._is_load_due = False
        try:
            self._shelf = self._shelf or Shelf()
            folder = self._shelf.put(build)
        except OSError as error:
            self.failed.emit(scene, f"The build can't be written: {error.strerror}.")
            return
        if self._process is None:
            self._process = PictureProcess(self, "The scene's view", f"{__package__}.child")
            self._process.told.connect(self._hear)
            self._process.printed.connect(self.logged)
            self._process.ended.connect(self._end)
        self._loading = scene, folder, written
        where = {
            "folder": folder,
            "root": str(build.root),
            "assets": build.assets,
            "drafts": build.drafts,
        }
        self._process.send("load", scene=build.stamp, pipeline=pipeline, paths=paths, **where)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "log":
            self.logged.emit(message["text"])
        elif message["is"] == "loaded" and self._is_short_of_solids(message):
            files, process = set(message["files"].values()) - self._solids.keys(), self._process

            def take(solids: "Future[dict[str, Solid]]") -> None:
                if process is self._process:
                    self._solids |= solids.result()
                    self._hear(message)

            run_aside(self, lambda: read_solids(files), take)
        elif message["is"] == "loaded" and self._loading and self._shelf:
            (scene, folder, written), self._failure = self._loading, message["failure"]
            self.failed.emit(scene, self._failure)
            if not self._failure:
                self._shelf.drop_before(folder)
                self._loaded, self._is_drawn = scene, False
                self._solids = {file: self._solids[file] for file in message["files"].values()}
                self.surveyed.emit(scene, read_survey(message, written, self._solids))
            self._loading = None
        elif message["is"] in ("frame", "blank") and (sitting := self._drawing):
            self.failed.emit(sitting.scene, self._failure or message.get("failure", ""))
            if message["is"] == "frame":
                self.painted.emit(sitting, message["image"], message["seconds"])
            self._drawing = None
        self._go_on()

    def _is_short_of_solids(self, loaded: dict[str, Any]) -> bool:
        return not loaded["failure"] and not self._solids.keys() >= set(loaded["files"].values())

    def _end(self, why: str) -> None:
        self.stop()
        if self._asked:
            self.failed.emit(self._asked[0], why)


def _compiled(workspace: Workspace, scene: Path) -> tuple[Build, Stamp]:
    """The scene's build, and the stamp of the pipeline in it."""
    project, unit = workspace.project, workspace.compile(scene)
    written, user = (project.pipeline, project.file.path) if project else (DEFAULT_PIPELINE, scene)
    if (pipeline := workspace.subgraph(written, user)).code:
        check_pipeline(pipeline)
    frame = frame_of(workspace, pipeline, unit)
    return build_of(workspace, unit, frame), Stamp(
        frame.module, frame.class_name, workspace.package
    )


def _order_for(sitting: Sitting) -> dict[str, Any]:
    eye, stroke = sitting.eye, None
    with contextlib.suppress(OSError):  # the disk is full, which the stroke's end will say
        stroke = sitting.wet and sitting.wet.order()
    return {
        "size": pixels.fitted(sitting.size),
        "lens": dataclasses.asdict(eye.lens),
        "matrix": eye.matrix.tolist(),
        "floor": eye.floor if sitting.has_grid else None,
        "lamp": sitting.has_lamp,
        "distance": eye.distance,
        "outline": max(1.0, 2 * sitting.size[1] / eye.size[1]),
        "selected": sitting.selected,
        "poses": sitting.poses,
        "lifts": sitting.lifts,
        "posing": sitting.posing,
        "stroke": stroke,
    }
