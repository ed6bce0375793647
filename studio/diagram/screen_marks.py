"""How a screen's widgets show on the canvas: as a tree, with the ports that are worth wiring."""

import dataclasses
from collections.abc import Iterator

from ...compiler.units import Unit
from ...nodes.node_types import NodeType
from .model import Box, End, Link, Socket
from .values import short_text

SCREEN = "screen"  # the kind
_SELDOM_WIRED = ("style",), ("classes",), ("autofocus",), ("again",)


def tree_sockets(name: str, node_type: NodeType | None, has_children: bool) -> Iterator[Socket]:
    """A screen that isn't placed yet can be given a parent too."""
    definition = node_type and node_type.definition
    is_widget = bool(node_type and node_type.declaration.is_widget)
    is_parent = has_children or (is_widget and getattr(definition, "HAS_CHILDREN", False))
    children = End(name, True, "child", ("children",))
    if is_parent:
        yield Socket(children, "children")
    if is_parent or is_widget or (isinstance(definition, Unit) and definition.kind == SCREEN):
        yield Socket(End(name, False, "child"), "parent", beside=children if is_parent else None)


def pared(boxes: dict[str, Box], links: tuple[Link, ...]) -> dict[str, Box]:
    """The inspector has the ports that are left out."""
    wired = {end for link in links for end in (link.source, link.target)}

    def shows(socket: Socket) -> bool:
        if socket.end in wired or socket.end.path not in _SELDOM_WIRED:
            return True
        return socket.end.path != ("style",) and not socket.is_default

    def pare(box: Box) -> Box:
        if not (box.node_type and box.node_type.declaration.is_widget):
            return box
        category = "graph" if box.category == "graph" else "branch"
        sockets = tuple(_spelt(each) for each in box.sockets if shows(each))
        return dataclasses.replace(box, sockets=sockets, category=category)

    return {name: pare(box) for name, box in boxes.items()}


def _spelt(socket: Socket) -> Socket:
    """Classes say what a widget is, so they are named and not counted."""
    names = socket.held if socket.end.path == ("classes",) else None
    if isinstance(names, list) and all(isinstance(each, str) for each in names):
        return dataclasses.replace(socket, value=short_text(" ".join(names)))
    return socket
