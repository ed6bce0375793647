"""The edits that gestures on a diagram stand for."""

from collections.abc import Iterable, Mapping
from typing import Any

from ...graphs import EditError, GraphFile
from ...graphs.diagnostics import Location
from ...graphs.edits import Edit
from ...graphs.model import BOUNDARIES
from ...nodes.node_types import RESULT
from ...nodes.port_types import ListOf, Maybe, Plain, PortType, core
from .boxes import TRANSITIONS
from .model import Diagram, End, Link, Point
from .offers import Offer
from .reading import data_outputs


class Changes:
    """One step of undo. `edit` is there for whatever needs no diagram."""

    def __init__(
        self, edit: Edit, graph: GraphFile, diagram: Diagram, positions: Mapping[str, Point]
    ) -> None:
        self.edit = edit
        self._graph, self._diagram, self._positions = graph, diagram, positions
        self._upgraded: set[str] = set()

    def add(self, offer: Offer, position: Point) -> str:
        """Adds a node, and returns its name."""
        name = self.edit.free_name(offer.name)
        self.edit.add_node(
            name, offer.type, {"version": offer.version} if offer.version > 1 else {}
        )
        self.move({name: position})
        return name

    def move(self, positions: Mapping[str, Point]) -> None:
        """Also writes where the automatically placed nodes are, so the file reopens as it looks."""
        placed = self._graph.positions
        self.edit.move_nodes(
            {name: at for name, at in self._positions.items() if name not in placed} | {**positions}
        )

    def remove(self, names: Iterable[str]) -> None:
        """Removes nodes and their wires. Boundaries stay."""
        for name in names:
            if name not in BOUNDARIES:
                self.edit.remove_node(name)

    def set(self, box: str, path: Location, value: Any) -> None:
        """Writes a value in a box's table, or with None removes it."""
        self._upgrade(box)
        location = (*self._diagram.boxes[box].location, *path)
        if value is None:
            self._remove(location)
        else:
            self.edit.set(location, value)

    def connect(self, source: End, target: End) -> None:
        """Joins an output to an input, in place of any wire that the input can't have as well."""
        if any((link.source, link.target) == (source, target) for link in self._diagram.links):
            return
        if source.role == "data":
            self._feed(source, target)
        elif source.role == "control":
            self._lead(source, target.node)
        else:
            self._adopt(source.node, target.node)

    def reconnect(self, link: Link, target: End) -> None:
        """Moves a wire's far end. A transition keeps its event, guard and priority."""
        if target == link.target:
            return
        if target.role == "control":
            self.set(link.source.node, (*link.location[2:], "to"), target.node)
        else:
            self.disconnect([link])
            self.connect(link.source, target)

    def disconnect(self, links: Iterable[Link]) -> None:
        """Removes wires."""
        # From the end of each list, so that the locations of the rest stay true.
        for link in sorted(links, key=self._diagram.links.index, reverse=True):
            self._upgrade((link.target if link.target.role == "data" else link.source).node)
            if link.location[0] == "outputs" and len(link.location) == 2:
                self.edit.disconnect(link.location)
            else:
                self._remove(link.location)

    def _feed(self, source: End, target: End) -> None:
        given, wanted = self._diagram.socket(source).type, self._diagram.socket(target).type
        if not source.path:
            table = {"type": str(wanted) if wanted and _can_be_declared(wanted) else "float"}
            reference = f"inputs.{self.edit.declare('inputs', str(target.path[-1]), table)}"
        else:
            reference = self._reference(source)
        if not target.path:
            name = source.node if source.path == (RESULT,) else str(source.path[0])
            self.edit.declare("outputs", name, {"from": reference})
            return
        self._upgrade(target.node)
        location = (*self._diagram.boxes[target.node].location, *target.path)
        if target.node == "outputs":
            self.edit.unset((*location, "value"))
        elif _is_list(wanted) and given and not _is_list(given):
            if not isinstance(self.edit.get(location), list):
                self.edit.set(location, [])
            self.edit.append(location, {"from": reference})
            return
        self.edit.connect(reference, location)

    def _reference(self, source: End) -> str:
        outputs = data_outputs(self._diagram.boxes[source.node]) or [RESULT]
        is_only = source.node not in BOUNDARIES and list(source.path) == outputs
        return source.node if is_only else f"{source.node}.{source.path[0]}"

    def _lead(self, source: End, target: str) -> None:
        self._upgrade(source.node)
        location = ("nodes", source.node, *source.path)
        if isinstance(source.path[-1], int):
            self.edit.set((*location, "to"), target)
        elif self.edit.get(location) is None and source.path != (TRANSITIONS,):
            self.edit.set(location, {"to": target})
        else:
            self.edit.append(location, {"to": target})

    def _adopt(self, parent: str, child: str) -> None:
        ancestor = parent
        while ancestor := self._graph.parents.get(ancestor):
            if ancestor == child:
                raise EditError(f"{parent!r} is inside {child!r}, so it can't be its parent.")
        if former := self._graph.parents.get(child):
            siblings = ("nodes", former, "children")
            self._remove((*siblings, list(self.edit.get(siblings)).index(child)))
        self.edit.append(("nodes", parent, "children"), child)

    def _remove(self, location: Location) -> None:
        self.edit.unset(location)
        if isinstance(location[-1], int) and self.edit.get(location[:-1]) == []:
            self.edit.unset(location[:-1])

    def _upgrade(self, name: str) -> None:
        """The diagram shows a node's keys as its type spells them today, so the file must too."""
        box, node = self._diagram.boxes[name], self._graph.nodes.get(name)
        if name in self._upgraded or not node or not box.node_type or box.keys is node.keys:
            return
        self._upgraded.add(name)
        if node.version != box.node_type.version:
            self.edit.set((*node.location, "version"), box.node_type.version)
        for key in node.keys.keys() - box.keys.keys():
            self.edit.unset((*node.location, key))
        for key, value in box.keys.items():
            if repr(node.keys.get(key)) != repr(value):
                self.edit.set((*node.location, key), value)


def _is_list(port_type: PortType | None) -> bool:
    return isinstance(port_type.item if isinstance(port_type, Maybe) else port_type, ListOf)


def _can_be_declared(port_type: PortType) -> bool:
    return isinstance(core(port_type), Plain)
