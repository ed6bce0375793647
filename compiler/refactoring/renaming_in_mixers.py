"""Renames a mixer's buses, and follows its inputs into the logic that sets them."""

import re
from pathlib import Path

from ...graphs import EditError
from ...runtime.audio.mixing import MASTER
from ...runtime.player_settings import VOLUME
from ..mixers import default_buses
from ..workspace import Workspace
from .leftovers import plain_texts, plan_with_python_uses
from .plans import Draft, Plan, require
from .recording import record
from .renaming_events import respell_events
from .renaming_in_scenes import target_of


def rename_bus(workspace: Workspace, old: str, new: str) -> Plan:
    """A node that named it by default has the new name written in."""
    draft, new = Draft(workspace), new.strip()
    found = [(path, each.location, each.text) for path, each in draft.mentions_of("bus")]
    for path in workspace.graphs:
        found += [
            (path, *each) for each in default_buses(draft.graph(path), workspace.compile(path))
        ]
    offered = {text for path, _, text in found if draft.graph(path).kind == "audio"}
    require(old, offered, "audio.bus node in the project for the bus")
    if not new or new == MASTER:
        raise EditError(f"a bus needs a name, and {MASTER!r} is the volume of the whole mix.")
    if new != old and new in offered:
        raise EditError(f"{new!r} is in use already. Renaming would make the two one.")
    for path, at, text in found:
        if text == old != new:
            draft.edit(path).set(at, new)
    if new != old:
        _follow_volume(draft, VOLUME + old, VOLUME + new)
    record(draft, bus=old, to=new)
    plan = plan_with_python_uses(draft, f"Rename {old} to {new}", rf"""["']{re.escape(old)}["']""")
    plan.leftovers += plain_texts(draft, old, {(path, at) for path, at, _ in found})
    return plan


def _follow_volume(draft: Draft, old: str, new: str) -> None:
    for path, mention in draft.mentions_of("setting"):
        if mention.text == old:
            draft.edit(path).set(mention.location, new)
    respell_events(draft, {f"settings.changed.{old}": f"settings.changed.{new}"}.get)


def follow_mixer_input(draft: Draft, path: Path, section: str, old: str, new: str) -> None:
    """Only the project's mixer has inputs that logic sets."""
    project = draft.workspace.project
    if not (section == "inputs" and project and project.mixer):
        return
    if target_of(draft, project.mixer, project.file.path) == path:
        for user, mention in draft.mentions_of("mixer_input"):
            if mention.text == old:
                draft.edit(user).set(mention.location, new)
