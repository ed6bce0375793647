"""Going into a subgraph, and out again."""

from pathlib import Path

from PySide6.QtCore import Qt

from ...compiler.places import STOCK
from ...compiler.report import Problem
from ...graphs.model import SUFFIXES
from ..graph_editor import GraphEditor
from ..tabs import Tabs
from .breadcrumbs import Breadcrumbs, Crumb


def graph_behind(editor: GraphEditor, name: str) -> Path | None:
    """The file that a node stands for, also if it has errors."""
    node = editor.document.graph.nodes.get(name)
    if node is None or not node.type.lower().endswith(SUFFIXES):
        return None
    try:
        return editor.project.workspace.find(node.type, editor.document.path)
    except Problem:
        return None


def trail_of(editor: GraphEditor) -> list[Crumb]:
    """The graphs through which one was last entered."""
    bar = editor.findChild(Breadcrumbs, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return bar.trail if bar else []


class Navigation:
    """Each graph has its own tab, which remembers how it was last reached."""

    def __init__(self, tabs: Tabs) -> None:
        self._tabs = tabs

    def enter(self, name: str) -> bool:
        """Opens the graph that a node of the graph in front stands for, if there is one."""
        if not (editor := self._tabs.editor) or not (path := graph_behind(editor, name)):
            return False
        if path.parent == STOCK:
            editor.refused.emit(f"{name!r} is built in. Expand it to see and change its nodes.")
        else:
            self._open(path, [*trail_of(editor), Crumb(editor.document.path, name)])
        return True

    def leave(self, depth: int = -1) -> None:
        """Goes back to a graph of the trail, and selects the node that was entered there."""
        if trail := self._tabs.editor and trail_of(self._tabs.editor):
            crumb = trail[depth]
            if outer := self._open(crumb.path, trail[:depth]):
                outer.canvas.select({crumb.node} & outer.diagram.boxes.keys())

    def follow_move(self, old: Path, new: Path) -> None:
        """Keeps the trails true when a file gets another name."""
        for editor in self._tabs.editors():
            trail = [c._replace(path=new) if c.path == old else c for c in trail_of(editor)]
            here = editor.document.path
            self._show(editor, trail, new if here == old else here)

    def _open(self, path: Path, trail: list[Crumb]) -> GraphEditor | None:
        if editor := self._tabs.open(path):
            self._show(editor, trail, path)
            editor.shown.emit()  # the menus now have a way back to offer
        return editor

    def _show(self, editor: GraphEditor, trail: list[Crumb], here: Path) -> None:
        bar = editor.findChild(Breadcrumbs)
        if trail and bar is None:
            bar = Breadcrumbs()
            bar.chosen.connect(self.leave)
            editor.header.addWidget(bar)
        if bar:
            bar.show_trail(trail, here)
