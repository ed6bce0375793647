"""Reads rules as people type them. docs/rules.md gives the grammar."""

import ast
import dataclasses
import itertools
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from .....graphs import Diagnostic, GraphError
from .....graphs.diagnostics import suggestion
from .....graphs.model import name_fault
from ....report import MAX_ERRORS
from ..base import MAX_CONDITIONS
from .formulas import read_formula
from .model import FALSE, TRUE, Declaration, Formula, RuleSet, Source, TextRule, word
from .naming import Naming
from .tokens import STARTERS, Mistake, Statement, Token, shown, split, statements

MAX_CHARACTERS = 1_000_000
MAX_RULES = 5_000
MAX_NAME = 200

_TYPES = {bool: "bool", int: "float", float: "float", str: "str"}
_BEFORE_PRIORITY = (",", "(", "[", ")", "]", "true", "false", "none")
_EXAMPLE = "as in `if hungry and not armed then flee`"


def parse(text: str, path: Path, others: Collection[str] = ()) -> RuleSet:
    """`others` are the data nodes that it may name. Raises `GraphError`, with every fault."""
    if len(text) > MAX_CHARACTERS:
        raise GraphError.at(path, f"the text is over {MAX_CHARACTERS:,} characters. Split it.")
    return _Parser(path, others).parse(text)


