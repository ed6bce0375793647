"""What `self` is in a statechart's kernel: the generated class, the driver, and their fields."""

import ast
import dataclasses
from collections.abc import Sequence
from typing import Any

from .....runtime.actor import NEVER
from .....runtime.crowds import chart_helpers
from .....runtime.events import descriptors
from .....runtime.statechart import Statechart
from ....crowds.translating import operators, tracing
from ....crowds.translating.expressions import Bound
from ....crowds.translating.instances import GraphBody, Instance, NodeContext, dice_of, reason
from ....crowds.translating.operators import coerce, comparison, items
from ....crowds.translating.program import Program
from ....crowds.translating.statements import Body
from ....crowds.translating.values import (
    Hook,
    Kind,
    Many,
    Maybe,
    Record,
    Special,
    Unsupported,
    Value,
    called,
    is_stored,
    made,
    many,
    static,
    title,
    without_none,
)
from .driver import Driver
from .ground import Ground
from .plan import Plan


@dataclasses.dataclass(frozen=True)
class _Slots(Special):
    """A dict or a set whose keys are known. Each is a field, with one value that means absent."""

    owner: Value
    suffix: str
    absent: Any

    def item(self, body: Body, key: Value) -> Value:
        words = f"{key.const} {self.suffix}"
        kind = type(self.absent)
        return body.program.field(self.owner, (self.suffix, key.const), words, kind, self.absent)

    def contains(self, body: Body, key: Value) -> Value:
        if self.absent is False:
            return self.item(body, key)
        return comparison(body.program, ast.NotEq(), self.item(body, key), self._absent(body))

    def remove(self, body: Body, key: Value) -> None:
        body.store(self.item(body, key), self._absent(body))

    def attribute(self, body: Body, name: str) -> Value:
        def change(body: Body, key: Value, *_: Value) -> Value:
            value = body.program.constant(True) if name == "add" else self._absent(body)
            body.store(self.item(body, key), value)
            return body.program.constant(None)

        return static(Hook(change))

    def _absent(self, body: Body) -> Value:
        return body.program.constant(self.absent, "never" if self.absent == NEVER else "")


class ChartInstance(Instance):
    """`message` is the class of rows for its events."""

    def __init__(
        self,
        program: Program,
        single: Statechart,
        context: NodeContext,
        plan: Plan,
        message: Record,
    ) -> None:
        super().__init__(program, single, context)
        self._chart, self.plan, self._message = single, plan, message
        agent, crowd = program.agent, program.crowd
        self._own: dict[str, Any] = {
            "_running": _Slots(agent, "due", 0),
            "_awaited": _Slots(agent, "awaits", 0),
            "_timers": _Slots(agent, "timer", NEVER),
            "_regions": _Slots(agent, "state", ""),
            "_history": _Slots(agent, "recalls", ""),
            "_reached": _Slots(crowd, "reached", False),
            "_between": Hook(self._between),
            "_compose": Hook(self._compose),
            "_keep": Hook(self._keep),
            "_draw": Hook(self._draw),
            "_trace": Hook(self._trace),
        }

    def attribute(self, body: Body, name: str) -> Value:
        # The driver's own names may be those of a chart's nodes too.
        is_charts = name in vars(type(self._chart))
        if is_charts and (not body.is_own or name in ("_begin", "_cancel", "_follow_exits")):
            return super().attribute(body, name)
        if name == "_state":
            return body.attribute(body.program.agent, "state")
        return static(self._own[name]) if name in self._own else self.method(name)

    def method(self, name: str) -> Value:
        """One of the driver's."""
        return static(Bound(vars(Driver)[name], static(self)))

    def _between(self, body: Body, innermost: Value, state: Value) -> Value:
        program, name = body.program, self._chart._OUTLINE.names[state.const]
        first, last = program.constant(name), program.constant(self.plan.last_of(name))
        if first.const == last.const:
            return comparison(program, ast.Eq(), innermost, first)
        return made(bool, ast.Compare(first.tree, [ast.LtE()] * 2, [innermost.tree, last.tree]))

    def _draw(self, body: Body, numbers: Value, weights: Value) -> Value:
        program = body.program
        floats = many(coerce(program, each, float) for each in items(program, weights))
        choose = program.runtime(chart_helpers.choose)
        return called(int, choose, dice_of(program), numbers, floats, effects=True)

    def _trace(self, body: Body, kind: Value, message: Value | None = None) -> Value:
        program = body.program
        if program.is_traced:
            tracing.note(body, kind.const, "", row=message)
        return program.constant(None)

    def _slot(self, body: Body, message: Value, key: str, kind: Kind) -> Value:
        return body.program.field(message, (key, kind), f"with {key}", Maybe(kind))

    def _record(self, body: Body, event: str) -> Value:
        return super().attribute(body, self._chart.PAYLOADS[event])

    def _compose(self, body: Body, event: Value, payload: Value) -> Value:
        program = body.program
        if not event.is_const:
            raise Unsupported("the name of its event is computed")
        drafts = body.attribute(program.crowd, "draft")
        draft, blank = (
            Value(self._message, ast.Subscript(drafts.tree, ast.Constant(each), ast.Load()))
            for each in (0, 1)
        )
        body.store(draft, blank)
        body.store(body.attribute(draft, "name"), event)
        if heard := self.plan.heard_as(event.const):
            body.store(body.attribute(draft, "heard_as"), program.constant(heard))
        read = sorted(descriptors(event.const) & self._chart.PAYLOADS.keys())
        records = [self._record(body, each).kind for each in read]
        for key, value in zip(payload.kind.names, items(program, payload), strict=True):
            if isinstance(value.kind, Maybe) or not is_stored(value.kind):
                raise Unsupported(f"its event's field {key!r} is {title(value.kind)}")
            kinds = [without_none(each.fields[key].kind) for each in records if key in each.fields]
            body.store(self._slot(body, draft, key, kinds[0] if kinds else value.kind), value)
        return program.constant(None)

    def _keep(self, body: Body, event: Value, message: Value) -> Value:
        program, record = body.program, self._record(body, event.const)
        defaults = getattr(self._chart, self._chart.PAYLOADS[event.const])
        for key, field in record.kind.fields.items():
            slot = self._slot(body, message, key, without_none(field.kind))
            default = program.constant(getattr(defaults, key))
            if isinstance(field.kind, Maybe) and default.const is not None:
                raise Unsupported(f"the field {key!r} of {event.const!r} may be None")
            is_absent, given = operators.is_none(program, slot), operators.present(program, slot)
            kept = operators.conditional(program, is_absent, default, given)
            body.store(program.read(record, field), slot if default.const is None else kept)
        return program.constant(None)


