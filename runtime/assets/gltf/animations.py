"""Reads a glTF file's animations as keys on its nodes."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..clips import Interpolation
from ..files import Fault
from ..model import Floats
from ..rig_settings import MAX_SECONDS
from .container import root_mentioning
from .document import Document
from .schema import Animation, AnimationSampler, AnimationTarget, Root, pick

MAX_KEYS = 10_000_000

_LONGEST_QUATERNION = 100  # each should be 1 long, but is taken for its direction
_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_CURVES: dict[str, Interpolation] = {"STEP": "step", "LINEAR": "linear", "CUBICSPLINE": "cubic"}
_NODE_POINTER = re.compile(rf"/nodes/([0-9]{{1,9}})/({'|'.join(_TYPES)})")


class Keys(NamedTuple):
    """One property of one node over time."""

    times: Floats  # in order. Exporters write a jump as two keys at one time
    values: Floats  # (keys, width), or if cubic (keys, 3, width): tangent in, value, tangent out
    interpolation: Interpolation


Channels = dict[tuple[int, str], Keys]  # by the node, and glTF's name for the property


def morph_count(root: Root, node: int) -> int:
    """How many weights a node has."""
    if (mesh := root.nodes[node].mesh) is None:
        return 0
    return max(
        (len(each.targets) for each in pick(root.meshes, mesh, "mesh").primitives), default=0
    )


def read_animations(document: Document) -> list[Channels]:
    """The channels of each. Those that move no node, as a material's or a lens's, are left out."""
    root, total, plans = document.root, 0, []
    for number, animation in enumerate(root.animations):
        try:
            plans.append(plan := _samplers_of(root, animation))
            for (node, path), sampler in plan.items():
                tracks = morph_count(root, node) if path == "weights" else 1
                total += document.count(sampler.input) * tracks
        except Fault as fault:
            raise Fault(f"{_called(root, number)}: {fault}") from None
    if total > MAX_KEYS:
        advice = "Export fewer clips in each file"
        raise Fault(f"its animations have {total:,} keys, over the limit of {MAX_KEYS:,}. {advice}")
    return [_channels(document, number, plan) for number, plan in enumerate(plans)]


def passed_over(path: Path) -> Iterator[str]:
    """A message for each animation of a sound file that has channels which move no node."""
    if (root := root_mentioning(path, "KHR_animation_pointer")) is None:
        return
    for number, animation in enumerate(root.animations):
        targets = (each.target for each in animation.channels if each.target.path == "pointer")
        lost = [each.extensions.to.pointer for each in targets if _aim_of(each)[1] == "pointer"]
        if lost:
            more = f" and {len(lost) - 1:,} more" * (len(lost) > 1)
            fate = " It has nothing else, and is left out." * (len(lost) == len(animation.channels))
            yield (
                f"{_called(root, number)} keys {lost[0][:100]!r}{more}, which won't be played."
                f"{fate} Key materials, lenses and lights in a clip graph."
            )


def _called(root: Root, number: int) -> str:
    name = root.animations[number].name
    return f"animation {name[:80]!r}" if name else f"animation {number}"


def _samplers_of(root: Root, animation: Animation) -> dict[tuple[int, str], AnimationSampler]:
    found: dict[tuple[int, str], AnimationSampler] = {}
    for channel in animation.channels:
        node, path = _aim_of(channel.target)
        if node is None or path not in _TYPES:
            continue
        pick(root.nodes, node, "node")
        if path == "weights" and not morph_count(root, node):  # the mesh has been stripped out
            continue
        sampler = pick(animation.samplers, channel.sampler, "sampler")
        if found.setdefault((node, path), sampler) != sampler:
            raise Fault(f"it has two channels for the {path} of node {node}")
    return found


def _aim_of(target: AnimationTarget) -> tuple[int | None, str]:
    if target.path == "pointer" and (
        found := _NODE_POINTER.fullmatch(target.extensions.to.pointer)
    ):
        return int(found[1]), found[2]
    return target.node, target.path


def _channels(
    document: Document, number: int, plan: dict[tuple[int, str], AnimationSampler]
) -> Channels:
    root, channels = document.root, {}
    times_at = functools.cache(functools.partial(_times, document))
    for (node, path), sampler in plan.items():
        try:
            width = morph_count(root, node) if path == "weights" else int(_TYPES[path][-1])
            channels[node, path] = _keys(document, sampler, path, width, times_at(sampler.input))
        except Fault as fault:
            name = repr(root.nodes[node].name[:80]) if root.nodes[node].name else f"node {node}"
            raise Fault(f"{_called(root, number)}, in the {path} of {name}: {fault}") from None
    # Blender can export frames before zero, which glTF forbids.
    early = min([0, *(each.times[0] for each in channels.values())])
    return {aim: keys._replace(times=keys.times - early) for aim, keys in channels.items()}


def _times(document: Document, index: int) -> Floats:
    times = document.floats(index, "SCALAR")[:, 0]
    if not len(times):
        raise Fault(f"accessor {index} has no keys")
    if len(back := np.flatnonzero(times[1:] < times[:-1])):
        before, after = times[back[0] : back[0] + 2]
        raise Fault(f"the times in accessor {index} go back from {before:g} to {after:g} seconds")
    if (last := max(-times[0], times[-1])) > MAX_SECONDS:
        raise Fault(f"it has a key at {last:g} seconds, past the limit of {MAX_SECONDS:,}")
    return times


def _keys(
    document: Document, sampler: AnimationSampler, path: str, width: int, times: Floats
) -> Keys:
    is_cubic = sampler.interpolation == "CUBICSPLINE"
    needed = len(times) * (3 if is_cubic else 1) * (width if path == "weights" else 1)
    if (count := document.count(sampler.output)) != needed:
        keys = f"{len(times):,} {sampler.interpolation} keys need {needed:,}"
        raise Fault(f"accessor {sampler.output} has {count:,} values, where its {keys}")
    values = document.floats(sampler.output, _TYPES[path]).reshape(len(times), -1, width)
    points = values[:, 1 if is_cubic else 0]
    if path == "rotation" and (largest := np.abs(points).max()) > _LONGEST_QUATERNION:
        raise Fault(
            f"accessor {sampler.output} holds {largest:g}, which is no part of a quaternion"
        )
    if len(times) == 1:
        return Keys(times, points, "step")
    return Keys(times, values if is_cubic else points, _CURVES[sampler.interpolation])
