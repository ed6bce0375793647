"""Turns what a host passes into what a graph's inputs take. Its textures are read in place."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ...errors import WireworkError
from ...maths import Color, Vec2, Vec3
from ..frame import Frame
from ..images import Depth, Target, Texture
from ..memory import Form, Image, Loan
from ..shaders import glsl
from ..signatures import Input, inputs_of
from ..state import State
from . import enums as GL
from .device import Borrowed, HostDevice
from .framebuffers import attached_texture, bind_framebuffer
from .names import name_of

_LENGTHS = {Color: "3 or 4", Vec2: "2", Vec3: "3"}


class Inputs:
    """The inputs of one frame."""

    def __init__(
        self, device: HostDevice, frame: Frame, srgb: Collection[str], is_reversed: bool
    ) -> None:
        self._device, self._frame, self._srgb, self._is_reversed = device, frame, srgb, is_reversed
        self._images: dict[int, Image] = {}  # one for each texture, so that a loop is noticed

    def for_pipeline(
        self, pipeline: Callable[..., Any], given: Mapping[str, Any]
    ) -> dict[str, Any]:
        """The keyword arguments of its call."""
        if isinstance(pipeline, type) or not callable(pipeline):
            raise WireworkError(
                f"the pipeline must be an instance of a compiled graph, as `Post()` is, "
                f"not {pipeline!r}"
            )
        declared = inputs_of(pipeline)
        _check_names(declared, given, self._srgb)
        return {
            name: self._value(name, declared[name].type, each)
            for name, each in given.items()
            if each is not None
        }

    def _value(self, name: str, kind: Any, value: Any) -> Any:
        if kind is Texture:
            return self._texture(name, value)
        if kind is Depth:
            return self._depth(name, value)
        if kind is Target:
            return self._target(name, value)
        return _vector(name, kind, value) if kind in _LENGTHS else value

    def _texture(self, name: str, value: Any) -> Texture:
        image = self._image(name, value)
        if image.gl.is_depth:
            raise WireworkError(f"input {name!r} is a Texture, but was given a depth texture")
        texture = self._frame.color(Target([Texture(Loan(image))], None))
        if name in self._srgb:
            return self._frame.fullscreen(glsl("decode"), {"source": texture}, size=texture.size)
        return texture

    def _depth(self, name: str, value: Any) -> Depth:
        frame, target = self._frame, Target([], Depth(Loan(self._image(name, value))))
        depth = frame.depth(target)
        if not self._is_reversed:
            return depth
        turned = frame.target(depth.size, colors=(), depth=True, clear=None)
        frame.fill(turned, glsl("reverse_depth"), {"source": depth}, state=State(depth="replace"))
        return frame.depth(turned)

    def _target(self, name: str, value: Any) -> Target:
        gl, what = self._device.calls, f"input {name!r}"
        if self._is_reversed:
            raise WireworkError(f"{what}: passes can't draw on a target whose depth is reversed")
        self._device.bindings.forget()
        if not (framebuffer := name_of(value, "Framebuffer", what)):
            raise WireworkError(f"{what} can't be the window's framebuffer, which has no textures")
        bind_framebuffer(gl, framebuffer, what)
        color, depth = (
            attached_texture(gl, each) for each in (GL.COLOR_ATTACHMENT0, GL.DEPTH_ATTACHMENT)
        )
        if not (color and depth):
            raise WireworkError(f"{what} needs textures for its colour and its depth")
        return Target(
            [Texture(Loan(self._image(name, color)))], Depth(Loan(self._image(name, depth)))
        )

    def _image(self, name: str, value: Any) -> Image:
        what = f"input {name!r}"
        glo = name_of(value, "Texture", what)
        if glo not in self._images:
            self._images[glo] = self._described(glo, self._bound(glo, value, what), what)
        return self._images[glo]

    def _bound(self, glo: int, value: Any, what: str) -> int:
        """Binds a texture, and gives its target. OpenGL 3.3 tells that only by refusing others."""
        device, gl = self._device, self._device.calls
        if not gl.IsTexture(glo):
            raise WireworkError(f"{what}: this context has no texture {glo}")
        gl.ActiveTexture(GL.TEXTURE0 + device.gl.default_texture_unit)
        targets = [GL.TEXTURE_2D, GL.TEXTURE_2D_MULTISAMPLE]
        if getattr(value, "samples", glo in device.multisampled):
            targets.reverse()
        device.raw.errors()
        for target in targets:
            gl.BindTexture(target, glo)
            if not device.raw.errors():
                (
                    device.multisampled.discard
                    if target == GL.TEXTURE_2D
                    else device.multisampled.add
                )(glo)
                return target
        raise WireworkError(f"{what} must be a 2D texture, and texture {glo} is of another kind")

    def _described(self, glo: int, target: int, what: str) -> Image:
        gl = self._device.calls
        is_plain = target == GL.TEXTURE_2D
        level = gl.result(gl.GetTexParameteriv, target, GL.TEXTURE_BASE_LEVEL) if is_plain else 0

        def ask(name: int) -> int:
            return gl.result(gl.GetTexLevelParameteriv, target, level, name)

        size, is_depth = (
            (ask(GL.TEXTURE_WIDTH), ask(GL.TEXTURE_HEIGHT)),
            ask(GL.TEXTURE_DEPTH_SIZE) > 0,
        )
        if 0 in size:
            raise WireworkError(f"{what}: texture {glo} has no pixels yet")
        if ask(GL.TEXTURE_RED_TYPE) in (GL.INT, GL.UNSIGNED_INT):
            raise WireworkError(
                f"{what} holds integers. Passes read only normalised or float textures"
            )
        samples = 1 if is_plain else ask(GL.TEXTURE_SAMPLES)
        if samples < 2 and not is_plain:
            raise WireworkError(f"{what} is a multisampled texture of one sample. Use a plain one")
        # The format is that of any copy, and 8 bits wouldn't hold what sRGB does.
        color = "color32" if ask(GL.TEXTURE_RED_SIZE) > 16 else "color16"
        form = Form(size, "depth" if is_depth else color, samples)
        return Image(form, Borrowed(glo, target, is_depth), is_borrowed=True)


def _vector(name: str, kind: Any, value: Any) -> Any:
    is_color = kind is Color
    try:
        numbers = [float(each) for each in value]
        return kind([*numbers, 1.0] if is_color and len(numbers) == 3 else numbers)
    except (TypeError, ValueError):
        raise WireworkError(
            f"input {name!r} takes {_LENGTHS[kind]} numbers, not {value!r:.60}"
        ) from None


def _check_names(
    declared: Mapping[str, Input], given: Mapping[str, Any], srgb: Collection[str]
) -> None:
    if not isinstance(given, Mapping):
        raise WireworkError('give the inputs by name, as in `draw({"color": texture})`')
    for name in given.keys() - declared.keys():
        known = ", ".join(map(repr, declared)) or "none"
        raise WireworkError(f"the graph has no input {name!r}. It has {known}")
    for name, each in declared.items():
        if each.is_required and given.get(name) is None:
            raise WireworkError(f"the graph needs a value for its input {name!r}")
    for name in srgb:
        if name not in declared or declared[name].type is not Texture:
            raise WireworkError(f"`srgb` lists inputs of type Texture, and {name!r} isn't one")
