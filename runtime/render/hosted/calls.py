"""The OpenGL functions by which the host's state is read and put back. None changes it to load."""

import ctypes
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_float, c_int, c_ssize_t, c_ubyte, c_uint, c_void_p
from typing import Any

from . import enums as GL

_FUNCTION = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)
_TYPES = {"i": c_int, "u": c_uint, "b": c_ubyte, "f": c_float, "d": c_double}
_TYPES |= {"z": c_ssize_t, "p": c_void_p, "s": c_char_p}
# The functions, by the types of their arguments, and after a colon of their result.
_SIGNATURES = {
    ":u": "GetError",
    "u:b": "IsEnabled IsFramebuffer IsTexture IsVertexArray",
    "uu:b": "IsEnabledi",
    "u:u": "CheckFramebufferStatus",
    "u:s": "GetString",
    "uu:s": "GetStringi",
    "": "PauseTransformFeedback ResumeTransformFeedback",
    "u": "ActiveTexture BindVertexArray CullFace DepthFunc Disable DrawBuffer Enable FrontFace "
    "PrimitiveRestartIndex ProvokingVertex ReadBuffer UseProgram",
    "b": "DepthMask",
    "f": "LineWidth PointSize",
    "d": "ClearDepth",
    "dd": "DepthRange",
    "udd": "DepthRangeIndexed",
    "uu": "BindBuffer BindFramebuffer BindSampler BindTexture BlendEquationSeparate ClampColor "
    "ClipControl Disablei Enablei PixelStorei PolygonMode StencilMaskSeparate VertexAttribDivisor",
    "up": "DeleteFramebuffers DeleteSamplers DeleteVertexArrays DrawBuffers GenFramebuffers "
    "GenSamplers GenVertexArrays GetDoublev GetIntegerv",
    "uuu": "BindBufferBase BlendEquationSeparatei BlendEquationSeparateiARB SamplerParameteri",
    "uup": "GetInteger64i_v GetIntegeri_v GetProgramiv GetTexParameteriv GetVertexAttribiv",
    "uuup": "GetFramebufferAttachmentParameteriv GetTexLevelParameteriv",
    "uuuu": "BlendFuncSeparate FramebufferTexture StencilFuncSeparate StencilOpSeparate",
    "uuuuu": "BlendFuncSeparatei BlendFuncSeparateiARB",
    "uuuzz": "BindBufferRange",
    "uuubuuu": "BindImageTexture",
    "ubbbb": "ColorMaski",
    "iiii": "Viewport",
    "ffff": "ClearColor",
    "uffff": "ViewportIndexedf",
}
_SIGNATURE_OF = {name: types for types, names in _SIGNATURES.items() for name in names.split()}


class Gl:
    """`gl.BindTexture` is `glBindTexture` of the current context."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self._load = load
        self._number = (c_int * 4)()
        self.version_text: str = (self.GetString(GL.VERSION) or b"").decode()
        self.version = 0
        if self.version_text[:1] not in "12O":  # the others can't be asked. O is for OpenGL ES
            self.version = 100 * self.integer(GL.MAJOR_VERSION) + 10 * self.integer(
                GL.MINOR_VERSION
            )
        count = self.integer(GL.NUM_EXTENSIONS) if self.version else 0
        self._extensions = {self.GetStringi(GL.EXTENSIONS, i).decode() for i in range(count)}

    def __getattr__(self, name: str) -> Any:
        arguments, _, result = _SIGNATURE_OF[name].partition(":")
        kind = _FUNCTION(_TYPES.get(result), *(_TYPES[each] for each in arguments))
        function = vars(self)[name] = kind(self._load(f"gl{name}"))
        return function

    def has(self, extension: str, since: int = 10_000) -> bool:
        """Whether it has a feature, which may be part of every version since some one."""
        return self.version >= since or f"GL_{extension}" in self._extensions

    def integer(self, name: int) -> int:
        """One number of the context's state."""
        self.GetIntegerv(name, self._number)
        return self._number[0]

    def result(self, function: Callable[..., None], *arguments: int) -> int:
        """The number that a function stores through its last argument, or else 0."""
        self._number[0] = 0
        function(*arguments, self._number)
        return self._number[0]
