"""A parsed TOML file that can say on which line a value stands."""

import functools
import re
from pathlib import Path
from typing import Any

import toml_rs

from .diagnostics import Diagnostic, GraphError, Location, Severity

MAX_NESTING = 32
_PAST_A_STRAY_QUOTE = 200  # characters

_TEXT_OR_COMMENT = re.compile(
    r"""\#[^\r\n]*
    | (?<![^ \t\n=.,\[{])  # where a string may start
      (?: "{3} (?:[^"\\]++|\\.|"(?!""))*+ "{3,5}
        | '{3} (?:[^']++|'(?!''))*+ '{3,5}
        | "(?!"") (?:[^"\\\n]++|\\[^\n])*+ "
        | '(?!'') [^'\n]*+ '
      )
    | (?P<stray>["'].*)  # and all that follows it
    """,
    re.VERBOSE | re.DOTALL,
)
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[^.,=\n]*+){{{MAX_NESTING}}}")
_BRACKET = re.compile(r"[\[\]{}]")
_CLOSERS = {"[": "]", "{": "}"}

_ADVICE = {
    "invalid unquoted key": 'Put the name in quotes, as in [nodes."my node"].',
    "duplicate key": "Rename or remove one of the two.",
    "string values must be quoted": 'Put text in straight double quotes: "…".',
    "unicode value digits": "Write paths with / in place of \\.",
    "escaped value": "Write paths with / in place of \\.",
    "invalid boolean": "Write true or false in lower case.",
}


class TomlFile:
    """The values of a TOML file. Raises `GraphError` if the text is not TOML."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        try:
            self.data: dict[str, Any] = toml_rs.loads(self._safe_text(), toml_version="1.1.0")
        except toml_rs.TOMLDecodeError as error:
            raise self._syntax_error(error) from None
        except ValueError as error:  # a date that TOML allows and Python doesn't
            raise GraphError.at(path, f"bad TOML: {error}.") from None

    def _syntax_error(self, error: toml_rs.TOMLDecodeError) -> GraphError:
        cause = str(error).rstrip().rpartition("\n")[2]
        line = self.text.split("\n")[: error.lineno][-1]
        written = line.strip()
        advice = next((each for start, each in _ADVICE.items() if start in cause), "")
        if written.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            advice = "Finish the git merge that left this mark."
        elif odd := re.search(r"[^\S \t\r]|[\u200b-\u200f\ufeff]", line):
            advice = f"Replace the invisible character U+{ord(odd[0]):04X} with a plain space."
        elif re.search(r"=\s*-?\d+,\d", written):
            advice = "Write decimals with a point, as in 1.5."
        message = f"bad TOML in {written[:60]!r}: {cause}. {advice}".rstrip()
        return GraphError.at(self.path, message, error.lineno)

    def _safe_text(self) -> str:
        """The parser recurses in native code, where deep nesting would end the process.

        It also reads on after an error. Past a stray quote there is no telling what it takes for
        text, so it is given just enough to report that quote.
        """
        end = len(self.text)

        def blank(found: re.Match[str]) -> str:
            nonlocal end
            if found["stray"]:
                end = found.start() + _PAST_A_STRAY_QUOTE
            return "\n" * found[0].count("\n")

        bare = _TEXT_OR_COMMENT.sub(blank, self.text)
        too_deep = _LONG_DOTTED_KEY.search(bare)
        awaited: list[str] = []
        for found in _BRACKET.finditer(bare):
            if found[0] in _CLOSERS:
                awaited.append(_CLOSERS[found[0]])
                if len(awaited) > MAX_NESTING:
                    too_deep = found
                    break
            elif awaited and awaited[-1] == found[0]:
                awaited.pop()
        if too_deep:
            line = bare.count("\n", 0, too_deep.start()) + 1
            message = f"values nest deeper than the limit of {MAX_NESTING}. Check the brackets."
            raise GraphError.at(self.path, message, line)
        return self.text[:end]

    def diagnostic(
        self, location: Location, message: str, severity: Severity = "error"
    ) -> Diagnostic:
        """A fault at a value, which names the node if the value is in one."""
        node = str(location[1]) if len(location) > 1 and location[0] == "nodes" else None
        return Diagnostic(self.path, self.line_of(location), message, node, severity, location)

    def line_of(self, location: Location) -> int:
        """The line of a value, or of the nearest thing round it that exists."""
        entry, line = self._positions, 1
        for depth, key in enumerate(location):
            inner = entry["value"] if _is_positioned(entry) else entry
            try:
                entry = inner[key]
            except (KeyError, IndexError, TypeError):
                break
            if _is_positioned(entry):
                span = entry.get("key_line") or entry["value_line"]
                line = span if isinstance(span, int) else span[0]
            else:
                line = self._headers.get(location[: depth + 1], line)
        return line

    @functools.cached_property
    def _positions(self) -> Any:
        # Ten times the cost of plain parsing, so it waits for the first diagnostic.
        return toml_rs.load_with_metadata(self.text, toml_version="1.1.0").meta["nodes"]

    @functools.cached_property
    def _headers(self) -> dict[Location, int]:
        """The line of each `[table]`, which the parser's own positions leave out."""
        headers: dict[Location, int] = {}
        for number, line in enumerate(self.text.split("\n"), 1):
            if line.lstrip().startswith("[") and line.count("[") + line.count("{") < MAX_NESTING:
                try:
                    table = toml_rs.loads(line.rstrip(), toml_version="1.1.0")
                except ValueError:  # a row of a list
                    continue
                location: Location = ()
                while isinstance(table, dict) and table:
                    key, table = next(iter(table.items()))
                    location += (key,)
                    headers.setdefault(location, number)
        return headers


def comments_in(text: str) -> list[str]:
    """The words of each comment."""
    found = (each[0] for each in _TEXT_OR_COMMENT.finditer(text)) if "#" in text else ()
    return [each[1:].strip() for each in found if each[0] == "#"]


def _is_positioned(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("value_raw"), str)
