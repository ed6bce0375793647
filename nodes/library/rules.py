"""The two types of a `rules` graph. Its compiler writes them out as `if` statements."""

from typing import Annotated, TypeVar

from .. import Setting, node
from .structure import _only_in_graphs

T = TypeVar("T")


class Rule:
    """What a wire from a rule to a fact carries."""


@node("rules.rule")
def rule(
    when: Annotated[list[bool] | None, "All of these must hold."] = None,
    unless: Annotated[list[bool] | None, "None of these may hold."] = None,
    gives: Annotated[T, "The value that it concludes."] = True,
    priority: Annotated[int, Setting, "Among a fact's rules, the highest wins."] = 0,
) -> Rule:
    """If its conditions hold, it concludes the facts that it is wired to."""
    _only_in_graphs()


@node("rules.fact")
def fact(
    rules: Annotated[list[Rule] | None, "Of equal priorities, the first wins."] = None,
    default: Annotated[T | None, "Its value if no rule applies, or else false or zero."] = None,
) -> T:
    """A conclusion. It has the value of the best rule that applies."""
    _only_in_graphs()
