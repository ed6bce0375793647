"""Writes the call: `if` statements, stratum by stratum, with a loop round each cycle."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ....nodes.port_types import BOOL
from ....runtime.rules import Rules
from ...dataflow import Step
from ...emit.callable_graph import write_call
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.module import RUNTIME
from ...emit.printer import Site
from ...expressions.form import Expr, Key, Read, reads
from .base import Fact, Rule, RuleBase
from .explaining import Evidence
from .flow import RuleFlow
from .logic import all_of, is_constant, may_raise, negation, simplified
from .strata import Cycle, Stratum


class RulesClass(GraphClass):
    """Its call computes strata, in place of plain steps."""

    def __init__(self, flow: RuleFlow, base: RuleBase, texts: Mapping[str, str]) -> None:
        """`texts` has each rule as it would be typed."""
        super().__init__(flow, Rules)
        self._rule_base, self._texts = base, texts
        self._strata: Sequence[Stratum] = ()
        self._fired = self.module.names.fresh("fired")
        self._changed = self.module.names.fresh("changed")
        self._evidence = Evidence(self, base.facts, texts)

    def write(self, strata: Sequence[Stratum], results: Mapping[str, Expr]) -> None:
        """Gives the unit its code."""
        self._strata = strata
        write_call(self, [each for each in strata if isinstance(each, Step)], results)

    def compute(self, code: Code, steps: Iterable[Step]) -> None:
        steps = list(steps)
        text, table = self.module.refer(str), self.module.refer(dict)
        code.add(f"{self._fired}: {table}[{text}, {text}] = {{}}")
        for before, stratum in zip([None, *self._strata], self._strata, strict=False):
            if not (isinstance(before, Step) and isinstance(stratum, Step)):
                code.blank()
            if isinstance(stratum, Step):
                super().compute(code, [dataclasses.replace(stratum, update=None)])
            elif isinstance(stratum, Cycle):
                self.trace(code, "starting", stratum.facts[0].name)
                self._iterate(code, stratum.facts)
            else:
                code.comment(self.doc_of(stratum.name))
                self.trace(code, "starting", stratum.name)
                self._decide(code, stratum)
        code.blank()
        self._trace_all(code, {step.key for step in steps})
        for step in steps:
            if step.update:
                node = step.key[0]
                code.add(f"{self.memory(node)} = {self.text(step.update, node)}", node)
        code.add(f"self._fired = {self._fired}")
        code.add(f"self._known = {self._evidence.known()}")
        if self.job.debug:
            code.add(f"{self.module.use(RUNTIME, 'trace')}.decided(self, self._known, self._fired)")

    def finish(self, *before: Code, **options: Any) -> None:
        self._evidence.write(self.methods)
        super().finish(*before, **options)

    def _decide(self, code: Code, fact: Fact) -> None:
        """The first rule that applies wins."""
        rules = _reachable(fact.rules)
        if not rules or not is_constant(rules[-1].condition, True):
            self._start(code, fact, fact.default)
        self._branch(code, fact, rules)

    def _start(self, code: Code, fact: Fact, value: Expr) -> None:
        code.add(f"{self.local(fact.name)} = {self.text(value, fact.name, 'default')}", fact.name)

    def _branch(self, code: Code, fact: Fact, rules: Sequence[Rule], also: str = "") -> None:
        for place, rule in enumerate(rules):
            for node in dict.fromkeys([*(key[0] for key in rule.inlined), rule.name]):
                code.comment(self.doc_of(node))
            code.comment(self._texts[rule.name])
            body = Code()
            value = self.text(rule.gives, rule.name, "gives")
            body.add(f"{self.local(fact.name)} = {value}", rule.name)
            body.add(f"{self._fired}[{quoted(fact.name)}] = {quoted(rule.name)}", rule.name)
            if also:
                body.add(also)
            self.trace(body, "ran", rule.name)
            if not is_constant(rule.condition, True):
                header = f"{'elif' if place else 'if'} {self.text(rule.condition, rule.name)}"
            elif place:
                header = "else"
            else:
                code.extend(body)
                continue
            with code.block(header, rule.name):
                code.extend(body)

    def _iterate(self, code: Code, facts: Sequence[Fact]) -> None:
        """A fact in a cycle only ever turns true. What denies it was settled before the loop."""
        body, after = Code(), Code()
        for fact in facts:
            is_open = negation(Read(BOOL, "node", fact.name))
            allowed: list[Expr] = []
            supports, denials = [], []
            for rule in _reachable(fact.rules):
                if is_constant(rule.gives, False):
                    denials.append(_narrowed(rule, [is_open]))
                    allowed.append(negation(rule.condition))
                else:
                    supports.append(_narrowed(rule, [is_open, *allowed]))
            code.comment(self.doc_of(fact.name))
            self._start(code, fact, simplified(all_of([fact.default, *allowed])))
            self._branch(body, fact, _reachable(supports), f"{self._changed} = True")
            self._branch(after, fact, _reachable(denials))
        code.add(f"{self._changed} = True")
        with code.block(f"while {self._changed}"):
            code.add(f"{self._changed} = False")
            code.extend(body)
        code.extend(after)

    def _trace_all(self, code: Code, computed: set[Key]) -> None:
        if not self.job.debug:
            return
        facts_of: dict[str, list[str]] = {}
        shown: dict[Key, Expr] = {}
        for fact in self._rule_base.facts.values():
            self.trace(code, "value", fact.name, self.local(fact.name))
            for rule in fact.rules:
                facts_of.setdefault(rule.name, []).append(fact.name)
                shown |= {key: self._rule_base.inlined[key] for key in rule.inlined}
        for rule, facts in facts_of.items():
            wins = (f"{self._fired}.get({quoted(fact)}) == {quoted(rule)}" for fact in facts)
            self.trace(code, "judged", rule, " or ".join(wins))
        at_hand = computed | {(fact, None) for fact in self._rule_base.facts}
        for (node, port), value in shown.items():
            needed = {(each.name, each.port) for each in reads(value) if each.scope == "node"}
            if (node, port) not in computed and needed <= at_hand and not may_raise(value):
                text = self.printer.fresh(simplified(value), Site(node))
                self.trace(code, "value", f"{node}.{port}" if port else node, text)


def _narrowed(rule: Rule, first: list[Expr]) -> Rule:
    return dataclasses.replace(rule, condition=all_of([*first, rule.condition]))


def _reachable(rules: Sequence[Rule]) -> list[Rule]:
    rules = [dataclasses.replace(rule, condition=simplified(rule.condition)) for rule in rules]
    kept = [rule for rule in rules if not is_constant(rule.condition, False)]
    last = next((n for n, rule in enumerate(kept) if is_constant(rule.condition, True)), len(kept))
    return kept[: last + 1]
