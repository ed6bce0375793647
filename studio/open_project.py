"""A project while it is open: its documents, and what the compiler makes of them."""

import time
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from ..compiler.places import root_of, why_read_only
from ..compiler.project_checks import project_warnings
from ..compiler.projects import require_project
from ..compiler.report import Problem
from ..compiler.settings_module import compile_settings
from ..compiler.units import Unit, with_subgraphs
from ..graphs import Diagnostic, Document, GraphError, GraphFile
from ..graphs.model import SUFFIXES
from .assets.material_names import MaterialReader
from .editors.network.table_file import TableFile
from .editors.paths.map_file import MapFile
from .editors.terrain.drafting import Drafts
from .editors.terrain.stroke_file import StrokeFile
from .refactoring.history import History
from .reusing_workspace import ReusingWorkspace
from .scripts.faults import traceback_faults
from .scripts.script import Script
from .watching.python import ProjectPython

SETTLING_MS = 120
# With this many nodes open, settling takes long enough to be felt, so it waits for a real pause.
MANY_NODES = 300
LONG_SETTLING_MS = 600
_SLICE_S = 0.02

OpenFile = Document | Script | MapFile | TableFile | StrokeFile


class OpenProject(QObject):
    """Whoever changes a document calls `recompile`. Views follow the signals.

    A graph file with no project round it opens as its folder. Raises `GraphError`.
    """

    changed = Signal()  # at once, for what the user is looking at
    settled = Signal()  # after a pause in editing, for work on the whole project

    def __init__(self, path: Path) -> None:
        super().__init__()
        is_graph = path.name.lower().endswith(SUFFIXES)
        self.opened = path.resolve() if is_graph else require_project(path)
        self.documents: dict[Path, Document] = {}
        self.scripts: dict[Path, Script] = {}
        self.maps: dict[Path, MapFile] = {}
        self.tables: dict[Path, TableFile] = {}
        self.strokes: dict[Path, StrokeFile] = {}
        self.drafts = Drafts()
        self.history = History(self)
        self.root = root_of(self.opened)
        self.python = ProjectPython(self.root, self)
        self.materials = MaterialReader(self.root, self)
        self.python.imported.connect(self._take_python)
        self.workspace = ReusingWorkspace(self.opened, {}, None, debug=True)
        self._shipping: ReusingWorkspace | None = None
        self._is_shipping_stale = True
        self._last_shipped: Path | None = None
        self._found: list[Diagnostic] | None = None  # in the workspace, by `problems`
        self.disk_faults: list[Diagnostic] = []  # of open files that can't be reloaded
        self._unreadable: list[Diagnostic] = []
        self.run_faults: list[Diagnostic] = []
        self._raised_at: list[Diagnostic] = []
        self._preview_faults: dict[Path, list[Diagnostic]] = {}  # that only drawing finds
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._settle)
        if is_graph:
            self.open(path)

    @property
    def name(self) -> str:
        """What the window calls it."""
        return self.workspace.project.name if self.workspace.project else self.root.name

    def open(self, path: Path) -> Document:
        """The one document of a file. Raises `GraphError`."""
        path = path.resolve()
        if path not in self.documents:
            self.documents[path] = Document.open(path)
            self.recompile()
        return self.documents[path]

    def open_script(self, path: Path) -> Script:
        """The one script of a file. Only the project's own can be edited. Raises `GraphError`."""
        path = path.resolve()
        if path not in self.scripts:
            is_own = path.is_relative_to(self.root) and "site-packages" not in path.parts
            is_own = is_own or path in self.workspace.graphs
            is_own = is_own and not why_read_only(path, self.root)
            self.scripts[path] = Script(path, read_only=not is_own)
        return self.scripts[path]

    def open_map(self, path: Path) -> MapFile:
        """The one path map of an image file. Raises `GraphError`."""
        path = path.resolve()
        if path not in self.maps:
            self.maps[path] = MapFile(path)
        return self.maps[path]

    def open_table(self, path: Path) -> TableFile:
        """The one table of examples of a CSV file. Raises `GraphError`."""
        path = path.resolve()
        if path not in self.tables:
            self.tables[path] = TableFile(path)
        return self.tables[path]

    def open_strokes(self, path: Path) -> StrokeFile:
        """The one open `sculpt` or `paint` of an image file. Raises `GraphError`."""
        path = path.resolve()
        if path not in self.strokes:
            self.strokes[path] = StrokeFile(path)
        return self.strokes[path]

    def stroke_drafts(self) -> dict[str, str]:
        """What stands in for those on disk, in other processes. Raises `OSError`."""
        return self.drafts.of(self.strokes.values())

    def peers_of(self, file: OpenFile) -> dict[Path, Any]:
        """The open files of its sort."""
        if isinstance(file, Document):
            return self.documents
        if isinstance(file, StrokeFile):
            return self.strokes
        if isinstance(file, TableFile):
            return self.tables
        return self.scripts if isinstance(file, Script) else self.maps

    def close(self, file: OpenFile) -> None:
        """Forgets an open file, and whatever it has not saved."""
        del self.peers_of(file)[file.path]
        self.recompile()

    def move(self, file: OpenFile, new_path: Path) -> None:
        """Follows an open file to where it has been moved."""
        old, file.path = file.path, new_path.resolve()
        if isinstance(file, Document):
            file.graph = GraphFile(file.path, file.text)
        self.peers_of(file)[file.path] = self.peers_of(file).pop(old)
        self.recompile()

    def open_files(self) -> list[OpenFile]:
        """The graphs, the scripts, the images and the tables, with or without a tab."""
        sorts = self.documents, self.scripts, self.maps, self.tables, self.strokes
        return [file for files in sorts for file in files.values()]

    def unsaved_texts(self) -> dict[Path, str]:
        """What stands in for the files on disk."""
        return {path: each.text for path, each in self.documents.items() if each.modified}

    def recompile(self) -> None:
        """Takes account of every change so far."""
        self.python.hold()
        self._is_shipping_stale, self._found = True, None
        try:
            former = self.workspace
            self.workspace = ReusingWorkspace(self.opened, self.documents, former, debug=True)
            self._unreadable = []
        except GraphError as error:
            self.workspace = self.workspace.with_documents(self.documents)
            self._unreadable = error.diagnostics
        self._announce()

    def unit(self, path: Path) -> Unit:
        """A graph, compiled."""
        return self.workspace.compile(path)

    def shipped_unit(self, path: Path) -> Unit | None:
        """A graph as a finished game has it, without the calls that trace it."""
        self._last_shipped = path
        if self._is_shipping_stale or self._shipping is None:
            try:
                former = self._shipping
                self._shipping = ReusingWorkspace(self.opened, self.documents, former, debug=False)
            except GraphError:
                return None
            self._is_shipping_stale = False
        return self._shipping.compile(path)

    def first_graphs(self) -> list[Path]:
        """What to show at the start: the scene, the pipeline, and last the scene's logic."""
        if self.documents or not (project := self.workspace.project):
            return list(self.documents)
        units = []
        for written in filter(None, (project.scene, project.pipeline)):
            try:
                units.append(self.workspace.subgraph(written, project.file.path))
            except Problem:
                continue  # playing will report it
        used = [inner for unit in units for inner in unit.subgraphs.values()]
        # Of the graphs that run in time, in prefabs too, the one with the most to show.
        running = (each for each in with_subgraphs(used) if each.interface.exits)
        logic = [each for each in running if each.kind != "screen"]
        logic.sort(key=lambda each: -len(self.workspace.graph(each.path).nodes))
        units += [*logic, *(each for each in used if each.kind != "scene")][:1]
        graphs = self.workspace.graphs
        return [unit.path for unit in units if unit.path in graphs] or graphs[:1]

    def problems(self) -> list[Diagnostic]:
        """Every fault in the project, errors first. It compiles every graph."""
        if self._found is None:
            units = list(map(self.unit, self.workspace.graphs))
            if (project := self.workspace.project) and project.scene is not None:
                units.append(compile_settings(self.workspace, project))
            warnings = project_warnings(self.workspace, units)
            self._found = self.workspace.diagnostics(units) + warnings
        drawn = (f for path in self.documents for f in self._drawn_faults(path))
        found = [*self._found, *drawn]
        everything = dict.fromkeys([*self._unreadable, *self.disk_faults, *self.run_faults, *found])
        return sorted(everything, key=lambda fault: fault.severity)

    def problems_in(self, path: Path) -> list[Diagnostic]:
        """The faults of one graph."""
        unit = self.unit(path)
        faults = [*self.run_faults, *unit.diagnostics, *project_warnings(self.workspace, [unit])]
        faults += self._drawn_faults(path)
        return [fault for fault in dict.fromkeys(faults) if fault.path == path]

    def problems_of_script(self, path: Path) -> list[Diagnostic]:
        """The faults of a text file as it was saved, and where the game raised an error."""
        faults = [*self._raised_at, *self._unreadable, *self.workspace.diagnostics([])]
        if path in self.workspace.graphs and path not in self.unsaved_texts():
            faults += self.problems_in(path)
        return [fault for fault in faults if fault.path.resolve() == path]

    def note_logged(self, text: str) -> None:
        """Takes the lines of a traceback from the game's log."""
        if faults := traceback_faults(text):
            self._raised_at = faults
            self._announce()

    def add_run_fault(self, fault: Diagnostic) -> None:
        """Lists a fault of the running game beside the compiler's."""
        if fault not in self.run_faults:
            self.run_faults.append(fault)
            self._announce()

    def set_preview_faults(self, path: Path, faults: list[Diagnostic]) -> None:
        """Lists what drawing an open material has found, in place of the last."""
        if faults != self._preview_faults.get(path, []):
            self._preview_faults[path] = faults
            self._announce()

    def clear_run_faults(self) -> None:
        """Forgets the faults of a game that has been replaced."""
        if self.run_faults or self._raised_at:
            self.run_faults, self._raised_at = [], []
            self._announce()

    def _drawn_faults(self, path: Path) -> list[Diagnostic]:
        """Those of a material's preview that the game hasn't found too."""
        told = {(each.node, each.message) for each in self.run_faults if each.path == path}
        return [f for f in self._preview_faults.get(path, ()) if (f.node, f.message) not in told]

    def _take_python(self) -> None:
        self.run_faults, self._raised_at = [], []
        self.recompile()

    def _announce(self) -> None:
        self.changed.emit()
        self._settling.start(LONG_SETTLING_MS if self._has_many_nodes() else SETTLING_MS)

    def _has_many_nodes(self) -> bool:
        return sum(len(each.graph.nodes) for each in self.documents.values()) >= MANY_NODES

    def _settle(self) -> None:
        """Compiles a slice of the project at a time, so that the user's input gets in between."""
        if self._has_many_nodes() and QGuiApplication.mouseButtons():
            self._settling.start(SETTLING_MS)
            return
        deadline = time.monotonic() + _SLICE_S
        for path in self.workspace.graphs:
            if not self.workspace.has_compiled(path):
                if time.monotonic() > deadline:
                    self._settling.start(0)
                    return
                self.unit(path)
        if time.monotonic() > deadline:
            self._settling.start(0)
        elif self._last_shipped and self._is_shipping_stale:
            self.shipped_unit(self._last_shipped)  # a view is about to ask for it again
            self._last_shipped = None
            self._settling.start(0)
        else:
            self.settled.emit()
            self.materials.answer(self.workspace.unanswered, self._check_again)

    def _check_again(self, graphs: set[Path]) -> None:
        self.workspace.doubt(graphs)
        self.recompile()
