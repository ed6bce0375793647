"""Lays a rig's skins and morphs out as pose.glsl reads them. It makes no OpenGL call.

A table of texels starts with what never changes: the morphs' offsets, and each vertex's joints
past its first four. Then each pose has a block: three rows for each matrix that a skin blends,
and for each morphed part a list of the targets whose weights aren't zero.
"""

import itertools
from typing import NamedTuple

import numpy as np

from ..assets.model import Floats
from ..assets.rigs import MovingPart, Rig, Skin

_ATTRIBUTE_JOINTS = 4


class Deformer(NamedTuple):
    """How one part follows a pose."""

    places: slice  # of its joints, among `Deformers.places`
    is_skinned: bool
    columns: dict[str, Floats]  # vertex attributes
    macros: str
    uniforms: dict[str, int]


class _MorphList(NamedTuple):
    start: int  # in a block
    slots: list[int]
    entries: Floats  # for each target: room for a weight, its first texel, column, and last column


class Deformers:
    """Those of a rig's parts.

    Attributes:
        constant: The start of the table, as (texels, 4).
        block_size: The texels that a pose takes.
    """

    def __init__(self, rig: Rig) -> None:
        # Parts that share a skin share its matrices. Skins come first, as only they are uploaded.
        distinct = {_skin_key(each): each for each in sorted(rig.parts, key=lambda it: not it.skin)}
        ends = list(itertools.accumulate((len(e.joints) for e in distinct.values()), initial=0))
        runs = dict(zip(distinct, itertools.starmap(slice, itertools.pairwise(ends)), strict=True))
        self._joints = np.concatenate([np.zeros(0, int), *(e.joints for e in distinct.values())])
        binds = [np.zeros((0, 4, 4)), *(each.inverse_binds for each in distinct.values())]
        self._inverse_binds = np.concatenate(binds, dtype=np.float32)
        self._skinning = sum(len(each.joints) for each in distinct.values() if each.skin)
        self.block_size = 3 * self._skinning
        self._lists: list[_MorphList] = []
        self._pieces = [np.zeros((0, 4), np.float32)]
        self._texels = 0
        self.parts = [self._lay_out(each, runs[_skin_key(each)]) for each in rig.parts]
        self.constant = np.concatenate(self._pieces)
        self._pieces.clear()

    def places(self, joints: Floats) -> Floats:
        """For each pose, the matrices from the parts' own spaces to the model's."""
        return joints.take(self._joints, axis=1) @ self._inverse_binds

    def blocks(self, places: Floats, morphs: Floats) -> Floats:
        """(poses, block_size, 4)."""
        blocks = np.zeros((len(places), self.block_size, 4), np.float32)
        rows = places[:, : self._skinning, :3]
        blocks[:, : 3 * self._skinning] = rows.reshape(len(places), -1, 4)
        for start, slots, entries in self._lists:
            weights = morphs[:, slots]
            order = np.argsort(weights == 0, axis=1, kind="stable")
            listed = blocks[:, start : start + len(slots)]
            listed[:] = entries[order]
            listed[:, :, 0] = np.take_along_axis(weights, order, axis=1)
        return blocks

    def _lay_out(self, part: MovingPart, places: slice) -> Deformer:
        columns, macros, uniforms = {}, "", {}
        lookups = np.zeros((len(part.mesh.positions), 3), np.float32)
        if skin := part.skin:
            padding = (0, 0), (0, max(_ATTRIBUTE_JOINTS - skin.joints.shape[1], 0))
            for name, values in ("ww_in_joints", skin.joints), ("ww_in_weights", skin.weights):
                columns[name] = np.pad(values[:, :_ATTRIBUTE_JOINTS], padding).astype(np.float32)
            uniforms["ww_first_joint"] = 3 * places.start
            if skin.weights[:, _ATTRIBUTE_JOINTS:].any():
                lookups[:, 1], lookups[:, 2] = self._add_further_joints(skin)
                macros += "#define WW_FURTHER_JOINTS\n"
        if any(len(each.vertices) for each in part.targets):
            uniforms["ww_first_morph"] = self.block_size
            lookups[:, 0], texels = self._add_targets(part)
            macros += f"#define WW_MORPH_TEXELS {texels}\n"
        if macros:
            columns["ww_in_lookups"] = lookups
        if columns:
            macros += "#define WW_POSED\n"
        return Deformer(places, skin is not None, columns, macros, uniforms)

    def _add(self, texels: Floats) -> int:
        self._pieces.append(texels.reshape(-1, 4))
        self._texels += len(self._pieces[-1])
        return self._texels - len(self._pieces[-1])

    def _add_further_joints(self, skin: Skin) -> tuple[Floats, Floats]:
        """A texel for each. Gives every vertex's first, and the one after its last."""
        joints, weights = skin.joints[:, _ATTRIBUTE_JOINTS:], skin.weights[:, _ATTRIBUTE_JOINTS:]
        counts = np.count_nonzero(weights, axis=1)
        texels = np.zeros((counts.sum(), 4), np.float32)
        texels[:, 0], texels[:, 1] = joints[weights != 0], weights[weights != 0]
        ends = self._add(texels) + counts.cumsum()
        return ends - counts, ends

    def _add_targets(self, part: MovingPart) -> tuple[Floats, int]:
        """Each vertex that any target moves has a column, and each target spans those it moves.

        Gives every vertex's column or -1, and how many texels a target has in each.
        """
        targets = [each for each in part.targets if len(each.vertices)]
        moved = np.unique(np.concatenate([each.vertices for each in targets]))
        columns = np.full(len(part.mesh.positions), -1)
        columns[moved] = np.arange(len(moved))
        texels = max(
            3 if each.tangents is not None else 1 + (each.normals is not None) for each in targets
        )
        entries = np.zeros((len(targets), 4), np.float32)
        for entry, target in zip(entries, targets, strict=True):
            own = columns[target.vertices]
            offsets = np.zeros((own[-1] - own[0] + 1, texels, 4), np.float32)
            for index, each in enumerate((target.positions, target.normals, target.tangents)):
                if each is not None:
                    offsets[own - own[0], index, :3] = each
            entry[1:] = self._add(offsets), own[0], own[-1]
        self._lists.append(_MorphList(self.block_size, [each.slot for each in targets], entries))
        self.block_size += len(targets) + 1  # a weight of zero ends the list
        return columns.astype(np.float32), texels


def _skin_key(part: MovingPart) -> tuple[bool, bytes, bytes]:
    return part.skin is None, part.joints.tobytes(), part.inverse_binds.tobytes()


def morphed(part: MovingPart, weights: Floats) -> Floats:
    """Its vertices, given a weight for each of the rig's morphs."""
    positions = part.mesh.positions.copy()
    for target in part.targets:
        if weight := weights[target.slot]:
            positions[target.vertices] += weight * target.positions
    return positions


def scattered(part: MovingPart) -> Floats:
    """Its vertices, moved so that two are in one place only if every pose keeps them so."""
    mesh, random = part.mesh, np.random.default_rng(0).random
    positions = mesh.positions.astype(np.float64)
    for target in part.targets:
        positions[target.vertices] += random() * target.positions
    if skin := part.skin:
        shifts = random((len(part.joints), 3)) * np.ptp(mesh.box, axis=0).max()
        positions += (shifts[skin.joints] * skin.weights[:, :, None]).sum(axis=1)
    return positions.astype(np.float32)
