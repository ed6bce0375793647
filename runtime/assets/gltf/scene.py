"""Walks a glTF file's default scene, and gathers its parts, cameras and lights."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..files import Fault
from ..model import Floats, Model, Part, Viewpoint
from .document import Document
from .fittings import read_camera, read_light
from .materials import read_material
from .meshes import read_mesh
from .schema import Node, Root, pick


def read_model(path: Path, with_images: bool = True) -> Model:
    """The default scene, or every node if the file has no scene."""
    document = Document(path)
    root = document.root
    roots = _roots(root)
    matrices = _world_matrices(root.nodes, roots)
    starts = pick(root.scenes, root.scene, "scene").nodes if root.scenes else roots
    shown = sorted(_descend(root.nodes, starts))
    cameras, lights = [], []
    for index in shown:
        node, pose = root.nodes[index], matrices[index]
        if node.camera is not None:
            lens = read_camera(root, node.camera)
            name = node.name or root.cameras[node.camera].name
            cameras.append((node.camera, Viewpoint(name, lens, pose)))
        if use := node.extensions.punctual:
            lights.append((read_light(root, use.light), pose))
    viewpoints = tuple(each for _, each in sorted(cameras, key=lambda pair: pair[0]))
    return Model(_parts(document, shown, matrices, with_images), viewpoints, tuple(lights))


def _parts(
    document: Document, shown: list[int], matrices: Floats, with_images: bool
) -> tuple[Part, ...]:
    users: dict[tuple[int, int | None, tuple[float, ...]], list[int]] = {}
    for index in shown:
        node = document.root.nodes[index]
        if node.mesh is not None:
            users.setdefault((node.mesh, node.skin, node.weights), []).append(index)

    material_at = functools.cache(
        functools.partial(read_material, document, with_images=with_images)
    )
    parts = []
    for (number, skin, weights), indices in users.items():
        source, places = pick(document.root.meshes, number, "mesh"), matrices[indices]
        joints = None if skin is None else _joint_matrices(document, skin, matrices)
        document.spend(places.size * len(source.primitives), f"mesh {number}")
        for primitive in source.primitives:
            material = material_at(primitive.material)
            own = joints if primitive.attributes.keys() >= {"JOINTS_0", "WEIGHTS_0"} else None
            if mesh := read_mesh(document, primitive, material, weights or source.weights, own):
                # Joints alone place a skinned mesh: its node's transform is ignored.
                parts.append(Part(mesh, material, places) if own is None else Part(mesh, material))
    return tuple(parts)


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
    """Composed in double precision, since a parent may undo a child's offset of many kilometres."""
    matrices = np.array([_local_matrix(node) for node in nodes]).reshape(-1, 4, 4)
    for index in _descend(nodes, roots):
        if children := list(nodes[index].children):
            matrices[children] = matrices[index] @ matrices[children]
    return matrices.astype(np.float32)


def _local_matrix(node: Node) -> NDArray[np.float64]:
    if node.matrix:
        return np.reshape(node.matrix, (4, 4)).T
    x, y, z, w = node.rotation
    turn = glm.mat3_cast(glm.normalize(glm.dquat(w, x, y, z)))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.array(turn.to_list()).T * node.scale, node.translation
    return matrix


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
