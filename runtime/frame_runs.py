"""Names a run of numbered files, such as `fire_0001.png` to `fire_0048.png`, by one path.

An author writes a pattern, or the first file. Compiled code has the *span*, `fire_[0001-0048].png`,
which gives every frame's path with no look at the disk.
"""

import functools
import os
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .file_names import Disk, NoSuchFile, PathFault, cleaned, folded, places_for

MAX_FRAMES = 2048

_NUMBER = r"[0-9]{1,18}"
# As Blender, ffmpeg, Houdini, a shell and a span write the number.
_TOKEN = re.compile(rf"#+|%[0-9]*d|\$F[0-9]?|\*|\[({_NUMBER})-({_NUMBER})\]")
_SPAN = re.compile(rf"(.*)\[({_NUMBER})-({_NUMBER})\]([^/]*)", re.DOTALL)
_LAST_NUMBER = re.compile(rf"(?<![0-9])({_NUMBER})(?=[^0-9]*\Z)")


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
    for start, path in places_for(written, folders):
        above, _, name = path.rpartition("/")
        head, tail, low, high = _parts(name)
        wanted = re.compile(f"{re.escape(folded(head))}({_NUMBER}){re.escape(folded(tail))}")
        for folder in disk._walk(start, above or "."):
            listing = disk._listing(folder)
            found = sorted(
                (int(match[1]), match[1], each)
                for key, names in listing.items()
                if (match := wanted.fullmatch(key)) and low <= int(match[1]) <= high
                for each in names
            )
            if found and (is_pattern(name) or folded(name) in listing):
                if is_strict:
                    return _checked(folder, found, low, high)
                return Run([folder / each[2] for each in found], head, tail, [])
    raise NoSuchFile("matches no file" if is_pattern(written) else "does not exist")


def like(written: str, first: str) -> str:
    """The path of a run's first frame, with the token that a pattern has in place of its number."""
    tokens = [*_TOKEN.finditer(cleaned(written).rpartition("/")[2])]
    stem, ending = os.path.splitext(first)
    return _LAST_NUMBER.sub(lambda _: tokens[-1][0], stem) + ending if tokens else first


def _parts(name: str) -> tuple[str, str, float, float]:
    """What is before a name's number and after it, and the lowest and highest that it allows."""
    if tokens := [*_TOKEN.finditer(name)]:
        found = tokens[-1]
        low, high = (int(found[1]), int(found[2])) if found[1] else (-1, float("inf"))
    elif found := _LAST_NUMBER.search(os.path.splitext(name)[0]):
        low, high = int(found[1]), float("inf")
    else:
        stem, ending = os.path.splitext(name)
        raise PathFault(f"has no frame number. Write a first file, or one like {stem}_####{ending}")
    return name[: found.start()], name[found.end() :], low, high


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
    if high != float("inf") and (start, end) != (low, high):
        raise PathFault(f"lacks {name_of(int(low if start != low else high))!r}")
    return Run([folder / e[2] for e in found], head, tail, [each[1] for each in found])
