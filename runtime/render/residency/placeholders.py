"""The grey box that stands in for a model. All of them share one small mesh."""

import copy
import dataclasses
import functools
import itertools
from pathlib import Path

import numpy as np

from ...assets import Material, Mesh, Part
from ...assets.model import Floats
from ..gl_device import GlDevice
from ..models import GpuModel, GpuPart

PLACEHOLDER_BYTES = 720
_GREY = Material("placeholder", (0.35, 0.35, 0.35, 1.0))
_THINNEST = 1e-3  # of its longest side, since a flat box would have no normals


def placeholder(device: GlDevice, path: Path, outline: GpuModel) -> GpuModel:
    """With the bounds, cameras and lights of an outline."""
    cube = device.keep("placeholder", lambda: GpuPart(device, Part(_cube(), _GREY)))

    def make() -> GpuModel:
        part = _Borrowing.of(cube, box_part(outline.box))
        source = dataclasses.replace(outline.source, parts=(part.source,))
        return GpuModel(device, path, source, parts=[part])

    return device.keep(("placeholder", cube, outline), make)


def box_part(box: Floats) -> Part:
    """The cube, stretched over some bounds."""
    sides, matrix = box[1] - box[0], np.eye(4, dtype=np.float32)
    sides = np.maximum(sides, max(_THINNEST * sides.max(), 1e-6))
    matrix[:3, :3], matrix[:3, 3] = np.diag(sides), (box[0] + box[1] - sides) / 2
    return Part(_cube(), _GREY, matrix[None])


class _Borrowing(GpuPart):
    @classmethod
    def of(cls, lender: GpuPart, source: Part) -> GpuPart:
        part = copy.copy(lender)
        part.__class__, part.source, part._at_origin = cls, source, False
        part._instances, part._later = [], []
        return part

    def release(self) -> None:
        for buffer in (*self._instances, *self._later):
            buffer.release()
        self.plain = None


@functools.cache
def _cube() -> Mesh:
    """From 0 to 1, with four corners for each side, so that it is shaded flat."""
    corners, normals = [], []
    for axis, side in itertools.product(range(3), (0, 1)):
        square = [(side, *each) for each in ((0, 0), (1, 0), (1, 1), (0, 1))]
        corners += [np.roll(each, axis) for each in square[:: 1 if side else -1]]
        normals += [np.roll((2 * side - 1, 0, 0), axis)] * 4
    indices = (4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    return Mesh(indices.astype(np.uint32), np.array(corners, "f4"), np.array(normals, "f4"))
