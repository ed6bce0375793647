"""The variables that a graph expects other objects to have, which a stand-in is therefore given."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ...compiler.units import Unit
from ...graphs import GraphFile
from ...nodes.port_types import BUILT_IN, FLOAT, INT
from ...runtime import Actor, Context, Shared


class Asked(NamedTuple):
    """One node's use of an object's variable."""

    path: str | None  # None if it is worked out while the graph runs
    name: str
    type: str  # empty if the node doesn't show it
    is_read: bool  # and so must have just that type


def asked_by(graphs: Mapping[Unit, GraphFile]) -> list[Asked]:
    """What a graph and those inside it ask for, less what they give their own object."""
    own = {
        name
        for graph in graphs.values()
        for name, table in graph.variables.items()
        if isinstance(table, dict) and table.get("scope") == "agent"
    }
    asked = (each for pair in graphs.items() for each in _asked_in(*pair))
    return [each for each in asked if not (each.path in (".", "self") and each.name in own)]


def _asked_in(unit: Unit, graph: GraphFile) -> Iterator[Asked]:
    for node, node_type in unit.nodes.items():
        keys, ports = graph.nodes[node].keys, node_type.inputs
        typed = next((ports[key] for key in ("otherwise", "value", "amount") if key in ports), None)
        is_read, sort = "otherwise" in ports, str(typed.type) if typed else ""
        if sort == INT.name and not is_read:  # whole damage may be taken from any health
            sort = FLOAT.name
        path = keys.get("object", ".")
        for key, port in ports.items():
            if port.refers == "agent_variable" and isinstance(name := keys.get(key), str):
                known = sort if sort in BUILT_IN else ""
                yield Asked(path if isinstance(path, str) else None, name, known, is_read)


def holder_of(types: Mapping[str, str]) -> type[Actor]:
    """A graph that only declares some variables, so that they are saved and reloaded as any are."""
    names = {f"variable_{index}": name for index, name in enumerate(types)}
    classes: dict[str, Any] = {
        at: BUILT_IN[types[name]].python if types[name] else Any for at, name in names.items()
    }

    def declare(self: Actor, context: Context | None = None) -> None:
        Actor.__init__(self, context)
        for attribute, kind in classes.items():
            self._share(attribute, 0.0 if kind is Any else kind())
        self._start()

    members = {"SOURCE": "the stand-in", "NAMES": names, "__init__": declare}
    shared = {attribute: Shared("agent") for attribute in names}
    return type("StandIn", (Actor,), {**members, **shared, "__annotations__": classes})
