"""Orders facts and data nodes into strata, and refuses the cycles that have no one answer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import networkx as nx

from ...dataflow import Step
from ...dataflow.sorting import spelled
from ...expressions.form import Expr, Op, Read, reads
from ...report import Report
from .base import Fact, RuleBase
from .logic import is_constant

_NEGATION = "a negation"


class Cycle(NamedTuple):
    """Facts that support each other, in the order that settles them in the fewest rounds."""

    facts: list[Fact]


Stratum = Step | Fact | Cycle


class _Use(NamedTuple):
    source: str
    rule: str = ""
    obstacle: str = ""  # why more of the source needn't mean more of its user


def stratify(base: RuleBase, steps: Sequence[Step], report: Report) -> list[Stratum]:
    """Everything, each after what it reads."""
    uses = {name: list(_uses_of(fact)) for name, fact in base.facts.items()}
    steps_of: dict[str, list[Step]] = {}
    for step in steps:
        node = step.key[0]
        steps_of.setdefault(node, []).append(step)
        uses.setdefault(node, []).extend(_uses_in(step.value, "", f"the node {node!r}"))
    needs = nx.DiGraph()
    needs.add_nodes_from(sorted(uses))
    needs.add_edges_from(sorted((name, use.source) for name in uses for use in uses[name]))
    strata: list[Stratum] = []
    for names in groups_in_order(needs.reverse(copy=False)):
        first = min(names)
        if len(names) == 1 and not needs.has_edge(first, first):
            strata += steps_of.get(first) or [base.facts[first]]
            continue
        knot = nx.DiGraph((a, b) for a in sorted(names) for b in needs[a] if b in names)
        inner = [(name, use) for name in sorted(names) for use in uses[name] if use.source in names]
        if blocked := [(name, use) for name, use in inner if use.obstacle]:
            _report_cycle(knot, *blocked[0], report)
        else:
            strata.append(Cycle([base.facts[name] for name in nx.dfs_postorder_nodes(knot, first)]))
    return strata


def groups_in_order(graph: nx.DiGraph) -> list[set[str]]:
    """Each knot, and each name that is in none, after those that lead to it. Ties go by name."""
    groups = nx.condensation(graph)
    members = [groups.nodes[index]["members"] for index in range(len(groups))]
    order = nx.lexicographical_topological_sort(groups, lambda index: min(members[index]))
    return [members[index] for index in order]


def _uses_of(fact: Fact) -> Iterator[_Use]:
    yield from _uses_in(fact.default, "", f"the default of {fact.name!r}")
    for rule in fact.rules:
        if not fact.is_flag:
            obstacle = f"{fact.name!r}, which has a value"
        else:
            obstacle = "" if is_constant(rule.gives, True) else _NEGATION
        yield from _uses_in(rule.condition, rule.name, obstacle)
        yield from _uses_in(rule.gives, rule.name, obstacle)


def _uses_in(expr: Expr, rule: str, obstacle: str) -> Iterator[_Use]:
    if isinstance(expr, Op) and expr.op in ("and", "or", "not"):
        inner = obstacle or _NEGATION * (expr.op == "not")
        for operand in expr.operands:
            yield from _uses_in(operand, rule, inner)
    else:
        obstacle = obstacle or "an expression" * (not isinstance(expr, Read))
        yield from (_Use(each.name, rule, obstacle) for each in reads(expr) if each.scope == "node")


def _report_cycle(needs: nx.DiGraph, user: str, use: _Use, report: Report) -> None:
    path: list[str] = nx.shortest_path(needs, use.source, user)[::-1]  # pyright: ignore[reportAssignmentType, reportArgumentType]
    if use.obstacle == _NEGATION:
        path[-1] = f"not {path[-1]}"
    report.error(
        ("nodes", use.rule or user),
        f"{user!r} depends on itself through {use.obstacle}: {spelled([*path, user])}. "
        "A cycle can only have `and` and `or` in it. Break it, or read the last call's value "
        "through a time.previous node.",
    )
