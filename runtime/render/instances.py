"""What a part's instances have on the GPU, in one frame."""

from typing import TYPE_CHECKING

import numpy as np

from ..assets.model import Floats
from .gl_device import GlDevice
from .tables import Table

if TYPE_CHECKING:
    import moderngl

ROW_BYTES = 16


class Instances:
    """The first rows in a buffer, and the rest in a texture, since there are only 16 attributes."""

    def __init__(self, device: GlDevice) -> None:
        self.attributes: moderngl.Buffer = device.gl.buffer(reserve=ROW_BYTES, dynamic=True)
        self.stride = 0  # the bytes that each instance has there
        self.table = Table(device, "the table of one model's material inputs")
        self.texels = 0  # that each has there
        self._written = b""

    def write(self, rows: Floats, attributes: int) -> None:
        """Of (n, attributes + texels, 4)."""
        self.stride, self.texels = attributes * ROW_BYTES, rows.shape[1] - attributes
        self.attributes.orphan(len(rows) * self.stride)
        self.attributes.write(np.ascontiguousarray(rows[:, :attributes]))
        rest = rows[:, attributes:]
        # Inputs seldom change, and an upload takes a bind.
        if self.texels and (written := rest.tobytes()) != self._written:
            self.table.make_room(len(rows) * self.texels)
            self.table.write(rest)
            self._written = written

    def release(self) -> None:
        """Frees its memory."""
        self.attributes.release()
        self.table.release()
