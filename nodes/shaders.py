"""What a node needs to run in a material: its GLSL, and the textures that it reads."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal

from ..runtime.frame_runs import MAX_FRAMES
from ..runtime.materials.graph import Filter, Wrap
from ..runtime.maths import Color, Quat, Vec2, Vec3, shortest_float32
from .port_types import Plain
from .ports import Range

_MAX_FLOAT = 3.4028235e38


@dataclass(frozen=True)
class GlslBody:
    """The body of a GLSL function, whose parameters are a node's ports.

    Args:
        text: The statements, or a function that gives them from the typed ports that it names.
        uses: GLSL functions that it calls. Each text is written once, however many nodes use it.
        pixel_only: It can't run for a vertex, and so can't feed the displacement.
    """

    text: str | Callable[..., str]
    uses: Sequence[str] = ()
    pixel_only: bool = False


@dataclass(frozen=True)
class TextureFile:
    """An image, and how a material samples it. With no path it is one `blank` pixel.

    What is None is as the port's default has it, so that a normal map is read as data unasked.
    """

    path: str = ""
    content: Literal["color", "data"] | None = None
    wrap: Wrap | None = None
    wrap_v: Wrap | None = None
    filter: Filter | None = None
    enlarged: Literal["nearest", "linear"] | None = None  # if not as `filter` has it
    blank: Literal["white", "black", "normal"] | None = None
    # Of a sheet of frames, for a port that plays them.
    columns: Annotated[int | None, Range(1, MAX_FRAMES)] = None
    rows: Annotated[int | None, Range(1, MAX_FRAMES)] = None
    cells: Annotated[int | None, Range(0, MAX_FRAMES)] = None  # that are in use. 0 is all

    @property
    def sheet(self) -> tuple[int, int, int]:
        """Its columns, rows and cells."""
        return self.columns or 1, self.rows or 1, self.cells or 0

    def over(self, usual: "TextureFile") -> "TextureFile":
        """This image, read as another is wherever this one doesn't say."""
        return replace(usual, **{k: v for k, v in asdict(self).items() if v is not None})


# The default of a port that reads a sequence, as a `sampler2DArray` of premultiplied colours.
FRAMES = TextureFile(wrap="clamp", columns=1, rows=1)
TEXTURE = Plain("texture", TextureFile)
Sampler = Annotated[TextureFile, TEXTURE]


def glsl_literal(value: bool | float | Vec2 | Vec3 | Color | Quat) -> str:
    """A value as GLSL spells it. Raises `ValueError` if it needs more than 32 bits."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        if abs(value) >= 1 << 31:
            raise ValueError(f"{value} is too big for GLSL's 32 bits. Write it as a float.")
        return str(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return (
                f"{'-' * (value < 0)}uintBitsToFloat(0x7F{'C' if math.isnan(value) else '8'}00000u)"
            )
        if abs(value) > _MAX_FLOAT:
            raise ValueError(f"{value:g} is too big for GLSL's 32 bits. The most is 3.4e38.")
        return repr(shortest_float32(Vec2(value).x)).replace("e+", "e")
    parts = [glsl_literal(getattr(value, axis)) for axis in "xyzw"[: len(value)]]
    return f"vec{len(parts)}({', '.join(parts if len(set(parts)) > 1 else parts[:1])})"
