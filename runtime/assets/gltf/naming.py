"""Gives a glTF file's joints, morphs and clips the unique names that graphs call them by."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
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
    names, rests, taken = list[str](), list[float](), set[str]()
    keyed = {node for each in animations for node, path in each if path == "weights"}
    slots, alike = dict[int, tuple[int, ...]](), dict[Hashable, tuple[int, ...]]()
    for index in nodes:
        node, own = root.nodes[index], list[int]()
        if (twins := (node.mesh, node.weights, index if index in keyed else None)) not in alike:
            for identity, choices, weight in _targets_of(root, index, animations):
                own.append(places.setdefault(identity, len(names)))
                if own[-1] == len(names):
                    names.append(choices[-1] if choices[0] in taken else choices[0])
                    rests.append(weight)
                    taken.add(names[-1])
                if len(names) > MAX_MORPHS:
                    raise Fault(f"it has more morphs than the limit of {MAX_MORPHS:,}")
        slots[index] = alike.setdefault(twins, tuple(own))
    return Morphs(tuple(unique(names)), np.array(rests, np.float32)), slots


def _targets_of(
    root: Root, index: int, animations: Sequence[Channels]
) -> Iterator[tuple[Hashable, list[str], float]]:
    """For each: what two must share to be one, the names that it may take, and its weight."""
    node, count = root.nodes[index], morph_count(root, index)
    if node.mesh is None or not count:
        return
    mesh, seen = root.meshes[node.mesh], Counter[str]()
    owner = node.name or mesh.name or f"node_{index}"
    weights = [*(node.weights or mesh.weights), *[0.0] * count]
    clips = [
        (n, keys) for n, each in enumerate(animations) if (keys := each.get((index, "weights")))
    ]
    for number, name in enumerate([*_target_names(mesh.extras), *[""] * count][:count]):
        seen[name] += 1
        motion = tuple(
            (n, keys.interpolation, keys.times.tobytes(), keys.values[..., number].tobytes())
            for n, keys in clips
        )
        choices = [name, f"{owner}.{name}"] if name else [f"{owner}.{number}"]
        yield (name or node.mesh, seen[name], weights[number], motion), choices, weights[number]


def _target_names(extras: Any) -> list[str]:
    """`extras` may hold anything."""
    names = extras.get("targetNames") if isinstance(extras, dict) else None
    return [each if isinstance(each, str) else "" for each in names] if type(names) is list else []
