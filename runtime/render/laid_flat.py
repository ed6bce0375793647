"""Draws a model over its own UVs, so that a pixel is a texel of its surface."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..assets.model import Floats, Model
from ..materials import MaterialGraph
from ..maths import Color
from ..world import View
from ..world.looks import Look, MaterialOverride
from ..world.view import Scenery
from .drawing import FLAT_UV_SET
from .frame import Frame
from .images import Texture
from .renderer import Renderer
from .state import State

_MODEL = "laid flat"


class _Outputs(NamedTuple):
    screen: Texture


class FlatCanvas:
    """Close it after use. With no camera given, the view frames the model, so none is culled."""

    def __init__(
        self, folder: Path, model: Model, graph: type[MaterialGraph], uv_set: int, time: float
    ) -> None:
        looks = [Look(overrides=(MaterialOverride(graph=graph),))]
        once = {_MODEL: np.eye(4, dtype=np.float32)[None]}
        self._view = View(None, [], once, time, looks, scenery=Scenery(None, (), {_MODEL: model}))
        self._uv_set = uv_set
        self._passes: Any = None
        self._renderer = Renderer(lambda frame: self._passes(frame), folder, (8, 8))
        self._renderer.skips_unchanged = False

    def draw(self, shader: str, size: tuple[int, int], corner: Floats, extent: Floats) -> Floats:
        """A rectangle of UVs, as RGBA floats with the top row first. What is bare is all 0."""
        drawn: list[Floats] = []

        def passes(frame: Frame) -> _Outputs:
            target = frame.target(size, colors=("color32",), clear=Color(0, 0, 0, 0))
            # v runs down the image and OpenGL's rows run up, so they are read back in order.
            placing = *(2 / extent).tolist(), *(-2 * corner / extent - 1).tolist()
            uniforms = {FLAT_UV_SET: self._uv_set, "ww_laid_flat": placing}
            frame.draw_models(target, shader, uniforms, state=State(cull="none"))
            drawn.append(self._renderer._device.read_image(target._colors[0]._image))
            return _Outputs(frame.color(frame.target()))

        self._passes = passes
        self._renderer.draw(self._view)
        return drawn[-1]

    def close(self) -> None:
        """Frees its context."""
        self._renderer.close()
