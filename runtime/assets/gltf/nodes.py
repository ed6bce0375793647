"""The trees of a glTF file's nodes, and where each node stands."""

import numpy as np

from ..files import Fault
from ..model import Floats
from ..transforms import Doubles, composed
from .document import Document
from .schema import Node, Root, pick

_AT_REST = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}


def roots_of(root: Root) -> tuple[int, ...]:
    """The nodes with no parent, once all are known to form trees."""
    parents: dict[int, int] = {}
    for index, node in enumerate(root.nodes):
        for child in node.children:
            pick(root.nodes, child, "node")
            if child in parents:
                raise Fault(f"node {child} is a child twice: its nodes form a cycle, or no tree")
            parents[child] = index
    roots = tuple(index for index in range(len(root.nodes)) if index not in parents)
    if lost := parents.keys() - descend(root.nodes, roots):
        raise Fault(f"node {min(lost)} lies on or under a cycle of nodes")
    return roots


def descend(nodes: tuple[Node, ...], starts: tuple[int, ...]) -> list[int]:
    """Some nodes and all their descendants, each once, parents first."""
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for index in order:
        fresh = [child for child in pick(nodes, index, "node").children if child not in seen]
        seen.update(fresh)
        order += fresh
    return order


def world_matrices(nodes: tuple[Node, ...], roots: tuple[int, ...]) -> Floats:
    """Composed in double precision, since a parent may undo a child's offset of many kilometres."""
    matrices = composed(
        [node.translation for node in nodes],
        [node.rotation for node in nodes],
        [node.scale for node in nodes],
    )
    for index, node in enumerate(nodes):
        if node.matrix:
            matrices[index].T.flat = node.matrix
    for index in descend(nodes, roots):
        if children := list(nodes[index].children):
            matrices[children] = matrices[index] @ matrices[children]
    return matrices.astype(np.float32)


def instances_of(document: Document, index: int) -> Doubles | None:
    """Those of `EXT_mesh_gpu_instancing`, in their node's space."""
    instancing = document.root.nodes[index].extensions.instancing
    if not (instancing and instancing.attributes):
        return None
    named = instancing.attributes
    count, *others = {document.count(each) for each in named.values()}
    if others:
        raise Fault(f"node {index} has instance attributes of different counts")
    document.spend(count * 32, f"node {index}, with {count:,} instances,")
    poses = [
        document.floats(named[name], f"VEC{len(rest)}") if name in named else [rest] * count
        for name, rest in _AT_REST.items()
    ]
    return composed(*poses)


def inverse_binds(document: Document, index: int) -> Floats:
    """A skin's matrices, one for each of its joints."""
    skin = pick(document.root.skins, index, "skin")
    pick(document.root.nodes, max(skin.joints), "node")
    count = len(skin.joints)
    if skin.inverse_bind_matrices is None:
        return np.tile(np.eye(4, dtype=np.float32), (count, 1, 1))
    inverses = document.floats(skin.inverse_bind_matrices, "MAT4")[:count]
    if len(inverses) < count:
        raise Fault(f"skin {index} has fewer inverse bind matrices than joints")
    return inverses.reshape(-1, 4, 4).transpose(0, 2, 1)
