"""The types that are part of the graph language itself. The compiler writes them out in place."""

import ast
import math
import warnings
from typing import Annotated, Any, Literal, NoReturn, TypeVar

from .. import Ports, Refers, Setting, action, node

T = TypeVar("T")

MAX_EXPRESSION_LENGTH = 4_000
CONSTANTS = {"pi": math.pi, "tau": math.tau, "inf": math.inf, "true": True, "false": False}

_HABITS = {
    "&&": "Write `and`.",
    "||": "Write `or`.",
    "?": "Write `a if condition else b`.",
    "!": "Write `not`.",
    "=": "To compare, write `==`.",
}


def parse_expression(text: str) -> ast.expr:
    """The syntax tree of an expression, which may span lines. Raises `ValueError`."""
    if not text.strip():
        raise ValueError("the expression is empty. Type one, such as `a * 2`.")
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise ValueError(f"the expression is over {MAX_EXPRESSION_LENGTH:,} characters. Split it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        bare = text.replace("!=", "").replace("==", "").replace("<=", "").replace(">=", "")
        advice = next((each for sign, each in _HABITS.items() if sign in bare), "")
        cause = (
            error.msg.partition(". ")[0]
            if isinstance(error, SyntaxError)
            else "it nests too deeply"
        )
        if text.count("(") != text.count(")"):
            cause = "its brackets don't match"
        raise ValueError(f"{text[:60]!r} is not an expression: {cause}. {advice}".strip()) from None


def names_in(expression: str) -> list[ast.Name]:
    """The values that an expression reads, in order. Their first line has a bracket in front."""
    parts = list(ast.walk(parse_expression(expression)))
    functions = {id(part.func) for part in parts if isinstance(part, ast.Call)}
    names = [part for part in parts if isinstance(part, ast.Name) and id(part) not in functions]
    names.sort(key=lambda name: (name.lineno, name.col_offset))
    return names


def _ports_of(expression: str) -> Ports:
    return Ports(inputs={name.id: Any for name in names_in(expression) if name.id not in CONSTANTS})


def _only_in_graphs() -> NoReturn:
    raise TypeError("this type has a meaning only in a graph, and can't be called")


@node("math.expression", ports=_ports_of)
def expression(expression: Annotated[str, Setting] = "0.0", **values: Any) -> Any:
    """A typed formula, such as `1 / (1 + d * d)`. Each name in it becomes a port.

    A name with nothing on its port reads the graph's input or variable of that name.
    """
    _only_in_graphs()


@node("time.previous")
def previous(value: T, initial: Annotated[T | None, "What it gives the first time."] = None) -> T:
    """The value from the step before. It is the one way to close a loop of data wires."""
    _only_in_graphs()


StateId = Annotated[str, Setting, "What `states` and `In()` call it, if not by its name."]


@action("chart.state")
def state(id: StateId = "") -> Literal["entry", "tick", "exit", "transitions", "initial"]:
    """A state. Of its children one is active at a time: at first `initial`, or else the first."""
    _only_in_graphs()


@action("chart.parallel")
def parallel(id: StateId = "") -> Literal["entry", "tick", "exit", "transitions"]:
    """A state whose children, its regions, are all active at once."""
    _only_in_graphs()


@action("chart.final")
def final(id: StateId = "") -> Literal["entry", "exit"]:
    """The end of the state round it, which raises `done.state.NAME`, or else of the whole chart."""
    _only_in_graphs()


@action("chart.history")
def history(
    deep: Annotated[bool, Setting, "Remember the states inside the child as well."] = False,
    id: StateId = "",
) -> Literal["default"]:
    """Stands for the child that was active when its parent was last left, or else `default`."""
    _only_in_graphs()


def kind_of_state(definition: object) -> str | None:
    """`state`, `parallel`, `final` or `history`, if a node type's definition is one of these."""
    return next((f.__name__ for f in (state, parallel, final, history) if f is definition), None)


@action("event.raise")
def raise_event(event: Annotated[str, Refers("event")], **payload: Any) -> None:
    """Raises an event inside this graph, ahead of all that were sent to it."""
    _only_in_graphs()


@action("flow.halt")
def halt() -> None:
    """Ends this run of an activity, or a whole statechart, and cancels what it was doing."""
    _only_in_graphs()


@action("flow.race")
def race() -> Literal["branches"]:
    """Starts several actions that take time. The first to end cancels the rest, and goes on."""
    _only_in_graphs()


@action("variable.set")
def set_variable(variable: Annotated[str, Setting, Refers("variable")], value: Any) -> None:
    """Gives one of the graph's variables a new value."""
    _only_in_graphs()


@action("flow.branch", failures=["else"])
def branch(condition: bool) -> Literal["then", "else"]:
    """Goes one of two ways."""
    return "then" if condition else "else"
