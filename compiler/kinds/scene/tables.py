"""Reads a scene's CSV tables: of its graphs' inputs, and of the prefabs that it places."""

import dataclasses
import enum
import functools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ....graphs import GraphError
from ....graphs.diagnostics import suggestion
from ....graphs.model import name_fault
from ....nodes.library.scene_tables import table
from ....nodes.port_types import STR, Plain, core
from ....nodes.ports import Port
from ....runtime.errors import WireworkError
from ....runtime.maths import Color, Quat, Vec2, Vec3
from ....runtime.places import PLACEMENT
from ...dataflow.binding import Bound, setting_of
from ...dataflow.inference import checked_asset
from ...report import AlreadyReported, Problem
from ...tables import read_filled_cells
from ...units import Job, Unit
from .contents import TABLE, Rows, contents_of, overridable, override_of, prefab_of
from .prefabs import plain_ports

NAME = "name"  # the column that says which object a row is for

Target = tuple[str, Port]  # a node of the scene, and its port


class _Table:
    """One file, as a node's port names it."""

    def __init__(self, job: Job, bound: Bound, port: str) -> None:
        """Raises `Problem`."""
        self._job, self._at = job, bound.at(port)
        self.source = checked_asset(job, bound.type.inputs[port], setting_of(bound, port), self._at)
        self._path = job.files.find(setting_of(bound, port), job.graph.path)
        self._assets: dict[tuple[str, str], str] = {}

    def rows(self, ports: Mapping[str, Port]) -> Iterator[tuple[int, str, dict[str, Any]]]:
        """The line, the name and the filled cells of each row. A name may be empty."""
        job, lines = self._job, dict[str, int]()
        try:
            content = job.files.content(self._path, job.graph.path) or b""
            rows = read_filled_cells(self.source, content, [Port(NAME, STR), *ports.values()])
        except (GraphError, WireworkError) as error:
            for fault in str(error).splitlines():
                job.report.error(self._at, f"{fault.rstrip('.')}.")
            raise AlreadyReported from None
        files = [port for port in ports.values() if port.asset is not None]
        finite = [name for name in ports if name.rpartition(".")[2] in PLACEMENT]
        for line, cells in rows.items():
            name = cells.pop(NAME, "").strip()
            if name and lines.setdefault(name, line) != line:
                self.error(line, NAME, f"{name!r} has a row already, on line {lines[name]}.")
                continue
            for column in (each for each in finite if isinstance(cells.get(each), Vec3 | Color)):
                if not all(map(math.isfinite, cells[column])):
                    self.error(line, column, "it must be finite.")
            for port in (each for each in files if each.name in cells):
                try:
                    cells[port.name] = self._found(port, cells[port.name])
                except Problem as problem:
                    self.error(line, port.name, str(problem))
            yield line, name, cells

    def error(self, line: int, column: str, message: str) -> None:
        """It stands at the node, and says where in the table it is."""
        self._job.report.error(self._at, f"{self.source}:{line}: column {column!r}: {message}")

    def _found(self, port: Port, written: str | list[str]) -> Any:
        if isinstance(written, list):
            return [self._found(port, each) for each in written]
        if (key := (port.name, written)) not in self._assets:
            self._assets[key] = checked_asset(self._job, port, written.strip(), self._at)
        return self._assets[key]


def rows_to_place(job: Job, bound: Bound, prefab: Unit) -> Rows | None:
    """The copies that a prefab's node makes, if it has a table. Raises `Problem`."""
    if not setting_of(bound, TABLE):
        return None
    file, columns, rows = _Table(job, bound, TABLE), _columns_of(prefab), {}
    shared = {name: each for name, each in bound.type.inputs.items() if name in columns}
    ports = {heading: _headed(each[0], heading) for heading, each in columns.items()} | shared
    for number, (line, name, cells) in enumerate(file.rows(_readable(ports)), 1):
        name = name or str(number)
        if name in rows or name_fault(name):
            file.error(line, NAME, name_fault(name) or f"{name!r} is the number of an unnamed row.")
        # A heading that names its node wins over one that stands for all the object's graphs.
        headings = sorted(cells, key=lambda heading: "." in heading)
        rows[name] = {port.name: cells[each] for each in headings for port in columns[each]}
    job.unit.size += len(rows) * prefab.size
    return rows


def fill_from_tables(job: Job, nodes: dict[str, Bound]) -> None:
    """Gives the graphs of each object that a `scene.table` names the values in its row."""
    filled: dict[tuple[str, str], str] = {}
    for bound in [each for each in nodes.values() if each.type.definition is table]:
        with job.report.catching(bound.at("file"), "port 'file': "):
            written = bound.keys.get("file")  # the port's own check reports any other
            if not bound.node.bypass and isinstance(written, str) and written:
                _fill(job, nodes, _Table(job, bound, "file"), filled)


