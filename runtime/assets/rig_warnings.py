"""Finds the `[clips]` and `[bones]` that don't fit a model, as after a rename in its own tool."""

from collections.abc import Collection, Iterator

from ..spelling import nearest
from .bones import bones_that_fit
from .key_lines import Keys
from .rigs import Rig
from .settings import ImportSettings
from .takes import span_of

_SLACK = 0.005  # seconds, for times that are typed to two places
_KEPT = "These settings are kept, and ignored."


def misfits(settings: ImportSettings, rig: Rig | None) -> Iterator[tuple[Keys, str]]:
    """Messages, by the keys that lead to their values. `rig` is as the model's file has it."""
    takes, joints = (rig.clips, rig.skeleton.numbers) if rig else ({}, {})
    for name, table in settings.clips.items():
        at, subject = ("clips", name), f"clip {name!r}"
        if (take := takes.get(table.take or name)) is None:
            yield (*at, "take"), f"{subject}: {_lack('clip', table.take or name, takes)} {_KEPT}"
            continue
        start, end = span_of(take, table)
        length = f"{take.name!r} lasts {take.seconds:.4g} seconds"
        if start and start >= end:
            yield (*at, "start"), f"{subject}: it starts at {start:g}, but {length}. {_KEPT}"
            continue
        if table.end and table.end > end + _SLACK:
            yield (*at, "end"), f"{subject}: it ends at {table.end:g}, but {length}. It ends then."
        for mark, times in table.marks.items():
            if times and times[-1] > end - start + _SLACK:
                where = f"is at {times[-1]:g}, but the clip lasts {end - start:.4g} seconds"
                yield (
                    (*at, "marks", mark),
                    f"{subject}: mark {mark!r} {where}. It is put at the end.",
                )
    added = bones_that_fit(settings.bones, joints)
    for name, bone in settings.bones.items():
        if name in joints:
            yield ("bones", name), f"bone {name!r}: the model has a joint of that name. {_KEPT}"
        elif bone.parent and bone.parent not in joints and bone.parent not in settings.bones:
            lack = _lack("joint", bone.parent, [*joints, *added])
            yield ("bones", name, "parent"), f"bone {name!r}: {lack} {_KEPT}"


def _lack(noun: str, name: str, known: Collection[str]) -> str:
    if meant := nearest(name, known) or next((n for n in known if n.endswith(f":{name}")), None):
        advice = f"Did you mean {meant!r}?"
    else:
        shown = ", ".join(map(repr, list(known)[:8])) + ", …" * (len(known) > 8)
        advice = f"It has {shown or 'none'}."
    return f"the model has no {noun} {name[:80]!r}. {advice}"
