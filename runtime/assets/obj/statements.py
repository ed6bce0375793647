"""The line syntax that OBJ and MTL share."""

import codecs
import math
import re
from collections.abc import Iterator

from ..files import Fault

_COMMENT = re.compile(rb"#(?<!\S#)[^\n]*")
# In a name such as "Material #25", the mark starts no comment.
_NAMING = re.compile(rb"[ \t]*(usemtl|newmtl|mtllib|map_|bump|norm|refl)[^\n]*?#\d", re.IGNORECASE)
_CONTINUED = re.compile(rb"\\[ \t]*\n(?:[^\n]*\\[ \t]*\n)*[^\n]*")
_BREAK = re.compile(rb"\\[ \t]*\n")


def tidied(data: bytes) -> bytes:
    """The text with no comments, and each statement on the line where it starts."""
    if b"\0" in data:
        raise Fault("it is not plain text. Save it as UTF-8")
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _COMMENT.sub(_kept, data + b"\n")
    if b"\\" in data:
        data = _CONTINUED.sub(_joined, data)
    return data


def _kept(comment: re.Match[bytes]) -> bytes:
    data, at = comment.string, comment.start()
    is_name = _NAMING.match(data, data.rfind(b"\n", 0, at) + 1, at + 2)
    return re.split(rb"\s#(?!\d)", comment[0], maxsplit=1)[0] if is_name else b""


def _joined(lines: re.Match[bytes]) -> bytes:
    text, breaks = _BREAK.subn(b" ", lines[0])
    return text + b"\n" * breaks


def words(text: bytes) -> str:
    """The format has no encoding. Escapes let names in any match each other, and the disk's."""
    return text.strip().decode("utf-8", "surrogateescape")


def statements(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each statement's line number, keyword in lower case, and the rest of it."""
    for number, line in enumerate(tidied(data).split(b"\n"), 1):
        if parts := words(line).split(None, 1):
            yield number, parts[0].lower(), parts[1] if len(parts) > 1 else ""


def numbers(text: str, least: int) -> list[float]:
    """A statement's numbers, of which there must be so many."""
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) < least or not all(map(math.isfinite, values)):
        raise Fault(f"expected {least} or more numbers such as 1.5, but found {text[:60]!r}")
    return values
