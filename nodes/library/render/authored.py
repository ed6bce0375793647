"""Passes whose shader is typed on the node. Each of its uniforms is a port."""

import functools
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from ....runtime.render import (
    EVERYTHING,
    Blend,
    Cull,
    Depth,
    DepthUse,
    Frame,
    Objects,
    ShaderError,
    State,
    Target,
    Texture,
)
from ... import Glsl, InPlace, Ports, Range, Setting, node
from ...ports import REQUIRED
from .shader_text import blanked, hidden_pixel, runnable, tidy
from .uniforms import Uniform, fault, uniforms_in

Scale = Annotated[float, Range(0.01, 4), "A share of its largest input, or else of the picture."]

MAX_LENGTH = 100_000
_SUPPLIED = re.compile(r"(?:i|u_?)?(time|resolution)", re.IGNORECASE)
_SUPPLIED_TYPES = {"time": ("float",), "resolution": ("vec2", "vec3")}
_UNDECLARED = {"iTime": "float", "iResolution": "vec3"}  # as Shadertoy's shaders leave them
_KEYS = ("type", "version", "doc", "children", "bypass", "frame", "shader")
_IMAGE_KEYS = (*_KEYS, "scale")
_SHADE_KEYS = (*_KEYS, "target", "objects", "parts", "blend", "depth_use", "cull", "layer")

# The public names of the renderer's GLSL. Every other name that it declares starts with `ww_`.
STAGE_NAMES = (
    *("eye", "direction_to_eye", "world_at", "metres_at", "ambient_sky", "ambient_ground"),
    *("lights", "light_count", "Light", "SUN", "POINT", "SPOT", "Surface"),
)

PASS_THROUGH = """\
uniform sampler2D color;

void main() {
    pixel = texture(color, uv);
}
"""

TINT = """\
uniform vec4 tint = vec4(1.0, 0.4, 0.1, 1.0);

void main() {
    // On objects, surface() gives the position, the normal and the material.
    pixel = vec4(tint.rgb * tint.a, tint.a);
}
"""

COPY = """\
uniform sampler2D color;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(at) + 0.5) / vec2(imageSize(result));
    imageStore(result, at, texture(color, uv));
}
"""


def _ports(shader: str, keys: tuple[str, ...], *declared: str) -> Ports:
    if len(shader) > MAX_LENGTH:
        raise ValueError(f"its shader has more than {MAX_LENGTH:,} characters. Shorten it.")
    ports = []
    for uniform in _read(shader)[1]:
        name, line = uniform.name, uniform.line
        if name in keys:
            raise fault(line, f"the node has its own {name!r}. Give the uniform another name.")
        if name.startswith(("ww_", "WW_")):
            raise fault(line, f"names such as {name!r} are the renderer's. Leave out {name[:3]!r}.")
        if name in declared or name in STAGE_NAMES:
            raise fault(line, f"the renderer declares {name!r}. Use that, or choose another name.")
        if not (supplied := _supplied(uniform)):
            ports.append(uniform)
        elif uniform.type not in (types := _SUPPLIED_TYPES[supplied]):
            raise fault(line, f"{name!r} is given the {supplied}, so make it a {types[0]}.")
    ports.sort(key=lambda each: each.name != "color")  # a bypassed node passes on the first
    defaults = {each.name: each.default for each in ports if each.default is not REQUIRED}
    return Ports({each.name: each.annotation for each in ports}, defaults=defaults)


@node("render.glsl", ports=lambda shader: _ports(shader, _IMAGE_KEYS, "uv", "pixel"))
def glsl(
    frame: Frame,
    shader: Annotated[
        str, Glsl, "A fragment shader: it reads `uv` and sets `pixel`."
    ] = PASS_THROUGH,
    scale: Scale = 1.0,
    **inputs: Any,
) -> Texture:
    """Runs your own shader over a new image. Each uniform is a port."""
    size = _size(frame, scale, inputs)
    return frame.fullscreen(
        _source(frame, shader, "uv"), _values(frame, shader, size, inputs), size=size
    )


