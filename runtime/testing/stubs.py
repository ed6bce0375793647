"""A test's side of a stub: what it answers, and the calls that it has had."""

import inspect
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from .comparing import fields_of
from .history import shown
from .names import require

if TYPE_CHECKING:
    from .session import Session

__tracebackhide__ = True


class Call(NamedTuple):
    """One call of a stubbed node, or one start of a stubbed action."""

    tick: int
    graph: str  # `object/node`
    node: str
    arguments: Mapping[str, Any]  # by port

    def __str__(self) -> str:
        arguments = ", ".join(f"{port}={shown(value)}" for port, value in self.arguments.items())
        return f"tick {self.tick}: {self.graph or 'the graph'} called {self.node}({arguments})"


class Stub:
    """Stands in for some nodes. `answer`, `after` and `outputs` may be changed as the test goes.

    Attributes:
        answer: A data node's value, a dict of several, or an action's exit. Or a function that
            gives that, from whichever of the node's ports it names.
        after: The seconds that an action takes, if it takes time. With `math.inf` it never ends.
        outputs: What wires read from an action once it has started.
        calls: Every call so far.
        cancelled: The ticks at which a stubbed action was stopped before its end.
    """

    __slots__ = (
        *("_graph", "_idle", "_node", "_ports", "_session"),
        *("after", "answer", "calls", "cancelled", "outputs"),
    )

    def __init__(
        self, node: str, answer: Any, after: float, outputs: Mapping[str, Any], graph: str | None
    ) -> None:
        self.answer, self.after, self.outputs = answer, after, outputs
        self.calls: list[Call] = []
        self.cancelled: list[int] = []
        self._node, self._graph = node, graph
        self._session: Session | None = None  # the last that was loaded with it
        self._idle = False  # it only switches its nodes off
        self._ports: set[str] = set()

    def __repr__(self) -> str:
        return f"the stub of {self._node!r}"

    def _answer_to(self, call: Call) -> Any:
        self.calls.append(call)
        if not callable(self.answer) or isinstance(self.answer, type):
            return self.answer
        parameters = inspect.signature(self.answer).parameters.values()
        if any(each.kind is each.VAR_KEYWORD for each in parameters):
            return self.answer(**call.arguments)
        wanted = [e.name for e in parameters if e.default is e.empty or e.name in call.arguments]
        for port in wanted:
            require(f"the stubbed node {call.node!r}", "port", port, call.arguments)
        return self.answer(**{port: call.arguments[port] for port in wanted})

    def _seconds(self) -> float | None:
        if not self.after >= 0:
            raise ValueError(f"{self} can't end after {self.after} seconds")
        return None if self.after == math.inf else self.after


def by_output(node: str, given: Any, outputs: Mapping[str, Any]) -> Mapping[str, Any]:
    """An answer for several outputs, which is a dict or a record of some of them."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) and not fields_of(given):
        example = ", ".join(f"{name!r}: …" for name in outputs)
        raise TypeError(f"the stub of {node!r} must answer with a dict, as in {{{example}}}")
    for name in (fields := fields_of(given)):
        require(f"the stubbed node {node!r}", "output", name, outputs)
    return fields
