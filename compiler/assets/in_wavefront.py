"""Where OBJ and MTL files name others. Their reader says what the names are."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence

from ...runtime.assets.files import Fault
from ...runtime.assets.obj.maps import MapLine
from ...runtime.assets.obj.materials import library_names
from ...runtime.assets.obj.statements import statements
from .slots import LINE_START, Data, Slot, bytes_of, lines_of, text_of

Reading = Callable[[bytes], list[str]]

_STATEMENT = re.compile(rb"(\w+)(?:\\[ \t]*(?:\r\n|\r|\n)|[^\r\n]){1,2000}")
# Also the maps that Wirework doesn't draw, since other programs do.
_MAP = re.compile(LINE_START + rb"(?i:(map_\w+|bump|disp|decal|refl|norm))[ \t\\]")


def slots_in_obj(data: Data) -> Iterator[Slot]:
    """Its material libraries."""
    spellings = b"mtllib", b"MTLLIB", b"Mtllib"
    starts = sorted(at for word in spellings for at in _all(data, word) if _starts_line(data, at))
    return _slots(data, starts, _libraries)


def slots_in_mtl(data: Data) -> Iterator[Slot]:
    """Its images."""
    return _slots(data, [found.start(1) for found in _MAP.finditer(data)], _image)


def _libraries(text: bytes) -> list[str]:
    rests = (rest for _, keyword, rest in statements(text) if keyword == "mtllib")
    return [name for rest in rests for name in library_names(rest)]


def _image(text: bytes) -> list[str]:
    name = MapLine.parse(next(statements(text))[2]).name
    return [name] if name else []


def _all(data: Data, word: bytes) -> Iterator[int]:
    """Some twenty times as fast as a pattern that ignores case."""
    at = -1
    while (at := data.find(word, at + 1)) >= 0:
        yield at


def _starts_line(data: Data, at: int) -> bool:
    return data[max(at - 80, 0) : at].rstrip(b" \t\xef\xbb\xbf")[-1:] in b"\r\n"


def _slots(data: Data, starts: Sequence[int], read: Reading) -> Iterator[Slot]:
    line_of = lines_of(data)
    for start in starts:
        with contextlib.suppress(Fault):  # it is no text
            if (found := _STATEMENT.match(data, start)) and (names := read(text := found[0])):
                first, last = _span(text, names, read)
                ending = "\r\n" if b"\r\n" in data[start : found.end() + 200] else "\n"
                spell = _speller(text[:first], text[last:], ending, read)
                label, old = text_of(found[1]), text[first:last]
                yield Slot(line_of(start), label, tuple(names), start + first, old, spell)


def _span(text: bytes, names: Sequence[str], read: Reading) -> tuple[int, int]:
    """The bytes that have the names, and no option or comment that looks like them."""
    pattern = rb"(?s)(?=(%s))" % b".+?".join(re.escape(bytes_of(name)) for name in names)
    for first, last in (found.span(1) for found in re.finditer(pattern, text)):
        if read(text[:first] + b"?" + text[last:]) == ["?"]:
            return first, last
    return len(text), len(text)  # a name in pieces, which then can't be spelled


def _speller(
    before: bytes, after: bytes, ending: str, read: Reading
) -> Callable[[Sequence[str]], bytes]:
    def spell(names: Sequence[str]) -> bytes:
        names = ["./" * name.startswith(("-", "#", " ")) + name for name in names]
        for between in (" ", f"{ending}mtllib "):
            if read(before + (text := bytes_of(between.join(names))) + after) == names:
                return text
        is_comment = any(" #" in name for name in names)
        raise ValueError(
            "a # after a space starts a comment there"
            if is_comment
            else "it would be read as another name there"
        )

    return spell
