"""The rule base: each fact with its rules, and their conditions in the typed form."""

import dataclasses
from dataclasses import dataclass

from ....graphs.model import items_of
from ....nodes.library import structure
from ....nodes.port_types import BOOL
from ...dataflow.binding import Bound, setting_of
from ...expressions.form import Expr, Key, Op, Read
from ...report import Problem
from .flow import RuleFlow
from .logic import TRUE, all_of, as_name, is_constant, may_raise, negation, parts_of

MAX_CONDITIONS = 100
# Past these a node keeps its own variable. Shared nodes could otherwise double at each level.
_MAX_INLINED_PARTS = 200
_MAX_INLINED_DEPTH = 20


@dataclass(frozen=True)
class Rule:
    """A rule, as one of its facts has it."""

    name: str
    condition: Expr
    gives: Expr
    priority: int
    inlined: tuple[Key, ...]  # the nodes that are written out in it


@dataclass(frozen=True)
class Fact:
    """Its rules are in the order in which they are tried."""

    name: str
    rules: tuple[Rule, ...]
    default: Expr

    @property
    def is_flag(self) -> bool:
        """Whether each of its rules says plainly that it holds, or that it doesn't."""
        return all(is_constant(r.gives, True) or is_constant(r.gives, False) for r in self.rules)

    def values(self) -> list[Expr]:
        """All that may be worked out in deciding it."""
        return [self.default, *(each for r in self.rules for each in (r.condition, r.gives))]


class RuleBase:
    """Reads every rule, and reports its faults."""

    def __init__(self, flow: RuleFlow) -> None:
        self._flow = flow
        self.inlined: dict[Key, Expr] = {}
        self._sources: dict[Key, list[Key]] = {}
        # Steps are in the order of their data, so each finds its operands done.
        for key, step in flow.steps.items():
            if self._is_inlined(key[0], step.value):
                self._sources[key] = used = []
                value = self._expanded(step.value, used)
                is_small = sum(1 for _ in parts_of(value)) <= _MAX_INLINED_PARTS
                if not used or (is_small and len(used) <= _MAX_INLINED_DEPTH):
                    self.inlined[key] = value
        read: dict[str, Rule] = {}
        for name in filter(flow.is_rule, flow.nodes):
            with flow.job.report.catching(("nodes", name)):
                read[name] = self._rule(flow.nodes[name])
        self.facts: dict[str, Fact] = {}
        for name, outcomes in sorted(flow.outcomes.items()):
            given = outcomes.given.items()
            rules = [self._giving(read[rule], value) for rule, value in given if rule in read]
            rules.sort(key=lambda rule: -rule.priority)
            self.facts[name] = Fact(name, tuple(rules), outcomes.default)

    def _is_inlined(self, node: str, value: Expr) -> bool:
        node_type = self._flow.nodes[node].type
        is_logic = node_type.declaration.inline and value.type == BOOL
        return is_logic or node_type.definition is structure.expression

    def _expanded(self, expr: Expr, used: list[Key]) -> Expr:
        if isinstance(expr, Read) and expr.scope == "node":
            if (key := (expr.name, expr.port)) in self.inlined:
                used += [*self._sources[key], key]
                return dataclasses.replace(self.inlined[key], type=expr.type)
        elif isinstance(expr, Op):
            operands = tuple(self._expanded(each, used) for each in expr.operands)
            return dataclasses.replace(expr, operands=operands)
        return expr

    def _rule(self, bound: Bound) -> Rule:
        conditions: list[Expr] = []
        used: list[Key] = []
        for port in ("when", "unless"):
            for location, written in items_of(bound.keys.get(port), bound.at(port)):
                with self._flow.job.report.catching(location, f"port {port!r}: "):
                    condition = self._expanded(self._flow.values.read(written, BOOL), used)
                    conditions.append(condition if port == "when" else negation(condition))
        if len(conditions) > MAX_CONDITIONS:
            raise Problem(f"it has more conditions than the limit of {MAX_CONDITIONS}. Split it.")
        if any(map(may_raise, conditions)):  # so that `not empty` guards `total / count > 1`
            conditions.sort(key=lambda each: not as_name(each))
        if bound.name in self._flow.stubs:
            conditions, used = [Read(BOOL, "node", bound.name)], []
        return Rule(bound.name, all_of(conditions), TRUE, setting_of(bound, "priority"), (*used,))

    def _giving(self, rule: Rule, value: Expr) -> Rule:
        used = list(rule.inlined)
        value = self._expanded(value, used)
        return dataclasses.replace(rule, gives=value, inlined=tuple(dict.fromkeys(used)))
