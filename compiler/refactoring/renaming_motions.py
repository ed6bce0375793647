"""Renames a motion, in the cross-fades that have it and in the logic that asks for it."""

import re
from pathlib import Path

from ...graphs import EditError
from ...nodes.library.animation.mixing import check_motions
from ..workspace import Workspace
from .leftovers import plain_texts, plan_with_python_uses
from .plans import Draft, Plan, require


def rename_motion(workspace: Workspace, old: str, new: str) -> Plan:
    """In every graph, since the same logic may drive characters of several."""
    draft, new = Draft(workspace), new.strip()
    found = list(draft.mentions_of("motion"))
    fades: dict[tuple[Path, str], list[str]] = {}  # the motions of each, by its file and its name
    for path, (at, _, text) in found:
        if at[0] == "nodes" and draft.graph(path).nodes[str(at[1])].type == "animation.cross_fade":
            fades.setdefault((path, str(at[1])), []).extend([text] * (at[2] == "motions"))
    offered = {name for names in fades.values() for name in names}
    require(old, offered, "motion")
    if new != old and new in offered:
        raise EditError(f"{new!r} is in use already. Renaming would make the two one.")
    for (path, node), names in fades.items():
        if old in names and new != old:
            try:
                check_motions([new if each == old else each for each in names])
            except ValueError as error:
                raise EditError(str(error)) from None
            for suffix in ("", "_seconds"):
                draft.edit(path).rename_key(("nodes", node, old + suffix), new + suffix)
    for path, mention in found:
        if mention.text == old:
            draft.edit(path).set(mention.location, new)
    pattern = rf"""["']{re.escape(old)}(\.ended)?["']"""
    plan = plan_with_python_uses(draft, f"Rename {old} to {new}", pattern)
    known = [*found, *draft.mentions_of("clip")]  # a motion often has the name of its clip
    plan.leftovers += plain_texts(draft, old, {(path, each.location) for path, each in known})
    return plan
