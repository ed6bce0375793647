"""The new texts of some files, and how they are drafted."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...graphs import Diagnostic, EditError, GraphError, GraphFile
from ...graphs.diagnostics import listing, suggestion
from ...graphs.edits import Edit
from ...graphs.model import SUFFIXES
from ..assets.slots import Splice
from ..dataflow.events import Events
from ..kinds import kinds
from ..places import PROJECT_FILE, why_read_only
from ..report import Report, TooManyErrors
from ..workspace import Workspace
from .mentions import Mention, mentions


@dataclass
class Plan:
    """One change to a project."""

    label: str
    texts: dict[Path, str] = field(default_factory=dict)  # by the path that each file has now
    moves: dict[Path, Path] = field(default_factory=dict)  # of files, and of whole folders
    # Changes to files that may be large, such as models, by the path that each has now.
    splices: dict[Path, list[Splice]] = field(default_factory=dict)
    # Files that are no text, such as weights: the new content of each, or None to delete it.
    files: dict[Path, bytes | None] = field(default_factory=dict)
    leftovers: list[Diagnostic] = field(default_factory=list)  # uses that only a person can judge


class Draft:
    """Edits to a workspace's files, of which a plan is made."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.files: dict[Path, bytes | None] = {}
        self.splices: dict[Path, list[Splice]] = {}
        self.leftovers: list[Diagnostic] = []
        self._graphs: dict[Path, GraphFile] = {}
        self._events: dict[Path, Events] = {}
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

    def events(self, path: Path) -> Events | None:
        """The events that a graph's expressions can read, or None if it doesn't run in time."""
        graph, workspace = self.graph(path), self.workspace
        if not ((kind := kinds().get(graph.kind)) and kind.has_actions):
            return None
        if path not in self._events:
            try:
                known = workspace.events.extended(
                    graph.events, Report(graph.toml), workspace.catalog
                )
            except TooManyErrors:
                raise EditError(f"mend the events of {path.name} first.") from None
            self._events[path] = known
        return self._events[path]

    def mentions_of(self, *roles: str) -> Iterator[tuple[Path, Mention]]:
        """The mentions of some roles, in every graph of the project."""
        for path in self.workspace.graphs:
            found = mentions(self.graph(path), self.workspace.compile(path))
            yield from ((path, mention) for mention in found if mention.role in roles)

    def edit(self, path: Path) -> Edit:
        """The edits to a graph, or to `wirework.toml`."""
        if path not in self._edits:
            if why := why_read_only(path, self.workspace.root):
                raise EditError(why)
            project = self.workspace.project
            is_settings = project and path.name == PROJECT_FILE
            text = project.file.text if project and is_settings else self.graph(path).toml.text
            self._edits[path] = text, Edit(text)
        return self._edits[path][1]

    def plan(self, label: str) -> Plan:
        """The files that the edits change."""
        texts = {path: edit.text() for path, (_, edit) in self._edits.items()}
        changed = {path: text for path, text in texts.items() if text != self._edits[path][0]}
        leftovers = [*dict.fromkeys(self.leftovers)]
        return Plan(label, changed, splices=self.splices, files=self.files, leftovers=leftovers)


def require(name: str, known: Collection[str], what: str) -> None:
    """Refuses a name that stands for nothing."""
    if name not in known:
        raise EditError(f"there is no {what} {name!r}.{suggestion(name, known)}")


class _Hasty(Workspace):
    """It reads no model for the names of its materials, since a wrong one is only a warning."""

    def material_names(self, model: Path, user: Path) -> None:
        """Unknown."""


def verified(workspace: Workspace, plan: Plan, path: Path) -> Plan:
    """Refuses a plan that would give the graph an error that it didn't have."""
    before = {
        (each.node, each.message) for each in workspace.diagnostics([workspace.compile(path)])
    }
    after = _Hasty(path, texts=workspace.texts | plan.texts)
    for fault in reversed(after.diagnostics([after.compile(path)])):
        if fault.severity == "error" and (fault.node, fault.message) not in before:
            where = f"node {fault.node!r}: " if fault.node else ""
            raise EditError(f"that would break the graph: {where}{fault.message}")
    outputs = after.compile(path).interface.outputs
    for name, port in workspace.compile(path).interface.outputs.items():
        if not before and name in outputs and outputs[name].type != port.type:
            raise EditError(f"that would change the type of {name!r}. Give that output a `type`.")
    return plan
