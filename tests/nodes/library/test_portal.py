import pytest

from support.games import alone, game_of, thing
from support.graphs import faults, through_json, toml
from wirework.runtime.reloading.carrying import carry_over
from wirework.runtime.visibility.regions import Portal

ROOM = {"type": "scene.region", "size": [4, 3, 4]}
DOOR = {"type": "scene.portal", "position": [0, 0, 2]}


def openness(game):
    return [each.data.open for each in game.view().fixtures if isinstance(each.data, Portal)]


def test_logic_closes_a_portal_and_snapshots_saves_and_reloads_hold_that(write):
    later = {"idle": {"type": "chart.state", "transitions": [{"after": 0.05, "to": "busy"}]}}
    later["busy"] = {"type": "chart.state", "entry": {"to": "it"}}
    later["it"] = {"type": "portal.close", "portal": "hall"}
    write("shut.graph.toml", toml("statechart", initial="idle", nodes=later))
    nodes = {"hall": ROOM | {"children": ["door", "brain"]}, "door": DOOR}
    game = game_of(write, nodes := nodes | {"brain": {"type": "shut.graph.toml"}})
    before = through_json(game.snapshot())
    assert openness(game) == [True]
    game.advance(0.1)
    after = through_json(game.snapshot())
    assert openness(game) == [False]
    for snapshot, is_open in ((before, True), (after, False)):
        game.restore(snapshot)
        assert openness(game) == [is_open]
    game.save(slot := game.folder / "closed.save")
    edited = game_of(write, nodes | {"door": DOOR | {"position": [1, 0, 2]}})
    assert openness(carry_over(game, edited.settings)[0]) == [False]
    edited.load(slot)
    assert openness(edited) == [False]


def test_a_path_with_no_portal_is_an_error_only_in_a_scene(write):
    assert "then" in alone(write, "portal.open").states
    with pytest.raises(LookupError, match=r"'a' is no scene\.portal"):
        game_of(write, {"a": thing("b"), "b": {"type": "alone.graph.toml"}}).step()


def test_the_compiler_warns_of_mistakes_also_through_prefabs_and_tables(write):
    write("room.scene.toml", toml("scene", nodes={"room": ROOM | {"position": [0, 0, 2]}}))
    write("rooms.csv", "name,position.x,rotation.y\na,0,0\nb,0,180\nc,9,0\n")
    nodes = {
        "rooms": {"type": "room.scene.toml", "table": "rooms.csv", "position": [5, 0, 0]},
        "between": DOOR | {"position": [5, 0, 0]},
        "astray": DOOR | {"position": [5, 0, 2]},
    }
    found = faults(write("main.scene.toml", toml("scene", nodes=nodes)))
    assert len(found) == 2
    assert "node 'astray': warning: it joins nothing" in str(found)
    assert "node 'rooms': warning: rooms/c: it is sealed" in str(found)


@pytest.mark.parametrize(
    ("node", "message"),
    [(ROOM | {"size": [4, 0, 4]}, "above 0"), ({"type": "scene.region_part"}, "part of nothing")],
)
def test_a_shape_that_means_nothing_is_refused(write, node, message):
    with pytest.raises(ValueError, match=message):
        game_of(write, {"it": node})
