"""A project while it is open: its documents, and what the compiler makes of them."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ..compiler.projects import require_project
from ..compiler.report import Problem
from ..compiler.units import Unit
from ..compiler.workspace import Workspace
from ..graphs import Diagnostic, Document, GraphError, GraphFile
from ..graphs.model import SUFFIXES
from .refactoring.history import History
from .scripts.script import Script

SETTLING_MS = 120


class OpenProject(QObject):
    """Whoever changes a document calls `recompile`. Views follow the signals.

    A graph file with no project round it opens as its folder. Raises `GraphError`.
    """

    changed = Signal()  # at once, for what the user is looking at
    settled = Signal()  # after a pause in editing, for work on the whole project

    def __init__(self, path: Path) -> None:
        super().__init__()
        is_graph = path.name.lower().endswith(SUFFIXES)
        self._opened = path.resolve() if is_graph else require_project(path)
        self.documents: dict[Path, Document] = {}
        self.scripts: dict[Path, Script] = {}
        self.history = History(self)
        self.workspace = Workspace(self._opened, debug=True)
        self.root = self.workspace.root
        self._unreadable: list[Diagnostic] = []
        self._run_faults: list[Diagnostic] = []
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self.settled)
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

    def close(self, document: Document) -> None:
        """Forgets a document, and whatever it has not saved."""
        del self.documents[document.path]
        self.recompile()

    def move(self, document: Document, new_path: Path) -> None:
        """Follows an open document's file to where it has been moved."""
        del self.documents[document.path]
        document.path = new_path.resolve()
        document.graph = GraphFile(document.path, document.text)
        self.documents[document.path] = document
        self.recompile()

    def open_files(self) -> list[Document | Script]:
        """The graphs and the scripts, with or without a tab."""
        return [*self.documents.values(), *self.scripts.values()]

    def unsaved_texts(self) -> dict[Path, str]:
        """What stands in for the files on disk."""
        return {path: each.text for path, each in self.documents.items() if each.modified}

    def recompile(self) -> None:
        """Takes account of every change so far."""
        texts = {path: document.text for path, document in self.documents.items()}
        try:
            self.workspace = Workspace(self._opened, debug=True, texts=texts)
            self._unreadable = []
        except GraphError as error:
            self._unreadable = error.diagnostics
        self._announce()

    def unit(self, path: Path) -> Unit:
        """A graph, compiled."""
        return self.workspace.compile(path)

    def shipped_code(self, path: Path) -> str:
        """A graph's module as a finished game has it, without the calls that trace it."""
        try:
            return Workspace(self._opened, texts=self.unsaved_texts()).compile(path).code
        except GraphError:
            return ""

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
        units += [inner for unit in units for inner in unit.subgraphs.values()][:1]
        graphs = self.workspace.graphs
        return [unit.path for unit in units if unit.path in graphs] or graphs[:1]

    def problems(self) -> list[Diagnostic]:
        """Every fault in the project, errors first. It compiles every graph."""
        found = self.workspace.diagnostics(map(self.unit, self.workspace.graphs))
        everything = dict.fromkeys([*self._unreadable, *self._run_faults, *found])
        return sorted(everything, key=lambda fault: fault.severity)

    def problems_in(self, path: Path) -> list[Diagnostic]:
        """The faults of one graph."""
        faults = [*self._run_faults, *self.unit(path).diagnostics]
        return [fault for fault in dict.fromkeys(faults) if fault.path == path]

    def add_run_fault(self, fault: Diagnostic) -> None:
        """Lists a fault of the running game beside the compiler's."""
        if fault not in self._run_faults:
            self._run_faults.append(fault)
            self._announce()

    def clear_run_faults(self) -> None:
        """Forgets the faults of a game that has been replaced."""
        if self._run_faults:
            self._run_faults = []
            self._announce()

    def _announce(self) -> None:
        self.changed.emit()
        self._settling.start()
