"""Compiles a project, works out what each level needs, and writes the pack."""

import ast
import functools
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from ...graphs import Diagnostic, GraphError
from ...graphs.model import SUFFIXES
from ...runtime.assets import MODEL_SUFFIXES, AssetError
from ...runtime.assets.files import naming, read_bytes
from ...runtime.frame_runs import frames_of
from ...runtime.node_packs import shipped_name
from ...runtime.packs import archive
from ...runtime.packs.archive import PackError, Progress, no_progress
from ...runtime.packs.manifest import BUILD, FORMAT, Command, Level, Manifest
from ...runtime.packs.names import path_faults
from ...runtime.settings import Settings
from ..baking.first_need import bake_missing, with_results
from ..baking.staleness import stale_warnings
from ..frames import frame_of
from ..import_settings import check_lacks
from ..levels import levels_from
from ..mixers import mixer_of
from ..output import files_of
from ..places import PROJECT_FILE, path_of
from ..projects import require_project
from ..settings_module import compile_settings
from ..spoken_lines import takes_for_pack
from ..units import Unit, with_crowds
from ..workspace import Workspace
from .contents import Contents
from .including import companions, included, is_included
from .python_files import follow, imports_of, node_packs

_CODE_SUFFIXES = ".py", ".glsl"


class Packed(NamedTuple):
    """What was written."""

    manifest: Manifest
    warnings: list[Diagnostic]


def pack_project(project: Path, output: Path, progress: Progress = no_progress) -> Packed:
    """Writes a pack, and any result that it needs and lacks. Raises `GraphError` or `PackError`."""
    archive.check_replaceable(output, "pack")
    progress("Compiling", 0.0)
    packer = _Packer(require_project(project), progress)
    manifest = packer.manifest()
    head, stored = manifest.encoded(), packer.contents.stored
    too_long = ["its list of files is too long"] * (len(head) > archive.MAX_HEAD_BYTES)
    for fault in (*too_long, *manifest.faults()):
        raise PackError(f"{project}: can't be packed: {fault}")
    with archive.draft_of(output) as draft:
        archive.write_archive(draft, "pack", head, ((n, stored[n]) for n in manifest.objects))
    return Packed(manifest, packer.faults)


