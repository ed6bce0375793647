"""Parses all the lines of one keyword at once, since a Python loop would take seconds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..files import Fault
from ..geometry import Numbers
from ..model import Floats
from ..text_numbers import parse_numbers
from .statements import words

NOUNS = "vertex", "UV", "normal"

_CORNER = re.compile(rb"[-+]?\d+(/([-+]?\d+)?){0,2}")
_BLANKED = bytes.maketrans(b"/fFlLpP", b" 000000")
_BATCH_BYTES = 1 << 17  # so that the arrays for one stay in the processor's cache
_SLASH, _BLANK = ord("/"), ord(" ")


class Shapes(NamedTuple):
    """Faces, lines or points, with their corners end to end."""

    corners: Numbers  # (3, n): rows of the position, UV and normal tables. Row 0 is "none"
    counts: Numbers  # of each one's corners
    materials: Numbers
    groups: Numbers  # for smoothing; 0 is none
    objects: Numbers


@dataclass
class Lines:
    """The statements that have one keyword, in runs of lines."""

    keyword: bytes
    count: int = 0
    runs: list[bytes] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)  # each run's line number
    # For each run of shapes: its length, material, group and object, and each table's rows so far.
    states: list[tuple[int, ...]] = field(default_factory=list)

    def table(self, least: int, defaults: tuple[float, ...]) -> tuple[Floats, Numbers]:
        """A row of `defaults` and then one for each line; and how many numbers each line has."""
        # In place of its keyword, each line starts with a number that no sound one has.
        text = b"".join(self.runs).lower().replace(self.keyword, b"nan")
        values = parse_numbers(text)
        if values is None or len(starts := np.flatnonzero(~np.isfinite(values))) != self.count:
            raise self._misread(least)
        counts = np.diff(starts, append=len(values)) - 1
        if (counts < least).any():
            raise self._misread(least)
        rows = np.tile(np.array(defaults, np.float32), (self.count + 1, 1))
        for column in range(min(len(defaults), counts.max(initial=0))):
            given = values.take(starts + (column + 1), mode="clip")
            rows[1:, column] = np.where(counts > column, given, defaults[column])
        return rows, counts

    def shapes(self, least: int) -> Shapes:
        """Each line as a shape of at least so many corners."""
        parsed = [self._corners(batch) for batch in _batches(b"".join(self.runs))]
        corners, counts = (np.concatenate(each, axis=-1) for each in zip(*parsed, strict=True))
        if (counts < least).any():
            raise self._at(
                counts.argmin(), f"{self.keyword.decode()!r} needs {least} or more vertices"
            )
        lengths, materials, groups, objects, *sizes = np.array(self.states).T
        self._resolve(corners, counts, lengths, sizes)
        return Shapes(corners, counts, *(e.repeat(lengths) for e in (materials, groups, objects)))

    def _corners(self, text: bytes) -> tuple[Numbers, Numbers]:
        """The indices at each corner of some lines, as written, and how many each line has."""
        text, lines = b"  " + text, text.count(b"\n")
        blanked = text.translate(_BLANKED)
        letters, inked = np.frombuffer(text, np.uint8), np.frombuffer(blanked, np.uint8) > _BLANK
        before = np.flatnonzero(inked[1:] > inked[:-1])  # the place before each number
        values, is_keyword = parse_numbers(blanked, np.intp), letters[1:][before] > ord("9")
        if values is None or len(values) != len(before) or is_keyword.sum() != lines:
            raise self._miswritten()
        # A number after one slash is a UV, and one after two slashes is a normal.
        follows = letters[before] == _SLASH
        is_normal = follows & (np.roll(follows, 1) | (letters[before - 1] == _SLASH))
        heads = np.flatnonzero(~follows & ~is_keyword)
        corners = np.zeros((3, len(heads)), np.intp)
        corners[0] = values[heads]
        if follows.any():
            is_uv, is_normal = np.append(follows & ~is_normal, False), np.append(is_normal, False)
            after = heads + 1
            corners[1] = values.take(after, mode="clip") * (has_uv := is_uv[after])
            after += has_uv
            corners[2] = values.take(after, mode="clip") * is_normal[after]
        counts = np.diff(np.flatnonzero(is_keyword[~follows]), append=len(heads) + lines) - 1
        return corners, counts

    def _resolve(
        self, corners: Numbers, counts: Numbers, lengths: Numbers, sizes: list[Numbers]
    ) -> None:
        """Indices count from 1, or back from the last entry so far."""
        in_run = np.add.reduceat(counts, lengths.cumsum() - lengths)
        for indices, size, noun in zip(corners, sizes, NOUNS, strict=True):
            rows = size.repeat(in_run)
            wrong = (indices > rows) | (indices < -rows)
            if noun == "vertex":
                wrong |= indices == 0
            if wrong.any():
                at = wrong.argmax()
                cause = f"it refers to {noun} {indices[at]}, but there are {rows[at]} so far"
                raise self._at(np.searchsorted(counts.cumsum(), at, "right"), cause)
            backward = np.flatnonzero(indices < 0)
            indices[backward] += rows[backward] + 1

    def _each(self) -> Iterator[tuple[int, bytes]]:
        for first, run in zip(self.firsts, self.runs, strict=True):
            for line, text in enumerate(run.split(b"\n")[:-1], first):
                yield line, text.lstrip()[len(self.keyword) :]

    def _at(self, row: int | np.intp, cause: str) -> Fault:
        line = next(line for number, (line, _) in enumerate(self._each()) if number == row)
        return Fault(f"line {line}: {cause}")

    def _misread(self, least: int) -> Fault:
        expected = f"expected {least} or more numbers such as 1.5"
        for line, text in self._each():
            values = parse_numbers(text)
            if values is None or len(values) < least or not np.isfinite(values).all():
                return Fault(f"line {line}: {expected}, but found {words(text)[:60]!r}")
        return Fault(expected)

    def _miswritten(self) -> Fault:
        expected = "expected the number of a vertex"
        for line, text in self._each():
            for word in text.split():
                if not _CORNER.fullmatch(word):
                    return Fault(f"line {line}: {expected}, but found {words(word)[:60]!r}")
        return Fault(expected)


def _batches(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + _BATCH_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end
