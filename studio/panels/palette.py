"""The types of node that the graph in front can use, with help on each."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QSplitter,
    QTextBrowser,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...graphs.model import SUFFIXES
from ...runtime.node_packs import split_source
from .. import theme
from ..diagram.offers import Offer, matching, offers_for
from ..open_project import OpenProject
from ..steering import steer
from ..tabs import Tabs
from ..type_help import help_on
from .dragging_tree import DraggingTree

_HINT = f'<p style="color: {theme.DIM}">Select a type to read about it. Drag it onto the graph.</p>'


class Palette(QWidget):
    """By topic, or by how well they match while there is a search."""

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self._offers: dict[str, Offer] = {}
        self._expanded: set[str] = set()
        self._help_html = ""
        self._graph: Path | None = None
        self.items: dict[str, QTreeWidgetItem] = {}
        self.query = QLineEdit(placeholderText="Search nodes", clearButtonEnabled=True)
        self.tree = DraggingTree()
        self.tree.setExpandsOnDoubleClick(False)
        self.help = QTextBrowser(openLinks=False)
        self.help.setObjectName("help")
        self.help.document().setDocumentMargin(8)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self.tree)
        splitter.addWidget(self.help)
        splitter.setSizes([600, 400])
        self.query.setObjectName("filter")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.query)
        column.addWidget(splitter)
        self.setFocusProxy(self.query)

        steer(self.query, self.tree)
        self.query.textChanged.connect(self._fill)
        self.tree.itemClicked.connect(lambda item: item.setExpanded(not item.isExpanded()))
        self.tree.itemDoubleClicked.connect(self._add)
        self.tree.itemExpanded.connect(lambda item: self._expanded.add(item.text(0)))
        self.tree.itemCollapsed.connect(lambda item: self._expanded.discard(item.text(0)))
        self.tree.currentItemChanged.connect(self._describe)
        project.settled.connect(self._refresh)
        tabs.currentChanged.connect(self._refresh)

    def show_type(self, name: str) -> None:
        """Selects a type, and so shows its help."""
        self._refresh()
        self.query.clear()
        if item := self.items.get(name):
            self.tree.setCurrentItem(item)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # from the field or the tree
            self._add()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        # A script keeps the last graph's list, where the types that it defines turn up.
        if editor := self._tabs.editor:
            self._graph = editor.document.path
        if not self.isVisible():
            return
        workspace = self._project.workspace
        offers = (
            offers_for(workspace, self._graph)
            if self._graph and self._graph in workspace.graphs
            else []
        )
        if offers != list(self._offers.values()):
            self._offers = {offer.type: offer for offer in offers}
            selected = self.tree.type_of(self.tree.currentItem())
            self._fill()
            if selected in self.items:
                self.tree.setCurrentItem(self.items[selected])
        self._describe()

    def _fill(self) -> None:
        self.items = {}
        self.tree.clear()
        root, query = self.tree.invisibleRootItem(), self.query.text().strip()
        self.tree.setRootIsDecorated(not query)
        topics: dict[str, QTreeWidgetItem] = {}
        # The make and split nodes of dataclasses, whose topics are classes' names, come last.
        by_topic = sorted(self._offers.values(), key=lambda offer: _topic_of(offer)[:1].isupper())
        for offer in matching(self._offers.values(), query) if query else by_topic:
            topic = _topic_of(offer)
            if not query and topic not in topics:
                topics[topic] = self.tree.row(root, topic)
                topics[topic].setForeground(0, QColor(theme.DIM))
                topics[topic].setExpanded(topic in self._expanded)
            parent, text = (root, offer.type) if query else (topics[topic], offer.name)
            self.items[offer.type] = self.tree.row(parent, text, offer.type)
        if other := topics.get("other"):
            root.removeChild(other)
            root.addChild(other)
            other.setExpanded("other" in self._expanded)
        if query and self.items:
            self.tree.setCurrentItem(next(iter(self.items.values())))

    def _describe(self) -> None:
        offer = self._offers.get(self.tree.type_of(self.tree.currentItem()))
        html = help_on(offer, self._project.workspace) if offer else _HINT
        if html != self._help_html:
            self._help_html = html
            self.help.setHtml(html)

    def _add(self) -> None:
        if (name := self.tree.type_of(self.tree.currentItem())) and (editor := self._tabs.editor):
            editor.add_node(name)
            editor.setFocus()


def _topic_of(offer: Offer) -> str:
    if offer.type.lower().endswith(SUFFIXES):
        return f"{prefix} graphs" if (prefix := split_source(offer.type)[0]) else "graphs"
    return offer.type.partition(".")[0] if "." in offer.type else "other"
