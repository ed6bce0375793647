"""How the child shows a clip: its tracks on a world, and poses on the models in a view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....runtime.world import View, World
from ....runtime.world.view import Posed


def changed_by(tracks: Sequence[Any]) -> set[str]:
    """Names what some tracks leave changed in a world."""
    return {repr((sort, settings)) for sort, settings, _ in tracks}


def play(world: World, tracks: Sequence[Any], time: float) -> None:
    """A track whose object lacks what it keys does nothing."""
    from ....compiler.kinds.clip.reading import ClipReading, TrackReading
    from ....compiler.kinds.clip.showing import show_clip
    from ....graphs import Node
    from ....runtime.clips.curves import Key

    readings = {
        str(number): TrackReading(Node("", sort, {}), None, settings, [Key(*each) for each in keys])
        for number, (sort, settings, keys) in enumerate(tracks)
    }
    show_clip(ClipReading(readings), world, time)


def with_rigs(
    view: View,
    world: World,
    rigs: Mapping[str, Any],
    shape_of: Callable[[str], tuple[int, int] | None],
) -> View:
    """A pose that was made for another version of its model is left out."""
    found: dict[str, list[tuple[int, Any, Any]]] = {}
    rows = world._batches.rows if world._batches else {}
    for path, (joints, morphs) in rigs.items():
        thing = world.find(path)
        model = thing.model if thing else None
        if thing and model in rows and shape_of(model) == (len(joints), len(morphs)):
            for place in np.flatnonzero(rows[model] == thing.index).tolist():
                found.setdefault(model, []).append((place, joints, morphs))
    poses = {}
    for model, each in found.items():
        places, joints, morphs = zip(*sorted(each), strict=True)
        arrays = np.array(joints, np.float32), np.array(morphs, np.float32)
        poses[model] = Posed(np.array(places), *arrays)
    return replace(view, poses=poses)
