"""Changes to a graph's text. Whatever a change doesn't concern keeps its bytes."""

import re
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import tomlrt

from .diagnostics import EditError, Location
from .layout import Panel, Point, Route, panel_key, rounded, route_of
from .model import HEADER, SECTIONS, Wire, items_of, name_fault, wires_in

Position = Sequence[float]

_UNFIT_FOR_LINES = re.compile(r'[\\\x00-\x08\x0b-\x1f\x7f]|"(?=""|\Z)')


class Edit:
    """Any number of changes, which `Document.edit` makes into one step of undo."""

    def __init__(self, text: str) -> None:
        try:
            self._root = tomlrt.loads(text)
        except tomlrt.TOMLError as error:
            raise EditError(f"the file can't be edited: {error}") from None

    def text(self) -> str:
        """The text with the changes so far."""
        return tomlrt.dumps(self._root)

    def get(self, location: Location) -> Any:
        """The value at a location, or None."""
        value: Any = self._root
        for key in location:
            try:
                value = None if type(value) is str else value[key]
            except (KeyError, IndexError, TypeError):
                return None
        return value

    def set(self, location: Location, value: Any, order: Sequence[str] = ()) -> None:
        """Writes any value: a port's literal or wire, a declaration, or a top-level key.

        A new key that is in `order` goes before those that follow it there.
        """
        *outer, key = location
        is_in_section = len(outer) == 1 and isinstance(key, str)
        holder = self._section(str(outer[0])) if is_in_section else self.get(tuple(outer))
        if not isinstance(holder, dict | list):
            raise EditError(f"there is no {'.'.join(map(str, outer))}")
        is_placed = key in order and key not in holder
        try:
            holder[key] = value  # pyright: ignore[reportCallIssue, reportArgumentType]
        except (TypeError, ValueError, IndexError, tomlrt.TOMLError) as error:
            raise EditError(f"{value!r} can't be written at {key!r}: {error}") from None
        if is_placed and isinstance(holder, tomlrt.Table):
            _place(holder, str(key), order[order.index(key) + 1 :].__contains__)

    def set_lines(self, location: Location, text: str) -> None:
        """Writes text as a multi-line string, which can be read and merged line by line."""
        self.set_all_lines({location: text})

    def set_all_lines(self, texts: Mapping[Location, str]) -> None:
        """`set_lines` for many, with the file parsed once."""
        # tomlrt keeps such strings, but has no way to make one.
        mark, written = uuid.uuid4().hex, [*map(multiline_string, texts.values())]
        for number, location in enumerate(texts):
            self.set(location, f"{mark}{number}")
        whole = self.text()
        end = "\r\n" if "\r\n" in whole else "\n"
        whole = re.sub(rf'"{mark}(\d+)"', lambda at: written[int(at[1])].replace("\n", end), whole)
        self._root = tomlrt.loads(whole)

    def spread(self, location: Location) -> None:
        """Gives each table of a list its own line, so that edits to two of them merge."""
        items = self.get(location)
        is_tables = isinstance(items, tomlrt.Array) and sum(isinstance(i, dict) for i in items) > 1
        if is_tables and not items.multiline:
            items.set_multiline(multiline=True)

    def unset(self, location: Location) -> None:
        """Removes a key, or an item of a list, if it is there."""
        if self.get(location) is not None:
            del self.get(location[:-1])[location[-1]]

    def rename_key(self, location: Location, new_key: str) -> None:
        """Renames a key, which keeps its place and its comments."""
        if self.get((*location[:-1], new_key)) is not None:
            raise EditError(f"there is already a key {new_key!r}")
        if self.get(location) is not None:
            _rename_key(self.get(location[:-1]), str(location[-1]), new_key)
            if len(location) == 3 and location[0] == "nodes":
                self._rename_routed_port(str(location[1]), str(location[2]), new_key)

    def copy_node(self, source: "Edit", name: str) -> None:
        """Adds a node of another text, with its comments."""
        self._check_free(name)
        table = source.get(("nodes", name))
        is_section = isinstance(table, tomlrt.Table) and not table.is_inline
        self._insert_node(name, table if is_section else tomlrt.Table.section(source._node(name)))

    def append(self, location: Location, value: Any) -> None:
        """Adds to the end of a port's list, making one of whatever the port holds."""
        present = self.get(location)
        if isinstance(present, list):
            present.append(value)
        else:
            self.set(location, [value] if present is None else [plain(present), value])

    def connect(self, source: str, location: Location) -> None:
        """Feeds a port from `node` or `node.port`. What else its table says is kept."""
        present = self.get(location)
        if isinstance(present, dict) and present.keys() & {"from", "expr", "type", "doc"}:
            present.pop("expr", None)
            present["from"] = source
        else:
            self.set(location, {"from": source})

    def disconnect(self, location: Location) -> None:
        """Removes a wire, and a list that this empties. An output stays declared, but unwired."""
        if len(location) == 2 and location[0] == "outputs":
            self.unset((*location, "from"))
        else:
            self.unset(location)
            if isinstance(location[-2], str) and self.get(location[:-1]) == []:
                self.unset(location[:-1])

    def cut(self, wire: Wire) -> None:
        """Removes a wire. Of several targets only one goes, and the rest stay."""
        if wire.index is not None and len(self.get(wire.end[:-1])) > 1:
            self.unset(wire.end)
        else:
            self.disconnect(wire.location)

    def add_node(
        self,
        name: str,
        type: str,
        keys: Mapping[str, Any] | None = None,
        position: Position | None = None,
    ) -> None:
        """Adds a node, in name order, so that two people's new nodes rarely clash in a merge."""
        self._check_free(name)
        self._insert_node(name, tomlrt.Table.section({"type": type, **(keys or {})}))
        if position is not None:
            self.move_node(name, position)

    def append_node(self, name: str, keys: Mapping[str, Any]) -> None:
        """Adds a node at the end. For many, that and one `settle` is quicker than `add_node`."""
        self._check_free(name)
        self._append_node(name, tomlrt.Table.section(dict(keys)))

    def settle(self, names: Collection[str]) -> None:
        """Moves some nodes to where `add_node` would have put them."""
        nodes, waiting, order = self._root["nodes"], sorted(names, reverse=True), []
        for other in nodes:
            if other not in names:
                while waiting and waiting[-1] < other:
                    order.append(waiting.pop())
                order.append(other)
        nodes.sort(key={name: rank for rank, name in enumerate(order + waiting[::-1])}.__getitem__)

    def free_name(self, wanted: str) -> str:
        """`wanted`, or that with the first number which makes it a new node's name."""
        taken = self.get(("nodes",)) or {}
        name, number = wanted, 1
        while name in taken or (number == 1 and name_fault(name)):
            number += 1
            name = f"{wanted}_{number}"
        return name

    def move_node(self, name: str, position: Position) -> None:
        """Places a node on the canvas. Only `[layout]` changes."""
        self._lay(name, [round(position[0]), round(position[1])])

    def add_panel(self, kind: str, panel: Panel) -> str:
        """Adds a `frame` or a `note`, and returns its key."""
        key = panel_key(kind, panel, self._section("layout"))
        self._lay(key, panel.written())
        return key

    def reroute(self, route: Route, dots: Sequence[Point]) -> None:
        """Leads a wire through some dots, or through none."""
        if dots:
            self._lay(route.key, [rounded(dot) for dot in dots])
        else:
            self.unset(("layout", route.key))

    def move_nodes(self, positions: Mapping[str, Position]) -> None:
        """Places many nodes. A `[layout]` that is in name order is sorted once, not for each."""
        layout = self._section("layout")
        if list(layout) != sorted(layout):
            for name in sorted(positions):
                self.move_node(name, positions[name])
            return
        count = len(layout)
        for name, position in positions.items():
            layout[name] = [round(position[0]), round(position[1])]
        if len(layout) > count:
            layout.sort(key=str)

    def remove_node(self, name: str) -> None:
        """Removes a node and every wire to it. Its children take its place under its parent."""
        children = plain(self._node(name).get("children", []))
        heir = self._first_state_in(name)
        del self._root["nodes"][name]
        self.unset(("layout", name))
        for route in self._routes():
            if name in route[:2]:
                self.reroute(route, ())
        self._cut(self._wires_to(name))
        for parent, index in list(self._listings_of(name))[::-1]:
            parent["children"][index : index + 1] = children if isinstance(children, list) else []
            if not parent["children"]:
                del parent["children"]
        for location in reversed(self._starts_at(name)):
            if heir and not self._starts_at(heir):
                self.set(location, heir)
                continue
            self.unset(location)
            if self.get(("initial",)) == []:
                self.unset(("initial",))

    def rename_node(self, name: str, new_name: str) -> None:
        """Renames a node, and every mention of it in this file."""
        self._node(name)
        if new_name == name:
            return
        self._check_free(new_name)
        for wire in self._wires_to(name):
            self.set(wire.end, new_name if wire.port is None else f"{new_name}.{wire.port}")
        for parent, index in self._listings_of(name):
            parent["children"][index] = new_name
        for location in self._starts_at(name):
            self.set(location, new_name)
        for section in ("nodes", "layout"):
            if self.get((section, name)) is not None:
                _rename_key(self._root[section], name, new_name)
        for route in self._routes():
            source, target = (new_name if end == name else end for end in route[:2])
            self._rename_route(route, Route(source, target, route.port))

    def declare(self, section: str, wanted: str, table: Mapping[str, Any]) -> str:
        """Adds an input, variable or output, and returns its name: `wanted`, or that numbered."""
        self._name_only_port(section)
        name, number = wanted, 1
        while self.is_declared(section, name):
            number += 1
            name = f"{wanted}_{number}"
        self.set((section, name), dict(table))
        return name

    def remove_declaration(self, section: str, name: str) -> None:
        """Removes an input, variable or output, and every wire from it."""
        self._name_only_port(section)
        self._cut([wire for wire in self._wires_to(section) if wire.port == name])
        self.unset((section, name))

    def rename_declaration(self, section: str, name: str, new_name: str) -> None:
        """Renames an input, variable or output, and the wires from it. Expressions are left."""
        if new_name == name:
            return
        if not new_name.strip():
            raise EditError("a name can't be blank.")
        if self.is_declared(section, new_name):
            raise EditError(f"{new_name!r} is already declared")
        for wire in self._wires_to(section):
            if wire.port == name:
                self.set(wire.end, f"{section}.{new_name}")
        _rename_key(self._section(section), name, new_name)
        if section == "outputs":
            self._rename_routed_port(section, name, new_name)

    def _lay(self, key: str, value: Any) -> None:
        layout = self._section("layout")
        is_new = key not in layout
        layout[key] = value
        if is_new:
            _place(layout, key, lambda other: other > key)

    def _routes(self) -> list[Route]:
        layout = self.get(("layout",))
        return list(filter(None, map(route_of, layout))) if isinstance(layout, dict) else []

    def _rename_route(self, route: Route, renamed: Route) -> None:
        if renamed != route:
            self.unset(("layout", renamed.key))  # left over from a wire that has gone
            _rename_key(self._section("layout"), route.key, renamed.key)

    def _rename_routed_port(self, node: str, port: str, new_port: str) -> None:
        for route in self._routes():
            if (route.target, route.port) == (node, port):
                self._rename_route(route, route._replace(port=new_port))

    def is_declared(self, section: str, name: str) -> bool:
        """Whether a name is taken. Expressions read inputs and variables alike by bare names."""
        rivals = ("inputs", "variables") if section in ("inputs", "variables") else (section,)
        return any(self.get((each, name)) is not None for each in rivals)

    def _name_only_port(self, section: str) -> None:
        """A wire may leave out the port of a section with one entry, but not once that changes."""
        if len(declared := self._section(section)) == 1:
            for wire in self._wires_to(section):
                if wire.port is None:
                    self.set(wire.end, f"{section}.{next(iter(declared))}")

    def _cut(self, wires: list[Wire]) -> None:
        for wire in reversed(wires):
            # A transition must not fire freely because its guard has gone, so that wire stays,
            # and is reported.
            if wire.location[-1] not in ("if", "after"):
                self.cut(wire)

    def _starts_at(self, name: str) -> list[Location]:
        """Where the top-level `initial`, a name or a list of them, has a node."""
        written = items_of(self.get(("initial",)), ("initial",))
        return [location for location, each in written if each == name]

    def _first_state_in(self, name: str) -> str | None:
        """The child that a parent starts in."""
        node = self._node(name)
        children = [each for _, each in items_of(node.get("children"), ()) if isinstance(each, str)]
        led = [wire.node for wire in wires_in(node.get("initial"), ()) if wire.node in children]
        types = {each: self.get(("nodes", each, "type")) for each in (*led, *children)}
        return next((each for each in types if types[each] not in (None, "chart.history")), None)

    def _node(self, name: str) -> dict[str, Any]:
        node = self.get(("nodes", name))
        if node is None:
            raise EditError(f"there is no node {name!r}")
        return node if isinstance(node, dict) else {}

    def _check_free(self, name: str) -> None:
        if fault := name_fault(name):
            raise EditError(fault)
        if self.get(("nodes", name)) is not None:
            raise EditError(f"there is already a node {name!r}")

    def _tables(self) -> Iterator[tuple[str, dict[str, Any]]]:
        nodes = self._root.get("nodes", {})
        return ((name, table) for name, table in nodes.items() if isinstance(table, dict))

    def _wires_to(self, name: str) -> list[Wire]:
        ports = [(("nodes", n, k), v) for n, table in self._tables() for k, v in table.items()]
        outputs = self._root.get("outputs")
        if isinstance(outputs, dict):
            ports += [(("outputs", key), value) for key, value in outputs.items()]
        return [w for place, value in ports for w in wires_in(value, place) if w.node == name]

    def _listings_of(self, name: str) -> Iterator[tuple[dict[str, Any], int]]:
        for _, table in self._tables():
            if isinstance(children := table.get("children"), list):
                yield from ((table, i) for i, child in enumerate(children) if child == name)

    def _insert_node(self, name: str, table: tomlrt.Table) -> None:
        self._append_node(name, table)
        self.settle({name})

    def _append_node(self, name: str, table: tomlrt.Table) -> None:
        is_first = "nodes" not in self._root
        if not is_first:
            self._section("nodes")
        self._root.install(("nodes", name), table)
        if is_first:
            self._place_section("nodes")

    def _section(self, name: str) -> tomlrt.Table:
        if name not in self._root:
            self._root[name] = tomlrt.Table.section()
            self._place_section(name)
        if not isinstance(section := self._root[name], tomlrt.Table):
            raise EditError(f"`{name}` in the file is not a table")
        return section

    def _place_section(self, name: str) -> None:
        order = HEADER + SECTIONS
        later = order[order.index(name) + 1 :] if name in order else ()
        _place(self._root, name, lambda other: other in later)


