"""A host program's OpenGL context, whose state is read by asking the driver about every enum."""

import ctypes
from ctypes import c_double, c_float, c_int, c_ssize_t, c_uint
from types import SimpleNamespace

import moderngl
import numpy as np

from support.drivers import KINDS
from wirework.runtime.render import Depth, Frame, Texture

TEXTURE_2D, SRGB8_ALPHA8 = 0x0DE1, 0x8C43
ENUMS = [*range(0x0B00, 0x0E00), *range(0x2A00, 0x3010), *range(0x8000, 0x9400)]
# The clock and the free memory change by themselves.
RESTLESS = {0x8E28, *range(0x87FB, 0x87FE), *range(0x9047, 0x904C)}
# The binding of each kind of texture, and of a sampler.
PER_UNIT = 0x8068, 0x8069, 0x806A, 0x8514, 0x84F6, 0x8C1C, 0x8C1D, 0x8C2C, 0x9104, 0x9105, 0x8919
PLAIN_VERTEX = "#version 330\nout float o; void main() { o = 1.0; gl_Position = vec4(0); }"


def encoded(linear):
    """By IEC 61966-2-1, from 0 to 255."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def decoded(stored):
    share = np.asarray(stored) / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def same(frame: Frame, *, color: Texture):
    return SimpleNamespace(screen=color)


def showing(value):
    """A pipeline that shows a vec3, which may use the depth `d`."""
    text = f"""uniform sampler2D depth;
    void main() {{ float d = texture(depth, uv).r; pixel = vec4({value}, 1); }}"""

    def pipeline(frame: Frame, *, depth: Depth):
        return SimpleNamespace(screen=frame.fullscreen(text, {"depth": depth}))

    return pipeline


class Host:
    """`host.Enable(1)` calls `glEnable`."""

    def __init__(self, ctx=None):
        self.ctx = ctx or moderngl.create_context(standalone=True, backend="egl")
        self._known = {}

    def __getattr__(self, name):
        function = ctypes.CFUNCTYPE(c_uint)(
            self.ctx.mglo._context.load_opengl_function(f"gl{name}")
        )
        setattr(self, name, function)
        return function

    def has(self, extension):
        return f"GL_ARB_{extension}" in self.ctx.extensions

    def texture(self, pixels, **settings):
        dtype = "f1" if pixels.dtype == np.uint8 else "f4"
        data = np.ascontiguousarray(pixels, np.uint8 if dtype == "f1" else np.float32)
        return self.ctx.texture(pixels.shape[1::-1], pixels.shape[2], data, dtype=dtype, **settings)

    def canvas(self, size, dtype="f1", **settings):
        made = self.ctx.framebuffer(self.ctx.texture(size, 4, dtype=dtype, **settings))
        made.clear()
        return made

    def read(self, framebuffer):
        """As it is stored, bottom row first."""
        texture = framebuffer.color_attachments[0]
        pixels = np.frombuffer(texture.read(), np.uint8 if texture.dtype == "f1" else np.float32)
        return pixels.reshape(texture.height, texture.width, 4).astype(float)

    def objects(self):
        """Less deleted programs and shaders, which the driver keeps until its next draw."""
        kinds, gone = (*KINDS, "Sampler"), (c_int * 1)()
        named = {(k, n) for k in kinds for n in range(1, 400) if getattr(self, f"Is{k}")(n) & 255}
        for kind, name in [each for each in named if each[0] in ("Program", "Shader")]:
            getattr(self, f"Get{kind}iv")(name, 0x8B80, gone)
            named -= {(kind, name)} if gone[0] else set()
        return named

    def state(self, *textures):
        """All of the context's, each unit's, some textures', and what moderngl remembers."""
        assert self.GetError() == 0
        state = self._ask("GetDoublev", ENUMS)
        for index in range(8):
            state |= self._ask("GetInteger64i_v", ENUMS, after=[index], where=index)
        active = int(state[None, 0x84E0][0])
        for unit in range(40):
            self.ActiveTexture(0x84C0 + unit)
            state |= self._ask("GetIntegerv", PER_UNIT, where=f"unit {unit}")
        for texture in textures:
            self.BindTexture(TEXTURE_2D, texture.glo)
            names = [*range(0x1000, 0x1005), *range(0x2800, 0x2804), *range(0x8000, 0x9000)]
            state |= self._ask("GetTexParameterfv", names, [TEXTURE_2D], where=texture)
        self.BindTexture(TEXTURE_2D, state["unit 39", 0x8069][0])
        self.ActiveTexture(active)
        ctx = self.ctx
        remembered = ctx.mglo.fbo, ctx.front_face, ctx.cull_face, ctx.wireframe, ctx.polygon_offset
        return state | {"moderngl": (*remembered, moderngl._store.default_context)}

    def _ask(self, getter, names, before=(), after=(), where=None):
        kind = {"GetDoublev": c_double, "GetInteger64i_v": ctypes.c_int64, "GetIntegerv": c_int}
        found, get, state = (kind.get(getter, c_float) * 256)(), getattr(self, getter), {}
        if getter not in self._known:
            asked = (name for name in names if name not in RESTLESS)
            tried = ((name, get(*before, name, *after, found)) for name in asked)
            self._known[getter] = [name for name, _ in tried if not self.GetError()]
        for name in self._known[getter]:
            found[:4] = 0, 0, 0, 0
            get(*before, name, *after, found)
            state[where, name] = found[:4]
        self.GetError()  # some have fewer indices
        return state

    def make_odd(self):
        """Leaves nothing as a new context has it."""
        ctx, f, d = self.ctx, c_float, c_double
        junk, samples = ctx.texture((1, 1), 4, b"junk"), ctx.texture((1, 1), 4, samples=2)
        cube = ctx.texture_cube((1, 1), 4)
        sampler = ctx.sampler(filter=(0x2703, 0x2600), compare_func=">", min_lod=3)
        buffer, other = ctx.buffer(reserve=1024), ctx.buffer(reserve=16)
        program = ctx.program(PLAIN_VERTEX, varyings=["o"])
        array = ctx.vertex_array(program, [])
        drawn, read = self.canvas((2, 2)), ctx.simple_framebuffer((2, 2))
        drawn.use()
        self.BindFramebuffer(0x8CA8, read.glo)
        for unit in range(40):
            for each in (junk, samples, cube, sampler):
                each.use(unit)
        self.ActiveTexture(0x84C0 + 5)
        self.UseProgram(program.glo)
        self.BindVertexArray(array.glo)
        self.BindBufferRange(0x8A11, 0, buffer.glo, c_ssize_t(256), c_ssize_t(64))
        for target in (0x8892, 0x8893, 0x88EB, 0x88EC, 0x8A11, 0x8F36, 0x8F37):
            self.BindBuffer(target, other.glo)
        for name in (*range(0x0CF0, 0x0CF6), *range(0x0D00, 0x0D06), *range(0x806B, 0x806F)):
            self.PixelStorei(name, 8)
        self.Viewport(1, 2, 3, 4)
        self.Scissor(1, 1, 1, 1)
        for name, value in self._ask("GetDoublev", ENUMS).items():
            if name[1] not in (0x8242, 0x92E0):  # debug output is no part of drawing
                (self.Disable if value[0] else self.Enable)(name[1])
        self.GetError()  # most of those aren't switches
        self.BlendFuncSeparate(0x0300, 0x0301, 0x0304, 0x0305)
        self.BlendEquationSeparate(0x800A, 0x8007)
        for index in range(8):
            self.ColorMaski(index, *(index >> bit & 1 for bit in range(4)))
        self.Disablei(0x0BE2, 2)
        self.ClearColor(f(0.1), f(2), f(0.3), f(0.4))
        self.ClearDepth(d(0.125))
        self.DepthRange(d(0.75), d(0.25))
        self.DepthFunc(0x0200)
        self.DepthMask(0)
        self.StencilFunc(0x0200, 3, 7)
        self.CullFace(0x0408)
        self.FrontFace(0x0900)
        self.PolygonMode(0x0408, 0x1B00)
        self.PolygonOffset(f(50), f(9999))
        self.SampleCoverage(f(0), 0)
        self.SampleMaski(0, 0)
        self.LogicOp(0x1500)
        self.PointSize(f(7))
        self.ProvokingVertex(0x8E4D)
        self.Enable(0x8F9D)
        self.PrimitiveRestartIndex(1)
        if self.has("viewport_array"):
            self.ViewportIndexedf(1, f(5), f(6), f(7.5), f(8))
            self.DepthRangeIndexed(2, d(0.5), d(0.5))
            self.Disablei(0x0C11, 3)
        if self.has("draw_buffers_blend"):
            self.BlendFunciARB(1, 0, 0x0306)
        if self.has("clip_control"):
            self.ClipControl(0x8CA2, 0x935F)
        if ctx.version_code >= 430:
            junk.bind_to_image(0, write=False)
        assert self.GetError() == 0
