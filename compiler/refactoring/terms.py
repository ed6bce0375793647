"""The names in an expression: of values, of states in `In(…)`, and of events in `hurt.damage`."""

import ast
import keyword
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from ...nodes.library import structure
from ..dataflow.events import Events


class Term(NamedTuple):
    """One name, and the part of the syntax tree that spells it."""

    role: Literal["value", "state", "event"]
    name: str
    tree: ast.expr


def terms_in(expression: str, events: Events | None) -> list[Term]:
    """The names, in order. A graph that doesn't run in time has no `events`, and only values."""
    try:
        pending: list[ast.AST] = [structure.parse_expression(expression)]
    except ValueError:
        return []
    found = []
    while pending:
        tree = pending.pop()
        if events is not None and (term := _state(tree) or _event(tree, events)):
            found.append(term)
        elif isinstance(tree, ast.Name):
            found.append(Term("value", tree.id, tree))
        else:
            pending += _operands(tree)
    return sorted(found, key=lambda term: (term.tree.lineno, term.tree.col_offset))


def live_term(expression: str, events: Events | None) -> Term | None:
    """The first state or event that an expression reads."""
    return next((term for term in terms_in(expression, events) if term.role != "value"), None)


def _operands(tree: ast.AST) -> Iterator[ast.AST]:
    function = tree.func if isinstance(tree, ast.Call) else None
    return (each for each in ast.iter_child_nodes(tree) if each is not function)


def _state(tree: ast.AST) -> Term | None:
    match tree:
        case ast.Call(ast.Name("In"), [ast.Constant(str() as name) as argument]):
            return Term("state", name, argument)
        case ast.Call(ast.Name("In"), [argument]) if name := _dotted(argument):
            return Term("state", name, argument)
    return None


def _event(tree: ast.AST, events: Events) -> Term | None:
    """In `noise.position.x` the event is `noise`, if `position` is one of its fields."""
    parts = []
    while isinstance(tree, ast.Attribute):
        parts.append(tree)
        tree = tree.value
    for part in reversed(parts):
        if (event := _dotted(part.value)) and part.attr in events.fields_of(event):
            return Term("event", event, part.value)
    return None


def _dotted(tree: ast.expr) -> str | None:
    words = []
    while isinstance(tree, ast.Attribute):
        words.append(tree.attr)
        tree = tree.value
    return ".".join([tree.id, *reversed(words)]) if isinstance(tree, ast.Name) else None


def can_stand_in_expressions(name: str) -> bool:
    """Whether an expression can read a value by this name."""
    return name.isidentifier() and not keyword.iskeyword(name) and name not in structure.CONSTANTS


def respelled(
    expression: str, events: Events | None, new_name: Callable[[Term], str | None]
) -> str:
    """An expression in which some terms have new names, and all else is as it was typed."""
    text = f"({expression}".encode()  # as it was parsed; the tree's columns count bytes
    starts = [0]
    for line in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    for term in reversed(terms_in(expression, events)):
        if (name := new_name(term)) is not None:
            tree = term.tree
            start = starts[tree.lineno - 1] + tree.col_offset
            end = starts[(tree.end_lineno or 0) - 1] + (tree.end_col_offset or 0)
            if term.role == "state":
                name = _state_argument(name, text[start:end].decode())
            text = text[:start] + name.encode() + text[end:]
    return text.decode()[1:]


def _state_argument(name: str, written: str) -> str:
    """Bare if it was and can be, and otherwise in the author's own kind of quotes."""
    if written[-1] not in "'\"" and can_stand_in_expressions(name):
        return name
    is_plain = repr(name)[1:-1] == name and '"' not in name
    return f'"{name}"' if written[-1] == '"' and is_plain else repr(name)
