"""The ports that every field and every probe has, besides those that it declares."""

import dataclasses
import typing
from typing import TYPE_CHECKING, Annotated, Any

from ..runtime.physics.graph_nodes import Region
from .port_types import VEC3, DefinitionError
from .ports import Range, Refers, Setting, Unit, port_of

if TYPE_CHECKING:
    from .node_types import NodeType

_Every = Annotated[float, Setting, Range(0, 86_400), Unit("s"), "The time between its samples."]
_On = Annotated[list[str], Setting, Refers("event"), "It is sampled when one of these is heard."]

LIMITS = (
    port_of("enabled", bool, True),
    port_of("tag", Annotated[str, "It reaches only what has this tag. Empty means all."], ""),
    port_of("within", Annotated[Region | None, "It reaches only what is in this volume."], None),
)
SAMPLING = port_of("every", _Every, 0.0), port_of("on", _On, [])


def is_field(node_type: "NodeType") -> bool:
    """Whether it gives the force on a body."""
    return "Body" in node_type.needs


def is_probe(node_type: "NodeType") -> bool:
    """Whether a physics graph samples it."""
    return "Probe" in node_type.needs


def reading_of(node_type: "NodeType") -> tuple[Any, bool]:
    """The `NamedTuple` that a probe gives, if it does, and whether it gives a list of them."""
    definition = node_type.definition
    returns = typing.get_type_hints(definition.__call__ if node_type.has_state else definition)
    is_list = typing.get_origin(result := returns["return"]) is list
    item = typing.get_args(result)[0] if is_list else result
    return (item, is_list) if hasattr(item, "_fields") else (None, False)


def with_physics_ports(node_type: "NodeType") -> "NodeType":
    """A field gains its limits and has no output. A probe gains its times."""
    added = LIMITS if is_field(node_type) else SAMPLING
    if clash := [port.name for port in added if port.name in node_type.inputs]:
        raise DefinitionError(f"a physics graph gives it a port {clash[0]!r}. Rename its own")
    if node_type.declaration.is_action:
        raise DefinitionError("a field or a probe is a @node, and no @action")
    inputs = {**node_type.inputs, **{port.name: port for port in added}}
    if is_field(node_type):
        if node_type.has_state or len(node_type.needs) > 1:
            raise DefinitionError("a field is a plain function, with no memory or context")
        if node_type.methods["__call__"].supplied.keys() != {*_first_parameter(node_type)}:
            raise DefinitionError("a field's first parameter is its Body")
        if [port.type for port in node_type.outputs.values()] != [VEC3]:
            raise DefinitionError("a field returns a Vec3: the force on the body, in newtons")
        return dataclasses.replace(node_type, inputs=inputs, outputs={}, result="attributes")
    reading, is_list = reading_of(node_type)
    if not is_list:
        return dataclasses.replace(node_type, inputs=inputs)
    hints = typing.get_type_hints(reading, include_extras=True)
    outputs = {name: port_of(name, each) for name, each in hints.items()}
    return dataclasses.replace(node_type, inputs=inputs, outputs=outputs, result="attributes")


def _first_parameter(node_type: "NodeType") -> tuple[str, ...]:
    return node_type.methods["__call__"].parameters[:1]
