"""Follows a renamed `scene.sound` or `scene.video` into the logic that speaks of it by name."""

from pathlib import Path

from ...runtime.events import SOUND_ENDED, VIDEO_ENDED, descriptor
from ..dataflow.events import name_fault
from .plans import Draft
from .renaming_events import respell_events

_ENDS = {"scene.sound": SOUND_ENDED, "scene.video": VIDEO_ENDED}
_FAMILIES = "sound.", "speech.", "video."
_NAMERS = "sound.play", "sound.perform", "speech.say"  # whose `name` is that of a new sound


def follow_sound(draft: Draft, path: Path, old: str, new: str) -> None:
    """If another sound has the old name too, a use may mean that one, and so is only listed."""
    if not (family := _ENDS.get(draft.graph(path).nodes[old].type)) or old == new:
        return
    uses, has_namesake = [], False
    for user in draft.workspace.graphs:
        for node in draft.graph(user).nodes.values():
            if node.type in _ENDS or node.type == "ui.video":
                has_namesake |= node.name == old and user != path
            elif node.type.startswith(_FAMILIES) and node.keys.get("name") == old:
                has_namesake |= node.type in _NAMERS
                uses += [] if node.type in _NAMERS else [(user, (*node.location, "name"))]
    ended, new_ended = f"{family}.{old}", f"{family}.{new}"
    if has_namesake or name_fault(new_ended):
        events = draft.mentions_of("event")
        uses += [(user, each.location) for user, each in events if descriptor(each.text) == ended]
        message = f"it may mean the sound {old!r}, which is now {new!r}"
        draft.leftovers += [
            draft.graph(u).toml.diagnostic(at, message, "warning") for u, at in uses
        ]
        return
    for user, at in uses:
        draft.edit(user).set(at, new)
    respell_events(draft, lambda text: new_ended if descriptor(text) == ended else None)