def _place(table: tomlrt.Table | tomlrt.Document, key: str, follows: Callable[[str], bool]) -> None:
    """Moves one key to before the first that should follow it. The others keep their order."""
    order = [other for other in table if other != key]
    index = next((index for index, other in enumerate(order) if follows(other)), len(order))
    order.insert(index, key)
    table.sort(key={each: rank for rank, each in enumerate(order)}.__getitem__)


def _rename_key(table: tomlrt.Table, old: str, new: str) -> None:
    ranks = {new if key == old else key: rank for rank, key in enumerate(table)}
    move_key(table, old, new)
    table.sort(key=ranks.__getitem__)


def move_key(table: tomlrt.Table, old: str, new: str) -> None:
    """Gives a value another key, at the table's end, with its comments."""
    # A header's comments move with its table, but a key's belong to the table round it.
    beside, above = table.comments.get(old), table.leading_block.get(old)
    table[new] = table[old]
    del table[old]
    if beside:
        table.comments[new] = beside
    if above:
        table.leading_block[new] = above


def multiline_string(text: str) -> str:
    """Text as TOML, with its lines as lines."""
    body = _UNFIT_FOR_LINES.sub(
        lambda found: f"\\{found[0]}" if found[0] in '\\"' else f"\\u{ord(found[0]):04x}", text
    )
    return f'"""\n{body}"""'


def plain(value: Any) -> Any:
    """A copy of a parsed value that is tied to no text."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    return [plain(inner) for inner in value] if isinstance(value, list) else value
