"""Walks a glTF file's default scene, and gathers the parts that it shows."""

import functools
from pathlib import Path

import numpy as np

from ...world.transforms import matrices_of
from ..files import Fault
from ..model import Floats, Model, Part
from .document import Document
from .materials import read_material
from .meshes import read_mesh
from .schema import Node, Root, pick


def read_model(path: Path) -> Model:
    """The default scene, or every node if the file has no scene."""
    document = Document(path)
    root = document.root
    roots = _roots(root)
    matrices = _world_matrices(root.nodes, roots)
    shown = pick(root.scenes, root.scene, "scene").nodes if root.scenes else roots
    users: dict[tuple[int, int | None, tuple[float, ...]], list[int]] = {}
    for index in _descend(root.nodes, shown):
        node = root.nodes[index]
        if node.mesh is not None:
            users.setdefault((node.mesh, node.skin, node.weights), []).append(index)

    material = functools.cache(functools.partial(read_material, document))
    parts = []
    for (number, skin, weights), indices in users.items():
        source = pick(root.meshes, number, "mesh")
        joints = None if skin is None else _joint_matrices(document, skin, matrices)
        # Joints alone place a skinned mesh: the specification has its node's transform ignored.
        places = matrices[indices] if joints is None else np.eye(4, dtype=np.float32)[None]
        document.spend(places.size * len(source.primitives), f"mesh {number}")
        for primitive in source.primitives:
            if mesh := read_mesh(document, primitive, weights or source.weights, joints):
                parts.append(Part(mesh, material(primitive.material), places))
    return Model(tuple(parts))


def _roots(root: Root) -> tuple[int, ...]:
    """The nodes with no parent, once all are known to form trees."""
    parents: dict[int, int] = {}
    for index, node in enumerate(root.nodes):
        for child in node.children:
            pick(root.nodes, child, "node")
            if child in parents:
                raise Fault(f"node {child} is a child twice: its nodes form a cycle, or no tree")
            parents[child] = index
    roots = tuple(index for index in range(len(root.nodes)) if index not in parents)
    if lost := parents.keys() - _descend(root.nodes, roots):
        raise Fault(f"node {min(lost)} lies on or under a cycle of nodes")
    return roots


def _descend(nodes: tuple[Node, ...], starts: tuple[int, ...]) -> list[int]:
    """Some nodes and all their descendants, each once, parents first."""
    order = list(dict.fromkeys(starts))
    seen = set(order)
    for index in order:
        fresh = [child for child in pick(nodes, index, "node").children if child not in seen]
        seen.update(fresh)
        order += fresh
    return order


def _world_matrices(nodes: tuple[Node, ...], roots: tuple[int, ...]) -> Floats:
    poses = [(*node.translation, *node.rotation, *node.scale) for node in nodes]
    matrices = matrices_of(np.array(poses, np.float32).reshape(-1, 10))
    for index, node in enumerate(nodes):
        if node.matrix:
            matrices[index] = np.reshape(node.matrix, (4, 4)).T
    for index in _descend(nodes, roots):
        if children := list(nodes[index].children):
            matrices[children] = matrices[index] @ matrices[children]
    return matrices


def _joint_matrices(document: Document, index: int, matrices: Floats) -> Floats:
    skin = pick(document.root.skins, index, "skin")
    pick(document.root.nodes, max(skin.joints), "node")
    joints = matrices[list(skin.joints)]
    if skin.inverse_bind_matrices is None:
        return joints
    inverses = document.floats(skin.inverse_bind_matrices, "MAT4")[: len(joints)]
    if len(inverses) < len(joints):
        raise Fault(f"skin {index} has fewer inverse bind matrices than joints")
    return joints @ inverses.reshape(-1, 4, 4).transpose(0, 2, 1)
