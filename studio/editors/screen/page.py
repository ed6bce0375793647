"""A screen's Layout page: the palette and the outline beside the picture, and their commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QVBoxLayout, QWidget

from ...diagram.offers import Offer
from ...graph_editor import GraphEditor, Page
from ...search_box import SearchBox
from .bar import Bar
from .edits import ScreenChanges, copied
from .open_screen import OpenScreen
from .outline import Outline
from .palette import WidgetPalette
from .places import SIDES, outermost
from .preview import Preview
from .sizing import anchored, floated
from .view import ScreenView

if TYPE_CHECKING:
    from ...window import StudioWindow

_SIDE_WIDTH = 204
_MENU = (
    *("Add Node…", "", "Cut", "Copy", "Paste", "Duplicate", "Rename", "Delete", ""),
    *("Wrap in a Row", "Wrap in a Column", "Unwrap", "Float or Flow", ""),
    *("Move Earlier", "Move Later", "Frame Selection", "Enter Subgraph"),
)
Change = Callable[[ScreenChanges, list[str]], list[str] | None]


class ScreenPage(Page):
    """Each command is one step of the document's undo."""

    def __init__(self, window: "StudioWindow", editor: GraphEditor, preview: Preview) -> None:
        super().__init__()
        self._window = window
        self.screen_file = screen = OpenScreen(editor, preview, self)
        self.view, self.outline, self.tiles = ScreenView(screen), Outline(screen), WidgetPalette()
        self.bar, self.search, self.menu = Bar(self.view), SearchBox(self), QMenu(self)
        self._lay_out()
        self.setFocusProxy(self.view)
        self.commands = {
            "Cut": self.cut,
            "Copy": self.copy,
            "Paste": self.paste,
            "Select All": self.select_siblings,
            "Add Node…": self.ask_to_add,
            "Rename": self.outline.start_renaming,
            "Duplicate": lambda: self.change("Duplicate", ScreenChanges.duplicate),
            "Bypass": editor.toggle_bypass,
            "Delete": lambda: self.change("Delete", ScreenChanges.remove),
            "Move Earlier": lambda: self.change("Move Widget", lambda c, names: c.step(names, -1)),
            "Move Later": lambda: self.change("Move Widget", lambda c, names: c.step(names, 1)),
            "Frame All": self.view.frame,
            "Frame Selection": self.frame_selection,
        }
        self.add_node = lambda written: screen.add([written])
        self.tiles.chosen.connect(self.add_node)
        self.tiles.chosen.connect(lambda: self.view.setFocus())
        self.search.chosen.connect(lambda offer: screen.add([offer.type]))
        for each in (self.view, self.outline):
            each.opened.connect(self._open)
            each.menu_requested.connect(self._offer_menu)
        # Queued, since renaming makes new rows while Qt still has the old one in hand.
        self.outline.renamed.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        editor.project.settled.connect(self._stock)

    def change(self, label: str, change: Change) -> None:
        """Makes a change to the selected widgets, if there are any."""
        if names := self.screen_file.selection:
            self.screen_file.apply(label, lambda changes: change(changes, names))

    def wrap(self, direction: str) -> None:
        """Puts the selection in a new `row` or `column`."""
        self.change("Wrap", lambda changes, names: changes.wrap(names, direction))

    def unwrap(self) -> None:
        """The selected widgets' children take their places."""
        self.change("Unwrap", ScreenChanges.unwrap)

    def toggle_floating(self) -> None:
        """Takes the selection out of the flow, where it stands, or puts it back."""
        places = self.screen_file.places

        def change(changes: ScreenChanges, names: list[str]) -> None:
            names = [name for name in outermost(places.graph, names) if name in places.of]
            changes.restyle({name: floated(places, name) for name in names})

        self.change("Float or Flow", change)

    def anchor(self, names: list[str], axis: int, side: str | None) -> None:
        """Has absolute widgets follow one edge of their parents, `both`, or their `center`."""
        places, side = self.screen_file.places, side or SIDES[axis]
        styles = {name: anchored(places, name, axis, side) for name in names if name in places.of}
        self.screen_file.apply("Anchor", lambda changes: changes.restyle(styles))

    def copy(self) -> None:
        """Puts the selection and all inside it on the clipboard, as TOML."""
        if names := self.screen_file.selection:
            QGuiApplication.clipboard().setText(copied(self.screen_file.graph, names))

    def cut(self) -> None:
        """Copies the selection, and removes it."""
        self.copy()
        self.change("Cut", ScreenChanges.remove)

    def paste(self) -> None:
        """Adds the clipboard's widgets at the selection."""
        screen, text = self.screen_file, QGuiApplication.clipboard().text()
        types = {piece.type for piece in screen.pieces().values()}
        screen.apply("Paste", lambda c: c.paste(text, screen.slot_at_selection(c), types))

    def select_siblings(self) -> None:
        """Selects all that is beside the selection, or else in the root."""
        screen, graph = self.screen_file, self.screen_file.graph
        names = screen.selection or outermost(graph, screen.widgets)
        screen.select(
            [n for name in names for n in graph.children_of(graph.parents.get(name, name))]
        )

    def frame_selection(self) -> None:
        """Zooms to the selection."""
        places = self.screen_file.places.of
        if boxes := [places[name].edges for name in self.screen_file.selection if name in places]:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self.view.frame((min(lefts), min(tops), max(rights), max(bottoms)))

    def ask_to_add(self) -> None:
        """Offers the palette by name."""
        offers = [Offer(key, p.name, p.doc) for key, p in self.screen_file.pieces().items()]
        self.search.open(offers, self.view.mapTo(self, QPoint(8, 8)), "Add a widget…")

    def showEvent(self, event: QShowEvent) -> None:
        self._stock()
        self.outline.follow()

    def _stock(self) -> None:
        if self.isVisible():
            self.tiles.offer(self.screen_file.pieces())

    def _open(self, name: str) -> None:
        if not (self._window.refactoring.enter(name) or self.view.edit_text(name)):
            self.outline.start_renaming()

    def _rename(self, old: str, new: str) -> None:
        self._window.refactoring.renames.rename("nodes", old, new)

    def _offer_menu(self, at: QPoint) -> None:
        self._window.menus.refresh()
        self.menu.clear()
        for name in _MENU:
            if name:
                self.menu.addAction(self._window.menus.actions[name])
            else:
                self.menu.addSeparator()
        self.menu.popup(at)

    def _lay_out(self) -> None:
        side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        side.addWidget(self.tiles)
        side.addWidget(self.outline)
        side.setSizes([4500, 5500])
        column = QVBoxLayout(stage := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.bar)
        column.addWidget(self.view, 1)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(side)
        splitter.addWidget(stage)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_SIDE_WIDTH, 3 * _SIDE_WIDTH])
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(splitter)
