"""What the user can ask for: renaming across the project, and making and opening subgraphs."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...compiler import refactoring
from ...compiler.finding import stem_of
from ...compiler.refactoring import Plan
from ...compiler.refactoring.collapsing import kind_for
from ...compiler.refactoring.renaming import event_names, users_of
from ...compiler.workspace import Workspace
from ...graphs import Diagnostic, Document, EditError, GraphError
from ...graphs.model import BOUNDARIES, SUFFIXES
from ..canvas.canvas import Canvas
from ..diagram.model import Point
from ..diagram.reading import box_at_fault, diagram_of
from ..graph_editor import GraphEditor
from .navigation import Navigation, graph_behind, trail_of
from .notice import Notice
from .prompt import NamePrompt
from .steps import Blocked, Reach

if TYPE_CHECKING:
    from ..window import StudioWindow

_EVERYWHERE = "Every graph that uses it is changed and saved. One undo takes it all back."


def selected_nodes(editor: GraphEditor) -> list[str]:
    """The selection, less the boxes of inputs and outputs, frames and notes."""
    return [name for name in editor.canvas.selection() if name in editor.document.graph.nodes]


class Refactoring(QObject):
    """Turns requests into plans, and hands those to the project's history."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self.navigation = Navigation(window.tabs)
        self.notice = Notice(window.tabs, window.project.root)
        self.notice.chosen.connect(self._go_to)
        window.inspector.rename_requested.connect(self.rename)
        window.inspector.expose_requested.connect(self.expose)
        history = window.project.history
        history.moved.connect(self.navigation.follow_move)
        history.deleted.connect(self._close)
        history.refused.connect(self._explain)
        history.travelled.connect(window.say)
        history.travelled.connect(self.notice.hide)

    def enter(self, name: str) -> bool:
        """Opens the graph that a node stands for, and says whether it stands for one."""
        return self.navigation.enter(name)

    def collapse(self, editor: GraphEditor) -> None:
        """Asks for a name, and moves the selected nodes to a new file of that name."""
        path, names = editor.document.path, selected_nodes(editor)
        root = self._project.root
        is_astray = editor.document.graph.kind == "scene" or not path.is_relative_to(root)
        folder = root / "graphs" if is_astray and self._project.workspace.project else path.parent

        def attempt(_: str, name: str) -> None:
            new = _file_named(folder, name, ".graph.toml").resolve()
            before = editor.document.graph.nodes.keys() - set(names)
            shown = editor.canvas.mirror.positions
            plan = refactoring.collapse(self._workspace(), path, names, new, shown)
            self._perform(plan, Reach(new=lambda workspace: users_of(workspace, new)))
            editor.canvas.select(editor.document.graph.nodes.keys() - before)

        if self._on_graph(lambda _: kind_for(self._project.unit(path), names)):
            help = "The selection becomes a graph file of this name. Both graphs are saved."
            self._ask("Collapse into a Subgraph", help, {"": ""}, attempt)

    def expand(self, name: str) -> None:
        """Puts a subgraph's nodes in the place of a node of the graph in front."""

        def attempt(editor: GraphEditor) -> None:
            workspace, before = self._workspace(), editor.document.graph.nodes.keys() - {name}
            inner, shown = graph_behind(editor, name), editor.canvas.mirror.positions
            inside = self._positions_in(inner) if inner else {}
            self._perform(refactoring.expand(workspace, editor.document.path, name, shown, inside))
            editor.canvas.select(editor.document.graph.nodes.keys() - before)

        self._on_graph(attempt)

    def expose(self, node: str, port: str, is_output: bool) -> None:
        """Makes a port in the graph in front one of the graph's own."""
        self._on_graph(
            lambda editor: self._perform(
                refactoring.expose(
                    self._workspace(), editor.document.path, node, port, is_output=is_output
                )
            )
        )

    def rename(self, section: str, old: str, new: str) -> None:
        """Renames one of the `nodes` of the graph in front, or something that it declares."""

        def attempt(editor: GraphEditor) -> None:
            path = editor.document.path
            if section != "nodes":
                self._rename_declaration(path, section, old, new)
                return
            plan, reach = self._renaming(
                lambda workspace, a, b: refactoring.rename_node(workspace, path, a, b), old, new
            )
            editor.canvas.mirror.placement.rename(old, new)
            self._perform(plan, reach)
            editor.canvas.select([new])

        if (new := new.strip()) != old:
            self._on_graph(attempt)

    def rename_port(self, editor: GraphEditor) -> None:
        """Asks which port or variable to rename: of the selected subgraph, or else of this graph."""
        names = selected_nodes(editor)
        inner = graph_behind(editor, names[0]) if len(names) == 1 else None
        path = inner if inner and inner in self._project.workspace.graphs else editor.document.path

        def ask(_: GraphEditor) -> None:
            graph = self._project.workspace.graph(path)
            found = {f"{s[:-1]} {n}": (s, n) for s in BOUNDARIES for n in getattr(graph, s)}
            if not found:
                raise EditError(f"{path.name} has no inputs, outputs or variables.")
            self._ask(
                f"Rename in {stem_of(path)}",
                _EVERYWHERE,
                {title: name for title, (_, name) in found.items()},
                lambda title, new: self._rename_declaration(path, *found[title], new),
            )

        self._on_graph(ask)

    def rename_event(self) -> None:
        """Asks which of the project's events to rename."""

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._perform(*self._renaming(refactoring.rename_event, old, new))

        try:
            events = event_names(self._workspace())
        except EditError as error:
            self._explain("Can't rename an event", error)
            return
        if events:
            self._ask("Rename an Event", _EVERYWHERE, {name: name for name in events}, attempt)
        else:
            self._window.say("The project has no events.")

    def rename_file(self, path: Path) -> None:
        """Asks for a graph file's new name, which may lead to another folder."""
        path, stem = path.resolve(), stem_of(path)

        def attempt(_: str, name: str) -> None:
            new = _file_named(path.parent, name, path.name.removeprefix(stem))
            if str(new) != str(path):  # Windows paths are equal whatever their case
                plan = refactoring.rename_file(self._workspace(), path, new)
                searches = (functools.partial(users_of, path=p) for p in (path, plan.moves[path]))
                self._perform(plan, Reach(*searches))

        self._ask(f"Rename {path.name}", _EVERYWHERE, {"": stem}, attempt)

    def _rename_declaration(self, path: Path, section: str, old: str, new: str) -> None:
        def plan(workspace: Workspace, old: str, new: str) -> Plan:
            return refactoring.rename_declaration(workspace, path, section, old, new)

        if new != old:
            self._perform(*self._renaming(plan, old, new))

    def _renaming(
        self, plan: Callable[[Workspace, str, str], Plan], old: str, new: str
    ) -> tuple[Plan, Reach]:
        """The files that use a name are those that renaming it would change."""
        reach = Reach(lambda w: plan(w, old, new).texts, lambda w: plan(w, new, old).texts)
        return plan(self._workspace(), old, new), reach

    def _workspace(self) -> Workspace:
        """A closed file may have changed since the last edit, and a plan must not undo that."""
        texts = {path: document.text for path, document in self._project.documents.items()}
        root = self._project.root
        return Workspace(
            root if self._project.workspace.project else next(iter(texts), root), texts=texts
        )

    def _perform(self, plan: Plan, reach: Reach | None = None) -> None:
        if saved := self._project.history.perform(plan, reach):
            self._window.say(f"{plan.label}: saved {saved} file{'s' * (saved > 1)}.")
            self.notice.hide()
        if plan.leftovers:
            text = "These lines may use the old name, and were not changed. Click one to open it."
            self.notice.tell(plan.label, text, plan.leftovers)

    def _on_graph(self, attempt: Callable[[GraphEditor], object]) -> bool:
        if not (editor := self._tabs.editor):
            return False
        try:
            attempt(editor)
        except (EditError, GraphError) as error:
            editor.refresh()
            editor.refused.emit(str(error))
            return False
        return True

    def _ask(
        self,
        action: str,
        help: str,
        subjects: Mapping[str, str],
        attempt: Callable[[str, str], None],
    ) -> None:
        NamePrompt(self._window, action, help, subjects, attempt)

    def _positions_in(self, path: Path) -> Mapping[str, Point]:
        """Where a graph's nodes are, or would be if it were open."""
        for editor in self._tabs.editors():
            if editor.document.path == path:
                editor.refresh()
                return editor.canvas.mirror.positions
        graph, canvas = self._project.workspace.graph(path), Canvas()
        canvas.show_diagram(diagram_of(graph, self._project.unit(path), []), graph.positions)
        canvas.deleteLater()
        return canvas.mirror.positions

    def _explain(self, title: str, error: Exception) -> None:
        if isinstance(error, Blocked):
            places = [Diagnostic(path, 0, f"It {why}") for path, why in error.reasons.items()]
            self.notice.tell(title, "It spans files, and is done in all of them or none.", places)
        else:
            self.notice.tell(title, str(error))

    def _go_to(self, place: Diagnostic) -> None:
        if not place.path.name.lower().endswith(SUFFIXES):
            self._tabs.open_script(place.path, place.line or None)
        elif (editor := self._tabs.open(place.path)) and place.line:
            editor.go_to(box_at_fault(place, editor.document.graph) or "")

    def _close(self, document: Document) -> None:
        for editor in self._tabs.editors():
            if editor.document is document:
                if editor is self._tabs.editor and trail_of(editor):
                    self.navigation.leave()
                front = self._tabs.currentWidget()
                self._tabs.close_editor(editor)
                if front is not editor:
                    front.setFocus()
                return
        self._project.close(document)


def _file_named(folder: Path, name: str, suffix: str) -> Path:
    return folder / (name if name.endswith(SUFFIXES) else name + suffix)
