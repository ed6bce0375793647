"""What a network graph computes before any training, how it learns, and its faults."""

import math

import pytest

from support.graphs import code_of, faults, in_new_process, ruff, through_json, wire
from support.networks import A, B, chooser, network, opened, unit, weighted
from wirework.compiler import load
from wirework.runtime import SnapshotError, Vec3, WireworkError, trace

ROW = {"a": 0.3, "b": -0.7}


def perceptron(first, second, bias):
    return unit("neuron", first, second, bias=bias, activation="step")


def test_perceptrons_with_weights_on_their_wires_make_xor(write):
    nodes = {
        "either": perceptron(weighted(A, 1), weighted(B, 1), -0.5),
        "both": perceptron(weighted(A, 1), weighted(B, 1), -1.5),
        "one": perceptron(weighted("either", 1), weighted("both", -2), -0.5),
    }
    truths = {"a": {"type": "bool"}, "b": {"type": "bool"}}
    xor = load(write("xor.graph.toml", network(nodes, {"y": "one"}, truths)))()
    assert [xor(a=a, b=b).y for a in (False, True) for b in (False, True)] == [0, 1, 1, 0]


def test_a_skip_and_a_join_compute_what_is_drawn(write):
    nodes = {
        "pair": unit("join", B, A),
        "inner": unit("layer", weighted("pair", [[1, 2], [3, 4]]), size=2),
        "skip": unit("add", "inner", "pair", activation="relu"),
    }
    graph = load(write("skip.graph.toml", network(nodes, {"y": "skip"})))
    assert graph()(a=0.5, b=-0.2).y == pytest.approx([math.tanh(0.8) - 0.2, math.tanh(1.4) + 0.5])


def test_vectors_enums_and_data_nodes_feed_it_and_data_nodes_follow(write):
    write("wirework.toml", 'name = "moods"')
    write("nodes/mood.py", "import enum\n\nclass Mood(enum.Enum):\n    CALM = 1\n    ANGRY = 2\n")
    wires = weighted("inputs.at", [1, 10, 100]), weighted("inputs.mood", [0, 1000])
    nodes = {
        "far": {"type": "math.expression", "expression": "length(at)"},
        "sum": unit("neuron", *wires, weighted("far", 0.5), activation="linear"),
        "last": {"type": "time.previous", "value": wire("sum")},
    }
    inputs = {"at": {"type": "vec3"}, "mood": {"type": "Mood"}}
    graph = load(write("mix.graph.toml", network(nodes, {"y": "last", "z": "far"}, inputs)))
    instance, moods = graph(), graph.__call__.__annotations__["mood"]
    assert instance(at=Vec3(0, 3, 4), mood=moods.ANGRY) == (0, 5)
    instance.learn({"at": Vec3(1), "mood": moods.CALM}, {"sum": 0.0})
    assert instance(at=Vec3(0), mood=moods.CALM).y == 1432.5


def test_a_bypassed_layer_passes_its_inputs_on(write):
    nodes = {
        "off": unit("layer", A, B, bypass=True),
        "sum": unit("neuron", weighted("off", [2, 3]), activation="linear"),
    }
    assert load(write("off.graph.toml", network(nodes, {"y": "sum"})))()(a=1.0, b=10.0).y == 32


def test_the_seed_decides_the_initial_weights_and_the_order_of_wires_does_not(write):
    def sure(folder, text):
        return load(write(f"{folder}/net.graph.toml", text))()(**ROW).sure

    first = sure("first", chooser())
    assert sure("turned", chooser(hidden=unit("layer", B, A, size=6))) == first
    assert sure("seeded", chooser() + "\n[training]\nseed = 1\n") != first


def test_names_that_python_uses_do_no_harm(write, tmp_path):
    names = [
        "w",
        "rate",
        "wanted",
        "features",
        "tanh",
        "scale",
        "count",
        "class",
        "敌人 1",
        "float",
    ]
    nodes = {name: unit("neuron", last) for name, last in zip(names, [A, *names], strict=False)}
    nodes["array"] = unit("classes", "float", "inputs.outer", classes=['say "hi"', "\\n"])
    inputs = {"a": 0.0, "outer": 1.0, "self": 2.0}
    path = write("odd.graph.toml", network(nodes, {"if": "array.value"}, inputs))
    instance = load(path)()
    for wanted in ('say "hi"', "\\n"):
        for _ in range(20):
            instance.learn({"a": 1.0}, {"if_": wanted}, rate=0.3)
        assert instance(a=1.0).if_ == wanted
    assert ruff("check", tmp_path / "build") + ruff("format", "--diff", tmp_path / "build") == ""