class ChartBody(GraphBody):
    """A method of a statechart. It goes on past a fault, so that every such node is named."""

    def __init__(self, faults: dict[str, str], ground: Ground, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._faults, self._ground = faults, ground

    def run(self, statement: ast.stmt) -> bool:
        if self.instance.outer:  # a function that the chart calls fails as one node
            return super().run(statement)
        ground, node = self._ground, self.node_of(statement)
        uses, first, variables = ground.uses, len(self.out), dict(self.variables)
        try:
            return super().run(statement)
        except Unsupported as error:
            if ground.uses > uses and node not in ground.mapless:
                ground.mapless.add(node)
                del self.out[first:]
                self.variables = variables
                return self.run(statement)
            if error.args:
                self._faults.setdefault(node, reason(error))
        self.effects = True
        for each in ast.walk(statement):
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store):
                self.variables[each.id] = Unsupported()
        self.block(getattr(statement, "body", ()))
        self.block(getattr(statement, "orelse", ()))
        return True

    def give(self, value: Value) -> None:
        is_off_the_end = self._faults and value.const is None and self.result
        super().give(
            self.program.constant(False) if is_off_the_end and not self.instance.outer else value
        )

    def _do_assign(self, statement: ast.Assign) -> bool:
        match statement.value:
            case ast.Call(
                ast.Attribute(ast.Name("self"), "_once"),
                [ast.Constant(str(node)), ast.Lambda(_, tree)],
            ):
                self.assign(statement.targets[0], self._once(node, tree))
                return True
        return super()._do_assign(statement)

    def _once(self, node: str, tree: ast.expr) -> Value:
        """A node with memory runs once in a step, and its result is kept for the others to read."""
        program, crowd = self.program, self.program.crowd
        last, step = (
            program.field(crowd, ("step", node), f"{node} step", int),
            self.attribute(crowd, "step"),
        )
        outer, self.out = self.out, []
        try:
            value = self.read(tree)
            is_many = isinstance(value.kind, Many)
            kinds: Sequence[Kind] = value.kind.items if is_many else [value.kind]
            if not all(map(is_stored, kinds)):
                raise Unsupported("it has memory, and gives a list or an object")
            names = (is_many and value.kind.names) or ["value"] * len(kinds)
            fields = [
                program.field(crowd, (node, place, kind), f"{node} {names[place]}", kind)
                for place, kind in enumerate(kinds)
            ]
            kept = many(fields, value.kind.names, value.kind.is_list) if is_many else fields[0]
            self.out.append(ast.Assign([kept.tree], value.tree, lineno=0))
            self.store(last, step)
            outer.append(ast.If(comparison(program, ast.NotEq(), last, step).tree, self.out, []))
        finally:
            self.out = outer
        return kept
