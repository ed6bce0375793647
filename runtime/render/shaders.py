"""Compiles GLSL, reports its errors by line, and gives programs their uniforms."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from ..errors import WireworkError
from .images import ShadowMap, Target
from .memory import Form
from .mistakes import NotAnImageError

if TYPE_CHECKING:
    from .gl_device import GlDevice

GROUP = 8  # as in compute.glsl

# How Mesa, NVIDIA, and Apple, AMD and Intel begin an error: `0:3(9): `, `0(3) : `, `ERROR: 0:3: `.
_ERROR = re.compile(r"^(?:ERROR: )?\d+[:(](\d+)(?:\(\d+\)|\))? ?: ?(?!warning)(.*)", re.MULTILINE)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_DECLARATION = re.compile(r"\buniform\b[^;]*")
_INITIALISED = re.compile(r"(\w+)\s*(?:\[[^\]]*\]\s*)?=(?!=)")
_EXTENSION = re.compile(r"^[ \t]*# *extension +(\w+) *: *(?:enable|require)\b", re.MULTILINE)
_SAMPLER_2D, _SAMPLER_SHADOW, _SAMPLER_MULTISAMPLE, _IMAGE_2D = 0x8B5E, 0x8B62, 0x9108, 0x904D
_SAMPLER_ARRAY = 0x8DC1
_SAMPLERS = _SAMPLER_2D, _SAMPLER_SHADOW, _SAMPLER_MULTISAMPLE, _SAMPLER_ARRAY
_MATRICES = glm.mat2x2, glm.mat3x3, glm.mat4x4


class ShaderError(WireworkError):
    """A pass's GLSL doesn't compile, or its uniforms don't fit."""

    def __init__(self, node: str, problem: str, line: int | None = None) -> None:
        where = f"line {line} of its shader" if line else "its shader"
        super().__init__(f"node {node!r}: {where}: {problem}")
        self.node = node
        self.line = line
        self.problem = problem


@functools.cache
def glsl(name: str) -> str:
    """The text of one of the renderer's own shaders."""
    return (Path(__file__).parent / "glsl" / f"{name}.glsl").read_text("utf-8")


