"""The new texts of some files, and writing them all or none."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path

from ...graphs import Diagnostic, EditError, GraphError, GraphFile
from ...graphs.edits import Edit
from ...graphs.files import write_atomically
from ..places import PROJECT_FILE
from ..workspace import Workspace


@dataclass
class Plan:
    """One change to a project."""

    label: str
    texts: dict[Path, str] = field(default_factory=dict)  # by the path that each file has now
    moves: dict[Path, Path] = field(default_factory=dict)
    leftovers: list[Diagnostic] = field(default_factory=list)  # uses that only a person can judge


class Draft:
    """Edits to a workspace's files, of which a plan is made."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._graphs: dict[Path, GraphFile] = {}
        self._edits: dict[Path, tuple[str, Edit]] = {}

    def graph(self, path: Path) -> GraphFile:
        """A graph as it was before the edits."""
        if path not in self._graphs:
            try:
                self._graphs[path] = self.workspace.graph(path)
            except GraphError as error:
                raise EditError(f"a file can't be read, so nothing was changed: {error}") from None
        return self._graphs[path]

    def edit(self, path: Path) -> Edit:
        """The edits to a graph, or to `wirework.toml`."""
        if path not in self._edits:
            project = self.workspace.project
            is_settings = project and path.name == PROJECT_FILE
            text = project.file.text if project and is_settings else self.graph(path).toml.text
            self._edits[path] = text, Edit(text)
        return self._edits[path][1]

    def plan(self, label: str) -> Plan:
        """The files that the edits change."""
        texts = {path: edit.text() for path, (_, edit) in self._edits.items()}
        return Plan(
            label, {path: text for path, text in texts.items() if text != self._edits[path][0]}
        )


def carry_out(plan: Plan) -> None:
    """Writes a plan to disk. If any write fails, every file is put back. Raises `GraphError`."""
    before = {path: path.read_bytes() if path.exists() else None for path in plan.texts}
    written: list[Path] = []
    moved: list[Path] = []
    path = Path()
    try:
        for path, text in plan.texts.items():
            mark = codecs.BOM_UTF8 * (before[path] or b"").startswith(codecs.BOM_UTF8)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, mark + text.encode())
            written.append(path)
        for path, destination in plan.moves.items():
            destination.parent.mkdir(parents=True, exist_ok=True)
            path.rename(destination)
            moved.append(path)
    except OSError as error:
        for each in moved:
            plan.moves[each].rename(each)
        for each in written:
            if (content := before[each]) is None:
                each.unlink()
            else:
                write_atomically(each, content)
        raise GraphError.at(path, f"nothing was changed: {error.strerror}.") from None


def verified(workspace: Workspace, plan: Plan, path: Path) -> Plan:
    """Refuses a plan that would give the graph an error that it didn't have."""
    before = {
        (each.node, each.message) for each in workspace.diagnostics([workspace.compile(path)])
    }
    after = Workspace(workspace.root, texts=workspace.texts | plan.texts)
    for fault in reversed(after.diagnostics([after.compile(path)])):
        if fault.severity == "error" and (fault.node, fault.message) not in before:
            where = f"node {fault.node!r}: " if fault.node else ""
            raise EditError(f"that would break the graph: {where}{fault.message}")
    return plan
