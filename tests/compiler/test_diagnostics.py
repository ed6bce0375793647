import copy
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import faults, toml, wire
from wirework.compiler import GraphError, load
from wirework.compiler.units import with_subgraphs
from wirework.compiler.workspace import Workspace

OUTPOST = Path(__file__).parents[2] / "examples" / "outpost"


def add(**keys):
    return {"type": "math.add", **keys}


def test_all_of_a_files_faults_come_at_once_each_with_its_line_and_node(write):
    path = write(
        "bad.graph.toml",
        """
        kind = "function"
        colour = "red"

        [inputs]
        speed = { type = "flaot" }
        name = { type = "str" }

        [nodes.typo]
        type = "math.multply"

        [nodes.lost]
        type = "math.add"
        a = { from = "tpyo" }
        b = { from = "inputs.nmae" }

        [nodes.clash]
        type = "math.sqrt"
        value = { from = "inputs.name" }
        vaule = 3

        [nodes.innocent]
        type = "math.add"
        a = { from = "typo" }
        b = { from = "inputs.speed" }

        [outputs]
        y = { type = "float" }
        """,
    )
    assert faults(path) == [
        "bad.graph.toml:2: warning: unknown key 'colour'. It is kept, and ignored.",
        "bad.graph.toml:5: input 'speed': there is no type 'flaot'. Did you mean 'float'?",
        "bad.graph.toml:9: node 'typo': unknown type 'math.multply'. Did you mean 'math.multiply'?",
        (
            "bad.graph.toml:13: node 'lost': "
            "port 'a': it is wired to 'tpyo', which doesn't exist. Did you mean 'typo'?"
        ),
        (
            "bad.graph.toml:14: node 'lost': "
            "port 'b': it is wired to 'inputs.nmae', which doesn't exist. Did you mean 'name'?"
        ),
        (
            "bad.graph.toml:18: node 'clash': "
            "port 'value': expected float, but 'inputs.name' is str. Convert it."
        ),
        (
            "bad.graph.toml:19: node 'clash': "
            "warning: math.sqrt has no port 'vaule'. Did you mean 'value'?"
        ),
        "bad.graph.toml:27: output 'y': nothing is wired to it. Add `from = \"node\"`.",
    ]
    with pytest.raises(GraphError) as caught:
        load(path)
    assert len(caught.value.diagnostics) == 8


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (
            {
                "a": add(a=wire("c")),
                "b": add(a=wire("a")),
                "c": add(b=wire("b")),
                "d": add(a=wire("c")),
            },
            "cycle: a -> b -> c -> a.",
        ),
        ({"a": add(a=wire("a"))}, "cycle: a -> a."),
        ({"a": add(a=[1, 2], b=[1, 2, 3])}, "this is vec3, but the node's other values are vec2"),
        ({"a": add(a=True)}, "but this is bool"),
        ({"a": add(a="b"), "b": add()}, 'For a wire write { from = "…" }'),
        ({"a": add(a={"form": "b"})}, "must be a wire"),
        ({"a": add(c=wire("b")), "b": add()}, "math.add has no port 'c'"),
        ({"a": add(a=wire("b")), "b": {"type": "vector.split"}}, "Name one, as in 'b.x'"),
        ({"a": add(version=2)}, "Upgrade what provides"),
        ({"a": add(children=["b"]), "b": add()}, "have no children"),
        ({"a": {"type": "add"}}, "Did you mean 'math.add'?"),
        ({"a": {"type": "pack.zzzz"}}, "node pack"),
        ({"a": {"type": "logic.all"}}, "port 'conditions' has no value"),
        ({"a": {"type": "math.sqrt", "value": "1,5"}}, "Write a number, with no quotes"),
        ({"a": {"type": "math.sqrt", "value": -1}}, "It must be 0 or more"),
        ({"a": {"type": "math.sqrt", "value": {"to": "a"}}}, "not { to = … }"),
        ({"a": {"type": "random.integer", "low": 1.5}}, "expected int"),
        ({"a": {"type": "logic.compare", "test": "=<"}}, "is not one of"),
        ({"a": {"type": "math.expression", "expression": wire("a")}}, "it is a setting"),
        ({"a": {"type": "math.expression", "expression": "d * 2"}}, "port 'd' has no value"),
        ({"a": {"type": "math.expression", "expression": "type * 2"}}, "'type' can't be the name"),
        ({"a": {"type": "flow.wait"}}, "The kinds that take it: activity"),
        ({"a": {"type": "gone.graph.toml"}}, "there is no file 'gone.graph.toml'"),
        ({"a": {"type": "main.graph.toml"}}, "itself: main.graph.toml -> main.graph.toml"),
    ],
)
def test_a_faulty_node_gets_one_diagnostic(write, nodes, message):
    (fault,) = faults(write("main.graph.toml", toml(nodes=nodes)))
    assert "node 'a'" in fault and message in fault


