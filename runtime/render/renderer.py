"""Runs a compiled render graph on views, and keeps the last picture."""

import contextlib
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..errors import WireworkError
from ..world import View
from .capabilities import Capabilities, Quality
from .contexts import Surface
from .costs import Cost
from .device import AllocationError
from .fallback import Fallback, ResetError
from .frame import Frame
from .gl_device import GlDevice
from .images import Target, Texture
from .memory import Form, Size
from .mistakes import described, wrong_inputs_explained
from .raw import FRAMEBUFFER
from .residency.readout import Residency
from .screens.beneath import Beneath
from .screens.showing import finished
from .shaders import glsl
from .stage import Stage
from .stand_ins import run_pipeline
from .state import State
from .stillness import Stillness, Watch

Pipeline = Callable[[Frame], Any]
Result = TypeVar("Result")


class Renderer:
    """Draws pictures with no window.

    Args:
        pipeline: An instance of a compiled render graph. It may be replaced between frames.
            If it is a game's own, it is replaced when a level needs other effects.
        folder: What the paths of a view's models are relative to.
        size: The picture's width and height.
        quality: The best tier to use. It may be changed between frames.

    Attributes:
        timed: Wait for the device after each pass, so that `costs` has its time too.
        skips_unchanged: Whether `draw` keeps a picture that would come out the same.
        loads_in_background: Whether a `residency.budget` draws placeholders, and a video its last
            picture, rather than wait.
        drew: Whether the last `draw` drew. If not, `costs` are still those of the picture.
        skipped: The nodes whose steps are switched off, by their names in `steps`, or a subgraph's.
        steps: The nodes that had a step in the last frame, switched off or not, in order.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        folder: str | os.PathLike[str],
        size: Size,
        *,
        quality: Quality = "high",
        _open_surface: Callable[[], Surface | None] = lambda: None,
    ) -> None:
        self.pipeline = pipeline
        self.quality: Quality = quality
        self.timed = False
        self.skips_unchanged = True
        self.loads_in_background = False
        self.drew = False
        self.skipped: Collection[str] = ()
        self.steps: tuple[str, ...] = ()
        self._folder = Path(folder)
        self._stillness, self._watch = Stillness(), Watch()
        self._fallback = Fallback(quality)
        self._chosen_for: tuple[Pipeline, Size, Quality] | None = None
        self._view: View | None = None  # the one in the picture
        self._view_projection = glm.mat4()  # of that view, for drawing lines over the picture
        self._beneath: Beneath | None = None
        self._before_resize: tuple[Target, View] | None = None  # until the new size has drawn
        self._open_surface = _open_surface
        self._device = GlDevice(_open_surface())
        try:
            with self._device.current():
                self._picture = self._blank(size)
        except WireworkError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def size(self) -> Size:
        """The picture's width and height."""
        return self._picture.size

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
        """The bytes that the picture and passes' images take now, shared as they are."""
        return self._device.pool.bytes

    @property
    def residency(self) -> Residency | None:
        """What is on the GPU, loading and evicted, if the pipeline has a `residency.budget`."""
        return self._device.keeper.readout() if self._device.keeper else None

    @property
    def is_loading(self) -> bool:
        """Whether drawing the same view again would bring in more of it."""
        keeper = self._device.keeper
        return self._device.is_behind or bool(keeper and keeper.is_busy)

    @property
    def quality_in_use(self) -> Quality:
        """The tier of the last picture: `quality`, unless there is a `fault`."""
        return self._fallback.in_use

    @property
    def fault(self) -> WireworkError | None:
        """The error that made it fall back to another tier, if it has."""
        return self._fallback.fault

    def resize(self, size: Size) -> None:
        """Changes the picture's size. It is black until the next `draw`.

        If this or that `draw` raises `AllocationError`, the old size and picture stay.
        """
        if tuple(size) != self.size:
            blank = self._despite_resets(lambda: self._blank(size))
            if self._view:
                self._before_resize = self._picture, self._view
            self._picture, self._view = blank, None

    def draw(self, view: View) -> None:
        """Draws a picture, at another tier if need be. If that fails too, the last one stays."""
        if view.scenery and type(self.pipeline) in view.scenery.replaces:
            self.pipeline = view.scenery.pipeline()
        if self._chosen_for != (wanted := (self.pipeline, self.size, self.quality)):
            self._fallback.start_from(self.quality)
            self._chosen_for = wanted
        if self._view is None or self.timed or not self.skips_unchanged:
            self._stillness.forget()
        settings = self.size, self.quality, sorted(self.skipped)
        is_still = self._stillness.is_unchanged(view, self.pipeline, *settings)
        self.drew = not (is_still and self._view and [*view.screens] == [*self._view.screens])
        if not self.drew:
            self._view = view
            return
        if not (is_still and Beneath.serves(view)):
            self._beneath = None
        self._stillness.forget()
        try:
            self._fallback.draw(lambda tier: self._despite_resets(lambda: self._draw(view, tier)))
        except AllocationError:
            if self._before_resize:
                (self._picture, self._view), self._before_resize = self._before_resize, None
            raise
        self._view, self._before_resize = view, None
        if self.skips_unchanged:
            self._stillness.note(view, self._watch)

    def read(self) -> NDArray[np.uint8]:
        """The last picture: (height, width, 4) opaque sRGB, top row first."""

        def pixels() -> NDArray[np.uint8]:
            return self._device.read_image(self._picture._colors[0]._image)[::-1].copy()

        device, view = self._device, self._view
        found = self._despite_resets(pixels)
        if self._device is device or view is None:
            return found
        self.draw(view)  # the picture went with the context
        return self._despite_resets(pixels)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the last picture as a PNG."""
        from PIL import Image

        try:
            Image.fromarray(self.read()).convert("RGB").save(path, "PNG")
        except OSError as error:
            raise WireworkError(f"{path}: can't be written: {error.strerror or error}") from None

    def close(self) -> None:
        """Frees the context and everything in it. Closing twice does no harm."""
        self._device.close()

    def _draw(self, view: View, quality: Quality) -> None:
        device, (width, height), is_whole = self._device, self.size, False
        device.ledger.wait = device.gl.finish if self.timed else None
        beneath, self._beneath = self._beneath, None
        if beneath:
            with beneath.under(view, self._folder, quality, self._watch) as (frame, screen):
                self._present(frame, screen)
            self._beneath = beneath
            return
        device.prepare_for(self.pipeline, in_background=self.loads_in_background)
        device.begin_frame()
        try:
            stage = Stage(device, self._folder, view, width / height)
            stage._drawing.selection.skipped = self.skipped
            with contextlib.closing(stage._shelf):
                self._show(Frame(device, stage, self.size, view.time, quality))
                if device.keeper:
                    device.keeper.end_frame(stage._shelf)
            self.steps, self._watch = tuple(stage._drawing.selection.nodes), stage._shelf.watch
            self._view_projection, is_whole = stage.view_projection, True
        finally:
            device.end_frame(is_whole=is_whole)

    def _show(self, frame: Frame) -> None:
        frame._shift_as_asked()
        screen = screen_of(self._device, lambda: run_pipeline(self.pipeline, frame))
        self._present(frame, screen := finished(frame, screen))
        self._beneath = Beneath.of(frame, screen)

    def _present(self, frame: Frame, screen: Texture) -> None:
        macros = "#define SAME_SIZE\n" if screen.size == self.size else ""
        frame.fill(self._picture, macros + glsl("present"), {"source": screen})

    def _despite_resets(self, work: Callable[[], Result]) -> Result:
        """Does some work in the context. If that is lost, does it again in a new one."""
        for _ in range(2):
            device = self._device
            with device.current():
                try:
                    if not device.is_lost():
                        result = work()
                        if not device.is_lost():
                            return result
                except Exception:
                    # A lost context ignores calls, which can look like any other failure.
                    device.ran_out()
                    if not device.is_lost():
                        raise
                device.await_reset()
            self._rebuild()
        raise ResetError("the graphics driver was reset twice in one frame")

    def _rebuild(self) -> None:
        """Replaces the context. The next frame makes its models, shaders and images again."""
        lost, self._device = self._device, GlDevice(self._open_surface())
        lost.close()
        self._view = self._before_resize = self._beneath = None
        with self._device.current():
            self._picture = self._blank(self.size)

    def _blank(self, size: Size) -> Target:
        device = self._device
        device.check_size(size, "the picture")
        form = Form((size[0], size[1]), "color8")
        # Filling a picture takes seconds at such a size, and no pass could then draw on it.
        if form.bytes + Form(form.size).bytes > device.capabilities.max_bytes:
            raise AllocationError(f"the device has no room for a picture of {size[0]}x{size[1]}")
        device.pool.begin_frame()
        device.pool.trim()
        picture = Texture(device.pool.lend(form, ""))
        device.bindings.forget()
        device.bindings.target(((picture._image,), None), (0, 0, *size))
        device.bindings.clear((0, 0, 0, 1))
        return Target([picture], None)

    def _copy_to_window(self, size: Size) -> None:
        def copy() -> None:
            device = self._device
            device.raw.bind_framebuffer(FRAMEBUFFER, device.gl.screen.glo)
            device.set_viewport((0, 0, *size))
            device.bindings.forget()
            device.bindings.state(State(cull="none"))
            device.fill("", glsl("copy"), {"source": self._picture._colors[0]})

        self._despite_resets(copy)


def screen_of(device: GlDevice, run: Callable[[], Any]) -> Texture:
    """Runs a pipeline's passes, and gives its picture."""
    with wrong_inputs_explained(device.ledger):
        screen = getattr(run(), "screen", None)
    if not isinstance(screen, Texture):
        raise WireworkError(
            f"a pipeline needs an output `screen` that is a Texture, and it is "
            f"{described(screen)}. The pass wired to it must return a Texture"
        )
    device.ledger.turn_to("")
    if device.ran_out():  # a driver may put off an allocation until the first draw
        raise AllocationError("the device ran out of memory in a frame. Try a smaller size")
    return screen
