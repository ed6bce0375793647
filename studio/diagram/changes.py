"""The edits that gestures on a diagram stand for."""

import dataclasses
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ...compiler.kinds.network.flow import OWN_TYPES as NETWORK_TYPES
from ...compiler.refactoring.exposing import declare_input
from ...graphs import EditError, GraphFile
from ...graphs.diagnostics import Location
from ...graphs.edits import Edit
from ...graphs.layout import Panel, rounded
from ...graphs.model import BOUNDARIES
from ...nodes.library import structure
from ...nodes.node_types import RESULT
from ...nodes.port_types import FLOAT, Generic, core
from ...nodes.ports import Port
from ..editors.statechart.changes import ChartChanges
from ..editors.statechart.model import KEY_ORDER, TRANSITIONS
from .animation_changes import add_motion
from .fitting import is_list, loose_end, partners, refusal
from .fuzzy_marks import FUZZY
from .material_marks import has_surface
from .model import Diagram, Dot, End, Link, Point, Thing
from .offers import Offer
from .reading import data_outputs
from .render_marks import RENDER
from .renderer_trees import TreeChanges


class Changes:
    """One step of undo. `edit` is there for whatever needs no diagram."""

    def __init__(
        self, edit: Edit, graph: GraphFile, diagram: Diagram, positions: Mapping[str, Point]
    ) -> None:
        self.edit, self.chart = edit, ChartChanges(edit, graph, diagram.chart)
        self._graph, self._diagram, self._positions = graph, diagram, positions
        self._upgraded: set[str] = set()

    @property
    def trees(self) -> TreeChanges:
        """The edits to a render graph's trees."""
        types = {name: box.node_type for name, box in self._diagram.boxes.items() if box.node_type}
        return TreeChanges(self.edit, self._graph.path, types)

    def add(self, offer: Offer, position: Point, anchor: End | None = None) -> str:
        """Adds a node, wired to `anchor` if there is one, and returns its name."""
        name = self.edit.free_name(offer.name)
        version = {"version": offer.version} if offer.version > 1 else {}
        self.edit.add_node(name, offer.type, version | dict(offer.keys))
        self.move({name: position})
        if anchor:
            box = offer.box(name, self._graph.kind)
            self._diagram = dataclasses.replace(
                self._diagram, boxes=self._diagram.boxes | {name: box}
            )
            for socket in partners(box, loose_end(self._diagram, anchor))[:1]:
                self.connect(*((anchor, socket.end) if anchor.is_output else (socket.end, anchor)))
        return name

    def move(self, positions: Mapping[Any, Point]) -> None:
        """Moves any `Thing`s, and writes where the automatically placed nodes are, so that the
        file reopens as it looks.
        """
        placed = self._graph.positions
        boxes = {name: at for name, at in self._positions.items() if name not in placed}
        for thing, at in positions.items():
            if isinstance(thing, Dot):
                self.edit.set(("layout", thing.route.key, thing.number), rounded(at))
            elif thing in self._graph.panels:
                self.edit.set(("layout", thing, "at"), rounded(at))
            else:
                boxes[thing] = at
        if boxes:
            self.edit.move_nodes(boxes)

    def add_panel(self, kind: str, panel: Panel) -> None:
        """Adds a `frame` or a `note`."""
        self.move({})
        self.edit.add_panel(kind, panel)

    def add_dot(self, dot: Dot, at: Point) -> None:
        """Puts a dot on a wire, before the one that has its number now."""
        dots = list(self._graph.routes.get(dot.route, ()))
        dots.insert(dot.number, at)
        self.move({})
        self.edit.reroute(dot.route, dots)

    def remove(self, things: Collection[Thing]) -> None:
        """Removes nodes with their wires, frames, notes and dots. Boundaries stay."""
        for route in {thing.route for thing in things if isinstance(thing, Dot)}:
            dots = enumerate(self._graph.routes[route])
            self.edit.reroute(route, [at for n, at in dots if Dot(route, n) not in things])
        for name in (thing for thing in things if isinstance(thing, str)):
            if name in self._graph.panels:
                self.edit.unset(("layout", name))
            elif name not in BOUNDARIES:
                self.edit.remove_node(name)

    def set_value(self, end: End, value: Any) -> None:
        """Writes an unwired port's value, or the default of an input or a variable."""
        written = self._diagram.boxes[end.node].keys.get(str(end.path[0]))
        if end.node == "outputs" and isinstance(written, dict) and "value" in written:
            is_plain = value is not None and not isinstance(value, dict)
            self.set(end.node, (*end.path, *["value"] * is_plain), value)
        elif not end.is_output:
            self.set(end.node, end.path, value)
        elif isinstance(written, dict):
            self.set(end.node, (*end.path, "default"), value)
        elif value is not None:
            self.set(end.node, end.path, value)

    def toggle_bypass(self, names: Collection[str]) -> None:
        """Bypasses some nodes, or brings them back if all are bypassed."""
        boxes = [self._diagram.boxes[name] for name in names]
        bypass = None if all(box.bypass for box in boxes) else True
        for box in boxes:
            definition = box.node_type.definition if box.node_type else None
            if bypass and (box.state or definition is structure.previous):
                raise EditError(f"{box.name!r} is a {box.subtitle}, which can't be bypassed.")
            self.set(box.name, ("bypass",), bypass)

    def insert(self, link: Link, entry: End, exit: End) -> None:
        """Leads a wire through a node. It keeps its settings, and its place in a list."""
        self._upgrade((link.target if entry.role == "data" else link.source).node)
        self.edit.reroute(link.route, ())
        if entry.role == "data":
            self.edit.set((*link.location, "from"), self._reference(exit))
            self._feed(link.source, entry)
        elif entry.role == "control":
            self.edit.set(link.far_end, _entry(entry))
            self._lead(exit, link.target)
        else:
            self.edit.set(link.location, entry.node)
            self.edit.append(("nodes", entry.node, "children"), link.target.node)

    def set(self, box: str, path: Location, value: Any) -> None:
        """Writes a value in a box's table, or with None removes it."""
        self._upgrade(box)
        location = (*self._diagram.boxes[box].location, *path)
        if value is None:
            self._remove(location)
        elif isinstance(value, str) and "\n" in value:
            self.edit.set_lines(location, value)
        else:
            self.edit.set(location, value)

    def connect(self, source: End, target: End) -> None:
        """Joins an output to an input, in place of any wire that the input can't have as well."""
        if any((link.source, link.target) == (source, target) for link in self._diagram.links):
            return
        if why := refusal(self._diagram, source, target):
            raise EditError(why)
        if source.role == "data":
            self._feed(source, target)
        elif source.role == "control":
            self._lead(source, target)
        else:
            self._adopt(source.node, target.node)

    def reconnect(self, link: Link, target: End) -> None:
        """Moves a wire's far end. A control wire keeps its place in a list."""
        if target == link.target:
            return
        if why := refusal(self._diagram, link.source, target):
            raise EditError(why)
        if target.role == "control":
            self.edit.reroute(link.route, ())
            self.set(link.source.node, link.far_end[2:], _entry(target))
        else:
            self.disconnect([link])
            self.connect(link.source, target)

    def disconnect(self, links: Iterable[Link]) -> None:
        """Removes wires."""
        # From the end of each list, so that the locations of the rest stay true.
        for link in sorted(links, key=self._diagram.links.index, reverse=True):
            self.edit.reroute(link.route, ())
            self._upgrade((link.target if link.target.role == "data" else link.source).node)
            if link.location[0] == "outputs" and len(link.location) == 2:
                self.edit.disconnect(link.location)
                if has_surface(self._graph) and not self.edit.get(link.location):
                    self.edit.unset(link.location)  # its socket stays
            elif link.index is not None and len(self.edit.get(link.far_end[:-1])) > 1:
                self.edit.unset(link.far_end)
            else:
                self._remove(link.location)

    def _reads_signals(self, target: End) -> bool:
        """Whether it is a neuron's or a layer's port, to which a whole layer is one more wire."""
        node_type = self._diagram.boxes[target.node].node_type
        return bool(node_type and node_type.name in NETWORK_TYPES) and target.path == ("inputs",)

    def _feed(self, source: End, target: End) -> None:
        given, wanted = self._diagram.socket(source).type, self._diagram.socket(target).type
        reference = self._reference(source) if source.path else self._new_input(target)
        if not target.path and target.node != "outputs":
            add_motion(self.edit, target.node, source, reference)
            return
        if not target.path:
            name = source.node if source.path == (RESULT,) else str(source.path[0])
            self.edit.declare("outputs", name, {"from": reference})
            return
        self._upgrade(target.node)
        location = (*self._diagram.boxes[target.node].location, *target.path)
        if target.node == "outputs":
            if isinstance(self.edit.get(location), dict):
                self.edit.unset((*location, "value"))
        elif is_list(wanted) and (self._reads_signals(target) or (given and not is_list(given))):
            if not isinstance(self.edit.get(location), list):
                node = self._graph.nodes.get(target.node)  # a lone condition is a list of one
                is_item = (node and node.type == "rules.rule") or self._reads_signals(target)
                is_item = is_item or self._graph.kind == FUZZY
                lone = node.keys.get(str(target.path[0])) if node and is_item else None
                self.edit.set(location, [] if lone is None else [lone])
            self.edit.append(location, {"from": reference})
            return
        for link in self._diagram.links:
            if link.target == target:
                self.edit.reroute(link.route, ())
        if target.path[0] == TRANSITIONS and self.edit.get(location) is None:
            self.edit.set(location, {"from": reference}, KEY_ORDER)
        self.edit.connect(reference, location)

    def _new_input(self, target: End) -> str:
        socket = self._diagram.socket(target)
        port = socket.port or Port(str(target.path[-1]), FLOAT)
        if isinstance(core(port.type), Generic):  # nothing has settled its type yet
            port = dataclasses.replace(port, type=FLOAT)
        if self._reads_signals(target):
            port = Port("input", FLOAT)
        return declare_input(self.edit, port, None if socket.is_default else socket.held)

    def _reference(self, source: End) -> str:
        """A subgraph's port is always named, since it may get another."""
        box = self._diagram.boxes[source.node]
        outputs = data_outputs(box) or [RESULT]
        is_only = box.category not in ("boundary", "graph") and list(source.path) == outputs
        return source.node if is_only else f"{source.node}.{source.path[0]}"

    def _lead(self, source: End, target: End) -> None:
        self._upgrade(source.node)
        location = ("nodes", source.node, *source.path)
        write = self.edit.set if self.edit.get(location) is None else self.edit.append
        write(location, {"to": _entry(target)})

    def _adopt(self, parent: str, child: str) -> None:
        if self._graph.kind == RENDER:
            self.trees.move([child], parent)
            return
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


def _entry(target: End) -> str:
    return ".".join(map(str, (target.node, *target.path)))
