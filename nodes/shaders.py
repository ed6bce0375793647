"""What a node needs to run in a material: its GLSL, and the textures that it reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from .port_types import Plain

Wrap = Literal["repeat", "clamp", "mirror", "border"]


@dataclass(frozen=True)
class GlslBody:
    """The body of a GLSL function, whose parameters are a node's ports.

    Args:
        text: The statements, or a function that gives them from the typed ports that it names.
        uses: GLSL functions that it calls. Each text is written once, however many nodes use it.
        pixel_only: It can't run for a vertex, and so can't feed the displacement.
        needs: What the renderer must supply, such as `scene_depth`.
    """

    text: str | Callable[..., str]
    uses: Sequence[str] = ()
    pixel_only: bool = False
    needs: Sequence[str] = ()


@dataclass(frozen=True)
class TextureFile:
    """An image, and how a material samples it. With no path it is one `blank` pixel."""

    path: str = ""
    content: Literal["color", "data"] = "color"
    wrap: Wrap = "repeat"
    wrap_v: Wrap | None = None
    filter: Literal["nearest", "linear"] = "linear"
    mipmaps: Literal["none", "nearest", "linear"] = "linear"
    blank: Literal["white", "black", "normal"] = "white"


TEXTURE = Plain("texture", TextureFile)
Sampler = Annotated[TextureFile, TEXTURE]
