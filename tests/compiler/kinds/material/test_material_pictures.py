"""A driver takes the GLSL, whatever its author wrote round it."""

import re
from pathlib import Path

import pytest

from support.graphs import toml, wire
from support.passes import drawn
from wirework.compiler import load
from wirework.runtime.materials.ball import ball_view
from wirework.runtime.node_faults import node_fault
from wirework.runtime.render import ShaderError

PAGE = (Path(__file__).parents[4] / "docs/materials.md").read_text("utf-8")
AWKWARD = ["s", "float", "mix", "gl_Position", "ww_time", "a__b", "敌人", "враг", "2nd", "eye", "é"]
DOC = '*/ ends in a backslash \\\n#error\u2028\x00 ww_scene_color(""" ??/'
OWN_NODES = """
from dataclasses import dataclass
from wirework.nodes import glsl_node, node

@dataclass
class Pair:
    low: float
    high: float = 0.75

@node("game.middle", inline=True)
def middle(pair: Pair) -> float:
    gap = pair.high - pair.low
    return pair.low + gap / 2

@glsl_node("game.same", "return distance(distance, 0.0) + 高さ - 幅;")
def same(distance: float, 高さ: float = 1.0, 幅: float = 1.0) -> float: ...
"""
CODE = """
#define HALF 0.5
const float ONE = 1.0, TWO = 2.0;  // ещё
float scale(float x) { return x * {}; }
float f(float x, out vec2 both) { both = vec2(ONE, TWO); return scale(x); }
"""


def centre(path):
    def make(frame):
        target = frame.target()
        frame.draw_models(target, "void main() { pixel = vec4(surface().color, 1.0); }")
        return frame.color(target)

    return drawn(make, (5, 5), ball_view(load(path)))[2, 2, :3]


def test_awkward_names_and_users_own_nodes_give_the_right_colour(write):
    write("wirework.toml", 'name = "awkward"')
    write("nodes/own.py", OWN_NODES)
    write("nodes/snow.py", re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    nodes, last = {}, "inputs.in"
    for name in AWKWARD:
        nodes[name], last = {"type": "math.add", "a": wire(last), "b": 1 / 64, "doc": DOC}, name
    nodes |= {
        "same": {"type": "game.same", "distance": wire(last)},
        "pair": {"type": "Pair.make", "low": wire("same")},
        "middle": {"type": "game.middle", "pair": wire("pair")},
        "snow": {"type": "game.snow", "normal": [0, 0.65, 0]},
        "one": {"type": "material.glsl", "code": CODE.replace("{}", "HALF"), "x": 0.25},
        "two": {"type": "material.glsl", "code": CODE.replace("{}", "TWO"), "x": wire("one.value")},
        "all": {
            "type": "vector.make",
            "x": wire("middle"),
            "y": wire("snow"),
            "z": wire("two.value"),
        },
    }
    inputs = {"in": {"default": 0.125, "doc": DOC}, "速度": {"default": True}}
    graph = toml("material", inputs=inputs, nodes=nodes, outputs={"color": wire("all")})
    middle = (0.125 + len(AWKWARD) / 64 + 0.75) / 2
    assert centre(write("m.graph.toml", graph)) == pytest.approx([middle, 0.5, 0.25], abs=2e-3)


def test_a_drivers_error_names_the_file_and_the_node(write):
    nodes = {
        "fine": {"type": "material.glsl"},
        "slip": {"type": "material.glsl", "code": "float f(float x) {\n return y;\n}"},
    }
    nodes["slip"]["x"] = wire("fine")
    path = write("bad.graph.toml", toml("material", nodes=nodes, outputs={"color": wire("slip")}))
    with pytest.raises(ShaderError, match=r"(?s)bad\.graph\.toml: node 'slip'.*return y;") as error:
        centre(path)
    assert node_fault(error.value)[0] == ("bad.graph.toml", "slip"), "and not the pass that drew it"
