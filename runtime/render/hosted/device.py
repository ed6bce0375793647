"""The device that draws in a context which it doesn't own."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from ctypes import c_uint
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import WireworkError
from ..bindings import Attachments
from ..contexts import Surface
from ..device import AllocationError, release
from ..gl_device import GlDevice
from ..hosts import current_context, default_context_kept
from ..memory import Image
from ..state import State
from . import enums as GL
from . import pieces
from .calls import Gl
from .identity import ContextMark
from .saving import SavedState

if TYPE_CHECKING:
    import moderngl


class Borrowed(NamedTuple):
    """A texture of the host's. Passes read it through a sampler, so its own settings stay."""

    glo: int
    target: int
    is_depth: bool


class _Framebuffer(NamedTuple):
    gl: Gl
    glo: int

    def release(self) -> None:
        self.gl.DeleteFramebuffers(1, (c_uint * 1)(self.glo))


class HostDevice(GlDevice):
    """It has a moderngl context of its own, so what the host's one remembers stays true."""

    def __init__(self) -> None:
        if current_context() is None:
            raise WireworkError(
                "there is no current OpenGL context. Make a HostRenderer after your window, "
                "on the thread that draws"
            )
        from _moderngl import DefaultLoader  # pyright: ignore[reportMissingImports]

        loader = DefaultLoader()
        self.calls = gl = Gl(loader.load_opengl_function)
        if gl.version < 330:
            raise WireworkError(
                f"a render graph needs OpenGL 3.3, and this context has {gl.version_text}. "
                "Ask for a 3.3 core profile when you open the window"
            )
        self._saved = SavedState(gl)
        self._is_inside = False
        self._spare_unit: int | None = None
        self.multisampled: set[int] = set()  # the names that were so when last seen
        self.closed = False
        with self.current():
            self._saved.save(pieces.of_opening)
            gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, 0)  # moderngl fails on some others
            super().__init__(loader)
            self._spare_unit = self.gl.default_texture_unit
            self._samplers = self._sampler(GL.LINEAR), self._sampler(GL.NEAREST)
            self._mark = ContextMark(gl)
        if pieces.has_viewports(gl):
            self.raw.viewport = functools.partial(gl.ViewportIndexedf, 0)

    def _open(self, surface: Surface | None) -> "moderngl.Context":
        import moderngl

        with default_context_kept():
            moderngl.init_context(surface)
            return moderngl.get_context()

    def check_current(self) -> None:
        """Refuses to go on where its names would be those of other objects."""
        if self.closed:
            raise ValueError("the renderer is closed")
        if not self._mark.is_current():
            raise WireworkError(
                "a HostRenderer draws only while the context that it was made in is current. "
                "Make one for each window, and a new one when a window is opened again"
            )

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        """Starts with the state that frames expect, and ends with the host's."""
        if self._is_inside:
            yield
            return
        self._is_inside = True
        try:
            self._saved.save_errors()
            self._saved.save(pieces.of_every_frame)
            if self._spare_unit is not None:
                self._saved.save(pieces.of_unit, self._spare_unit)
            yield
        finally:
            self._is_inside = False
            self._saved.restore()

    def close(self) -> None:
        """Frees what it made. Outside its context it can't, and that goes with the context."""
        if not self.closed and self._mark.is_current():
            self._mark.release()
            self.prepare_for(None)
            for resource, _ in self._kept.values():
                release(resource)
            for image in self.pool.images:
                self.release_image(image)
            self.calls.DeleteSamplers(2, (c_uint * 2)(*self._samplers))
        if self.keeper:
            self.keeper.stop()
        self.closed, self.keeper = True, None
        while self.on_close:
            self.on_close.pop()()
        self._kept.clear()
        self.textures.clear()
        self.pool.images.clear()
        self.gl.release()

    def end_frame(self, *, is_whole: bool = True) -> None:
        # The host may delete its textures before the next one, and give others their names.
        for colors, depth in list(self._framebuffers):
            if any(each and each.is_borrowed for each in (*colors, depth)):
                self._framebuffers.pop((colors, depth)).release()
        super().end_frame(is_whole=is_whole)

    def bind_target(self, attachments: Attachments) -> None:
        gl, (colors, depth) = self.calls, attachments
        if made := self._framebuffers.get(attachments):
            gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, made.glo)
            return
        # Not by moderngl, which would set every viewport, and attaches no texture but its own.
        made = _Framebuffer(gl, gl.result(gl.GenFramebuffers, 1))
        gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, made.glo)
        gl.BindFramebuffer(GL.READ_FRAMEBUFFER, made.glo)
        points = [GL.COLOR_ATTACHMENT0 + index for index in range(len(colors))]
        for point, image in zip([*points, GL.DEPTH_ATTACHMENT], [*colors, depth], strict=True):
            gl.FramebufferTexture(GL.DRAW_FRAMEBUFFER, point, image.gl.glo if image else 0, 0)
        if depth and depth.form.format == "stencil":
            gl.FramebufferTexture(GL.DRAW_FRAMEBUFFER, GL.STENCIL_ATTACHMENT, depth.gl.glo, 0)
        gl.DrawBuffers(len(points) or 1, (c_uint * (len(points) + 1))(*points))
        gl.ReadBuffer(0)
        if gl.CheckFramebufferStatus(GL.DRAW_FRAMEBUFFER) != GL.FRAMEBUFFER_COMPLETE:
            made.release()
            self.bindings.forget()
            raise AllocationError(
                f"the device can't draw on an image of {(depth or colors[0]).form}"
            )
        self._framebuffers[attachments] = made

    def set_state(self, state: State, old: State | None) -> None:
        if state.blend != "replace":
            self._saved.save(pieces.of_blending)
        if state.stencil:
            self._saved.save(pieces.of_stencil)
        super().set_state(state, old)

    def clear_stencil(self) -> None:
        self._saved.save(pieces.of_stencil)
        super().clear_stencil()

    def bind_texture(self, texture: Any, unit: int) -> None:
        gl = self.calls
        self._saved.save(pieces.of_unit, unit)
        if isinstance(texture, Borrowed):
            gl.ActiveTexture(GL.TEXTURE0 + unit)
            gl.BindTexture(texture.target, texture.glo)
            gl.BindSampler(unit, self._samplers[texture.is_depth])
        else:
            texture.use(unit)
            gl.BindSampler(unit, 0)

    def compute(self, node: str, shader: str, result: Image, uniforms: Mapping[str, Any]) -> None:
        self._saved.save(pieces.of_computing)
        super().compute(node, shader, result, uniforms)

    def _sampler(self, filter: int) -> int:
        gl = self.calls
        sampler = gl.result(gl.GenSamplers, 1)
        for name in (GL.TEXTURE_MIN_FILTER, GL.TEXTURE_MAG_FILTER):
            gl.SamplerParameteri(sampler, name, filter)
        for name in (GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T):
            gl.SamplerParameteri(sampler, name, GL.CLAMP_TO_EDGE)
        return sampler
