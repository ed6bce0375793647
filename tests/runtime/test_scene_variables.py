import pytest

from support.games import doing, game_of, thing
from support.graphs import through_json, toml, wire
from wirework.compiler import load_game
from wirework.runtime import SnapshotError, Vec3

SOLDIER = {
    "variables": {
        "health": {"default": 100, "scope": "agent"},
        "rally": {"type": "vec3", "scope": "squad"},
    },
    "initial": "well",
    "nodes": {
        "well": {"type": "chart.state", "transitions": [{"if": "health < 25", "to": "hurt"}]},
        "hurt": {"type": "chart.state"},
    },
}
MIND = {"type": "soldier.graph.toml"}


@pytest.fixture
def army(write):
    """With a graph on `sword` that does one action when it is sent `go`."""

    def army(kind="object.spawn", nodes=None, **ports):
        write("soldier.graph.toml", toml("statechart", **SOLDIER))
        recruit = {"recruit": thing("mind", squad="west"), "mind": MIND}
        write("recruit.scene.toml", toml("scene", nodes=recruit))
        chart = doing(kind, **(ports or {"prefab": "recruit.scene.toml"}))
        chart = chart.replace('initial = "busy"', 'initial = "stopped"')
        write("deed.graph.toml", chart + toml(nodes=nodes).partition("\n")[2] if nodes else chart)
        scene = {
            "north": thing("a", "b", "spy", squad="north"),
            "a": thing("a1", "a2"),
            "b": thing("b1"),
            "spy": thing("s1", squad="south"),
            "c": thing("c1"),
            "d": thing("d1"),
            "sword": thing("deed"),
            "deed": {"type": "deed.graph.toml"},
        }
        game = game_of(write, scene | dict.fromkeys(["a1", "a2", "b1", "s1", "c1", "d1"], MIND))
        return game, {name.rpartition("/")[2]: graph for name, graph in game.graphs.items()}

    return army


def test_an_objects_graphs_share_its_variables_and_a_squad_is_inherited(army):
    _, minds = army()
    del minds["deed"]
    minds["a1"].health, minds["a1"].rally, minds["c1"].rally = 7, Vec3(1), Vec3(2)
    found = {name: (mind.health, mind.rally.x) for name, mind in minds.items()}
    assert found == {
        "a1": (7, 1),
        "a2": (7, 1),
        "b1": (100, 1),
        "s1": (100, 0),
        "c1": (100, 2),
        "d1": (100, 2),
    }


def test_a_squads_value_outlasts_its_members_and_follows_restores(army, tmp_path):
    game, _ = army()

    def recruit(game):
        return game.graphs[game.spawn("recruit.scene.toml").path + "/mind"]

    never = game.snapshot()
    recruit(game).rally = Vec3(5)
    alive = game.snapshot()
    game.destroy("recruit.1")
    wiped_out, other = through_json(game.snapshot()), load_game(tmp_path)
    other.restore(wiped_out)
    assert through_json(other.snapshot()) == wiped_out and recruit(other).rally == Vec3(5)
    game.restore(never)
    with pytest.raises(SnapshotError):
        game.restore(alive | {"shared": {"squads": {"west": {"rally": "here"}}}})
    assert game.snapshot() == never and recruit(game).rally == Vec3(0)


@pytest.mark.parametrize(
    ("kind", "ports"),
    [("object.add_to_variable", {"amount": -80.0}), ("object.set_variable", {"value": 20})],
)
def test_the_sword_takes_health_and_the_victims_guard_sees_it(army, kind, ports):
    game, minds = army(kind, object="north/b", variable="health", **ports)
    game.advance(1)
    game.send("go")
    game.advance(2 / 60)
    assert repr(minds["b1"].health) == "20" and minds["b1"].states == ["hurt"]
    assert minds["a1"].health == 100 and minds["deed"].states == ["then"]
    game.destroy("north")
    minds["deed"].send("go")
    assert minds["deed"].states == ["lost"]


def test_a_variable_is_read_with_a_value_for_when_its_object_is_gone(army):
    read = {"type": "object.variable", "object": "c", "variable": "health", "otherwise": 3.0}
    ports = {"object": "d", "variable": "health", "amount": wire("read")}
    game, minds = army("object.add_to_variable", {"read": read}, **ports)
    minds["deed"].send("go")
    game.destroy("c")
    minds["deed"].send("go")
    assert minds["d1"].health == 100 + 100 + 3


@pytest.mark.parametrize(
    ("ports", "message"),
    [
        ({"variable": "helth", "value": 1}, "'c' has no agent variable 'helth'. It has 'health'"),
        ({"variable": "health", "value": 1.5}, "soldier.graph.toml declares it, can't hold 1.5"),
    ],
)
def test_a_wrong_name_or_type_is_an_error_that_changes_nothing(army, ports, message):
    _, minds = army("object.set_variable", object="c", **ports)
    with pytest.raises((LookupError, TypeError), match=message):
        minds["deed"].send("go")
    assert minds["c1"].health == 100
