"""Writes a plan's statements: memberships, strengths, and then each output's defuzzifier."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from ....runtime.fuzzy import degrees
from ...dataflow import Step
from ...emit.code import Code
from ...emit.module import Module
from ...emit.names import identifier
from ...emit.printer import ATOM, CONDITIONAL, SUM
from ...expressions.form import Const, Expr, Op, Read
from .curves import Effect
from .phrases import ONE, ZERO, Phrase, Phrases, Statement, times
from .plan import Plan, RuleOf, TermOf, Zero, chooses
from .system import (
    Block,
    Condition,
    Hedged,
    Is,
    Joined,
    Output,
    Rule,
    Term,
    Variable,
    Wired,
    aggregation_of,
)
from .terms import corners_of, function_of, is_built_in, is_crisp, is_fixed, parameters_of
from .text import condition_text, number_text, rule_text

_LONGEST_CHAIN = 6  # of operands in one statement
_SAFE = ("+", "-", "*", "neg")


class Host(Protocol):
    """The function that the statements go in: a graph's call, or one agent of a crowd."""

    module: Module
    is_kernel: bool  # numba compiles it, so it can't catch an error, and its tables are arrays

    def local(self, node: str, port: str | None = None) -> str: ...
    def text(self, expr: Expr, node: str, port: str = "") -> str: ...
    def compute(self, code: Code, steps: Iterable[Step]) -> None: ...
    def trace(self, code: Code, what: str, node: str, *more: str) -> None: ...
    def describe(self, rule: str, text: str, terms: Sequence[str]) -> None: ...
    def memory(self, node: str) -> str: ...


