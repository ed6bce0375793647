"""Lets what is written for numbers work on each component of a vector, as shader authors expect.

It is spelled out here, a component at a time, so no printer needs to know of it.
"""

from collections.abc import Callable, Sequence

from ...nodes.port_types import COLOR, VEC2, VEC3, PortType
from ..report import Problem
from .conversions import SCALARS
from .form import Expr, Op, is_longer
from .functions import FUNCTIONS, call
from .operators import MAX_REPEATED_TERMS, field

_AXES: dict[PortType, str] = {VEC2: "xy", VEC3: "xyz", COLOR: "rgba"}
BUILDERS = tuple(map(str, _AXES))


def are_alike(values: Sequence[Expr]) -> bool:
    """Whether they are vectors of one type, and maybe numbers."""
    others = {each.type for each in values} - {*SCALARS}
    return len(others) == 1 and others <= _AXES.keys()


def on_each(apply: Callable[[Sequence[Expr]], Expr], values: Sequence[Expr]) -> Expr:
    """A vector of the results for each component of some values that `are_alike`."""
    vector = next(each.type for each in values if each.type in _AXES)
    width = len(_AXES[vector])
    columns = [_parts(each) if each.type == vector else _repeated(each, width) for each in values]
    parts = [apply(row) for row in zip(*columns, strict=True)]
    return call(str(vector), FUNCTIONS[str(vector)], parts)


def spread(values: Sequence[Expr]) -> list[Expr]:
    """Each vector among them gives way to its components."""
    return [part for each in values for part in (_parts(each) if each.type in _AXES else [each])]


def _parts(vector: Expr) -> list[Expr]:
    axes, builder = _AXES[vector.type], FUNCTIONS[str(vector.type)][0].function
    if isinstance(vector, Op) and vector.detail is builder and len(vector.operands) == len(axes):
        return list(vector.operands)
    return list(map(field, _repeated(vector, len(axes)), axes))


def _repeated(value: Expr, count: int) -> list[Expr]:
    if is_longer(value, MAX_REPEATED_TERMS):
        raise Problem("too much is done to each component. Give the inner part a node of its own.")
    return [value] * count
