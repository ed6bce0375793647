"""Names a run of numbered files, such as `fire_0001.png` to `fire_0048.png`, by one path.

An author writes a pattern, or the first file. Compiled code has the *span*, `fire_[0001-0048].png`,
which gives every frame's path with no look at the disk.
"""

import functools
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .file_names import Disk, NoSuchFile, PathFault, cleaned, folded, places_for

MAX_FRAMES = 2048

_NUMBER = r"[0-9]{1,18}"
# As Blender, ffmpeg, Houdini, a shell and a span write the number.
_TOKEN = re.compile(rf"#+|\?+|%[0-9]*d|\$F[0-9]?|\*|\[({_NUMBER})-({_NUMBER})\]")
_SPAN = re.compile(rf"(.*)\[({_NUMBER})-({_NUMBER})\]([^/]*)", re.DOTALL)
_WHOLE_NUMBER = re.compile(rf"(?<![0-9]){_NUMBER}(?![0-9])")

Listing = Mapping[str, list[str]]  # a folder's names, by their folded forms


class Run(NamedTuple):
    """The files of a run, in order. They lie in one folder."""

    files: list[Path]
    head: str  # of each name, before the number
    tail: str
    numbers: list[str]

    @property
    def span(self) -> str:
        """The name for them all."""
        return f"{self.head}[{self.numbers[0]}-{self.numbers[-1]}]{self.tail}"

    def neighbours(self) -> list[Path]:
        """Where a file that turned up would lengthen it."""
        first, last = self.numbers[0], self.numbers[-1]
        numbers = (each for each in (int(first) - 1, int(last) + 1) if each >= 0)
        names = (f"{self.head}{each:0{len(first)}}{self.tail}" for each in numbers)
        return [self.files[0].with_name(each) for each in names]


def is_pattern(written: str) -> bool:
    """Whether a path has a token in place of a number."""
    return bool(_TOKEN.search(cleaned(written).rpartition("/")[2]))


@functools.lru_cache(1024)
def frames_of(span: str) -> tuple[str, ...]:
    """The path of each frame. Any other path is one frame."""
    found = _SPAN.fullmatch(span)
    if not (found and 0 <= int(found[3]) - int(found[2]) < MAX_FRAMES):
        return (span,)
    head, first, last, tail = found.groups()
    return tuple(f"{head}{each:0{len(first)}}{tail}" for each in range(int(first), int(last) + 1))


def find_run(written: str, folders: Iterable[Path], disk: Disk, *, is_strict: bool = True) -> Run:
    """What a pattern or a first file names, in the first folder that has any.

    Raises `PathFault`. Unless it `is_strict`, it has only its files, which may have gaps.
    """
    others: list[str] = []
    for start, path in places_for(written, folders):
        above, _, name = path.rpartition("/")
        for folder in disk._walk(start, above or "."):
            listing = disk._listing(folder)
            if (parts := _parts(name, listing)) and (found := _frames(listing, *parts)):
                if is_strict:
                    return _checked(folder, found, *parts[2:])
                return Run([folder / each[2] for each in found], *parts[:2], [])
            if is_pattern(name) and not others:
                others = runs_among(_ending_like(name, listing))
    if others:
        raise PathFault(f"matches no file. That folder has {_listed(others)}")
    raise NoSuchFile("matches no file" if is_pattern(written) else "does not exist")


def runs_among(paths: Iterable[str]) -> list[str]:
    """A pattern for each run of two or more of some files."""
    splits = {path: _splits(path) for path in paths}
    counts = Counter((head, tail) for each in splits.values() for head, _, tail in each)
    widths: dict[tuple[str, str], int] = {}
    for each in splits.values():
        for head, digits, tail in [e for e in each if counts[e[0], e[2]] > 1][-1:]:
            widths[head, tail] = min(widths.get((head, tail), len(digits)), len(digits))
    return sorted(f"{head}{'#' * width}{tail}" for (head, tail), width in widths.items())


def like(written: str, first: str) -> str:
    """The path of a run's first frame, with the token that a pattern has in place of its number."""
    name, (above, slash, new) = cleaned(written).rpartition("/")[2], first.rpartition("/")
    if not (tokens := [*_TOKEN.finditer(name)]) or folded(new) == folded(name):
        return first
    if _fits(new, tokens[-1]):
        return above + slash + name
    # The number that has as many after it as the token has.
    later = len(_splits("a" + name[tokens[-1].end() :]))
    splits = _splits(first)[-1 - later :]
    return splits[0][0] + tokens[-1][0] + splits[0][2] if splits else first