class Inference:
    """All but the defuzzifiers, for which it gives the strengths."""

    def __init__(self, host: Host, plan: Plan) -> None:
        self.host, self.plan, self.phrases = host, plan, Phrases(host.module)
        self._strengths: dict[str, str] = {}
        self._brackets: dict[str, Phrase] = {}  # the nodes that are written out in a rule
        self._terms: dict[str, dict[str, str]] = {}  # each rule's: their words, and their degrees
        self._weighing: dict[str, str] = {}
        self._scratch: dict[str, str] = {}

    def scratch(self, wanted: str) -> str:
        """A variable that is used again and again."""
        if wanted not in self._scratch:
            self._scratch[wanted] = self.host.module.names.fresh(wanted)
        return self._scratch[wanted]

    def statement(self, code: Code, local: str, node: str) -> Statement:
        """Starts an assignment."""
        return Statement(code, local, node, self.scratch)

    def write(self, code: Code, task: Variable | TermOf | RuleOf | Block | Zero) -> None:
        """Adds one task."""
        match task:
            case Variable():
                self._variable(code, task)
            case TermOf(Variable() as variable, term):
                self._membership(code, variable, term)
            case TermOf(Output() as output, term):
                self._concluded(code, output, term)
            case RuleOf(block, rule):
                self._rule(code, block, rule)
            case Block():
                self._choose(code, task)
            case Zero(node):
                code.add(f"{self.host.local(node)} = 0.0", node)

    def value(self, expr: Expr, node: str) -> Phrase:
        """A value of the graph."""
        is_atom = not isinstance(expr, Op) or expr.op in ("call", "field", "index")
        binds = CONDITIONAL if isinstance(expr, Op) and expr.op == "if" else SUM
        return Phrase(self.host.text(expr, node), ATOM if is_atom else binds)

    def clamp(self, code: Code, owner: Variable | Output) -> None:
        """Keeps a variable between the ends that it states. A NaN stays one."""
        local, number = self.host.local(owner.name), self.phrases.number
        ends = [
            (sign, end) for sign, end in (("<", owner.low), (">", owner.high)) if _is_finite(end)
        ]
        if owner.clamp and len(ends) == 1:
            (sign, end), name = ends[0], Phrase(local)
            kept = self.phrases.norm(
                "maximum" if sign == "<" else "minimum", [name, number(end or 0)]
            )
            code.add(f"{local} = {kept.text}", owner.name)
        elif owner.clamp:
            for word, (sign, end) in zip(("if", "elif"), ends, strict=False):
                with code.block(f"{word} {local} {sign} {number(end or 0).text}"):
                    code.add(f"{local} = {number(end or 0).text}", owner.name)

    def formula(self, code: Code, term: Term, local: str) -> Phrase:
        """A constant, linear or function term's value, which is NaN outside its domain."""
        expr = self.plan.formulas[term.node]
        value = self.value(expr, term.node)
        if self.host.is_kernel or not _may_raise(expr):
            return value
        refer = self.host.module.refer
        with code.block("try"):
            code.add(f"{local} = {value.text}", term.node)
        with code.block(f"except ({refer(ArithmeticError)}, {refer(ValueError)})"):
            code.add(f"{local} = {self.phrases.number(math.nan).text}")
        return Phrase(local)

    def arguments(self, term: Term) -> dict[str, str]:
        """A shape's parameters."""
        return {name: self._argument(term, name, v) for name, v in parameters_of(term).items()}

    def table(self, term: Term, name: str, values: Sequence[Any]) -> str:
        """A constant sequence of numbers, or of points."""
        number = self.phrases.number
        items = [
            f"({', '.join(number(n).text for n in each)})"
            if isinstance(each, tuple)
            else number(each).text
            for each in values
        ]
        text = f"[{', '.join(items)}]"
        if self.host.is_kernel:
            text = f"{self.host.module.use('numpy', alias='np')}.array({text})"
        return self.host.module.constant((term.node, name), f"{term.node}_{name}", text, term.node)

    def strength(self, effect: Effect) -> Phrase:
        """How strongly one conclusion holds."""
        rule, conclusion = Phrase(self._strength_of(effect.rule)), effect.conclusion
        weighted = times(rule, self.phrases.number(conclusion.weight))
        hedged = self.phrases.hedged(conclusion.hedges, weighted)
        if effect.block.activation != "all" and {"not", "any"} & {*conclusion.hedges}:
            return self.phrases.either(hedged, f"{rule.text} > 0.0", ZERO)  # it wasn't chosen
        return hedged

    def shown(self, task: TermOf) -> str | None:
        """A membership that no output needs, as one expression for a trace."""
        term = task.term
        if not is_built_in(term) or is_crisp(term) or not is_fixed(term):
            return None
        x = self.value(self.plan.value_of(task.owner), term.node)
        is_on = term.enabled and task.owner.enabled
        degree = times(self.phrases.number(term.height), self._called(term, x))
        return (degree if is_on else ZERO).text

    def _argument(self, term: Term, name: str, value: Any) -> str:
        if isinstance(value, Wired):
            return self.host.text(self.plan.values[value], term.node, name)
        if not isinstance(value, tuple):
            return self.host.module.value(value)
        if all(isinstance(each, float) for each in value) and value:
            return self.table(term, name, value)
        return f"[{', '.join(self._argument(term, name, each) for each in value)}]"

    def _variable(self, code: Code, variable: Variable) -> None:
        name, value = variable.name, self.plan.value_of(variable)
        code.comment(variable.doc)
        if isinstance(value, Read) and value.scope == "node" and variable.value:
            given = self.host.text(self.plan.values[variable.value], name, "value")
            code.add(f"{self.host.local(name)} = {given}", name)
            self.clamp(code, variable)
        self.host.trace(code, "value", name, self.host.text(value, name))

    def _membership(self, code: Code, variable: Variable, term: Term) -> None:
        local, x = self.host.local(term.node), self.value(self.plan.value_of(variable), term.node)
        code.comment(f"{variable.name} is {term.name}: {_described(term)}")
        code.comment(term.doc)
        if not (term.enabled and variable.enabled):
            code.add(f"{local} = 0.0", term.node)
        elif corners := corners_of(term):
            self._trapezoid(code, term, x.text, corners)
        else:
            if is_crisp(term):
                degree = self.phrases.call(degrees.degree, self.formula(code, term, local))
            else:
                degree = self._called(term, x)
            statement = self.statement(code, local, term.node)
            statement.end(statement.fit(times, self.phrases.number(term.height), degree))
        self.host.trace(code, "value", term.node, local)

    def _called(self, term: Term, x: Phrase) -> Phrase:
        arguments = self.arguments(term)
        if is_built_in(term) and term.shape != "points":
            call = self.phrases.call(function_of(term), x, *arguments.values())
        else:
            keywords = [f"{name}={text}" for name, text in {"x": x.text, **arguments}.items()]
            call = self.phrases.call(function_of(term), *keywords)
        return call if is_built_in(term) else self.phrases.call(degrees.degree, call)

    def _trapezoid(self, code: Code, term: Term, x: str, corners: Sequence[float]) -> None:
        a, b, c, d = corners
        left, top_left, top_right, right = (
            self.phrases.number(each).text if math.isfinite(each) else "" for each in corners
        )
        height = self.phrases.number(term.height)

        def sloping(distance: str, width: float) -> Phrase:
            share = distance if width == 1 else f"{distance} / {self.phrases.number(width).text}"
            is_bare = width == 1 and distance.startswith("(")
            return times(height, Phrase(share[1:-1], SUM) if is_bare else Phrase(share, SUM + 1))

        cases: list[tuple[str, Phrase]] = []
        if a < b:
            beyond = f"({x} {'-' if a > 0 else '+'} {self.phrases.number(abs(a)).text})" if a else x
            cases.append(
                (f"{left} < {x} {'<=' if b == c else '<'} {top_left}", sloping(beyond, b - a))
            )
        if b == -math.inf and c == math.inf:
            cases.append((f"not {self.phrases.call(math.isnan, x).text}", height))
        elif (b < c or a == d) and b < math.inf and c > -math.inf:
            level = [top_left] * (b > -math.inf) + [x] + [top_right] * (c < math.inf)
            cases.append((f"{x} >= {top_left}" if level[-1] == x else " <= ".join(level), height))
        if c < d:
            sign = "<=" if a == c else "<"
            cases.append((f"{top_right} {sign} {x} < {right}", sloping(f"({right} - {x})", d - c)))
        local = self.host.local(term.node)
        if not cases:
            code.add(f"{local} = 0.0", term.node)
            return
        if len(cases) == 1:
            code.add(
                f"{local} = {self.phrases.either(cases[0][1], cases[0][0], ZERO).text}", term.node
            )
            return
        for index, (condition, degree) in enumerate(cases):
            with code.block(f"{'elif' if index else 'if'} {condition}", term.node):
                code.add(f"{local} = {degree.text}", term.node)
        with code.block("else"):
            code.add(f"{local} = 0.0")

    def _strength_of(self, rule: Rule) -> str:
        if rule.key not in self._strengths:
            if rule.key == rule.node:
                self._strengths[rule.key] = self.host.local(rule.node)
            else:
                is_alone = len(self.plan.system.blocks) == 1
                wanted = (
                    rule.name or f"{'rule' if is_alone else rule.node}_{rule.key.partition('.')[2]}"
                )
                self._strengths[rule.key] = self.host.module.names.fresh(_harmless(wanted))
        return self._strengths[rule.key]

    def _rule(self, code: Code, block: Block, rule: Rule) -> None:
        local = self._strength_of(rule)
        code.comment(rule.doc)
        code.comment(rule_text(rule, str))
        stand_in = self.plan.stubbed_rules.get(rule.key)
        if stand_in:
            weight = ONE
        elif isinstance(rule.weight, Wired):
            given = self.value(self.plan.values[rule.weight], rule.node)
            weight = self.phrases.call(degrees.degree, given)
        else:
            weight = self.phrases.number(rule.weight)
        statement = self.statement(code, local, rule.node)
        self._weighing = self._terms[rule.key] = {}
        if stand_in:
            degree = self.value(stand_in, rule.node)
        else:
            degree = self._condition(statement, block, rule.condition)
        self.host.describe(rule.key, rule_text(rule, str), [*self._weighing])
        statement.end(statement.fit(times, weight, degree))
        if block.activation == "threshold":
            passes = f"{local} {block.comparison} {self.phrases.number(block.threshold).text}"
            statement.end(self.phrases.either(Phrase(local), passes, ZERO))
        while self._brackets:
            node, degree = self._brackets.popitem()
            self.host.trace(code, "value", node, degree.text)
        if not chooses(block):
            self._judge(code, rule)

    def _judge(self, code: Code, rule: Rule) -> None:
        terms = self._terms[rule.key].values()
        self.host.trace(code, "judged", rule.key, self._strength_of(rule), *terms)

    def _condition(self, statement: Statement, block: Block, condition: Condition) -> Phrase:
        match condition:
            case Hedged("any", _):
                return ONE
            case Is(_, _, hedges):
                owner, term = self.plan.find(condition)
                degree = Phrase(self.host.local(term.node)) if term else ONE
                whole = self.phrases.hedged(hedges, degree) if owner.enabled else ZERO
                self._weighing[condition_text(condition, str)] = whole.text
                return self._hedged(statement, hedges, degree) if owner.enabled else ZERO
            case Wired():
                value = self.plan.values[condition]
                is_truth = isinstance(value, Op) and value.detail is float
                given = self.value(value, statement.node)
                degree = given if is_truth else self.phrases.call(degrees.degree, given)
                self._weighing[condition_text(condition, str)] = degree.text
                return degree
            case Hedged(hedge, part):
                degree = self._hedged(statement, [hedge], self._condition(statement, block, part))
            case Joined(word, parts):
                operands = [self._condition(statement, block, part) for part in parts]
                norm = block.conjunction if word == "and" else block.disjunction
                operands = operands or [ONE if word == "and" else ZERO]
                degree = statement.fit(lambda *each: self.phrases.norm(norm, each), *operands)
        if condition.node:
            self._brackets[condition.node] = degree
        return degree

    def _hedged(self, statement: Statement, hedges: Sequence[str], degree: Phrase) -> Phrase:
        return statement.fit(lambda each: self.phrases.hedged(hedges, each), degree)

    def _choose(self, code: Code, block: Block) -> None:
        rules = [rule for rule in block.rules if rule.enabled]
        strengths = ", ".join(map(self._strength_of, rules))
        count = [str(block.count)] * (block.activation != "proportional")
        threshold = [self.phrases.number(block.threshold)] * (block.activation in ("first", "last"))
        call = self.phrases.call(
            getattr(degrees, block.activation), f"[{strengths}]", *count, *threshold
        )
        code.add(f"{self.scratch('chosen')} = {call.text}", block.name)
        for index, rule in enumerate(rules):
            code.add(f"{self._strength_of(rule)} = {self.scratch('chosen')}[{index}]", block.name)
            self._judge(code, rule)

    def _concluded(self, code: Code, output: Output, term: Term) -> None:
        local, norm = self.host.local(term.node), aggregation_of(output)
        strengths = [self.strength(each) for each in self.plan.effects[term.node]] or [ZERO]
        size = len(strengths) if norm == "maximum" else _LONGEST_CHAIN if norm == "sum" else 2
        code.comment(term.doc)
        statement = self.statement(code, local, term.node)
        statement.end(statement.fit(lambda *each: self.phrases.norm(norm, each), *strengths[:size]))
        for strength in strengths[size:]:
            if norm == "sum":
                code.add(f"{local} += {strength.text}", term.node)
            else:
                statement.end(self.phrases.norm(norm, [Phrase(local), strength]))
        self.host.trace(code, "value", term.node, local)


def _harmless(name: str) -> str:
    word = identifier(name)
    return f"{word}_" if word in ("l", "I", "O") else word


def _is_finite(end: float | None) -> bool:
    return end is not None and math.isfinite(end)


def _may_raise(expr: Expr) -> bool:
    if not isinstance(expr, Op):
        return False
    is_safe = expr.op in _SAFE or (
        expr.op == "/" and isinstance(expr.operands[1], Const) and expr.operands[1].value
    )
    return not is_safe or any(map(_may_raise, expr.operands))


def _described(term: Term) -> str:
    numbers = [number_text(v) for v in parameters_of(term).values() if type(v) in (int, float)]
    return f"{term.shape.replace('_', ' ')} {', '.join(numbers) if is_fixed(term) else ''}".strip()
