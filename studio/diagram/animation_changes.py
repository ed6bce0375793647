"""Keeps the keys of an animation node in step with one another, whichever of them is edited."""

import itertools
import math
import re
from collections.abc import Collection
from typing import Any

from ...graphs import GraphFile, Node
from ...graphs.edits import Edit
from ...graphs.model import RESERVED_KEYS
from .animation_marks import BLENDS, CROSS_FADE
from .model import End

_FIRST_MOTIONS = ["idle"]
_LISTS = "returning", "in_step"  # of some of the motions
_NO_MOTIONS = *RESERVED_KEYS, "motions", *_LISTS, "seconds", "self", "posing"


def add_motion(edit: Edit, node: str, source: End, reference: str) -> None:
    """Gives a cross-fade one more, named after what feeds it."""
    table = "nodes", node
    motions = edit.get((*table, "motions"))
    if not isinstance(motions, list):  # the default is only worth keeping if it is in use
        motions = [each for each in _FIRST_MOTIONS if edit.get((*table, each)) is not None]
    wanted = reference.removeprefix("inputs.") if source.node == "inputs" else source.node
    name = _free(re.sub(r"[ .*/]", "_", wanted), [*motions, *edit.get(table)])
    edit.set((*table, "motions"), [*motions, name])
    edit.connect(reference, (*table, name))


def keep_in_step(edit: Edit, before: GraphFile) -> None:
    """Call it at the end of an edit, with the graph as it was."""
    for name, node in before.nodes.items():
        if node.type == CROSS_FADE and edit.get(("nodes", name)) is not None:
            _follow_motions(edit, node)
    for name, table in list((edit.get(("nodes",)) or {}).items()):
        if isinstance(table, dict) and str(table.get("type")) in BLENDS:
            former = before.nodes[name].keys if name in before.nodes else {}
            _follow_poses(edit, name, former, is_flat=len(BLENDS[table["type"]]) == 1)


def _free(wanted: str, taken: Collection[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted}_{n}" for n in itertools.count(2)))
    return next(name for name in names if name not in taken and name not in _NO_MOTIONS)


def _names(value: Any) -> list[str] | None:
    is_sound = isinstance(value, list) and all(isinstance(each, str) for each in value)
    return list(map(str, value)) if is_sound else None


def _follow_motions(edit: Edit, node: Node) -> None:
    """A motion that is renamed or removed takes its wire, its time and its listings along."""
    table = "nodes", node.name
    old = _names(node.keys.get("motions", _FIRST_MOTIONS))
    new = _names(edit.get((*table, "motions")))
    if old is None or new is None or old == new:
        return
    if len(new) > len(old) and new[-1] in new[:-1]:  # Add Item repeats the last
        edit.set((*table, "motions", len(new) - 1), _free("motion", new))
    gone, come = [e for e in old if e not in new], [e for e in new if e not in old]
    if len(gone) != len(old) - len(new) + len(come) or not all(come):
        return  # a name is there twice, or is blank, and the compiler says so
    is_renamed = len(gone) == len(come) == 1 and come[0] not in (*_NO_MOTIONS, *node.keys)
    if come and not is_renamed:
        return
    for name, suffix in itertools.product(gone, ("", "_seconds")):
        if name not in _NO_MOTIONS and edit.get(key := (*table, name + suffix)) is not None:
            edit.rename_key(key, come[0] + suffix) if is_renamed else edit.unset(key)
    for key in ((*table, each) for each in _LISTS):
        listed = _names(edit.get(key)) or []
        kept = [come[0] if e in gone else e for e in listed if is_renamed or e not in gone]
        if kept != listed:
            edit.set(key, kept) if kept else edit.unset(key)


def _follow_poses(edit: Edit, name: str, former: Any, *, is_flat: bool) -> None:
    """A pose that is wired to a blend gets a place in `at`, and one that is cut loses its own."""
    table = "nodes", name
    old, new = former.get("poses", []), edit.get((*table, "poses")) or []
    places = edit.get((*table, "at")) or []
    if not all(isinstance(each, list) for each in (old, new, places)):
        return
    if len(old) == len(new) or len(places) != len(old) or places != former.get("at", []):
        return
    if len(new) > len(old):
        for _ in new[len(old) :]:
            place = _next_place(places := edit.get((*table, "at")) or [], is_flat=is_flat)
            edit.append((*table, "at"), place) if places else edit.set((*table, "at"), [place])
        return
    left, cut = list(new), list[int]()
    for index, pose in enumerate(old):
        if left and left[0] == pose:
            del left[0]
        else:
            cut.append(index)
    for index in reversed(cut) if not left else ():
        edit.unset((*table, "at", index) if new else (*table, "at"))


def _next_place(places: list[Any], *, is_flat: bool) -> Any:
    if is_flat:
        return max((each for each in places if isinstance(each, int | float)), default=-1.0) + 1.0
    # The middle, then ahead, behind and to each side, and then the corners and further out.
    reach = range(-math.isqrt(len(places)) - 1, math.isqrt(len(places)) + 2)
    free = ([float(x), float(y)] for x in reach for y in reach if [x, y] not in places)
    return min(free, key=lambda at: (math.hypot(*at), abs(at[0]), -at[1], at[0]))
