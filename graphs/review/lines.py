"""A three-way merge of lines, in which changes to neighbouring lines don't clash."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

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
    # Without its shortcut for common lines, difflib takes minutes over a large file.
    matcher = difflib.SequenceMatcher(None, base, new, autojunk=len(new) > 2000)
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "replace" and end - start == last - first:
            for offset in range(end - start):
                yield _Hunk(start + offset, start + offset + 1, [new[first + offset]], side)
        elif tag != "equal":
            yield _Hunk(start, end, list(new[first:last]), side)


def _applied(lines: list[str], offset: int, hunks: list[_Hunk]) -> list[str]:
    result = list(lines)
    for hunk in reversed(hunks):
        result[hunk.start - offset : hunk.end - offset] = hunk.lines
    return result


def both(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Keeps the lines of both sides, in an order that doesn't depend on which is ours."""
    first, second = sorted([ours, theirs])
    return [*first, *(line for line in second if line not in first)]
