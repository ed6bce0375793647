"""Reading and changing the variables of another object: those whose scope is `agent`."""

from typing import Annotated, Any, Literal, TypeVar

from ...runtime.blackboard import Blackboard
from ...runtime.errors import SnapshotError
from ...runtime.protocols import Blackboards
from .. import Context, Number, Refers, action, node
from ..reaching import Path, locate, world_with

T = TypeVar("T")
Name = Annotated[
    str,
    Refers("agent_variable"),
    'A variable that one of the object\'s graphs has, with `scope = "agent"`.',
]


def _board(context: Context, path: str, variable: str) -> Blackboard | None:
    if (thing := locate(context, path)) is None:
        return None
    is_own = thing is context.object
    board = (
        context._agent.variables if is_own else world_with(context, Blackboards).variables(thing)
    )
    if variable not in board.values:
        others = ", ".join(map(repr, sorted(board.values))) or "none"
        owner = "this object" if path == "." else repr(path)
        raise LookupError(f"{owner} has no agent variable {variable!r}. It has {others}")
    return board


def _write(board: Blackboard, variable: str, value: Any) -> None:
    """Stores a copy, of the type that was declared. The compiler couldn't know the other graph."""
    from ...runtime.plain_data import from_plain, to_plain

    annotation, source = board._declared[variable]
    if annotation is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        board.values[variable] = from_plain(to_plain(value, ""), annotation, "")
    except SnapshotError:
        raise TypeError(f"{variable!r}, as {source} declares it, can't hold {value!r}") from None


@node("object.variable")
def variable_of(
    context: Context,
    variable: Name,
    object: Path = ".",
    otherwise: Annotated[T, "What it gives if there is no object. This also sets the type."] = 0.0,
) -> T:
    """The value of an object's variable."""
    board = _board(context, object, variable)
    value: Any = board and board.values[variable]
    if value is None:
        return otherwise
    if type(value) is int and type(otherwise) is float:
        value = float(value)
    if type(value) is not type(otherwise):
        raise TypeError(f"{variable!r} holds {value!r}. Give `otherwise` a value of that type")
    return value


@action("object.set_variable", failures=["lost"])
def set_variable_of(
    context: Context, variable: Name, value: Any, object: Path = "."
) -> Literal["then", "lost"]:
    """Gives an object's variable a new value."""
    if (board := _board(context, object, variable)) is None:
        return "lost"
    _write(board, variable, value)
    return "then"


@action("object.add_to_variable", failures=["lost"])
def add_to_variable(
    context: Context, variable: Name, amount: Number = 1, object: Path = "."
) -> Literal["then", "lost"]:
    """Adds to an object's variable. A negative amount takes away."""
    if (board := _board(context, object, variable)) is None:
        return "lost"
    _write(board, variable, board.values[variable] + amount)
    return "then"
