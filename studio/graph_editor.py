"""One open graph: it turns the canvas's gestures into edits, and shows what they led to."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QPointF, Signal
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from ..compiler.refactoring.exposing import with_more_outputs
from ..graphs import Document, EditError, GraphError
from ..graphs.layout import rounded
from .canvas.canvas import Canvas
from .canvas.node_item import BoxItem
from .diagram.animation_changes import keep_in_step
from .diagram.animation_marks import ANIMATION
from .diagram.changes import Changes
from .diagram.fitting import insertion, loose_end
from .diagram.model import MATERIAL, Box, Diagram, Dot, End, Link, Point, Thing
from .diagram.offers import Offer, fitting, offers_for
from .diagram.reading import diagram_of
from .editing import arranging, images, sounds, states, values
from .editing.typing_box import TypingBox
from .editors.animation.names import with_clips
from .editors.statechart.model import SHAPES, TRANSITIONS, Arrow
from .editors.statechart.moving_by_clipboard import Cut
from .editors.terrain.stroke_file import StrokeFile
from .open_project import OpenFile, OpenProject
from .search_box import SearchBox

Change = Callable[[Changes], object]
_MESSAGE_MS = 8_000


class Page(QWidget):
    """Another view of a graph. It has the canvas's selection, and its own way of some commands."""

    def __init__(self) -> None:
        super().__init__()
        self.commands: dict[str, Callable[[], object]] = {}  # by the name of the canvas's
        self.add_node: Callable[[str], object] | None = None  # takes a type from the palette

    def inspected(self, box: Box) -> Box:
        """A node as the inspector should show it, such as with a clip's values."""
        return box

    def divert(self, values: Mapping[str, Mapping[str, Any]]) -> bool:
        """Whether it takes some ports' new values, by node, in the file's place."""
        return False

    def checkpoint(self) -> Callable[[], object]:
        """What takes back all that it diverts from now on, and leaves no step of undo."""
        return lambda: None


