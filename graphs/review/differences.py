"""What has changed from one version of a graph to another, in the graph's own terms."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ..conflicts import CONFLICTS, read_conflicts
from ..diagnostics import Location
from ..model import wires_in
from .lists import origins, unmoved
from .references import GRAPH, NAMED, Part, children_in, parents_in, parts_of, renamed
from .renames import renames
from .spelling import PortsOf, Spelling
from .values import Data, as_list, brief, frozen, is_vector, same, shown, shown_key, table_at

Verb = Literal["added", "removed", "changed"]
# What of a part has changed. A transition counts as a wire.
Aspect = Literal["whole", "name", "parent", "wire", "value", "conflict"]
SIGNS: dict[Verb, str] = {"added": "+", "removed": "-", "changed": "~"}
_WIDEST = 200


@dataclass(frozen=True)
class Change:
    """One difference. All names in it are those of the new version."""

    verb: Verb
    part: Part
    text: str
    at: Location  # of the value: in the old version if it was removed, and else in the new
    old: Any = None
    new: Any = None
    details: tuple[str, ...] = ()
    aspect: Aspect = "value"

    def __str__(self) -> str:
        return "\n    ".join([f"{SIGNS[self.verb]} {self.text}", *self.details])


@dataclass(frozen=True)
class Difference:
    """`old` is the old version, but with the new one's names."""

    changes: list[Change]
    old: Data


def difference(old: Data, new: Data, ports_of: PortsOf | None = None) -> Difference:
    """Layout, comments, spelling and the order of tables are no changes."""
    names = renames(old, new)
    old = renamed(old, names)
    formerly = {Part(part.section, name): part for part, name in names.items()}
    return Difference(list(_Comparison(old, new, ports_of).changes(formerly)), old)