def _splits(path: str) -> list[tuple[str, str, str]]:
    """Each number in a file's name, between what is before it and after it."""
    numbers = _WHOLE_NUMBER.finditer(os.path.splitext(path)[0], path.rfind("/") + 1)
    return [(path[: each.start()], each[0], path[each.end() :]) for each in numbers]


def _fits(name: str, token: re.Match[str]) -> bool:
    """Whether a shell would take a name for one with a `*`."""
    head, tail = folded(token.string[: token.start()]), folded(token.string[token.end() :])
    return token[0] == "*" and folded(name).startswith(head) and folded(name).endswith(tail)


def _ending_like(name: str, listing: Listing) -> list[str]:
    """The visible files of its type."""
    ending = os.path.splitext(folded(name))[1]
    return [names[0] for key, names in listing.items() if key.endswith(ending) and key[0] != "."]


def _listed(runs: list[str]) -> str:
    return ", ".join(map(repr, runs[:4])) + " and more" * (len(runs) > 4)


def _parts(name: str, listing: Listing) -> tuple[str, str, float, float] | None:
    """What is before a name's number and after it, and the lowest and highest that it allows."""
    if folded(name) in listing:
        if not (splits := _splits(name)):
            raise PathFault(
                "has no frame number. Name the first of some numbered files, or else a sheet"
            )
        varying = (each for each in splits[::-1] if _frames(listing, each[0], each[2])[1:])
        head, digits, tail = next(varying, splits[-1])
        return head, tail, int(digits), math.inf
    if not (tokens := [*_TOKEN.finditer(name)]):
        return None
    token = tokens[-1]
    head, tail = name[: token.start()], name[token.end() :]
    if token[1]:
        return head, tail, int(token[1]), int(token[2])
    if token[0] == "*" and not _frames(listing, head, tail):
        runs = runs_among(each for each in _ending_like(name, listing) if _fits(each, token))
        if runs[1:]:
            raise PathFault(f"matches several runs: {_listed(runs)}. Name one")
        return _parts(runs[0], listing) if runs else None
    return head, tail, -1, math.inf


def _frames(
    listing: Listing, head: str, tail: str, low: float = -1, high: float = math.inf
) -> list[tuple[int, str, str]]:
    """The number, the digits and the name of each, in order."""
    wanted = re.compile(f"{re.escape(folded(head))}({_NUMBER}){re.escape(folded(tail))}")
    return sorted(
        (int(match[1]), match[1], each)
        for key, names in listing.items()
        if (match := wanted.fullmatch(key)) and low <= int(match[1]) <= high
        for each in names
    )


def _checked(folder: Path, found: list[tuple[int, str, str]], low: float, high: float) -> Run:
    if len(found) > MAX_FRAMES:
        raise PathFault(f"has {len(found):,} frames, and the limit is {MAX_FRAMES:,}")
    (start, digits, first), end = found[0], found[-1][0]
    places = (at for at in range(len(first)) if first.startswith(digits, at))
    # Of the places where the first name has those digits, the one that fits the last name too.
    splits = [(first[:at], first[at + len(digits) :]) for at in places]
    last = folded(found[-1][2])
    head, tail = next(e for e in splits[::-1] if folded(found[-1][1].join(e)) == last)

    def name_of(number: int) -> str:
        return f"{head}{number:0{len(digits)}}{tail}"

    for (before, _, earlier), (number, _, name) in pairwise(found):
        if number == before:
            raise PathFault(f"has frame {number} twice: {earlier!r} and {name!r}. Remove one")
        if number > before + 1:
            more = f" to {name_of(number - 1)!r}" * (number > before + 2)
            part = f"{head}[{digits}-{before:0{len(digits)}}]{tail}"
            raise PathFault(
                f"has a gap: there is no {name_of(before + 1)!r}{more}. "
                f"Fill it, or name a part of the run, such as {part!r}"
            )
        if name != name_of(number):
            raise PathFault(f"has {name!r}, which is unlike {first!r}. Call it {name_of(number)!r}")
    if high != math.inf and (start, end) != (low, high):
        raise PathFault(f"lacks {name_of(int(low if start != low else high))!r}")
    return Run([folder / e[2] for e in found], head, tail, [each[1] for each in found])