class GraphEditor(QWidget):
    """Every edit goes through `apply`."""

    shown = Signal()  # the diagram or the selection is new
    refused = Signal(str)  # what the canvas hasn't said itself
    menu_requested = Signal(QPoint)  # on a node, in global coordinates
    opened = Signal(str)  # a node was double-clicked
    code_requested = Signal(str, str)  # a node, and its setting that holds a shader
    rule_picked = Signal(str)  # in a list or a text of rules, by what a trace calls it
    explained = Signal(str)  # why the debugger says that something did or didn't fire
    companion_opened = Signal()
    companion_edited = Signal()

    def __init__(self, project: OpenProject, document: Document) -> None:
        super().__init__()
        self.project, self.document = project, document
        # Files that are edited beside it, and so are saved and closed with it.
        self.companions: list[OpenFile] = []
        self.page: Page | None = None  # what shows in the canvas's place, if anything
        self.diagram = Diagram()
        self.canvas = Canvas()
        column = self._column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self.header = QVBoxLayout()  # for bars above the canvas
        column.addLayout(self.header)
        column.addWidget(self.canvas)
        self.setFocusProxy(self.canvas)
        self.search = SearchBox(self)
        self.typing = TypingBox(self.canvas)
        self._search_point = QPointF()
        self._search_anchor: End | None = None
        self._drawn_from: object = None
        self._is_framed = False
        self.last_cut: Cut | None = None  # of states, until they are pasted

        self.search.chosen.connect(self._add)
        self.canvas.search_requested.connect(self.open_search)
        self.canvas.moved.connect(self._move)
        self.canvas.inserted.connect(self._insert)
        self.canvas.resized.connect(self._resize)
        self.canvas.dot_requested.connect(self._add_dot)
        self.canvas.type_dropped.connect(self.add_node)
        self.canvas.panel_opened.connect(partial(arranging.edit_panel, self))
        self.canvas.value_clicked.connect(partial(values.edit_value, self))
        self.canvas.value_dragged.connect(partial(values.set_value, self))
        self.canvas.connected.connect(self._connect)
        self.canvas.reconnected.connect(self._reconnect)
        self.canvas.disconnected.connect(self._disconnect)
        self.canvas.carried.connect(partial(states.carry, self))
        self.canvas.linked.connect(partial(states.link, self))
        self.canvas.retargeted.connect(partial(states.retarget, self))
        self.canvas.arrow_opened.connect(partial(states.edit_label, self))
        self.canvas.selected.connect(self.shown)
        self.canvas.opened.connect(self.opened)
        self.canvas.menu_requested.connect(self.menu_requested)

    def refresh(self) -> None:
        """Makes the canvas equal to the document."""
        graph, path = self.document.graph, self.document.path
        unit, faults = self.project.unit(path), self.project.problems_in(path)
        is_compiled = self.project.workspace.texts.get(path) == self.document.text
        if is_compiled and (unit, faults) == self._drawn_from:  # only the layout can differ
            self.diagram = dataclasses.replace(
                self.diagram, panels=graph.panels, routes=graph.routes
            )
        else:
            self.diagram, self._drawn_from = diagram_of(graph, unit, faults), (unit, faults)
        self.canvas.show_diagram(self.diagram, graph.positions)
        if not self._is_framed:
            self._is_framed = True
            self.canvas.frame_boxes()
        self.shown.emit()

    def show_page(self, page: Page | None) -> None:
        """Puts a page in the canvas's place, or with None brings the canvas back."""
        former, new = self.page or self.canvas, page or self.canvas
        had_focus = former.isAncestorOf(self.window().focusWidget() or self)
        self.page = page
        if self._column.indexOf(new) < 0:
            self._column.addWidget(new, 1)
        former.hide()
        new.show()
        self.setFocusProxy(new)
        if had_focus:
            self.setFocus()
        self.shown.emit()

    def apply(self, label: str, change: Change) -> bool:
        """Makes a change as one step of undo, or else says why not."""
        graph, positions = self.document.graph, self.canvas.mirror.positions
        try:
            with self.document.edit(label) as edit:
                change(Changes(edit, graph, self.diagram, positions))
                if graph.kind == ANIMATION:
                    keep_in_step(edit, graph)
                if len(graph.outputs) == 1 and len(edit.get(("outputs",)) or ()) > 1:
                    self._add_outputs(label, edit.text())  # which leaves the edit nothing to write
        except (EditError, GraphError) as error:
            self.refresh()
            self._refuse(str(error))
            return False
        self.project.recompile()
        return True

    def apply_and_select(self, label: str, change: Change) -> None:
        """Like `apply`, and selects the nodes, frames and notes that the change adds."""
        before = self.document.graph
        if self.apply(label, change):
            graph = self.document.graph
            self.canvas.select({*graph.nodes, *graph.panels} - {*before.nodes, *before.panels})

    def take_strokes(self, file: StrokeFile) -> StrokeFile:
        """Has a terrain's image saved and closed with this scene."""
        if file.scene is not self.document:
            file.scene = self.document
            self.companion_opened.emit()
        return file

    def undo(self) -> None:
        """Takes back this document's last edit."""
        self.project.history.undo(self.document)

    def redo(self) -> None:
        """Brings back the edit that was last undone."""
        self.project.history.redo(self.document)

    def open_search(self, at: QPoint | None = None, anchor: End | None = None) -> None:
        """Offers the nodes that can be added, at a point of the view or else at the mouse.

        With an `anchor`, it offers only those that a wire from there fits, and wires the new one.
        """
        at = self.canvas.pointer() if at is None else at
        self._search_point, self._search_anchor = self.canvas.mapToScene(at), anchor
        offers, prompt = offers_for(self.project.workspace, self.document.path), "Add a node…"
        if self.document.graph.kind == ANIMATION:
            offers = with_clips(self, offers)
        if anchor:
            socket = loose_end(self.diagram, anchor)
            is_at_state = anchor.node in self.diagram.chart.states
            offers = fitting(offers, socket, self.document.graph.kind, is_at_state=is_at_state)
            carried = socket.type or socket.label or "control"
            prompt = f"Add a node that {'takes' if anchor.is_output else 'gives'} {carried}…"
        self.search.open(offers, self.canvas.mapTo(self, at), prompt)

    def add_node(self, type_name: str, at: QPoint | None = None) -> None:
        """Adds a node by its type, graph or image, at a point of the view or in the middle."""
        if self.page and self.page.add_node:
            self.page.add_node(type_name)
            return
        at = self.canvas.rect().center() if at is None else at
        if images.is_texture(self, type_name):
            self.setFocus()
            images.drop_image(self, type_name, at)
            return
        if sounds.drop_sound(self, type_name, at):
            self.setFocus()
            return
        self._search_point = self.canvas.mapToScene(at)
        self._search_anchor = None
        offers = offers_for(self.project.workspace, self.document.path)
        if offer := next((each for each in offers if each.type == type_name), None):
            self.setFocus()
            self._add(offer)
        else:
            self._refuse(f"{type_name} can't be used in this graph.")

    def selected_nodes(self) -> list[str]:
        """The selection, less the graph's own inputs, variables and outputs."""
        return [name for name in self.canvas.selection() if name in self.document.graph.nodes]

    def delete_selection(self) -> None:
        """Removes the selected wire or arrow, or nodes, frames, notes and dots."""
        if link := self.canvas.selected_link() or self.canvas.selected_arrow():
            self.canvas.select(())
            self._disconnect([link])
        else:
            self.remove("Delete", self.canvas.selected_things())

    def remove(self, label: str, things: Collection[Thing]) -> None:
        """Removes things as one step. What a frame holds stays."""
        gone = self.document.graph.nodes.keys() & things
        chart = self.diagram.chart
        arrows = (a for a in chart.arrows.values() if a.source not in gone)
        arriving = [arrow for arrow in arrows if gone >= set(arrow.targets) > set()]
        lost = [_transitions(arriving)]
        lost += [f"the default of {a.source}" for a in arriving if a.id.key == "default"]
        lost += [
            f"the exit {link.source.node}.{link.source.path[0]} → {link.target.node}"
            for link in self.diagram.links
            if link.target.node in gone & chart.states.keys()
            and link.source.role == "control"
            and link.source.node not in gone
        ]
        if self.apply(label, lambda changes: changes.remove(things)) and any(lost):
            self.say(f"Removed {'; '.join(filter(None, lost))}.")

    def toggle_bypass(self) -> None:
        """Bypasses the selected nodes, or brings them back if all are bypassed."""
        self.apply("Bypass", lambda changes: changes.toggle_bypass(self.selected_nodes()))

    def go_to(self, name: str) -> None:
        """Selects a node, and brings it into view."""
        self.canvas.select([name])
        self.canvas.frame_boxes([name])

    def _add_outputs(self, label: str, text: str) -> None:
        """Takes a text with a second output, in one step with the files that named no output."""
        self.project.recompile()  # which sees closed files as they are now
        plan = with_more_outputs(self.project.workspace, self.document.path, text, label)
        if saved := self.project.history.perform(plan):
            self.say(f"{label}: saved {saved} files, so that wires from this graph name its port.")

    def _refuse(self, why: str) -> None:
        if self.canvas.hasFocus():
            self.canvas.bubble.say(why, self.canvas.pointer())
        elif self.page and self.page.isAncestorOf(self.window().focusWidget() or self):
            self.say(why)
        else:
            self.refused.emit(why)

    def say(self, text: str) -> None:
        """Tells in the status bar what an edit did besides."""
        if isinstance(window := self.window(), QMainWindow):
            window.statusBar().showMessage(text, _MESSAGE_MS)

    def _add(self, offer: Offer) -> None:
        at, anchor = self._search_point, self._search_anchor
        if anchor and anchor.node not in self.diagram.boxes:  # undone while the search was open
            anchor = None
        if offer.type in SHAPES:
            states.add_state(self, offer, (at.x(), at.y()), anchor)
            return
        box = offer.box(offer.name, self.document.graph.kind)
        width, height = BoxItem(box).size
        if anchor:  # so that the wire ends about where it was let go
            at = at - QPointF(0 if anchor.is_output else width, height / 2)
        corner = at.x(), at.y()
        is_tall = self.diagram.kind in (MATERIAL, ANIMATION)
        if self.diagram.chart.states or box.category == "action" or is_tall:
            corner = states.clear_of_all(self, corner, (width, height))
        self.apply_and_select("Add Node", lambda changes: changes.add(offer, corner, anchor))

    def _move(self, positions: dict[Thing, Point]) -> None:
        self.apply("Move", lambda changes: changes.move(positions))

    def _resize(self, key: str, size: Point) -> None:
        self.apply(
            "Resize", lambda changes: changes.edit.set(("layout", key, "size"), rounded(size))
        )

    def _add_dot(self, dot: Dot, at: Point) -> None:
        self.apply("Add Dot", lambda changes: changes.add_dot(dot, at))
        self.canvas.select([dot])

    def _insert(self, link: Link, name: str, at: Point) -> None:
        def change(changes: Changes) -> None:
            changes.move(arranging.making_room(self, link, name, at))
            if ends := insertion(self.diagram, link, name):
                changes.insert(link, *ends)

        self.apply("Insert", change)

    def _connect(self, source: End, target: End) -> None:
        self.apply("Connect", lambda changes: changes.connect(source, target))

    def _reconnect(self, link: Link, target: End) -> None:
        self.apply("Reconnect", lambda changes: changes.reconnect(link, target))

    def _disconnect(self, lines: list[Link | Arrow]) -> None:
        arrows = [each for each in lines if isinstance(each, Arrow)]

        def change(changes: Changes) -> None:
            changes.disconnect(each for each in lines if isinstance(each, Link))
            changes.chart.remove(arrows)

        if self.apply("Disconnect", change) and (lost := _transitions(arrows)):
            self.say(f"Removed {lost}.")


def _transitions(arrows: Iterable[Arrow]) -> str:
    """Names the transitions among some arrows: more goes with one than a line."""
    names = [arrow.title for arrow in arrows if arrow.id.key == TRANSITIONS]
    return f"transition{'s' * (len(names) > 1)} {', '.join(names)}" if names else ""
