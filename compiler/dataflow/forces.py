"""The formula of a `field.expression`, which physics graphs and particle graphs both admit."""

from collections.abc import Callable

from ...nodes.port_types import VEC3
from ..expressions.form import Expr
from ..report import Problem
from .binding import Bound, setting_of
from .values import Values


def parse_force(values: Values, bound: Bound, lookup: Callable[[str], Expr]) -> Expr:
    """`lookup` gives what each of its names stands for. Raises `Problem`."""
    try:
        force = values.parser(lookup).parse(setting_of(bound, "expression"))
    except Problem as problem:
        raise Problem(str(problem), problem.location or bound.at("expression")) from None
    if force.type != VEC3:
        message = f"it must give a vec3, but gives {force.type}. Multiply it by a direction."
        raise Problem(message, bound.at("expression"))
    return force
