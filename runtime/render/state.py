"""What a job draws with besides its shader: the device's state, and a query for objects."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

# The classes of pass, in the order in which they draw on one target.
Layer = Literal["depth", "opaque", "lighting", "sky", "air", "transparent", "effect", "overlay"]
Blend = Literal["replace", "alpha", "add", "multiply"]
DepthUse = Literal["off", "test", "write", "replace"]
Cull = Literal["material", "back", "front", "none"]
Parts = Literal["opaque", "blended", "all"]
StencilTest = Literal["always", "equal", "not_equal", "less", "greater"]
StencilChange = Literal["keep", "zero", "replace", "invert", "increment", "decrement"]


class Stencil(NamedTuple):
    """How a target's stencil, a number from 0 to 255 at each pixel, is tested and changed.

    Attributes:
        test: How the stored number must compare with `value` for the pixel to be drawn.
        value: Also what `replace` stores.
        passed: The change where the pixel is drawn. Counting wraps round.
        hidden: The change where it passes `test`, but fails the depth test.
        read: The bits that are tested.
        write: The bits that may change.
        back: For back faces, if they are to differ.
    """

    test: StencilTest = "always"
    value: int = 0
    passed: StencilChange = "keep"
    hidden: StencilChange = "keep"
    read: int = 255
    write: int = 255
    back: "Stencil | None" = None


class State(NamedTuple):
    """How pixels reach a target.

    Attributes:
        blend: `alpha` is for colour that has been multiplied by its alpha.
        depth: `test` hides what is behind, `write` also records depth, and `replace` only records.
        cull: Which faces of models are left out. `material`: the back, unless it has two sides.
        color: False leaves the colour as it is. A tuple has a flag for each of several colours.
        stencil: For a target that has one.
        clamp: Whether what is beyond the near or far plane is drawn as if on it, and not cut off.
    """

    blend: Blend = "replace"
    depth: DepthUse = "off"
    cull: Cull = "material"
    color: bool | tuple[bool, ...] = True
    stencil: Stencil | None = None
    clamp: bool = False


@dataclass(frozen=True)
class Objects:
    """Which objects a pass draws. With nothing given, all of them."""

    tag: Annotated[str, "Only those that have this tag."] = ""
    without: Annotated[str, "None that have this tag."] = ""
    effect: Annotated[str, "Only those that list this effect, by its path in the project."] = ""
