"""Renames an action of the input map, in its nodes and in the events that are named after it."""

import re

from ...graphs import EditError
from ...runtime.input.bindings import name_fault
from ..input_map import action_in
from ..workspace import Workspace
from .leftovers import plain_texts, plan_with_python_uses
from .plans import Draft, Plan, require
from .recording import record
from .terms import Term, can_stand_in_expressions, respelled


def rename_action(workspace: Workspace, old: str, new: str) -> Plan:
    """Renames an action wherever it is bound, read or heard."""
    draft, project, new = Draft(workspace), workspace.project, new.strip()
    require(old, project.actions if project else (), "input action")
    assert project
    if fault := name_fault(new):
        raise EditError(fault)
    if not can_stand_in_expressions(new):
        raise EditError(f"expressions couldn't read the events of {new!r}. Choose another word.")
    found = list(draft.mentions_of("action", "event"))
    if new in project.actions or any(m.role == "action" and m.text == new for _, m in found):
        raise EditError(f"{new!r} is in use already. Renaming would make the two one.")
    draft.edit(project.file.path).rename_key(("input", old), new)

    def renamed(event: str) -> str | None:
        family, name = action_in(event) or ("", "")
        return f"{family}.{new}" if name == old else None

    def renamed_read(term: Term) -> str | None:
        return renamed(term.name) if term.role == "event" else None

    for path, mention in found:
        text = renamed(mention.text) if mention.role == "event" else mention.text == old and new
        if text:
            draft.edit(path).set(mention.location, text)
    for path, mention in draft.mentions_of("expression", "formula"):
        if (text := respelled(mention.text, draft.events(path), renamed_read)) != mention.text:
            draft.edit(path).set(mention.location, text)
    record(draft, action=old, to=new)
    plan = plan_with_python_uses(draft, f"Rename {old} to {new}", rf"""["'.]{re.escape(old)}["']""")
    plan.leftovers += plain_texts(draft, old, {(path, each.location) for path, each in found})
    return plan
