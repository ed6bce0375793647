"""Decides which removed parts go, and which the other side still needs."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ..conflicts import Conflict, Side
from .parents import reparent
from .references import Part, Use, children_in, parents_in, parts_of, uses_in, without
from .three_way import ThreeWay
from .values import Data, alike, value_at, with_value


def settle_removals(
    base: Data, ours: Data, theirs: Data, renamed: Collection[Part]
) -> tuple[Data, Data, Data, list[Conflict]]:
    """The three with the same parts removed. One that is contested is put back, wires and all."""
    was = parts_of(base).keys()
    we_removed, they_removed = was - parts_of(ours).keys(), was - parts_of(theirs).keys()
    base, ours, theirs = _led_elsewhere(base, ours, theirs, we_removed ^ they_removed)
    ours_back, our_conflicts = _contested("ours", base, ours, theirs, renamed)
    theirs_back, their_conflicts = _contested("theirs", base, theirs, ours, renamed)
    gone = (we_removed | they_removed) - ours_back - theirs_back
    base, ours, theirs = (without(each, gone) for each in (base, ours, theirs))
    ours, theirs = _restored(base, ours, ours_back), _restored(base, theirs, theirs_back)
    return base, ours, theirs, our_conflicts + their_conflicts


def _led_elsewhere(
    base: Data, ours: Data, theirs: Data, removed: Collection[Part]
) -> tuple[Data, Data, Data]:
    """Merges at once each port whose wires the remover led elsewhere while the other tuned them."""
    if not removed:
        return base, ours, theirs
    tuned = {*uses_in(ours), *uses_in(theirs)}.difference(uses_in(base))
    ports = {(*u.holder, u.key) for u in tuned if u.target in removed and u.settings is not None}
    for at in sorted(ports):
        values = [value_at(each, at) for each in (base, ours, theirs)]
        merged = (three_way := ThreeWay()).merge(*values, key=at[-1])
        left = {use.target for use in uses_in(with_value({}, at, merged))}
        if None not in values and not three_way.clashes and left.isdisjoint(removed):
            base, ours, theirs = (with_value(each, at, merged) for each in (base, ours, theirs))
    return base, ours, theirs


def _restored(base: Data, remover: Data, parts: set[Part]) -> Data:
    """Undoes a removal. A port that has been given something else since keeps that."""
    if not parts:
        return remover
    less = without(base, parts)
    data = ThreeWay().merge(less, {key: {} for key in less if less[key] == {}} | remover, base)
    was, inherited = parents_in(base), parents_in(less)
    for child, parent in parents_in(remover).items():
        if Part("nodes", was.get(child, "")) in parts and parent != inherited.get(child):
            reparent(data := dict(data), child, parent, [])  # it was given another home
    return data


def _contested(
    side: Side, base: Data, remover: Data, keeper: Data, renamed: Collection[Part]
) -> tuple[set[Part], list[Conflict]]:
    was, kept = parts_of(base), parts_of(keeper)
    removed = (was.keys() & kept.keys()) - parts_of(remover).keys()
    if not removed:
        return set(), []
    # What the keeper's own removals did to these parts is no edit of them.
    expected = without(base, was.keys() - kept.keys())
    as_expected = parts_of(expected)
    reasons = {part: "renamed it" for part in removed if part in renamed}
    for part in removed:
        if _is_edited(was[part], kept[part]) and _is_edited(as_expected[part], kept[part]):
            reasons[part] = "changed it"
    uses = list(uses_in(keeper))
    known = {*uses_in(base), *uses_in(expected), *uses_in(remover)}
    for use in uses:
        if use.target in removed and use not in known:
            reasons.setdefault(use.target, _new_use(use))
    needs: defaultdict[Part, list[Part]] = defaultdict(list)
    for holder, key, target, _ in uses:
        if holder in removed and target in removed:
            needs[holder].append(target)
            if key == "children":
                needs[target].append(holder)
    back, conflicts = set(reasons), []
    other: Side = "theirs" if side == "ours" else "ours"
    for part in sorted(reasons):
        group = [part]
        for member in group:
            group += (fresh := [each for each in dict.fromkeys(needs[member]) if each not in back])
            back.update(fresh)
        what = "it" if part.section == "nodes" else part
        problem = f"{side} removed {what}, and {other} {reasons[part]}. It is kept for now."
        along = [p.name if p.section == "nodes" else ".".join(p) for p in sorted(group[1:])]
        values = {side: None, other: kept[part]}
        ours, theirs = values["ours"], values["theirs"]
        conflicts.append(
            Conflict(problem, tuple(part), "removal", ours, theirs, None, tuple(along))
        )
    return back, conflicts


def _is_edited(before: Any, after: Any) -> bool:
    """A child that has left doesn't count: it is the child that was edited."""
    if children := children_in(before):
        stayed = set(children_in(after))
        before = before | {"children": [child for child in children if child in stayed]}
        after = {"children": []} | after if isinstance(after, dict) else after
    return not alike(before, after)


def _new_use(use: Use) -> str:
    if use.key == "children":
        return f"moved it into {use.holder.name!r}"
    if not use.holder.section:
        return "starts in it"
    return f"{'wired it to' if use.settings is not None else 'used it in'} {use.holder}"
