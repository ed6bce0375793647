"""Types all that a system reads from the graph, and orders its parts among the data nodes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....graphs.diagnostics import Location, suggestion
from ....nodes.node_types import RESULT
from ....nodes.port_types import ANY, BOOL, FLOAT
from ....runtime.fuzzy import degrees
from ...dataflow import Step
from ...dataflow.sorting import sort, spelled
from ...dataflow.stubs import stand_in_for
from ...expressions.conversions import convert
from ...expressions.folding import build
from ...expressions.form import Const, Expr, Op, Read, reads
from ...report import Problem
from .curves import Effect, effects_on
from .flow import FuzzyFlow
from .formulas import parse_formula
from .methods import Method, Weighted, choose
from .system import (
    Block,
    Condition,
    Hedged,
    Is,
    Joined,
    Output,
    Rule,
    System,
    Term,
    Variable,
    Wired,
)
from .terms import is_crisp, is_fuzzy, parameters_of, places_of, wires_of

_CHOOSING = ("first", "last", "highest", "lowest", "proportional")


class TermOf(NamedTuple):
    """A term's degree: its membership, or how strongly it is concluded."""

    owner: Variable | Output
    term: Term


class RuleOf(NamedTuple):
    """A rule's strength, before its block chooses."""

    block: Block
    rule: Rule


class Zero(NamedTuple):
    """A node that is switched off or belongs to nothing, and is read all the same."""

    node: str


Task = Step | Variable | TermOf | RuleOf | Block | Output | Zero


def chooses(block: Block) -> bool:
    """Whether each of its rules' strengths depends on the others."""
    return block.activation in _CHOOSING


def _key(node: str, port: str | None) -> str:
    return f"{node}.{port}" if port else node


def _asked(condition: Condition) -> Iterator[Condition]:
    """A condition's parts, less those that `any` makes needless."""
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from _asked(part)
    elif not isinstance(condition, Hedged):
        yield condition
    elif condition.hedge != "any":
        yield from _asked(condition.part)


