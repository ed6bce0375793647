"""What the wires of a render graph carry. Each is good until the end of its frame."""

from typing import TYPE_CHECKING

from pyglm import glm

from ..errors import WireworkError
from ..maths import Color
from .device import Device, Size

if TYPE_CHECKING:
    import moderngl


class Texture:
    """An image that a pass can read: a `sampler2D` of linear colour, with UV (0, 0) bottom left."""

    def __init__(self, image: "moderngl.Texture") -> None:
        self._image = image

    @property
    def size(self) -> Size:
        """Its width and height in pixels."""
        return self._image.size


class Target:
    """Colour, depth or both, for passes to draw into. `Frame.target` makes one."""

    def __init__(
        self, device: Device, size: Size, dtype: str | None, depth: bool, samples: int = 1
    ) -> None:
        import moderngl

        gl, self.size, self.samples = device.gl, size, samples
        count = samples if samples > 1 else 0
        self._color = gl.texture(size, 4, dtype=dtype, samples=count) if dtype else None
        self._depth = gl.depth_texture(size, samples=count) if depth else None
        self._images = [image for image in (self._color, self._depth) if image]
        for image in self._images if samples == 1 else ():
            image.repeat_x = image.repeat_y = False
        try:
            self._framebuffer = gl.framebuffer([self._color] if self._color else [], self._depth)
        except moderngl.Error:
            for image in self._images:
                image.release()
            raise WireworkError(
                f"the device has no room for a {size[0]}x{size[1]} image. Try a smaller size"
            ) from None

    def clear(self, color: Color | None = None) -> None:
        """Fills it with a colour, or transparent black, and makes its depth the farthest."""
        self._framebuffer.depth_mask = True
        self._framebuffer.use()
        red, green, blue, alpha = Color() if color is None else color
        self._framebuffer.clear(red, green, blue, alpha)

    def release(self) -> None:
        """Frees its memory. The renderer does this when a frame no longer asks for it."""
        for each in (self._framebuffer, *self._images):
            each.release()


class ShadowMap:
    """Depth as a light sees it: a `sampler2DShadow`, and its world-to-clip `matrix`."""

    def __init__(self, target: Target, matrix: glm.mat4) -> None:
        if target._depth is None or target.samples > 1:
            raise ValueError("a shadow map needs a target with depth, and with one sample")
        self._image = target._depth
        self.matrix = matrix
