import math

import pytest

from support.graphs import code_of, faults, through_json, toml, wire
from wirework.compiler import load
from wirework.runtime import Color, Context, SnapshotError, Vec3, trace

DAMAGE = """
    format = 1
    kind = "function"
    doc = "How hard a guard hits."

    [inputs]
    strength = { type = "float", default = 1.0 }
    distance = { type = "float" }

    [nodes.falloff]
    type = "math.expression"
    expression = "1 / (1 + d * d)"
    d = { from = "inputs.distance" }

    [nodes.hit]
    type = "math.multiply"
    a = { from = "inputs.strength" }
    b = { from = "falloff" }

    [outputs]
    damage = { from = "hit" }
"""
X = {"x": {"type": "float"}}


@pytest.fixture
def graph(write):
    def graph(nodes, inputs=None, name="main", **outputs):
        outputs = {key: wire(value) for key, value in (outputs or {"y": [*nodes][-1]}).items()}
        return write(f"{name}.graph.toml", toml(inputs=inputs or {}, nodes=nodes, outputs=outputs))

    return graph


def test_the_designs_example_runs_and_reads_as_written(write):
    path = write("damage.graph.toml", DAMAGE)
    assert load(path)()(strength=2.0, distance=1.0).damage == 1.0
    assert load(path)()(distance=2.0).damage == 0.2
    lines = [line.strip() for line in code_of(path).splitlines()]
    start = lines.index("falloff = 1 / (1 + distance * distance)")
    assert lines[start + 1 : start + 3] == ["hit = strength * falloff", "return Outputs(hit)"]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (1, 2, 3),
        (1, 2.5, 3.5),
        ([1, 2, 3], 1, Vec3(2, 3, 4)),
        (0.5, [1, 2, 3], Vec3(1.5, 2.5, 3.5)),
        ("#ff0000", [0, 1, 0, 0], Color(1, 1, 0, 1)),
    ],
)
def test_a_generic_node_takes_the_widest_type_that_it_is_given(graph, a, b, expected):
    result = load(graph({"sum": {"type": "math.add", "a": a, "b": b}}))()().y
    assert result == expected and type(result) is type(expected)


def test_constants_are_folded_under_their_own_name_and_dead_nodes_dropped(graph):
    path = graph(
        {
            "radius": {"type": "math.constant", "value": 2.0},
            "round trip": {"type": "math.expression", "expression": "tau * r", "r": wire("radius")},
            "unused": {"type": "math.accumulate", "value": wire("inputs.x")},
            "laps": {"type": "math.divide", "a": wire("inputs.x"), "b": wire("round trip")},
        },
        X,
    )
    code = code_of(path)
    assert f"ROUND_TRIP = {4 * math.pi}" in code and "laps = x / ROUND_TRIP" in code
    assert "unused" not in code and "radius" not in code.lower()


def test_a_chain_that_doubles_a_constant_does_not_blow_up_the_compiler(graph):
    nodes = {
        "n0": {"type": "math.constant", "value": 3},
        "t0": {"type": "math.constant", "value": "ab"},
    }
    for i in range(1, 200):
        nodes[f"n{i}"] = {"type": "math.multiply", "a": wire(f"n{i - 1}"), "b": wire(f"n{i - 1}")}
        nodes[f"t{i}"] = {"type": "math.expression", "expression": "s + s", "s": wire(f"t{i - 1}")}
    assert len(code_of(graph(nodes, a="n199", b="t199"))) < 30_000


def test_a_ten_thousand_long_chain_compiles_and_runs(write):
    text = 'kind = "function"\ninputs.x.type = "int"\noutputs.y.from = "n9999"\n' + "".join(
        f'nodes.n{i} = {{ type = "math.add", b = 1, a.from = "{source}" }}\n'
        for i, source in enumerate(["inputs", *(f"n{i}" for i in range(9_999))])
    )
    assert load(write("chain.graph.toml", text))()(x=5).y == 10_005


def test_previous_closes_a_loop_and_takes_the_type_that_goes_round(graph):
    path = graph(
        {
            "last": {"type": "time.previous", "value": wire("sum"), "initial": 0},
            "sum": {"type": "math.add", "a": wire("last"), "b": wire("inputs.v")},
        },
        {"v": {"type": "vec3"}},
    )
    first, second = load(path)(), load(path)()
    assert [first(v=Vec3(1, 2, 3)).y.z for _ in range(3)] == [3, 6, 9]
    assert second(v=Vec3(1)).y == Vec3(1)


def test_previous_of_text_starts_empty(graph):
    delay = load(
        graph({"last": {"type": "time.previous", "value": wire("inputs")}}, {"s": {"type": "str"}})
    )()
    assert [delay(s=each).y for each in "abc"] == ["", "a", "b"]


def test_each_use_of_a_subgraph_has_its_own_state(graph):
    graph({"sum": {"type": "math.accumulate", "value": wire("inputs.x")}}, X, name="parts/counter")
    uses = {
        name: {"type": "parts\\counter.graph.toml", "x": x} for name, x in (("a", 1), ("b", 10))
    }
    both = load(graph(uses, a="a", b="b.y"))()
    both()
    assert both() == (2, 20)
    assert both.snapshot()["nodes"]["b"] == {"nodes": {"sum": {"total": 20.0}}}


def test_each_call_of_a_graph_that_runs_alone_is_one_tick(graph):
    graph({"now": {"type": "time.tick"}}, name="inner")
    outer = load(graph({name: {"type": "inner.graph.toml"} for name in "ab"}, a="a", b="b"))()
    assert [tuple(outer()) for _ in range(3)] == [(0, 0), (1, 1), (2, 2)]


