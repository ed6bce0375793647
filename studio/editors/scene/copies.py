"""The copies that a prefab's table places. Each is an object of the editor, named `node/row`."""

import codecs
import dataclasses
import itertools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ....compiler.kinds.scene.contents import TABLE, Rows, contents_of
from ....compiler.kinds.scene.tables import NAME
from ....compiler.report import Problem
from ....compiler.stamps import digest_of
from ....compiler.tables.cells import as_text
from ....compiler.tables.columns import column_of
from ....compiler.units import Unit
from ....compiler.workspace import Workspace
from ....graphs import EditError
from ....graphs.files import read_bytes
from ....nodes.port_types import FLOAT, STR
from ....nodes.ports import Port
from ....runtime.maths import shortest_float32
from ...diagram.model import Box
from ..network.sheet import Sheet
from .arrangement import Arrangement, node_of
from .ports import Values

MAX_COPIES = 500  # a longer table stays one thing
_POSE = ("position", "rotation", "scale")


def copies_in(scene: Unit, boxes: Mapping[str, Box]) -> dict[str, Box]:
    """Each has its node's type, with only the ports of a pose."""
    copies = {}
    for name, inner in contents_of(scene).nodes.items():
        if name in boxes and inner.rows and len(inner.rows) <= MAX_COPIES:
            inputs = {port: inner.type.inputs[port] for port in _POSE}
            posed = dataclasses.replace(inner.type, inputs=inputs)
            for row, cells in inner.rows.items():
                keys = {p: list(map(shortest_float32, cells[p])) for p in _POSE if p in cells}
                copy = f"{name}/{row}"
                copies[copy] = Box(
                    copy, boxes[name].subtitle, boxes[name].category, (), node_type=posed, keys=keys
                )
    return copies


class CopyChanges:
    """Changes to the tables of a scene. Each raises `EditError` or `GraphError` to refuse."""

    def __init__(self, workspace: Workspace, scene: Arrangement) -> None:
        self._workspace, self._scene = workspace, scene
        self._tables: dict[Path, TableEdit] = {}

    @property
    def files(self) -> dict[Path, bytes | None]:
        """The new content of each that has changed."""
        return {path: table.content() for path, table in self._tables.items()}

    def write(self, copy: str, values: Values) -> None:
        """Gives a copy some of its pose."""
        table, row = self._row_of(copy)
        for port, value in values.items():
            table.set_vector(row, port, self._scene.ports(copy).value(port), value)

    def remove(self, copy: str) -> None:
        """Removes its row."""
        table, row = self._row_of(copy)
        table.remove(row)

    def duplicate(self, copy: str) -> str:
        """Returns the new one's name."""
        table, row = self._row_of(copy)
        return f"{node_of(copy)}/{table.duplicate(row)}"

    def _row_of(self, copy: str) -> tuple["TableEdit", str]:
        (node, _, row), user = copy.partition("/"), self._scene.graph.path
        written, workspace = self._scene.boxes[node].keys[TABLE], self._workspace
        unit = workspace.compile(user)
        rows = inner.rows if unit.code and (inner := contents_of(unit).nodes.get(node)) else None
        if not rows or row not in rows:
            raise EditError(f"{written} can be changed here once the scene has no errors.")
        try:
            path = workspace.find(written, user)
        except Problem as problem:
            raise EditError(str(problem)) from None
        if path not in self._tables:
            if digest_of(path) != workspace.read[user][path]:
                raise EditError(f"{written} has just changed on disk. Try again.")
            self._tables[path] = TableEdit(read_bytes(path), rows)
        return self._tables[path], row


class TableEdit:
    """Changes to one file, which has compiled to `rows`. Its other rows keep their bytes."""

    def __init__(self, content: bytes, rows: Rows) -> None:
        self._mark = codecs.BOM_UTF8 * content.startswith(codecs.BOM_UTF8)
        self._text = content.decode("utf-8-sig")
        parts = (f"{port}{part}" for port in _POSE for part in ("", ".x", ".y", ".z"))
        self._sheet = sheet = self._with([NAME, *parts, *{p for r in rows.values() for p in r}])
        self._headings = [name for name in sheet.names if name and name not in sheet.missing]
        self._columns = range(len(sheet.names) - len(sheet.missing))
        filled = (n for n in range(len(sheet)) if "".join(sheet.stored(n, self._columns)).strip())
        self._rows = dict(zip(rows, filled, strict=False))
        self._values: dict[tuple[int, str], float | str] = {}
        self._added: list[list[str]] = []
        self._removed: set[int] = set()

    def set_vector(self, row: str, port: str, old: Sequence[float], new: Sequence[float]) -> None:
        """In the port's one column if it has that, or else in those of the parts that change."""
        at, parts = self._rows[row], [f"{port}.{axis}" for axis in "xyz"]
        if port in self._headings and not any(part in self._headings for part in parts):
            self._values[at, port] = new[0] if len(set(new)) == 1 else json.dumps(list(new))
        else:
            changed = zip(parts, old, new, strict=True)
            self._values |= {(at, part): now for part, was, now in changed if now != was}

    def remove(self, row: str) -> None:
        """Takes a row out."""
        self._removed.add(self._rows[row])

    def duplicate(self, row: str) -> str:
        """Adds a row like one, at the end so that no other's number changes. Returns its name."""
        cells, name = self._sheet.stored(self._rows[row], self._columns), str(len(self._rows) + 1)
        if NAME in self._headings and cells[at := self._sheet.names.index(NAME)].strip():
            stem = re.sub(r"_\d+$", "", row)
            numbered = (f"{stem}_{number}" for number in itertools.count(2))
            name = next(each for each in numbered if each not in self._rows)
            cells[at] = as_text(name)
        self._rows[name] = len(self._sheet) + len(self._added)
        self._added.append(cells)
        return name

    def content(self) -> bytes:
        """The file, with the changes."""
        sheet = self._with([*self._headings, *(heading for _, heading in self._values)])
        cells = {
            (row, sheet.names.index(heading)): sheet.written(value, heading)
            for (row, heading), value in self._values.items()
        }
        for row, added in enumerate(self._added, len(sheet)):
            cells |= {(row, column): cell for column, cell in enumerate(added)}
        sheet = Sheet(sheet.with_cells(cells, is_pasted=True), sheet.columns)
        return self._mark + sheet.without_rows(self._removed).encode()

    def _with(self, headings: Iterable[str]) -> Sheet:
        """An edit of it adds those that the file lacks."""
        ports = (Port(name, STR if name == NAME else FLOAT) for name in headings)
        return Sheet(self._text, {port.name: column_of(port) for port in ports})
