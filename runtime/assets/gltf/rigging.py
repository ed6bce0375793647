"""Gathers a glTF file's rig: its skeleton, its morphs, its moving parts and its clips."""

import functools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..clips import Clip, Track, TrackPart
from ..files import Fault
from ..model import Floats, Part
from ..rigs import MAX_JOINTS, Joints, Morphs, MovingPart, Rig, Skeleton
from ..transforms import Doubles, decomposed
from .animations import Channels, read_animations
from .bound_meshes import bound
from .document import Document
from .joints import choose_joints
from .naming import morphs_of, node_names, unique
from .nodes import instances_of, inverse_binds
from .parts import Group, StillParts, is_skinned
from .schema import Node

_PARTS: dict[str, TrackPart] = {"translation": "position", "rotation": "rotation", "scale": "scale"}


def read_rigs(
    document: Document,
    roots: Sequence[int],
    levels: Sequence[StillParts],
    cameras: Sequence[int],
    lights: Sequence[int],
) -> list[Rig]:
    """One for each level of detail, alike but for their parts. There are none if nothing moves.

    `cameras` and `lights` are the nodes of the model's own.
    """
    root, animations = document.root, read_animations(document)
    drawn = sorted({index for still in levels for users in still.users.values() for index in users})
    parents, riders = choose_joints(root, roots, drawn, animations)
    if not parents:
        return []
    if len(parents) > MAX_JOINTS:
        raise Fault(f"its rig has {len(parents):,} nodes, over the limit of {MAX_JOINTS:,}")
    numbers, names = {node: n for n, node in enumerate(parents)}, node_names(root, parents)
    skeleton = Skeleton(
        tuple(names[node] for node in parents),
        np.array([numbers.get(each, -1) for each in parents.values()], np.int32),
        np.array([_rest_of(root.nodes[node]) for node in parents], np.float32),
    )
    keyed = (node for each in animations for node, path in each if path == "weights")
    morphs, slots = morphs_of(root, sorted({*drawn, *keyed}), animations)
    titles = unique([each.name or f"clip_{n}" for n, each in enumerate(root.animations)])
    clips = {
        title: _clip(title, channels, names, morphs, slots)
        for title, channels in zip(titles, animations, strict=True)
        if channels
    }
    levels_parts = (list(_Parts(document, still, numbers, riders, slots).all()) for still in levels)
    return [
        Rig(
            skeleton,
            morphs,
            tuple(each for each in parts if isinstance(each, MovingPart)),
            tuple(each for each in parts if isinstance(each, Part)),
            {n: numbers[node] for n, node in enumerate(cameras) if node in numbers},
            {n: numbers[node] for n, node in enumerate(lights) if node in numbers},
            clips,
        )
        for parts in levels_parts
    ]


def _rest_of(node: Node) -> Sequence[float]:
    if node.matrix:
        matrix = np.reshape(node.matrix, (4, 4)).T
        if not np.isfinite(matrix.astype(np.float32)).all():
            raise Fault("some of its positions or transforms are not finite numbers")
        return decomposed(matrix).tolist()
    length = float(np.linalg.norm(node.rotation))
    turn = [each / length for each in node.rotation] if length else [0, 0, 0, 1]
    return [*node.translation, *turn, *node.scale]


def _clip(
    name: str,
    channels: Channels,
    joints: Mapping[int, str],
    morphs: Morphs,
    slots: Mapping[int, tuple[int, ...]],
) -> Clip:
    tracks = []
    try:
        for (node, path), (times, values, interpolation) in channels.items():
            if path != "weights":
                tracks.append(Track(joints[node], _PARTS[path], times, values, interpolation))
                continue
            for number, slot in enumerate(slots[node]):
                own = values[..., number]
                tracks.append(Track(morphs.names[slot], "weight", times, own, interpolation))
    except ValueError as error:
        raise Fault(f"animation {name[:80]!r}: {error}") from None
    return Clip.of(name, tracks)


class _Parts:
    """Each still part again, as one that moves or as one that doesn't."""

    def __init__(
        self,
        document: Document,
        still: StillParts,
        numbers: dict[int, int],
        riders: dict[int, tuple[int, Doubles]],
        slots: dict[int, tuple[int, ...]],
    ) -> None:
        self._document, self._still, self._numbers, self._slots = document, still, numbers, slots
        self._mounted = dict.fromkeys(numbers, None) | riders
        self._skin = functools.cache(self._read_skin)

    def all(self) -> Iterator[MovingPart | Part]:
        for group, users in self._still.users.items():
            alike: dict[tuple[int, ...], list[int]] = {}
            for index in users:
                alike.setdefault(self._slots.get(index, ()), []).append(index)
            for slots, nodes in alike.items():
                yield from self._of(group, nodes, slots)

    def _of(
        self, group: Group, nodes: list[int], slots: tuple[int, ...]
    ) -> Iterator[MovingPart | Part]:
        document, still = self._document, self._still
        source = document.root.meshes[group.mesh]
        moving = [index for index in nodes if index in self._mounted]
        fixed = [index for index in nodes if index not in self._mounted]
        for primitive, part in still.parts[group]:
            skin = group.skin if is_skinned(primitive) else None
            if skin is None and not moving:
                yield part
                continue
            if skin is None and fixed and len(places := still.places(fixed)):
                yield Part(part.mesh, part.material, places)
            joints, binds = self._mounts(moving) if skin is None else self._skin(skin)
            own = MovingPart(part.mesh, part.material, joints, binds)
            if skin is not None or primitive.targets:
                sets, weights = still.sets_at(primitive.material), group.weights or source.weights
                own = bound(
                    document,
                    primitive,
                    own,
                    sets=sets,
                    weights=weights,
                    slots=slots,
                    has_skin=skin is not None,
                )
            if len(joints):
                yield own

    def _read_skin(self, index: int) -> tuple[Joints, Floats]:
        nodes = self._document.root.skins[index].joints
        if len(nodes) > MAX_JOINTS:
            raise Fault(f"skin {index} has more joints than the limit of {MAX_JOINTS:,}")
        joints = np.array([self._numbers[node] for node in nodes], np.int32)
        return joints, np.ascontiguousarray(inverse_binds(self._document, index))

    def _mounts(self, nodes: list[int]) -> tuple[Joints, Floats]:
        """Of a rigid mesh: once on each node, or once for each of its instances."""
        joints, offsets = [], []
        for index in nodes:
            carrier, offset = self._mounted[index] or (index, np.eye(4))
            instances = instances_of(self._document, index)
            offsets.append(offset[None] if instances is None else offset @ instances)
            joints += [self._numbers[carrier]] * len(offsets[-1])
        return np.array(joints, np.int32), np.concatenate(offsets).astype(np.float32)
