"""The ports that a widget has only in a screen, and those of a screen that is placed in one."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any

from ....nodes.decorators import Again, Declaration
from ....nodes.node_types import RESERVED_KEYS, NodeType
from ....nodes.port_types import ANY, INT, ListOf
from ....nodes.ports import Port, Setting, port_of
from ....runtime.ui.components import INDEX, ITEM
from ....runtime.ui.styles.checks import meant_key
from ....runtime.ui.styles.style import PROPERTIES
from ....runtime.ui.widget import Widget
from ...dataflow.binding import Bound
from ...units import Job, Unit
from ..activity import with_policy

STYLE, EACH, AGAIN = "style", "each", "again"
OF_ROOT = ("classes", "visible", "enabled")  # which a component's node sets on its root
# What a component's exit can't be called.
TAKEN = (*RESERVED_KEYS, *OF_ROOT, STYLE, EACH, AGAIN, "stopped")

_Again = Annotated[Again, Setting, "What an exit does while a run from this widget is going."]
_STYLE = Port(STYLE, ANY, None, "A table of its own style keys, which win over its classes'.")


def adapt(node_type: NodeType) -> NodeType:
    """A widget is a trigger that is fired from outside."""
    if not node_type.declaration.is_widget:
        return with_policy(node_type)
    declaration = dataclasses.replace(node_type.declaration, trigger=True, again="beside")
    more = [_STYLE, *[port_of(AGAIN, _Again, "beside")] * bool(node_type.exits)]
    inputs = {**node_type.inputs, **{p.name: p for p in more if p.name not in node_type.inputs}}
    return dataclasses.replace(node_type, declaration=declaration, inputs=inputs)


def component_of(node_type: NodeType) -> Unit | None:
    """The screen that a node stands for, if any."""
    definition = node_type.definition
    return definition if isinstance(definition, Unit) and definition.kind == "screen" else None


def has_own(bound: Bound, port: str) -> bool:
    """Whether a key is an input of the node's component, which hides the port of that name."""
    unit = component_of(bound.type)
    return unit is not None and port in unit.interface.inputs


def has_rows(bound: Bound) -> bool:
    """Whether it is a component that is repeated."""
    return bool(component_of(bound.type)) and EACH in bound.keys and not has_own(bound, EACH)


def style_of(bound: Bound) -> Any:
    """A widget's own style keys, as they are written."""
    return {} if has_own(bound, STYLE) else bound.node.keys.get(STYLE, {})


def complete(job: Job, nodes: dict[str, Bound]) -> None:
    """A screen among a widget's children is a component. Any other is run as an action."""
    for name, bound in nodes.items():
        if (unit := component_of(bound.type)) and name in job.graph.parents:
            placed = job.unit.nodes[name] = _placed(job, bound, unit)
            bound = dataclasses.replace(bound, type=placed)
        if bound.type.declaration.is_widget:
            node = dataclasses.replace(bound.node, bypass=_is_bypassed(job, name))
            nodes[name] = Bound(node, bound.type, _keys(job, bound))


def _placed(job: Job, bound: Bound, unit: Unit) -> NodeType:
    own, fields = dict(unit.interface.inputs), Widget.FIELDS
    item = own[ITEM].type if ITEM in own else ANY
    common = [port_of(each, fields[each].annotation, fields[each].default) for each in OF_ROOT]
    common.append(Port(EACH, ListOf(item), [], "Makes a row of the component for each item."))
    outputs: Mapping[str, Port] = unit.interface.variables
    if is_repeated := has_rows(bound):
        outputs = {INDEX: Port(INDEX, INT, doc="Of the row that took the exit.")}
        outputs |= {ITEM: Port(ITEM, item, doc="That row's.")} if ITEM in own else {}
        if INDEX in own and own[INDEX].type != INT:
            message = f"a row's input {INDEX!r} is an int, but {unit.source} has {own[INDEX].type}."
            job.report.error(bound.at(EACH), message)
        own = {name: port for name, port in own.items() if name not in (ITEM, INDEX)}
    inputs = own | {port.name: port for port in common if port.name not in own}
    declaration = Declaration(
        bound.type.name, True, outputs=tuple(outputs) if is_repeated else (), is_widget=True
    )
    exits = unit.screen.exits if unit.screen else ()
    return adapt(NodeType(declaration, unit, unit.doc, inputs, outputs, exits, {}, "attributes"))


def _is_bypassed(job: Job, name: str | None) -> bool:
    """A bypassed widget is left out, with all inside it."""
    while name and not job.graph.nodes[name].bypass:
        name = job.graph.parents.get(name)
    return name is not None


def _keys(job: Job, bound: Bound) -> dict[str, Any]:
    """Less `style`, which is no value of one type, and is read apart."""
    keys = {key: each for key, each in bound.keys.items() if key != STYLE or has_own(bound, key)}
    if isinstance(classes := keys.get("classes"), str) and not has_own(bound, "classes"):
        keys["classes"] = classes.replace(",", " ").split()
    for key in [key for key in keys if key not in (*bound.type.inputs, *bound.type.exits)]:
        if meant := key if key in PROPERTIES else meant_key(key):
            message = f"{key!r} is no port, but a style key. Write style = {{ {meant} = … }}."
            job.report.error(bound.at(key), message)
            del keys[key]
    return keys
