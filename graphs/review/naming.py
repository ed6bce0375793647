"""Gives each part one name in all three versions of a graph, and each name one part."""

import itertools
import re
from collections import defaultdict

from ..conflicts import Conflict
from .references import Part, children_in, parts_of, renamed, uses_in
from .renames import renames
from .values import Data, alike, table_at

Names = dict[Part, str]
_WORD = re.compile(r"\w+")
_FILE = re.compile(r"[^\n]*[/\\][^\n/\\]*\.\w+")


def common_names(base: Data, ours: Data, theirs: Data) -> tuple[list[Names], list[Conflict]]:
    """The renames that the base, ours and theirs each need."""
    own, other = renames(base, ours), renames(base, theirs)
    final = other | own
    conflicts = [
        Conflict(
            f"ours renamed {part.name!r} to {name!r}, and theirs to {other[part]!r}.",
            (part.section, name),
            "name",
            name,
            other[part],
            part.name,
        )
        for part, name in own.items()
        if other.get(part, name) != name
    ]
    was, our_parts, their_parts = map(parts_of, (base, ours, theirs))

    def needed(by_side: Names) -> Names:
        now = {Part(p.section, by_side.get(p, p.name)): name for p, name in final.items()}
        return {part: name for part, name in now.items() if part.name != name}

    our_origins, their_origins = (
        {Part(part.section, name): part for part, name in side.items()} for side in (own, other)
    )
    disputed = sorted((our_parts.keys() & their_parts.keys()) - was.keys())
    added = {p for p in disputed if p not in our_origins and p not in their_origins}
    namesakes = [p for p in disputed if our_origins.get(p) != their_origins.get(p)]
    # One that we renamed as well has our name already.
    namesakes = [part for part in namesakes if their_origins.get(part) not in own]
    if base and added:
        namesakes += _unrelated(added, renamed(ours, needed(own)), renamed(theirs, needed(other)))
    moved_aside: Names = {}
    taken = was.keys() | our_parts.keys() | their_parts.keys()
    for part in namesakes:
        spares = (
            f"{part.name}_theirs{number if number > 1 else ''}" for number in itertools.count(1)
        )
        spare = moved_aside[part] = next(n for n in spares if (part.section, n) not in taken)
        if origin := their_origins.get(part):
            final[origin] = spare
        problem = (
            f"each side gave the name {part.name!r} to a different {part.section[:-1]}. "
            f"Both are kept, and theirs is called {spare!r}."
        )
        conflicts.append(Conflict(problem, tuple(part), "namesakes", part.name, spare))
    return [final, needed(own), needed(other) | moved_aside], conflicts


def respelled(versions: list[Data], names: Names) -> list[Data]:
    """The base, ours and theirs, with renames followed into text such as typed rules.

    Nothing here knows which text has names. But a side that renamed a part has shown it, by
    replacing every mention in some key of some type of node. What a node says of itself shows
    nothing, as when `alarm` sends "alarm", and nor does a file's path.
    """
    if not names:
        return versions
    formerly = {new: part.name for part, new in names.items() if part.section == "nodes"}
    was, *sides = (_words(data, formerly) for data in versions)
    changes: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for slot, words in was.items():
        for (_, old), new in names.items():
            now = (side.get(slot, ()) for side in sides if old in words and new not in words)
            if any(old not in each and new in each for each in now):
                changes[slot][old] = new

    def text(slot: tuple[str, str], value: object) -> object:
        if slot not in changes or not isinstance(value, str) or _FILE.fullmatch(value):
            return value
        return _WORD.sub(lambda word: changes[slot].get(word[0], word[0]), value)

    def node(table: object) -> object:
        if not isinstance(table, dict):
            return table
        return {key: text((str(table.get("type")), key), value) for key, value in table.items()}

    return [
        data | {"nodes": {name: node(table) for name, table in data["nodes"].items()}}
        if changes and table_at(data, "nodes")
        else data
        for data in versions
    ]


def _words(data: Data, formerly: dict[str, str]) -> dict[tuple[str, str], set[str]]:
    words: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for name, node in table_at(data, "nodes").items():
        for key, value in table_at(node).items():
            if isinstance(value, str) and key not in ("type", "doc"):
                said = set(_WORD.findall(value)) - {name, formerly.get(name)}
                words[str(node.get("type")), key] |= said
    return words


def _unrelated(added: set[Part], ours: Data, theirs: Data) -> list[Part]:
    """Of the nodes that both added under one name, those that do different jobs.

    Two that are wired into the same place, or share a child, are versions of one node.
    """
    own, other = parts_of(ours), parts_of(theirs)
    differing = {p for p in added if p.section == "nodes" and not alike(own[p], other[p])}
    if not differing:
        return []
    shared = set(uses_in(ours)) & set(uses_in(theirs))
    related = {use.target for use in shared if use.key != "children"}
    related |= {p for p in differing if set(children_in(own[p])) & set(children_in(other[p]))}
    return sorted(differing - related)
