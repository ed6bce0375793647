"""The way for one pass's result to change how other passes light surfaces."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ....runtime.errors import WireworkError
from ....runtime.render import Frame

# Where a hook can step in: the type that it changes, and what it is told beside that.
POINTS = {
    "surface": ("Surface", ()),
    "mirrored": ("vec3", ("Surface s", "vec3 direction")),
    "scattered": ("vec3", ("Surface s",)),
    "ambient": ("vec3", ("Surface s",)),
    "direct": ("vec3", ("Surface s", "int index")),
    "result": ("vec3", ("Surface s",)),
}


class LightingHook:
    """GLSL that `lighting` calls as it lights a surface. One with none costs nothing.

    Attributes:
        glsl: Defines any of `$surface`, `$mirrored`, `$scattered`, `$ambient`, `$direct` and
            `$result`. Each `$` becomes a prefix of its own, so start all global names with one.
        uniforms: Their values, by their names without the `$`.
    """

    def __init__(self, glsl: str = "", uniforms: Mapping[str, Any] | None = None) -> None:
        self.glsl, self.uniforms = glsl, uniforms or {}
        if glsl and not any(_defines(glsl, point) for point in POINTS):
            names = ", ".join(f"${point}" for point in POINTS)
            raise WireworkError(f"a LightingHook's GLSL must define at least one of {names}")


def hook_all(frame: Frame, hook: LightingHook) -> None:
    """Has all lighting later in this picture call a hook, with no wire. A node has one such."""
    frame.notes.setdefault(LightingHook, {})[frame.name] = hook


def unwired_hooks(frame: Frame) -> list[LightingHook]:
    """Those that `hook_all` has been given so far."""
    return list(frame.notes.get(LightingHook, {}).values())


def hooked_glsl(texts: Sequence[str]) -> str:
    """Some hooks' GLSL, then `ww_hooked_POINT` for each point, which calls them in their order."""
    parts = [text.replace("$", _prefix(number)) for number, text in enumerate(texts)]
    for point, (changed, told) in POINTS.items():
        arguments = ", ".join([*(each.split()[1] for each in told), "value"])
        calls = "".join(
            f"    value = {_prefix(number)}{point}({arguments});\n"
            for number, text in enumerate(texts)
            if _defines(text, point)
        )
        parameters = ", ".join([*told, f"{changed} value"])
        parts.append(f"{changed} ww_hooked_{point}({parameters}) {{\n{calls}    return value;\n}}")
    return "\n".join([*parts, ""])


def hooked_uniforms(hooks: Sequence[LightingHook]) -> dict[str, Any]:
    """Their uniforms, by the names that `hooked_glsl` gives them."""
    return {
        _prefix(number) + name: value
        for number, hook in enumerate(hooks)
        for name, value in hook.uniforms.items()
    }


def _prefix(number: int) -> str:
    return f"ww_hook{number}_"


def _defines(text: str, point: str) -> bool:
    return f"${point}" in text and bool(re.search(rf"\${point}\s*\(", text))
