"""Runs a compiled render graph on a host's textures, and draws to its framebuffer."""

import logging
import operator
import os
import time as clock
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from ctypes import c_int
from pathlib import Path
from typing import Any, Self

from ...errors import WireworkError
from ...world import View
from ..bindings import Rectangle
from ..capabilities import Capabilities, Quality
from ..costs import Cost
from ..fallback import Fallback
from ..frame import Frame
from ..images import Depth
from ..mistakes import words_of
from ..renderer import screen_of
from ..residency.readout import Residency
from ..screens.showing import finished
from ..stage import Stage
from . import enums as GL
from .cameras import shot_of
from .device import HostDevice
from .framebuffers import Alpha, Destination, Encoding, present
from .inputs import Inputs
from .names import name_of

_Pipeline = Callable[..., Any]
_NOTHING: Mapping[str, Any] = {}


class HostRenderer:
    """Draws with a render graph in your OpenGL context, and leaves its state as it was.

    Make it, use it and close it while that context is current.

    Args:
        pipeline: An instance of a compiled render graph that has an output `screen`. It may be
            replaced between frames. If the new one fails, the last that worked goes on drawing.
        folder: What the paths of the graph's images and a scene's models are relative to.
        quality: The best tier to use. It may be changed between frames.
    """

    def __init__(
        self,
        pipeline: Callable[..., Any],
        folder: str | os.PathLike[str] = ".",
        *,
        quality: Quality = "high",
    ) -> None:
        self.pipeline = pipeline
        self.quality: Quality = quality
        self.loads_in_background = False  # as a `Renderer`'s
        self._folder = Path(folder)
        self._fallback = Fallback(quality)
        self._chosen_for: object = None
        self._last_good: _Pipeline | None = None
        self._refused: tuple[_Pipeline, Exception] | None = None
        self._began = clock.perf_counter()
        self._device = HostDevice()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def device(self) -> Capabilities:
        """What the device can do."""
        return self._device.capabilities

    @property
    def costs(self) -> dict[str, Cost]:
        """What each pass of the last frame took, in order. `""` is the renderer's own share."""
        return self._device.ledger.costs

    @property
    def memory(self) -> int:
        """The bytes that passes' images take now."""
        return self._device.pool.bytes

    @property
    def residency(self) -> Residency | None:
        """What is on the GPU, loading and evicted, if the pipeline has a `residency.budget`."""
        return self._device.keeper.readout() if self._device.keeper else None

    @property
    def is_loading(self) -> bool:
        """Whether drawing the same scene again would bring in more of it."""
        keeper = self._device.keeper
        return self._device.is_behind or bool(keeper and keeper.is_busy)

    @property
    def fault(self) -> Exception | None:
        """The error that made it fall back to an earlier pipeline or another tier, if it has."""
        return self._refused[1] if self._refused else self._fallback.fault

    def draw(
        self,
        inputs: Mapping[str, Any] = _NOTHING,
        *,
        target: Any = None,
        viewport: Sequence[int] | None = None,
        view: Any = None,
        projection: Any = None,
        time: float | None = None,
        scene: View | None = None,
        srgb: Collection[str] = (),
        encoding: Encoding = "auto",
        alpha: Alpha = "opaque",
    ) -> None:
        """Runs the graph, and draws its `screen`. If that fails, the target is left alone.

        Args:
            inputs: The graph's, by name. An image is an object of moderngl's or an OpenGL name.
            target: A framebuffer, or its name. 0 is the window's, and None the one that is bound.
            viewport: Left, bottom, width and height, which is the size that the graph draws at.
                By default a moderngl target's own, and otherwise the one that is set.
            view: Your camera's matrix from the world to its own space, for `world_at` and `eye`.
            projection: The matrix that your depth was drawn with, for `metres_at` too.
            time: In seconds. By default the scene's, or else since this was made.
            scene: Models and lights for the graph to draw, such as `game.view()`.
            srgb: The inputs that hold sRGB values, though their format doesn't say so.
            encoding: What is stored. `auto` is linear in a target of floats, and otherwise sRGB.
            alpha: `opaque` stores 1 and `keep` the graph's. `over` blends, as premultiplied.
        """
        device, gl = self._device, self._device.calls
        device.check_current()
        for what, word, words in (("alpha", alpha, Alpha), ("encoding", encoding, Encoding)):
            if word not in words_of(words):
                raise WireworkError(f"`{what}` is one of {words_of(words)}, not {word!r}")
        to = Destination(self._name_of(target), self._viewport(target, viewport), alpha, encoding)
        if 0 in (size := to.viewport[2:]):  # as a minimised window has
            return
        device.check_size(size, "the viewport")
        has_clip_control = gl.has("ARB_clip_control", 450)
        is_zero_to_one = has_clip_control and gl.integer(GL.CLIP_DEPTH_MODE) == GL.ZERO_TO_ONE
        shot = shot_of(scene, view, projection, is_zero_to_one)
        if time is None:
            time = scene.time if scene else clock.perf_counter() - self._began
        seconds, encoded = time, [srgb] if isinstance(srgb, str) else srgb

        def attempt(pipeline: _Pipeline, quality: Quality) -> None:
            is_whole = False
            gl.Enable(GL.FRAMEBUFFER_SRGB)
            device.prepare_for(pipeline, in_background=self.loads_in_background)
            device.begin_frame()
            try:
                stage = Stage(device, self._folder, shot.view, size[0] / size[1], shot.projection)
                frame = Frame(device, stage, size, seconds, quality)
                given = Inputs(device, frame, encoded, shot.is_reversed).for_pipeline(
                    pipeline, inputs
                )
                if projection is None and not (scene and scene.camera):
                    _refuse_depth(given)
                with closing(stage._shelf):
                    screen = screen_of(device, lambda: pipeline(frame, **given))
                    present(device, frame, finished(frame, screen), to)
                    if device.keeper:
                        device.keeper.end_frame(stage._shelf)
                is_whole = True
            finally:
                device.end_frame(is_whole=is_whole)

        def with_tiers(pipeline: _Pipeline) -> None:
            if self._chosen_for != (wanted := (pipeline, size, self.quality)):
                self._fallback.start_from(self.quality)
                self._chosen_for = wanted
            self._fallback.draw(lambda quality: attempt(pipeline, quality))

        if scene and scene.scenery and type(self.pipeline) in scene.scenery.replaces:
            self.pipeline = scene.scenery.pipeline()
        with device.current():
            self._with_newest_that_works(with_tiers)

    def close(self) -> None:
        """Frees what it has made, and nothing of yours. Closing twice does no harm."""
        self._device.close()

    def _with_newest_that_works(self, draw: Callable[[_Pipeline], None]) -> None:
        newest, good = self.pipeline, self._last_good
        if good and self._refused and self._refused[0] is newest:
            draw(good)
            return
        try:
            draw(newest)
        except Exception as error:
            if good is None or good is newest:
                raise
            traceback.clear_frames(error.__traceback__)  # or its passes' images would stay lent
            draw(good)
            self._refused = newest, error
            logging.getLogger("wirework").error("The last pipeline goes on drawing: %s", error)
        else:
            self._last_good, self._refused = newest, None

    def _name_of(self, target: Any) -> int:
        if target is None:
            return self._device.calls.integer(GL.DRAW_FRAMEBUFFER_BINDING)
        return name_of(target, "Framebuffer", "the target")

    def _viewport(self, target: Any, given: Sequence[int] | None) -> Rectangle:
        box: Any = getattr(target, "viewport", None) if given is None else given
        if box is None:
            self._device.calls.GetIntegerv(GL.VIEWPORT, box := (c_int * 4)())
        try:
            left, bottom, width, height = map(operator.index, box)
        except (TypeError, ValueError):
            problem = "`viewport` is left, bottom, width and height, in whole pixels"
            raise WireworkError(f"{problem}, not {box!r}") from None
        return left, bottom, width, height


def _refuse_depth(given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if isinstance(value, Depth):
            raise WireworkError(f"input {name!r} is a Depth, so give `projection`, which drew it")
