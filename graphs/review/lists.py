"""Follows the items of an ordered list from one version to another, and merges two orders."""

import bisect
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from .values import alike, frozen

Item = TypeVar("Item", bound=Hashable)
_MOST_PAIRS = 250_000  # beyond this, edited items are followed by their places alone


def origins(old: Sequence[Any], new: Sequence[Any], *, are_names: bool = False) -> list[int | None]:
    """For each new item, the index of the old one that it is, edited or not.

    A name that differs is another item. Any other value may have been changed where it stood.
    """
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    found: list[int | None] = [None] * len(new)
    old_keys, new_keys = list(map(frozen, old)), list(map(frozen, new))
    if len(old) == len(new):  # of equal items, those that haven't moved come first
        found = [i if old_keys[i] == key else None for i, key in enumerate(new_keys)]
    for index in sorted(set(range(len(old))).difference(found)):
        waiting[old_keys[index]].append(index)
    for index, key in enumerate(new_keys):
        if found[index] is None and waiting[key]:
            found[index] = waiting[key].popleft()
    if not are_names:
        _follow_edited_tables(old, new, found)
        _follow_replaced(old, new, found)
    return found


def _follow_edited_tables(old: Sequence[Any], new: Sequence[Any], found: list[int | None]) -> None:
    left = {i for i in set(range(len(old))).difference(found) if isinstance(old[i], dict)}
    fresh = [j for j, item in enumerate(new) if found[j] is None and isinstance(item, dict)]
    if len(left) * len(fresh) > _MOST_PAIRS:
        return
    ranked = [(-_likeness(old[i], new[j]), abs(i - j), i, j) for i in left for j in fresh]
    for unlikeness, _, i, j in sorted(ranked):
        if unlikeness < 0 and i in left and found[j] is None:
            found[j] = i
            left.remove(i)


def _likeness(one: dict[str, Any], other: dict[str, Any]) -> float:
    shared = [key for key in one.keys() & other.keys() if alike(one[key], other[key], key)]
    if not shared or 2 * len(shared) < min(len(one), len(other)) - 1:
        return 0
    # Many wires have one weight, and many transitions one target.
    telling = sum({"from": 1.0, "on": 0.5, "to": 0.25}.get(key, 0) for key in shared)
    return (len(shared) + telling) / len(one.keys() | other.keys())


def _follow_replaced(old: Sequence[Any], new: Sequence[Any], found: list[int | None]) -> None:
    left, previous = set(range(len(old))).difference(found), -1
    for index, item in enumerate(new):
        if found[index] is None and previous + 1 in left:
            former = old[previous + 1]
            # Two tables with several keys and none in common are two different things.
            if not any(isinstance(each, dict) and len(each) > 1 for each in (former, item)):
                found[index] = previous + 1
                left.remove(previous + 1)
        if (origin := found[index]) is not None:
            previous = origin


def unmoved(indices: Sequence[int]) -> set[int]:
    """The most that are still in order. The others were moved."""
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for index in indices:
        length = bisect.bisect(tails, index)
        before[index] = tails[length - 1] if length else None
        tails[length : length + 1] = [index]
    found, last = set(), tails[-1] if tails else None
    while last is not None:
        found.add(last)
        last = before[last]
    return found


def merged_order(
    base: Sequence[Item], ours: Sequence[Item], theirs: Sequence[Item], rank: Callable[[Item], str]
) -> tuple[list[Item], bool]:
    """Both sides' insertions, removals and moves, and whether they agree. If not, ours prevail.

    What both put in one place is ordered by `rank`, so it doesn't matter which side is ours.
    """
    places = {item: index for index, item in enumerate(base)}
    removed = places.keys() - (set(ours) & set(theirs))
    sides = ours, theirs
    still = [unmoved([places[item] for item in side if item in places]) for side in sides]
    fixed = sorted(still[0] & still[1])
    # For each stretch between fixed items and each side: what it put there, and after which item.
    stretches: defaultdict[int, tuple[dict[Item, int], ...]] = defaultdict(lambda: ({}, {}))
    for number, side in enumerate(sides):
        after = -1
        for item in side:
            if places.get(item) in still[number]:
                after = places[item]
            elif item not in removed:
                stretches[bisect.bisect(fixed, after)][number][item] = after
    placed_by_us = {item for own, _ in stretches.values() for item in own}
    order: list[Item] = []
    agree = True
    for number in range(len(fixed) + 1):
        own, other = stretches.get(number, ({}, {}))
        contested = [item for item in other if item in placed_by_us and item not in own]
        shared = [item for item in own if item in other]
        if shared != [item for item in other if item in own]:
            contested += shared
        agree &= not contested
        order += _woven(own, {k: v for k, v in other.items() if k not in contested}, rank)
        order += [base[index] for index in fixed[number : number + 1]]
    if not all(_keeps_swaps(places, side, order) for side in sides):
        kept, own = set(order), set(ours)
        in_turn = (item for item in ours if item in kept)
        return [next(in_turn) if item in own else item for item in order], False
    return order, agree


def _woven(one: dict[Item, int], other: dict[Item, int], rank: Callable[[Item], str]) -> list[Item]:
    """Each side's runs stay whole, and what both have comes once."""
    between: defaultdict[int, list[list[Item]]] = defaultdict(list)
    for side, opposite in ((one, other), (other, one)):
        passed = 0
        runs = itertools.groupby(side, lambda item, a=side, b=opposite: (item in b, a[item]))
        for (is_shared, _), run in runs:
            if is_shared:
                passed += len(list(run))
            else:
                between[passed].append(list(run))
    shared, afters = [item for item in one if item in other], one | other
    woven: list[Item] = []
    for passed in range(len(shared) + 1):
        for run in sorted(between[passed], key=lambda run: (afters[run[0]], rank(run[0]))):
            woven += run
        woven += shared[passed : passed + 1]
    return woven


def _keeps_swaps(places: dict[Item, int], side: Sequence[Item], order: Sequence[Item]) -> bool:
    """There is no telling which of two swapped neighbours was moved, so they must stay swapped."""
    now = {item: index for index, item in enumerate(order)}
    kept = [item for item in side if item in places and item in now]
    return all(now[a] < now[b] for a, b in itertools.pairwise(kept) if places[a] == places[b] + 1)
