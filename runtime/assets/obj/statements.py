"""The line syntax that OBJ and MTL share."""

import math
import re
from collections.abc import Iterator

from ..files import Fault

_COMMENT = re.compile(r"(^|\s)#.*")


def statements(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each statement's line number, keyword in lower case, and the rest of it."""
    if b"\0" in data:
        raise Fault("it is not plain text. Save it as UTF-8")
    # The format has no stated encoding. Escapes let names in any match each other, and the disk's.
    lines = re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", "surrogateescape"))
    begun: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        line = (_COMMENT.sub("", line) if "#" in line else line).strip()
        if line.endswith("\\"):
            begun.append(line[:-1])
            continue
        if begun:
            line, begun = " ".join([*begun, line]), []
        if words := line.split(None, 1):
            yield number, words[0].lower(), words[1] if len(words) > 1 else ""


def numbers(text: str, least: int) -> list[float]:
    """A statement's numbers, of which there must be so many."""
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) < least or not all(map(math.isfinite, values)):
        raise Fault(f"expected {least} or more numbers such as 1.5, but found {text[:60]!r}")
    return values
