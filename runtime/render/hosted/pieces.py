"""All of OpenGL's state that a frame changes or depends on, after the specification's tables."""

from collections.abc import Callable, Iterator, Sequence
from ctypes import c_double, c_int, c_int64
from functools import partial
from typing import Any, NamedTuple

from . import enums as GL
from .calls import Gl

# What must be off, and no pass turns on.
_OFF = [
    GL.RASTERIZER_DISCARD,
    GL.POLYGON_OFFSET_FILL,
    GL.POLYGON_OFFSET_LINE,  # Mesa applies these two to filled ones as well
    GL.POLYGON_OFFSET_POINT,
    GL.SAMPLE_ALPHA_TO_COVERAGE,
    GL.SAMPLE_ALPHA_TO_ONE,
    GL.SAMPLE_COVERAGE,
    GL.SAMPLE_MASK,
    GL.COLOR_LOGIC_OP,
    GL.DITHER,
    GL.LINE_SMOOTH,
    GL.POLYGON_SMOOTH,
    GL.PROGRAM_POINT_SIZE,
]
_OFF_IN_COMPATIBILITY = [
    GL.ALPHA_TEST,
    GL.POINT_SMOOTH,
    GL.LINE_STIPPLE,
    GL.POLYGON_STIPPLE,
]
_UNPACK_LAYOUT = (
    GL.UNPACK_SWAP_BYTES,
    GL.UNPACK_ROW_LENGTH,
    GL.UNPACK_SKIP_ROWS,
    GL.UNPACK_SKIP_PIXELS,
)


class Piece(NamedTuple):
    """Some state. `write(*read())` changes nothing."""

    read: Callable[[], Sequence[Any]]
    write: Callable[..., object]
    needed: list[Any] | None = None  # as a frame starts, if that matters
    changes: bool = True  # in the course of a frame


def of_every_frame(gl: Gl) -> Iterator[Piece]:
    """What any frame may change or depend on, but for texture units."""
    yield from _bindings(gl)
    yield from _switches(gl)
    yield from _rasterising(gl)
    yield from _output(gl)
    yield from (
        _fixed(_numbers(gl, name), partial(gl.PixelStorei, name), 0) for name in _UNPACK_LAYOUT
    )
    for alignment in (GL.UNPACK_ALIGNMENT, GL.PACK_ALIGNMENT):
        yield Piece(_numbers(gl, alignment), partial(gl.PixelStorei, alignment))


def of_opening(gl: Gl) -> Iterator[Piece]:
    """What else moderngl changes as it starts."""
    yield from of_blending(gl)
    yield _switch(gl, GL.TEXTURE_CUBE_MAP_SEAMLESS)
    yield _switch(gl, GL.PRIMITIVE_RESTART)


def of_blending(gl: Gl) -> Iterator[Piece]:
    """The equations and factors, which may differ between draw buffers."""
    equations, factors = (
        (GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA),
        (GL.BLEND_SRC_RGB, GL.BLEND_DST_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_ALPHA),
    )
    if gl.version < 400 and not gl.has("ARB_draw_buffers_blend"):
        yield _fixed(_several(gl, equations), gl.BlendEquationSeparate, GL.FUNC_ADD, GL.FUNC_ADD)
        yield Piece(_several(gl, factors), gl.BlendFuncSeparate)
        return
    suffix = "i" if gl.version >= 400 else "iARB"
    equate, weigh = (getattr(gl, f"Blend{each}Separate{suffix}") for each in ("Equation", "Func"))
    for i in range(gl.integer(GL.MAX_DRAW_BUFFERS)):
        yield _fixed(_several(gl, equations, i), partial(equate, i), GL.FUNC_ADD, GL.FUNC_ADD)
        yield Piece(_several(gl, factors, i), partial(weigh, i))


def of_stencil(gl: Gl) -> Iterator[Piece]:
    """Each face's test, changes and mask.

    OpenGL clamps the reference value that it tells to the bound target's stencil. So this is saved
    only while a target that has one is bound.
    """
    calls = [
        (gl.StencilFuncSeparate, ["FUNC", "REF", "VALUE_MASK"]),
        (gl.StencilOpSeparate, ["FAIL", "PASS_DEPTH_FAIL", "PASS_DEPTH_PASS"]),
        (gl.StencilMaskSeparate, ["WRITEMASK"]),
    ]
    for face, prefix in (GL.FRONT, "STENCIL_"), (GL.BACK, "STENCIL_BACK_"):
        for call, names in calls:
            read = _several(gl, [getattr(GL, prefix + name) for name in names])
            yield Piece(read, partial(call, face))


