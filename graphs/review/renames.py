"""Tells a renamed node or declaration from one that was removed while another was added."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from typing import Any

from .references import Part, children_in, parts_of, renamed, uses_in
from .values import Data, frozen, table_at

_ROUNDS = 4  # each lets the names that were found vouch for their neighbours
_COMMON = 50  # a trait that more have than this doesn't point to any of them


def renames(old: Data, new: Data) -> dict[Part, str]:
    """The new name of each part that has one.

    Two parts are one if they have a type and most traits in common, and neither has a rival that
    is as close. Traits are values, the places that mention it, and its position.
    """
    before, after = parts_of(old), parts_of(new)
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    found: dict[Part, str] = {}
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


def _sort(part: Part, value: Any) -> Hashable:
    return part.section, frozen(table_at(value).get("type"))


def _traits(data: Data, parts: Collection[Part]) -> dict[Part, set[Hashable]]:
    """Parts that are in question go by one name, so that neighbours can be renamed together."""
    values = parts_of(data)
    uses = [use for use in uses_in(data) if use.target in parts]
    mentions: defaultdict[Part, list[Part]] = defaultdict(list)
    for use in uses:
        mentions[use.holder].append(use.target)
    traits: dict[Part, set[Hashable]] = {}
    for part in parts:
        alone = {part.section: {part.name: values[part]}}
        (value,) = renamed(alone, dict.fromkeys(mentions[part], "_"))[part.section].values()
        keys = value if isinstance(value, dict) else {"default": value}
        traits[part] = {(key, frozen(inner)) for key, inner in keys.items() if key != "type"}
        if part.section == "nodes" and (place := table_at(data, "layout").get(part.name)):
            traits[part].add(("/at", frozen(place)))
    for holder, key, target, _ in uses:
        if key != "children":  # a wire says more than a value
            traits[target] |= {(None if holder in parts else holder, key, n) for n in range(2)}
    for name, node in table_at(data, "nodes").items():
        parent, elder = None if Part("nodes", name) in parts else name, None
        for child in children_in(node):
            if Part("nodes", child) in traits:
                traits[Part("nodes", child)].add((parent, elder, "place"))
            else:
                elder = child
    sorts = {part: _sort(part, values[part]) for part in parts}
    return {part: {(sorts[part], each) for each in own or {"bare"}} for part, own in traits.items()}


def _pairs(
    old: Mapping[Part, set[Hashable]], new: Mapping[Part, set[Hashable]]
) -> dict[Part, Part]:
    having: defaultdict[Hashable, list[Part]] = defaultdict(list)
    for part, traits in new.items():
        for trait in traits:
            having[trait].append(part)
    scores: dict[tuple[Part, Part], float] = {}
    for part, traits in old.items():
        for other in {p for t in traits if len(having[t]) <= _COMMON for p in having[t]}:
            score = 2 * len(traits & new[other]) / (len(traits) + len(new[other]))
            if score > 0.5:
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
