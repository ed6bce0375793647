"""The steps of a project's bake graphs: what each reads, what it saves, and what it waits for."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...graphs import Diagnostic, GraphError
from ...graphs.model import SUFFIXES
from ...nodes.baking import BakeError
from ...nodes.baking.steps import Bake, Step, steps_in
from ...nodes.library.spawn import SCENE_SUFFIX
from ...nodes.node_types import NodeType, declaration_of, node_type_of
from ...nodes.ports import Port
from ...runtime.file_names import cleaned
from ...runtime.materials.graph import FROM_PIPELINE
from ..faults import diagnostic_of
from ..loading import build_folder, import_build
from ..output import write
from ..places import path_of, source_name
from ..stamps import Stamp
from ..units import with_subgraphs
from ..workspace import Workspace
from .results import KIND, same_file

# A scene is read for its look. Its sounds, tables and baked light are no source of a bake.
_SEEN_FORMS = ("model", "image", "heights", "relief", "sky")


class Planner:
    """Graphs are compiled as they are asked for. Its methods raise `GraphError`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.root = workspace, workspace.root
        self.plan_of = functools.cache(self._plan_of)
        self.load = functools.cache(self._load)
        self.needs = functools.cache(self._needs)
        self.type_of = functools.cache(_type_of)

    def name_of(self, path: Path) -> str:
        """From the project's folder."""
        return source_name(path, self.root)

    def diagnostic(self, step: Step, message: str, is_warning: bool = False) -> Diagnostic:
        """At a step's node, or at the subgraph that holds it."""
        graph = self.workspace.graph(path_of(step.graph, self.root))
        inner = f"in its node {'/'.join(step.route[1:])!r}: " if step.route[1:] else ""
        message = f"{inner}{message.rstrip('.')}."
        severity = "warning" if is_warning else "error"
        return graph.toml.diagnostic(("nodes", step.route[0]), message, severity)

    def files(self, step: Step, port: Port) -> list[Path]:
        """What an `Asset` or a `Result` port names."""
        written = step.ports.get(port.name, port.default)
        names = written if isinstance(written, list | tuple) else [written]
        return [path_of(cleaned(each), self.root) for each in names if each]

    def file_ports(self, step: Step) -> list[Port]:
        """Its sources' and its results'."""
        ports = found.inputs.values() if (found := self.type_of(step.function)) else ()
        return [each for each in ports if each.asset is not None or each.result is not None]

    def results(self, step: Step) -> list[Path]:
        """What it saves."""
        ports = (each for each in self.file_ports(step) if each.result is not None)
        return [path for port in ports for path in self.files(step, port)]

    def sources(self, step: Step) -> list[Path]:
        """What its own ports read."""
        ports = (each for each in self.file_ports(step) if each.asset is not None)
        return [path for port in ports for path in self.files(step, port)]

    def reads_scene(self, step: Step) -> bool:
        """Whether what follows it goes by its value, since most edits to a scene change none."""
        is_scene = (each.name.lower().endswith(SCENE_SUFFIX) for each in self.sources(step))
        return any(is_scene) and not self.results(step)

    def reads_graph(self, step: Step) -> bool:
        """A scene, a material or any other."""
        return any(each.name.lower().endswith(SUFFIXES) for each in self.sources(step))

    def ignored_by(self, step: Step, later: frozenset[str]) -> frozenset[str]:
        """The fields of a stage that matter neither to a step, nor to those it hands that on to."""
        if (found := self.type_of(step.function)) is None:
            return frozenset()
        taken, own = [each.type for each in found.inputs.values()], found.declaration.ignores
        return own & later if any(each.type in taken for each in found.outputs.values()) else own

    def saves_of(self, graph: Path) -> list[Step]:
        """In order."""
        return [step for step in self.plan_of(graph).steps if self.results(step)]

    def maker(self, path: Path) -> Step | None:
        """The step that saves a file, if any does."""
        for save in self.workspace.saves.get(same_file(path), ()):
            return next(step for step in self.saves_of(save.graph) if step.route == (save.node,))
        return None

    def behind(self, source: Path) -> list[Path]:
        """The assets that a source stands for. A scene's leave out what is baked from it."""
        return [
            asset
            for asset in self._assets_of(source)
            if asset == source or not self._comes_from(asset, source, set())
        ]

    def later(self, step: Step) -> set[Path]:
        """What its scenes name, and that is baked from them."""
        named = ((each, set(self._assets_of(each))) for each in self.sources(step))
        return {asset for each, own in named for asset in own.difference(self.behind(each))}

    def codes(self, source: Path) -> list[str]:
        """The modules of a source that is a graph."""
        if not source.name.lower().endswith(SUFFIXES):
            return []
        workspace = self._current()
        workspace.require([unit := workspace.compile(source)])
        return [each.code for each in with_subgraphs([unit])]

    def upstream(self, *steps: Step, across_files: bool = True) -> list[Step]:
        """Some steps, each after all that it waits for."""
        found: dict[Step, None] = {}

        def visit(step: Step, trail: tuple[Step, ...]) -> None:
            if step in trail:
                loop = (each for each in trail[trail.index(step) :] for each in self.results(each))
                names = ", ".join(repr(self.name_of(each)) for each in loop)
                message = f"results are made from one another in a loop: {names}. Break it"
                raise GraphError([self.diagnostic(step, message)])
            if step not in found:
                for each in self.needs(step) if across_files else steps_in(step.ports):
                    visit(each, (*trail, step))
                found[step] = None

        for step in steps:
            visit(step, ())
        return list(found)

    def _needs(self, step: Step) -> list[Step]:
        assets = (asset for source in self.sources(step) for asset in self.behind(source))
        return [*steps_in(step.ports), *filter(None, map(self.maker, assets))]

    def _assets_of(self, source: Path) -> Iterator[Path]:
        if not source.name.lower().endswith(SUFFIXES):
            yield source
            return
        units = with_subgraphs([self.workspace.compile(source)])
        named = {asset for unit in units for asset in unit.assets}
        for name, form in sorted(named):
            if form in _SEEN_FORMS and not name.startswith(FROM_PIPELINE):
                yield path_of(name, self.root)

    def _comes_from(self, asset: Path, source: Path, seen: set[Path]) -> bool:
        if asset in seen or (maker := self.maker(asset)) is None:
            return False
        seen.add(asset)
        steps = self.upstream(maker, across_files=False)
        sources = [each for step in steps for each in self.sources(step)]
        assets = (each for other in sources for each in self._assets_of(other))
        return source in sources or any(self._comes_from(each, source, seen) for each in assets)

    def _plan_of(self, path: Path) -> Bake:
        unit = self.workspace.compile(path)
        self.workspace.require([unit])
        if unit.kind != KIND:
            raise GraphError.at(path, f"its kind is {unit.kind!r}, and only a bake graph is baked.")
        if wanting := [name for name, port in unit.interface.inputs.items() if port.required]:
            message = f"its input {wanting[0]!r} has no default, so it can only be a subgraph."
            raise GraphError.at(path, message)
        graph, plan = self.load(path), Bake(unit.source)
        try:
            graph()(plan)
        except Exception as error:
            if (fault := diagnostic_of(error, self.root)) is None:
                raise
            raise GraphError([fault]) from None
        return plan

    def _current(self) -> Workspace:
        """A scene may compile differently once a result that it names has been baked."""
        if any(each.is_file() for each in self.workspace.awaited):
            self.workspace = Workspace(self.root, texts=self.workspace.texts)
        return self.workspace

    def _load(self, path: Path) -> Any:
        """Unlike `load`, it bakes nothing on first need: a scene may name its own lightmap."""
        if not path.is_file():
            raise BakeError(f"there is no file {self.name_of(path)!r}")
        workspace, folder = self._current(), build_folder(self.root)
        write(workspace, [unit := workspace.compile(path)], folder, stamp=False)
        stamp = Stamp(unit.module, unit.class_name, workspace.package)
        loaded = import_build(folder, stamp, self.root)
        if hasattr(loaded, "_folder"):
            loaded._folder = self.root
        return loaded


def _type_of(function: Callable[..., Any]) -> NodeType | None:
    return node_type_of(function) if declaration_of(function) else None