def test_a_random_node_depends_on_the_seed_and_not_on_its_neighbours(graph):
    alone = load(graph({"roll": {"type": "random.number"}}, name="alone"))
    crowded = load(
        graph({name: {"type": "random.number"} for name in ("a", "roll")}, y="roll", z="a")
    )

    def rolls(cls, seed):
        instance = cls(Context(seed=seed))
        return [instance().y for _ in range(5)]

    assert rolls(alone, 1) == rolls(crowded, 1) != rolls(alone, 2)
    assert len(set(rolls(alone, 1))) == 5


def test_awkward_names_of_inputs_and_outputs_become_distinct_keywords(graph):
    names = ["class", "敌人 1", "a-b", "a_b", "max", "self", "error", "float"]
    path = graph(
        {"most": {"type": "math.expression", "expression": "max(max, error) / 1"}},
        {name: {"type": "float"} for name in names},
        **{name: f"inputs.{name}" for name in names},
        most="most",
    )
    keywords = ["class_", "敌人_1", "a_b_2", "a_b", "max", "self_", "error", "float"]
    result = load(path)()(**{keyword: float(i) for i, keyword in enumerate(keywords)})
    assert result == (*range(8), 6)
    assert result._fields[:4] == ("class_", "敌人_1", "a_b_2", "a_b")


def test_a_name_that_python_normalises_still_finds_its_port(graph):
    path = graph(
        {"drag": {"type": "math.expression", "expression": "µ * 2", "µ": wire("inputs")}}, X
    )
    assert faults(path) == [] and load(path)()(x=4.0).y == 8


def test_an_error_names_the_file_and_the_node_through_subgraphs(graph):
    graph({"the root": {"type": "math.sqrt", "value": wire("inputs.x")}}, X, name="inner")
    outer = load(graph({"use": {"type": "inner.graph.toml", "x": wire("inputs.x")}}, X))()
    with pytest.raises(ValueError, match="domain") as caught:
        outer(x=-1.0)
    assert caught.value.__notes__ == [
        "inner.graph.toml: in node 'the root'",
        "main.graph.toml: in node 'use'",
    ]


def test_a_constant_outside_its_domain_raises_when_it_runs_and_only_then(graph):
    node = {"type": "math.expression", "expression": "1 / 0 if x > 0 else 2"}
    instance = load(graph({"risky": node}, X))()
    assert instance(x=0.0).y == 2
    with pytest.raises(ZeroDivisionError, match="risky"):
        instance(x=1.0)


def test_variables_are_attributes_that_snapshots_keep(write):
    text = toml(
        variables={"gain": 2.0, "a-b": {"type": "vec3"}}, outputs={"y": {"expr": "gain * 2"}}
    )
    cls = load(write("a.graph.toml", text))
    first, second = cls(), cls()
    first.gain = 5.0
    assert first.snapshot()["variables"] == {"gain": 5.0, "a-b": [0, 0, 0]}
    second.restore(through_json(first.snapshot()))
    assert second().y == 10


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "Upgrade Wirework"),
        ({"nodes": {"gone": {}}}, "'gone' is in the snapshot"),
        (
            {"nodes": {"a": {"total": 9.0}, "b": {"total": "text"}}},
            "'b': the saved value no longer",
        ),
    ],
)
def test_a_snapshot_that_does_not_fit_changes_nothing(graph, change, message):
    nodes = {name: {"type": "math.accumulate", "value": 1.0} for name in "ab"}
    instance = load(graph(nodes, a="a", b="b"))()
    instance()
    before = instance.snapshot()
    with pytest.raises(SnapshotError, match=message):
        instance.restore(before | change)
    assert instance.snapshot() == before


def test_a_debug_build_traces_each_value(write):
    path, records = write("damage.graph.toml", DAMAGE), []
    with trace.listen(records.append):
        load(path)()(distance=1.0)
        assert records == []
        load(path, debug=True)()(distance=1.0, strength=4.0)
    assert [(r.source, r.node, r.value) for r in records] == [
        ("damage.graph.toml", "inputs.strength", 4.0),
        ("damage.graph.toml", "inputs.distance", 1.0),
        ("damage.graph.toml", "falloff", 0.5),
        ("damage.graph.toml", "hit", 2.0),
    ]


def test_an_authors_own_tau_wins_over_the_constant(graph):
    nodes = {
        "declared": {"type": "math.expression", "expression": "1 / tau + pi"},
        "wired": {"type": "math.expression", "expression": "pi", "pi": wire("inputs.tau")},
    }
    assert load(graph(nodes, {"tau": 0.5}, a="declared", b="wired"))()() == (2 + math.pi, 0.5)


def test_a_caller_that_changes_vectors_in_place_changes_nothing_in_the_graph(graph):
    nodes = {
        "last": {"type": "time.previous", "value": wire("inputs.v")},
        "up": {"type": "vector.make", "y": 1},
    }
    instance = load(graph(nodes, {"v": {"type": "vec3"}}, last="last", up="up"))()
    v, seen = Vec3(0), []
    for _ in range(3):
        v += Vec3(1)
        last, up = instance(v=v)
        seen.append((last.x, up.y))
        up *= 2
    assert seen == [(0, 1), (1, 1), (2, 1)]


@pytest.mark.parametrize("divisor", [0, [1, 0, 1], wire("inputs.x")])
def test_dividing_a_vector_by_zero_raises_and_names_the_node(graph, divisor):
    instance = load(graph({"share": {"type": "math.divide", "a": [1, 2, 3], "b": divisor}}, X))()
    with pytest.raises(ZeroDivisionError, match="share"):
        instance(x=0.0)


def test_a_snapshot_brings_its_seed(graph):
    cls = load(graph({"roll": {"type": "random.number"}}))
    first, second = cls(Context(seed=7)), cls()
    second.restore(first.snapshot())
    assert second().y == first().y
