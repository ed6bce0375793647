"""Looks for values that tell guards apart, by trying those round the numbers in them."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...nodes.port_types import BOOL, FLOAT, INT, STR, PortType
from ..expressions.folding import build
from ..expressions.form import Const, Expr, Op, Read, reads
from ..report import Problem

_MAX_TRIES = 200


def can_hold_without(guard: Expr, others: Sequence[Expr]) -> bool:
    """Whether values were found for which one guard holds and all the others fail."""
    guards = [guard, *others]
    unknowns = list(dict.fromkeys(read for each in guards for read in reads(each)))
    # Anything else may depend on another unknown. The one guard's own are simply supposed.
    if any(r.scope not in ("input", "variable") for each in others for r in reads(each)):
        return False
    constants = [value for each in guards for value in _constants(each)]
    options = [_options(read, constants) for read in unknowns]
    for values in itertools.islice(itertools.product(*options), _MAX_TRIES):
        given = dict(zip(unknowns, values, strict=True))
        try:
            answers = [_folded(each, given) for each in guards]
        except Problem:
            continue
        known = [bool(each.value) for each in answers if isinstance(each, Const)]
        if known == [True] + [False] * len(others):
            return True
    return False


def _constants(expr: Expr) -> Iterator[object]:
    if isinstance(expr, Const):
        yield expr.value
    elif isinstance(expr, Op):
        for operand in expr.operands:
            yield from _constants(operand)


def _options(read: Read, constants: list[object]) -> list[Const]:
    numbers = [each for each in constants if isinstance(each, int | float) and abs(each) < 1e15]
    near = sorted({0, *(each + step for each in numbers for step in (-1, 0, 1))})
    values: dict[PortType, Iterable[object]] = {
        BOOL: [False, True],
        INT: map(int, near),
        FLOAT: map(float, near),
        STR: ["", *(each for each in constants if isinstance(each, str))],
    }
    return [Const(read.type, value) for value in values.get(read.type, ())]


def _folded(expr: Expr, given: Mapping[Read, Const]) -> Expr:
    if isinstance(expr, Op):
        operands = (_folded(each, given) for each in expr.operands)
        return build(expr.type, expr.op, *operands, detail=expr.detail)
    return given[expr] if isinstance(expr, Read) else expr