def test_a_wire_left_over_from_a_shorter_expression_is_flagged_and_stops_nothing(write):
    node = {"type": "math.expression", "expression": "2", "old": wire("inputs.x")}
    path = write("a.graph.toml", toml(inputs={"x": 1}, nodes={"e": node}, outputs={"y": wire("e")}))
    assert "warning: math.expression has no port 'old'" in faults(path)[0]
    assert load(path)()().y == 2


def test_graphs_that_contain_each_other_name_the_path(write):
    for name, inner in ("ab", "bc", "ca"):
        path = write(f"{name}.graph.toml", toml(nodes={"use": {"type": f"{inner}.graph.toml"}}))
    loop = "c.graph.toml -> a.graph.toml -> b.graph.toml -> c.graph.toml"
    assert any(loop in fault for fault in faults(path))


def nest(write, levels, uses):
    for level in range(levels + 1):
        inner = {"type": f"g{level - 1}.graph.toml"} if level else add()
        path = write(f"g{level}.graph.toml", toml(nodes={f"n{i}": inner for i in range(uses)}))
    return path


def test_subgraphs_nest_to_the_limit_and_no_further(write):
    assert faults(nest(write, 32, 1)) == []
    assert any("deeper than the limit of 32" in fault for fault in faults(nest(write, 400, 1)))


def test_subgraphs_that_multiply_are_refused(write):
    assert any("1,000,000 nodes" in fault for fault in faults(nest(write, 9, 10)))


def test_a_flood_of_errors_is_cut_short(write):
    found = faults(write("a.graph.toml", toml(nodes={f"n{i}": {"type": "no"} for i in range(500)})))
    assert len(found) == 101 and sum("stopped after 100" in fault for fault in found) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no kind"),
        ('kind = "funtion"', "Did you mean 'function'?"),
        ('kind = "statechart"', "needs a state"),
        ('kind = "scene"\noutputs.y = 1', "a scene graph has no outputs"),
        ('kind = "function"\ninputs.x = "float"', 'Write { type = "float" }'),
        ('kind = "function"\ninputs.x = {}', "it needs a type"),
        ('kind = "function"\ninputs.x.type = "string"', "Did you mean 'str'?"),
        ('kind = "function"\ninputs.x = { default = 5, max = 1 }', "out of range"),
        ('kind = "function"\ninputs.x = 1\nvariables.x = 1', "an input has the same name"),
    ],
)
def test_a_faulty_graph_gets_one_diagnostic(write, text, message):
    (fault,) = faults(write("a.graph.toml", text))
    assert message in fault


def places(value, outer=()):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    return [outer] + [place for key in keys for place in places(value[key], (*outer, key))]


SAMPLES = {
    path: tomllib.loads(path.read_text("utf-8")) for path in sorted(OUTPOST.glob("graphs/*"))
}
SCENES = {
    "arena.scene.toml": ("rules", "referee", "captain", "guards"),
    "yard.scene.toml": ("tent", "canvas"),
}
for path in (OUTPOST / "scenes" / name for name in SCENES):
    scene = tomllib.loads(path.read_text("utf-8"))
    SAMPLES[path] = scene | {"nodes": {name: scene["nodes"][name] for name in SCENES[path.name]}}
WORDS = sorted({str(key) for data in SAMPLES.values() for place in places(data) for key in place})
words = st.sampled_from([*WORDS, "", "bypass", "children", "version", "do", "time.previous", "a\0"])
junk = st.recursive(
    words | st.sampled_from([0, -1, 2**80, 1e300, float("nan"), True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def outpost_with():
    """Gives a workspace in which one text differs. What doesn't use it is compiled already."""
    sound = Workspace(OUTPOST)
    units = with_subgraphs(map(sound.compile, SAMPLES))
    uses = {unit: {each.path for each in with_subgraphs([unit])} for unit in units}

    def workspace(path, text):
        other = copy.copy(sound)
        other.texts, other.read = {path: text}, {}
        other._units = {unit.path: unit for unit in units if path not in uses[unit]}
        return other

    return workspace


@settings(max_examples=500)
@given(st.sampled_from(list(SAMPLES)), st.data())
def test_no_damage_to_a_graph_gets_past_the_diagnostics(outpost_with, path, data):
    damaged = copy.deepcopy(SAMPLES[path])
    damaged.pop("layout", None)
    *outer, key = data.draw(st.sampled_from(places(damaged)[1:]))
    holder = damaged
    for step in outer:
        holder = holder[step]
    holder[data.draw(st.just(key) | words) if isinstance(holder, dict) else key] = data.draw(junk)
    unit = outpost_with(path, toml(**damaged)).compile(path)
    assert bool(unit.code) != any(each.severity == "error" for each in unit.diagnostics)
    compile(unit.code, "generated", "exec")
