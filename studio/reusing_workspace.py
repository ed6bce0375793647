"""A workspace that compiles only what an edit has changed."""

import copy
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..compiler import stamps
from ..compiler.report import Problem
from ..compiler.units import Unit
from ..graphs import Document, GraphError, GraphFile
from ..graphs.files import decode, read_bytes
from ..runtime.file_names import Disk
from ..runtime.node_packs import steady_packs
from .assets.material_names import PatientWorkspace


class _Compiled(NamedTuple):
    unit: Unit
    graph: GraphFile
    logic: str
    uses: dict[str, Unit | None]  # by the path as it is written; None for one that was refused
    read: dict[Path, str | None]


class ReusingWorkspace(PatientWorkspace):
    """Takes over each unit of a former workspace whose graph, subgraphs and assets are the same."""

    def __init__(
        self,
        path: Path,
        documents: Mapping[Path, Document],
        former: "ReusingWorkspace | None",
        *,
        debug: bool,
    ) -> None:
        super().__init__(path, debug=debug, texts={p: d.text for p, d in documents.items()})
        self._uses: dict[Path, dict[str, Unit | None]] = {}
        self._parsed: dict[Path, tuple[str, GraphFile]] = {}
        self._compiled: dict[Path, _Compiled] = {}
        if former:
            self.unanswered = former.unanswered
        if former and former.catalog is self.catalog and former._basis() == self._basis():
            self._parsed, self._compiled = dict(former._parsed), dict(former._compiled)
        self._parsed |= {path: (each.text, each.graph) for path, each in documents.items()}

    def with_documents(self, documents: Mapping[Path, Document]) -> "ReusingWorkspace":
        """A successor with the same settings, for while `wirework.toml` can't be read."""
        other = copy.copy(self)
        other.texts = {path: each.text for path, each in documents.items()}
        other.disk = Disk(other.texts)
        other._units, other.read, other._uses = {}, {}, {}
        other._parsed, other._compiled = dict(self._parsed), dict(self._compiled)
        return other

    def doubt(self, graphs: set[Path]) -> None:
        """Keeps a successor from taking over their units."""
        self._compiled = {path: each for path, each in self._compiled.items() if path not in graphs}

    def has_compiled(self, path: Path) -> bool:
        """Whether asking for a graph's unit costs nothing."""
        return path in self._units

    def compile(self, path: str | PathLike[str]) -> Unit:
        if path in self._units:
            return self._units[Path(path)]
        path = Path(path).resolve()
        if path in self._units:
            return self._units[path]
        try:
            graph = self.graph(path)
        except GraphError:
            return super().compile(path)
        if (old := self._compiled.get(path)) and self._still_holds(old, graph):
            self._units[path], self.read[path] = old.unit, old.read
            self._compiled[path] = old._replace(graph=graph)
        else:
            uses = self._uses[path] = {}
            unit = super().compile(path)
            read = self.read.get(path, {})
            self._compiled[path] = _Compiled(unit, graph, _logic_of(graph), uses, read)
        return self._units[path]

    def subgraph(self, written: str, user: Path) -> Unit:
        uses = self._uses.setdefault(user, {})
        uses[written] = None
        uses[written] = unit = super().subgraph(written, user)
        return unit

    def graph(self, path: Path) -> GraphFile:
        text = self.texts[path] if path in self.texts else decode(read_bytes(path), path)
        if path not in self._parsed or self._parsed[path][0] != text:
            self._parsed[path] = text, GraphFile(path, text)
        return self._parsed[path][1]

    def _basis(self) -> object:
        return self.graphs, self.common

    @steady_packs()
    def _still_holds(self, old: _Compiled, graph: GraphFile) -> bool:
        if graph is not old.graph:
            # An edit of the layout may move the lines that faults are reported at.
            last = max((fault.line for fault in old.unit.diagnostics), default=0)
            before, after = (each.toml.text.split("\n", last)[:last] for each in (old.graph, graph))
            if before != after or graph.faults != old.graph.faults or _logic_of(graph) != old.logic:
                return False
        if not stamps.holds(old.read, self.root, self.disk):
            return False  # such as a network's weights, after training
        self._open.append(graph.path)
        try:
            return all(self.subgraph(name, graph.path) is unit for name, unit in old.uses.items())
        except Problem:
            return False
        finally:
            self._open.pop()


def _logic_of(graph: GraphFile) -> str:
    """As text, since Python holds 1, 1.0 and true to be equal."""
    return repr({key: value for key, value in graph.toml.data.items() if key != "layout"})
