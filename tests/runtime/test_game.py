import pytest

from support.graphs import through_json, toml, wire
from wirework.compiler import load_game
from wirework.runtime import SnapshotError, WireworkError

CRIER = {
    "inputs": {"receiver": {"default": "*"}},
    "variables": {"heard": 0, "luck": 0.0},
    "nodes": {
        "s": {
            "type": "chart.state",
            "transitions": [
                {"on": "speak", "do": {"to": "cry"}},
                {"on": "news", "do": {"to": "count"}},
            ],
        },
        "cry": {"type": "event.send", "event": "news", "receiver": wire("inputs.receiver")},
        "count": {
            "type": "variable.set",
            "variable": "heard",
            "value": {"expr": "heard + 1"},
            "then": {"to": "draw"},
        },
        "draw": {"type": "variable.set", "variable": "luck", "value": wire("roll")},
        "roll": {"type": "random.number"},
    },
}


@pytest.fixture
def town(write, tmp_path):
    write("wirework.toml", 'scene = "town.scene.toml"')
    write("crier.graph.toml", toml("statechart", **CRIER))
    nodes = {name: {"type": "scene.object", "children": [f"{name}1"]} for name in "abc"}
    nodes |= {f"{name}1": {"type": "crier.graph.toml"} for name in "abc"}
    nodes["b1"]["receiver"] = "c"
    write("town.scene.toml", toml("scene", nodes=nodes))
    return lambda seed=0: load_game(tmp_path, seed=seed)


def each(game, variable):
    return [getattr(graph, variable) for graph in game.graphs.values()]


def test_the_sender_hears_an_event_at_once_and_the_others_once_on_the_next_tick(town):
    game = town()
    game.send("speak", to="a")
    assert each(game, "heard") == [0, 0, 0]
    game.step()
    assert each(game, "heard") == [1, 0, 0]
    game.advance(1.0)
    assert each(game, "heard") == [1, 1, 1] and game.clock.tick == 61


def test_an_event_for_one_object_reaches_no_other(town):
    game = town()
    game.send("speak", to="b")
    game.send("news", to="")
    game.advance(1.0)
    assert each(game, "heard") == [0, 0, 1]
    with pytest.raises(ValueError, match="'d', which is not in the scene"):
        game.send("speak", to="d")


def test_random_numbers_differ_by_object_and_by_seed_and_repeat(town):
    def luck(seed):
        game = town(seed)
        game.send("news")
        game.step()
        return each(game, "luck")

    assert luck(1) == luck(1) and len({*luck(1), *luck(2)}) == 6


def test_a_snapshot_holds_the_events_that_are_on_their_way(town):
    first, second = town(7), town()
    first.send("speak", to="a")
    first.step()
    second.restore(through_json(first.snapshot()))
    for game in (first, second):
        game.step()
    assert each(second, "heard") == [1, 1, 1] and second.snapshot() == first.snapshot()


@pytest.mark.parametrize(
    "damage",
    [
        {"objects": {"gone": {}}},
        {"objects": {"a": {"position": [1]}}},
        {"graphs": {"gone/brain": {}}},
        {"graphs": {"c/c1": {"format": 1, "active": ["gone"]}}},
        {"clock": "soon"},
        {"format": None},
    ],
)
def test_a_snapshot_that_does_not_fit_leaves_the_game_as_it_was(town, damage):
    game = town()
    early = game.snapshot()
    game.send("news")
    game.step()
    late = game.snapshot()
    with pytest.raises(SnapshotError):
        game.restore(early | damage)
    assert game.snapshot() == late


def test_one_chart_of_a_game_cannot_move_everyones_clock(town):
    with pytest.raises(WireworkError, match="Advance the game"):
        town().graphs["a/a1"].advance(1.0)
