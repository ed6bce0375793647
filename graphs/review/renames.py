"""Tells a renamed node or declaration from one that was removed while another was added."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from typing import Any, NamedTuple

from .references import Part, children_in, parts_of, renamed, uses_in
from .values import Data, frozen, table_at

_ROUNDS = 4  # each lets the names that were found vouch for their neighbours
_COMMON = 50  # a trait that more have than this doesn't point to any of them
# Two crates have much in common. What tells one from another is where it is, or what it is for.
_TELLING = ("/use", "/at", "position", "children", "doc")


class _Trait(NamedTuple):
    sort: Hashable
    key: str  # of a value, or with a slash something outside the part's table
    value: Hashable


def renames(old: Data, new: Data) -> dict[Part, str]:
    """The new name of each part that has one.

    Two parts are one if they have a type and most traits in common, and neither has a rival that
    is as close. Traits are values, the places that mention it, and its position. If a value has
    changed too, they must share a trait that is telling.
    """
    before, after = parts_of(old), parts_of(new)
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    found = _displaced(before, after)
    come -= {Part("nodes", name) for name in found.values()}
    for _ in range(_ROUNDS):
        sorts = {_sort(part, before[part]) for part in gone}
        if sorts.isdisjoint(_sort(part, after[part]) for part in come):
            break
        pairs = _pairs(_traits(renamed(old, found), gone), _traits(new, come))
        if not pairs:
            break
        found |= {part: successor.name for part, successor in pairs.items()}
        gone, come = gone - pairs.keys(), come - set(pairs.values())
    return dict(sorted(found.items()))


def _displaced(before: Mapping[Part, Any], after: Mapping[Part, Any]) -> dict[Part, str]:
    """The nodes that are unchanged under a new name, and gave theirs to one of another type."""
    retyped = [
        part
        for part, old in before.items()
        if part.section == "nodes" and len(table_at(old)) > 1 and part in after
        if _sort(part, old) != _sort(part, after[part])
    ]
    twins: defaultdict[Hashable, tuple[list[Part], list[Part]]] = defaultdict(lambda: ([], []))
    for part in retyped:
        twins[frozen(before[part])][0].append(part)
    for part in [*(after.keys() - before.keys()), *retyped] if retyped else ():
        if part.section == "nodes":
            twins[frozen(after[part])][1].append(part)
    return {old[0]: new[0].name for old, new in twins.values() if len(old) == len(new) == 1}


def _sort(part: Part, value: Any) -> Hashable:
    return part.section, frozen(table_at(value).get("type"))


def _traits(data: Data, parts: Collection[Part]) -> dict[Part, set[_Trait]]:
    """Parts that are in question go by one name, so that neighbours can be renamed together."""
    values = parts_of(data)
    uses = [use for use in uses_in(data) if use.target in parts]
    mentions: defaultdict[Part, list[Part]] = defaultdict(list)
    for use in uses:
        mentions[use.holder].append(use.target)
    traits: dict[Part, set[tuple[str, Hashable]]] = {}
    for part in parts:
        alone = {part.section: {part.name: values[part]}}
        (value,) = renamed(alone, dict.fromkeys(mentions[part], "_"))[part.section].values()
        keys = value if isinstance(value, dict) else {"default": value}
        traits[part] = {(key, frozen(inner)) for key, inner in keys.items() if key != "type"}
        if part.section == "nodes" and (place := table_at(data, "layout").get(part.name)):
            traits[part].add(("/at", frozen(place)))
    for holder, key, target, _ in uses:
        if key != "children":  # a wire says more than a value
            user = None if holder in parts else holder
            traits[target] |= {("/use", (user, key, n)) for n in range(2)}
    for name, node in table_at(data, "nodes").items():
        parent, elder = None if Part("nodes", name) in parts else name, None
        for child in children_in(node):
            if Part("nodes", child) in traits:
                traits[Part("nodes", child)].add(("/after", (parent, elder)))
            else:
                elder = child
    sorts = {part: _sort(part, values[part]) for part in parts}
    return {
        part: {_Trait(sorts[part], *each) for each in own or {("/bare", None)}}
        for part, own in traits.items()
    }


def _is_vouched_for(old: set[_Trait], new: set[_Trait]) -> bool:
    changed = {trait.key for trait in old - new} & {trait.key for trait in new - old}
    is_intact = all(key.startswith("/") for key in changed)
    return is_intact or any(trait.key in _TELLING for trait in old & new)


def _pairs(old: Mapping[Part, set[_Trait]], new: Mapping[Part, set[_Trait]]) -> dict[Part, Part]:
    having: defaultdict[Hashable, list[Part]] = defaultdict(list)
    for part, traits in new.items():
        for trait in traits:
            having[trait].append(part)
    scores: dict[tuple[Part, Part], float] = {}
    for part, traits in old.items():
        for other in {p for t in traits if len(having[t]) <= _COMMON for p in having[t]}:
            score = 2 * len(traits & new[other]) / (len(traits) + len(new[other]))
            if score > 0.5 and _is_vouched_for(traits, new[other]):
                scores[part, other] = score
    best: defaultdict[Part, float] = defaultdict(float)
    for pair, score in scores.items():
        for part in pair:
            best[part] = max(best[part], score)
    ties = Counter(part for pair, score in scores.items() for part in pair if score == best[part])
    return {
        part: other
        for (part, other), score in scores.items()
        if score == best[part] == best[other] and ties[part] == ties[other] == 1
    }
