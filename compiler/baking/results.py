"""Which files a project's bake graphs save. It reads the graphs, and compiles none."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from ...graphs import GraphError, GraphFile
from ...graphs.diagnostics import listing
from ...graphs.files import decode, read_bytes
from ...nodes.catalog import Catalog
from ...nodes.ports import Port
from ...runtime.file_names import MAX_WRITTEN, cleaned, folded
from ...runtime.node_packs import split_source
from ..report import Problem
from . import RECORD_SUFFIX

if TYPE_CHECKING:
    from ..workspace import Workspace

KIND = "bake"
_SAYS_KIND = re.compile(rf"""(?m)^\s*kind\s*=\s*["']?{KIND}\b""")
_UNPORTABLE = re.compile(r'(?i)[\0-\x1f<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)')


class Save(NamedTuple):
    """One file, and the port that names it."""

    path: Path
    graph: Path
    node: str
    port: str


def record_path(result: Path) -> Path:
    """Where a result's record is."""
    return result.with_name(result.name + RECORD_SUFFIX)


def same_file(path: Path) -> str:
    """Equal for paths that any system takes for one."""
    return folded(os.fspath(path))


def result_path(written: str, port: Port, root: Path) -> Path:
    """Where a save writes, which is always from the project. Raises `Problem`."""
    text, shown = cleaned(written), repr(written[:200])
    if port.result and not text.lower().endswith(port.result):
        raise Problem(f"{shown} is not of a kind that it writes: {listing(port.result)}.")
    parts = PurePosixPath(text).parts
    if text.startswith(("/", "~")) or split_source(text)[0] or ":" in text[:2]:
        raise Problem(f"{shown} is not in the project. Use a path such as 'baked/{parts[-1]}'.")
    names = (part for part in parts if part != "..")
    if len(text) > MAX_WRITTEN or any(_UNPORTABLE.search(n) or len(n) > 200 for n in names):
        raise Problem(f"{shown} can't be the name of a file on every system. Choose another.")
    path = Path(os.path.realpath(root / text))
    if root not in path.parents or path.is_relative_to(root / "build"):
        raise Problem(
            f"{shown} is outside the project, or in its `build`. A result's path starts from the "
            f"project, as in 'baked/{path.name}'."
        )
    return path


def saves_in(graph: GraphFile, catalog: Catalog, root: Path) -> Iterator[Save]:
    """Those whose paths are sound."""
    for name, node in sorted(graph.nodes.items()) if graph.kind == KIND else ():
        node_type = None if node.bypass else catalog.find(node.type)
        for port in node_type.inputs.values() if node_type else ():
            written = node.keys.get(port.name, port.default)
            if port.result is not None and isinstance(written, str) and cleaned(written):
                with contextlib.suppress(Problem):
                    path = result_path(written, port, root)
                    yield Save(path, graph.path, name, port.name)


def is_bake_graph(path: Path) -> bool:
    """False too for a file that can't be read."""
    with contextlib.suppress(GraphError):
        return path.name.lower().endswith(".graph.toml") and GraphFile.read(path).kind == KIND
    return False


def find_saves(workspace: "Workspace") -> dict[str, list[Save]]:
    """By `same_file`. More than one for a file is an error."""
    found: dict[str, list[Save]] = {}
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            text = workspace.texts.get(path) or decode(read_bytes(path), path)
            if KIND in text:  # which spares parsing most
                for save in saves_in(GraphFile(path, text), workspace.catalog, workspace.root):
                    found.setdefault(same_file(save.path), []).append(save)
    return found


def faulty_maker(workspace: "Workspace", places: list[Path]) -> Path | None:
    """A bake graph that names one of some files where a fault hides whether it saves it."""
    root = workspace.root
    names = [folded(each.relative_to(root).as_posix()) for each in places if root in each.parents]
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            text = workspace.texts.get(path) or decode(read_bytes(path), path)
            for unread in _unread(path, text, workspace.catalog) if _SAYS_KIND.search(text) else ():
                if any(name in folded(cleaned(unread)) for name in names):
                    return path
    return None


def _unread(path: Path, text: str, catalog: Catalog) -> list[str]:
    """The texts that no port takes. That is all of a graph that can't be parsed."""
    try:
        nodes = GraphFile(path, text).nodes.values()
    except GraphError:
        return text.splitlines()
    return [
        value
        for node in nodes
        if not node.bypass and not node.type.endswith(".toml")
        for key, value in node.keys.items()
        if isinstance(value, str)
        and not ((known := catalog.find(node.type)) and key in known.inputs)
    ]
