"""A three-way merge of lines, in which changes to neighbouring lines don't clash."""

import difflib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .lists import unmoved

# Given the base's, our and their lines at a place that both changed, it gives those to keep.
Settle = Callable[[list[str], list[str], list[str]], list[str]]


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]
    side: int


def merged_lines(
    base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], settle: Settle
) -> list[str]:
    """The base with both sides' changes."""
    hunks = sorted([*_hunks(base, ours, 0), *_hunks(base, theirs, 1)])
    result: list[str] = []
    done = taken = 0
    while taken < len(hunks):
        first, (start, end, _, _) = taken, hunks[taken]
        taken += 1
        while taken < len(hunks) and (hunks[taken].start < end or hunks[taken].end == start):
            end = max(end, hunks[taken].end)
            taken += 1
        was = list(base[start:end])
        own, other = (
            _applied(was, start, [h for h in hunks[first:taken] if h.side == side])
            for side in (0, 1)
        )
        result += base[done:start]
        result += own if other in (was, own) else other if own == was else settle(was, own, other)
        done = end
    return [*result, *base[done:]]


def _hunks(base: Sequence[str], new: Sequence[str], side: int) -> Iterator[_Hunk]:
    for tag, start, end, first, last in _opcodes(base, new):
        if tag == "replace" and end - start == last - first:
            for offset in range(end - start):
                yield _Hunk(start + offset, start + offset + 1, [new[first + offset]], side)
        elif tag != "equal":
            yield _Hunk(start, end, list(new[first:last]), side)


def _opcodes(base: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """difflib's, between the lines that each text has once. Over a whole file it takes minutes."""
    in_base, in_new = Counter(base), Counter(new)
    places = {line: index for index, line in enumerate(base) if in_base[line] == in_new[line] == 1}
    pairs = {places[line]: index for index, line in enumerate(new) if line in places}
    anchors = [(index, pairs[index]) for index in sorted(unmoved(list(pairs)))]
    for (i, j), (end, last) in itertools.pairwise([(-1, -1), *anchors, (len(base), len(new))]):
        if (was := base[i + 1 : end]) != (now := new[j + 1 : last]):
            for tag, a, b, c, d in difflib.SequenceMatcher(None, was, now).get_opcodes():
                yield tag, i + 1 + a, i + 1 + b, j + 1 + c, j + 1 + d


def _applied(lines: list[str], offset: int, hunks: list[_Hunk]) -> list[str]:
    result = list(lines)
    for hunk in reversed(hunks):
        result[hunk.start - offset : hunk.end - offset] = hunk.lines
    return result


def both(ours: list[str], theirs: list[str]) -> list[str]:
    """Keeps the lines of both sides, in an order that doesn't depend on which is ours."""
    first, second = sorted([ours, theirs])
    return [*first, *(line for line in second if line not in first)]
