"""Every place in a project that may name a file."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ...graphs import GraphError
from ...graphs.diagnostics import Location
from ...graphs.files import read_bytes
from ...graphs.model import items_of
from ...graphs.toml_file import TomlFile
from ...nodes.library.scene_tables import TABLE_SUFFIXES
from ...runtime.assets.media_suffixes import FONT_SUFFIXES
from ...runtime.assets.settings import SUFFIX as SETTINGS_SUFFIX
from ...runtime.assets.settings import settings_path
from ...runtime.frame_runs import is_pattern
from ...runtime.ui.styles.checks import SUFFIX as THEME_SUFFIX
from ..baking.results import RECORD_SUFFIX, record_path, saves_in
from ..kinds.network.weights_file import weights_path
from ..places import PROJECT_FILE, why_read_only
from ..workspace import Workspace
from .in_files import slots_in, slots_in_toml
from .in_graphs import columns_for, defaults_in, texts_in
from .in_tables import slots_in_table
from .slots import Slot
from .views import View, files_below

_HAS_SUFFIX = re.compile(r"\.[^\W\d]\w*\W*\Z|\.\d+[^\W\d]\w*\W*\Z")


@dataclass(frozen=True, eq=False)
class Reference:
    """One written path. Unless it `is_path`, it only looks like one, and is never changed."""

    file: Path
    written: str
    reader: Path  # the file from whose folder it starts. For a table's cell, that is the scene
    root: Path | None  # where it starts otherwise
    at: Location | Slot
    toml: TomlFile | None = None  # which has the location
    index: int = 0  # among the slot's names
    is_path: bool = True
    frame: int | None = None  # which of a run of numbered files. Each has a reference of its own

    def folders(self, view: View) -> list[Path]:
        """Where it may start."""
        if self.is_voice and self.root:
            return [self.root]
        return [view.place_of(self.reader).parent, *filter(None, [self.root])]

    def target(self, view: View) -> Path | None:
        """The file that it would lead to, by the path that the file has on disk."""
        if self.frame is None:
            return view.target(self.written, self.folders(view), or_folder=self.is_voice)
        files = view.run(self.written, self.folders(view))
        return files[self.frame] if self.frame < len(files) else None

    @property
    def is_voice(self) -> bool:
        """A voice's path starts from the project alone, and may be that of a folder."""
        is_other_file = _HAS_SUFFIX.search(self.written[-40:].removesuffix(".onnx"))
        return self.port.rpartition(".")[2] == "voice" and not is_other_file

    @property
    def line(self) -> int:
        """0 in a binary file."""
        if isinstance(self.at, Slot):
            return self.at.line
        return self.toml.line_of(self.at) if self.toml else 0

    @property
    def node(self) -> str:
        """Empty if it is in none."""
        return str(self.at[1]) if not isinstance(self.at, Slot) and self.at[0] == "nodes" else ""

    @property
    def port(self) -> str:
        """Or else the key, the column or the statement."""
        if isinstance(self.at, Slot):
            return self.at.label
        return ".".join(key for key in self.at[2 * bool(self.node) :] if isinstance(key, str))


def companions_of(path: Path) -> list[Path]:
    """The files that belong to one by their names, and so go where it goes."""
    if path.suffix == ".onnx":  # a voice
        return [Path(f"{path}.json")]
    is_graph = path.name.lower().endswith(".graph.toml")
    return [weights_path(path)] if is_graph else [settings_path(path), record_path(path)]


def to_come(workspace: Workspace) -> set[Path]:
    """Files that count though they may not be on disk: unsaved graphs, and bakes' results."""
    return {*workspace.texts, *(saves[0].path for saves in workspace.saves.values())}


def project_files(workspace: Workspace) -> list[Path]:
    """With no project the folder may hold anything, so only its own files count."""
    if workspace.project:
        return list(files_below(workspace.root))
    return sorted(path for path in workspace.root.glob("[!.]*") if path.is_file())


