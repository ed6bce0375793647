"""The device that draws, with OpenGL."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import raw
from .bindings import Attachments, Rectangle
from .contexts import Surface, open_context, probe
from .device import LINGER, AllocationError, Device, Resource, release
from .hosts import host_context_set_aside
from .memory import Form, Image
from .shaders import GROUP, Program, glsl
from .state import State

if TYPE_CHECKING:
    import moderngl

_DTYPES = {"color8": "f1", "color16": "f2", "color32": "f4"}
_ZERO, _ONE, _ONE_MINUS_ALPHA, _DESTINATION = 0, 1, 0x0303, 0x0306
_BLENDS = {
    "alpha": (_ONE, _ONE_MINUS_ALPHA),
    "add": (_ONE, _ONE),
    "multiply": (_DESTINATION, _ZERO),
}
_NEAREST = 0x2600
_ARRAY_TYPES = {"color8": np.uint8, "color16": np.float16}
# A software renderer places triangles on our thread, and its other threads fill them in only after
# a flush. Flushing after so many lets both work at once.
_SOFTWARE_TRIANGLES = 16_000
# Mesa's software filter reads every texel under a pixel, which near a horizon takes minutes.
_SOFTWARE_ANISOTROPY = 1.0
_RESET_SECONDS = 10.0  # how long a driver gets to finish a reset


class GlDevice(Device):
    """One context. It is current only inside `current()`, so that several can share a thread."""

    def __init__(self, surface: Surface | None = None) -> None:
        self.gl = self._open(surface)
        self.closed = False
        self._is_lost = False
        self._framebuffers: dict[Attachments, Any] = {}
        with self.current():
            # moderngl takes one unit for making and changing textures. There are always more
            # units in all than one shader may read, so the next one makes up for it.
            units = range(self.gl.info["GL_MAX_TEXTURE_IMAGE_UNITS"] + 1)
            spare = min(self.gl.default_texture_unit, units[-1])
            super().__init__(probe(self.gl), [unit for unit in units if unit != spare])
            self.raw = raw.Raw(self.gl.mglo._context.load_opengl_function, self.gl.extensions)
        self.triangles_at_once = math.inf if self.capabilities.hardware else _SOFTWARE_TRIANGLES
        self._unsubmitted = 0
        if not self.capabilities.hardware:
            # Mesa allocates and frees megabytes of triangles a frame, and glibc would hand them
            # back to the system each time. Freeing one large block raises its threshold for that.
            np.empty(30 << 20, np.uint8)

    def _open(self, surface: Surface | None) -> "moderngl.Context":
        return open_context(surface)

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        """Directs this thread's OpenGL calls to the device."""
        if self.closed:
            raise ValueError("the renderer is closed")
        with host_context_set_aside(), self.gl:
            yield

    def close(self) -> None:
        """Destroys the context, and with it all that it holds."""
        self.closed = True
        while self.on_close:
            self.on_close.pop()()
        self._kept.clear()
        self.textures.clear()
        if self.keeper:
            self.keeper.stop()
        self.keeper = None
        with host_context_set_aside():
            self.gl.release()

    def is_lost(self) -> bool:
        """Whether the driver has been reset, after which nothing in this context works again."""
        self._is_lost = self._is_lost or bool(self.raw.reset_status())
        return self._is_lost

    def await_reset(self) -> None:
        """Waits until it is safe to make another context, as KHR_robustness says."""
        deadline = time.monotonic() + _RESET_SECONDS
        while self.raw.reset_status() and time.monotonic() < deadline:
            time.sleep(0.01)

    def ran_out(self) -> bool:
        """Whether a call has lacked memory since this was last asked."""
        errors = self.raw.errors()
        self._is_lost |= raw.CONTEXT_LOST in errors
        return raw.OUT_OF_MEMORY in errors

    def make_resource(self, make: Callable[[], Resource]) -> Resource:
        made = make()
        if self.ran_out():
            release(made)
            raise AllocationError("the device has no room for a model or a shader")
        return made

    def make_image(self, form: Form) -> "moderngl.Texture":
        most = self.capabilities.max_bytes
        if self.pool.bytes + form.bytes > most:
            self.pool.trim()
        if self.pool.bytes + form.bytes > most:
            raise _no_room(form, f", as images may take {most / 2**30:g} GiB in all")
        samples = form.samples if form.samples > 1 else 0
        if form.format in _DTYPES:
            made = self.gl.texture(form.size, 4, dtype=_DTYPES[form.format], samples=samples)
        else:
            made = self.gl.depth_texture(form.size, samples=samples)
        is_plain_depth = form.format in ("depth", "stencil")
        if is_plain_depth:  # only floats pass through a shader unchanged
            made.use(self.gl.default_texture_unit)
            self.raw.store_depth_as_floats(form.size, samples, form.format == "stencil")
        if form.levels > 1:
            made.build_mipmaps(0, form.levels - 1)
        if self.ran_out():
            made.release()
            raise _no_room(form)
        if not samples:
            made.repeat_x = made.repeat_y = False
        if not samples and is_plain_depth:
            made.compare_func, made.filter = "", (_NEAREST, _NEAREST)
        return made

    def release_image(self, image: Image) -> None:
        for key in [key for key in self._framebuffers if image in key[0] or image is key[1]]:
            self._framebuffers.pop(key).release()
        image.gl.release()

    def write_image(self, image: Image, levels: Sequence[Any]) -> None:
        dtype = _ARRAY_TYPES.get(image.form.format, np.float32)
        for level, pixels in enumerate(levels):
            image.gl.write(np.ascontiguousarray(pixels, dtype), level=level)

    def read_image(self, image: Image) -> Any:
        """An image of one sample as (height, width, 4 or 1), bottom row first."""
        dtype = _ARRAY_TYPES.get(image.form.format, np.float32)
        width, height = image.form.size
        return np.frombuffer(image.gl.read(), dtype).reshape(height, width, -1)

    def set_anisotropy(self, texture: Any, wanted: float) -> None:
        """Keeps a texture sharp at a slant, if the device can afford that."""
        given = wanted if self.capabilities.hardware else min(wanted, _SOFTWARE_ANISOTROPY)
        if given > 1:
            texture.anisotropy = given

    def set_wrap(self, texture: "moderngl.Texture", wrap: tuple[int, int]) -> None:
        """Sets a texture's wrap modes, of which moderngl lacks the mirrored one."""
        texture.use(self.gl.default_texture_unit)
        self.raw.texture_parameter(raw.TEXTURE_2D, raw.WRAP_S, wrap[0])
        self.raw.texture_parameter(raw.TEXTURE_2D, raw.WRAP_T, wrap[1])

    def bind_target(self, attachments: Attachments) -> None:
        import moderngl

        if attachments not in self._framebuffers:
            colors, depth = attachments
            try:
                made = self.gl.framebuffer([each.gl for each in colors], depth and depth.gl)
            except moderngl.Error:
                self.bindings.forget()
                raise _no_room((depth or colors[0]).form) from None
            # Which colours it draws on is the framebuffer's own state, and `use` sets that.
            made.use()
            if depth and depth.form.format == "stencil":
                self.raw.framebuffer_texture(
                    raw.FRAMEBUFFER, raw.STENCIL_ATTACHMENT, depth.gl.glo, 0
                )
            self.raw.disable(raw.SCISSOR_TEST)
            self.bindings.forget_state()
            self._framebuffers[attachments] = made
        else:
            self.raw.bind_framebuffer(raw.FRAMEBUFFER, self._framebuffers[attachments].glo)

    def submit(self, triangles: int) -> None:
        """Notes a draw, and sets the device to work if enough has gathered."""
        self._unsubmitted += triangles
        if 2 * self._unsubmitted > self.triangles_at_once:
            self._unsubmitted = 0
            self.raw.flush()

    def set_viewport(self, viewport: Rectangle) -> None:
        self.raw.viewport(*viewport)

    def set_state(self, state: State, old: State | None) -> None:
        if not old or state.blend != old.blend:
            self.raw.switch(raw.BLEND, state.blend != "replace")
            if state.blend != "replace":
                self.gl.blend_func = _BLENDS[state.blend]
        if not old or state.depth != old.depth:
            self.raw.switch(raw.DEPTH_TEST, state.depth != "off")
            self.raw.depth_mask(state.depth in ("write", "replace"))
            self.gl.depth_func = "1" if state.depth == "replace" else "<="
        if not old or state.cull != old.cull:
            self.raw.switch(raw.CULL_FACE, state.cull != "none")
            if state.cull != "none":
                self.gl.cull_face = state.cull
        if not old or state.color != old.color:
            self.raw.color_mask(*[bool(state.color)] * 4)
            for index, is_on in enumerate(state.color if isinstance(state.color, tuple) else ()):
                self.raw.color_mask_at(index, *[is_on] * 4)
        if not old or state.stencil != old.stencil:
            self.raw.switch(raw.STENCIL_TEST, bool(state.stencil))
            if state.stencil:
                self.raw.set_stencil(state.stencil)
        if not old or state.clamp != old.clamp:
            self.raw.switch(raw.DEPTH_CLAMP, state.clamp)

    def set_winding(self, is_mirrored: bool) -> None:
        self.gl.front_face = "cw" if is_mirrored else "ccw"

    def bind_texture(self, texture: "moderngl.Texture", unit: int) -> None:
        texture.use(unit)

    def clear(self, color: tuple[float, ...]) -> None:
        self.raw.clear_color(*color)
        self.raw.clear(raw.COLOR_AND_DEPTH)

    def clear_stencil(self) -> None:
        self.raw.clear_stencil()

    def share(self, data: Any) -> None:
        key = "stage", data.nbytes
        block = self.keep(key, lambda: self.gl.buffer(reserve=data.nbytes, dynamic=True))
        block.write(data)
        block.bind_to_uniform_block(0)

    def program(self, node: str, vertex: str | None, prelude: str, text: str) -> Program:
        """The program for some source, which is compiled once however many passes use it."""

        def build() -> Program:
            with self.raw.failed_program_deleted():
                return Program(self, node, vertex, prelude, text)

        return self.keep((vertex, prelude, text), build, LINGER)

    def fill(self, node: str, shader: str, uniforms: Mapping[str, Any]) -> None:
        program = self.program(node, glsl("fullscreen"), _fill_prelude(), shader)
        program.use(node, uniforms)
        triangle = self.keep(program, lambda: self.gl.vertex_array(program.gl, []))
        triangle.render(vertices=3)

    def compute(self, node: str, shader: str, result: Image, uniforms: Mapping[str, Any]) -> None:
        program = self.program(node, None, glsl("stage") + glsl("compute"), shader)
        program.use(node, uniforms)
        result.gl.bind_to_image(0)
        program.gl.run(*(math.ceil(side / GROUP) for side in result.form.size))
        self.gl.memory_barrier()


def _fill_prelude() -> str:
    return f"{glsl('stage')}in vec2 uv;\nlayout(location = 0) out vec4 pixel;"


def _no_room(form: Form, why: str = "") -> AllocationError:
    problem = f"the device has no room for an image of {form}{why}"
    return AllocationError(f"{problem}. Try a smaller size")
