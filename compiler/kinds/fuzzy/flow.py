"""Types a fuzzy graph's data nodes, beside which each fuzzy node is just a number."""

from collections.abc import Iterator

from ....nodes.library import fuzzy as types
from ....nodes.node_types import RESULT
from ....nodes.port_types import FLOAT
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound
from ...dataflow.sorting import Edge
from ...expressions.form import Const, Expr, Read
from ...report import Problem, Report
from .terms import is_fuzzy


class FuzzyFlow(Dataflow):
    """A fuzzy node's step is a stand-in, which gives it a variable. `Plan` orders them."""

    def _edges_of(self, bound: Bound) -> Iterator[Edge]:
        return iter(()) if is_fuzzy(bound.type) else super()._edges_of(bound)

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name, definition = bound.name, bound.type.definition
        if not is_fuzzy(bound.type):
            return super()._check(bound, report)
        if name in self.stubs and definition in (types.rules, types.and_, types.or_, types.hedge):
            advice = (
                "Stub a rule or a term. A typed rule is `block.name`, or `block.1` for the first."
            )
            raise Problem(f"{bound.type.name} has no value, so it can't be stubbed. {advice}")
        if definition is types.rules:
            advice = "Read a term, a rule or a defuzzifier."
            return {RESULT: Problem(f"{name!r} is a block of rules, which has no value. {advice}")}
        if definition in (types.and_, types.or_, types.hedge):
            advice = "Wire it to a fuzzy.rule, and read that."
            return {RESULT: Problem(f"{name!r} is only a part of a rule. {advice}")}
        if definition is types.variable and (given := self._plain_input(bound)):
            return {RESULT: given}
        self.steps[name, None] = Step((name, None), Const(FLOAT, 0.0))
        return {RESULT: Read(FLOAT, "node", name)}

    def _plain_input(self, variable: Bound) -> Expr | None:
        """A variable that is one of the inputs, unchanged, needs no name of its own."""
        if not variable.keys.get("clamp") and variable.name not in self.stubs:
            for name, each in self.inputs.items():
                is_it = variable.keys.get("value") == {"from": f"inputs.{name}"}
                if is_it and each.port.type == FLOAT:
                    return Read(FLOAT, "input", name)
        return None
