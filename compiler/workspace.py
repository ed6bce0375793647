"""Compiles the graphs of one project or folder, each once."""

import contextlib
from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path

from ..graphs import Diagnostic, GraphError, GraphFile
from ..graphs.diagnostics import listing, suggestion
from ..graphs.files import decode, read_bytes
from ..graphs.model import HEADER, SECTIONS, SUFFIXES
from ..runtime.file_names import Disk
from ..runtime.node_packs import steady_packs
from . import node_sources, stamps
from .baking.results import Save, faulty_maker, find_saves, same_file
from .crowds import write_crowd
from .dataflow.events import Events
from .emit.names import class_name
from .finding import ModuleNames, candidates, find, find_frames, source_name, stem_of
from .import_settings import check_import_settings
from .kinds import Kind, a_graph, kinds
from .pack_needs import PackNeeds
from .places import PROJECT_FILE, pack_folders, root_of, why_read_only
from .projects import Project, graph_files
from .report import Problem, Report, TooManyErrors
from .stock_units import compiled_once
from .units import Job, Prefab, Unit, with_crowds, with_subgraphs

MAX_SUBGRAPH_DEPTH = 32
MAX_NODES = 1_000_000


class Workspace:
    """The files as they are now: after any change, make a new one.

    `texts` stands in for files on disk, for an editor's unsaved work. `stubs` has the nodes that a
    test replaces, by their graph's source. Only an unreadable `wirework.toml` raises `GraphError`;
    every other fault becomes a diagnostic.
    """

    @steady_packs()
    def __init__(
        self,
        path: str | PathLike[str],
        *,
        debug: bool = False,
        texts: Mapping[Path, str] | None = None,
        stubs: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self.root = root_of(Path(path))
        self.debug = debug
        self.stubs = stubs or {}
        self.surroundings = stamps.surroundings(self.root)
        settings = self.root / PROJECT_FILE
        # The state of each file that all the graphs depend on, and of those that each has read.
        self.common = {settings: stamps.digest_of(settings)}
        self.read: dict[Path, dict[Path, str | None]] = {}
        self.project = Project.find(self.root)
        sources = node_sources.gather(self.root, self.project)
        self.catalog, self.package = sources.catalog, sources.package
        self.common |= sources.files
        self._faults = [*(self.project.diagnostics if self.project else ()), *sources.diagnostics]
        self._packs = PackNeeds(self.project.file if self.project else None, self.catalog)
        self._faults += self._packs.diagnostics
        self.events = Events.built_in().with_actions(self.project.actions if self.project else ())
        if self.project and isinstance(table := self.project.file.data.get("events"), dict):
            report = Report(self.project.file)
            with contextlib.suppress(TooManyErrors):
                self.events = self.events.extended(table, report, self.catalog)
            self._faults += report.diagnostics()
        self.texts = {file.resolve(): text for file, text in (texts or {}).items()}
        self.disk = Disk(self.texts)
        if self.project or Path(path).is_dir() or self.root in pack_folders():
            found = graph_files(self.root)
        else:
            found = (file for file in self.root.glob("*.toml") if file.name.endswith(SUFFIXES))
        own = (file for file in self.texts if not why_read_only(file, self.root))
        self.graphs = sorted({*(file.resolve() for file in found), *own})
        self._modules = ModuleNames(self.graphs, self.root)
        self._units: dict[Path, Unit] = {}
        self._crowds: dict[Unit, Unit] = {}
        self._open: list[Path] = []
        self._saves: dict[str, list[Save]] | None = None
        self.awaited: set[Path] = set()  # results that graphs have named, and that aren't baked yet

    @property
    def saves(self) -> dict[str, list[Save]]:
        """The files that its bake graphs save, by `same_file`."""
        if self._saves is None:
            self._saves = find_saves(self)
        return self._saves

    @steady_packs()
    def diagnostics(self, units: Iterable[Unit]) -> list[Diagnostic]:
        """The faults of the project itself, of some graphs, and of the graphs that they use."""
        used = with_crowds(self.with_used(units))
        faults = [*self._faults, *self._packs.unlisted(used), *self._packs.faults_of(used)]
        return list(dict.fromkeys(faults))

    def with_used(self, units: Iterable[Unit]) -> list[Unit]:
        """Some graphs, and every graph that they hold or can spawn, each once."""
        found = with_subgraphs(units)
        while paths := {p.path for u in found for p in u.prefabs} - {u.path for u in found}:
            found = with_subgraphs([*found, *map(self.compile, sorted(paths))])
        return found

    def require(self, units: Iterable[Unit]) -> None:
        """Raises `GraphError` unless some graphs have compiled."""
        faults = self.diagnostics(units)
        if any(fault.severity == "error" for fault in faults):
            raise GraphError(faults)

    def compile(self, path: str | PathLike[str]) -> Unit:
        """One graph file, with those that it uses."""
        path = Path(path).resolve()
        if path not in self._units:
            self._units[path] = self._new_unit(path)
        return self._units[path]

    def compile_with(self, pipeline: Unit, scene: Unit, effects: dict[str, Unit]) -> Unit:
        """A pipeline once more, with a scene's effects merged in. No file has its path."""
        path = pipeline.path / scene.module
        if path not in self._units:
            module = self._modules.of(path, f"{pipeline.module}_for_{scene.module}")
            unit = Unit(path, pipeline.source, module, pipeline.class_name, effects=effects)
            unit.subgraphs[pipeline.path] = pipeline
            self._compile(self.graph(pipeline.path), unit)
            self._units[path] = unit
        return self._units[path]

    def crowd(self, graph: Unit) -> Unit:
        """A graph's crowd module, which is written on first use. Raises `Problem`."""
        if graph not in self._crowds:
            self._crowds[graph] = write_crowd(graph, self)
        return self._crowds[graph]

    def subgraph(self, written: str, user: Path) -> Unit:
        """The graph that a file names. Raises `Problem`."""
        path = self.find(written, user)
        if path in self._open:
            loop = [*self._open[self._open.index(path) :], path]
            spelled = " -> ".join(source_name(each, self.root) for each in loop)
            raise Problem(f"a graph can't contain itself: {spelled}. Remove one of the uses.")
        if len(self._open) > MAX_SUBGRAPH_DEPTH or self.compile(path).depth >= MAX_SUBGRAPH_DEPTH:
            raise Problem(f"subgraphs nest deeper than the limit of {MAX_SUBGRAPH_DEPTH}.")
        return self._units[path]

    def asset(self, written: str, user: Path) -> str:
        """The file that a graph names, relative to the project. Raises `Problem`."""
        return source_name(self.find(written, user), self.root)

    def run(self, written: str, user: Path) -> str:
        """The span of the numbered files that a graph names, in the project. Raises `Problem`."""
        self._packs.note(written, user)
        found = find_frames(written, user, self.root, self.disk)
        folder, seen = found.files[0].parent.resolve(), self.read.setdefault(user, {})
        for each in (*found.files, *found.neighbours()):
            is_there = self.disk.matches(each.parent, each.name)
            seen.setdefault(folder / each.name, stamps.EXISTS if is_there else None)
        return source_name(folder / found.span, self.root)

    def prefab(self, written: str, user: Path) -> Prefab:
        """The scene that a graph names, which is not compiled yet. Raises `Problem`."""
        path = self.find(written, user)
        with contextlib.suppress(GraphError):  # compiling it will say why
            if (kind := self.graph(path).kind) in kinds() and kind != "scene":
                raise Problem(f"{written!r} is a {kind} graph, and only a scene can be spawned.")
        return Prefab(source_name(path, self.root), path, self._modules.of(path))

    def content(self, path: Path, user: Path) -> bytes | None:
        """A file that a graph's code depends on, if there is one. Raises `GraphError`."""
        path = next(iter(self.disk.matches(path.parent, path.name)), path)
        content = read_bytes(path) if path.is_file() else None
        self.read.setdefault(user, {})[path] = None if content is None else stamps.digest(content)
        return content

    def find(self, written: str, user: Path) -> Path:
        """The file that a path in a graph leads to. Raises `Problem`."""
        seen, vacant = self.read.setdefault(user, {}), list[Path]()
        self._packs.note(written, user)
        try:
            place = find(written, user, self.root, self.disk, vacant)
        except Problem:  # an editor may ask long after a folder was listed
            self.disk, vacant = Disk(self.texts), []
            try:
                place = find(written, user, self.root, self.disk, vacant)
            except Problem:
                if (result := self._unbaked(written, user)) is None:
                    raise
                return result
        finally:
            seen |= dict.fromkeys(vacant)
        seen.setdefault(place, stamps.EXISTS)
        return place

    def _unbaked(self, written: str, user: Path) -> Path | None:
        """A file that isn't there may be one that a bake graph will save. Raises `Problem`."""
        try:
            places = [each for each in candidates(written, user, self.root) if not each.exists()]
        except Problem:  # which `find` words better
            return None
        for place in places:
            for save in self.saves.get(same_file(place), ()):
                self.awaited.add(save.path)
                self.content(save.graph, user)
                return save.path
        if maker := faulty_maker(self, places):
            self.content(maker, user)
            raise Problem(
                f"{written!r} isn't baked yet, and {source_name(maker, self.root)!r}, which names "
                "it, has a fault. Mend that first."
            )
        return None

    def graph(self, path: Path) -> GraphFile:
        """A graph file's content, as the workspace sees it. Raises `GraphError`."""
        content = self.texts[path].encode() if path in self.texts else read_bytes(path)
        self.read.setdefault(path, {})[path] = stamps.digest(content)
        return GraphFile(path, decode(content, path))

    @steady_packs()
    def _new_unit(self, path: Path) -> Unit:
        names = self._modules.of(path), class_name(stem_of(path))
        unit = Unit(path, source_name(path, self.root), *names)
        self._open.append(path)
        try:
            graph = self.graph(path)
            unit = compiled_once(graph, unit, self, self.catalog, self.debug, self._compile)
        except GraphError as error:
            unit.diagnostics = error.diagnostics
        finally:
            self._open.pop()
        return unit

    def _compile(self, graph: GraphFile, unit: Unit) -> None:
        report = Report(graph.toml)
        report.failed = any(fault.severity == "error" for fault in graph.faults)
        unit.kind, unit.doc, unit.size = graph.kind, graph.doc, len(graph.nodes)
        job = Job(graph, unit, report, self.catalog, self, self.debug)
        try:
            with report.catching(("kind",)):
                kind = _kind_of(graph)
                _check_top_level(graph, kind, report)
                kind.compile(job, kind)
                if unit.size > MAX_NODES:
                    raise Problem(
                        f"with its subgraphs it is over the limit of {MAX_NODES:,} nodes."
                    )
        except TooManyErrors:
            pass
        if report.failed:
            unit.code, unit.lines = "", {}
        unit.diagnostics = sorted(graph.faults + report.diagnostics(), key=lambda fault: fault.line)
        unit.diagnostics += check_import_settings(job, self.root)


def _kind_of(graph: GraphFile) -> Kind:
    if graph.kind in kinds():
        return kinds()[graph.kind]
    if not graph.kind:
        raise Problem(
            f"the graph has no kind. Add `kind =` at the top, with one of {listing(kinds())}."
        )
    advice = suggestion(graph.kind, kinds(), f"The kinds are {listing(kinds())}.")
    raise Problem(f"unknown kind {graph.kind!r}.{advice}")


def _check_top_level(graph: GraphFile, kind: Kind, report: Report) -> None:
    for key in graph.settings:
        if key not in kind.settings:
            advice = suggestion(
                key, [*HEADER, *SECTIONS, *kind.settings], "It is kept, and ignored."
            )
            report.warning((key,), f"unknown key {key!r}.{advice}")
    for section in ("inputs", "variables", "events", "outputs"):
        if getattr(graph, section) and section not in kind.sections:
            report.error((section,), f"{a_graph(kind.name)} has no {section}. Remove the table.")
