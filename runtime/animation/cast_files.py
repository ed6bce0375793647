"""Finds the clips that an animation graph names."""

import functools
from collections.abc import Callable
from typing import Any

from ..assets.clips import Clip
from ..assets.loading import load_rig
from ..assets.rigs import Rig
from ..carried import asset_folder
from ..errors import WireworkError
from ..node_packs import asset_path
from ..spelling import nearest


def files_beside(graph: type) -> Callable[[str], Any]:
    """What loads the rig at a path, for a graph that is in no game."""

    @functools.cache
    def load(path: str) -> Rig:
        if rig := load_rig(asset_path(asset_folder(graph.__module__, path), path)):
            return rig
        raise WireworkError(f"{path} has no joints, morphs or clips")

    return load


def clip_in(rig: Rig | None, name: str, owner: str) -> Clip:
    """A rig's clip by its name or, with none, its only clip. Raises `LookupError`."""
    clips = rig.clips if rig else {}
    if name in clips or (not name and len(clips) == 1):
        return clips[name or next(iter(clips))]
    names = ", ".join(map(repr, [*clips][:12])) + ", …" * (len(clips) > 12)
    if not clips:
        raise LookupError(f"{owner} has no clips")
    if not name:
        raise LookupError(f"{owner} has several clips. Set `clip` to one of {names}")
    close = nearest(name, clips) or next((e for e in clips if name.lower() in e.lower()), None)
    advice = f"Did you mean {close!r}?" if close else f"It has {names}"
    raise LookupError(f"{owner} has no clip {name!r}. {advice}")
