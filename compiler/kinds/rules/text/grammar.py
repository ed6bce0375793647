"""Reads the tokens of one rule."""

import ast
import dataclasses
import itertools
import re
from collections.abc import Iterator

from .....graphs.model import name_fault
from ..base import MAX_CONDITIONS
from .formulas import read_formula
from .model import FALSE, TRUE, Formula, TextRule, word
from .tokens import Mistake, Token, shown, split

MAX_NAME = 200

_BEFORE_PRIORITY = (",", "(", "[", ")", "]", "true", "false", "none")
_EXAMPLE = "as in `if hungry and not armed then flee`"


def read_rule(tokens: list[Token], doc: str) -> list[TextRule]:
    """The nodes that one rule makes. Their names are as they were typed. Raises `Mistake`."""
    rule = TextRule([], [], doc=doc)
    tokens = _take_ending(rule, _take_label(rule, tokens))
    if not (tokens and tokens[0].means("if", "when")):
        raise Mistake(_no_rule(tokens))
    condition, *rest = split(tokens[1:], "then")
    if sum(each.means("(", "[") - each.means(")", "]") for each in tokens):
        raise Mistake("the rule's brackets don't match.")
    if any(a.means("else") and b.means("if") for a, b in itertools.pairwise(tokens)):
        raise Mistake("there is no `else if`. Write a rule for each case, with a priority.")
    if len(rest) != 1:
        cause = "has more than one `then`" if rest else "has no `then`"
        raise Mistake(f"the rule {cause}. Write one rule a line, {_EXAMPLE}.")
    while condition and condition[-1].means(",", ":"):
        condition.pop()
    if not condition:
        raise Mistake(f"the rule has no condition. Write one, {_EXAMPLE}, or `if true`.")
    tree = read_formula(condition)
    then, *otherwise = split(rest[0], "else")
    if len(otherwise) > 1:
        raise Mistake("the rule has more than one `else`. Write a rule for each case.")
    rules = list(_concluding(dataclasses.replace(rule, conditions=_conditions(tree)), then))
    for tokens in otherwise:
        opposite = _conditions(ast.UnaryOp(ast.Not(), tree))
        rules += _concluding(
            dataclasses.replace(rule, conditions=opposite, name="", doc=""), tokens
        )
    return rules


def _take_label(rule: TextRule, tokens: list[Token]) -> list[Token]:
    if not is_labelled(tokens):
        return tokens
    label = split(tokens, ":")[0]
    if named := _take_ending(rule, label):
        rule.name = "_".join(each.text for each in named)
        if fault := name_fault(rule.name):
            raise Mistake(fault)
    return tokens[len(label) + 1 :]


def _take_ending(rule: TextRule, tokens: list[Token]) -> list[Token]:
    """Reads `priority 2` and `bypassed`, which may be in brackets or after a comma."""
    if len(tokens) > 2 and tokens[-1].means("bypassed") and tokens[-2].means(","):
        rule.bypass, tokens = True, tokens[:-2]
    ending = tokens[-6:]
    start = max((n for n, each in enumerate(ending) if each.means("priority")), default=None)
    if start is None or not any(each.kind == "number" for each in ending[start:]):
        return tokens
    before, after = tokens[: len(tokens) - len(ending) + start], ending[start + 1 :]
    is_a_name = before and before[-1].kind == "sign" and not before[-1].means(*_BEFORE_PRIORITY)
    if is_a_name or any(each.is_name or each.means("then") for each in after):
        return tokens
    number = "".join(each.text for each in after if not each.means(")", "]", ":", "="))
    if not re.fullmatch(r"[-+]?\d{1,9}", number):
        raise Mistake(f"a priority is a whole number of up to 9 digits, and not {number[:20]}.")
    rule.priority = int(number)
    while before and before[-1].means(",", "(", "[", "with"):
        before.pop()
    return before


