"""Keeps the children of a merged graph a tree: one parent each, and no loops."""

from collections.abc import Mapping

from ..conflicts import Conflict
from .references import children_in, parents_in
from .values import Data, table_at


def mend_parents(merged: Data, base: Data, ours: Data, theirs: Data) -> list[Conflict]:
    """Where the two sides' moves don't fit together, ours stand."""
    nodes = table_at(merged, "nodes")
    was, own, other = map(parents_in, (base, ours, theirs))
    conflicts: list[Conflict] = []

    def contest(child: str, problem: str, children: list[str]) -> None:
        homes = [
            {name: _home(side, name, parents.get(name)) for name in children}
            for side, parents in ((ours, own), (theirs, other))
        ]
        conflicts.append(Conflict(problem, ("nodes", child), "parent", homes[0], homes[1]))
        home = own.get(child, "")
        reparent(merged, child, home, children_in(table_at(ours, "nodes").get(home)))

    in_both = table_at(ours, "nodes").keys() & table_at(theirs, "nodes").keys() & nodes.keys()
    for child in sorted(in_both):
        homes = was.get(child), own.get(child), other.get(child)
        if len(set(homes)) == 3:
            first, second = (f"in {home!r}" if home else "at the top" for home in homes[1:])
            contest(child, f"ours put it {first}, and theirs {second}.", [child])
    parents, sound = parents_in(merged), set[str]()
    for start in sorted(parents):
        while loop := _loop_above(start, parents, sound):
            moved = sorted(name for name in loop if parents[name] != own.get(name))
            if not moved or all(parents[name] == other.get(name) for name in loop):
                sound.update(loop)  # one side had it already, and the compiler reports it
                continue
            path = " -> ".join([*loop, loop[0]][::-1])
            contest(moved[0], f"the two sides' moves would put it inside itself: {path}.", loop)
            if parents.pop(moved[0]) and own.get(moved[0]) in nodes:
                parents[moved[0]] = own[moved[0]]
    return conflicts


def reparent(data: Data, child: str, parent: str, order: list[str]) -> None:
    """Lists a child under one parent alone, or under none. `order` says where it stands."""
    nodes = data["nodes"] = dict(data["nodes"])
    for name, node in nodes.items():
        children = children_in(node)
        if name != parent and child in children:
            nodes[name] = node | {"children": [each for each in children if each != child]}
            if not nodes[name]["children"]:
                del nodes[name]["children"]
        elif name == parent and child not in children and isinstance(node, dict):
            elder = set(order[: order.index(child)] if child in order else children)
            place = max((i + 1 for i, each in enumerate(children) if each in elder), default=0)
            nodes[name] = node | {"children": [*children[:place], child, *children[place:]]}


def _home(data: Data, child: str, parent: str | None) -> Data:
    if parent is None:
        return {}
    siblings = children_in(data["nodes"][parent])
    place = siblings.index(child)
    return {"parent": parent, "after": siblings[place - 1]} if place else {"parent": parent}


def _loop_above(name: str, parents: Mapping[str, str], sound: set[str]) -> list[str]:
    path: dict[str, None] = {}
    while name in parents and name not in sound:
        if name in path:
            return list(path)[list(path).index(name) :]
        path[name] = None
        name = parents[name]
    sound.update(path)
    return []
