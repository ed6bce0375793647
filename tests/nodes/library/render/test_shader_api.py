"""The names that users' shaders are given, which must never change or grow."""

import re
import runpy
from pathlib import Path

import pytest

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import HERE, facing_view, pose
from wirework.nodes import lighting as api
from wirework.nodes.library.render.authored import STAGE_NAMES
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.library.render.shader_text import blanked
from wirework.nodes.library.render.shadows import shadow_map
from wirework.runtime.render import ShaderError
from wirework.runtime.render.shaders import glsl
from wirework.runtime.world import Light

DOCS = Path(__file__).parents[4] / "docs"
PUBLIC = {*STAGE_NAMES, "uv", "pixel", "surface", "result", "lit", "screen_at", "plain_surface"}
PUBLIC |= {"is_lightmapped"}
PUBLIC |= {"previous_position"}
KEYWORDS = {"main", "layout", "in", "vec2", "vec4", "gl_Position"}
TOKEN = re.compile(r"#define +\w+|#.*|uniform +\w+ *\{|\w+(?= *[;,=\[({])|[(){}]")


def global_names(source):
    """The variables, functions, types and macros that some GLSL declares for all to use."""
    names, scopes = set(), []
    for token in TOKEN.findall(blanked(source)):
        if token in "({" or token.endswith("{"):
            scopes.append(token in "({")  # the members of a uniform block are global
        elif token in ")}":
            scopes.pop()
        elif not any(scopes):
            names.add(token.split()[-1] if token.startswith("#define") else token)
    return names


def lighting_text():
    texts = []

    def make(frame):
        texts.append(api.lighting(frame, "")[0])
        return frame.blank()

    drawn(make)
    return texts[0]


def test_all_that_comes_before_a_shader_has_a_documented_name_or_a_reserved_one():
    preludes = map(glsl, ["stage", "surface", "mesh", "fullscreen", "compute"])
    text = "".join([*preludes, lighting_text()])
    macros = re.findall(r"(?:#ifdef |defined\()(\w+)", text)
    names = set(filter(str.isidentifier, [*global_names(text), *macros])) - KEYWORDS
    assert {name for name in names if not name.startswith(("ww_", "WW_"))} == PUBLIC
    manual = (DOCS / "rendering.md").read_text("utf-8")
    assert [name for name in PUBLIC if not re.search(rf"`{name}[`(]", manual)] == []


def test_no_derivative_is_taken_after_a_discard():
    before, after = blanked(glsl("surface") + lighting_text()).split("discard")
    derivative = re.compile(r"\b(dFd[xy]|fwidth|texture)\(")
    assert "dFdx" in before and not derivative.search(after)


def test_the_manuals_lit_pass_is_the_built_in_one_where_it_changes_nothing(tmp_path, write):
    manual = (DOCS / "lighting.md").read_text("utf-8")
    example = runpy.run_path(write("wet.py", re.findall(r"(?s)```python\n(.*?)```", manual)[0]))
    caster = pose((2.3, 0.4, 2), scale=(0.2, 0.2, 1))
    square = Gltf(color=(0.5, 0.2, 0.1, 1)).save(tmp_path / "square.gltf")
    view = facing_view({square: [HERE, caster]}, [(Light("sun"), pose(yaw=45))])

    def picture(function, **ports):
        def make(frame):
            sun = depth(frame, shadow_map(frame, 256))
            return frame.color(function(frame, clear(frame), shadow=sun, **ports))

        return drawn(make, (32, 32), view)

    plain = picture(draw)
    assert picture(example["wet"], wetness=0.0) == pytest.approx(plain, abs=1e-3)
    assert plain[..., 0].min() == 0 < picture(example["wet"])[0, 0, 0] < 0.8 * plain[0, 0, 0]


def test_an_error_in_a_lit_shader_is_on_its_own_line():
    def make(frame):
        return frame.fullscreen(*api.lighting(frame, "void main() {\n    pixel = oops;\n}"))

    with pytest.raises(ShaderError, match="line 2 of"):
        drawn(make)
