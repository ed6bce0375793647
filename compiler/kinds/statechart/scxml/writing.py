"""Collects nodes under free names, and lays them out as a graph file."""

import inspect
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomlrt

from .....graphs.model import name_fault
from ....emit.names import Names
from .elements import Element

Table = dict[str, Any]

_WIDTH = 100
_DOC_OF_SEVERAL_LINES = re.compile(r'^doc = "(?=.*\\n)(.*)"$', re.MULTILINE)


class Nodes:
    """The `[nodes]` of a graph, in the order of the file that they come from."""

    def __init__(self, ids: Iterable[str]) -> None:
        self.tables: dict[str, Table] = {}
        self._names = Names(ids)

    def free_name(self, wanted: str) -> str:
        """A legal name like `wanted`, which no other node has, nor any state as its id."""
        name = re.sub(r"[./\s]+", "_", wanted)
        return self._names.fresh(f"{name}_" if name_fault(name) else name)

    def add(self, name: str, node_type: str, source: Element | None = None) -> Table:
        """A new node's table, to be filled in."""
        self.tables[name] = {"type": node_type, "doc": doc_of(source) if source else ""}
        return self.tables[name]


def doc_of(*elements: Element) -> str:
    """The comments that stand by some elements."""
    return "\n".join(
        inspect.cleandoc(comment).strip() for each in elements for comment in each.comments
    ).strip()


def wires(names: list[str]) -> Table | list[Table]:
    """Control wires to some nodes, in order."""
    return {"to": names[0]} if len(names) == 1 else [{"to": name} for name in names]


def one_or_all(names: list[str]) -> str | list[str]:
    """A lone name needs no list round it."""
    return names[0] if len(names) == 1 else names


def graph_text(header: Table, sections: Mapping[str, Mapping[str, Table]]) -> str:
    """The text of a graph. An empty `doc` or list is left out of a node."""
    text = tomlrt.dumps(tomlrt.Document(_tidy(header)))
    for section, tables in sections.items():
        if section != "nodes" and tables:
            text += _section((section,), dict(tables))
    text += "".join(
        _section(("nodes", name), _tidy(table)) for name, table in sections["nodes"].items()
    )
    return _DOC_OF_SEVERAL_LINES.sub(_with_line_breaks, text)


def _with_line_breaks(doc: re.Match[str]) -> str:
    lines = re.sub(r"\\.", lambda escape: "\n" if escape[0] == r"\n" else escape[0], doc[1])
    return f'doc = """\n{lines}"""'


def _section(path: tuple[str, ...], table: Table) -> str:
    document = tomlrt.Document()
    document.install(path, tomlrt.Table.section(table))
    return f"\n{tomlrt.dumps(document)}"


def _tidy(table: Table) -> Table:
    tidy = {}
    for key, value in table.items():
        if isinstance(value, list) and value:
            has_rows = key == "transitions" and len(value) > 1
            is_long = len(f"{key} = {value}") + 3 * len(value) > _WIDTH
            tidy[key] = tomlrt.Array(value, multiline=has_rows or is_long)
        elif value != [] and (key, value) != ("doc", ""):
            tidy[key] = value
    return tidy
