"""Hands plans to the project's history, and tells the user what came of them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler.refactoring import Plan
from ...compiler.workspace import Workspace
from ...graphs import Diagnostic, EditError, GraphError
from ...graphs.model import SUFFIXES
from ...runtime.assets.formats import MODEL_SUFFIXES
from ..assets.material_names import PatientWorkspace
from ..diagram.reading import box_at_fault
from ..graph_editor import GraphEditor
from .notice import Notice
from .prompt import NamePrompt
from .steps import Blocked, Reach

if TYPE_CHECKING:
    from ..window import StudioWindow


def file_named(folder: Path, name: str, suffix: str) -> Path:
    """The path that a typed name means, with or without its suffix."""
    return folder / (name if name.endswith(SUFFIXES) else name + suffix)


class Performer:
    """What renaming and subgraphs have in common."""

    def __init__(self, window: "StudioWindow") -> None:
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self.notice = Notice(window.tabs, window.project.root)
        self.notice.chosen.connect(self._go_to)

    def workspace(self) -> Workspace:
        """A closed file may have changed since the last edit, and a plan must not undo that."""
        texts = {path: document.text for path, document in self._project.documents.items()}
        root = self._project.root
        return PatientWorkspace(
            root if self._project.workspace.project else next(iter(texts), root), texts=texts
        )

    def perform(self, plan: Plan, reach: Reach | None = None) -> None:
        """Carries out a plan, and lists what it left. Raises `EditError` or `GraphError`."""
        if saved := self._project.history.perform(plan, reach):
            self._window.say(f"{plan.label}: saved {saved} file{'s' * (saved > 1)}.")
            self.notice.hide()
            self._show_one_of(plan)
        self.list_leftovers(plan)

    def list_leftovers(self, plan: Plan) -> None:
        """Shows what only a person can judge."""
        if plan.leftovers:
            text = "These lines may use the old name, and were not changed. Click one to open it."
            self.notice.tell(plan.label, text, plan.leftovers)

    def on_graph(self, attempt: Callable[[GraphEditor], object]) -> bool:
        """Tries something on the graph in front, which says why if it is refused."""
        if not (editor := self._tabs.editor):
            return False
        try:
            attempt(editor)
        except (EditError, GraphError) as error:
            editor.refresh()
            editor.refused.emit(str(error))
            return False
        return True

    def ask(
        self,
        action: str,
        help: str,
        subjects: Mapping[str, str],
        attempt: Callable[[str, str], None],
    ) -> None:
        """Opens a `NamePrompt`."""
        NamePrompt(self._window, action, help, subjects, attempt)

    def explain(self, title: str, error: Exception) -> None:
        """Says why something wasn't done."""
        if isinstance(error, Blocked):
            places = [Diagnostic(path, 0, f"It {why}") for path, why in error.reasons.items()]
            self.notice.tell(title, "It spans files, and is done in all of them or none.", places)
        else:
            self.notice.tell(title, str(error))

    def _go_to(self, place: Diagnostic) -> None:
        if place.path.suffix.lower() in MODEL_SUFFIXES:  # which may be binary, or huge
            return
        if not place.path.name.lower().endswith(SUFFIXES):
            self._tabs.open_script(place.path, place.line or None)
        elif (editor := self._tabs.open(place.path)) and place.line:
            editor.go_to(box_at_fault(place, editor.document.graph) or "")

    def _show_one_of(self, plan: Plan) -> None:
        """Undo acts on the graph in front, so that must be one that the step has changed."""
        changed = [plan.moves.get(path, path) for path in (*plan.moves, *plan.texts)]
        graphs = [path for path in changed if path.name.lower().endswith(SUFFIXES)]
        front = self._tabs.editor
        if graphs and not (front and front.document.path in graphs):
            self._tabs.open(graphs[0])