def test_a_perceptron_learns_by_its_rule(write):
    nodes = {"unit": perceptron(weighted(A, 0.5), weighted(B, -1), 0.25)}
    instance = load(write("p.graph.toml", network(nodes, {"y": "unit"})))()
    assert instance.learn({"a": 1.0, "b": 2.0}, {"y": True}, rate=0.25) == 0.5
    weights = instance.snapshot()["learned"]["weights"]
    assert (weights["unit"], weights["unit/bias"]) == ([[0.75, -0.5]], [0.5])


@pytest.fixture
def graph(write):
    return load(write("net.graph.toml", chooser()))


def test_an_instance_learns_alone_and_its_snapshot_holds_what_it_learned(graph):
    learner, other = graph(), graph()
    before, untaught = other(**ROW), learner.snapshot()
    wanted = "flee" if before.move == "fight" else "fight"
    losses = [learner.learn(ROW, {"move": wanted}) for _ in range(30)]
    assert losses == sorted(losses, reverse=True)
    assert learner(**ROW).move == wanted
    assert other(**ROW) == graph()(**ROW) == before
    other.restore(through_json(learner.snapshot()))
    assert other(**ROW) == learner(**ROW)
    other.restore(untaught)
    learner.forget()
    assert other(**ROW) == learner(**ROW) == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("inputs", "wanted", "rate", "message"),
    [
        ({"a": math.nan}, {}, 0.1, "an input is NaN"),
        ({"a": math.inf}, {}, 0.1, "an input is NaN or infinite"),
        ({}, {"y": math.nan}, 0.1, "the loss is NaN"),
        ({}, {"y": 1e200}, 0.1, "the loss is NaN or infinite"),
        ({}, {}, math.nan, "Check the rate"),
        ({}, {"z": 1.0}, 0.1, "'z' is not an output that learns. Use 'move', 'y'"),
        ({}, {"move": "hide"}, 0.1, "'move' has no class 'hide'. Use 'fight', 'flee'"),
        ({}, {"y": "much"}, 0.1, "'y' is a number, and can't learn 'much'"),
    ],
)
def test_a_bad_lesson_is_refused_and_harms_nothing(write, inputs, wanted, rate, message):
    text = chooser(far=unit("numbers", "hidden")) + '\n[outputs.y]\nfrom = "far"\n'
    instance = load(write("net.graph.toml", text))()
    instance.learn(ROW, {"y": 1.0})
    before = instance.snapshot()
    with pytest.raises(WireworkError, match=message):
        instance.learn(ROW | inputs, {"y": 2.0} | wanted, rate)
    assert instance.snapshot() == before


def test_learned_weights_are_refused_by_other_wiring(graph, write):
    learner = graph()
    learner.learn(ROW, {"move": "flee"})
    turned = unit("classes", "hidden", classes=["flee", "fight"])
    for index, change in enumerate([{"choice": turned}, {"hidden": unit("layer", A, B, size=5)}]):
        with pytest.raises(SnapshotError, match="don't fit its wiring"):
            load(write(f"{index}/net.graph.toml", chooser(**change)))().restore(learner.snapshot())


def test_a_debug_build_traces_activations(write):
    records = []
    with trace.listen(records.append):
        given = load(write("net.graph.toml", chooser()), debug=True)()(**ROW)
    seen = {each.node: each.value for each in records}
    assert (seen["inputs.a"], seen["choice.value"]) == (0.3, given.move)
    assert len(seen["hidden"]) == 6 and all(-1 < each < 1 for each in seen["hidden"])


def test_a_compiled_module_runs_and_learns_with_no_compiler_and_no_torch(write, cli, tmp_path):
    assert cli("compile", write("net.graph.toml", chooser()), "-o", tmp_path / "made").code == 0
    program = """
import sys
from made.net import Net
net = Net()
net.learn({"a": 1.0, "b": 2.0}, {"move": "flee"}, rate=5.0)
heavy = {"torch", "safetensors", "numba", "networkx", "wirework.compiler"}
print(net(a=1.0, b=2.0).move, heavy & sys.modules.keys())
"""
    assert in_new_process(program, cwd=tmp_path) == "flee set()"


