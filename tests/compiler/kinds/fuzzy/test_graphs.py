"""What a fuzzy graph's nodes mean."""

import math
import re
from pathlib import Path

import numpy as np
import pytest

from support.fuzzy_graphs import block, defuzzifier, dimmer, rule, shape, triangle, variable
from support.graphs import code_of, faults, in_new_process, ruff, through_json, wire
from support.random_fuzzy import random_system
from support.tracing import without_tracing
from wirework.compiler import load
from wirework.compiler.kinds import fuzzy
from wirework.compiler.kinds.fuzzy import curves
from wirework.compiler.kinds.fuzzy.reading import read_system
from wirework.compiler.kinds.fuzzy.writing import graph_text
from wirework.graphs import GraphFile
from wirework.runtime import trace

MANUAL = (Path(__file__).parents[4] / "docs/fuzzy.md").read_text("utf-8")
TIPPER = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[0]
ONLY_BRIGHT = "if light is bright then power is high"


@pytest.fixture
def run(write):
    """An instance of a dimmer."""
    return lambda *text, **changes: load(write("dimmer.graph.toml", dimmer(*text, **changes)))()


def test_the_manuals_example_runs_and_has_the_code_that_it_shows(write, tmp_path, monkeypatch):
    path = write("tipper.graph.toml", TIPPER)
    monkeypatch.chdir(tmp_path)
    exec(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[0], {})  # noqa: S102
    shown = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)[0]
    assert " ".join(shown.split()) in " ".join(code_of(path).split())
    assert "# if service is fair then tip is usual" in code_of(path)
    assert faults(path) == faults(Path(fuzzy.__file__).with_name("template.graph.toml")) == []


def test_drawn_rules_are_the_same_as_typed_ones(run):
    nodes = {
        "rules": block("", disjunction="bounded_sum"),
        "very_dark": {"type": "fuzzy.hedge", "of": wire("dark"), "hedge": "very"},
        "either": {"type": "fuzzy.or", "of": [wire("very_dark"), wire("bright")]},
        "up": rule("either", "dark", weight=0.5, block=wire("rules")),
        "down": {"type": "fuzzy.rule", "text": "if light is bright then power is low"},
        "less": {"type": "fuzzy.hedge", "of": wire("up"), "hedge": "somewhat"},
        "high": shape("constant", value=10, rules=[wire("less")]),
    }
    up = math.sqrt(0.5 * min(0.8**2 + 0.2, 0.8))
    assert run(**nodes)(light=0.2).power == pytest.approx((10 * up + 2 * 0.2) / (up + 0.2))


def test_data_nodes_feed_it_and_read_it(run):
    nodes = {
        "half": {"type": "math.multiply", "a": wire("inputs.light"), "b": 0.5},
        "light": variable("light", value=wire("half"), clamp=True),
        "edge": shape("ramp", "light", start=0, end=wire("inputs.trust")),
        "watts": {"type": "math.multiply", "a": wire("power"), "b": wire("edge")},
    }
    text = "if dark and not asleep then power is high with trust\nif bright then power is low"
    graph = run(text, inputs={"asleep": False, "trust": 0.5}, outputs=["watts", "light"], **nodes)
    power = (0.4 * 10 + 0.2 * 2) / 0.6
    assert graph(light=0.4) == pytest.approx((power, power * 0.4, 0.2))
    assert graph(light=0.4, asleep=True).power == 2
    assert graph(light=7.0).light == 1


def test_linear_and_function_terms_read_variables_and_other_outputs(run):
    values = [wire("light"), wire("inputs.sun")]
    nodes = {
        "low": shape("linear", values=values, coefficients=[-2, 1], constant=-1),
        "high": shape("function", formula="`the sun` / light"),
        "the sun": {"type": "math.multiply", "a": wire("inputs.sun"), "b": 2},
        "gap": shape("function", formula="abs(power) * x"),
        "echo": defuzzifier("gap", method="weighted_sum", default=-1.0),
    }
    text = "if dark then power is high; if bright then power is low; if dark then echo is gap"
    graph = run(text, inputs={"sun": 3.0}, outputs=["echo"], **nodes)
    power = 0.75 * 24 + 0.25 * 1.5
    assert graph(light=0.25) == pytest.approx((power, power * 0.75**2))
    assert graph(light=0.0) == pytest.approx((math.nan, -1), nan_ok=True)


def test_an_outputs_term_is_settled_before_a_rule_asks_about_it(run):
    text = "if power is high then fan is on\nif dark then power is high with 0.5\n" + ONLY_BRIGHT
    nodes = {"on": shape("constant", value=1), "fan": defuzzifier("on", method="weighted_sum")}
    assert run(text, outputs=["fan"], **nodes)(light=0.2).fan == pytest.approx(0.6)
    strongest = run(text, outputs=["fan"], output={"aggregation": "maximum"}, **nodes)
    assert strongest(light=0.2).fan == pytest.approx(0.4)


