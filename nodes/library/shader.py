"""A material node whose GLSL is typed in the graph. Its function's parameters are its ports."""

import functools
import re
from dataclasses import dataclass
from typing import Annotated, Any

from .. import Color, Glsl, Ports, Sampler, Unwired, Vec2, Vec3, glsl_node
from ..node_types import RESULT
from ..ports import GlslError
from ..shaders import TextureFile
from .render.shader_text import blanked, tidy

MAX_LENGTH = 100_000
STRIPES = """\
float stripes(vec2 uv, float shift) {
    return step(0.5, fract(uv.x * 6.0 + shift));
}
"""

_TYPES: dict[str, Any] = {
    "float": float,
    "int": int,
    "bool": bool,
    "vec2": Vec2,
    "vec3": Vec3,
    "vec4": Color,
    "sampler2D": Sampler,
}
_UNWIRED = {
    ("vec2", "uv"): "ww_uv0",
    ("vec3", "position"): "ww_position",
    ("vec3", "normal"): "ww_normal",
    ("float", "time"): "ww_time",
}
_REFUSED = {
    r"\b(uniform|varying|attribute)\b": "a node has no `{}`. Make it a parameter of the function.",
    r"\b(discard)\b": "a node can't `{}`. Wire the material's alpha, and set `blend = \"mask\"`.",
    r"\b(main|mainImage)\s*\(": "a node has no `{}`. Write a function that returns a value.",
    r"#[ \t]*(version|line|extension|include|pragma)\b": "a node has no `#{}`. Remove the line.",
    r"(/\*)": "this `{}` is never closed.",
    r"([^\n -~]|[\\\"'$@`])": "GLSL has no {!r} outside comments.",
}
_DIRECTIVE = re.compile(r"^ *#.*", re.MULTILINE)
_FUNCTION = re.compile(r"\b(\w+)\s+(\w+)\s*\(([^()]*)\)\s*\{")
_GLOBAL = re.compile(r"\b\w+\s+(\w+)\s*(?=[(=;,\[{])|,\s*(\w+)\s*(?=[=;,])")
_PARAMETER = re.compile(r"(?:(?:const|in|(out)|lowp|mediump|highp)\s+)*(\w+)\s+(\w+)")


@dataclass(frozen=True)
class Function:
    """The last function of some GLSL."""

    code: str
    name: str
    ports: Ports
    order: tuple[str, ...]  # of its parameters
    filled: tuple[str, ...]  # those that are `out`
    returned: str  # the output that it returns, if any
    globals: frozenset[str]

    def renamed(self, prefix: str) -> str:
        """The code, with names that can clash with no other node's."""
        code = re.sub(
            r"//[^\n]*|/\*.*?\*/|(?<![\w.])\w+",
            lambda word: prefixed(prefix, word[0]) if word[0] in self.globals else word[0],
            self.code,
            flags=re.DOTALL,
        )
        macros = re.findall(r"# *define +(\w+)", blanked(code))
        return "\n".join([code.rstrip(), *(f"#undef {name}" for name in macros)])


def prefixed(prefix: str, name: str) -> str:
    """What a global of some typed code is called in the shader."""
    return f"{prefix}_{name}" if name[0] != "_" else f"{prefix}_0{name}"


@functools.lru_cache(maxsize=256)
def read(code: str) -> Function:
    """Raises `GlslError`, or `ValueError`."""
    if len(code) > MAX_LENGTH:
        raise ValueError(f"its code has more than {MAX_LENGTH:,} characters. Shorten it.")
    code = tidy(code)
    bare = blanked(code)
    for pattern, message in _REFUSED.items():
        if found := re.search(pattern, bare):
            raise _fault(bare, found.start(), message.format(found[1]))
    bare = _DIRECTIVE.sub(lambda found: " " * len(found[0]), bare)
    outer = _outside(bare, "{", "}")
    if not (functions := list(_FUNCTION.finditer(outer))):
        raise GlslError(1, "write a function, such as `float f(vec2 uv) { return uv.x; }`.")
    last = functions[-1]
    inputs, outputs, defaults, order = {}, {}, {}, []
    if last[1] != "void":
        outputs[RESULT] = _annotation(last[1], bare, last.start(), is_output=True)
    for written in last[3].split(",") if last[3].strip() not in ("", "void") else ():
        if not (parameter := _PARAMETER.fullmatch(written.strip())):
            problem = (
                f"`{written.strip()[:40]}` can't be a port. Write `TYPE name` or `out TYPE name`."
            )
            raise _fault(bare, last.start(), problem)
        is_output, kind, name = parameter.groups()
        if name in order or (is_output and name in outputs):
            raise _fault(bare, last.start(), f"{name!r} is taken. Choose another name.")
        annotation = _annotation(kind, bare, last.start(), bool(is_output))
        order.append(name)
        if is_output:
            outputs[name] = annotation
        elif (kind, name) in _UNWIRED:
            inputs[name] = Annotated[annotation, Unwired(_UNWIRED[kind, name])]
        else:
            inputs[name] = annotation
            defaults[name] = TextureFile() if annotation is Sampler else annotation()
    if not outputs:
        raise _fault(bare, last.start(), "it gives nothing. Return a value, or add an `out`.")
    names = frozenset(a or b for a, b in _GLOBAL.findall(_outside(outer, "(", ")")))
    filled = tuple(name for name in order if name not in inputs)
    ports, returned = Ports(inputs, outputs, defaults=defaults), RESULT * (last[1] != "void")
    return Function(code, last[2], ports, tuple(order), filled, returned, names)


def _annotation(kind: str, code: str, place: int, is_output: bool) -> Any:
    usable = [each for each in _TYPES if not (is_output and each == "sampler2D")]
    if kind not in usable:
        raise _fault(code, place, f"a port can't be a {kind}. Use {', '.join(usable)}.")
    return _TYPES[kind]


def _outside(code: str, opening: str, closing: str) -> str:
    """The code with spaces for all that is inside brackets."""
    kept, opened = [], list[int]()
    for place, each in enumerate(code):
        if each == closing:
            if not opened:
                raise _fault(code, place, f"this `{closing}` closes nothing.")
            opened.pop()
        kept.append(" " if opened and each != "\n" else each)
        if each == opening:
            opened.append(place)
    if opened:
        raise _fault(code, opened[-1], f"this `{opening}` is never closed.")
    return "".join(kept)


def _fault(code: str, place: int, problem: str) -> GlslError:
    return GlslError(code.count("\n", 0, place) + 1, problem)


@glsl_node("material.glsl", lambda code: code, ports=lambda code: read(code).ports)
def glsl(
    code: Annotated[str, Glsl, "Functions. The last one is the node."] = STRIPES, **inputs: Any
) -> dict[str, Any]:
    """Runs your own GLSL. Each parameter of its last function is a port."""
    raise NotImplementedError
