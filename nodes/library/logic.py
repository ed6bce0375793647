"""Comparisons, truth, choosing between values, and switches that remember."""

from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from .. import Range, Setting, node

T = TypeVar("T")
Ordered = TypeVar("Ordered", int, float, str)

_ALL_IN_GLSL = """
    for (int i = 0; i < conditions.length(); i++) if (!conditions[i]) return false;
    return true;
"""
_ANY_IN_GLSL = """
    for (int i = 0; i < conditions.length(); i++) if (conditions[i]) return true;
    return false;
"""


class Edges(NamedTuple):
    rose: bool
    fell: bool


@node("logic.compare", inline=True)
def compare(
    a: Ordered = 0,
    b: Ordered = 0,
    test: Annotated[Literal["<", "<=", "==", "!=", ">=", ">"], Setting] = "<",
) -> bool:
    """Compares two numbers, or two texts: less (<, <=), greater (>, >=), equal (==) or not (!=)."""
    return (
        a < b if test == "<"
        else a <= b if test == "<="
        else a == b if test == "=="
        else a != b if test == "!="
        else a >= b if test == ">="
        else a > b
    )  # fmt: skip


@node("logic.equal", inline=True)
def equal(a: T = 0, b: T = 0) -> bool:
    """Whether two values of any type are exactly the same."""
    return a == b


@node("logic.near", inline=True)
def near(a: float = 0.0, b: float = 0.0, tolerance: Annotated[float, Range(0)] = 0.001) -> bool:
    """Whether two numbers differ by no more than the tolerance."""
    return abs(a - b) <= tolerance


@node("logic.in_range", inline=True)
def in_range(value: float = 0.0, low: float = 0.0, high: float = 1.0) -> bool:
    """Whether a number lies between two bounds, or on one."""
    return low <= value <= high


@node("logic.and", inline=True)
def and_(a: bool = True, b: bool = True) -> bool:
    """Whether both are true."""
    return a and b


@node("logic.or", inline=True)
def or_(a: bool = False, b: bool = False) -> bool:
    """Whether at least one is true."""
    return a or b


@node("logic.xor", inline=True)
def xor(a: bool = False, b: bool = False) -> bool:
    """Whether exactly one is true."""
    return a != b


@node("logic.not", inline=True)
def not_(value: bool = False) -> bool:
    """The opposite."""
    return not value


@node("logic.all", glsl=_ALL_IN_GLSL)
def all_(conditions: list[bool]) -> bool:
    """Whether every one of many conditions is true."""
    return all(conditions)


@node("logic.any", glsl=_ANY_IN_GLSL)
def any_(conditions: list[bool]) -> bool:
    """Whether at least one of many conditions is true."""
    return any(conditions)


@node("logic.select", inline=True)
def select(condition: bool = False, if_true: T = 1, if_false: T = 0) -> T:
    """One of two values, by a condition."""
    return if_true if condition else if_false


@node("logic.pick", inline=True)
def pick(options: list[T], index: int = 0) -> T:
    """One of several values, counted from 0. An index past either end gives that end."""
    return options[min(max(index, 0), len(options) - 1)]


@node("logic.is_set", inline=True)
def is_set(value: T | None = None) -> bool:  # pyright: ignore[reportInvalidTypeVarUse]
    """Whether there is a value, and not nothing."""
    return value is not None


@node("logic.or_else")
def or_else(value: T | None = None, fallback: T = 0) -> T:
    """The value if there is one, and the fallback if not."""
    return fallback if value is None else value


@node("logic.edge")
class Edge:
    """True for one step when a condition turns on, and when it turns off. It starts off."""

    was: bool = False

    def __call__(self, condition: bool = False) -> Edges:
        was, self.was = self.was, condition
        return Edges(rose=condition and not was, fell=was and not condition)


@node("logic.changed")
class Changed(Generic[T]):
    """True for one step when a value differs from the one before it."""

    started: bool = False
    last: T | None = None

    def __call__(self, value: T = 0) -> bool:
        changed = self.started and value != self.last
        self.started, self.last = True, value
        return changed


@node("logic.toggle")
class Toggle:
    """Flips between off and on each time that the trigger turns on."""

    on: bool = False
    held: bool = False

    def __call__(self, trigger: bool = False) -> bool:
        if trigger and not self.held:
            self.on = not self.on
        self.held = trigger
        return self.on


@node("logic.latch")
class Latch:
    """Stays on from a trigger until a reset. The reset wins if both are true."""

    on: bool = False

    def __call__(self, trigger: bool = False, reset: bool = False) -> bool:
        self.on = (self.on or trigger) and not reset
        return self.on


@node("logic.hysteresis")
class Hysteresis:
    """Turns on at high and off at low, so that a value near one threshold can't flicker."""

    on: bool = False

    def __call__(self, value: float = 0.0, low: float = 0.4, high: float = 0.6) -> bool:
        self.on = value >= high or (self.on and value > low)
        return self.on


@node("logic.hold")
class Hold(Generic[T]):
    """Keeps the value from the last time that `sample` was true, or else the first value."""

    kept: T | None = None

    def __call__(self, value: T = 0, sample: bool = False) -> T:
        kept = value if sample or self.kept is None else self.kept
        self.kept = kept
        return kept