def _fill(
    job: Job, nodes: dict[str, Bound], file: _Table, filled: dict[tuple[str, str], str]
) -> None:
    columns_of = functools.cache(_columns_of)
    objects = [name for name, each in nodes.items() if "Place" in each.type.needs]
    targets = {name: _targets_of(job, nodes, name, columns_of) for name in objects}
    known = {h: _headed(t[0][1], h) for each in targets.values() for h, t in each.items()}
    # Where two graphs give one name two types, the objects that have a row decide.
    named = [targets[name] for _, name, _ in file.rows({}) if name in targets]
    known |= {h: _headed(t[0][1], h) for each in reversed(named) for h, t in each.items()}
    for line, name, cells in file.rows(_readable(known)):
        if not name and cells:
            file.error(line, NAME, "it is empty. Give the name of the object that the row is for.")
        elif name and name not in targets and (name in nodes or name not in job.graph.nodes):
            advice = suggestion(name, objects, "Each row needs the name of one.")
            file.error(line, NAME, f"this scene has no object {name[:80]!r}.{advice}")
        if name not in targets:
            continue
        cell = f"{file.source}:{line}"
        for heading in sorted(cells, key=lambda heading: "." not in heading):
            if heading not in targets[name]:
                file.error(line, heading, f"no graph of {name!r} has that input. Empty the cell.")
            for node, port in targets[name].get(heading, ()):
                if port.type != known[heading].type:
                    both = f"it is {port.type} for {name!r}, and {known[heading].type} elsewhere"
                    file.error(line, heading, f"{both}. Put the graph's node before it, and a dot.")
                elif (node, port.name) not in filled:
                    filled[node, port.name] = cell
                    nodes[node] = _given(job, nodes[node], port, cells[heading], cell)
                elif (earlier := filled[node, port.name]) != cell:
                    file.error(line, heading, f"{earlier} sets it too. Empty one of the cells.")


def _given(job: Job, bound: Bound, port: Port, value: Any, cell: str) -> Bound:
    if port.name in bound.keys:
        message = f"port {port.name!r}: this value hides the one at {cell}."
        job.report.warning(bound.at(port.name), message)
        return bound
    node_type = dataclasses.replace(bound.type, inputs={**bound.type.inputs, port.name: port})
    return Bound(bound.node, node_type, {**bound.keys, port.name: _written(value)})


def _targets_of(
    job: Job, nodes: Mapping[str, Bound], name: str, columns_of: Callable[[Unit], Any]
) -> dict[str, list[Target]]:
    """What each heading stands for in the row of one object."""
    found: dict[str, list[Target]] = {}
    if prefab := prefab_of(nodes[name].type):
        found = {h: [(name, port) for port in ports] for h, ports in columns_of(prefab).items()}
    for child in (nodes[each] for each in job.graph.children_of(name) if each in nodes):
        if isinstance(unit := child.type.definition, Unit) and unit.interface.exits:
            for port in child.type.inputs.values():
                for heading in (port.name, f"{child.name}.{port.name}"):
                    found.setdefault(heading, []).append((child.name, port))
    found.pop(NAME, None)
    return found


def _columns_of(prefab: Unit) -> dict[str, list[Port]]:
    """Its own ports, every override, and by their bare names the inputs of its outer graphs."""
    contents, own = contents_of(prefab), plain_ports(prefab)
    found = {key: [override_of(prefab, key).port] for key in overridable(prefab)}
    for name, inner in contents.nodes.items():
        if contents.root and inner.parent == contents.root and not inner.is_object:
            for port in inner.type.inputs:
                alike = found.setdefault(port, [])
                if not alike or alike[0].type == inner.type.inputs[port].type:
                    alike += found[f"{name}.{port}"]
    found |= {name: [port] for name, port in own.items()}
    return {heading: ports for heading, ports in found.items() if heading not in (NAME, TABLE)}


def _headed(port: Port, heading: str) -> Port:
    return dataclasses.replace(port, name=heading)


def _readable(ports: Mapping[str, Port]) -> dict[str, Port]:
    inner = {name: core(port.type) for name, port in ports.items()}
    handles = {name for name, each in inner.items() if isinstance(each, Plain) and each.is_handle}
    return {name: port for name, port in ports.items() if name not in handles}


def _written(value: Any) -> Any:
    """A value as a graph file has it."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Quat):
        return [value.x, value.y, value.z, value.w]
    if isinstance(value, list | tuple | Vec2 | Vec3 | Color):
        return [_written(each) for each in value]
    if dataclasses.is_dataclass(value):
        fields = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
        return {name: _written(each) for name, each in fields.items() if each is not None}
    return value
