"""Lines of Python, each with its node. Authors' text enters only through here."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

WIDTH = 88
INDENT = "    "


class Line(NamedTuple):
    """One statement or comment. Code is wrapped later, and text never is."""

    depth: int
    text: str
    node: str | None = None
    is_code: bool = True


def quoted(text: str) -> str:
    """A string literal."""
    if text.count('"') > text.count("'"):  # a formatter takes the quotes that need fewer escapes
        return repr(text)
    return '"' + '\\"'.join(repr(part)[1:-1] for part in text.split('"')) + '"'


def triple_quoted(text: str) -> list[str]:
    """The lines of a string literal that keeps the text's own. None of them ends in a space."""
    shown = "".join(
        each if each in "\n\t" or (each.isprintable() and each != "\\") else repr(each)[1:-1]
        for each in text
    )
    shown = re.sub(r'"(?=""|"?\Z)', r'\\"', shown)
    shown = shown.replace(" \n", "\\x20\n").replace("\t\n", "\\t\n")
    return ['"""\\', *f'{shown}"""'.split("\n")]


def _harmless_lines(text: str, width: int) -> list[str]:
    """Text as short lines, with nothing in them that could end a comment or hide code."""
    lines = []
    for line in text.strip().splitlines():
        shown = "".join(each if each.isprintable() else " " for each in line)
        lines += textwrap.wrap(shown, max(width, 40), break_long_words=False) or [""]
    return lines


class Code:
    """A growing block of statements."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._depth = 0

    def add(self, text: str, node: str | None = None) -> None:
        """Adds a statement."""
        self.lines.append(Line(self._depth, text, node))

    def blank(self) -> None:
        """Adds an empty line."""
        self.lines.append(Line(0, ""))

    def extend(self, other: "Code") -> None:
        """Adds another block at the present depth."""
        if by := self._depth:
            self.lines += [Line(by + e.depth, e.text, e.node, e.is_code) for e in other.lines]
        else:
            self.lines += other.lines

    @contextmanager
    def block(self, header: str, node: str | None = None) -> Iterator[None]:
        """Adds `header:`, and indents what the `with` adds."""
        self.add(f"{header}:", node)
        self._depth += 1
        yield
        self._depth -= 1

    @contextmanager
    def method(self, name: str, *parameters: str, returns: str = "None") -> Iterator[None]:
        """Adds a method, whose body is what the `with` adds."""
        self.blank()
        with self.block(f"def {name}({', '.join(['self', *parameters])}) -> {returns}"):
            start = len(self.lines)
            yield
            body = [line.text for line in self.lines[start:] if not line.text.startswith("#")]
            if all(text.startswith("trace.") for text in body):  # the same in a release build
                self.add("return")

    def comment(self, text: str) -> None:
        """Adds an author's text as a comment."""
        if text:
            lines = _harmless_lines(text, WIDTH - 16)
            self.lines += [Line(self._depth, f"# {line}", None, False) for line in lines if line]

    def passage(self, name: str, text: str, node: str | None = None) -> None:
        """Assigns an author's text of several lines to a name, at the top level of a module."""
        first, *others = triple_quoted(text)
        self.lines += [Line(0, line, node, False) for line in (f"{name} = {first}", *others)]

    def docstring(self, text: str) -> None:
        """Adds an author's text as a docstring."""
        lines = [
            line.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
            for line in _harmless_lines(text, WIDTH - 6 - 4 * (self._depth + 1))
        ]
        if not any(lines):
            return
        lines[0] = '"""' + " " * lines[0].startswith('"') + lines[0]
        if len(lines) == 1:
            is_bare_quote = lines[0].endswith('"') and not lines[0].endswith('\\"\\"\\"')
            lines[0] += " " * is_bare_quote + '"""'
        else:
            lines.append('"""')
        self.lines += [Line(self._depth if line else 0, line, None, False) for line in lines]
