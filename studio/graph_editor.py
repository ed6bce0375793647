"""One open graph: it turns the canvas's gestures into edits, and shows what they led to."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QPointF, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..graphs import Document, EditError, GraphError
from .canvas.canvas import Canvas
from .diagram.changes import Changes
from .diagram.model import Diagram, End, Link, Point
from .diagram.offers import Offer, offers_for
from .diagram.reading import diagram_of
from .open_project import OpenProject
from .search_box import SearchBox


class GraphEditor(QWidget):
    """Every edit goes through `apply`."""

    shown = Signal()  # the diagram or the selection is new
    refused = Signal(str)
    menu_requested = Signal(QPoint)  # on a node, in global coordinates
    opened = Signal(str)  # a node was double-clicked

    def __init__(self, project: OpenProject, document: Document) -> None:
        super().__init__()
        self.project, self.document = project, document
        self.diagram = Diagram()
        self.canvas = Canvas()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.header = QVBoxLayout()  # for bars above the canvas
        column.addLayout(self.header)
        column.addWidget(self.canvas)
        self.setFocusProxy(self.canvas)
        self.search = SearchBox(self)
        self._search_point = QPointF()
        self._is_framed = False

        self.search.chosen.connect(self._add)
        self.canvas.search_requested.connect(self.open_search)
        self.canvas.moved.connect(self._move)
        self.canvas.connected.connect(self._connect)
        self.canvas.reconnected.connect(self._reconnect)
        self.canvas.disconnected.connect(self._disconnect)
        self.canvas.selected.connect(self.shown)
        self.canvas.opened.connect(self.opened)
        self.canvas.menu_requested.connect(self.menu_requested)

    def refresh(self) -> None:
        """Makes the canvas equal to the document."""
        graph, path = self.document.graph, self.document.path
        self.diagram = diagram_of(graph, self.project.unit(path), self.project.problems_in(path))
        self.canvas.show_diagram(self.diagram, graph.positions)
        if not self._is_framed:
            self._is_framed = True
            self.canvas.frame_boxes()
        self.shown.emit()

    def apply(self, label: str, change: Callable[[Changes], object]) -> bool:
        """Makes a change as one step of undo, or else emits `refused` with the reason."""
        positions = self.canvas.mirror.positions
        try:
            with self.document.edit(label) as edit:
                change(Changes(edit, self.document.graph, self.diagram, positions))
        except (EditError, GraphError) as error:
            self.refresh()
            self.refused.emit(str(error))
            return False
        self.project.recompile()
        return True

    def undo(self) -> None:
        """Takes back this document's last edit."""
        self.project.history.undo(self.document)

    def redo(self) -> None:
        """Brings back the edit that was last undone."""
        self.project.history.redo(self.document)

    def open_search(self, at: QPoint | None = None) -> None:
        """Offers the nodes that can be added, at a point of the view or else at the mouse."""
        at = self.canvas.pointer() if at is None else at
        self._search_point = self.canvas.mapToScene(at)
        self.search.open(offers_for(self.project.workspace, self.document.path), at)

    def add_node(self, type_name: str) -> None:
        """Adds a node of a type, or of a graph's path, in the middle of the view."""
        self._search_point = self.canvas.mapToScene(self.canvas.rect().center())
        offers = offers_for(self.project.workspace, self.document.path)
        if offer := next((each for each in offers if each.type == type_name), None):
            self._add(offer)
        else:
            self.refused.emit(f"{type_name} can't be used in this graph.")

    def delete_selection(self) -> None:
        """Removes the selected nodes."""
        self.apply("Delete", lambda changes: changes.remove(self.canvas.selection()))

    def rename(self, name: str, new_name: str) -> None:
        """Renames a node, which stays where it is, and stays selected."""

        def change(changes: Changes) -> None:
            changes.edit.rename_node(name, new_name)
            self.canvas.mirror.placement.rename(name, new_name)

        if self.apply("Rename", change):
            self.canvas.select([new_name])

    def go_to(self, name: str) -> None:
        """Selects a node, and brings it into view."""
        self.canvas.select([name])
        self.canvas.frame_boxes([name])

    def _add(self, offer: Offer) -> None:
        before, at = set(self.diagram.boxes), self._search_point
        if self.apply("Add Node", lambda changes: changes.add(offer, (at.x(), at.y()))):
            self.canvas.select(self.diagram.boxes.keys() - before)

    def _move(self, positions: dict[str, Point]) -> None:
        self.apply("Move", lambda changes: changes.move(positions))

    def _connect(self, source: End, target: End) -> None:
        self.apply("Connect", lambda changes: changes.connect(source, target))

    def _reconnect(self, link: Link, target: End) -> None:
        self.apply("Reconnect", lambda changes: changes.reconnect(link, target))

    def _disconnect(self, links: list[Link]) -> None:
        self.apply("Disconnect", lambda changes: changes.disconnect(links))
