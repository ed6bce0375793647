"""Walks a glTF file's default scene, and gathers its parts, cameras and lights."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..files import Fault
from ..geometry import unit
from ..model import Floats, Model, Part, Viewpoint
from .document import Document
from .fittings import read_camera, read_light
from .materials import read_material, uv_sets
from .meshes import read_mesh
from .schema import Node, Root, pick

_AT_REST = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}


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
    sets_at = functools.cache(functools.partial(uv_sets, document))
    parts = []
    for (number, skin, weights), indices in users.items():
        source = pick(document.root.meshes, number, "mesh")
        each = [_places(document, index, matrices) for index in indices]
        places = np.concatenate(each) if len(each) > 1 else each[0]
        joints = None if skin is None else _joint_matrices(document, skin, matrices)
        document.spend(places.size * len(source.primitives), f"mesh {number}")
        for primitive in source.primitives:
            material, sets = material_at(primitive.material), sets_at(primitive.material)
            own = joints if primitive.attributes.keys() >= {"JOINTS_0", "WEIGHTS_0"} else None
            mesh = read_mesh(document, primitive, material, sets, weights or source.weights, own)
            if mesh and len(places):
                # Joints alone place a skinned mesh: its node's transform is ignored.
                parts.append(Part(mesh, material, places) if own is None else Part(mesh, material))
    return tuple(parts)


def _places(document: Document, index: int, matrices: Floats) -> Floats:
    """Where a node draws its mesh: once, or at each instance of `EXT_mesh_gpu_instancing`."""
    instancing = document.root.nodes[index].extensions.instancing
    if not (instancing and instancing.attributes):
        return matrices[index : index + 1]
    named = instancing.attributes
    count, *others = {document.count(each) for each in named.values()}
    if others:
        raise Fault(f"node {index} has instance attributes of different counts")
    document.spend(count * 32, f"node {index}, with {count:,} instances,")
    poses = [
        document.floats(named[name], f"VEC{len(rest)}") if name in named else [rest] * count
        for name, rest in _AT_REST.items()
    ]
    return (matrices[index] @ _composed(*poses)).astype(np.float32)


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
    matrices = _composed(
        [node.translation for node in nodes],
        [node.rotation for node in nodes],
        [node.scale for node in nodes],
    )
    for index, node in enumerate(nodes):
        if node.matrix:
            matrices[index].T.flat = node.matrix
    for index in _descend(nodes, roots):
        if children := list(nodes[index].children):
            matrices[children] = matrices[index] @ matrices[children]
    return matrices.astype(np.float32)


def _composed(moves: ArrayLike, turns: ArrayLike, scales: ArrayLike) -> NDArray[np.float64]:
    """A matrix for each translation, quaternion and scale. A quaternion of zero doesn't turn."""
    x, y, z, w = unit(np.array(turns, np.float64).reshape(-1, 4)).T
    rows = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    matrices = np.tile(np.eye(4), (len(w), 1, 1))
    matrices[:, :3, :3] = 2 * np.transpose(rows, (2, 0, 1)) * np.reshape(scales, (-1, 1, 3))
    matrices[:, :3, 3] = np.reshape(moves, (-1, 3))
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