def references_in(
    workspace: Workspace,
    target_of: Callable[[Reference], Path | None],
    also: Iterable[Path] = (),
    unsaved: Mapping[Path, bytes] | None = None,
) -> Iterator[tuple[Reference, Path]]:
    """Those that lead to a file, each with that file. Raises `OSError`.

    `also` has more files to look in, and `unsaved` stands in for some that are no graphs.
    """
    unsaved = unsaved or {}
    pending = [*project_files(workspace), *also]

    def resolved(references: Iterable[Reference]) -> Iterator[tuple[Reference, Path]]:
        for reference in (each for one in references for each in _by_frames(one, target_of)):
            may_name = reference.is_path or _HAS_SUFFIX.search(reference.written[-40:])
            if may_name and (target := target_of(reference)):
                pending.append(target)
                yield reference, target

    yield from resolved(_in_project_file(workspace))
    for path in workspace.graphs:
        for reference, target in resolved(_in_graph(workspace, path)):
            yield reference, target
            if _is_table(reference, target) and _is_own(target, workspace.root):
                yield from resolved(_in_table(workspace, reference, target, unsaved.get(target)))
    seen: set[Path] = set()
    for path in pending:  # which grows
        if path not in seen and _is_own(path, workspace.root):
            seen.add(path)
            is_companion = path.name.endswith((SETTINGS_SUFFIX, RECORD_SUFFIX))
            pending += () if is_companion else companions_of(path)
            if path.name.lower().endswith(THEME_SUFFIX) and path.is_file():
                yield from resolved(_in_theme(workspace, path, unsaved.get(path)))
            slots = slots_in(path, unsaved.get(path))
            yield from resolved(each for s in slots for each in _in_slot(path, s, path, None))


def _by_frames(
    reference: Reference, target_of: Callable[[Reference], Path | None]
) -> Iterator[Reference]:
    """One for each frame if it names a run, and otherwise itself."""
    may_be_run = reference.is_path and (
        reference.port.rpartition(".")[2] == "frames"
        or (is_pattern(reference.written) and not target_of(reference))
    )
    each = (replace(reference, frame=number) for number in itertools.count())
    yield from [*itertools.takewhile(target_of, each if may_be_run else ())] or [reference]


def _is_own(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not why_read_only(path, root)


def _in_slot(
    file: Path, slot: Slot, reader: Path, root: Path | None, is_path: bool = True
) -> Iterator[Reference]:
    for index, name in enumerate(slot.names):
        yield Reference(file, name, reader, root, slot, None, index, is_path)


def _in_project_file(workspace: Workspace) -> Iterator[Reference]:
    if project := workspace.project:
        file = project.file
        for key in ("scene", "pipeline", "mixer", "levels"):
            for at, written in items_of(file.data.get(key), (key,)):
                if isinstance(written, str):
                    yield Reference(file.path, written, file.path, workspace.root, at, file)


def _in_graph(workspace: Workspace, path: Path) -> Iterator[Reference]:
    try:
        graph = workspace.graph(path)
    except GraphError:  # as in the middle of a merge
        for slot in slots_in_toml(path.read_bytes() if path.is_file() else b""):
            yield from _in_slot(path, slot, path, workspace.root)
        return
    top = workspace.root / PROJECT_FILE
    saves = {("nodes", s.node, s.port) for s in saves_in(graph, workspace.catalog, workspace.root)}
    for at, written, is_path in texts_in(workspace, graph):
        # A default is used as it is, but for a texture's, which the compiler looks for.
        reader = top if at[0] in ("inputs", "variables") and graph.kind != "material" else path
        reader = top if at in saves else reader
        yield Reference(path, written, reader, workspace.root, at, graph.toml, 0, is_path)
    for at, written, _ in defaults_in(workspace, graph):
        yield Reference(path, written, top, None, at, graph.toml, 0, False)


def _in_theme(workspace: Workspace, path: Path, content: bytes | None) -> Iterator[Reference]:
    """Its fonts, whose paths start from the project."""
    for slot in slots_in_toml(content or path.read_bytes()):
        if slot.names[0].lower().endswith(FONT_SUFFIXES):
            yield from _in_slot(
                path, slot._replace(label="font"), workspace.root / PROJECT_FILE, None
            )


def _is_table(reference: Reference, target: Path) -> bool:
    is_scene = reference.file.name.lower().endswith(".scene.toml")
    is_port = reference.is_path and reference.port in ("table", "file")
    return is_scene and is_port and target.suffix.lower() in TABLE_SUFFIXES


def _in_table(
    workspace: Workspace, naming: Reference, table: Path, content: bytes | None
) -> Iterator[Reference]:
    columns = columns_for(workspace.compile(naming.file), naming.node)
    with contextlib.suppress(GraphError):  # the compiler can't read it either, and says so
        for slot, is_path in slots_in_table(content or read_bytes(table), columns):
            yield from _in_slot(table, slot, naming.file, workspace.root, is_path)