def test_each_wire_has_its_present_weight(write):
    nodes = {
        "pair": unit("join", B, A),
        "sum": unit("neuron", weighted("pair", [2, 3]), bias=1.0, activation="linear"),
    }
    found = opened(write("net.graph.toml", network(nodes, {"y": "sum"})))
    weights = found.weights
    weights.offsets[A] += 5
    weights.scales[B] *= 4
    weights.scales["sum"] *= 10
    drawn = found.drawn(weights)
    assert drawn.wires["nodes", "sum", "inputs", 0].tolist() == [[5, 30]]
    assert found.build(weights)()(a=7.0, b=3.0).y == 5 * 3 + 30 * 7 + drawn.biases["sum"][0]


def times_two(source):
    return {"type": "math.multiply", "a": wire(source), "b": 2.0}


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"out": unit("neuron")}, "node 'out': port 'inputs' has no wires"),
        ({"out": unit("neuron", {"expr": "a"})}, "takes wires, such as"),
        ({"out": unit("neuron", "nowhere")}, "it is wired to 'nowhere', which doesn't exist"),
        ({"out": unit("neuron", "inputs.name")}, "'inputs.name' is str, and a network reads"),
        ({"out": unit("neuron", A, A)}, "'inputs.a' is wired to it twice"),
        ({"out": unit("neuron", weighted(A, "big"))}, "`weight` must be a finite number"),
        ({"out": unit("neuron", weighted(A, math.nan))}, "`weight` must be a finite number"),
        ({"out": unit("neuron", weighted(A, [[1], [2, 3]]))}, "`weight` must be a finite number"),
        ({"out": unit("neuron", weighted(A, [1, 2]))}, "`weight` must be one number"),
        ({"out": unit("layer", weighted(A, 1), size=3)}, "must be a list of 3 numbers"),
        ({"out": unit("neuron", {"from": A, "wieght": 1})}, "Did you mean 'weight'?"),
        ({"out": unit("neuron", A, activation="tan")}, "port 'activation'"),
        ({"out": unit("layer", A, size=0)}, "port 'size'"),
        ({"out": unit("add", weighted(A, 1))}, "its wires have no `weight`"),
        ({"h": unit("layer", A), "out": unit("add", "h", A)}, "different sizes: 16, 1"),
        ({"out": unit("join", A)}, "'out' is a join, so only a network's nodes can read it"),
        ({"out": unit("classes", A, classes=["one"])}, "it needs from 2 to 4,096 classes"),
        ({"out": unit("classes", A, classes=["x", "x"])}, "its classes must differ"),
        ({"e": unit("yes_no", A), "out": unit("neuron", "e.value")}, "'e' ends the network"),
        ({"h": unit("neuron", "out"), "out": unit("neuron", "h")}, "cycle: h -> out -> h"),
        ({"out": times_two(A)}, "no output comes from a neuron or a layer"),
        (
            {"h": unit("neuron", A), "twice": times_two("h"), "out": unit("neuron", "twice")},
            "node 'twice': it lies between 'h' and another layer",
        ),
        (
            {"was": {"type": "time.previous", "value": wire(A)}, "out": unit("neuron", "was")},
            "node 'was': it prepares an input, so it can't use memory",
        ),
        (
            {"h": unit("layer", A, size=4096), "out": unit("layer", "h", size=4096)},
            "it has over 2,000,000 weights",
        ),
    ],
)
def test_a_fault_is_named_once(write, nodes, message):
    inputs = {"a": 0.0, "name": {"type": "str"}}
    (fault,) = faults(write("bad.graph.toml", network(nodes, {"y": "out"}, inputs)))
    assert message in fault


def test_settings_are_checked(write):
    text = chooser() + "\n[training]\nrate = -1\nepoch = 5\n"
    rate, epoch = faults(write("net.graph.toml", text))
    assert "`rate` must be a number above 0" in rate
    assert "warning: `training` has an unknown key 'epoch'. Did you mean 'epochs'?" in epoch


def test_moving_a_node_changes_no_code(write):
    moved = write("moved/net.graph.toml", chooser() + "\n[layout]\nhidden = [5, 5]\n")
    assert code_of(moved) == code_of(write("net.graph.toml", chooser()))
