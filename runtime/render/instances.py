"""What a part's instances have on the GPU, in one frame."""

from typing import TYPE_CHECKING

import numpy as np

from ..assets.model import Floats
from .gl_device import GlDevice
from .memory import Form, Image

if TYPE_CHECKING:
    import moderngl

MATRIX_BYTES = 64
_WIDTH = 1024  # as in instances.glsl
_NEAREST = 0x2600


class Instances:
    """Matrices in a buffer, and the rest in a texture, since there are only 16 attributes."""

    def __init__(self, device: GlDevice) -> None:
        self._device = device
        self.matrices: moderngl.Buffer = device.gl.buffer(reserve=MATRIX_BYTES, dynamic=True)
        self.texels = 0  # for each instance
        self._image = Image(Form((_WIDTH, 0), "color32"), None)
        self._written = b""

    def write(self, rows: Floats) -> None:
        """Of (n, 4 + texels, 4): each instance's matrix, and then the rest."""
        self.matrices.orphan(len(rows) * MATRIX_BYTES)
        self.matrices.write(np.ascontiguousarray(rows[:, :4]))
        self.texels = rows.shape[1] - 4
        if not (count := len(rows) * self.texels):
            return
        if (
            table := rows[:, 4:].tobytes()
        ) == self._written:  # inputs seldom change, and an upload takes a bind
            return
        width, height = min(count, _WIDTH), -(-count // _WIDTH)
        if height > self._image.form.size[1]:
            self._make_room(height)
        texels = np.zeros((width * height, 4), np.float32)
        texels[:count].reshape(len(rows), -1, 4)[:] = rows[:, 4:]
        self._image.gl.write(texels, (0, 0, width, height))
        self._written = table

    def _make_room(self, height: int) -> None:
        device = self._device
        device.check_size((_WIDTH, height), "the table of one model's material inputs")
        self._release_texture()
        form = Form((_WIDTH, min(height + height // 2, device.capabilities.max_side)), "color32")
        self._image = Image(form, device.gl.texture(form.size, 4, dtype="f4"))
        self._image.gl.filter = _NEAREST, _NEAREST

    def _release_texture(self) -> None:
        if self._image.gl:
            self._image.gl.release()

    def release(self) -> None:
        """Frees its memory."""
        self.matrices.release()
        self._release_texture()
