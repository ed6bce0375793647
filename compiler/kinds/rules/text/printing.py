"""Writes a rule set as text that reads back to the same rules."""

import ast
import re

from .model import FALSE, TRUE, Declaration, Formula, RuleSet, Source, TextRule, word
from .spelling import lookalikes


def print_rules(rules: RuleSet) -> str:
    """The whole text."""
    inputs = [_declaration(rules, "input", name, each) for name, each in rules.inputs.items()]
    concluded = {fact for rule in rules.rules for fact in rule.facts}
    alike = lookalikes({**rules.inputs, **rules.facts})
    facts = []
    for name, fact in rules.facts.items():
        is_given = name in rules.inputs and fact.default == Formula(Source(f"inputs.{name}"))
        if fact.doc or (fact.default and not is_given) or name not in concluded or name in alike:
            facts.append(_declaration(rules, "fact", name, fact))
    if set(rules.outputs) != rules.facts.keys():
        facts.append(f"output {', '.join(map(word, rules.outputs))}".rstrip())
    lines = []
    for rule in rules.rules:
        label = "" if is_automatic(rule) else f"{word(rule.name)}: "
        lines.append(_commented(rule.doc, label + rule_line(rules, rule)))
    blocks = [[_commented(rules.doc)] if rules.doc.strip() else [], inputs, facts, lines]
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks if block)


def rule_line(rules: RuleSet, rule: TextRule) -> str:
    """One rule, without its name and its doc."""
    is_alone = len(rule.conditions) == 1
    conditions = [_bracketed(rules, each, is_alone=is_alone) for each in rule.conditions]
    value = _bracketed(rules, rule.gives)
    form = "{0}" if rule.gives == TRUE else "not {0}" if rule.gives == FALSE else "{0} = {1}"
    conclusions = (form.format(word(fact), value) for fact in rule.facts)
    ending = f", priority {rule.priority}" * bool(rule.priority) + ", bypassed" * rule.bypass
    return f"if {' and '.join(conditions) or 'true'} then {' and '.join(conclusions)}{ending}"


def is_automatic(rule: TextRule) -> bool:
    """Whether its name is one that nobody chose."""
    stem = re.sub(r"_\d+$", "", rule.name)
    return stem in ("", "rule", *(f"{fact}_rule" for fact in rule.facts))


def _bracketed(rules: RuleSet, formula: Formula, *, is_alone: bool = False) -> str:
    tree, text = formula.tree, rules.show(formula)
    is_choice = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or) and is_alone
    return f"({text})" if isinstance(tree, ast.BoolOp | ast.IfExp) and not is_choice else text


def _declaration(rules: RuleSet, section: str, name: str, declared: Declaration) -> str:
    kind = declared.type and f": {declared.type}"
    default = f" = {_bracketed(rules, declared.default)}" if declared.default else ""
    return _commented(declared.doc, f"{section} {word(name)}{kind}{default}")


def _commented(doc: str, *lines: str) -> str:
    return "\n".join([*(f"# {line}".rstrip() for line in doc.strip().splitlines()), *lines])
