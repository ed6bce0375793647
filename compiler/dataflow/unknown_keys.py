"""Says what to do about a key that is none of its node's ports."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from ...graphs.diagnostics import Severity, listing, suggestion
from ...graphs.model import wires_in
from ...nodes.node_types import NodeType
from ...nodes.port_types import INT, ListOf


def takes_payload(node_type: NodeType) -> bool:
    """Whether a type takes an `event` and `**payload`, and so has a port for each field."""
    port = node_type.inputs.get("event")
    is_open = any(method.takes_computed for method in node_type.methods.values())
    return bool(port and port.refers == "event" and is_open)


def unknown_key(node_type: NodeType, keys: Mapping[str, Any], key: str) -> tuple[Severity, str]:
    """How bad it is, and the message."""
    directions = {wire.direction for wire in wires_in(keys[key], ())}
    is_computed = bool(node_type.declaration.ports)
    if "to" in directions and is_computed and node_type.exits:
        return "error", f"{node_type.name} has no exit {key!r}.{_to_get(node_type, keys, key)}"
    ports = [*node_type.inputs, *node_type.exits]
    advice = suggestion(key, ports, f"Its ports are {listing(ports)}.")
    if "to" in directions and node_type.exits:
        advice = suggestion(key, node_type.exits, f"It goes on by {listing(node_type.exits)}.")
    elif takes_payload(node_type) and isinstance(event := keys.get("event"), str):
        advice = f"{suggestion(key, ports)} A field of {event!r} must be declared in `[events]`."
    # A data wire that is left over while a setting is being changed shouldn't stop the game.
    is_lost_wire = bool(directions) and not is_computed
    return "error" if is_lost_wire else "warning", f"{node_type.name} has no port {key!r}.{advice}"


def _to_get(node_type: NodeType, keys: Mapping[str, Any], exit: str) -> str:
    """What to set, for a type whose settings give its exits."""
    compute = node_type.declaration.ports
    settings = list(inspect.signature(compute).parameters) if compute else []
    nearest = suggestion(exit, node_type.exits)
    if len(settings) == 1:
        port, number = node_type.inputs[settings[0]], re.search(r"\d{1,9}\Z", exit)
        if port.type == INT and number and int(number[0]) > keys.get(port.name, port.default):
            return f" Set `{port.name} = {int(number[0])}`, or remove the wire."
        if isinstance(port.type, ListOf):
            return f" Add it to `{port.name}`, or remove the wire.{nearest}"
    source = f", which come from {listing(settings)}" * bool(settings)
    return nearest or f" It has {listing(node_type.exits)}{source}."