class Program:
    """A linked program: with no vertex shader, a compute one. The author's lines count from 1."""

    def __init__(
        self,
        device: "GlDevice",
        node: str,
        vertex: str | None,
        prelude: str,
        text: str,
        geometry: str = "",
    ) -> None:
        import moderngl

        self._device = device
        version = f"#version {330 if vertex else 430} core\n"
        # Extensions must precede all code. One may have come out of an `#if`, so none is required.
        wanted = "".join(f"#extension {name} : enable\n" for name in _EXTENSION.findall(text))
        body = f"{wanted}{prelude}\n#line 1\n{_EXTENSION.sub('', text)}"
        try:
            self.gl: Any = (
                device.gl.program(
                    version + vertex, version + body, (version + geometry) if geometry else None
                )
                if vertex
                else device.gl.compute_shader(version + body)
            )
        except moderngl.Error as error:
            if re.search("too many.*sampler", str(error), re.IGNORECASE):
                raise _too_many_samplers(node, device) from None
            is_geometry = "geometry_shader" in str(error)
            raise _explain(node, geometry if is_geometry else text, str(error)) from None
        members: dict[str, Any] = {name: self.gl[name] for name in self.gl}
        self._uniforms: dict[str, Any] = {
            name: each
            for name, each in members.items()
            if each.__class__ is moderngl.Uniform and each.gl_type != _IMAGE_2D
        }
        self._values: dict[str, Any] = {}
        if sum(each.gl_type in _SAMPLERS for each in self._uniforms.values()) > len(device.units):
            self.release()
            raise _too_many_samplers(node, device)
        # Passes share a program, so one that gives no value must undo the value that another gave.
        initialised = _initialised(text + geometry)
        self._defaults: dict[str, bytes] = {
            name: each.read()
            for name, each in self._uniforms.items()
            if re.split(r"\W", name)[0] in initialised
        }

    def use(self, node: str, values: Mapping[str, Any]) -> None:
        """Sets the uniforms that differ. Spare values are no fault, as drivers drop unused ones."""
        self._device.bindings.shader(self)
        for name, uniform in self._uniforms.items():
            if name not in values and name not in self._defaults:
                raise ShaderError(node, f"the pass gives no value for the uniform {name!r}")
            value = values.get(name)
            try:
                if name not in values:
                    data = self._defaults[name]
                elif uniform.gl_type in _SAMPLERS:
                    data = self._unit_of(node, name, value, uniform.gl_type)
                else:
                    data = _plain(value, uniform)
                if data != self._values.get(name):
                    if isinstance(data, bytes):
                        uniform.write(data)
                    else:
                        uniform.value = data
                    self._values[name] = data
            except WireworkError:
                raise
            except Exception:  # noqa: BLE001 (struct, numpy and moderngl each have their own)
                kind = type(value).__name__
                raise ShaderError(node, f"the uniform {name!r} can't take a {kind}") from None

    def release(self) -> None:
        """Frees the program."""
        self.gl.release()

    def _unit_of(self, node: str, name: str, value: Any, sampler: int) -> int:
        device = self._device
        if value is None:  # samplers of two types may not share a unit, even if they aren't read
            return device.bindings.unit_of(device.keep(sampler, lambda: _blank(device, sampler)))
        if isinstance(value, Target) and not isinstance(value, ShadowMap):
            raise NotAnImageError(
                f"node {node!r}: the uniform {name!r} can't take a Target. It needs a Texture, "
                "such as `frame.color(target)`, from this pass or the one wired to it"
            )
        image = value._image
        colors, depth = device.bindings.attachments or ((), None)
        if image is depth or image in colors:
            raise ShaderError(node, f"{name!r} is the image that it draws on. Read a copy")
        if (image.form.format == "shadow") != (sampler == _SAMPLER_SHADOW):
            raise TypeError
        return device.bindings.unit_of(image.gl)


def _initialised(text: str) -> set[str]:
    """The uniforms that are declared with a value. OpenGL doesn't tell them from the others."""
    declarations = _DECLARATION.findall(_COMMENT.sub(" ", text))
    return {name for each in declarations for name in _INITIALISED.findall(each)}


def _too_many_samplers(node: str, device: "GlDevice") -> ShaderError:
    most = len(device.units)
    return ShaderError(node, f"it has too many samplers: this device allows {most} in one shader")


def _blank(device: "GlDevice", sampler: int) -> Any:
    """What an unwired sampler reads: transparent black, or no shadow."""
    is_shadow = sampler == _SAMPLER_SHADOW
    texture = device.make_image(Form((1, 1), "shadow" if is_shadow else "color8"))
    texture.write(np.float32(is_shadow).tobytes())
    return texture


def _plain(value: Any, uniform: Any) -> Any:
    """A value in a form that can be compared with the last one. A short array ends in zeros."""
    if isinstance(value, _MATRICES):
        return value.to_bytes()
    if uniform.array_length > 1 or isinstance(value, list):
        rows = [each.to_list() if hasattr(each, "to_list") else each for each in value]
        given = np.array(rows, uniform.fmt[-1]).tobytes()
        size = uniform.array_length * uniform.element_size
        return given[:size].ljust(size, b"\0")
    return tuple(value) if uniform.dimension > 1 else value


def _explain(node: str, text: str, log: str) -> ShaderError:
    found = _ERROR.search(log)
    if not found:
        return ShaderError(node, " ".join(log.replace("=", "").split()))
    line, lines = int(found[1]), text.rpartition("#line 1\n")[2].split("\n")
    quoted = f"\n    {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""
    return ShaderError(node, found[2].removeprefix("error: ") + quoted, line)
