"""The rows of a debug build's `ABOUT`: what the runtime needs to know in order to say why.

A game has no graph files, so its authors' own words travel in the module.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple


class Part(NamedTuple):
    """One test of a guard, between its `and`, `or` and `not`."""

    text: str  # as its author wrote it
    names: Sequence[str]  # of the values that it reads
    test: Callable[[Mapping[str, Any]], object] | None = None  # none if it is just a name
    behind: Sequence[str] = ()  # what the nodes that gave those values read


# A part, or else "and", "or" or "not" followed by its operands.
Logic = Part | Sequence[Any]


class Guard(NamedTuple):
    """A transition's `if`, or a node's condition."""

    text: str
    names: Sequence[str]  # of the values that its `tried` call passes
    logic: Logic


class Transition(NamedTuple):
    """One of a state's `transitions`."""

    node: str
    number: int  # its index
    to: Sequence[str] = ()
    on: Sequence[str] = ()
    timer: str = ""  # of its `after`
    poll: str = ""  # the timer of its `poll`
    guard: Guard | None = None
    weighted: bool = False
    never: str = ""  # why it has no code


class Condition(NamedTuple):
    """A branch, or a behaviour tree's condition or guard."""

    node: str
    guard: Guard


class Trigger(NamedTuple):
    """A trigger, and the events that it is known to wait for."""

    node: str
    on: Sequence[str] = ()


class Branch(NamedTuple):
    """A node of a behaviour tree that has children."""

    node: str
    kind: str
    children: Sequence[str]


class FuzzyRule(NamedTuple):
    """`terms` are those whose degrees its `judged` call passes."""

    node: str
    text: str
    terms: Sequence[str]


Row = Transition | Condition | Trigger | Branch | FuzzyRule
# By node, and then the index of a transition, None for its condition, or "" for anything else.
About = Mapping[tuple[str, int | str | None], Row]


def about(*rows: Row) -> About:
    """A class's `ABOUT`."""
    return {(row.node, _place(row)): row for row in rows}


def _place(row: Row) -> int | str | None:
    if isinstance(row, Transition):
        return row.number
    return None if isinstance(row, Condition) else ""


def weigh(logic: Logic, seen: Mapping[str, Any]) -> tuple[bool, list[tuple[Part, bool]]]:
    """Whether it holds, and the parts that settle that. It skips what `and` and `or` skip."""
    if isinstance(logic, Part):
        holds = bool(logic.test(seen) if logic.test else seen[logic.names[0]])
        return holds, [(logic, holds)]
    word, *operands = logic
    if word == "not":
        holds, parts = weigh(operands[0], seen)
        return not holds, parts
    gathered: list[tuple[Part, bool]] = []
    for operand in operands:
        holds, parts = weigh(operand, seen)
        if holds == (word == "or"):
            return holds, parts
        gathered += parts
    return word == "and", gathered
