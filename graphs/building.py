"""Builds and edits a graph from Python, with objects for nodes and wires."""

import contextlib
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

from .diagnostics import EditError, GraphError, Location, suggestion
from .document import Document
from .edits import Edit, plain
from .model import HEADER, RESERVED_KEYS, SECTIONS, SUFFIXES
from .writable import Source, keys_of, reference_to, writable


class GraphBuilder:
    """A graph file. Whatever a change doesn't concern keeps its bytes, comments included.

    `graph["name"]` is a node, and iterating gives them all, in name order. A call that raises
    `EditError` has changed nothing. Node types and ports are checked when the file is compiled.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._before = document.graph.toml.text  # in the current format
        self._edit = Edit(self._before)
        self._nodes = {name: NodeBuilder(self, name) for name in document.graph.nodes}
        self._added: set[str] = set()
        self._positions: dict[str, tuple[int, int]] = {}
        self._with_lines: list[Location] = []

    @classmethod
    def new(cls, path: str | PathLike[str], kind: str, /, **settings: Any) -> Self:
        """An empty graph, not yet saved. `settings` are top-level keys, such as `doc`."""
        graph = cls(Document.new(_new_path(path), kind))
        graph.set(**settings)
        return graph

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """A graph on disk, which may have faults. Raises `GraphError` if it can't be read."""
        return cls(Document.open(Path(path).absolute()))

    @property
    def text(self) -> str:
        """What saving would write."""
        text = self._settled().text()
        return self._document.text if text == self._before else text

    def save(self, path: str | PathLike[str] | None = None, *, overwrite: bool = False) -> Path:
        """Writes it atomically, or a copy at `path`. Only `overwrite` replaces others' work."""
        self._document.replace_text(text := self.text, "Build")
        self._before = self._document.graph.toml.text
        document = self._document
        if path is not None and Path(path).resolve() != document.path.resolve():
            document = Document(_new_path(path), text.encode())
        if not overwrite and document.changed_on_disk():
            problem = "the file holds something else. To replace that, pass `overwrite=True`."
            raise GraphError.at(document.path, f"not saved: {problem}")
        with contextlib.suppress(OSError):  # `save` then says what is wrong
            document.path.parent.mkdir(parents=True, exist_ok=True)
        document.save(overwrite=True)
        return document.path

    def get(self, key: str) -> Any:
        """A copy of a top-level value, such as `kind`, `initial` or `inputs`, or None."""
        return plain(self._settled().get((key,)))

    def set(self, **settings: Any) -> None:
        """Sets top-level keys, such as `doc` or a statechart's `initial`. None removes one."""
        values = keys_of(settings, self, by_name=("initial",), keeps_none=True)
        if taken := values.keys() & {"format", *SECTIONS}:
            raise EditError(f"`{min(taken)}` is not a setting")
        for key, value in values.items():
            self._write((key,), value, (*HEADER, key, *SECTIONS))

    def input(self, name: str, /, type: str | None = None, **keys: Any) -> Source:
        """Declares an input, with keys such as `default` and `doc`, and gives it to wire from."""
        self._declare("inputs", name, {"type": type, **keys})
        return Source(self, "inputs", name)

    def variable(self, name: str, /, type: str | None = None, **keys: Any) -> Source:
        """Likewise, a variable."""
        self._declare("variables", name, {"type": type, **keys})
        return Source(self, "variables", name)

    def event(self, name: str, /, **keys: Any) -> None:
        """Declares an event."""
        self._declare("events", name, keys)

    def output(self, name: str, source: Any, /, **keys: Any) -> None:
        """Declares an output, which a node, a port or an `expr` feeds."""
        if not isinstance(feed := writable(source, self), dict):
            raise EditError(f"output {name!r} needs a node, a port or an `expr`, not {source!r}")
        self._declare("outputs", name, keys | feed)

    def undeclare(self, name: str, section: str) -> None:
        """Removes one of the `inputs`, `variables`, `events` or `outputs`, and its wires."""
        if section in ("nodes", "layout") or self._edit.get((section, name)) is None:
            raise EditError(f"{name!r} is not declared among the {section}")
        if section in ("inputs", "variables"):
            self._edit.remove_declaration(section, name)
        else:
            self._edit.unset((section, name))

    def add(self, name: str, type: str | PathLike[str], /, **ports: Any) -> "NodeBuilder":
        """Adds a node. Its type is a name such as `math.add`, or the path of another graph."""
        if "type" in ports:
            raise EditError("`type` is reserved for the node's type, and can't be a port")
        values = _checked(keys_of({"type": type, **ports}, self, by_name=("children",)))
        self._edit.append_node(name, values)
        self._added.add(name)
        for key, value in values.items():
            self._lay_out(("nodes", name, key), value)
        return self._nodes.setdefault(name, NodeBuilder(self, name))

    def __getitem__(self, name: str) -> "NodeBuilder":
        if name not in self._nodes:
            raise EditError(f"there is no node {name!r}.{suggestion(str(name), self._nodes)}")
        return self._nodes[name]

    def __contains__(self, name: object) -> bool:
        return name in self._nodes

    def __iter__(self) -> Iterator["NodeBuilder"]:
        return iter([self._nodes[name] for name in sorted(self._nodes)])

    def _settled(self) -> Edit:
        """What takes a pass over the whole file is done only now, and once."""
        texts = {at: text for at in self._with_lines if _has_lines(text := self._edit.get(at))}
        if texts:
            self._edit.set_all_lines(texts)
        if self._added:
            self._edit.settle(self._added)
        if self._positions:
            self._edit.move_nodes(self._positions)
        self._added, self._positions, self._with_lines = set(), {}, []
        return self._edit

    def _declare(self, section: str, name: str, keys: Mapping[str, Any]) -> None:
        """One that is there already gets these keys, and keeps its others."""
        values, edit = keys_of(keys, self), self._edit
        if not name.strip():
            raise EditError("a name can't be blank.")
        if isinstance(edit.get((section, name)), dict):
            for key in {"from", "expr"} - values.keys() if section == "outputs" else ():
                edit.unset((section, name, key))
            for key, value in values.items():
                edit.set((section, name, key), value)
        elif section in ("events", "outputs"):
            edit.set((section, name), values)
        elif edit.is_declared(section, name):
            raise EditError(f"{name!r} is already declared, and expressions couldn't tell the two")
        else:
            edit.declare(section, name, values)

    def _write(self, location: Location, value: Any, order: tuple[str, ...] = ()) -> None:
        if value is None:
            self._edit.unset(location)
            return
        self._edit.set(location, value, order)
        self._lay_out(location, value)

    def _lay_out(self, location: Location, value: Any) -> None:
        if _has_lines(value):
            self._with_lines.append(location)
        elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
            self._edit.spread(location)


