"""The OpenGL calls that moderngl lacks, or makes along with others that would be redundant."""

import contextlib
import ctypes
import itertools
from collections.abc import Callable, Collection, Iterator
from ctypes import c_float, c_int, c_ubyte, c_uint, c_void_p
from typing import Any

from .state import Stencil

TEXTURE_2D, WRAP_S, WRAP_T = 0x0DE1, 0x2802, 0x2803
TEXTURE_2D_ARRAY, _RGBA, _BYTES = 0x8C1A, 0x1908, 0x1401
BLEND, CULL_FACE, DEPTH_TEST, SCISSOR_TEST = 0x0BE2, 0x0B44, 0x0B71, 0x0C11
STENCIL_TEST, DEPTH_CLAMP = 0x0B90, 0x864F
FRONT, BACK, FRONT_AND_BACK = 0x0404, 0x0405, 0x0408
FRAMEBUFFER, STENCIL_ATTACHMENT = 0x8D40, 0x8D20
COLOR_AND_DEPTH = 0x4000 | 0x0100
OUT_OF_MEMORY, CONTEXT_LOST = 0x0505, 0x0507
_MULTISAMPLE, _DEPTH_32F, _DEPTH, _FLOAT = 0x9100, 0x8CAC, 0x1902, 0x1406
_STENCIL, _DEPTH_32F_STENCIL_8, _DEPTH_STENCIL, _FLOAT_AND_BYTE = 0x1802, 0x8CAD, 0x84F9, 0x8DAD
# OpenGL has the reference value on the left, so its GREATER passes a stored number that is less.
_TESTS = {"always": 0x207, "equal": 0x202, "not_equal": 0x205, "less": 0x204, "greater": 0x201}
_CHANGES = {"keep": 0x1E00, "zero": 0, "replace": 0x1E01, "invert": 0x150A}
_CHANGES |= {"increment": 0x8507, "decrement": 0x8508}
_ERROR_FLAGS = 8  # one for each kind of error

_FUNCTION = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)