def test_its_own_last_output_can_be_a_variable(run):
    nodes = {
        "last": {"type": "time.previous", "value": wire("power")},
        "was": variable("was", value=wire("last"), max=10),
        "hot": shape("step", "was", start=6),
    }
    graph = run("if was is hot then power is low; if was is not hot then power is high", **nodes)
    assert [graph(light=0.0).power for _ in range(3)] == [10, 2, 10]


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({"activation": "first"}, 0.3),
        ({"activation": "first", "threshold": 0.5}, 7.0),
        ({"activation": "last", "count": 2}, 7.0 + 0.09 * 100),
        ({"activation": "highest"}, 7.0),
        ({"activation": "lowest", "count": 2}, 0.3 + 0.09 * 100),
        ({"activation": "proportional"}, 16.3 / 1.09),
        ({"activation": "threshold", "comparison": "<", "threshold": 0.5}, 9.3),
        ({"bypass": True}, math.nan),
    ],
)
def test_a_block_chooses_among_its_rules(run, settings, wanted):
    text = (
        "if bright then power is low; if dark then power is high; if very bright then power is top"
    )
    nodes = {"low": shape("constant", value=1), "top": shape("constant", value=100)}
    nodes["power"] = defuzzifier("low", "high", "top", method="weighted_sum")
    graph = run(rules=block(text, **settings), **nodes)
    assert graph(light=0.3).power == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize(
    ("method", "wanted"),
    [
        ("centroid", [7.6, 6]),
        ("bisector", [10, 6]),
        ("smallest_of_maximum", [10, 2]),
        ("mean_of_maximum", [10, 6]),
        ("largest_of_maximum", [10, 10]),
    ],
)
def test_singletons_take_any_method(run, method, wanted):
    graph = run(output={"method": method})
    assert [graph(light=each).power for each in (0.3, 0.5)] == pytest.approx(wanted)


def test_a_bisector_is_between_samples_unless_a_resolution_is_stated(run):
    nodes = {"high": shape("gaussian", mean=5, deviation=1), "low": triangle(0, 1, 2)}
    output = {"method": "bisector", "min": 0, "max": 10}
    assert run(ONLY_BRIGHT, output=output, **nodes)(light=0.5).power == pytest.approx(5)
    assert run(ONLY_BRIGHT, output=output | {"resolution": 10}, **nodes)(light=1.0).power == 4.5


def test_what_is_bypassed_has_no_say(run):
    assert run(high=shape("constant", value=10, bypass=True))(light=0.3).power == 2
    assert run(bright=shape("ramp", "light", bypass=True))(light=0.3).power == 10
    off = {"light": variable("light", bypass=True), "output": {"default": 7}}
    assert run("if light is not dark then power is low", **off)(light=0.3).power == 7
    assert run(output={"default": 7, "bypass": True})(light=0.3).power == 7
    silent = {"type": "fuzzy.rule", "text": "if dark then power is low", "bypass": True}
    assert run(ONLY_BRIGHT, off=silent, outputs=["off"])(light=0.3) == (10, 0)


def test_the_previous_value_is_kept_and_is_in_the_snapshot(run):
    graph = run(ONLY_BRIGHT, output={"keep_previous": True, "method": "weighted_sum"})
    blank = graph.snapshot()
    assert blank["nodes"] == {"power": None} and math.isnan(graph(light=0.0).power)
    assert [graph(light=each).power for each in (0.5, 0.0, math.nan)] == [5, 5, 5]
    saved = through_json(graph.snapshot())
    graph(light=1.0)
    graph.restore(saved)
    assert graph(light=0.0).power == 5
    graph.restore(blank)
    assert math.isnan(graph(light=0.0).power)


def test_the_default_comes_before_any_previous_value_and_is_clamped(run):
    output = {"keep_previous": True, "default": -5, "clamp": True, "min": 0, "max": 8}
    graph = run(ONLY_BRIGHT, output=output)
    assert [graph(light=each).power for each in (0.0, 1.0, 0.0)] == [0, 8, 8]


def test_a_projects_own_shape_is_a_term_on_both_sides(write, run):
    write("wirework.toml", 'name = "humps"')
    source = re.search(r'    @node\("fuzzy.hump"\)\n(?:    .*\n)+', MANUAL)[0]
    write("nodes/hump.py", f"    from wirework.nodes import node\n{source}")
    nodes = {"bright": shape("hump", "light", center=1), "high": shape("hump", center=4)}
    output = {"method": "centroid", "min": 0, "max": 10}
    graph = run(ONLY_BRIGHT, outputs=["bright"], output=output, **nodes)
    assert graph(light=0.5) == pytest.approx((4, 0.75))
    assert graph(light=-3.0).bright == 0


