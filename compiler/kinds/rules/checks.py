"""Warns of facts that can never hold, rules that can never win, and ties.

A condition is spread into *cases*, of which one must be true for it to hold. A case is a set of
claims that don't contradict each other. Where that gets too big, "it may hold" is assumed.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ....graphs.diagnostics import suggestion
from ....graphs.model import wires_in
from ...expressions.form import Const, Expr, Op, Read
from .base import Fact, Rule
from .flow import RuleFlow
from .logic import is_constant, joined_by
from .strata import Cycle, Stratum

_MAX_CASES = 16
_MAX_CLAIMS = 32
_MAX_RIVALS = 50  # that a rule is compared with
_OPPOSITE = {"<": ">=", ">": "<=", "==": "!="}
_OPPOSITE |= {b: a for a, b in _OPPOSITE.items()}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


class _Claim(NamedTuple):
    subject: str
    sign: str
    value: Any


Cases = list[frozenset[_Claim]]
_ANYTHING: Cases = [frozenset()]


def check(flow: RuleFlow, strata: Sequence[Stratum]) -> None:
    """Adds the warnings to the report."""
    checker = _Checker(flow)
    for stratum in strata:
        if isinstance(stratum, Fact):
            checker.learn(stratum)
            checker.judge(stratum)
        elif isinstance(stratum, Cycle):
            checker.learn_cycle(stratum.facts)
            for fact in stratum.facts:
                checker.judge(fact)
    facts = (flow.nodes[name] for name in flow.outcomes)
    wired = {wire.node for fact in facts for wire in wires_in(fact.keys.get("rules"), ())}
    for name in filter(flow.is_rule, flow.nodes):
        if name not in wired:
            message = "it concludes nothing. Wire it to the `rules` of a rules.fact."
            flow.job.report.warning(("nodes", name), message)


class _Checker:
    def __init__(self, flow: RuleFlow) -> None:
        self._flow = flow
        self._needs: dict[str, Cases] = {}  # what must be so, for a fact to be true

    def learn(self, fact: Fact) -> None:
        if fact.is_flag and is_constant(fact.default, False):
            cases = [case for rule in _supports(fact) for case in self._cases(rule.condition)]
            self._needs[fact.name] = cases if len(cases) <= _MAX_CASES else _ANYTHING

    def learn_cycle(self, facts: list[Fact]) -> None:
        doubtful = [fact for fact in facts if is_constant(fact.default, False)]
        self._needs |= {fact.name: [] for fact in doubtful}
        count = math.inf
        while len(doubtful) < count:
            count = len(doubtful)
            for fact in doubtful:
                if any(self._cases(rule.condition) for rule in _supports(fact)):
                    self._needs[fact.name] = _ANYTHING
            doubtful = [fact for fact in doubtful if not self._needs[fact.name]]

    def judge(self, fact: Fact) -> None:
        if self._needs.get(fact.name) == []:
            self._warn(fact.name, f"it can never hold: {self._hopelessness(fact)}")
            return
        cases = {rule.name: self._cases(rule.condition) for rule in fact.rules}
        for place, rule in enumerate(fact.rules):
            better = fact.rules[max(0, place - _MAX_RIVALS) : place]
            if not cases[rule.name]:
                self._warn(rule.name, "it can never fire: its conditions can't all hold at once.")
            elif cover := next((each for each in better if _covers(each, rule)), None):
                message = f"it can never win {fact.name!r}: {cover.name!r} applies whenever it does"
                self._warn(rule.name, f"{message}, and comes first. Raise its priority.")
            elif rival := next(_ties(rule, better, cases), None):
                self._warn(
                    rule.name,
                    f"it ties with {rival.name!r}: both can apply, and they disagree about "
                    f"{fact.name!r}. {rival.name!r} wins for being listed first. "
                    "Give one of them a higher priority.",
                )

    def _hopelessness(self, fact: Fact) -> str:
        if not any(_supports(fact)):
            others = [*self._flow.outcomes.keys() - {fact.name}, *self._flow.inputs]
            return f"no rule concludes it.{suggestion(fact.name, others, 'Add one.')}"
        conjuncts = (each for rule in _supports(fact) for each in _conjuncts(rule.condition))
        names = (each.name for each in conjuncts if isinstance(each, Read) and each.scope == "node")
        if needed := next((name for name in names if self._needs.get(name) == []), None):
            return f"it needs {needed!r}, which never holds. Start the chain from an input."
        return "the conditions of its rules can't be met. Check them."

    def _warn(self, node: str, message: str) -> None:
        self._flow.job.report.warning(("nodes", node), message)

    def _cases(self, expr: Expr, holds: bool = True) -> Cases:
        match expr:
            case Const(value=value):
                return _ANYTHING if value == holds else []
            case Op(op="not", operands=(inner,)):
                return self._cases(inner, not holds)
            case Op(op="and" | "or" as word, operands=(left, right)):
                sides = self._cases(left, holds), self._cases(right, holds)
                return _both(*sides) if (word == "and") == holds else _either(*sides)
            case Op(op="compare", detail=signs, operands=operands):
                links = map(_comparison, operands, signs, operands[1:], itertools.repeat(holds))
                cases = [frozenset([claim]) for claim in links]
                return _both([frozenset().union(*cases)], _ANYTHING) if holds else cases
        cases = [frozenset([_Claim(_subject(expr), "==", holds)])]
        if holds and isinstance(expr, Read) and expr.scope == "node":
            return _both(cases, self._needs.get(expr.name, _ANYTHING))
        return cases


def _supports(fact: Fact) -> Iterator[Rule]:
    return (rule for rule in fact.rules if is_constant(rule.gives, True))


def _conjuncts(condition: Expr) -> list[Expr]:
    return [each for each in joined_by("and", condition) if not is_constant(each, True)]


def _disagree(one: Rule, other: Rule) -> bool:
    return one.gives != other.gives


def _covers(better: Rule, rule: Rule) -> bool:
    own = _conjuncts(rule.condition)
    return _disagree(better, rule) and all(each in own for each in _conjuncts(better.condition))


def _ties(rule: Rule, better: Sequence[Rule], cases: dict[str, Cases]) -> Iterator[Rule]:
    for other in better:
        is_rival = other.priority == rule.priority and _disagree(other, rule)
        if is_rival and _both(cases[other.name], cases[rule.name]):
            yield other


def _subject(expr: Expr) -> str:
    """The same for the same value, whatever type it has been converted to."""
    if isinstance(expr, Read):
        return repr((expr.scope, expr.name, expr.port))
    if isinstance(expr, Op):
        return f"{expr.op} {expr.detail}({', '.join(map(_subject, expr.operands))})"
    return repr(getattr(expr, "value", expr))


def _comparison(left: Expr, sign: str, right: Expr, holds: bool) -> _Claim:
    if sign not in _OPPOSITE:
        plain = sign.replace("not", "").strip()
        return _Claim(f"{_subject(left)} {plain} {_subject(right)}", "==", holds == (plain == sign))
    sign = sign if holds else _OPPOSITE[sign]
    is_known = isinstance(left, Const), isinstance(right, Const)
    if is_known == (True, False) or (not any(is_known) and _subject(left) > _subject(right)):
        left, sign, right = right, _MIRRORED.get(sign, sign), left
    if isinstance(right, Const) and isinstance(right.value, int | float | str):
        return _Claim(_subject(left), sign, right.value)
    return _Claim(f"{_subject(left)} - {_subject(right)}", sign, 0)


def _either(one: Cases, other: Cases) -> Cases:
    return one + other if len(one) + len(other) <= _MAX_CASES else _ANYTHING


def _both(one: Cases, other: Cases) -> Cases:
    cases = [a | b for a in one for b in other if _is_possible(a | b)]
    is_small = len(cases) <= _MAX_CASES and all(len(case) <= _MAX_CLAIMS for case in cases)
    return cases if is_small else one


def _is_possible(case: frozenset[_Claim]) -> bool:
    by_subject: dict[str, list[_Claim]] = {}
    for claim in case:
        by_subject.setdefault(claim.subject, []).append(claim)
    pairs = (pair for each in by_subject.values() for pair in itertools.permutations(each, 2))
    return not any(itertools.starmap(_excludes, pairs))


def _excludes(one: _Claim, other: _Claim) -> bool:
    """Whether `one`, as an upper bound, leaves no room for `other` as a lower one."""
    if one.value == other.value:
        signs = one.sign, other.sign
        return other.sign == _OPPOSITE[one.sign] or signs in (("<", ">"), ("<", "=="), ("==", ">"))
    is_ordered = isinstance(one.value, str) == isinstance(other.value, str)
    are_bounds = one.sign in ("<", "<=", "==") and other.sign in (">", ">=", "==")
    return is_ordered and are_bounds and one.value < other.value
