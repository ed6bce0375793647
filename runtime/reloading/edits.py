"""What one fitting of a game to another build knows, and what it has found."""

import math
from dataclasses import dataclass, field
from typing import Any

from .merging import Saved, same
from .origins import Origin

UNMOVED = 0.05  # in metres, or parts of a rotation: a body that has only settled is within it


@dataclass
class Edits:
    """Where the author and the player have both changed a value, one of them must win.

    In a hot reload it is the author, who wants to see the edit. In a save it is the player.
    """

    old: Origin
    new: Origin
    author_wins: bool
    notes: list[str] = field(default_factory=list)

    def merged(self, before: Any, running: Any, after: Any, depth: int = 0) -> Any:
        """Plain data, merged key by key down to some depth."""
        if depth and all(isinstance(each, dict) for each in (before, running, after)):
            return {
                key: self.merged(before[key], running[key], value, depth - 1)
                if key in before and key in running
                else value
                for key, value in after.items()
            }
        is_edited = not same(before, after)
        return after if is_edited and (self.author_wins or same(before, running)) else running

    def objects(self, running: dict[str, Saved]) -> dict[str, Saved]:
        """Each part of each object that both builds have."""
        unset, fitted = {"tint": [1.0] * 4, "materials": [], "inputs": []}, {}
        unset |= {"camera": {}, "light": {}, "fixture": {}, "model": None}
        for path in running.keys() & self.old.objects.keys() & self.new.objects.keys():
            before, now, after = self.old.objects[path], running[path], self.new.objects[path]
            if before != after:
                before, now, after = unset | before, unset | now, unset | after
                now |= {
                    key: before[key]
                    for key in ("position", "rotation")
                    if before[key] != after[key] and math.dist(before[key], now[key]) < UNMOVED
                }
                now = self.merged(before, now, after, depth=1)
            fitted[path] = now
        return fitted

    def note_strays(self, owner: str, what: str, lost: list[str], added: list[str]) -> None:
        """What was removed is dropped quietly, unless it may have been renamed by hand."""
        if not self.author_wins and added:
            self.notes += [
                f"{owner}: the {what} {name!r} is gone, with what play had changed in it. If it is "
                f"now {' or '.join(map(repr, added[:3]))}, add that to `renamed` in wirework.toml."
                for name in lost
            ]