class _Parser:
    def __init__(self, path: Path, others: Collection[str]) -> None:
        self._path = path
        self._set = RuleSet(others=others)
        self._faults: list[Diagnostic] = []
        self._line = 1
        self._lines: dict[str, int] = {}  # where each fact and input first stands
        self._declared: dict[tuple[str, str], int] = {}
        self._rules: list[tuple[int, TextRule]] = []
        self._outputs: dict[str, int] | None = None

    def parse(self, text: str) -> RuleSet:
        for statement in statements(text):
            with self._at(statement.line):
                self._statement(statement)
            if len(self._rules) > MAX_RULES:
                message = f"there are more rules than the limit of {MAX_RULES:,}. Split the text."
                raise GraphError.at(self._path, message, statement.line)
        if not self._faults:  # or else a lost conclusion would seem to be a misspelt name
            self._resolve()
        if self._faults:
            raise GraphError(sorted(dict.fromkeys(self._faults), key=lambda fault: fault.line))
        return self._set

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        self._line = line
        try:
            yield
        except Mistake as mistake:
            self._faults.append(Diagnostic(self._path, line, str(mistake)))
            if len(self._faults) >= MAX_ERRORS:
                raise GraphError(self._faults) from None

    def _statement(self, statement: Statement) -> None:
        tokens, doc = statement.tokens, "\n".join(statement.comments).strip()
        if statement.mistake:
            raise Mistake(statement.mistake)
        while tokens and tokens[-1].means("."):
            tokens.pop()
        if not tokens:
            self._set.doc = f"{self._set.doc}\n\n{doc}".strip()
        elif tokens[0].means(*STARTERS[2:]) and not _is_labelled(tokens):
            section = tokens[0].text.lower().removesuffix("s")
            if section == "output" and self._outputs is None:
                self._outputs = {}
            listed = tokens[2:] if tokens[1:] and tokens[1].means(":") else tokens[1:]
            for part in filter(None, split(listed, ",")):
                self._declare(section, part, doc)
                doc = ""
        else:
            self._rule(tokens, doc)

    def _declare(self, section: str, tokens: list[Token], doc: str) -> None:
        head, *values = split(tokens, "=")
        named, *types = split(head, ":")
        name = self._name(named, f"the name of the {section}")
        if len(values) > 1 or len(types) > 1 or not all(values + types):
            raise Mistake(f"{shown(tokens)} can't be read. Write `input health: float = 100`.")
        if section == "output" and self._outputs is not None and not (values or types):
            self._outputs.setdefault(name, self._line)
            return
        if section == "output" or (types and section == "fact"):
            raise Mistake(
                f"{name!r} takes its type and its value from its rules. Remove them here."
            )
        if first := self._declared.get((section, name)):
            raise Mistake(f"{name!r} is already declared, on line {first}. Remove one of the two.")
        self._declared[section, name] = self._line
        default = Formula(read_formula(values[0])) if values else None
        if section == "fact":
            self._add_fact(name)
            self._set.facts[name] = Declaration("", default, doc)
            return
        if default and default.literal() is None:
            raise Mistake(
                f"{name!r} needs a plain default: a number, true, false or text in quotes."
            )
        written = "".join("None" if t.means("none") else t.text for each in types for t in each)
        kind = written.replace("|", " | ") or _TYPES.get(type(default and default.literal()), "")
        self._set.inputs[name] = Declaration(kind, default, doc)
        self._lines.setdefault(name, self._line)

    def _rule(self, tokens: list[Token], doc: str) -> None:
        rule = TextRule([], [], doc=doc)
        tokens = self._take_ending(rule, self._take_label(rule, tokens))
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
        self._conclude(dataclasses.replace(rule, conditions=_conditions(tree)), then)
        for tokens in otherwise:
            opposite = _conditions(ast.UnaryOp(ast.Not(), tree))
            self._conclude(dataclasses.replace(rule, conditions=opposite, name="", doc=""), tokens)

    def _take_label(self, rule: TextRule, tokens: list[Token]) -> list[Token]:
        if not _is_labelled(tokens):
            return tokens
        label = split(tokens, ":")[0]
        if named := self._take_ending(rule, label):
            rule.name = "_".join(each.text for each in named)
            if fault := name_fault(rule.name):
                raise Mistake(fault)
        return tokens[len(label) + 1 :]

    def _take_ending(self, rule: TextRule, tokens: list[Token]) -> list[Token]:
        """Reads `priority 2` and `bypassed`, which may be in brackets or after a comma."""
        if len(tokens) > 2 and tokens[-1].means("bypassed") and tokens[-2].means(","):
            rule.bypass, tokens = True, tokens[:-2]
        ending = tokens[-6:]
        start = next((n for n, each in enumerate(ending) if each.means("priority")), None)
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

    def _conclude(self, rule: TextRule, tokens: list[Token]) -> None:
        """Adds a node for each value that the rule gives."""
        if tokens and tokens[-1].means(","):
            tokens = tokens[:-1]
        if not tokens:
            raise Mistake(f"the rule has no conclusion. Write one, {_EXAMPLE}.")
        facts: dict[Formula, list[str]] = {}
        for part in split(tokens, "and", ","):
            fact, gives = self._conclusion(part)
            facts.setdefault(gives, []).append(fact)
        for gives, names in facts.items():
            made = dataclasses.replace(rule, facts=list(dict.fromkeys(names)), gives=gives)
            self._rules.append((self._line, made))
            rule = dataclasses.replace(rule, name="", doc="")

    def _conclusion(self, tokens: list[Token]) -> tuple[str, Formula]:
        if len(split(tokens, "or")) > 1:
            raise Mistake("a rule can't conclude one thing `or` another. Write a rule for each.")
        is_denial = len(tokens) > 1 and tokens[0].means("not")
        has_value = len(tokens) > 2 and tokens[1].means("=", "==", "is")
        named = tokens[:1] if has_value else tokens[is_denial:]
        name = self._name(named, 'a conclusion, such as `flee` or `action = "flee"`')
        self._add_fact(name)
        return name, Formula(read_formula(tokens[2:])) if has_value else (TRUE, FALSE)[is_denial]

    def _name(self, tokens: list[Token], wanted: str) -> str:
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
        raise Mistake(
            f"expected {wanted}, but found {shown(tokens) if tokens else 'none'}.{advice}"
        )

    def _add_fact(self, name: str) -> None:
        if fault := name_fault(name):
            raise Mistake(fault)
        if name in self._set.others:
            raise Mistake(f"{name!r} is already a node, and no fact. Choose another name.")
        self._set.facts.setdefault(name, Declaration())
        self._lines.setdefault(name, self._line)

    def _resolve(self) -> None:
        found = self._set
        naming = Naming(found, self._lines, {name for _, name in self._declared})
        labels: set[str] = set()
        # Conditions first, since they tell most about the inputs' types.
        for line, rule in self._rules:
            with self._at(line):
                rule.conditions = [naming.condition(each, line) for each in rule.conditions]
        for line, rule in self._rules:
            with self._at(line):
                rule.gives = naming.value(rule.gives, line)
                if rule.name in labels or rule.name in found.facts or rule.name in found.others:
                    raise Mistake(f"the name {rule.name!r} is taken. Give the rule another.")
                labels.update(filter(None, [rule.name]))
            found.rules.append(rule)
        for name, fact in found.facts.items():
            with self._at(line := self._declared.get(("fact", name), 1)):
                if fact.default:
                    fact.default = naming.value(fact.default, line)
                elif ("input", name) in self._declared:
                    fact.default = Formula(Source(f"inputs.{name}"))
        for declared in found.inputs.values():
            if not (declared.type or declared.default):
                declared.type, declared.default = "bool", FALSE
        for line, message in naming.slips():
            with self._at(line):
                raise Mistake(message)
        for name, line in (self._outputs or {}).items():
            with self._at(line):
                if name not in found.facts:
                    advice = suggestion(name, found.facts, f"Add a rule, or `fact {word(name)}`.")
                    raise Mistake(f"no rule concludes the output {name!r}.{advice}")
        found.outputs = list(found.facts if self._outputs is None else self._outputs)


def _is_labelled(tokens: list[Token]) -> bool:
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
