"""What a text says, and what a graph says in the text's terms."""

import ast
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from .....nodes.library.structure import CONSTANTS
from ....emit.code import quoted

RULE, FACT, EXPRESSION = "rules.rule", "rules.fact", "math.expression"
KEYWORDS = ("if", "then", "else", "and", "or", "not", "is", "in", "true", "false", "none")


class Source(ast.Name):
    """A value in a formula. Its `id` is what a wire would say, such as `inputs.health`."""


class Formula:
    """A condition or a value. Two are equal if they are written alike and read the same things."""

    def __init__(self, tree: ast.expr) -> None:
        self.tree = tree
        self._key = self.text(repr)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def text(self, spell: Callable[[str], str]) -> str:
        """As an expression, with a word for each source."""
        return ast.unparse(_spelled(self.tree, spell))

    def sources(self) -> list[str]:
        """What it reads."""
        return list(dict.fromkeys(p.id for p in ast.walk(self.tree) if isinstance(p, Source)))

    def negated(self) -> "Formula":
        """With `not` in front."""
        return Formula(ast.UnaryOp(ast.Not(), self.tree))

    def literal(self) -> Any:
        """Its value, if a graph file can hold that as it is, or else None."""
        try:
            value = ast.literal_eval(self.tree)
        except (ValueError, TypeError):
            return None
        return value if is_plain(value) else None


def is_plain(value: Any) -> bool:
    """Whether text and TOML both write a value as a literal."""
    if isinstance(value, list):
        return all(map(is_plain, value))
    return isinstance(value, int | float | str) and value == value  # noqa: PLR0124 - not NaN


def constant(value: Any) -> Formula:
    """A plain value."""
    return Formula(ast.parse(ast.unparse(ast.Constant(value)), mode="eval").body)


def _spelled(part: Any, spell: Callable[[str], str]) -> Any:
    """A copy of a tree, for `ast.unparse`, which prints whatever a `Name` holds."""
    match part:
        case Source():
            return ast.Name(spell(part.id))
        case ast.Constant(bool() | str() as value):
            return ast.Name(quoted(value) if isinstance(value, str) else str(value).lower())
        case list():
            return [_spelled(each, spell) for each in part]
        case ast.expr():
            return type(part)(**{key: _spelled(each, spell) for key, each in ast.iter_fields(part)})
    return part


TRUE, FALSE = constant(True), constant(False)


@dataclass
class TextRule:
    """One `rules.rule` node. With no `name` it takes one from its first fact."""

    conditions: list[Formula]
    facts: list[str]
    gives: Formula = TRUE
    priority: int = 0
    bypass: bool = False
    name: str = ""
    doc: str = ""


@dataclass
class Declaration:
    """An input, whose default is a literal, or a fact."""

    type: str = ""
    default: Formula | None = None
    doc: str = ""


@dataclass
class RuleSet:
    """The rules are in order, which settles ties. `others` are a graph's other data nodes."""

    doc: str = ""
    inputs: dict[str, Declaration] = field(default_factory=dict)
    facts: dict[str, Declaration] = field(default_factory=dict)
    rules: list[TextRule] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    others: Collection[str] = ()

    def spell(self, source: str) -> str:
        """How text names a source. A node hides an input of the same name."""
        node, dot, port = source.partition(".")
        if node == "inputs" and dot and port not in self.facts and port not in self.others:
            return word(port)
        return word(node) + (dot and f".{word(port)}")

    def show(self, formula: Formula) -> str:
        """A formula, as it would be typed."""
        return formula.text(self.spell)


def word(name: str) -> str:
    """A name, in backticks if it needs them."""
    is_bare = name.isidentifier() and unicodedata.is_normalized("NFC", name)
    if is_bare and name.lower() not in KEYWORDS and name not in CONSTANTS:
        return name
    return f"`{name.replace('`', '``')}`"
