import pytest

from support.graphs import faults, toml, wire
from wirework.compiler import load_game

CHART = {
    "inputs": {"goal": {"type": "str", "default": "."}},
    "variables": {"seen": {"type": "vec3"}},
    "nodes": {
        "s": {"type": "chart.state", "entry": {"to": "look"}},
        "look": {"type": "variable.set", "variable": "seen", "value": wire("where")},
        "where": {"type": "object.position", "object": wire("inputs.goal")},
    },
}


def thing(**keys):
    return {"type": "scene.object", **keys}


@pytest.fixture
def scene(write):
    write("wirework.toml", 'scene = "scenes/main.scene.toml"')
    write("graphs/look.graph.toml", toml("statechart", **CHART))
    write("assets/Crate.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    return lambda nodes: write("scenes/main.scene.toml", toml("scene", nodes=nodes))


def test_children_are_placed_in_their_parents_space(scene, tmp_path):
    scene(
        {
            "tower": thing(position=[10, 0, 0], rotation=[0, 90, 0], scale=2, children=["class"]),
            "class": thing(position=wire("offset"), model="assets\\Crate.obj"),
            "offset": {"type": "vector.make", "z": 3},
        }
    )
    game = load_game(tmp_path)
    assert tuple(game.world.position(game.world.find("tower/class"))) == pytest.approx(
        (16, 0, 0), abs=1e-5
    )
    assert list(game.view().models) == ["assets/Crate.obj"]


def test_charts_start_in_a_finished_world_with_their_own_inputs(scene, tmp_path):
    scene(
        {
            "a": thing(position=[1, 0, 0], children=["own", "other"]),
            "own": {"type": "graphs/look.graph.toml"},
            "other": {"type": "../graphs/look.graph.toml", "goal": "z"},
            "z": thing(position=[7, 0, 0]),
        }
    )
    graphs = load_game(tmp_path).graphs
    assert {name: graph.seen.x for name, graph in graphs.items()} == {"a/own": 1, "a/other": 7}


def test_a_bypassed_object_is_left_out_with_all_that_is_under_it(scene, tmp_path):
    look = {"type": "graphs/look.graph.toml"}
    scene(
        {"a": thing(bypass=True, children=["b", "look"]), "b": thing(), "look": look, "c": thing()}
    )
    game = load_game(tmp_path)
    assert [each.path for each in game.world.objects] == ["c"] and not game.graphs


def test_a_camera_looks_at_its_target(scene, tmp_path):
    scene({"eye": {"type": "scene.camera", "position": [0, 4, 3], "look_at": [0, 0, 0]}})
    _, matrix = load_game(tmp_path).view().camera
    assert matrix @ [0, 0, -5, 1] == pytest.approx([0, 0, 0, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (
            {"a": thing(model="assets/crat.obj")},
            "no file 'assets/crat.obj'. Did you mean 'assets/Crate.obj'?",
        ),
        ({"a": thing(model="assets/crate.fbx")}, "not of a kind that it reads"),
        ({"a": {"type": "graphs/look.graph.toml"}}, "attached to nothing"),
        ({"a": thing(children=["b"]), "b": {"type": "math.add"}}, "no object, nor a graph"),
        ({"a": {"type": "flow.wait"}}, "The kinds that take it: activity"),
        ({"a": {"type": "scene.camera", "fov": 200}}, "from 1 to 179"),
    ],
)
def test_a_faulty_scene_gets_one_diagnostic(scene, nodes, message):
    (fault,) = faults(scene(nodes))
    assert "node 'a'" in fault and message in fault


def test_a_subgraph_that_needs_time_or_chance_is_refused(scene, write):
    write("dice.graph.toml", toml(nodes={"r": {"type": "random.number"}}, outputs={"y": wire("r")}))
    assert "uses time, chance or the world" in faults(scene({"a": {"type": "dice.graph.toml"}}))[0]
