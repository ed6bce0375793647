"""Starts Qt, and goes from one project to the next."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QFileDialog

from ..compiler.places import PROJECT_FILE, root_of
from ..compiler.projects import Project, require_project
from ..compiler.templates import create_project
from ..graphs import Document, GraphError
from ..graphs.model import SUFFIXES
from ..graphs.review.git import GitError, start_repository
from ..runtime.errors import WireworkError
from ..runtime.replay.files import MAGIC
from . import remembered
from .collecting import set_survivors_aside
from .debugger.traces import SUFFIX as TRACE
from .icons import kind_icon
from .open_project import OpenProject
from .plain_text import tell
from .review.setting_up import offer_git
from .start_page import StartPage
from .theme import apply_theme
from .window import StudioWindow

if TYPE_CHECKING:
    from .play.recorded import Recorded

_NO_DISPLAY = (
    "The studio needs a display, and can't open one. Without one, `wirework run PROJECT "
    "--headless --frames 60 --screenshot out.png` still plays a project."
)
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


class Studio:
    """Has one window at a time: the start page, or a project's."""

    def __init__(self, on_shown: Callable[[], object] = lambda: None) -> None:
        self._on_shown = on_shown
        self.window: StartPage | StudioWindow | None = None

    def show(self, project: OpenProject | None) -> None:
        """Shows a project, or the start page, unless the user keeps the window that is open."""
        former = self.window
        if former and not former.close():
            return
        window = self.window = StudioWindow(project) if project else StartPage()
        window.new_requested.connect(self._ask_for_folder)
        window.open_requested.connect(self._ask_for_file)
        window.path_requested.connect(self.open)
        window.show()
        if isinstance(window, StudioWindow):
            window.trace_requested.connect(self.open_trace)
            window.start_page_requested.connect(lambda: self.show(None))
            window.open_first_graphs()
            offer_git(window)
            if window.project.workspace.project:
                remembered.note_recent(window.project.root)
            elif window.tabs.editor:
                remembered.note_recent(window.tabs.editor.document.path)
        else:
            window.example_requested.connect(self._ask_for_folder)
        if former:
            former.deleteLater()
        QTimer.singleShot(0, window, self._on_shown)

    def open(self, path: Path) -> None:
        """Opens a project, a graph or a trace, or says why not."""
        window = self.window
        if _is_trace(path):
            self.open_trace(path)
            return
        if isinstance(window, StudioWindow) and root_of(path) == window.project.root:
            if path.name.lower().endswith(SUFFIXES):
                window.tabs.open(path)
            return
        try:
            self.show(OpenProject(path))
        except GraphError as error:
            tell(window, str(error))

    def open_trace(self, path: Path) -> None:
        """Opens a trace, and first its project if another is open."""
        try:
            self.show_trace(_read_trace(path))
        except (GraphError, WireworkError) as error:
            tell(self.window, str(error))

    def show_trace(self, trace: "Recorded") -> None:
        """Raises `GraphError` if its project can't be opened."""
        window = self.window
        if not (isinstance(window, StudioWindow) and window.project.root == root_of(trace.home)):
            self.show(OpenProject(trace.home))
            if self.window is window:  # the user has kept it
                return
        if isinstance(self.window, StudioWindow):
            self.window.debugging.traces.open(trace)

    def create(self, folder: Path, example: str = "starter") -> None:
        """Copies an example to a new or empty folder, and opens it."""
        try:
            create_project(folder, example)
        except (GraphError, OSError) as error:
            tell(self.window, str(error))
        else:
            with contextlib.suppress(GitError):  # a project needs no git
                start_repository(folder)
            self.open(folder)

    def _ask_for_file(self) -> None:
        patterns = " ".join([PROJECT_FILE, *(f"*{suffix}" for suffix in (*SUFFIXES, TRACE))])
        kinds = f"Projects, graphs and traces ({patterns})"
        if chosen := QFileDialog.getOpenFileName(self.window, "Open", "", kinds)[0]:
            self.open(Path(chosen))

    def _ask_for_folder(self, example: str = "") -> None:
        title = "Name the new project's folder"
        if chosen := QFileDialog.getSaveFileName(self.window, title, example or "game")[0]:
            self.create(Path(chosen), example or "starter")


def run(path: Path | None, *, play: bool) -> int:
    """Raises `GraphError` or `WireworkError` for a path that can't be opened, or no display."""
    trace = None
    if path and _is_trace(path):
        trace = _read_trace(path)
    elif path and path.name.lower().endswith(SUFFIXES):
        Document.open(path)  # a faulty path is the first thing to hear of, display or none
    elif path:
        Project.find(require_project(path))
    application = _application()
    apply_theme(application)
    application.setWindowIcon(kind_icon("function"))
    studio = Studio(set_survivors_aside)
    if trace:
        studio.show_trace(trace)
    else:
        studio.show(OpenProject(path) if path else None)
    if play and isinstance(studio.window, StudioWindow):
        QTimer.singleShot(0, studio.window.menus.actions["Play"].trigger)
    # Ctrl+C asks about unsaved work. Python only sees a signal when it runs, hence the timer.
    signal.signal(signal.SIGINT, lambda *_: application.closeAllWindows())
    waker = QTimer(interval=250)
    waker.timeout.connect(lambda: None)
    waker.start()
    return application.exec()


def _is_trace(path: Path) -> bool:
    """By its name or else by its first bytes, since `--record` takes any name."""
    if path.suffix.lower() == TRACE and not path.is_dir():
        return True
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC
    return False


def _read_trace(path: Path) -> "Recorded":
    from .play.recorded import Recorded  # which imports all that tests are built with

    return Recorded.read(path)


def _application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if sys.platform not in ("win32", "darwin") and not any(map(os.getenv, _DISPLAY_VARIABLES)):
        raise WireworkError(_NO_DISPLAY)
    qInstallMessageHandler(_exit_if_fatal)
    application = QApplication(["Wirework"])
    application.setApplicationName("Wirework")
    qInstallMessageHandler(None)
    return application


def _exit_if_fatal(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts if it can't reach the display, and no exception can get out through it."""
    is_fatal = kind == QtMsgType.QtFatalMsg
    print(_NO_DISPLAY if is_fatal else message, file=sys.stderr, flush=True)
    if is_fatal:
        os._exit(1)
