"""The typed form. It knows nothing of the language that it will be printed in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ...nodes.port_types import PortType

# What one assignment computes: a node, or one output of an inline node that has several.
Key = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class Const:
    """A value known at compile time. `key` is the node that was folded to give it."""

    type: PortType
    value: Any
    key: Key | None = None


@dataclass(frozen=True, slots=True)
class Read:
    """An input, a variable, a node's result or memory, an event's payload, or `In(state)`."""

    type: PortType
    scope: Literal["input", "variable", "node", "memory", "event", "state"]
    name: str
    port: str | None = None


@dataclass(frozen=True, slots=True)
class Op:
    """An operation without effects.

    `op` is an arithmetic sign, `neg`, `not`, `and`, `or`, `if` (value, condition, otherwise),
    `index`, `list`, `splat` or `floats`, or one of these, with its `detail`: `compare` (the signs),
    `field` (its name), `call` (the function), `make` (the fields' names).
    """

    type: PortType
    op: str
    operands: tuple["Expr", ...]
    detail: Any = None


@dataclass(frozen=True, slots=True)
class Invoke:
    """A call of a node that isn't inline, with a value for each of these ports."""

    type: PortType
    node: str
    ports: tuple[str, ...]
    operands: tuple["Expr", ...]


Expr = Const | Read | Op | Invoke


def reads(expr: Expr) -> Iterator[Read]:
    """Everything that an expression reads."""
    pending = [expr]
    while pending:
        part = pending.pop()
        if isinstance(part, Read):
            yield part
        elif not isinstance(part, Const):
            pending += part.operands


def is_longer(expr: Expr, limit: int) -> bool:
    """Whether it has more than so many terms, written out. Shared parts can make it vast."""
    terms = [expr]
    for term in terms:
        terms += getattr(term, "operands", ())
        if len(terms) > limit:
            return True
    return False
