"""Reads a graph, however faulty, in the terms of text."""

import ast
import itertools
import unicodedata
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from .....graphs import GraphFile, Node
from .....graphs.model import items_of, split_reference, wires_in
from .....nodes.library.structure import CONSTANTS, parse_expression
from .....nodes.node_types import RESULT
from ....dataflow.sorting import sort
from ..strata import groups_in_order
from .formulas import is_too_deep
from .model import (
    EXPRESSION,
    FACT,
    FALSE,
    RULE,
    TRUE,
    Declaration,
    Formula,
    RuleSet,
    Source,
    TextRule,
    constant,
    is_plain,
)


@dataclass
class Drawn:
    """A graph's rules, and how its file writes each formula."""

    rules: RuleSet = field(default_factory=RuleSet)
    conditions: dict[Formula, tuple[str, Any]] = field(default_factory=dict)  # with its port
    values: dict[Formula, Any] = field(default_factory=dict)
    expressions: dict[str, Formula] = field(default_factory=dict)  # nodes that only rules read


def read_graph(graph: GraphFile) -> Drawn:
    """What text can say of a graph. Its other nodes appear by name."""
    return _Reader(graph).read()


class _Reader:
    def __init__(self, graph: GraphFile) -> None:
        self._graph = graph
        self._drawn = Drawn()
        self._facts = {n: node for n, node in sorted(graph.nodes.items()) if node.type == FACT}
        self._inputs = {unicodedata.normalize("NFKC", name): name for name in graph.inputs}

    def read(self) -> Drawn:
        graph, drawn, found = self._graph, self._drawn, self._drawn.rules
        rules_of = {name: self._rules_of(fact) for name, fact in self._facts.items()}
        facts_of: dict[str, list[str]] = {}
        for fact, rules in rules_of.items():
            for rule in rules:
                facts_of.setdefault(rule, []).append(fact)
        self._find_expressions({*facts_of, *self._facts})
        rest = graph.nodes.keys() - {*facts_of, *self._facts, *drawn.expressions}
        found.doc, found.others = graph.doc, rest
        found.inputs = {name: _input(written) for name, written in graph.inputs.items()}
        found.facts = {name: self._fact(node) for name, node in self._facts.items()}
        rules = {name: self._rule(graph.nodes[name], facts) for name, facts in facts_of.items()}
        found.rules = [rules[name] for name in _in_order(rules, rules_of)]
        for name, written in graph.outputs.items():
            source = written.get("from") if isinstance(written, dict) else None
            if name in self._facts and source in (name, f"{name}.{RESULT}"):
                found.outputs.append(name)
        return drawn

    def _rules_of(self, fact: Node) -> list[str]:
        nodes, wires = self._graph.nodes, wires_in(fact.keys.get("rules"), ())
        return list({w.node: 0 for w in wires if w.node in nodes and nodes[w.node].type == RULE})

    def _find_expressions(self, owners: set[str]) -> None:
        read, shared = set(), set()
        for wire in self._graph.wires():
            is_owned = wire.location[0] == "nodes" and wire.location[1] in owners
            (read if is_owned else shared).add(wire.node)
        found = {}
        for name in sorted(read - shared):
            node = self._graph.nodes.get(name)
            if node and node.type == EXPRESSION and not node.bypass:
                ports = {key: value for key, value in node.keys.items() if key != "expression"}
                if all(map(_is_wire, ports.values())):
                    found[name] = self._expression(node.keys.get("expression"), ports)
        self._drawn.expressions = {name: each for name, each in found.items() if each}

    def _fact(self, node: Node) -> Declaration:
        if "default" in node.keys:
            return Declaration("", self._value(node.keys["default"]), node.doc)
        # In text, an input is the default of a fact with its name, unless another is given.
        return Declaration("", FALSE if node.name in self._graph.inputs else None, node.doc)

    def _rule(self, node: Node, facts: list[str]) -> TextRule:
        conditions = []
        for port in ("when", "unless"):
            for _, written in items_of(node.keys.get(port), ()):
                formula = self._formula(written)
                conditions.append(formula if port == "when" else formula.negated())
                self._drawn.conditions.setdefault(conditions[-1], (port, written))
        gives = self._value(node.keys["gives"]) if "gives" in node.keys else TRUE
        priority = node.keys.get("priority", 0)
        priority = priority if isinstance(priority, int) else 0
        conditions = [each for each in conditions if each != TRUE]
        return TextRule(conditions, facts, gives, priority, node.bypass, node.name, node.doc)

    def _value(self, written: Any) -> Formula:
        formula = self._formula(written)
        self._drawn.values.setdefault(formula, written)
        return formula

    def _formula(self, written: Any) -> Formula:
        if _is_wire(written):
            node, _ = split_reference(written["from"])
            return self._drawn.expressions.get(node) or Formula(self._source(written["from"]))
        if is_plain(written):
            return constant(written)
        text = written.get("expr", written) if isinstance(written, dict) else written
        return self._expression(text, {}) or Formula(ast.Name(" ".join(str(text).split())))

    def _source(self, reference: str) -> Source:
        node, port = split_reference(reference)
        if node == "inputs" and port is None and len(self._graph.inputs) == 1:
            return Source(f"inputs.{next(iter(self._graph.inputs))}")
        return Source(node if node in self._facts else reference)

    def _expression(self, text: Any, ports: dict[str, Any]) -> Formula | None:
        try:
            tree = parse_expression(text) if isinstance(text, str) else None
        except ValueError:
            return None
        if tree is None or is_too_deep(tree):
            return None
        sources = {name: Source(f"inputs.{given}") for name, given in self._inputs.items()}
        for port, wire in ports.items():
            sources[unicodedata.normalize("NFKC", port)] = self._source(wire["from"])
        return Formula(_Sourcing(sources).visit(tree))


class _Sourcing(ast.NodeTransformer):
    def __init__(self, sources: dict[str, Source]) -> None:
        self._sources = sources

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._sources or node.id not in CONSTANTS:
            return self._sources.get(node.id) or Source(f"inputs.{node.id}")
        return ast.Constant(node.id == "true") if node.id in ("true", "false") else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        return ast.Call(node.func, [self.visit(each) for each in node.args], node.keywords)


def _is_wire(written: Any) -> bool:
    return isinstance(written, dict) and isinstance(written.get("from"), str)


def _input(written: Any) -> Declaration:
    table = written if isinstance(written, dict) else {"default": written}
    value = table.get("default")
    implied = "str" if "choices" in table else type(value).__name__
    kind = table.get("type", implied if implied in ("bool", "int", "float", "str") else "")
    default = constant(value) if is_plain(value) else None
    return Declaration(str(kind), default, str(table.get("doc", "")))


def _in_order(rules: dict[str, TextRule], rules_of: dict[str, list[str]]) -> list[str]:
    """Facts follow those that they read, and each fact's rules keep their order."""
    needs = nx.DiGraph()
    needs.add_nodes_from(rules_of)
    for rule in rules.values():
        sources = (each for formula in (*rule.conditions, rule.gives) for each in formula.sources())
        needs.add_edges_from(itertools.product(filter(rules_of.__contains__, sources), rule.facts))
    ranks = {fact: rank for rank, group in enumerate(groups_in_order(needs)) for fact in group}
    places = {name: (min(ranks[fact] for fact in rule.facts), name) for name, rule in rules.items()}
    listed = [pair for each in rules_of.values() for pair in itertools.pairwise(each)]
    return sort(rules, listed, listed, places.__getitem__).order
