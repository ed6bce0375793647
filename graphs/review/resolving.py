"""Settles one conflict of a merged file."""

from typing import Any

from ..conflicts import CONFLICTS, Conflict, Side
from ..diagnostics import EditError
from ..model import BOUNDARIES, GraphFile, name_fault, split_reference
from .parents import reparent
from .references import NAMED, Part, parts_of, renamed, without
from .values import Data, table_at, with_value
from .writing import Rewriter


def resolved(graph: GraphFile, number: int, side: Side | None) -> str:
    """The text with one side taken, or with None the graph as it stands. Raises `EditError`."""
    conflict, data = graph.conflicts[number], dict(graph.toml.data)
    tables = data.pop(CONFLICTS)
    rest = [*tables[:number], *tables[number + 1 :]] if isinstance(tables, list) else []
    writer = Rewriter(graph.toml.text)
    if side:
        data, names = _taken(data, conflict, side)
        if names:
            writer.rename(names)
            rest = [_following(table, names) for table in rest]
    writer.write(data | {CONFLICTS: rest} if rest else data)
    return writer.text()


def _taken(data: Data, conflict: Conflict, side: Side) -> tuple[Data, dict[Part, str]]:
    """The graph, and what was renamed in it."""
    value, at = conflict.ours if side == "ours" else conflict.theirs, conflict.at
    parts = parts_of(data)
    if conflict.sort == "value" and at:
        if len(at) > 2:
            _require(parts, Part(*at[:2]))
        return with_value(data, at, value), {}
    if len(at) != 2 or at[0] not in NAMED:
        raise EditError("this conflict's table doesn't say where it is. Settle it by hand.")
    part = Part(*at)
    if conflict.sort == "removal" and value is None:
        along = (split_reference(each) for each in conflict.along)
        others = [Part(a, b or "") if a in BOUNDARIES else Part("nodes", a) for a, b in along]
        return without(data, [part, *others]), {}
    _require(parts, part)
    if conflict.sort == "parent":
        for child, home in table_at(value).items():
            parent, after = (str(table_at(home).get(key, "")) for key in ("parent", "after"))
            for name in filter(None, (child, parent)):
                _require(parts, Part("nodes", name))
            reparent(data, child, parent, [after, child])
    elif conflict.sort == "name" and (name := str(value)) != part.name:
        if (part.section, name) in parts or (part.section == "nodes" and name_fault(name)):
            raise EditError(f"{name!r} can't be its name, or is taken. Rename it by hand.")
        return renamed(data, {part: name}), {part: name}
    elif conflict.sort == "namesakes":
        _require(parts, other := Part(part.section, str(conflict.theirs)))
        return _united(data, part, other, side), {}
    return data, {}


def _united(data: Data, own: Part, other: Part, side: Side) -> Data:
    """One of two namesakes is left, under the name that both had, with the wires to either."""
    winner, loser = (own, other) if side == "ours" else (other, own)
    if own.section == "nodes":
        reparent(data, loser.name, "", [])
        data = with_value(data, ("layout", loser.name), None) if "layout" in data else data
    data = with_value(data, own, data[own.section][winner.name])
    return renamed(with_value(data, other, None), {other: own.name})


def _following(table: Any, names: dict[Part, str]) -> Any:
    """Another conflict's table, after a rename."""
    if not isinstance(table, dict) or not isinstance(at := table.get("at"), list) or len(at) < 2:
        return table
    values = {key: table[key] for key in ("base", "ours", "theirs") if key in table}
    if table.get("sort") == "value":
        values = renamed({"outputs": values}, {p: n for p, n in names.items() if p[0] != "outputs"})
        table = table | values["outputs"]
    return table | {"at": [at[0], names.get(Part(str(at[0]), str(at[1])), at[1]), *at[2:]]}


def _require(parts: dict[Part, object], part: Part) -> None:
    if part not in parts:
        raise EditError(f"there is no {part} any more. Bring it back, or keep the graph as it is.")
