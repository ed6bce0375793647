"""What data wires can read from an action: fields of its memory, typed like any node's outputs."""

import dataclasses

from ...nodes.port_types import ANY, Generic, core
from ...nodes.ports import Port
from ..expressions.form import Expr, Op, Read
from ..report import Problem
from ..units import Unit
from .binding import Bound
from .inference import Arguments


def _is_open(port: Port) -> bool:
    inner = core(port.type)
    return isinstance(inner, Generic) and bool(inner.name)


def has_open_outputs(bound: Bound) -> bool:
    """Whether it is an action whose inputs decide an output's type, so that it must be sorted."""
    is_live = bound.type.declaration.is_action and not bound.node.bypass
    return is_live and any(map(_is_open, bound.type.outputs.values()))


def deciding(bound: Bound) -> Bound:
    """An action with only the inputs that decide its types."""
    inputs = {name: port for name, port in bound.type.inputs.items() if _is_open(port)}
    return Bound(bound.node, dataclasses.replace(bound.type, inputs=inputs), bound.keys)


def outputs_of_action(
    bound: Bound, arguments: Arguments | None = None
) -> dict[str, Expr | Problem]:
    """The outputs of a nested graph are its variables, unless its node names others."""
    outputs, definition = bound.type.outputs, bound.type.definition
    if bound.node.bypass:
        return dict.fromkeys(outputs, Problem(f"{bound.name!r} is bypassed, so it has no outputs."))
    holder: Expr = Read(ANY, "memory", bound.name)
    fields = {name: name for name in outputs}
    if isinstance(definition, Unit) and not bound.type.declaration.outputs:
        holder, fields = Op(ANY, "field", (holder,), "graph"), definition.interface.fields
    resolve = (arguments or Arguments()).resolve
    return {n: Op(resolve(port.type), "field", (holder,), fields[n]) for n, port in outputs.items()}