class _Packer:
    def __init__(self, root: Path, progress: Progress) -> None:
        self._root, self._progress = root, progress
        workspace, self._settings = with_results(lambda: Workspace(root), _settings_of)
        assert workspace.project
        self._workspace, self._project = workspace, workspace.project
        workspace.require([self._settings])
        self._tree_of = functools.cache(lambda unit: ast.parse(unit.code))
        self._named_at: dict[str, tuple[Unit, Any]] = {}  # where a graph first names each asset
        self._sources: dict[str, str] = {}  # how graphs write them, which differs for a node pack's
        self._whole: set[str] = set()  # the files that go in as they are
        self.contents = Contents()
        self.faults = workspace.diagnostics([self._settings])
        results = (save.path for save, *_ in workspace.saves.values())
        extras = [each for each in results if is_included(each, self._project, workspace.root)]
        bake_missing(workspace.root, [each for each in extras if not each.is_file()])
        self.faults += stale_warnings(workspace, [self._settings], extras)

    def manifest(self) -> Manifest:
        workspace, project, contents = self._workspace, self._project, self.contents
        units = workspace.with_used([self._settings])
        for path, content in files_of(units, Path(BUILD)).items():
            contents.add(path.as_posix(), content)
        levels = self._levels()
        extras, faults = included(project, self._root)
        self.faults += faults
        package = workspace.package or (project.package if _modules(extras) else None)
        imported = [name for unit in with_crowds(units) for name in imports_of(self._tree_of(unit))]
        imported += [f"{package}.{module}" for module in _modules(extras)]
        python, others = follow(imported, package, self._root)
        code = {file.relative_to(self._root).as_posix() for file in python}
        self._whole |= {*extras, *code, *companions(code, self._root)}
        takes, faults = takes_for_pack(workspace, units, self._progress)
        self.faults += faults
        for path, file in takes.items():
            contents.convert(path, "media", file)
        self._gather(levels)
        if "name" not in project.file.data:
            message = f'the pack is named after this folder. Add `name = "{project.name}"`.'
            self.faults.append(project.file.diagnostic((), message, "warning"))
        return Manifest(
            format=FORMAT,
            wirework=metadata.version("wirework"),
            node_packs=node_packs(others - {"wirework"}),
            name=project.name,
            size=project.options.get("size", Settings.size),
            vsync=project.options.get("vsync", Settings.vsync),
            package=package,
            settings=_path_of(self._settings),
            levels=levels,
            files=[contents.files[path] for path in sorted(contents.files)],
            objects=dict(sorted(contents.sizes.items())),
        )

    def _levels(self) -> list[Level]:
        workspace, project = self._workspace, self._project
        find = functools.partial(workspace.subgraph, user=self._root / PROJECT_FILE)
        pipeline = find(project.pipeline)
        first, *others = levels_from(workspace, map(find, [project.scene or "", *project.levels]))
        scenes = first, *sorted(others, key=lambda each: each.source)
        return [self._level(scene, frame_of(workspace, pipeline, scene)) for scene in scenes]

    def _level(self, scene: Unit, frame: Unit) -> Level:
        names = (each.id for each in ast.walk(self._tree_of(frame)) if isinstance(each, ast.Name))
        return Level(scene.source, self._commands(scene, frame), "STREAMS" in names)

    def _commands(self, scene: Unit, frame: Unit) -> list[Command]:
        """Each module after those that it imports, and then the assets."""
        mixer = filter(None, [mixer_of(self._workspace)])
        units = sorted(self._workspace.with_used([scene, frame, *mixer]), key=_path_of)
        # What a dead node names, or a table that has been compiled in, is not in the code.
        nodes = (node for unit in units for node in ast.walk(self._tree_of(unit)))
        texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
        spans = [each for each in texts if isinstance(each, str) and "[" in each]
        texts |= {frame for each in spans for frame in frames_of(each)}
        assets: set[tuple[str, Any]] = set()
        for unit in units:
            for (path, form), location in unit.assets.items():
                if path in texts and not path.lower().endswith(SUFFIXES):
                    name = shipped_name(path)
                    self._named_at.setdefault(name, (unit, location))
                    self._sources[name] = path
                    assets.add((name, form))
            # The compiler doesn't look for a file that is the default of a user's port.
            ports = (port for node in unit.nodes.values() for port in node.inputs.values())
            defaults = (
                port.default for port in ports if port.asset is not None and not port.asset_form
            )
            lists = (each if isinstance(each, list | tuple) else [each] for each in defaults)
            paths = (path for each in lists for path in each if isinstance(path, str))
            self._whole |= {path for path in paths if _is_data(self._root / path)}
        self._whole |= {path for path, form in assets if not form}
        # A render graph is flattened into the frame, so its own module is never imported.
        needed = [unit for unit in units if unit.kind != "render" or unit is frame]
        modules = sorted(needed, key=lambda unit: unit.depth)
        modules += sorted(with_crowds(needed)[len(needed) :], key=_path_of)
        return [
            *(Command("import", _path_of(unit)) for unit in modules),
            *(Command(form, path) for path, form in sorted(assets) if form),
        ]

    def _gather(self, levels: list[Level]) -> None:
        """Reads what the commands name, and some files as they are. Raises `GraphError`."""
        commands = [each for level in levels for each in level.commands if each.do != "import"]
        whole = self._whole
        jobs: set[tuple[str, Any]] = {(each.path, each.do) for each in commands}
        jobs |= {(path, "") for path in whole}
        # Only its converted form has the files that a model names.
        jobs |= {(path, "model") for path in whole if path.lower().endswith(MODEL_SUFFIXES)}
        paths = [*sorted(self.contents.files), *sorted({path for path, _ in jobs})]
        for path, fault in path_faults(paths):
            advice = "Move it in." if "outside" in fault else "Rename it."
            self._refuse(path, f"{path!r} can't be packed: it {fault}. {advice}")
        self._require()
        for done, (path, do) in enumerate(sorted(jobs)):
            self._progress(f"Packing {path}", done / len(jobs))
            file = path_of(self._sources.get(path, path), self._root)
            try:
                if not do:
                    self.contents.add(path, _content_of(file))
                else:
                    self.contents.convert(path, do, file)
                    self.faults += check_lacks(file)
            except AssetError as error:
                cause = str(error).removeprefix(f"{file}: ")
                self._refuse(path, f"{path!r} can't be packed: {cause.rstrip('.')}.")
        self._require()

    def _refuse(self, path: str, message: str) -> None:
        unit, location = self._named_at.get(path, (None, ("pack",)))
        is_graph = unit and unit.path.is_file()
        file = self._workspace.graph(unit.path).toml if unit and is_graph else self._project.file
        self.faults.append(file.diagnostic(location, message))

    def _require(self) -> None:
        if any(fault.severity == "error" for fault in self.faults):
            raise GraphError(self.faults)


def _settings_of(workspace: Workspace) -> Unit:
    assert workspace.project
    return compile_settings(workspace, workspace.project)


def _path_of(unit: Unit) -> str:
    return f"{BUILD}/{unit.module}.py"


def _modules(paths: Iterable[str]) -> list[str]:
    return [path.removesuffix(".py").replace("/", ".") for path in paths if path.endswith(".py")]


def _is_data(file: Path) -> bool:
    return file.is_file() and not file.name.lower().endswith(SUFFIXES)


def _content_of(file: Path) -> bytes:
    """Code has the same bytes whichever line ends git gave it."""
    with naming(file):
        content = read_bytes(file, "the file")
    return content.replace(b"\r\n", b"\n") if file.suffix in _CODE_SUFFIXES else content
