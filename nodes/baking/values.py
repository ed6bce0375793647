"""The picture that a bake graph's wires carry."""

from dataclasses import dataclass

import numpy as np

from ...runtime.assets.model import Floats
from ...runtime.assets.pixels import AnyPixels, as_linear, as_numbers, to_srgb


@dataclass(frozen=True, eq=False)
class Image:
    """Linear float32 pixels of (height, width, channels), top row first, with straight alpha.

    The channels are grey; grey and alpha (or, in data, red and green); RGB; or RGBA. A colour is
    saved to PNG as sRGB, and data as it is.
    """

    pixels: Floats
    is_color: bool = True

    def __post_init__(self) -> None:
        pixels = np.asarray(self.pixels, np.float32)
        pixels = pixels[..., None] if pixels.ndim == 2 else pixels
        if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or not pixels.size:
            raise ValueError(f"an image is (height, width, 1 to 4 channels), not {pixels.shape}")
        object.__setattr__(self, "pixels", pixels)

    @staticmethod
    def of(pixels: AnyPixels, is_color: bool = True) -> "Image":
        """From the RGBA of `load_image` or of a `TextureMap`."""
        return Image(as_linear(pixels) if is_color else as_numbers(pixels), is_color)

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    def rgba(self) -> Floats:
        """With four channels."""
        pixels, count = self.pixels, self.pixels.shape[2]
        if count == 4:
            return pixels
        whole = np.ones((*pixels.shape[:2], 4), np.float32)
        if count == 2 and self.is_color:
            whole[...] = pixels[..., [0, 0, 0, 1]]
        elif count == 2:
            whole[..., :2], whole[..., 2] = pixels, 0
        else:
            whole[..., :3] = pixels
        return whole

    def encoded(self, bits: int = 8) -> AnyPixels:
        """As RGBA of 8 or 16 bits, fit for a `TextureMap`. What is past 0 to 1 is clipped."""
        values = np.nan_to_num(self.rgba()).clip(0, 1)
        if self.is_color:
            values[..., :3] = to_srgb(values[..., :3])
        return np.rint(values * (2**bits - 1)).astype(f"u{bits // 8}")