def of_unit(gl: Gl, unit: int) -> Iterator[Piece]:
    """A texture unit's sampler, and its textures of the three targets that passes use."""

    def read() -> tuple[int, int, int, int]:
        gl.ActiveTexture(GL.TEXTURE0 + unit)
        return (
            gl.integer(GL.TEXTURE_BINDING_2D),
            gl.integer(GL.TEXTURE_BINDING_2D_ARRAY),
            gl.integer(GL.TEXTURE_BINDING_2D_MULTISAMPLE),
            gl.integer(GL.SAMPLER_BINDING),
        )

    def write(plain: int, layered: int, multisampled: int, sampler: int) -> None:
        gl.ActiveTexture(GL.TEXTURE0 + unit)
        gl.BindTexture(GL.TEXTURE_2D, plain)
        gl.BindTexture(GL.TEXTURE_2D_ARRAY, layered)
        gl.BindTexture(GL.TEXTURE_2D_MULTISAMPLE, multisampled)
        gl.BindSampler(unit, sampler)

    yield Piece(read, write)


def of_computing(gl: Gl) -> Iterator[Piece]:
    """The first image unit: its texture, level, layering, layer, access and format."""
    names = (
        GL.IMAGE_BINDING_NAME,
        GL.IMAGE_BINDING_LEVEL,
        GL.IMAGE_BINDING_LAYERED,
        GL.IMAGE_BINDING_LAYER,
        GL.IMAGE_BINDING_ACCESS,
        GL.IMAGE_BINDING_FORMAT,
    )
    yield Piece(_several(gl, names, 0), partial(gl.BindImageTexture, 0))


def _bindings(gl: Gl) -> Iterator[Piece]:
    def is_feeding_back() -> list[bool]:
        return [
            bool(
                gl.integer(GL.TRANSFORM_FEEDBACK_ACTIVE)
                and not gl.integer(GL.TRANSFORM_FEEDBACK_PAUSED)
            )
        ]

    def feed_back(is_on: bool) -> None:
        (gl.ResumeTransformFeedback if is_on else gl.PauseTransformFeedback)()

    def program() -> list[int]:
        """One that the host has deleted ends as soon as another is used."""
        name = gl.integer(GL.CURRENT_PROGRAM)
        return [0 if name and gl.result(gl.GetProgramiv, name, GL.DELETE_STATUS) else name]

    def bind_block(buffer: int, start: int, size: int) -> None:
        if buffer and size:
            gl.BindBufferRange(GL.UNIFORM_BUFFER, 0, buffer, start, size)
        else:
            gl.BindBufferBase(GL.UNIFORM_BUFFER, 0, buffer)

    # They are put back in the opposite order, so each stands before those that disturb it.
    if gl.has("ARB_transform_feedback2", 400):
        yield _fixed(is_feeding_back, feed_back, False)
    yield Piece(_numbers(gl, GL.ACTIVE_TEXTURE), gl.ActiveTexture)
    yield Piece(program, gl.UseProgram)
    yield Piece(_numbers(gl, GL.VERTEX_ARRAY_BINDING), gl.BindVertexArray)
    yield Piece(_numbers(gl, GL.ARRAY_BUFFER_BINDING), partial(gl.BindBuffer, GL.ARRAY_BUFFER))
    yield Piece(_numbers(gl, GL.UNIFORM_BUFFER_BINDING), partial(gl.BindBuffer, GL.UNIFORM_BUFFER))
    yield Piece(
        _several(
            gl, (GL.UNIFORM_BUFFER_BINDING, GL.UNIFORM_BUFFER_START, GL.UNIFORM_BUFFER_SIZE), 0
        ),
        bind_block,
    )
    yield _fixed(
        _numbers(gl, GL.PIXEL_UNPACK_BUFFER_BINDING),
        partial(gl.BindBuffer, GL.PIXEL_UNPACK_BUFFER),
        0,
    )
    yield Piece(
        _numbers(gl, GL.READ_FRAMEBUFFER_BINDING), partial(gl.BindFramebuffer, GL.READ_FRAMEBUFFER)
    )
    yield Piece(
        _numbers(gl, GL.DRAW_FRAMEBUFFER_BINDING), partial(gl.BindFramebuffer, GL.DRAW_FRAMEBUFFER)
    )


def _switches(gl: Gl) -> Iterator[Piece]:
    off = [*_OFF, *range(GL.CLIP_DISTANCE0, GL.CLIP_DISTANCE0 + gl.integer(GL.MAX_CLIP_DISTANCES))]
    off += _OFF_IN_COMPATIBILITY if _is_compatible(gl) else ()
    off += [GL.SAMPLE_SHADING] * gl.has("ARB_sample_shading", 400)
    off += [GL.DEPTH_BOUNDS_TEST] * gl.has("EXT_depth_bounds_test")
    yield from (_switch(gl, name)._replace(needed=[0], changes=False) for name in off)
    yield _switch(gl, GL.MULTISAMPLE)._replace(needed=[1], changes=False)
    # No image of ours is sRGB, but a target of the host's may be.
    yield _switch(gl, GL.FRAMEBUFFER_SRGB)._replace(needed=[1])
    yield _switch(gl, GL.CULL_FACE)
    yield _switch(gl, GL.DEPTH_TEST)
    yield from (
        _switch(gl, name)._replace(needed=[0]) for name in (GL.STENCIL_TEST, GL.DEPTH_CLAMP)
    )


