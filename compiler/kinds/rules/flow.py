"""Types the facts among a graph's other data nodes. Their values order them, and no condition."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from ....graphs.model import items_of, split_reference, wires_in
from ....nodes.library import rules as types
from ....nodes.node_types import RESULT
from ....nodes.port_types import ANY, BOOL, STR, Choice, PortType
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound
from ...dataflow.inference import Arguments
from ...dataflow.sorting import Edge
from ...dataflow.stubs import stand_in_for
from ...expressions.conversions import convert, unify
from ...expressions.form import Const, Expr, Read
from ...expressions.literals import zero
from ...report import AlreadyReported, Problem, Report
from ...units import Job
from .. import Kind

MAX_RULES_OF_A_FACT = 500


@dataclasses.dataclass(frozen=True)
class Outcomes:
    """What a fact can be: the value from each of its rules, in their order, or its default."""

    given: dict[str, Expr]
    default: Expr


class RuleFlow(Dataflow):
    """A fact's step is a stand-in, which gives it a variable."""

    def __init__(self, job: Job, kind: Kind) -> None:
        self.outcomes: dict[str, Outcomes] = {}
        super().__init__(job, kind)

    def is_rule(self, name: str) -> bool:
        """Whether a name is that of a `rules.rule` node."""
        return name in self.nodes and self.nodes[name].type.definition is types.rule

    def is_fact(self, name: str) -> bool:
        """Whether a name is that of a `rules.fact` node."""
        return name in self.nodes and self.nodes[name].type.definition is types.fact

    def rules_of(self, fact: str) -> list[str]:
        """The rules that are wired to a fact, less those that are bypassed."""
        wires = wires_in(self.nodes[fact].keys.get("rules"), ())
        names = dict.fromkeys(wire.node for wire in wires if self.is_rule(wire.node))
        return [name for name in names if not self.nodes[name].node.bypass]

    def _edges_of(self, bound: Bound) -> Iterator[Edge]:
        if self.is_fact(bound.name):
            values = [self.nodes[rule].keys.get("gives") for rule in self.rules_of(bound.name)]
            wires = wires_in([bound.keys.get("default"), *values], ())
            yield from ((wire.node, bound.name) for wire in wires)
        elif not self.is_rule(bound.name):
            yield from super()._edges_of(bound)

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name = bound.name
        if self.is_rule(name):
            if name in self.stubs:  # its step then says whether it applies
                call = stand_in_for(self, name, {RESULT: BOOL}, first=True)
                self.steps[name, None] = Step((name, None), call)
            advice = "Wire it to a rules.fact, and read that."
            return {RESULT: Problem(f"{name!r} is a rule, which has no value. {advice}")}
        if not self.is_fact(name):
            return super()._check(bound, report)
        self.outcomes.pop(name, None)
        if bound.node.bypass:
            raise Problem("a fact can't be bypassed. Bypass its rules.")
        self._check_wires(bound)
        self.outcomes[name] = outcomes = self._outcomes(bound)
        found = outcomes.default.type
        for node in (name, *outcomes.given):
            general = self.nodes[node].type
            shown = STR if node != name and isinstance(found, Choice) else found
            self.job.unit.nodes[node] = Arguments({}, {"T": shown}).concrete(general)
        if name in self.stubs:
            self.outcomes[name] = Outcomes({}, stand_in_for(self, name, {RESULT: found}))
        self.steps[name, None] = Step((name, None), Const(found, None))
        return {RESULT: Read(found, "node", name)}

    def _check_wires(self, fact: Bound) -> None:
        items = items_of(fact.keys.get("rules"), fact.at("rules"))
        if len(items) > MAX_RULES_OF_A_FACT:
            raise Problem(f"it has more rules than the limit of {MAX_RULES_OF_A_FACT}. Split it.")
        for location, item in items:
            source = item.get("from") if isinstance(item, dict) else None
            if not isinstance(source, str):
                raise Problem("port 'rules' takes wires, such as { from = \"rule\" }.", location)
            node, _ = split_reference(source)
            if node not in self.job.graph.nodes:
                self._read(item, fact, "rules")
            elif node not in self.nodes:
                raise AlreadyReported
            if not self.is_rule(node):
                advice = "Wire it to the `when` of a rules.rule, and that to the fact."
                raise Problem(f"port 'rules': {source!r} is no rule. {advice}", location)

    def _outcomes(self, fact: Bound) -> Outcomes:
        rules = [self.nodes[name] for name in self.rules_of(fact.name)]
        values = [self._read(rule.keys.get("gives", True), rule, "gives") for rule in rules]
        has_default = "default" in fact.keys
        if has_default:
            values.append(self._read(fact.keys["default"], fact, "default"))
        try:
            values = unify(*values)
        except Problem as problem:
            advice = "Its rules and its default must give one type."
            raise Problem(f"{str(problem).partition('. ')[0]}. {advice}") from None
        if not has_default:
            values.append(zero(values[0].type if values else BOOL))
        *given, default = (convert(value, _narrowed(values)) for value in values)
        return Outcomes(dict(zip((rule.name for rule in rules), given, strict=True)), default)

    def _read(self, written: Any, holder: Bound, port: str) -> Expr:
        try:
            return self.values.read(written, ANY)
        except Problem as problem:
            raise Problem(f"port {port!r}: {problem}", holder.at(port)) from None


def _narrowed(values: list[Expr]) -> PortType:
    """Texts that are all typed make an enum, so that a misspelt comparison is caught."""
    texts = [each.value for each in values if isinstance(each, Const) and each.type == STR]
    return Choice(tuple(sorted(set(texts)))) if len(texts) == len(values) else values[0].type