class Plan:
    """Reports to the job. A task is known by its node, or a rule's by its `key`."""

    def __init__(self, flow: FuzzyFlow, system: System) -> None:
        self.flow, self.system, self._report = flow, system, flow.job.report
        self.values: dict[Wired, Expr] = {}
        self.formulas: dict[str, Expr] = {}  # of the constant, linear and function terms
        self.effects: dict[str, list[Effect]] = {}  # by the node of an output's term
        self.methods: dict[str, Method] = {}
        self.tasks: dict[str, Task] = {}
        self.order: list[str] = []
        self.stubbed_rules: dict[str, Expr] = {}  # the strength of each
        self._needs: dict[str, list[str]] = {}
        self._chosen = {rule.key: block.name for block, rule in system.rules() if chooses(block)}
        self._found: dict[Is, tuple[Variable | Output, Term | None]] = {}
        for key, step in flow.steps.items():
            if not is_fuzzy(flow.nodes[key[0]].type):
                self._add(_key(*key), step, self._read_by([step.value]))
        for variable in sorted(system.variables, key=lambda each: each.name):
            self._add_variable(variable)
        for block in sorted(system.blocks, key=lambda each: each.name):
            self._add_block(block)
        for output in sorted(system.outputs, key=lambda each: each.name):
            self._add_output(output)
        for node, port in flow.steps:
            if _key(node, port) not in self.tasks:
                self._add(node, Zero(node), [])
        for key in sorted(flow.stubs & self.tasks.keys()):
            self._stub(key)
        self._sort()

    def needed(self, results: Iterable[Expr]) -> list[str]:
        """The tasks that some values depend on, in order."""
        found, pending = set(), self._read_by(results)
        while pending:
            if (key := pending.pop()) not in found:
                found.add(key)
                pending += self._needs[key]
                if isinstance(task := self.tasks[key], Step) and task.update:
                    pending += self._read_by([task.update])
        return [key for key in self.order if key in found]

    def find(self, condition: Is) -> tuple[Variable | Output, Term | None]:
        """`System.find`, remembered."""
        if condition not in self._found:
            self._found[condition] = self.system.find(condition)
        return self._found[condition]

    def value_of(self, owner: Variable | Output) -> Expr:
        """Its crisp value."""
        return self.flow.values.wire(owner.name)

    def _add(self, key: str, task: Task, needs: list[str]) -> None:
        self.tasks[key], self._needs[key] = task, needs

    def _stub(self, key: str) -> None:
        """Has a test's stand-in give a value or a degree, in place of all that led to it."""

        def degree() -> Expr:
            call = stand_in_for(self.flow, key, {RESULT: FLOAT}, first=1.0)
            return Op(FLOAT, "call", (call,), degrees.degree)

        match task := self.tasks[key]:
            case Variable() | Output():
                self._add(key, Step((key, None), stand_in_for(self.flow, key, {RESULT: FLOAT})), [])
            case TermOf(Variable()):
                self._add(key, Step((key, None), degree()), [])
            case RuleOf():
                self.stubbed_rules[key] = degree()
                self._add(key, task, [])
            case TermOf(Output(output)):
                advice = f"Stub a rule that concludes it, or {output!r}."
                message = f"an output's term is only a shape, so it can't be stubbed. {advice}"
                self._report.error(("nodes", key), message)

    def _read_by(self, values: Iterable[Expr]) -> list[str]:
        found = (read for value in values for read in reads(value) if read.scope == "node")
        return [self._chosen.get(read.name) or _key(read.name, read.port) for read in found]

    def _read(self, wires: Iterable[Wired], fallback: Location) -> list[str]:
        """Types some wires, and gives the tasks that they need."""
        values = []
        for wire in wires:
            subject = f"port {wire.at[2]!r}: " if wire.at else ""
            with self._report.catching(wire.at or fallback, subject):
                written = {"expr": wire.expr} if wire.expr else {"from": wire.source}
                value = self.flow.values.read(written, ANY)
                if value.type == BOOL:
                    value = build(FLOAT, "call", value, detail=float)
                values.append(convert(value, FLOAT))
                self.values[wire] = values[-1]
        return self._read_by(values)

    def _add_variable(self, variable: Variable) -> None:
        needs = self._read([variable.value] if variable.value else [], ("nodes", variable.name))
        self._add(variable.name, variable, needs)
        for term in sorted(variable.terms, key=lambda each: (places_of(each), each.node)):
            needs = self._read_by_term(term, self.value_of(variable))
            is_on = term.enabled and variable.enabled
            self._add(term.node, TermOf(variable, term), [variable.name, *needs] if is_on else [])

    def _read_by_term(self, term: Term, x: Expr) -> list[str]:
        needs = self._read(wires_of(term), ("nodes", term.node))
        if not is_crisp(term) or not all(wire in self.values for wire in wires_of(term)):
            return needs
        with self._report.catching(("nodes", term.node, "formula"), "its formula: "):
            self.formulas[term.node] = formula = self._formula(term, x)
            needs += self._read_by([formula])
        return needs

    def _formula(self, term: Term, x: Expr) -> Expr:
        def number(value: float | Wired) -> Expr:
            return self.values[value] if isinstance(value, Wired) else Const(FLOAT, float(value))

        values = parameters_of(term)
        if term.shape == "function":
            return parse_formula(values["formula"], lambda name: self._named(name, x))
        if term.shape == "constant":
            return number(values["value"])
        factors = (values[port] or () for port in ("coefficients", "values"))
        pairs = zip(*(each if isinstance(each, tuple) else () for each in factors), strict=False)
        total = None
        for factor, value in (*pairs, (values["constant"], None)):
            is_negative = total is not None and not isinstance(factor, Wired) and factor < 0
            size = abs(factor) if is_negative and not isinstance(factor, Wired) else factor
            part = number(size)
            if value is not None:
                part = number(value) if size == 1 else build(FLOAT, "*", part, number(value))
            if factor != 0:
                total = build(FLOAT, "-" if is_negative else "+", total, part) if total else part
        return total or Const(FLOAT, 0.0)

    def _named(self, name: str, x: Expr) -> Expr:
        graph = self.flow.job.graph
        if name == "x" and all(
            v.name != name for v in (*self.system.variables, *self.system.outputs)
        ):
            return x
        if name in graph.nodes or name.startswith("inputs."):
            return self.flow.values.wire(name)
        if name in graph.inputs:
            return self.flow.values.wire(f"inputs.{name}")
        advice = suggestion(name, [*graph.nodes, *graph.inputs], "Check the spelling.")
        raise Problem(f"there is no node or input {name[:60]!r}.{advice}")

    def _add_block(self, block: Block) -> None:
        rules = [rule for rule in block.rules if rule.enabled and block.enabled]
        for rule in block.rules:
            needs = list(self._read_by_rule(rule))
            if rule.enabled and block.enabled:
                self._add(rule.key, RuleOf(block, rule), needs)
        if chooses(block) and rules:
            self._add(block.name, block, [rule.key for rule in rules])

    def _read_by_rule(self, rule: Rule) -> Iterator[str]:
        for part in (*_asked(rule.condition), rule.weight):
            if isinstance(part, Wired):
                yield from self._read([part], ("nodes", rule.node, "text"))
            elif isinstance(part, Is):
                owner, term = self.find(part)
                if term and owner.enabled and "any" not in part.hedges:
                    yield term.node

    def _add_output(self, output: Output) -> None:
        effects = effects_on(self.system, output)
        read: dict[str, list[str]] = {}
        for term in output.terms:
            own = self.effects[term.node] = [each for each in effects if each.term is term]
            self._add(term.node, TermOf(output, term), list(map(self._strength_of, own)))
            read[term.node] = self._read_by_term(term, Read(FLOAT, "node", term.node))
        if self._report.failed:
            return
        method = self.methods[output.name] = choose(output, effects, self._report)
        needs = [self._strength_of(p.effect) if p.effect else p.term.node for p in method.parts]
        if isinstance(method, Weighted):
            needs += [key for part in method.parts for key in read[part.term.node]]
        self._add(output.name, output, needs)

    def _strength_of(self, effect: Effect) -> str:
        return self._chosen.get(effect.rule.key, effect.rule.key)

    def _sort(self) -> None:
        rank = {key: index for index, key in enumerate(self.tasks)}
        edges = [(need, key) for key, needs in self._needs.items() for need in needs]
        self.order, cycles = sort(self.tasks, edges, key=rank.__getitem__)
        for cycle in cycles:
            advice = "Change a rule or a wire, or put a time.previous node in the loop."
            message = f"its data goes round in a cycle: {spelled(cycle)}. {advice}"
            self._report.error(("nodes", cycle[0].partition(".")[0]), message)