@node("render.compute", ports=lambda shader: _ports(shader, _IMAGE_KEYS, "result"))
def compute(
    frame: Frame,
    shader: Annotated[str, Glsl, "It runs once a pixel, and stores into `result`."] = COPY,
    scale: Scale = 1.0,
    **inputs: Any,
) -> Texture:
    """Runs your own compute shader, on a device that has them. Each uniform is a port."""
    size = _size(frame, scale, inputs)
    return frame.compute(
        _source(frame, shader, ""), _values(frame, shader, size, inputs), size=size
    )


def _shade_ports(shader: str, parts: str) -> Ports:
    return _ports(shader, _SHADE_KEYS, "pixel", "uv" if parts == "screen" else "surface")


@node("render.shade", ports=_shade_ports)
def shade(
    frame: Frame,
    target: Annotated[Target, InPlace("effect")],
    objects: Annotated[
        Objects, "With `screen`, a query that selects no object turns the pass off."
    ] = EVERYTHING,
    shader: Annotated[str, Glsl, "A fragment shader, which sets `pixel`."] = TINT,
    parts: Annotated[
        Literal["opaque", "blended", "all", "screen"],
        Setting,
        "Which parts of the objects. `screen` fills the target instead.",
    ] = "all",
    blend: Annotated[Blend, Setting, "`alpha` takes colour multiplied by its alpha."] = "alpha",
    depth_use: Annotated[
        Literal["auto", DepthUse],
        Setting,
        "`test` hides what is behind, and `write` also records depth. "
        "`auto` is `test` on objects, and `off` on the screen.",
    ] = "auto",
    cull: Annotated[Cull, Setting, "Which faces are left out."] = "material",
    **inputs: Any,
) -> Target:
    """Draws objects on a target with your own shader and state. Each uniform is a port."""
    source = _source(frame, shader, "uv" if parts == "screen" else "surface().uv")
    values = _values(frame, shader, target.size, inputs)
    if depth_use == "auto":
        depth_use = "off" if parts == "screen" else "test"
    state = State(blend, depth_use, cull)
    if parts != "screen":
        frame.draw_models(target, source, values, parts=parts, objects=objects, state=state)
    elif objects == EVERYTHING or frame.stage.count(objects):
        frame.fill(target, source, values, state=state)
    return target


@node("render.time")
def time(frame: Frame) -> float:
    """The game's time in seconds, to animate a pass with."""
    return frame.time


def _source(frame: Frame, shader: str, uv: str) -> str:
    source, line = _fitted(shader, uv)
    if line:
        problem = "this declares a new `pixel`, so the real one is never set. Leave out the type"
        raise ShaderError(frame.name, problem, line)
    return source


@functools.lru_cache(maxsize=256)
def _fitted(shader: str, uv: str) -> tuple[str, int | None]:
    """What the driver is given, and the line on which it hides `pixel`."""
    return _read(shader)[0] + runnable(shader, uv), hidden_pixel(shader) if uv else None


@functools.lru_cache(maxsize=256)
def _read(shader: str) -> tuple[str, list[Uniform]]:
    """The declarations that it leaves out, and all its uniforms."""
    lacking, uniforms = "", uniforms_in(shader)
    for name, kind in _UNDECLARED.items() if "mainImage" in blanked(tidy(shader)) else ():
        if all(name != each.name for each in uniforms):
            lacking += f"uniform {kind} {name};\n"
            uniforms.append(Uniform(name, kind, 1, None, REQUIRED))
    return lacking, uniforms


def _supplied(uniform: Uniform) -> str:
    found = _SUPPLIED.fullmatch(uniform.name)
    return found[1].lower() if found else ""


def _size(frame: Frame, scale: float, inputs: Mapping[str, Any]) -> tuple[int, int]:
    sizes = [each.size for each in inputs.values() if isinstance(each, Texture | Depth)]
    return frame.scaled(scale, max(sizes, key=lambda size: (size[0] * size[1], size), default=None))


def _values(
    frame: Frame, shader: str, size: tuple[int, int], inputs: Mapping[str, Any]
) -> dict[str, Any]:
    def supplied(kind: str) -> Any:  # the time is read only if it is needed
        return frame.time if kind == "float" else size if kind == "vec2" else (*size, 1)

    values = {
        each.name: supplied(each.type) if _supplied(each) else each.default
        for each in _read(shader)[1]
        if _supplied(each) or each.default is not REQUIRED
    }
    return {**values, **inputs}
