import ast
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import code_of, in_new_process, ruff, toml, wire
from wirework.compiler import load

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("example", ["outpost", "starter", "swarm"])
def test_the_examples_modules_pass_ruffs_linter_and_formatter(cli, tmp_path, example):
    assert cli("compile", EXAMPLES / example, "-o", tmp_path).code == 0
    assert ruff("check", tmp_path) == ""
    assert ruff("format", "--diff", tmp_path, "--exclude", "_carried") == ""  # the project's own


def test_awkward_names_and_long_lines_pass_ruff_too(write, tmp_path):
    long = "a_rather_long_name_for_an_input"
    nodes = {
        "perlin": {"type": "noise.perlin", "doc": "Named as its function. " * 9},
        "l": {"type": "math.sin", "angle": wire("inputs.math")},
        "min": {
            "type": "math.expression",
            "expression": f"min({long}, 2) * {long} + {long} / {long}",
        },
        "a-b": {"type": "list.total", "items": [wire(f"inputs.{long}")] * 4},
        "Graph": {"type": "time.previous", "value": wire("min")},
        "class": {"type": "text.format", "template": "{class}", "class": wire("l")},
    }
    inputs = {"math": 1.0, long: 1.0, "error": {"default": [1, 2, 3], "doc": "A vector."}}
    outputs = {name: wire(name) for name in nodes}
    load(write("odd.graph.toml", toml(inputs=inputs, nodes=nodes, outputs=outputs)))()()
    assert ruff("check", tmp_path / "build/odd.py") == ""
    assert ruff("format", "--diff", tmp_path / "build/odd.py") == ""


def test_the_same_graph_gives_the_same_bytes_under_any_hash_seed():
    program = """
import sys
from pathlib import Path
from wirework.compiler.building import compile_path
print([unit.code for unit in compile_path(Path(sys.argv[1])).units])
"""
    seeds = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (in_new_process(program, EXAMPLES / "outpost", env=each) for each in seeds)
    assert "class Guard" in first and first == second


pieces = [
    '"""',
    "'''",
    '"',
    "\\",
    "\n",
    "\r",
    "\x00",
    "\u2028",
    "\u202e",
    "#",
    "{",
    ")",
    "raise",
    " ",
    "é",
]
hostile = st.lists(st.sampled_from([*pieces, "x" * 90]), min_size=1, max_size=6).map("".join)


@settings(max_examples=120)
@given(hostile, hostile.filter(str.strip))
def test_users_text_stays_text(write, text, name):
    def graph(text, name):
        nodes = {
            name: {"type": "text.concatenate", "doc": text, "a": wire("inputs.s"), "b": text},
        }
        inputs = {"s": {"default": text, "doc": text}}
        outputs = {"y": wire(name) | {"doc": text}}
        return write("a.graph.toml", toml(doc=text, inputs=inputs, nodes=nodes, outputs=outputs))

    def statements(path):
        tree = ast.parse(code_of(path, debug=True))
        return [type(each) for each in ast.walk(tree) if isinstance(each, ast.stmt)]

    is_passage = "\n" in text.strip() and len(text) > 43  # which becomes a constant
    plain = statements(graph("plain\n" * 10 if is_passage else "plain", "plain"))
    assert statements(graph(text, name)) == plain
    assert load(graph(text, name))()().y == text + text


def test_wide_letters_and_closing_quotes_are_laid_out_as_a_formatter_would(write):
    name = "敌人" * 7
    state = {
        "type": "chart.state",
        "doc": 'say """',
        "transitions": [{"on": [name, "x"], "to": name}],
    }
    code = code_of(write("a.graph.toml", toml("statechart", nodes={name: state})))
    assert ruff("format", "--diff", write("a.py", code)) == ""
