"""A model's rig on the GPU, and the poses that its instances have in one frame."""

import functools
import logging
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..assets import Model, Part
from ..assets.model import Floats, Viewpoint, placed_corners
from ..assets.rigs import MovingPart, Rig
from ..world.view import Posed
from .deformers import Deformers, scattered
from .device import LINGER
from .gl_device import GlDevice
from .models import GpuModel, GpuPart, Shading, is_mirrored
from .motion import Motion
from .posed_boxes import PosedBoxes
from .tables import Table, whole_rows

_WARNED_OF: "weakref.WeakSet[GpuModel]" = weakref.WeakSet()


class GpuRig:
    """The parts that a posed instance is drawn with: those that move, and then the fixed ones."""

    def __init__(self, device: GlDevice, path: str, rig: Rig) -> None:
        self.deformers = Deformers(rig)
        self.boxes = PosedBoxes(rig, self.deformers) if rig.parts else None
        self.parts = [
            GpuPart(device, _unplaced(part), each.columns, functools.partial(scattered, part))
            for part, each in zip(rig.parts, self.deformers.parts, strict=True)
        ]
        self.parts += [GpuPart(device, part) for part in rig.fixed]
        corners = np.concatenate([np.zeros((0, 3)), *(part.corners() for part in rig.fixed)])
        sides = corners.min(axis=0, initial=np.inf), corners.max(axis=0, initial=-np.inf)
        self.fixed_box = np.array(sides, np.float32)
        self.chief_joints = [_chief_joint(part) for part in rig.parts]
        self.table = Table(device, f"{path}: the table of its morphs and poses")

    def deformed(self, shadings: list[Shading]) -> list[Shading]:
        """Those of its parts, with what pose.glsl needs."""
        moving = [
            shading._replace(
                macros=shading.macros + deformer.macros,
                uniforms=shading.uniforms | deformer.uniforms | {"ww_poses": self.table},
                attributes=5 if deformer.macros else shading.attributes,
            )
            for shading, deformer in zip(shadings, self.deformers.parts, strict=False)
        ]
        return moving + shadings[len(moving) :]

    def release(self) -> None:
        """Frees its memory."""
        for each in (self.table, *self.parts):
            each.release()


def _unplaced(part: MovingPart) -> Part:
    copies = 1 if part.skin else len(part.joints)
    return Part(part.mesh, part.material, np.tile(np.eye(4, dtype=np.float32), (copies, 1, 1)))


def _chief_joint(part: MovingPart) -> int:
    """The one that moves most of a skin. If that is mirrored, the skin winds the other way."""
    return int(np.bincount(part.skin.joints[:, 0]).argmax()) if part.skin else 0


