"""Changes to a screen's tree and to its widgets' keys. Each raises `EditError` to refuse."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ....compiler.kinds.screen.ports import STYLE, component_of
from ....graphs import EditError, GraphFile
from ....graphs.diagnostics import Location
from ....graphs.edits import Edit
from ....graphs.fragments import copy_nodes, paste_nodes, read_fragment, with_descendants
from ....nodes.node_types import NodeType
from ...diagram.changes import Changes
from ...diagram.model import Box
from ...inspector.fields import is_computed
from .places import Slot, outermost
from .sizing import Styles
from .stock import PANEL, Piece

_ORDER = "# widget "


def is_widget(box: Box, graph: GraphFile) -> bool:
    """A node of an unknown type counts, if it is in a tree."""
    is_in_tree = box.name in graph.parents or bool(
        box.name in graph.nodes and graph.nodes[box.name].children
    )
    return is_in_tree or bool(box.node_type and box.node_type.declaration.is_widget)


def can_hold(node_type: NodeType | None) -> bool:
    """Whether such a widget may have children."""
    if node_type is None or component_of(node_type):
        return False
    return node_type.declaration.is_widget and node_type.definition.HAS_CHILDREN


def put_key(edit: Edit, home: Location, keys: Location, value: Any) -> None:
    """Writes a key in tables under `home`, which come with their first key and go with the last."""
    depths = range(1, len(keys))
    if value is None:
        edit.unset((*home, *keys))
        for depth in reversed(depths):
            if edit.get((*home, *keys[:depth])) == {}:
                edit.unset((*home, *keys[:depth]))
        return
    depth = next((d for d in depths if edit.get((*home, *keys[:d])) is None), len(keys))
    for key in reversed(keys[depth:]):
        value = {key: value}
    edit.set((*home, *keys[:depth]), value)


class ScreenChanges:
    """One step of undo. Those that add widgets return their names."""

    def __init__(self, changes: Changes, graph: GraphFile, boxes: Mapping[str, Box]) -> None:
        self.edit, self._changes, self._graph, self._boxes = changes.edit, changes, graph, boxes

    def add(self, piece: Piece, slot: Slot | None) -> list[str]:
        """With no slot it is the first of its file, and all but a plain panel get a root."""
        name = self.edit.free_name(piece.name)
        self.edit.add_node(name, piece.type, piece.keys)
        if slot:
            self._insert([name], slot)
        elif piece.type != PANEL or piece.keys:
            keys = {"classes": ["center"], "children": [name]}
            self.edit.add_node(self.edit.free_name("root"), PANEL, keys)
        return [name]

    def move(self, names: Collection[str], slot: Slot) -> None:
        """Gives widgets another place in the tree."""
        names = outermost(self._graph, names)
        if slot.parent in with_descendants(self._graph, names):
            raise EditError("a widget can't go inside itself.")
        siblings = self._graph.children_of(slot.parent)
        later = siblings[siblings.index(slot.before) :] if slot.before else []
        kept = [each for each in later if each not in names]
        if [*(e for e in siblings if e not in (*names, *kept)), *names, *kept] != siblings:
            self._detach(names)
            self._insert(names, Slot(slot.parent, next(iter(kept), "")))
            self._drop_empty_lists(names)

    def step(self, names: Collection[str], by: int) -> None:
        """Moves siblings one place earlier or later."""
        names, parent = self._siblings(names, "moved")
        siblings = self._graph.children_of(parent)
        others = [*(each for each in siblings if each not in names), "", ""]
        self.move(names, Slot(parent, others[max(0, siblings.index(names[0]) + by)]))

    def remove(self, names: Collection[str]) -> None:
        """With all inside them."""
        for name in sorted(with_descendants(self._graph, names)):
            self.edit.remove_node(name)

    def duplicate(self, names: Collection[str]) -> list[str]:
        """Each copy follows its original, and is wired as that is."""
        names = outermost(self._graph, names)
        if any(name not in self._graph.parents for name in names):
            raise EditError("a screen has one root. Wrap it in a row or a column first.")
        copies = self._paste(read_fragment(copy_nodes(self._graph, names, keep_sources=True)))
        for name in names:
            self._insert([copies[name]], self.after(name))
        return [copies[name] for name in names]

    def paste(self, text: str, slot: Slot | None, widget_types: Collection[str]) -> list[str]:
        """The outermost widgets among a text's nodes go in a slot."""
        fragment = read_fragment(text)
        if fragment.kind not in ("screen", ""):
            raise EditError(f"the pasted nodes are of a {fragment.kind}, and not of a screen.")
        copies, nodes = self._paste(fragment), fragment.nodes
        outer = [n for n in nodes if n not in fragment.parents and nodes[n].type in widget_types]
        names = [copies[name] for name in sorted(outer, key=lambda name: _rank(text, name))]
        if slot:
            self._insert(names, slot)
        return names

    def wrap(self, names: Collection[str], direction: str) -> list[str]:
        """Puts widgets in a new row or column, where the first of them is."""
        names, wrapper = outermost(self._graph, names), self.edit.free_name(direction)
        self.edit.add_node(wrapper, PANEL, {"classes": [direction], "children": names})
        if parent := self._graph.parents.get(names[0]):
            self._insert([wrapper], Slot(parent, names[0]))
            self._detach(names)
            self._drop_empty_lists(names)
        return [wrapper]

    def unwrap(self, names: Collection[str]) -> list[str]:
        """Widgets' children take their places."""
        graph, freed = self._graph, []
        for name in (each for each in outermost(graph, names) if graph.children_of(each)):
            if name not in graph.parents and len(graph.children_of(name)) > 1:
                raise EditError("a screen has one root, and this one has several children.")
            freed += graph.children_of(name)
            self.edit.remove_node(name)
        return freed

    def restyle(self, styles: Styles) -> None:
        """Writes widgets' own keys, but never over a wire or an expression."""
        for name, keys in styles.items():
            for key, value in keys.items():
                old = self.edit.get(("nodes", name, STYLE, key))
                if is_computed(old):
                    raise EditError(f"the {key} of {name!r} is bound. Change it in the inspector.")
                if old != value:
                    put_key(self.edit, ("nodes", name), (STYLE, key), value)

    def write(self, name: str, port: str, value: Any) -> None:
        """Sets one port."""
        self._changes.set(name, (port,), value)

    def after(self, name: str) -> Slot:
        """The slot that follows a widget."""
        siblings = [*self._graph.children_of(parent := self._graph.parents[name]), ""]
        return Slot(parent, siblings[siblings.index(name) + 1])

    def _siblings(self, names: Collection[str], verb: str) -> tuple[list[str], str]:
        names = outermost(self._graph, names)
        parents = {self._graph.parents.get(name, "") for name in names}
        if len(parents) != 1 or "" in parents:
            raise EditError(f"only the children of one widget can be {verb} together.")
        return names, parents.pop()

    def _paste(self, fragment: GraphFile) -> dict[str, str]:
        """The canvas finds the copies a place, as it does for every new widget."""
        had_layout = self.edit.get(("layout",)) is not None
        copies = paste_nodes(self.edit, fragment, (0, 0))
        for name in copies.values():
            self.edit.unset(("layout", name))
        if not had_layout:
            self.edit.unset(("layout",))
        return copies

    def _insert(self, names: Sequence[str], slot: Slot) -> None:
        if not can_hold(self._boxes[slot.parent].node_type):
            raise EditError(f"{slot.parent!r} can't have children. Wrap it in a row or a column.")
        at = "nodes", slot.parent, "children"
        if (children := self.edit.get(at)) is None:
            self.edit.set(at, list(names))
            return
        index = list(children).index(slot.before) if slot.before else len(children)
        for offset, name in enumerate(names):
            children.insert(index + offset, name)

    def _detach(self, names: Collection[str]) -> None:
        for name in (each for each in names if each in self._graph.parents):
            at = "nodes", self._graph.parents[name], "children"
            self.edit.unset((*at, list(self.edit.get(at)).index(name)))

    def _drop_empty_lists(self, moved: Collection[str]) -> None:
        for parent in filter(None, map(self._graph.parents.get, moved)):
            if self.edit.get(("nodes", parent, "children")) == []:
                self.edit.unset(("nodes", parent, "children"))


def copied(graph: GraphFile, names: Collection[str]) -> str:
    """For the clipboard. A fragment's nodes are in name order, so a comment keeps the tree's."""
    order = "".join(f"{_ORDER}{name!a}\n" for name in outermost(graph, names))
    return order + copy_nodes(graph, names)


def _rank(text: str, name: str) -> int:
    return text.find(f"{_ORDER}{name!a}")
