"""A texture that shaders read as one long array of vec4."""

import numpy as np

from ..assets.model import Floats
from .gl_device import GlDevice
from .memory import Form, Image

WIDTH = 1024  # as in instances.glsl and pose.glsl
_NEAREST = 0x2600


def whole_rows(texels: int) -> int:
    """A number of texels, rounded up to the end of a row."""
    return -(-texels // WIDTH) * WIDTH


class Table:
    """It grows as it needs to. `what` names it, if it can't."""

    def __init__(self, device: GlDevice, what: str) -> None:
        self._device, self._what = device, what
        self._image = Image(Form((WIDTH, 0), "color32"), None)

    def make_room(self, texels: int) -> bool:
        """Returns whether it had to grow, which loses what it held."""
        device, height = self._device, whole_rows(texels) // WIDTH
        if height <= self._image.form.size[1]:
            return False
        device.check_size((WIDTH, height), self._what)
        self.release()
        spare = min(height // 2, WIDTH // 4)
        form = Form((WIDTH, min(height + spare, device.capabilities.max_side)), "color32")
        self._image = Image(form, device.gl.texture(form.size, 4, dtype="f4"))
        self._image.gl.filter = _NEAREST, _NEAREST
        return True

    def write(self, texels: Floats, start: int = 0) -> None:
        """Of (…, 4), from the start of a row."""
        if not (count := texels.size // 4):
            return
        width, height = min(count, WIDTH), whole_rows(count) // WIDTH
        padded = np.zeros((width * height, 4), np.float32)
        padded[:count].reshape(texels.shape)[:] = texels
        self._image.gl.write(padded, (0, start // WIDTH, width, height))

    def release(self) -> None:
        """Frees its memory."""
        if self._image.gl:
            self._image.gl.release()
