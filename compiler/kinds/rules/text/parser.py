"""Reads rules as people type them. docs/rules.md gives the grammar."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from .....graphs import Diagnostic, GraphError
from .....graphs.diagnostics import suggestion
from .....graphs.model import name_fault
from ....report import MAX_ERRORS
from .formulas import read_formula
from .grammar import is_labelled, read_name, read_rule
from .model import FALSE, Declaration, Formula, RuleSet, Source, TextRule, word
from .naming import Naming
from .tokens import STARTERS, Mistake, Statement, Token, shown, split, statements

MAX_CHARACTERS = 1_000_000
MAX_RULES = 5_000

_TYPES = {bool: "bool", int: "float", float: "float", str: "str"}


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
        elif tokens[0].means(*STARTERS[2:]) and not is_labelled(tokens):
            section = tokens[0].text.lower().removesuffix("s")
            if section == "output" and self._outputs is None:
                self._outputs = {}
            listed = tokens[2:] if tokens[1:] and tokens[1].means(":") else tokens[1:]
            for part in filter(None, split(listed, ",")):
                self._declare(section, part, doc)
                doc = ""
        else:
            for rule in read_rule(tokens, doc):
                self._rules.append((self._line, rule))
                for fact in rule.facts:
                    self._add_fact(fact)

    def _declare(self, section: str, tokens: list[Token], doc: str) -> None:
        head, *values = split(tokens, "=")
        named, *types = split(head, ":")
        name = read_name(named, f"the name of the {section}")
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
