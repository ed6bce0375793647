"""What the wires carry between an image and its DDS file."""

from dataclasses import dataclass

from ....runtime.assets.model import Floats, Pixels
from ....runtime.assets.settings import Content


@dataclass(frozen=True, eq=False)
class MipChain:
    """Linear RGBA at each size, the largest first."""

    levels: tuple[Floats, ...]
    content: Content
    is_color: bool


@dataclass(frozen=True, eq=False)
class CompressedTexture:
    """The bytes of a DDS file."""

    file: Pixels
