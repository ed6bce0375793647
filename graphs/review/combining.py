"""Merges three versions of a graph's data.

First all three get the same names, and lose the same parts. What is left is merged key by key,
and last the tree of children is mended.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..conflicts import CONFLICTS, Conflict, read_conflicts
from ..model import RESERVED_KEYS, SECTIONS
from .lines import both
from .naming import common_names, respelled
from .parents import mend_parents
from .references import NAMED, Part, children_in, parts_of, renamed, uses_in
from .removals import settle_removals
from .three_way import ThreeWay, merged_keys
from .values import Data, brief, same, shown_key, table_at, value_at, with_value


@dataclass
class Combined:
    """A merged graph."""

    data: Data
    conflicts: list[Conflict]
    names: list[dict[Part, str]]  # what the parts of the base, ours and theirs are now called
    followed: list[str]  # the renames that the other side's edits have followed


def combine(base: Data, ours: Data, theirs: Data) -> Combined:
    """None of the three is changed."""
    if CONFLICTS in base and CONFLICTS not in ours and CONFLICTS not in theirs:
        base = _undecided(base)
    names, conflicts = common_names(base, ours, theirs)
    base, ours, theirs = respelled([*map(renamed, (base, ours, theirs), names)], names[0])
    followed = list(_followed(names, base, ours, theirs))
    base, ours, theirs, contested = settle_removals(base, ours, theirs, _renamed_by(names))
    conflicts += contested
    data = {}
    for key in _top_level_keys(ours, theirs):
        versions = [each.get(key) for each in (base, ours, theirs)]
        if key in SECTIONS and all(isinstance(each, dict | None) for each in versions):
            entries = _section(key, [each or {} for each in versions], conflicts)
            value = entries if entries or key in ours else None
        elif key == CONFLICTS:
            was, own, other = (each or [] for each in versions)
            value = ThreeWay().merge(was, own, other) or None
        else:
            value = _value((key,), versions, conflicts)
        if value is not None:
            data[key] = value
    conflicts += mend_parents(data, base, ours, theirs)
    return Combined(data, sorted(conflicts, key=lambda conflict: conflict.at), names, followed)


def _followed(names: list[dict[Part, str]], base: Data, *sides: Data) -> Iterator[str]:
    """A rename is a guess, so those that the result depends on are told."""
    for side, needed, data in zip(("our", "their"), names[1:], sides, strict=True):
        if not needed:
            continue
        was, now = parts_of(base), parts_of(data)
        used = {use.target for use in set(uses_in(data)).difference(uses_in(base))}
        for part, name in needed.items():
            new = Part(part.section, name)
            if new in was and (new in used or not same(was[new], now.get(new))):
                yield f"{part} was taken to be renamed to {name!r}, and {side} edits followed it."


def _renamed_by(names: list[dict[Part, str]]) -> set[Part]:
    return {Part(part.section, new) for part, new in names[0].items()}


def _undecided(base: Data) -> Data:
    """git makes a base by merging several. Where they clashed, it must side with neither."""
    for conflict in read_conflicts(base[CONFLICTS]):
        if conflict.sort == "value" and conflict.at:
            base = with_value(base, conflict.at, conflict.base)
    return base


def _top_level_keys(ours: Data, theirs: Data) -> list[str]:
    keys = merged_keys(ours, theirs)
    for key in [key for key in keys if key not in ours and key in SECTIONS]:
        keys.remove(key)
        later = SECTIONS[SECTIONS.index(key) + 1 :]
        keys.insert(next((i for i, each in enumerate(keys) if each in later), len(keys)), key)
    return keys


def _section(section: str, versions: list[Data], conflicts: list[Conflict]) -> Data:
    entries = {}
    for name in _in_order(*versions):
        base, own, other = values = [each.get(name) for each in versions]
        if same(other, base):
            entries[name] = own
        elif section == "layout":
            entries[name] = _arranged(base, own, other)
        elif section == "nodes" and all(isinstance(each, dict) for each in values):
            entries[name] = _node(name, list(map(table_at, values)), conflicts)
        else:
            entries[name] = _value((section, name), _spelled_out(section, values), conflicts)
    return _present(entries.items())


def _node(name: str, versions: list[Data], conflicts: list[Conflict]) -> Data:
    """Key by key, but for the edits that clash although they touch different things."""
    base, ours, theirs = versions
    # Another type, without some of the old keys, is unlikely to have a port of the old one.
    strays = {
        key: side
        for side, own, other in (("ours", ours, theirs), ("theirs", theirs, ours))
        if own.get("type") != base.get("type") == other.get("type") and base.keys() - own.keys()
        for key in other.keys() - base.keys() - own.keys() - set(RESERVED_KEYS)
    }
    node = {}
    for key in merged_keys(ours, theirs):
        at, count = ("nodes", name, key), len(conflicts)
        node[key] = _value(at, [each.get(key) for each in versions], conflicts)
        if key in strays:
            problem = f"{strays[key]} gave it another type, and the other side set `{key}`."
            conflicts.append(Conflict(problem, at, "value", ours.get(key), theirs.get(key)))
            node[key] = ours.get(key)
        elif key == "children" and len(conflicts) == count and (starts := _starts(*versions)):
            own, other = ([s, *(c for c in node[key] if c != s)] for s in starts)
            problem = "ours starts in {!r}, and theirs in {!r}.".format(*starts)
            conflicts.append(Conflict(problem, at, "value", own, other, base[key]))
            node[key] = own
    return _present(node.items())


def _starts(base: Data, ours: Data, theirs: Data) -> list[str]:
    """The two children, if each side put a different one first in a state, which starts in it."""
    was, own, other = map(children_in, (base, ours, theirs))
    if base.get("type") != "chart.state" or "initial" in ours | theirs or not was:
        return []
    is_rivalry = was[0] in own[1:] and was[0] in other[1:] and own[0] != other[0]
    # One that the other side took out of the state is no rival.
    gone = set(was) - (set(own) & set(other))
    return [own[0], other[0]] if is_rivalry and gone.isdisjoint((own[0], other[0])) else []


def _in_order(base: Data, ours: Data, theirs: Data) -> Iterator[str]:
    """What both added at one place goes in name order, as the studio would have put it."""
    for is_old, run in itertools.groupby(merged_keys(ours, theirs), base.__contains__):
        names = list(run)
        by_side = ([name for name in names if name in side] for side in (ours, theirs))
        yield from names if is_old or any(own != sorted(own) for own in by_side) else sorted(names)


def _present(pairs: Iterable[tuple[str, Any]]) -> Data:
    return {key: value for key, value in pairs if value is not None}


def _spelled_out(section: str, values: list[Any]) -> list[Any]:
    """`health = 100.0` is short for `{ default = 100.0 }`."""
    base, ours, theirs = values
    if section not in ("inputs", "variables") or same(base, ours):
        return values
    if not isinstance(ours, dict) and not isinstance(theirs, dict):
        return values
    return [each if isinstance(each, dict | None) else {"default": each} for each in values]


def _value(at: tuple[str, ...], versions: list[Any], conflicts: list[Conflict]) -> Any:
    """A conflict's two values both have whatever could be merged, so either can be taken whole."""
    base, ours, theirs = versions
    is_part = len(at) == 2 and at[0] in NAMED
    three_way, key = ThreeWay(), "" if is_part else at[-1]
    merged = three_way.merge(base, ours, theirs, key)
    if three_way.clashes:
        other = ThreeWay().merge(base, theirs, ours, key)
        what = f"`{shown_key(at[-1])}`" if not is_part else str(Part(*at))
        if at[0] == "nodes" and is_part:
            problem = "both sides added a node of this name, and the two differ."
        elif is_part and base is None:
            problem = f"both sides added {what}: ours is {brief(ours)}, and theirs {brief(theirs)}."
        elif max(len(brief(each, 100)) for each in (merged, other)) < 60:
            problem = (
                f"both sides changed {what}: ours to {brief(merged)}, theirs to {brief(other)}."
            )
        else:
            problem = f"both sides changed the same part of {what}."
        conflicts.append(Conflict(problem, at, "value", merged, other, base))
    return merged


def _arranged(base: Any, ours: Any, theirs: Any) -> Any:
    """Layout never conflicts. Our place prevails, and a note keeps the words of both."""
    if ours is None and not same(base, theirs):
        return theirs
    merged = ThreeWay().merge(base, ours, theirs)
    was, own, other = (value_at(each, ("text",)) for each in (base, ours, theirs))
    (three_way := ThreeWay()).merge(was, own, other, "text")
    if three_way.clashes and isinstance(own, str) and isinstance(other, str):
        return merged | {"text": "\n".join(both(own.split("\n"), other.split("\n")))}
    return merged
