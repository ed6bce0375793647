"""What expressions gain in a graph: f-strings, and in time `In(state)` and events' payloads."""

import ast
import contextlib
from collections.abc import Callable, Mapping

from ...graphs.diagnostics import listing, suggestion
from ...nodes.port_types import ANY, BOOL
from ..expressions.f_strings import joined
from ..expressions.form import Expr, Op, Read
from ..expressions.parser import Parser
from ..report import Problem
from .events import Events


class GraphParser(Parser):
    """`states` gives the state for each name or id. With no `events` there are none."""

    def __init__(
        self, lookup: Callable[[str], Expr], events: Events | None, states: Mapping[str, str] | None
    ) -> None:
        super().__init__(lookup)
        self._events, self._states = events, states or {}

    def named(self, tree: ast.Name | ast.Attribute) -> Expr:
        """`hurt.damage` is a field of the last `hurt` that was heard."""
        event = _dotted(tree.value) if isinstance(tree, ast.Attribute) else None
        if self._events is None or event is None or not isinstance(tree, ast.Attribute):
            return super().named(tree)
        fields = self._events.fields_of(event)
        if tree.attr in fields and not self._is_field(tree.value):
            return Op(fields[tree.attr].port.type, "field", (Read(ANY, "event", event),), tree.attr)
        if event in self._events:
            with contextlib.suppress(Problem):
                return super().named(tree)  # a variable of the same name
            otherwise = f"It has {listing(fields)}." if fields else "Declare it in `[events]`."
            advice = suggestion(tree.attr, fields, otherwise)
            raise Problem(f"the event {event!r} has no field {tree.attr!r}.{advice}")
        return super().named(tree)

    def _read(self, tree: ast.expr) -> Expr:
        return joined(tree, self.read) if isinstance(tree, ast.JoinedStr) else super()._read(tree)

    def _is_field(self, tree: ast.expr) -> bool:
        """Tells `noise.position.x` from a field `x` of an event `noise.position`."""
        if self._events is None or not isinstance(tree, ast.Attribute):
            return False
        return tree.attr in self._events.fields_of(_dotted(tree.value) or "")

    def called(self, function: ast.expr, arguments: list[ast.expr]) -> Expr:
        """`In("chase")`, or `In(chase)`, is whether a state is active."""
        if self._events is None or _dotted(function) != "In":
            return super().called(function, arguments)
        match arguments:
            case [ast.Constant(value=str() as name)]:
                pass
            case [tree] if name := _dotted(tree):
                pass
            case _:
                raise Problem('`In` takes the name of one state, as in In("chase").')
        if name not in self._states:
            otherwise = f"The states are {listing(self._states)}." if self._states else ""
            advice = suggestion(name, self._states, otherwise)
            raise Problem(f"there is no state {name[:80]!r}.{advice}")
        return Read(BOOL, "state", self._states[name])


def _dotted(tree: ast.expr) -> str | None:
    parts = []
    while isinstance(tree, ast.Attribute):
        parts.append(tree.attr)
        tree = tree.value
    return ".".join([tree.id, *reversed(parts)]) if isinstance(tree, ast.Name) else None
