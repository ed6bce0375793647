import math
import re
from pathlib import Path

import pytest

from support.games import alone, doing, game_of, near, thing, to
from support.graphs import toml, wire
from wirework.compiler import load
from wirework.runtime import Vec3

MANUAL = (Path(__file__).parents[3] / "docs/actions.md").read_text("utf-8")
COLLECTOR, SPIKES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


def test_the_manuals_guards_race_for_a_coin_and_go_back_to_their_route(write):
    write("guard.graph.toml", COLLECTOR)
    mind = {"type": "guard.graph.toml"}
    nodes = {"a": thing("a1"), "b": thing("b1", position=[-0.5, 0, 0]), "a1": mind, "b1": mind}
    coins = {"near": [3, 0, -2], "far": [30, 0, 0]}
    game = game_of(write, nodes | {n: thing(position=at, tags=["coin"]) for n, at in coins.items()})
    game.advance(1)
    assert [each.states for each in game.graphs.values()] == [["fetch"], ["fetch"]]
    game.advance(2.5)
    assert [each.path for each in game.world.tagged("coin")] == ["far"]
    assert [each.states for each in game.graphs.values()] == [["patrol"], ["patrol"]]
    assert tuple(game.world.find("a").position) == near(4, 0, 0)


def test_the_manuals_spikes_hurt_whoever_steps_on_them(write):
    write("spikes.graph.toml", SPIKES)
    health = {"health": {"default": 100.0, "scope": "agent"}}
    write(
        "life.graph.toml",
        toml("statechart", variables=health, nodes={"s": {"type": "chart.state"}}),
    )
    nodes = {"pit": {"type": "scene.trigger", "children": ["spikes"]}}
    nodes |= {n: {"type": f"{n}.graph.toml"} for n in ("spikes", "life")}
    game = game_of(write, nodes | {"hero": thing("life", tags=["hero"])})
    game.advance(1)
    assert game.graphs["hero/life"].health == 90


def test_a_loop_can_destroy_the_nearest_until_there_is_none_within_one_step(write):
    def keep(variable, source):
        return {"type": "variable.set", "variable": variable, "value": wire(source)}

    nodes = {
        "blast": {"type": "on.event", "event": "blast", "then": to("each")},
        "each": {"type": "flow.repeat", "count": 9, "body": to("look")},
        "look": {"type": "object.find_nearest", "tag": "foe", "radius": 5, "found": to("kill")},
        "kill": {"type": "object.destroy", "object": wire("look.object"), "then": to("tally")},
        "tally": {"type": "variable.set", "variable": "kills", "value": {"expr": "kills + 1"}},
        "asked": {"type": "on.event", "event": "ask", "then": [to("keep_gap"), to("keep_lives")]},
        "gap": {"type": "object.distance", "target": "../cart/b"},
        "lives": {"type": "object.exists", "object": "cart/b"},
        "keep_gap": keep("gap_", "gap"),
        "keep_lives": keep("lives_", "lives"),
    }
    variables = {"kills": 0, "gap_": 0.0, "lives_": False}
    write("bomb.graph.toml", toml("activity", variables=variables, nodes=nodes))
    scene = {"bomb": thing("fuse"), "fuse": {"type": "bomb.graph.toml"}}
    scene |= {
        n: thing(position=[0, 0, z], tags=["foe"]) for n, z in zip("abc", (1, 4, 6), strict=True)
    }
    game = game_of(write, scene | {"cart": thing("b", position=[3, 0, 0])})
    fuse = game.graphs["bomb/fuse"]
    for event, answer in (
        ("ask", (0, 5, True)),
        ("blast", (2, 5, True)),
        ("ask", (2, math.inf, False)),
    ):
        game.send(event)
        game.step()
        assert (fuse.kills, fuse.gap_, fuse.lives_) == answer
    assert [each.position for each in game.world.tagged("foe")] == [Vec3(0, 0, 6)]


def test_a_behaviour_tree_in_a_scene_takes_none_and_lost_for_failures(write):
    nodes = {
        "choose": {"type": "behavior.selector", "children": ["fetch", "home"]},
        "fetch": {"type": "behavior.sequence", "children": ["look", "go", "take"]},
        "look": {"type": "object.find_nearest", "tag": "coin"},
        "go": {"type": "move.to", "target": wire("look.object")},
        "take": {"type": "object.destroy", "object": wire("look.object")},
        "home": {"type": "move.to", "point": [0, 0, -1]},
    }
    write("miser.graph.toml", toml("behavior", nodes=nodes))
    coins = {f"c{x}": thing(position=[x, 0, 0], tags=["coin"]) for x in (1, 9)}
    game = game_of(write, {"miser": thing("mind"), "mind": {"type": "miser.graph.toml"}, **coins})
    game.advance(1)
    assert [each.path for each in game.world.tagged("coin")] == ["c9"]
    game.destroy("c9")
    game.advance(3)
    assert tuple(game.world.find("miser").position) == near(0, 0, -1)


@pytest.mark.parametrize(
    ("kind", "ports", "exit"),
    [
        ("object.destroy", {}, "then"),
        ("object.add_to_variable", {"variable": "health"}, "lost"),
        ("object.set_variable", {"variable": "health", "value": 0}, "lost"),
        ("tween.position", {"end": [1, 0, 0]}, "lost"),
    ],
)
def test_an_action_on_an_empty_path_leaves_the_graphs_own_object_alone(write, kind, ports, exit):
    write("mind.graph.toml", doing(kind, object="", **ports))
    game = game_of(write, {"hero": thing("mind"), "mind": {"type": "mind.graph.toml"}})
    game.advance(2)
    assert game.graphs["hero/mind"].states == [exit]
    assert game.world.find("hero").position == Vec3()


@pytest.mark.parametrize(
    ("node", "of_empty", "of_own"),
    [
        ({"type": "object.exists"}, False, True),
        ({"type": "object.path"}, "", "self"),
        ({"type": "object.distance", "target": "."}, math.inf, 0),
    ],
)
def test_an_empty_path_is_no_object_and_a_dot_is_the_default(write, node, of_empty, of_own):
    def read(**keys):
        text = toml("function", nodes={"it": node | keys}, outputs={"value": wire("it")})
        return load(write("read.graph.toml", text))()().value

    assert (read(object=""), read(object="."), read()) == (of_empty, of_own, of_own)


def test_a_node_with_no_way_out_says_that_its_path_is_empty(write):
    with pytest.raises(LookupError, match="its path is empty"):
        alone(write, "object.set_position", object="", position=[1, 0, 0])


def test_an_object_is_turned_and_sized_at_once(write):
    turned = alone(write, "object.set_rotation", rotation=[0, 90, 0]).context
    assert tuple(turned.world.forward(turned.object)) == near(1, 0, 0)
    assert tuple(alone(write, "object.set_scale", scale=[1, 2, 3]).context.object.scale) == (
        1,
        2,
        3,
    )