class NodeBuilder(Source):
    """One node. Given to a port, it is a wire from the node's only output.

    `node["port"]` reads, sets or deletes a key. What is read is a copy, as the file has it.
    """

    __slots__ = ("_graph",)

    def __init__(self, graph: GraphBuilder, name: str) -> None:
        super().__init__(graph, name)
        self._graph = graph

    def __repr__(self) -> str:
        return f"<node {self.name!r}>"

    @property
    def name(self) -> str:
        """Its id, title and variable."""
        return self._node

    @property
    def type(self) -> str:
        """As it is written."""
        return self._graph._edit.get(self._at("type")) or ""

    def port(self, name: str) -> Source:
        """One of its outputs, to wire from."""
        return Source(self._graph, self, name)

    def add(self, name: str, type: str | PathLike[str], /, **ports: Any) -> "NodeBuilder":
        """Adds a node as its last child."""
        self._at()
        self.append("children", child := self._graph.add(name, type, **ports))
        return child

    def append(self, port: str, value: Any) -> None:
        """Adds to the end of a port's list, such as a state's `transitions`."""
        is_child, location = port == "children", self._at(port)
        item = reference_to(value, self._graph) if is_child else writable(value, self._graph)
        _checked({port: [item]})
        if port in self:
            self._graph._edit.append(location, item)
        else:
            self._graph._edit.set(location, [item])
        self._graph._lay_out(location, [item])

    def place(self, x: float, y: float) -> None:
        """Puts it on the canvas. The studio lays out those that have no place."""
        self._at()
        self._graph._positions[self.name] = round(x), round(y)

    def rename(self, name: str) -> None:
        """Wires, `children` and `initial` follow. `wirework rename` also follows expressions."""
        self._at()
        self._graph._settled().rename_node(self.name, name)
        self._graph._nodes[name] = self._graph._nodes.pop(self.name)
        self._node = name

    def remove(self) -> None:
        """Removes it with its wires. Its children take its place."""
        self._at()
        self._graph._settled().remove_node(self.name)
        del self._graph._nodes[self.name]

    def keys(self) -> list[str]:
        """The ports and settings that the file gives it."""
        table = self._graph._edit.get(self._at())
        return [key for key in table if key not in RESERVED_KEYS] if isinstance(table, dict) else []

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, port: object) -> bool:
        return self._graph._edit.get(self._at(str(port))) is not None

    def __getitem__(self, port: str) -> Any:
        if port not in self:
            raise KeyError(f"the file gives node {self.name!r} no {port!r}")
        return plain(self._graph._edit.get(self._at(port)))

    def __setitem__(self, port: str, value: Any) -> None:
        if value is None:
            del self[port]
            return
        written = writable(value, self._graph, by_name=port == "children")
        self._graph._write(self._at(port), _checked({port: written})[port])

    def __delitem__(self, port: str) -> None:
        if port == "type":
            raise EditError("a node needs its type")
        self._graph._edit.unset(self._at(port))

    def _reference(self, graph: object) -> str:
        self._at()
        return super()._reference(graph)

    def _at(self, *keys: str) -> Location:
        if self._graph._nodes.get(self.name) is not self:
            raise EditError(f"node {self.name!r} has been removed")
        return "nodes", self.name, *keys


def _new_path(path: str | PathLike[str]) -> Path:
    """Absolute, so that it stays put if the working folder changes."""
    if not Path(path).name.lower().endswith(SUFFIXES):
        raise EditError(f"{path}: a graph's name must end in {' or '.join(SUFFIXES)}")
    return Path(path).absolute()


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    for key in values.keys() & RESERVED_KEYS:
        wanted, words = RESERVED_KEYS[key]
        if type(values[key]) is not wanted:
            raise EditError(f"`{key}` is reserved, and must be {words}")
    return values


def _has_lines(value: Any) -> bool:
    return isinstance(value, str) and "\n" in value
