"""What a page's view and outline share: the file, its picture, the selection and the edits."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from ....graphs import EditError, GraphFile
from ...diagram.changes import Changes
from ...diagram.offers import offers_for
from ...graph_editor import GraphEditor
from .edits import ScreenChanges, can_hold, is_widget
from .places import Places, Slot, ancestors, is_box, outermost
from .preview import Preview
from .stock import Piece, piece_showing, pieces_of
from .style_keys import classes_of


class OpenScreen(QObject):
    """The picture and the places are the last that were drawn, whatever is wrong since."""

    changed = Signal()  # the file, the selection, or which widgets are shown
    drawn = Signal()
    exited = Signal(str)  # while it is being tried

    def __init__(self, editor: GraphEditor, preview: Preview, parent: QObject) -> None:
        super().__init__(parent)
        self.editor, self.preview = editor, preview
        self.picture: QImage | None = None
        self.places = Places(self.graph, {})
        self.hidden: set[str] = set()  # by their own `visible`
        self._eyes: dict[str, bool] = {}  # shown or hidden for editing
        self._told: dict[str, Any] = {}
        self._parents = self.graph.parents
        editor.shown.connect(self._follow)
        preview.heard.connect(self._hear)

    @property
    def graph(self) -> GraphFile:
        """The file as it stands."""
        return self.editor.document.graph

    @property
    def widgets(self) -> list[str]:
        """The names of its widgets and components."""
        boxes, graph = self.editor.diagram.boxes, self.graph
        return [name for name in graph.nodes if name in boxes and is_widget(boxes[name], graph)]

    @property
    def selection(self) -> list[str]:
        """The selected widgets."""
        widgets = set(self.widgets)
        return [name for name in self.editor.selected_nodes() if name in widgets]

    @property
    def shown(self) -> dict[str, bool]:
        """What stands in for `visible`. The selection shows, with all round it."""
        chosen = {each for name in self.selection for each in (name, *ancestors(self.graph, name))}
        return dict.fromkeys(sorted(chosen & self.hidden), True) | self._eyes

    def pieces(self) -> dict[str, Piece]:
        """What can be added."""
        return pieces_of(offers_for(self.editor.project.workspace, self.editor.document.path))

    def holds(self, name: str) -> bool:
        """Whether a widget may have children."""
        return can_hold(self.editor.diagram.boxes[name].node_type)

    def is_box(self, name: str) -> bool:
        """Whether what is dropped on a widget is meant to go inside."""
        box, has_children = self.editor.diagram.boxes[name], bool(self.graph.children_of(name))
        is_root = name not in self.graph.parents
        return self.holds(name) and (
            is_root or has_children or is_box(box.subtitle, classes_of(box))
        )

    def take_reshaped(self) -> bool:
        """Whether the tree has changed since this was last asked."""
        former, self._parents = self._parents, self.graph.parents
        return former != self._parents

    def select(self, names: Collection[str]) -> None:
        """Selects these alone, on the canvas and in the inspector too."""
        self.editor.canvas.select(names)

    def is_lit(self, name: str) -> bool:
        """Whether a widget shows also while it isn't selected."""
        return self._eyes.get(name, name not in self.hidden)

    def toggle_eye(self, names: Collection[str]) -> None:
        """Shows or hides widgets for editing. The file stays as it is."""
        is_lit = not all(map(self.is_lit, names))
        for name in names:
            self._eyes[name] = is_lit
            if is_lit != (name in self.hidden):
                del self._eyes[name]
        self.changed.emit()

    def apply(self, label: str, change: Callable[[ScreenChanges], list[str] | None]) -> None:
        """Makes one step of undo, and selects the widgets that the change gives."""
        made: list[str] = []

        def run(changes: Changes) -> None:
            made.extend(change(ScreenChanges(changes, self.graph, self.editor.diagram.boxes)) or ())

        if self.editor.apply(label, run) and made:
            self.select(made)

    def add(self, sources: list[str], slot: Slot | None = None) -> None:
        """Adds what a palette or a browser has given, by default at the selection."""
        pieces = self.pieces()

        def change(changes: ScreenChanges) -> list[str]:
            found = [pieces.get(source) or piece_showing(source) for source in sources]
            if not any(found):
                raise EditError(f"{sources[0]} is no widget. Add it under Nodes (Ctrl+E).")
            where = slot or self.slot_at_selection(changes)
            wanted = [piece for piece in found if piece][: None if where else 1]
            return [name for piece in wanted for name in changes.add(piece, where)]

        self.apply("Add Widget", change)

    def slot_at_selection(self, changes: ScreenChanges) -> Slot | None:
        """In the selected box, or after the selected widget, or else last in the root."""
        names = outermost(self.graph, self.selection) or outermost(self.graph, self.widgets)[:1]
        if not names:
            return None
        last = names[-1]
        return (
            Slot(last)
            if self.is_box(last) or last not in self.graph.parents
            else changes.after(last)
        )

    def _follow(self) -> None:
        if self.places.graph is not self.graph:
            self.places = Places(self.graph, self._told)
        self.changed.emit()

    def _hear(self, picture: QImage | None, answer: dict[str, Any]) -> None:
        if self.preview.editor is not self.editor:
            return
        self.picture = picture or self.picture
        if "places" in answer:
            self._told = answer["places"]
            self.places = Places(self.graph, self._told)
            if (hidden := set(answer["hidden"])) != self.hidden:
                self.hidden = hidden
                self.changed.emit()
        if "exit" in answer:
            self.exited.emit(answer["exit"])
        self.drawn.emit()