def _rasterising(gl: Gl) -> Iterator[Piece]:
    def set_polygon_modes(front: int, back: int) -> None:
        gl.PolygonMode(GL.FRONT, front)
        gl.PolygonMode(GL.BACK, back)

    def set_viewport(*box: float) -> None:
        gl.Viewport(*map(int, box))

    if has_viewports(gl):  # the plain calls would set them all
        yield Piece(_reals(gl, GL.VIEWPORT, 4), partial(gl.ViewportIndexedf, 0))
        yield _fixed(_reals(gl, GL.DEPTH_RANGE, 2), partial(gl.DepthRangeIndexed, 0), 0, 1)
        yield _switch(gl, GL.SCISSOR_TEST, 0)._replace(needed=[0], changes=False)
    else:
        yield Piece(_reals(gl, GL.VIEWPORT, 4), set_viewport)
        yield _fixed(_reals(gl, GL.DEPTH_RANGE, 2), gl.DepthRange, 0, 1)
        yield _switch(gl, GL.SCISSOR_TEST)._replace(needed=[0], changes=False)
    if gl.has("ARB_clip_control", 450):
        yield _fixed(
            _several(gl, (GL.CLIP_ORIGIN, GL.CLIP_DEPTH_MODE)),
            gl.ClipControl,
            GL.LOWER_LEFT,
            GL.NEGATIVE_ONE_TO_ONE,
        )
    if _is_compatible(gl):
        yield _fixed(_numbers(gl, GL.POLYGON_MODE, 2), set_polygon_modes, GL.FILL, GL.FILL)
        yield _fixed(
            _numbers(gl, GL.CLAMP_FRAGMENT_COLOR),
            partial(gl.ClampColor, GL.CLAMP_FRAGMENT_COLOR),
            GL.FIXED_ONLY,
        )
    else:
        yield _fixed(
            _numbers(gl, GL.POLYGON_MODE), partial(gl.PolygonMode, GL.FRONT_AND_BACK), GL.FILL
        )
    yield _fixed(_numbers(gl, GL.PRIMITIVE_RESTART_INDEX), gl.PrimitiveRestartIndex, -1)
    yield _fixed(_numbers(gl, GL.PROVOKING_VERTEX), gl.ProvokingVertex, GL.LAST_VERTEX_CONVENTION)
    yield _fixed(_reals(gl, GL.LINE_WIDTH, 1), gl.LineWidth, 1)
    yield _fixed(_reals(gl, GL.POINT_SIZE, 1), gl.PointSize, 1)
    yield Piece(_numbers(gl, GL.CULL_FACE_MODE), gl.CullFace)
    yield Piece(_numbers(gl, GL.FRONT_FACE), gl.FrontFace, [GL.CCW])


def _output(gl: Gl) -> Iterator[Piece]:
    for i in range(gl.integer(GL.MAX_DRAW_BUFFERS)):
        yield _switch(gl, GL.BLEND, i)
        yield Piece(_numbers(gl, GL.COLOR_WRITEMASK, 4, i), partial(gl.ColorMaski, i))
    yield Piece(_numbers(gl, GL.DEPTH_FUNC), gl.DepthFunc)
    yield Piece(_numbers(gl, GL.DEPTH_WRITEMASK), gl.DepthMask)
    yield Piece(_reals(gl, GL.COLOR_CLEAR_VALUE, 4), gl.ClearColor)
    yield _fixed(_reals(gl, GL.DEPTH_CLEAR_VALUE, 1), gl.ClearDepth, 1)


def has_viewports(gl: Gl) -> bool:
    """Whether there are several viewports, each with its own scissor test and depth range."""
    return gl.has("ARB_viewport_array", 410)


def _is_compatible(gl: Gl) -> bool:
    return bool(gl.integer(GL.CONTEXT_PROFILE_MASK) & GL.CONTEXT_COMPATIBILITY_PROFILE_BIT)


def _fixed(read: Callable[[], Sequence[Any]], write: Callable[..., object], *needed: Any) -> Piece:
    return Piece(read, write, list(needed), changes=False)


def _switch(gl: Gl, name: int, *index: int) -> Piece:
    test = gl.IsEnabledi if index else gl.IsEnabled
    calls = (gl.Disablei, gl.Enablei) if index else (gl.Disable, gl.Enable)
    return Piece(lambda: [test(name, *index)], lambda is_on: calls[is_on](name, *index))


def _numbers(gl: Gl, name: int, count: int = 1, *index: int) -> Callable[[], list[int]]:
    get, found = gl.GetIntegeri_v if index else gl.GetIntegerv, (c_int * 4)()
    return lambda: get(name, *index, found) or found[:count]


def _reals(gl: Gl, name: int, count: int) -> Callable[[], list[float]]:
    get, found = gl.GetDoublev, (c_double * 4)()
    return lambda: get(name, found) or found[:count]


def _several(gl: Gl, names: Sequence[int], *index: int) -> Callable[[], list[int]]:
    if not index:
        return lambda: [gl.integer(name) for name in names]
    get, found = gl.GetInteger64i_v, (c_int64 * 4)()
    return lambda: [get(name, *index, found) or found[0] for name in names]
