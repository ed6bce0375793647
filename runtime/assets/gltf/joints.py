"""Chooses which of a glTF file's nodes are joints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..transforms import Doubles, composed
from .animations import Channels, morph_count
from .parts import is_skinned
from .schema import Node, Root, pick

# Any node may be wanted by name, but a level with one fan can't afford a joint for each brick.
MOST_SPARE_JOINTS = 500


class Chosen(NamedTuple):
    """Nodes that are in neither never move."""

    parents: dict[int, int]  # of each joint's node, or -1, in the order of an outline
    riders: dict[int, tuple[int, Doubles]]  # the joint's node that carries each, and its offset


def choose_joints(
    root: Root, roots: Sequence[int], drawn: Sequence[int], animations: Sequence[Channels]
) -> Chosen:
    """Every tree that holds something that moves, or of a large one just what is needed."""
    needed = {node for each in animations for node, path in each if path != "weights"}
    needed |= {joint for skin in root.skins for joint in skin.joints}
    pick(root.nodes, max(needed, default=-1), "node")
    # Joints alone place a skinned mesh, so its own node is of no use.
    idle = {index for index in drawn if _is_only_skin(root, root.nodes[index])} - needed
    needed |= {index for index in drawn if morph_count(root, index)} - idle
    needed |= {node for each in animations for node, _ in each} - idle
    parents: dict[int, int] = {}
    for top in roots:
        tree, waiting = {}, [(top, -1)]
        while waiting:
            index, parent = waiting.pop()
            if index not in idle:
                tree[index] = parent
                waiting += [(child, index) for child in reversed(root.nodes[index].children)]
        if not needed.isdisjoint(tree):
            parents |= tree
    if len(parents) - len(needed) <= MOST_SPARE_JOINTS:
        return Chosen(parents, {})
    return _pruned(root, parents, needed)


def _pruned(root: Root, parents: dict[int, int], needed: set[int]) -> Chosen:
    moving: set[int] = set()
    for index, parent in parents.items():
        if index in needed or parent in moving:
            moving.add(index)
    kept = needed | {index for index in moving if _is_fitted(root.nodes[index])}
    for index, parent in reversed(parents.items()):
        if index in kept:
            kept.add(parent)
    riders: dict[int, tuple[int, Doubles]] = {}
    for index, parent in parents.items():
        if index in moving and index not in kept:
            carrier, offset = riders.get(parent) or (parent, np.eye(4))
            riders[index] = carrier, offset @ _matrix_of(root.nodes[index])
    return Chosen({index: parent for index, parent in parents.items() if index in kept}, riders)


def _matrix_of(node: Node) -> Doubles:
    if node.matrix:
        return np.reshape(node.matrix, (4, 4)).T
    return composed(node.translation, node.rotation, node.scale)[0]


def _is_fitted(node: Node) -> bool:
    return node.camera is not None or node.extensions.punctual is not None


def _is_only_skin(root: Root, node: Node) -> bool:
    if node.skin is None or node.mesh is None or node.children or _is_fitted(node):
        return False
    return all(map(is_skinned, root.meshes[node.mesh].primitives))
