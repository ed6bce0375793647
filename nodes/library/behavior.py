"""The branches of a behaviour tree, whose leaves are actions. The compiler writes them out."""

from typing import Annotated, Literal

from .. import Range, Setting, action
from ..ports import Seconds
from .structure import _only_in_graphs

Outcome = Literal["success", "failure"]
Limit = Annotated[int, Range(0), "0 is for ever."]
Reactive = Annotated[
    bool, Setting, "Try the earlier children again on each tick, and abort the running one."
]


@action("behavior.sequence")
def sequence(reactive: Reactive = False) -> Outcome:
    """Runs its children in order, and fails as soon as one fails."""
    _only_in_graphs()


@action("behavior.selector")
def selector(reactive: Reactive = False) -> Outcome:
    """Tries its children in order, and succeeds as soon as one succeeds."""
    _only_in_graphs()


@action("behavior.random")
def random_selector(
    weights: Annotated[
        list[float] | None, "One for each child. A child with 0 is not tried. By default, equal."
    ] = None,
) -> Outcome:
    """Tries its children in a seeded random order, and succeeds as soon as one succeeds."""
    _only_in_graphs()


@action("behavior.parallel")
def parallel(
    needs: Annotated[
        Literal["all", "any", "count"], Setting, "How many children must succeed."
    ] = "all",
    count: Annotated[int, Setting, Range(1), "The number, when it `needs` a `count`."] = 1,
) -> Outcome:
    """Runs all its children until enough have succeeded, or too few can, and aborts the rest."""
    _only_in_graphs()


@action("behavior.condition")
def condition(condition: bool) -> Outcome:
    """A leaf that succeeds if a condition holds."""
    _only_in_graphs()


@action("behavior.guard")
def guard(condition: bool) -> Outcome:
    """Runs its child while a condition holds. Once that fails, it aborts the child and fails."""
    _only_in_graphs()


@action("behavior.invert")
def invert() -> Outcome:
    """Succeeds if its child fails, and fails if it succeeds."""
    _only_in_graphs()


@action("behavior.succeed")
def succeed() -> Outcome:
    """Succeeds however its child ends, or at once if it has none."""
    _only_in_graphs()


@action("behavior.fail")
def fail() -> Outcome:
    """Fails however its child ends, or at once if it has none."""
    _only_in_graphs()


@action("behavior.repeat")
def repeat(times: Limit = 0) -> Outcome:
    """Runs its child until it has succeeded a number of times, and fails as soon as it fails."""
    _only_in_graphs()


@action("behavior.retry")
def retry(attempts: Limit = 3) -> Outcome:
    """Runs its child until it succeeds, and fails when all its attempts have failed."""
    _only_in_graphs()


@action("behavior.until")
def until(outcome: Annotated[Outcome, Setting] = "failure") -> Outcome:
    """Runs its child again and again until it ends in a given way, and then succeeds."""
    _only_in_graphs()


@action("behavior.timeout")
def timeout(seconds: Seconds = 1.0) -> Outcome:
    """Aborts its child and fails, if the child is still running after a time."""
    _only_in_graphs()


@action("behavior.cooldown")
def cooldown(seconds: Seconds = 1.0) -> Outcome:
    """For a time after its child has succeeded, it fails without running the child."""
    _only_in_graphs()


@action("behavior.once")
def once(
    afterwards: Annotated[Outcome, Setting, "How it ends from then on."] = "failure",
) -> Outcome:
    """Never runs its child again, once that has succeeded."""
    _only_in_graphs()