class _Comparison:
    def __init__(self, old: Data, new: Data, ports_of: PortsOf | None) -> None:
        self.old, self.new = old, new
        self.spelling = Spelling(old, new, ports_of)
        self.old_parents, self.new_parents = parents_in(old), parents_in(new)

    def changes(self, formerly: dict[Part, Part]) -> Iterator[Change]:
        for key in sorted((self.old.keys() | self.new.keys()) - {"format", "layout", CONFLICTS}):
            values = self.old.get(key), self.new.get(key)
            if key not in NAMED or not all(isinstance(each, dict | None) for each in values):
                yield from self._value(GRAPH, (key,), *values)
        before, after = parts_of(self.old), parts_of(self.new)
        for part in sorted(before | after, key=lambda p: (NAMED.index(p.section), p.name)):
            if part in formerly:
                text = f"{formerly[part]} renamed to {part.name!r}"
                yield Change(
                    "changed", part, text, part, formerly[part].name, part.name, aspect="name"
                )
            yield from self._part(part, before.get(part), after.get(part))
        was, now = (read_conflicts(each.get(CONFLICTS)) for each in (self.old, self.new))
        ways: dict[Verb, Any] = {"removed": (was, now), "added": (now, was)}
        for verb, (own, other) in ways.items():
            for each in (conflict for conflict in own if conflict not in other):
                text = f"merge conflict at {'.'.join(each.at)}: {each.problem}"
                yield Change(verb, GRAPH, text, (CONFLICTS,), aspect="conflict")

    def _part(self, part: Part, old: Any, new: Any) -> Iterator[Change]:
        if old is None or new is None:
            yield from self._whole(part, old, new)
            return
        if part.section == "nodes":
            was, now = self.old_parents.get(part.name), self.new_parents.get(part.name)
            if was != now:
                origin = f"from {was!r}" if was else "from the top"
                text = f"{part} moved {origin} {f'into {now!r}' if now else 'to the top'}"
                yield Change("changed", part, text, part, was, now, aspect="parent")
        if same(old, new):
            return
        if part.section in ("inputs", "variables"):
            old, new = (v if isinstance(v, dict) else {"default": v} for v in (old, new))
        if not (isinstance(old, dict) and isinstance(new, dict)):
            yield from self._value(part, part, old, new)
            return
        if part.section == "outputs" and ("from" in old or "from" in new):
            wires = ({"from": each["from"]} if "from" in each else None for each in (old, new))
            yield from self._value(part, part, *wires)
            old, new = ({k: v for k, v in each.items() if k != "from"} for each in (old, new))
        for key in sorted(old | new):
            if key == "children" and part.section == "nodes" and children_in(old | new):
                yield from self._children(part, children_in(old), children_in(new))
            else:
                yield from self._value(part, (*part, key), old.get(key), new.get(key))

    def _whole(self, part: Part, old: Any, new: Any) -> Iterator[Change]:
        verb, value = ("added", new) if old is None else ("removed", old)
        if part.section != "nodes" or not isinstance(value, dict):
            yield Change(
                verb, part, f"{part} = {brief(value, _WIDEST)}", part, old, new, aspect="whole"
            )
            return
        parent = (self.new_parents if old is None else self.old_parents).get(part.name)
        text = f"{part} ({value.get('type', 'no type')})" + f" in {parent!r}" * bool(parent)
        wired = [key for key in value if _is_wiring(key, value[key])]
        details = [
            line
            for key in sorted(value.keys() - {"type", *wired})
            for line in _lines_of(key, value[key])
        ]
        yield Change(verb, part, text, part, old, new, tuple(details), "whole")
        for key in sorted(wired):
            yield from self._value(part, (*part, key), *(table_at(v).get(key) for v in (old, new)))

    def _children(self, part: Part, old: list[str], new: list[str]) -> Iterator[Change]:
        """Who came and went is told of the child, unless it has no table."""
        was, now = set(old), set(new)
        nodes = table_at(self.old, "nodes").keys() & table_at(self.new, "nodes").keys()
        either = table_at(self.old, "nodes").keys() | table_at(self.new, "nodes").keys()
        has_moved = {
            c for c in nodes & (was ^ now) if self.old_parents.get(c) != self.new_parents.get(c)
        }
        is_untold = bool((was ^ now) - has_moved - (either - nodes))
        is_untold |= len(old) - len(was) != len(new) - len(now)
        if is_untold or [c for c in old if c in now] != [c for c in new if c in was]:
            how = "are now" if is_untold else "reordered to"
            text = f"{part}: children {how} {brief(new, _WIDEST)}"
            details = (f"were {brief(old, _WIDEST)}",)
            yield Change("changed", part, text, (*part, "children"), old, new, details)

    def _value(self, part: Part, at: Location, old: Any, new: Any) -> Iterator[Change]:
        if same(old, new) or self.spelling.is_same(old, new, at):
            return
        key = str(at[-1]) if at != part else ""
        if _is_wiring(key, old) or _is_wiring(key, new):
            yield from self._wiring(part, at, old, new)
            return
        subject = ": ".join(filter(None, (str(part) * (part != GRAPH), key and shown_key(key))))
        texts = [each or "" for each in (old, new) if isinstance(each, str | None)]
        if len(texts) == 2 and "\n" in "".join(texts):
            before, after = (str(frozen(text)).split("\n") if text else [] for text in texts)
            lines = list(difflib.unified_diff(before, after, lineterm="", n=1))[2:]
            details = tuple("…" if line.startswith("@@") else line for line in lines[1:])
            yield Change("changed", part, f"{subject} changed", at, old, new, details)
        elif new is None:
            text = f"{subject} unset, was {brief(old, _WIDEST)}"
            yield Change("changed", part, text, at, old, new)
        elif old is None:
            yield Change("changed", part, f"{subject} set to {brief(new, _WIDEST)}", at, old, new)
        elif len(shown(old)) + len(shown(new)) > 100:
            details = tuple(_long_change(old, new))
            yield Change("changed", part, f"{subject} changed", at, old, new, details)
        else:
            text = f"{subject} changed from {shown(old)} to {shown(new)}"
            yield Change("changed", part, text, at, old, new)

    def _wiring(self, part: Part, at: Location, old: Any, new: Any) -> Iterator[Change]:
        was, now = (v if isinstance(v, list) else [] if v is None else [v] for v in (old, new))
        found = [0] if [type(old), type(new)] == [dict, dict] else origins(was, now)
        still = unmoved([origin for origin in found if origin is not None])

        def place(value: Any, index: int) -> Location:
            return (*at, index) if isinstance(value, list) else at

        for index in sorted(set(range(len(was))).difference(found)):
            yield Change(
                "removed", part, _item(at, was[index]), place(old, index), was[index], aspect="wire"
            )
        for index, (origin, item) in enumerate(zip(found, now, strict=True)):
            text, here = _item(at, item), place(new, index)
            if origin is None:
                text += f", number {index + 1} of {len(now)}" * (len(now) > 1 and bool(was))
                yield Change("added", part, text, here, None, item, aspect="wire")
                continue
            former = was[origin]
            details = (
                [] if self.spelling.is_same(former, item, at) else [f"was {_item(at, former)}"]
            )
            if origin not in still:
                details.append(f"moved from number {origin + 1} to number {index + 1}")
            if details:
                yield Change("changed", part, text, here, former, item, tuple(details), "wire")


def _is_wiring(key: str, value: Any) -> bool:
    items = as_list(value, key) or ()
    return any(
        isinstance(i, dict) and (key == "transitions" or any(wires_in(i, ()))) for i in items
    )


def _item(at: Location, item: Any) -> str:
    """A wire, a transition, or a literal among them."""
    port = f"outputs.{at[1]}" if at[0] == "outputs" else ".".join(map(str, at[1:] or at))
    if not isinstance(item, dict) or not (item.keys() & {"from", "to"} or at[-1] == "transitions"):
        return f"value {port} = {brief(item, _WIDEST)}"
    end = "from" if "from" in item else "to"
    far = ", ".join(map(str, as_list(item[end], "to") or [item[end]])) if end in item else ""
    settings = ", ".join(f"{shown_key(k)} = {shown(v)}" for k, v in item.items() if k != end)
    if at[2:] == ("transitions",):
        text = f"transition {at[1]} → {far}" if far else f"transition of {at[1]}"
    else:
        text = f"wire {far} → {port}" if end == "from" else f"wire {port} → {far}"
    return f"{text} ({settings})" if settings else text


def _lines_of(key: str, value: Any) -> list[str]:
    if isinstance(value, str) and "\n" in value:
        return [f"{shown_key(key)} =", *(f"  {line}" for line in value.splitlines())]
    return [f"{shown_key(key)} = {brief(value, _WIDEST)}"]


def _long_change(old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list) and not is_vector(new):
        lines = difflib.unified_diff([*map(shown, old)], [*map(shown, new)], lineterm="", n=0)
        yield from (line for line in list(lines)[2:] if not line.startswith("@@"))
    else:
        yield from (f"-{shown(old)}", f"+{shown(new)}")
