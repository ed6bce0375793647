"""Gives a glTF file's joints, morphs and clips the unique names that graphs call them by."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from ..files import Fault
from ..rigs import MAX_MORPHS, Morphs
from .animations import Channels, morph_count
from .schema import Root


def unique(names: Sequence[str]) -> list[str]:
    """The first of each keeps its name, and later ones end in _2, _3 and so on."""
    taken, counts, result = set(names), dict[str, int](), []
    for name in names:
        count = counts[name] = counts.get(name, 0) + 1
        own = name
        while count > 1 and (own := f"{name}_{count}") in taken:
            count = counts[name] = count + 1
        taken.add(own)
        result.append(own)
    return result


def node_names(root: Root, nodes: Iterable[int]) -> dict[int, str]:
    """A skin's joint has the first claim to a name, since a mesh may be called after its bone."""
    bones = {joint for skin in root.skins for joint in skin.joints}
    every = root.nodes
    order = sorted(
        nodes, key=lambda n: (not every[n].name, n not in bones, every[n].mesh is not None, n)
    )
    return dict(zip(order, unique([every[n].name or f"node_{n}" for n in order]), strict=True))


def morphs_of(
    root: Root, nodes: Iterable[int], animations: Sequence[Channels]
) -> tuple[Morphs, dict[int, tuple[int, ...]]]:
    """All of them, and the slots of each node's targets.

    A face, its teeth and its lashes share `jawOpen`, unless the file gives them different weights.
    """
    places: dict[Hashable, int] = {}
    names, rests, slots, seen = [], [], {}, set[str]()
    for index in nodes:
        node, count = root.nodes[index], morph_count(root, index)
        if node.mesh is None or not count:
            continue
        mesh, own = root.meshes[node.mesh], []
        owner = node.name or mesh.name or f"node_{index}"
        weights = [*(node.weights or mesh.weights), *[0] * count]
        given = [*_target_names(mesh.extras), *[""] * count]
        clips = [each.get((index, "weights")) for each in animations]
        for number in range(count):
            name = given[number] or f"{owner}.{number}"
            motion = tuple(
                keys
                and (keys.times.tobytes(), keys.values[..., number].tobytes(), keys.interpolation)
                for keys in clips
            )
            key = name, given[:number].count(given[number]) if given[number] else index
            own.append(slot := places.setdefault((key, weights[number], motion), len(names)))
            if slot == len(names):
                names.append(f"{owner}.{name}" if name in seen and given[number] else name)
                rests.append(weights[number])
                seen.add(name)
            if len(names) > MAX_MORPHS:
                raise Fault(f"it has more morphs than the limit of {MAX_MORPHS:,}")
        slots[index] = tuple(own)
    return Morphs(tuple(unique(names)), np.array(rests, np.float32)), slots


def _target_names(extras: Any) -> list[str]:
    """`extras` may hold anything."""
    names = extras.get("targetNames") if isinstance(extras, dict) else None
    return [each if isinstance(each, str) else "" for each in names] if type(names) is list else []
