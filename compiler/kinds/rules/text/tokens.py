"""Cuts text into statements of tokens, and evens out the ways in which people write one thing."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from .model import KEYWORDS

STARTERS = ("if", "when", "input", "inputs", "fact", "facts", "output", "outputs")
_JOINERS = ("and", "or", "then", "else", "priority", "bypassed", ")", "]")
_SYNONYMS = {"&&": "and", "&": "and", "||": "or", "!": "not", "<>": "!=", "≠": "!=", "≤": "<="}
_SYNONYMS |= {"≥": ">=", "=<": "<=", ":=": "=", "->": "then", "→": "then", "\u2212": "-"}
_LEFT, _RIGHT = "\u2018", "\u2019"  # a word processor's single quotes
_LETTER = rf"[^\s!-/:-@\[-^`{{-~“”„{_LEFT}{_RIGHT}≠≤≥→\u2212]"
_TOKEN = re.compile(
    rf"""\#(?P<comment>.*)
    | (?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    | [“„](?P<curly>[^“”"]*+)[“”"] | {_LEFT}(?P<single>[^{_RIGHT}]*+){_RIGHT}
    | `(?P<quoted>(?:[^`]|``)++)`
    | (?P<number>(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)(?!{_LETTER})
    | (?P<word>{_LETTER}++)
    | (?P<sign>&&|\|\||<>|=<|:=|->|[<>=!]=|\*\*|//|\S)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"\s*+(?:[-*•]|\d++[.)])\s*+(?=(?:if|when)\b)", re.IGNORECASE)
_SLASHES = re.compile(r"\s*+//")


class Mistake(Exception):
    """A fault in the statement being read."""


class Token(NamedTuple):
    """A `sign` is an operator or a keyword. A `quoted` name is never taken for a `word`."""

    kind: Literal["word", "quoted", "sign", "number", "text"]
    text: str

    @property
    def is_name(self) -> bool:
        """Whether it can name something."""
        return self.kind in ("word", "quoted")

    def means(self, *words: str) -> bool:
        """Whether it is one of some signs or words, in any case."""
        return self.kind in ("sign", "word") and self.text.lower() in words


@dataclass
class Statement:
    """Its comments are those above it and beside it."""

    line: int
    tokens: list[Token] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    mistake: str = ""


def statements(text: str) -> Iterator[Statement]:
    """Comments that belong to no statement come as one with no tokens."""
    current: Statement | None = None
    comments: list[str] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            tokens, comment = _cut(line)
        except Mistake as mistake:
            yield Statement(number, mistake=str(mistake))
            continue
        if not tokens and comment is None and not current and comments:
            yield Statement(number, comments=comments)
            comments = []
        comments += [] if comment is None else [comment]
        for part in filter(None, split(tokens, ";")):
            if not (current and _continues(current.tokens, part)):
                if current:
                    yield current
                current = Statement(number)
            current.tokens += part
            current.comments += comments
            comments = []
    if current:
        yield current
    if comments:
        yield Statement(1, comments=comments)


def split(tokens: Sequence[Token], *signs: str) -> list[list[Token]]:
    """The parts between some signs, outside brackets."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += token.means("(", "[") - token.means(")", "]")
        if depth <= 0 and token.means(*signs):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def shown(tokens: Sequence[Token]) -> str:
    """Some tokens, for a message."""
    text = " ".join(f'"{each.text}"' if each.kind == "text" else each.text for each in tokens)
    return f"`{text if len(text) <= 60 else f'{text[:60]}…'}`"


def _continues(before: list[Token], line: list[Token]) -> bool:
    last, first = before[-1], line[0]
    if last.means(":", "else"):
        return True
    if first.means(*STARTERS) or (not first.means(*_JOINERS[:4]) and len(split(line, "if")) > 1):
        return False
    is_open = last.kind == "sign" and not last.means(")", "]", ".", "true", "false", "none")
    return is_open or first.means(*_JOINERS)


def _cut(line: str) -> tuple[list[Token], str | None]:
    if slashes := _SLASHES.match(line):
        line = f"#{line[slashes.end() :]}"
    tokens, bullet = [], _BULLET.match(line)
    for found in _TOKEN.finditer(line, bullet.end() if bullet else 0):
        kind = str(found.lastgroup)
        if kind == "comment":
            return tokens, found[kind].removeprefix(" ").rstrip()
        tokens.append(_token(kind, found[kind]))
    return tokens, None


def _token(kind: str, text: str) -> Token:
    match kind:
        case "text":
            try:
                with warnings.catch_warnings(action="ignore"):
                    value = ast.literal_eval(text)
                value.encode()
            except (SyntaxError, ValueError):
                raise Mistake(f"{text[:60]} has a bad escape. Write a backslash twice.") from None
            return Token("text", value)
        case "curly" | "single":
            return Token("text", text)
        case "quoted":
            return Token("quoted", text.replace("``", "`"))
        case "number":
            return Token("number", re.sub(r"^0+(?=\d)", "", text))
        case "word" if text.lower() in KEYWORDS:
            return Token("sign", text.lower())
        case "word":
            if hidden := next((each for each in text if not each.isprintable()), None):
                raise Mistake(f"there is an invisible character, U+{ord(hidden):04X}. Remove it.")
            if not text.isidentifier():
                raise Mistake(
                    f"{text[:60]!r} is no name or number. Put an odd name in `backticks`."
                )
            return Token("word", unicodedata.normalize("NFC", text))
    if text in f"\"'`“”„{_LEFT}{_RIGHT}":
        raise Mistake(f"a {text} is never closed. Close it on the same line.")
    return Token("sign", _SYNONYMS.get(text, text))
