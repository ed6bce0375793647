"""Notices what a scene has lost and regained under another path, with no `renamed` entry for it.

What was removed is dropped quietly. So it takes both a loss to the player and a likely heir.
"""

import math
from collections.abc import Collection

from ..game_saving import SavedGame
from .edits import UNMOVED, Edits
from .merging import Saved, same


def note_objects(saved: SavedGame, edits: Edits, placed: Collection[str]) -> None:
    """Those that play had moved, restyled or destroyed. `placed` are the new scene's paths."""
    old, new = edits.old.objects, edits.new.objects
    if not (added := sorted(new.keys() - old.keys())):
        return
    changed = [
        path
        for path in old.keys() & saved.objects.keys() - new.keys()
        if path in edits.old.masses or _has_changed(old[path], saved.objects[path])
    ]
    # A dot marks a spawned copy, whose parts the scene doesn't place.
    destroyed = [path for path in saved.census.destroyed if path not in placed and "." not in path]
    for path in sorted(changed + destroyed):
        above, _, name = path.rpartition("/")
        if heirs := [each for each in added if each.rpartition("/")[2] == name]:
            edits.notes.append(
                f"The scene: the object {path!r} is gone, with what play had changed in it, and "
                f"{heirs[0]!r} starts afresh. If a parent of it was only renamed, add that to "
                "`renamed` in wirework.toml."
            )
        elif path in old:
            heirs = [each for each in added if same(old[path], new[each])]
            edits.note_strays("The scene", "object", [path], heirs)
        else:  # where it started isn't known
            heirs = [each for each in added if each.rpartition("/")[0] == above]
            edits.note_strays("The scene", "object", [path], heirs)


def note_graphs(saved: SavedGame, edits: Edits, added: Collection[str]) -> None:
    """Graphs and crowds. One that has only changed its states needs an heir in its very place."""
    old, new = edits.old, edits.new
    starts = new.graphs | new.crowds
    for name, was in (old.graphs | old.crowds).items():
        if name in starts or name not in saved.graphs:
            continue
        heirs = [each for each in sorted(added) if starts[each]["source"] == was["source"]]
        if name in old.crowds or same(saved.graphs[name].get("variables", {}), was["variables"]):
            place = old.objects.get(_owner(name))
            heirs = [each for each in heirs if same(place, new.objects.get(_owner(each)))]
        edits.note_strays(f"{name} ({was['source']})", "graph", [name], heirs)


def _owner(graph: str) -> str:
    return graph.rpartition("/")[0]


def _has_changed(start: Saved, now: Saved) -> bool:
    return any(
        math.dist(start[key], now[key]) >= UNMOVED
        if key in ("position", "rotation")
        else not same(start.get(key), now.get(key))
        for key in start.keys() | now.keys()
    )