class Posing:
    """The poses of one model. They are uploaded once, whichever passes and cameras draw them.

    Attributes:
        rows: For each of the model's instances, which pose it has, or -1.
    """

    def __init__(
        self, device: GlDevice, path: str, model: GpuModel, count: int, posed: Posed
    ) -> None:
        self._path, self._posed, self._model = path, posed, model
        rig = model.rig
        assert rig
        self.rig = device.keep(("rig", path, model), lambda: GpuRig(device, path, rig), LINGER)
        self.rows = np.full(count, -1)
        self.rows[posed.instances] = np.arange(len(posed.instances))
        self._morphs = np.asarray(posed.morphs, np.float32)
        self._places = self.rig.deformers.places(np.asarray(posed.joints, np.float32))
        self._last_places: Floats | None = None
        deformers = self.rig.deformers
        self._start = whole_rows(len(deformers.constant))
        self._room = whole_rows(len(posed.instances) * deformers.block_size)
        if self._room:
            if self.rig.table.make_room(self._start + 2 * self._room):
                self.rig.table.write(deformers.constant)
            self.rig.table.write(deformers.blocks(self._places, self._morphs), self._start)

    def recall(self, motion: Motion) -> None:
        """Adds the poses that the instances had in the last frame."""
        if self._last_places is None:
            joints, morphs = motion.poses_before(self._path, self._posed)
            self._last_places = self.rig.deformers.places(joints)
            if self._room:
                blocks = self.rig.deformers.blocks(self._last_places, morphs)
                self.rig.table.write(blocks, self._start + self._room)

    def blocks(self, instances: Any) -> tuple[Any, Any]:
        """Where some instances' poses start in the table: this frame's, and the last one's."""
        starts = self._start + self.rows[instances] * self.rig.deformers.block_size
        return starts, starts + self._room

    def places(self, part: int, instances: Any, *, is_last: bool = False) -> Floats | None:
        """(instances, copies, 4, 4), for a part that goes whole with its joints."""
        deformers = self.rig.deformers.parts
        if part >= len(deformers) or deformers[part].is_skinned:
            return None
        places = self._last_places if is_last else self._places
        assert places is not None
        return places[self.rows[instances], deformers[part].places]

    def mirrored(self, part: int, instances: Any) -> Any:
        """(instances, copies): whether a part is mirrored within the model."""
        if part >= len(self.rig.deformers.parts):
            return self.rig.parts[part].mirrored
        deformer, chief = self.rig.deformers.parts[part], self.rig.chief_joints[part]
        places = self._places[:, deformer.places]
        places = places[:, chief : chief + 1] if deformer.is_skinned else places
        found = is_mirrored(places.reshape(-1, 4, 4)).reshape(places.shape[:2])
        return found[self.rows[instances]]

    def middles(self, part: int, instances: Any, matrices: Floats) -> Floats | None:
        """Of a part that moves, in the world. One with several copies goes by their matrices."""
        if part >= len(self.rig.deformers.parts) or len(self.rig.parts[part].source.matrices) > 1:
            return None
        middles = self._part_boxes[self.rows[instances], part].mean(axis=1)
        return (matrices[:, :3, :3] @ middles[:, :, None])[:, :, 0] + matrices[:, :3, 3]

    @functools.cached_property
    def boxes(self) -> Floats:
        """(n, 2, 3), round each of the model's instances, posed or not, in the model's space."""
        low, high = self.rig.fixed_box
        boxes = np.tile(self._model.box, (len(self.rows), 1, 1))
        if self.rig.parts:
            parts, own = self._part_boxes, self._posed.instances
            boxes[own, 0] = np.minimum(parts[:, :, 0].min(axis=1, initial=np.inf), low)
            boxes[own, 1] = np.maximum(parts[:, :, 1].max(axis=1, initial=-np.inf), high)
        return boxes

    def corners(self, matrices: Floats) -> Floats:
        """Those of the posed instances' boxes, in the world."""
        own = self._posed.instances
        return placed_corners(self.boxes[own].swapaxes(0, 1)[:, :, None], matrices[own])

    @functools.cached_property
    def _part_boxes(self) -> Floats:
        if self.rig.boxes is None:
            return np.zeros((len(self._places), 0, 2, 3), np.float32)
        return self.rig.boxes.of_parts(self._places, self._morphs)


def fits(path: str, model: GpuModel, posed: Posed) -> bool:
    """A game and its renderer read a model at different times, and an export may come between."""
    rig, given = model.rig, (posed.joints.shape[1], posed.morphs.shape[1])
    if rig and given == (len(rig.skeleton.names), len(rig.morphs.names)):
        return True
    if model not in _WARNED_OF:
        _WARNED_OF.add(model)
        logging.getLogger("wirework").warning(
            "%s: its joints or morphs have changed since the game read it, so it stands still. "
            "Start the game again",
            path,
        )
    return False


def carried(
    matrices: Sequence[Floats], joints: Mapping[int, int], count: int, posed: Posed | None
) -> Floats:
    """A model's cameras or lights for each of its instances, in the model's space.

    `joints` is the rig's table of those that move. If none does, one row stands for all.
    """
    if posed is None or not joints:
        return np.array(matrices)[None]
    each = np.tile(matrices, (count, 1, 1, 1))
    each[np.asarray(posed.instances)[:, None], list(joints)] = posed.joints[
        :, list(joints.values())
    ]
    return each


def cameras_of(model: Model | GpuModel, matrices: Floats, posed: Posed | None) -> list[Viewpoint]:
    """Those of a model's first instance, in the world."""
    if not model.cameras:
        return []
    joints = model.rig.cameras if model.rig else {}
    own = carried([each.matrix for each in model.cameras], joints, len(matrices), posed)[0]
    pairs = zip(model.cameras, matrices[0] @ own, strict=True)
    return [camera._replace(matrix=matrix) for camera, matrix in pairs]