class Raw:
    """Each attribute is the function of that name, in one context."""

    def __init__(self, load: Callable[[str], int], extensions: Collection[str]) -> None:
        def function(name: str, *arguments: Any, returns: Any = None) -> Any:
            return _FUNCTION(returns, *arguments)(load(f"gl{name}"))

        self.begin_conditional_render = function("BeginConditionalRender", c_uint, c_uint)
        self.begin_query = function("BeginQuery", c_uint, c_uint)
        self.bind_framebuffer = function("BindFramebuffer", c_uint, c_uint)
        self.clear = function("Clear", c_uint)
        self.clear_color = function("ClearColor", *[c_float] * 4)
        self.color_mask = function("ColorMask", *[c_ubyte] * 4)
        self.color_mask_at = function("ColorMaski", c_uint, *[c_ubyte] * 4)
        self.depth_mask = function("DepthMask", c_ubyte)
        self.disable = function("Disable", c_uint)
        self.enable = function("Enable", c_uint)
        self.end_conditional_render = function("EndConditionalRender")
        self.end_query = function("EndQuery", c_uint)
        self.flush = function("Flush")
        self.framebuffer_texture = function("FramebufferTexture", c_uint, c_uint, c_uint, c_int)
        self.get_error = function("GetError", returns=c_uint)
        self.texture_parameter = function("TexParameteri", c_uint, c_uint, c_int)
        self.viewport = function("Viewport", *[c_int] * 4)

        self._image = function("TexImage2D", *[c_int] * 8, c_void_p)
        self._sub_image = function("TexSubImage2D", *[c_int] * 8, c_void_p)
        self._blocks = function("CompressedTexImage2D", *[c_int] * 7, c_void_p)
        self._sub_blocks = function("CompressedTexSubImage2D", *[c_int] * 8, c_void_p)
        self._layers = function("TexImage3D", *[c_int] * 9, c_void_p)
        self._sampled_image = function("TexImage2DMultisample", *[c_int] * 5, c_ubyte)
        self._clear_buffer = function("ClearBufferiv", c_uint, c_int, c_void_p)
        self._stencil_test = function("StencilFuncSeparate", c_uint, c_uint, c_int, c_uint)
        self._stencil_changes = function("StencilOpSeparate", *[c_uint] * 4)
        self._stencil_mask = function("StencilMaskSeparate", c_uint, c_uint)
        self._attached = function("GetAttachedShaders", c_uint, c_int, c_void_p, c_void_p)
        self._create_program = function("CreateProgram", returns=c_uint)
        self._delete_program = function("DeleteProgram", c_uint)
        self._delete_shader = function("DeleteShader", c_uint)
        self._new_queries = function("GenQueries", c_int, c_void_p)
        self._delete_queries = function("DeleteQueries", c_int, c_void_p)
        self._is_program = function("IsProgram", c_uint, returns=c_ubyte)

        # A loader gives an address for any name, so only the extensions say what may be called.
        self.reset_status: Callable[[], int] = lambda: 0
        if "GL_KHR_robustness" in extensions:
            self.reset_status = function("GetGraphicsResetStatus", returns=c_uint)
        elif "GL_ARB_robustness" in extensions:
            self.reset_status = function("GetGraphicsResetStatusARB", returns=c_uint)

    def errors(self) -> set[int]:
        """Takes the error flags. A lost context may raise its flag again for ever."""
        return set(itertools.islice(iter(self.get_error, 0), _ERROR_FLAGS))

    def store_depth_as_floats(self, size: tuple[int, int], samples: int, stencil: bool) -> None:
        """Gives the bound depth texture 32-bit floats, where moderngl has only 24-bit integers."""
        stored = _DEPTH_32F_STENCIL_8 if stencil else _DEPTH_32F
        given = (_DEPTH_STENCIL, _FLOAT_AND_BYTE) if stencil else (_DEPTH, _FLOAT)
        if samples:
            self._sampled_image(_MULTISAMPLE, samples, stored, *size, True)
        else:
            self._image(TEXTURE_2D, 0, stored, *size, 0, *given, None)

    def store_layers_as(self, format: int, size: tuple[int, int, int]) -> None:
        """Empties the bound array texture into a format of bytes that moderngl doesn't offer."""
        self._layers(TEXTURE_2D_ARRAY, 0, format, *size, 0, _RGBA, _BYTES, None)

    def reserve_level(self, level: int, format: int, size: tuple[int, int], packed: int) -> None:
        """Of the bound texture. `packed` is its bytes if it is compressed, and 0 for RGBA."""
        if packed:
            self._blocks(TEXTURE_2D, level, format, *size, 0, packed, bytes(packed))
        else:
            self._image(TEXTURE_2D, level, format, *size, 0, _RGBA, _BYTES, None)

    def write_level(self, level: int, box: tuple[int, ...], format: int, data: bytes) -> None:
        """Part of the bound texture, in a compressed format or, for 0, as RGBA."""
        if format:
            self._sub_blocks(TEXTURE_2D, level, *box, format, len(data), data)
        else:
            self._sub_image(TEXTURE_2D, level, *box, _RGBA, _BYTES, data)

    def new_query(self) -> int:
        """The name of one. moderngl's own can't be released."""
        self._new_queries(1, names := (c_uint * 1)())
        return names[0]

    def delete_query(self, name: int) -> None:
        """Frees one."""
        self._delete_queries(1, (c_uint * 1)(name))

    def set_stencil(self, stencil: Stencil) -> None:
        """Sets the test and the changes for both faces."""
        for face, each in (FRONT, stencil), (BACK, stencil.back or stencil):
            self._stencil_test(face, _TESTS[each.test], each.value, each.read)
            changes = "keep", each.hidden, each.passed
            self._stencil_changes(face, *(_CHANGES[change] for change in changes))
            self._stencil_mask(face, each.write)

    def clear_stencil(self) -> None:
        """Zeroes all its bits, and leaves them all writable."""
        self._stencil_mask(FRONT_AND_BACK, 255)
        self._clear_buffer(_STENCIL, 0, (c_int * 1)(0))

    @contextlib.contextmanager
    def failed_program_deleted(self) -> Iterator[None]:
        """Frees the program and shaders that moderngl abandons when a shader doesn't compile.

        It doesn't tell their names. They are among the next few, and were free before, which
        spares a host's own programs.
        """
        self._delete_program(first := self._create_program())
        free = list(itertools.filterfalse(self._is_program, range(first, first + 4)))
        try:
            yield
        except Exception:
            for program in filter(self._is_program, free):
                shaders = (c_uint * 2)()
                self._attached(program, len(shaders), None, shaders)
                for shader in shaders:
                    self._delete_shader(shader)
                self._delete_program(program)
            raise

    def switch(self, capability: int, on: bool) -> None:
        """Enables or disables something."""
        (self.enable if on else self.disable)(capability)
