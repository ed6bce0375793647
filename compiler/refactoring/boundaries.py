"""Names and declares the values that cross the edge of a subgraph."""

from typing import Any

from ...graphs import EditError, Wire
from ...graphs.model import split_reference
from ...nodes.node_types import RESULT
from ...nodes.port_types import ANY, Choice, core
from ...nodes.ports import Port
from ..units import Unit


def outputs_of(unit: Unit, node: str) -> dict[str, Port]:
    """The ports that a wire can come from."""
    if node in ("inputs", "variables"):
        return getattr(unit.interface, node)
    return dict(unit.nodes[node].outputs) if node in unit.nodes else {}


def full_reference(unit: Unit, wire: Wire) -> str:
    """What a wire comes from, with its port spelled out."""
    ports = outputs_of(unit, wire.node)
    former = unit.nodes[wire.node].declaration.former_ports if wire.node in unit.nodes else {}
    port = next(iter(ports)) if wire.port is None and len(ports) == 1 else wire.port or ""
    if (port := port if port in ports else former.get(port, port)) not in ports:
        raise EditError(f"mend the wire from {wire.node!r} first.")
    return f"{wire.node}.{port}"


def port_at(unit: Unit, reference: str) -> Port:
    """The port that `node.port` names."""
    node, port = split_reference(reference)
    if port not in (ports := outputs_of(unit, node)):
        raise EditError(f"mend {reference!r} first.")
    return ports[port]


def short_reference(reference: str) -> str:
    """A reference, less the port if that is a node's only one."""
    is_boundary = reference.startswith(("inputs.", "variables."))
    return reference if is_boundary else reference.removesuffix(f".{RESULT}")


def title_of(reference: str) -> str:
    """A name for the value that a reference gives."""
    node, port = split_reference(short_reference(reference))
    return port or node


def declaration_of(port: Port) -> dict[str, Any]:
    """The table that declares an input like a port."""
    if core(port.type) == ANY:
        raise EditError(f"the type of {port.name!r} isn't known yet. Wire it, or mend its node.")
    table: dict[str, Any] = {"type": str(port.type)}
    if isinstance(choice := core(port.type), Choice):
        table = {"type": table["type"].replace(str(choice), "str"), "choices": list(choice.values)}
    bounds = {"min": port.range.low, "max": port.range.high} if port.range else {}
    table |= {key: bound for key, bound in bounds.items() if abs(bound) != float("inf")}
    return table | {key: text for key, text in (("unit", port.unit), ("doc", port.doc)) if text}


def default_of(declaration: Any) -> Any:
    """The default that an input's declaration gives, as it is written, or None."""
    return declaration.get("default") if isinstance(declaration, dict) else declaration
