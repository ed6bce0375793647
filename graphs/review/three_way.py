"""Merges three versions of one value: tables by key, lists by item, and text by line."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from .lines import both, merged_lines
from .lists import merged_order, origins
from .values import Data, alike, as_list, frozen, is_number, is_vector, same, shown

_SOURCES = {"from", "expr"}
_TRIGGERS = ("on", "if", "after")
# Prose and rules. In code, the order of two lines that were added at one place has to be chosen.
_TAKES_BOTH_LINES = ("doc", "text")


class ThreeWay:
    """Where the sides clash it takes ours, and counts that. None is a value that isn't there."""

    def __init__(self) -> None:
        self.clashes = 0

    def merge(self, base: Any, ours: Any, theirs: Any, key: str = "") -> Any:
        """The value with both sides' changes. `key` is what it is written under."""
        if same(theirs, base) or same(ours, theirs):
            return ours
        if same(ours, base):
            return theirs
        versions = base, ours, theirs
        if all(isinstance(each, dict) for each in versions):
            return self._tables(*versions)
        if lists := _lists(versions, key):
            items = self._items(*lists, are_names=key == "children")
            # Wires and children go with their key, as in the studio. Elsewhere `[]` is a value.
            is_dropped = key == "children" or any(isinstance(item, dict) for item in lists[0])
            return None if not items and (is_dropped or None in (ours, theirs)) else items
        if alike(ours, theirs, key):
            return max(ours, theirs, key=lambda value: (len(shown(value)), shown(value)))
        for respelled, changed in ((ours, theirs), (theirs, ours)):
            if alike(base, respelled, key):
                is_widened = type(respelled) is float and is_number(changed)
                return float(changed) if is_widened else changed
        if all(isinstance(each, str) for each in versions) and "\n" in "".join(versions):
            return self._text(*versions, key)
        return self._clash(ours)

    def _clash(self, ours: Any) -> Any:
        self.clashes += 1
        return ours

    def _tables(self, base: Data, ours: Data, theirs: Data) -> Data:
        keys = merged_keys(ours, theirs)
        values = {
            key: self.merge(base.get(key), ours.get(key), theirs.get(key), key) for key in keys
        }
        table = {key: value for key, value in values.items() if value is not None}
        if table.keys() >= _SOURCES and not any(side.keys() >= _SOURCES for side in (ours, theirs)):
            return self._clash(ours)
        return table

    def _items(self, base: list, ours: list, theirs: list, *, are_names: bool) -> list:
        own, other = (_identified(base, side, are_names) for side in (ours, theirs))
        was: dict[Hashable, Any] = dict(enumerate(base))
        values = {
            item: self.merge(was.get(item), own.get(item), other.get(item)) for item in own | other
        }
        # Of an item that one side removed and the other edited, ours is kept: it needs its place.
        start = [item for item in was if item not in own or item in other or values[item] is None]
        rivals = _rivals(own.keys() - was.keys() - other.keys(), own, other, was)
        if rivals:
            self.clashes += 1
        theirs_left = [item for item in other if item not in rivals]
        order, agree = merged_order(start, list(own), theirs_left, lambda i: shown(values[i]))
        self.clashes += not agree
        return [values[item] for item in order if values[item] is not None]

    def _text(self, base: str, ours: str, theirs: str, key: str) -> str:
        def settle(was: list[str], own: list[str], other: list[str]) -> list[str]:
            return both(own, other) if not was and key in _TAKES_BOTH_LINES else self._clash(own)

        was, own, other = (text.replace("\r\n", "\n").split("\n") for text in (base, ours, theirs))
        return "\n".join(merged_lines(was, own, other, settle))


def merged_keys(ours: Data, theirs: Data) -> list[str]:
    """Our keys, and each of the others after the one that it follows in theirs."""
    following: dict[str | None, list[str]] = {}
    previous = None
    for key in theirs:
        if key in ours:
            previous = key
        else:
            following.setdefault(previous, []).append(key)
    keys = following.get(None, [])
    for key in ours:
        keys += [key, *following.get(key, ())]
    return keys


def _lists(versions: tuple[Any, Any, Any], key: str) -> tuple[list, list, list] | None:
    """The three as lists, if they can be merged by item."""
    written = [each for each in versions if isinstance(each, list)]
    if any(map(is_vector, versions)) or not (written or key == "transitions"):
        return None
    # A missing key has its port's default, which is known to be empty only for wires and names.
    items = [item for each in written for item in each]
    may_lack = all(isinstance(item, str) or as_list(item, key) == [item] for item in items)
    base, ours, theirs = ([] if v is None and may_lack else as_list(v, key) for v in versions)
    return None if base is None or ours is None or theirs is None else (base, ours, theirs)


def _identified(base: list, side: list, are_names: bool) -> dict[Hashable, Any]:
    """A side's items, by their index in the base or, if they are new, by their value."""
    seen: Counter[Hashable] = Counter()
    items: dict[Hashable, Any] = {}
    for origin, item in zip(origins(base, side, are_names=are_names), side, strict=True):
        if origin is None:
            seen[value := frozen(item)] += 1
            items[value, seen[value]] = item
        else:
            items[origin] = item
    return items


def _rivals(
    added: Iterable[Hashable], ours: dict[Hashable, Any], theirs: dict[Hashable, Any], base: dict
) -> set[Hashable]:
    """Their new transitions that have the trigger of one of ours, so that one could never fire."""

    def triggers(item: Any) -> set[Hashable]:
        if not (isinstance(item, dict) and item.keys() & _TRIGGERS):
            return set()
        events = as_list(item.get("on"), "on") or [None]
        return {frozen([event, item.get("if"), item.get("after")]) for event in events}

    taken = {trigger for item in added for trigger in triggers(ours[item])}
    return {i for i in theirs.keys() - base.keys() - ours.keys() if triggers(theirs[i]) & taken}
