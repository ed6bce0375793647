"""The new texts of some files, and how they are drafted."""

from dataclasses import dataclass, field
from pathlib import Path

from ...graphs import Diagnostic, EditError, GraphError, GraphFile
from ...graphs.diagnostics import listing
from ...graphs.edits import Edit
from ...graphs.model import SUFFIXES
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
        if not (path.name.lower().endswith(SUFFIXES) or self.workspace.compile(path).kind):
            raise EditError(f"this is no graph: a graph's file name ends in {listing(SUFFIXES)}.")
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


def verified(workspace: Workspace, plan: Plan, path: Path) -> Plan:
    """Refuses a plan that would give the graph an error that it didn't have."""
    before = {
        (each.node, each.message) for each in workspace.diagnostics([workspace.compile(path)])
    }
    after = Workspace(path, texts=workspace.texts | plan.texts)
    for fault in reversed(after.diagnostics([after.compile(path)])):
        if fault.severity == "error" and (fault.node, fault.message) not in before:
            where = f"node {fault.node!r}: " if fault.node else ""
            raise EditError(f"that would break the graph: {where}{fault.message}")
    outputs = after.compile(path).interface.outputs
    for name, port in workspace.compile(path).interface.outputs.items():
        if not before and name in outputs and outputs[name].type != port.type:
            raise EditError(f"that would change the type of {name!r}. Give that output a `type`.")
    return plan
