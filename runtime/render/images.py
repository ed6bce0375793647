"""What the wires of a render graph carry. Each keeps its memory for as long as it is held."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyglm import glm

from .memory import Image, Loan, Size
from .state import Objects


class Sampled:
    """What a `sampler2D` uniform takes. UV (0, 0) is the bottom left."""

    def __init__(self, loan: Loan) -> None:
        self._loan = loan

    @property
    def size(self) -> Size:
        """Its width and height in pixels."""
        return self._image.form.size

    @property
    def _image(self) -> Image:
        return self._loan.image


class Texture(Sampled):
    """An image of linear colour, which passes read and never change.

    Attributes:
        is_blank: Whether it is known to be transparent black all over.
    """

    is_blank = False


class Depth(Sampled):
    """How far each pixel is, in `r`: 0 at the near plane and 1 at the far one, not linearly."""


class Viewport(NamedTuple):
    """A part of a target, and the way that models are seen in it."""

    view_projection: glm.mat4
    rectangle: tuple[int, int, int, int]  # left, bottom, width and height, in pixels
    light: int = -1  # in a shadow map: whose view it is, as an index of `Stage.lights`


class Target:
    """Colour, depth or both, for passes to draw on. `Frame.target` makes one.

    Attributes:
        viewports: Models are drawn in each of these. None means once, through the camera.
        hooks: Each `LightingHook` that passes have left on it, for later ones: the fog that it is
            now seen through, or in a shadow map the other ways in which its lights are shadowed.
    """

    hooks: tuple[Any, ...] = ()

    def __init__(
        self,
        colors: Sequence[Texture],
        depth: Depth | None,
        viewports: Sequence[Viewport] | None = None,
    ) -> None:
        self._colors, self._depth, self.viewports = tuple(colors), depth, viewports
        form = (self._colors[0] if self._colors else self._depth)._image.form  # pyright: ignore[reportOptionalMemberAccess]
        self.size, self.samples = form.size, form.samples


class GBuffer(Target):
    """The surface at each pixel, in several colours, for lighting later.

    Attributes:
        objects: Those whose opaque parts it holds.
        names: What each of its colours holds, for the studio to list.
    """

    objects = Objects()
    names: Sequence[str] = ()


class ShadowMap(Target):
    """Depth as lights see it, a viewport for each view. As a uniform it is a `sampler2DShadow`.

    Attributes:
        dark: The numbers of the viewports that a step has left all in shadow.
    """

    dark: frozenset[int] = frozenset()

    @property
    def _image(self) -> Image:
        assert self._depth
        return self._depth._image