def test_names_that_python_and_the_generated_code_use_stay_the_authors(write, tmp_path):
    names = ["area", "moment", "level", "min", "math", "class", "shape", "numpy", "敌人 1"]
    terms = {name: triangle(n, n + 1, n + 3) for n, name in enumerate(names)}
    text = "".join(f"if dark or bright then power is `{name}`\n" for name in names[:5])
    text += "".join(
        f"max: if dark then echo is `{name}`\n"[5 * bool(n) :] for n, name in enumerate(names[5:])
    )
    outputs = {"power": defuzzifier(*names[:5]), "echo": defuzzifier(*names[5:], resolution=6)}
    graph = dimmer(text, outputs=["echo"], low=None, high=None, **terms, **outputs)
    power, echo = load(write("odd.graph.toml", graph))()(light=0.5)
    assert 3 < power < 4 and 7 < echo < 9
    assert ruff("check", tmp_path / "build") + ruff("format", "--diff", tmp_path / "build") == ""


def test_a_debug_build_only_adds_traces_and_they_give_the_plots(write):
    spare = 'bad = { type = "fuzzy.ramp", x = { from = "food" }, start = 10, end = 0 }\ngood ='
    path = write("tipper.graph.toml", TIPPER.replace("good =", spare))
    lines = without_tracing(code_of(path, debug=True))
    is_code = lambda line: not line.startswith("from ")  # noqa: E731
    assert [*filter(is_code, lines)] == [*filter(is_code, code_of(path).splitlines())]
    records = []
    with trace.listen(records.append):
        tip = load(path, debug=True)()(service=4.0, food=3.5).tip
    values = {each.node: each.value for each in records}
    wanted = {"poor": 0.2, "fair": 0.8, "good": 0.125, "bad": 0.65, "food": 3.5, "tip": tip}
    wanted |= {"tipping.1": 0.4375, "tipping.2": 0.8, "tipping.3": 0, "usual": 0.8}
    assert {name: values[name] for name in wanted} == pytest.approx(wanted)
    system = read_system(GraphFile.read(path))
    xs, ys = curves.aggregated_shape(system, system.outputs[0], values)
    assert np.trapezoid(xs * ys, xs) / np.trapezoid(ys, xs) == pytest.approx(tip, abs=1e-3)


def test_constants_are_plotted_as_upright_lines(write):
    system = read_system(GraphFile.read(write("a.graph.toml", dimmer())))
    xs, ys = curves.aggregated_shape(system, system.outputs[0], {"rules.1": 0.7, "rules.2": 0.3})
    assert [*zip(xs[ys > 0], ys[ys > 0], strict=True)] == [(2, 0.3), (10, 0.7)]


def test_the_order_of_tables_changes_no_byte(write):
    head, *nodes, outputs = graph_text(random_system(3)).split("\n\n")
    first = code_of(write("a/g.graph.toml", "\n\n".join([head, *nodes, outputs])))
    nodes[1:] = nodes[:0:-1]
    assert code_of(write("b/g.graph.toml", "\n\n".join([head, *nodes, outputs]))) == first


def test_a_sampled_module_runs_without_scikit_fuzzy(write):
    path = write("tipper.graph.toml", TIPPER.replace("terms =", "resolution = 50\nterms ="))
    load(path)
    program = """
import sys
from wirework.compiler import load
print(round(load(sys.argv[1])()(service=5.0, food=9.0).tip, 6))
print({"skfuzzy", "scipy", "numba", "networkx"} & {*sys.modules})
"""
    assert in_new_process(program, path).split() == ["15.0", "set()"]


@pytest.mark.parametrize("hedge", ["not", "any"])
def test_a_drawn_hedge_on_a_bypassed_variable_is_0_as_a_typed_one_is(write, hedge):
    nodes = {
        "light": variable("light", bypass=True),
        "hedged": {"type": "fuzzy.hedge", "of": wire("dark"), "hedge": hedge},
        "drawn": rule("hedged"),
        "typed": {"type": "fuzzy.rule", "text": f"if light is {hedge} dark then power is low"},
    }
    result = load(write("a.graph.toml", dimmer(outputs=["drawn", "typed"], **nodes)))()(light=0.5)
    assert (result.drawn, result.typed) == (0, 0)


def test_a_shape_of_very_many_points_is_sampled_finely(write):
    xs = np.linspace(0, 10, 1000)
    low, high = np.exp(-((xs - 2) ** 2)), (xs / 10) ** 3
    terms = {"low": low, "high": high}
    terms = {name: shape("points", xs=xs.tolist(), ys=ys.tolist()) for name, ys in terms.items()}
    path = write("a.graph.toml", dimmer(output={"method": "centroid"}, **terms))
    both = np.maximum(np.minimum(low, 0.3), np.minimum(high, 0.7))
    centroid = np.trapezoid(xs * both, xs) / np.trapezoid(both, xs)
    assert load(path)()(light=0.3).power == pytest.approx(centroid, abs=1e-4)
    assert "of 2000 samples" in code_of(path)
