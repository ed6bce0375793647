"""A formula for heights is an expression, compiled as any other."""

import numpy as np
import pytest

from support.graphs import faults, ruff, toml, wire
from wirework.compiler import load
from wirework.runtime import WireworkError
from wirework.runtime.terrain import Grid

GRID = Grid.fitting(64, 64, 257)  # which takes several bands


def graph(write, formula, **ports):
    nodes = {
        "ramp": {"type": "heights.formula", "formula": "x / 2"},
        "shape": {"type": "heights.formula", "formula": formula, **ports},
    }
    return write("land.graph.toml", toml("function", nodes=nodes, outputs={"land": wire("shape")}))


def heights(write, formula, **ports):
    return load(graph(write, formula, **ports))()().land.on(GRID)


def test_it_is_worked_out_at_each_place(write):
    text = "max(a, k) * 2 ** 2 + lerp(0, 8, 0.25) if -4 < z <= 4 and not x == 3 else -floor(k)"
    x, z = GRID.x, GRID.z
    wanted = np.where((z > -4) & (z <= 4) & (x != 3), np.maximum(x / 2, 1) * 4 + 2, -1)
    assert (heights(write, text, a=wire("ramp"), k=1) == wanted).all()


def test_it_has_vectors_and_a_port_hides_no_function(write):
    text = "length(vec2(x, z) - vec2(3, 4)) * length + sin(np)  # a cone\n + pi"
    wanted = np.hypot(GRID.x - 3, GRID.z - 4) * 2 + np.pi
    assert heights(write, text, length=2, np=0) == pytest.approx(wanted, abs=1e-4)


def test_a_long_one_passes_ruff(write, cli, tmp_path):
    text = "x * smoothstep(8, 45, sqrt(x * x + 9)) + z * smoothstep(70, 160, sqrt(x * x + z * z))"
    assert cli("compile", graph(write, text), "-o", tmp_path / "out").code == 0
    assert ruff("check", tmp_path / "out") + ruff("format", "--diff", tmp_path / "out") == ""
    assert "from .land import shape_formula" in (tmp_path / "out/_land_crowd.py").read_text("utf-8")


def test_only_an_edit_of_the_formula_has_it_worked_out_again(write):
    text = "distance(vec2(x, z), vec2(3, 4))"
    first = heights(write, text)
    assert heights(write, text, doc="A cone.") is first
    assert (heights(write, text.replace("4", "5")) != first).any()


def test_a_condition_is_a_mask_and_a_hole_is_named(write):
    assert (heights(write, "x > 0") == (GRID.x > 0)).all()
    with pytest.raises(WireworkError, match="'shape' gives no number at x = -32, z = -32"):
        heights(write, "sqrt(x)")


@pytest.mark.parametrize(
    ("formula", "ports", "fault"),
    [
        ("open('f')", {}, "no function `open`"),
        ("mix(x, z, 0.5)", {}, "Write `lerp(a, b, t)`"),
        ("1 +", {}, "not an expression"),
        ("vec2(x, z)", {}, "one number"),
        ("[1, 2][int(x)]", {}, "can't have lists"),
        ("x + a", {"a": "high"}, "port 'a': it takes heights or a number"),
        ("x + a", {}, "port 'a' has no value"),
    ],
)
def test_a_fault_is_found_as_it_compiles(write, formula, ports, fault):
    assert fault in str(faults(graph(write, formula, **ports)))
