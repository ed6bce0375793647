"""Compiles GLSL, reports its errors by line, and gives programs their uniforms."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyglm import glm

from ..errors import WireworkError
from .device import LINGER, Device

# How Mesa, NVIDIA, and Apple, AMD and Intel begin an error: `0:3(9): `, `0(3) : `, `ERROR: 0:3: `.
_ERROR = re.compile(r"^(?:ERROR: )?\d+[:(](\d+)(?:\(\d+\)|\))? ?: ?(?!warning)(.*)", re.MULTILINE)


class ShaderError(WireworkError):
    """A pass's GLSL doesn't compile, or its uniforms don't fit."""

    def __init__(self, node: str, problem: str, line: int | None = None) -> None:
        where = f"line {line} of its shader" if line else "its shader"
        super().__init__(f"node {node!r}: {where}: {problem}")
        self.node = node
        self.line = line


@functools.cache
def glsl(name: str) -> str:
    """The text of one of the renderer's own shaders."""
    return (Path(__file__).parent / "glsl" / f"{name}.glsl").read_text("utf-8")


class Program:
    """A linked program. The author's text comes last, and its lines count from 1."""

    def __init__(self, device: Device, node: str, vertex: str, prelude: str, text: str) -> None:
        import moderngl

        version = "#version 330 core\n"
        try:
            self.gl = device.gl.program(version + vertex, f"{version}{prelude}\n#line 1\n{text}")
        except moderngl.Error as error:
            raise _explain(node, text, str(error)) from None
        members = {name: self.gl[name] for name in self.gl}
        self._uniforms: dict[str, Any] = {
            name: each for name, each in members.items() if isinstance(each, moderngl.Uniform)
        }
        self._samplers = [name for name, each in self._uniforms.items() if _is_sampler(each)]

    def set(self, node: str, values: Mapping[str, Any]) -> None:
        """Sets every uniform. Spare values are no fault, as drivers drop unused uniforms."""
        for name, uniform in self._uniforms.items():
            if name not in values:
                raise ShaderError(node, f"the pass gives no value for the uniform {name!r}")
            value = values[name]
            try:
                if name in self._samplers:
                    uniform.value = unit = self._samplers.index(name)
                    if value is not None:
                        value._image.use(unit)
                elif isinstance(value, glm.mat3x3 | glm.mat4x4):
                    uniform.write(value.to_bytes())
                else:
                    uniform.value = tuple(value) if uniform.dimension > 1 else value
            except Exception:  # noqa: BLE001 (struct and moderngl each have their own)
                kind = type(value).__name__
                raise ShaderError(node, f"the uniform {name!r} can't take a {kind}") from None

    def release(self) -> None:
        """Frees the program."""
        self.gl.release()


def program_of(device: Device, node: str, vertex: str, prelude: str, text: str) -> Program:
    """The program for some source, which is compiled once however many passes use it."""
    make = functools.partial(Program, device, node, vertex, prelude, text)
    return device.keep((vertex, prelude, text), make, LINGER)


def fill(device: Device, node: str, shader: str, uniforms: Mapping[str, Any]) -> None:
    """Runs a fragment shader over the whole of the framebuffer in use."""
    program = program_of(device, node, glsl("fullscreen"), "in vec2 uv;\nout vec4 pixel;", shader)
    program.set(node, uniforms)
    device.gl.enable_only(0)
    device.keep(program, lambda: device.gl.vertex_array(program.gl, [])).render(vertices=3)


def _is_sampler(uniform: Any) -> bool:
    return uniform.gl_type in (0x8B5E, 0x8B62, 0x9108)  # 2D, 2D shadow, 2D multisample


def _explain(node: str, text: str, log: str) -> ShaderError:
    found = _ERROR.search(log)
    if not found:
        return ShaderError(node, " ".join(log.replace("=", "").split()))
    line, lines = int(found[1]), text.split("\n")
    quoted = f"\n    {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""
    return ShaderError(node, found[2].removeprefix("error: ") + quoted, line)