def _concluding(rule: TextRule, tokens: list[Token]) -> Iterator[TextRule]:
    """A node for each value that the rule gives."""
    if tokens and tokens[-1].means(","):
        tokens = tokens[:-1]
    if not tokens:
        raise Mistake(f"the rule has no conclusion. Write one, {_EXAMPLE}.")
    facts: dict[Formula, list[str]] = {}
    for part in split(tokens, "and", ","):
        fact, gives = _conclusion(part)
        facts.setdefault(gives, []).append(fact)
    for gives, names in facts.items():
        yield dataclasses.replace(rule, facts=list(dict.fromkeys(names)), gives=gives)
        rule = dataclasses.replace(rule, name="", doc="")


def _conclusion(tokens: list[Token]) -> tuple[str, Formula]:
    if len(split(tokens, "or")) > 1:
        raise Mistake("a rule can't conclude one thing `or` another. Write a rule for each.")
    is_denial = len(tokens) > 1 and tokens[0].means("not")
    has_value = len(tokens) > 2 and tokens[1].means("=", "==", "is")
    named = tokens[:1] if has_value else tokens[is_denial:]
    name = read_name(named, 'a conclusion, such as `flee` or `action = "flee"`')
    return name, Formula(read_formula(tokens[2:])) if has_value else (TRUE, FALSE)[is_denial]


def read_name(tokens: list[Token], wanted: str) -> str:
    """The one name that some tokens must be. Raises `Mistake`."""
    if len(tokens) == 1 and tokens[0].is_name:
        if len(tokens[0].text) > MAX_NAME:
            raise Mistake(f"a name is over the limit of {MAX_NAME} characters.")
        return tokens[0].text
    advice = ""
    if any(each.means("unless") for each in tokens):
        advice = " Put an exception before `then`, with `and not`."
    elif any(each.means("priority") for each in tokens[1:]):
        advice = " A priority is a whole number, and comes last."
    elif len(tokens) > 1 and all(each.is_name or each.means("-") for each in tokens):
        joined = "_".join(each.text for each in tokens if each.is_name)
        advice = f" A name is one word, as in {joined[:60]}."
    elif len(tokens) == 1 and tokens[0].kind == "number":
        advice = " Write decimals with a point, as in 1.5."
    raise Mistake(f"expected {wanted}, but found {shown(tokens) if tokens else 'none'}.{advice}")


def is_labelled(tokens: list[Token]) -> bool:
    """Whether they are a rule with its name in front."""
    label, *rest = split(tokens, ":")
    is_rule = bool(rest and rest[0]) and rest[0][0].means("if", "when")
    return is_rule and not any(each.means("if", "then") for each in label)


def _no_rule(tokens: list[Token]) -> str:
    if tokens and tokens[0].means("else", "otherwise", "default"):
        return 'for a value where no rule applies, write a line such as `fact action = "idle"`.'
    if len(tokens) == 1 and tokens[0].is_name:
        name = word(tokens[0].text)
        return f"{shown(tokens)} is no rule. Write `input {name}`, or `fact {name} = true`."
    return (
        f"{shown(tokens)} is no rule. A line starts with `if`, `input`, `fact` or `output`, "
        "and a comment with #."
    )


def _conditions(tree: ast.expr) -> list[Formula]:
    """The parts between its outer `and`s."""
    match tree:
        case ast.BoolOp(ast.And(), parts):
            found = [each for part in parts for each in _conditions(part)]
            if len(found) > MAX_CONDITIONS:
                raise Mistake(
                    f"the rule is over the limit of {MAX_CONDITIONS} conditions. Split it."
                )
            return found
        case ast.UnaryOp(ast.Not(), ast.UnaryOp(ast.Not(), inner)):
            return _conditions(inner)
        case ast.Constant(True):
            return []
    inner = tree.operand if isinstance(tree, ast.UnaryOp) else tree
    if isinstance(inner, ast.BinOp):
        advice = "Compare it with something. In a name, write _ in place of -."
        raise Mistake(f"`{Formula(inner).text(word)[:60]}` is neither true nor false. {advice}")
    return [Formula(tree)]
