"""Reads the meshes of some glTF nodes as still parts."""

import copy
import functools
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ..model import Floats, Part
from .document import Document
from .materials import read_material, uv_sets
from .meshes import read_mesh
from .nodes import instances_of, inverse_binds
from .schema import Primitive, pick


class Group(NamedTuple):
    """What the nodes that share a part have in common."""

    mesh: int
    skin: int | None
    weights: tuple[float, ...]


def is_skinned(primitive: Primitive) -> bool:
    """Whether it follows its node's skin, if that has one."""
    return primitive.attributes.keys() >= {"JOINTS_0", "WEIGHTS_0"}


class StillParts:
    """By their groups: the nodes as `users`, and `parts` with the primitives that they are from."""

    def __init__(
        self, document: Document, shown: Iterable[int], matrices: Floats, with_images: bool
    ) -> None:
        self._document, self._matrices = document, matrices
        self._material_at = functools.cache(
            functools.partial(read_material, document, with_images=with_images)
        )
        self.sets_at = functools.cache(functools.partial(uv_sets, document))
        self.users: dict[Group, list[int]] = {}
        for index in shown:
            node = document.root.nodes[index]
            if node.mesh is not None:
                self.users.setdefault(Group(node.mesh, node.skin, node.weights), []).append(index)
        self.parts = {group: self._read(group, nodes) for group, nodes in self.users.items()}

    def only(self, nodes: Collection[int]) -> "StillParts":
        """Those of some of its nodes, with the same meshes and materials."""
        some = copy.copy(self)
        some.users, some.parts = {}, {}
        for group, users in self.users.items():
            if own := [index for index in users if index in nodes]:
                some.users[group], some.parts[group] = own, []
                for primitive, part in self.parts[group]:
                    if own != users and (group.skin is None or not is_skinned(primitive)):
                        part = Part(part.mesh, part.material, self.places(own))
                    some.parts[group].append((primitive, part))
        return some

    def places(self, nodes: list[int]) -> Floats:
        """Where some nodes draw their meshes: once each, or at each of their instances."""
        each = []
        for index in nodes:
            own, instances = self._matrices[index : index + 1], instances_of(self._document, index)
            each.append(own if instances is None else (own @ instances).astype(np.float32))
        return np.concatenate(each) if len(each) > 1 else each[0]

    def _read(self, group: Group, nodes: list[int]) -> list[tuple[Primitive, Part]]:
        document, (number, skin, weights) = self._document, group
        source, places = pick(document.root.meshes, number, "mesh"), self.places(nodes)
        joints, parts = None, []
        if skin is not None:
            inverses = inverse_binds(document, skin)
            joints = self._matrices[list(document.root.skins[skin].joints)] @ inverses
        document.spend(places.size * len(source.primitives), f"mesh {number}")
        for primitive in source.primitives:
            material, sets = self._material_at(primitive.material), self.sets_at(primitive.material)
            own = joints if joints is not None and is_skinned(primitive) else None
            mesh = read_mesh(document, primitive, material, sets, weights or source.weights, own)
            if mesh and len(places):
                # Joints alone place a skinned mesh: its node's transform is ignored.
                part = Part(mesh, material, places) if own is None else Part(mesh, material)
                parts.append((primitive, part))
        return parts
