"""What a stubbed build calls in place of a node.

Each answer is plain data that a recording keeps, so a replay needs none of the test's code.
"""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .. import tape
from ..context import Context
from ..graph import Graph
from ..maths import copied
from ..plain_data import from_plain, to_plain
from .names import require
from .stubs import Call, Stub, by_output
from .values import typed

__tracebackhide__ = True

Outputs = Mapping[str, tuple[Any, Any]]  # the type of each, and its value if the test gives none

# Those of the running test, by the graph's path and the node's name.
in_force: dict[tuple[str, str], Stub] = {}


def _ask(context: Context, source: str, node: str, reply: Callable[[Stub], Any]) -> Any:
    # A game that goes on from a test's trace has no stubs, and gets the default answers.
    stub = in_force.get((source, node)) or Stub(node, None, 0.0, {}, None)
    return tape.ask(context, f"stub {source}: {node}", lambda: reply(stub))


def _call(context: Context, node: str, arguments: Mapping[str, Any]) -> Call:
    tick = context.tick + context._clock._behind  # the game's, which no pause stops
    return Call(tick, context._agent.name, node, {k: copied(v) for k, v in arguments.items()})


def _plain(node: str, outputs: Outputs, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every output, checked against its type."""
    what = f"the stub of {node!r}"
    found = {n: typed(given.get(n, first), kind, what) for n, (kind, first) in outputs.items()}
    return to_plain(found, what)


def _typed(outputs: Outputs, plain: Mapping[str, Any]) -> dict[str, Any]:
    return {name: from_plain(plain[name], each[0], "a stub") for name, each in outputs.items()}


@dataclass(frozen=True)
class StubbedNode:
    """A data node, a called subgraph or a probe."""

    source: str
    node: str
    ports: Sequence[str]
    outputs: Outputs
    record: Any = None  # the class of a probe's reading
    is_stream: bool = False  # it gives a list of those

    def of(self, graph: Graph) -> Callable[..., Any]:
        """The function that one instance of the graph calls."""
        return functools.partial(self._run, graph.context)

    def _run(self, context: Context, *values: Any) -> Any:
        def reply(stub: Stub) -> list[dict[str, Any]]:
            if stub.after or stub.outputs:
                raise TypeError(f"{self.node!r} is no action, so it has no `after` or `outputs`")
            arguments = dict(zip(self.ports, values, strict=True))
            answer = stub._answer_to(_call(context, self.node, arguments))
            is_several = self.is_stream and (answer is None or isinstance(answer, list))
            return [self._checked(each) for each in ((answer or []) if is_several else [answer])]

        rows = [_typed(self.outputs, row) for row in _ask(context, self.source, self.node, reply)]
        if self.record:
            readings = [self.record(**row) for row in rows]
            return readings if self.is_stream else readings[0]
        return rows[0] if len(self.outputs) != 1 else next(iter(rows[0].values()))

    def _checked(self, answer: Any) -> dict[str, Any]:
        names = list(self.outputs)
        is_bare = len(names) == 1 and not (isinstance(answer, Mapping) and list(answer) == names)
        if is_bare and answer is not None and type(answer) is not self.record:
            return _plain(self.node, self.outputs, {names[0]: answer})
        if "value" in names and isinstance(answer, str | int | float):  # as a network's class is
            answer = {"value": answer}
        return _plain(self.node, self.outputs, by_output(self.node, answer, self.outputs))


@dataclass
class _StubbedAction:
    SOURCE: ClassVar[str]
    NODE: ClassVar[str]
    EXITS: ClassVar[Sequence[str]]  # the default first
    TAKES_TIME: ClassVar[bool]
    MAY_END_AT_ONCE: ClassVar[bool]
    DEFAULTS: ClassVar[Mapping[str, Any]]
    OUTPUTS: ClassVar[Outputs]

    stub_exit: str | None = None
    stub_due: int | None = None

    def start(self, context: Context, /, **arguments: Any) -> str | None:
        def reply(stub: Stub) -> list[Any]:
            if stub.after and not self.TAKES_TIME:
                raise TypeError(f"{self.NODE!r} takes no time, so its stub has no `after`")
            answer = stub._answer_to(_call(context, self.NODE, {**self.DEFAULTS, **arguments}))
            given = by_output(self.NODE, stub.outputs, self.OUTPUTS)
            return [self._exit(answer), stub._seconds(), _plain(self.NODE, self.OUTPUTS, given)]

        self.stub_exit, seconds, outputs = _ask(context, self.SOURCE, self.NODE, reply)
        vars(self).update(_typed(self.OUTPUTS, outputs))
        if not self.TAKES_TIME or (self.MAY_END_AT_ONCE and seconds == 0):
            return self.stub_exit
        self.stub_due = None if seconds is None else context.tick + context.ticks(seconds)
        context.sleep(until=self.stub_due)
        return None

    def tick(self, context: Context, /, **_: Any) -> str | None:
        if self.stub_due is None or context.tick < self.stub_due:
            context.sleep(until=self.stub_due)
            return None
        self.stub_due = None  # a trigger goes on running, and fires only once
        return self.stub_exit

    def cancel(self, context: Context, /, **_: Any) -> None:
        self.stub_due = None
        _ask(context, self.SOURCE, self.NODE, lambda stub: stub.cancelled.append(context.tick))

    def _enter(self, context: Context, /, *, entry: str) -> None:
        call = _call(context, f"{self.NODE}.{entry}", {})
        _ask(context, self.SOURCE, self.NODE, lambda stub: stub.calls.append(call))

    def _exit(self, answer: Any) -> str | None:
        if answer is None:
            return next(iter(self.EXITS), None)
        if isinstance(answer, bool) and len(self.EXITS) == 2:  # as of a branch or a condition
            return self.EXITS[not answer]
        require(f"the stubbed action {self.NODE!r}", "exit", str(answer), self.EXITS)
        return str(answer)


def stubbed_action(
    source: str,
    node: str,
    *,
    exits: Sequence[str],
    defaults: Mapping[str, Any],
    outputs: Outputs,
    takes_time: bool = False,
    may_end_at_once: bool = False,
    entries: Sequence[str] = (),
) -> type:
    """The class of an action's stand-in. Its outputs are fields, so snapshots hold them."""
    fields = [
        (name, kind, dataclasses.field(default_factory=functools.partial(copied, first)))
        for name, (kind, first) in outputs.items()
    ]
    members = {name: functools.partialmethod(_StubbedAction._enter, entry=name) for name in entries}
    constants = {"SOURCE": source, "NODE": node, "EXITS": exits, "TAKES_TIME": takes_time}
    constants |= {"MAY_END_AT_ONCE": may_end_at_once, "DEFAULTS": defaults, "OUTPUTS": outputs}
    return dataclasses.make_dataclass(
        "StubbedAction", fields, bases=(_StubbedAction,), namespace=members | constants
    )
