"""Renaming across the project."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler import refactoring
from ...compiler.finding import stem_of
from ...compiler.refactoring import Plan
from ...compiler.refactoring.renaming import users_of
from ...compiler.refactoring.renaming_events import event_names
from ...compiler.refactoring.renaming_in_screens import exits_of, own_classes
from ...compiler.workspace import Workspace
from ...graphs import EditError
from ...graphs.model import BOUNDARIES
from ..editors.animation.names import faded_motions
from ..graph_editor import GraphEditor
from .navigation import graph_behind
from .open_files import unsaved_contents
from .performer import Performer, file_named
from .steps import Reach

if TYPE_CHECKING:
    from ..window import StudioWindow

_EVERYWHERE = "Every use follows. If that spans files, they are saved. One undo takes it all back."


class Renames:
    """Each is one step of undo, however many files it changes."""

    def __init__(self, window: "StudioWindow", performer: Performer) -> None:
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self._performer = performer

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
            self._performer.perform(plan, reach)
            editor.canvas.select([new])

        if (new := new.strip()) != old:
            self._performer.on_graph(attempt)

    def rename_port(self, editor: GraphEditor) -> None:
        """Asks which port or variable to rename: of the selected subgraph, or of this graph."""
        path = self._subject(editor)

        def ask(_: GraphEditor) -> None:
            graph = self._project.workspace.graph(path)
            found = {f"{s[:-1]} {n}": (s, n) for s in BOUNDARIES for n in getattr(graph, s)}
            if not found:
                raise EditError(f"{path.name} has no inputs, outputs or variables.")
            self._performer.ask(
                f"Rename in {stem_of(path)}",
                _EVERYWHERE,
                {title: name for title, (_, name) in found.items()},
                lambda title, new: self._rename_declaration(path, *found[title], new),
            )

        self._performer.on_graph(ask)

    def rename_event(self) -> None:
        """Asks which of the project's events to rename."""

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._performer.perform(*self._renaming(refactoring.rename_event, old, new))

        try:
            events = event_names(self._performer.workspace())
        except EditError as error:
            self._performer.explain("Can't rename an event", error)
            return
        if events:
            self._performer.ask(
                "Rename an Event", _EVERYWHERE, {name: name for name in events}, attempt
            )
        else:
            self._window.say("The project has no events.")

    def rename_motion(self) -> None:
        """Asks which of the project's motions to rename."""

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._performer.perform(*self._renaming(refactoring.rename_motion, old, new))

        if motions := {name: name for name in faded_motions(self._project.workspace)}:
            self._performer.ask("Rename a Motion", _EVERYWHERE, motions, attempt)
        else:
            self._window.say("The project has no motions.")

    def rename_action(self) -> None:
        """Asks which action of the input map to rename."""

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._performer.perform(*self._renaming(refactoring.rename_action, old, new))

        if (project := self._performer.workspace().project) and project.actions:
            actions = {name: name for name in project.actions}
            self._performer.ask("Rename an Input Action", _EVERYWHERE, actions, attempt)
        else:
            self._window.say("The project has no input actions.")

    def rename_style(self, name: str = "") -> None:
        """Asks for a style class's new name, and unless it is given, for the class."""

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._performer.perform(*self._renaming(refactoring.rename_style, old, new))

        try:
            names = [name] if name else own_classes(self._performer.workspace())
        except EditError as error:
            self._performer.explain("Can't rename a class", error)
            return
        if names:
            self._performer.ask("Rename a Class", _EVERYWHERE, {n: n for n in names}, attempt)
        else:
            self._window.say("The project has no style classes of its own.")

    def rename_exit(self, editor: GraphEditor) -> None:
        """Asks which exit to rename: of the selected screen, or of this one."""
        path = self._subject(editor)

        def plan(workspace: Workspace, old: str, new: str) -> Plan:
            return refactoring.rename_exit(workspace, path, old, new)

        def attempt(old: str, new: str) -> None:
            if new != old:
                self._performer.perform(*self._renaming(plan, old, new))

        def ask(_: GraphEditor) -> None:
            if not (exits := sorted(exits_of(self._project.workspace.graph(path)).values())):
                raise EditError(f"{path.name} has no screen.exit. Open a screen, or select one.")
            title = f"Rename an Exit of {stem_of(path)}"
            self._performer.ask(title, _EVERYWHERE, {name: name for name in exits}, attempt)

        self._performer.on_graph(ask)

    def rename_file(self, path: Path) -> None:
        """Asks for a graph file's new name, which may lead to another folder."""
        path, stem = path.resolve(), stem_of(path)

        def attempt(_: str, name: str) -> None:
            new = file_named(path.parent, name, path.name.removeprefix(stem))
            if str(new) != str(path):  # Windows paths are equal whatever their case
                unsaved = unsaved_contents(self._project)
                plan = refactoring.rename_file(self._performer.workspace(), path, new, unsaved)
                searches = (functools.partial(users_of, path=p) for p in (path, plan.moves[path]))
                self._performer.perform(plan, Reach(*searches))

        self._performer.ask(f"Rename {path.name}", _EVERYWHERE, {"": stem}, attempt)

    def _subject(self, editor: GraphEditor) -> Path:
        names = editor.selected_nodes()
        inner = graph_behind(editor, names[0]) if len(names) == 1 else None
        return inner if inner and inner in self._project.workspace.graphs else editor.document.path

    def _rename_declaration(self, path: Path, section: str, old: str, new: str) -> None:
        def plan(workspace: Workspace, old: str, new: str) -> Plan:
            if section == "events":
                return refactoring.rename_event(workspace, old, new)
            return refactoring.rename_declaration(workspace, path, section, old, new)

        if new != old:
            self._performer.perform(*self._renaming(plan, old, new))

    def _renaming(
        self, plan: Callable[[Workspace, str, str], Plan], old: str, new: str
    ) -> tuple[Plan, Reach]:
        """The files that use a name are those that renaming it would change."""
        reach = Reach(lambda w: plan(w, old, new).texts, lambda w: plan(w, new, old).texts)
        return plan(self._performer.workspace(), old, new), reach
