import pytest

from support.charts import note, state, wait
from support.games import alone, doing, game_of, thing, to
from support.graphs import through_json, toml, wire
from wirework.compiler import load
from wirework.runtime import Vec3

LOG = {"log": {"type": "list[str]"}}


def watcher(**interval):
    nodes = {}
    for way, sign in (("enter", "+"), ("leave", "-")):
        nodes[way] = {"type": f"on.{way}", "then": to(f"{way}_note"), **interval}
        nodes[f"{way}_text"] = {
            "type": "math.expression",
            "expression": f"log + ' {sign}' + who",
            "who": wire(f"{way}.object"),
        }
        nodes[f"{way}_note"] = {
            "type": "variable.set",
            "variable": "log",
            "value": wire(f"{way}_text"),
        }
    return toml("activity", variables={"log": {"default": ""}}, nodes=nodes)


@pytest.fixture
def trap(write):
    def trap(objects, volume=None, **interval):
        write("watch.graph.toml", watcher(**interval))
        pit = {"type": "scene.trigger", "tag": "foe", "children": ["watch"], **(volume or {})}
        game = game_of(write, {"pit": pit, "watch": {"type": "watch.graph.toml"}, **objects})
        return game, game.graphs["pit/watch"]

    return trap


def in_pit(write, graph, **objects):
    pit = {"type": "scene.trigger", "tag": "foe", "children": ["mind"]}
    return game_of(write, {"pit": pit, "mind": {"type": f"{graph}.graph.toml"}, **objects})


def foe(x):
    return thing(position=[x, 0, 0], tags=["foe"])


def test_each_crossing_fires_once_and_all_in_the_same_tick(trap):
    game, watch = trap({"a": foe(0), "b": foe(2.1), "c": foe(9), "pal": thing(tags=["pal"])})
    game.advance(1)
    assert watch.log == " +a"
    for name, x in (("a", 1.01), ("b", 0.99), ("c", -0.5)):
        game.world.find(name).position = Vec3(x, 0, 0)
    game.restore(through_json(game.snapshot()))
    game.step()
    assert sorted(watch.log.split()) == ["+a", "+b", "+c", "-a"]
    watch.log = ""
    game.destroy("c")
    game.advance(1)
    assert watch.log == " -c" and game.view().models == {}


@pytest.mark.parametrize(
    ("interval", "tick"), [({}, 3), ({"frames": 10}, 11), ({"seconds": 0.5}, 31)]
)
def test_it_looks_at_its_interval(trap, interval, tick):
    box = {"shape": "box", "size": [8, 1, 1], "position": [10, 0, 0]}
    game, watch = trap({"a": foe(0)}, box, **interval)
    game.advance(2 / 60)
    game.world.find("a").position = Vec3(6.1, 0, 0)
    while not watch.log and game.clock.tick < 99:
        game.step()
    assert game.clock.tick == tick


def test_a_crowd_that_enters_at_once_is_all_told_of(trap):
    game, watch = trap({})
    for number in range(1_200):
        game.world.add(f"o{number}", tags=["foe"])
    game.advance(3 / 60)
    assert len(set(watch.log.split())) == 1_200


def test_it_needs_a_volume_in_a_game_and_is_quiet_alone(write):
    lone = load(write("watch.graph.toml", watcher()))()
    lone.advance(1)
    assert lone.log == ""
    game = game_of(write, {"rock": thing("watch"), "watch": {"type": "watch.graph.toml"}})
    with pytest.raises(LookupError, match=r"'rock' has no volume\. Make it a scene\.trigger"):
        game.step()


@pytest.mark.parametrize(("keys", "log"), [({}, ["a", "b"]), ({"again": "ignore"}, ["a"])])
def test_a_response_that_takes_time_is_made_to_each_object(write, keys, log):
    nodes = {
        "enter": {"type": "on.enter", "then": to("pause"), **keys},
        "pause": wait(0.1, then=to("keep")),
        "more": {"type": "math.expression", "expression": "log + [o]", "o": wire("enter.object")},
        "keep": {"type": "variable.set", "variable": "log", "value": wire("more")},
    }
    write("slow.graph.toml", toml("activity", variables=LOG, nodes=nodes))
    game = in_pit(write, "slow", a=foe(0), b=foe(0))
    game.advance(1)
    assert game.graphs["pit/mind"].log == log


def test_a_nested_trigger_tells_of_a_crowd_at_once_and_unheard_by_wildcards(write):
    write("watch.graph.toml", watcher())
    nodes = {
        "s": state({"on": "*", "do": to("tell")}, entry=[to("watch"), to("eavesdrop")]),
        "watch": {"type": "watch.graph.toml"},
        "eavesdrop": {"type": "event.wait", "event": "*", "then": to("tell")},
        "tell": note("heard"),
    }
    write("host.graph.toml", toml("statechart", variables=LOG, nodes=nodes))
    game = in_pit(write, "host", a=foe(0), b=foe(0), c=foe(0))
    assert game._pending.pop(0).name == "level.start"  # which a wildcard would rightly hear
    game.step()
    host = game.graphs["pit/mind"]
    assert host.snapshot()["nodes"]["watch"]["variables"]["log"] == " +a +b +c" and host.log == []


def test_waiting_for_an_object_ends_when_one_comes_or_at_once_if_one_is_there(write):
    write("wait.graph.toml", doing("object.wait_inside"))
    game = in_pit(write, "wait", a=foe(9))
    mind = game.graphs["pit/mind"]
    game.advance(1)
    assert mind.states == ["busy"]
    game.world.find("a").position = Vec3()
    game.step()
    assert mind.states == ["then"] and mind.snapshot()["nodes"]["it"] == {"object": "a"}
    mind.send("go")
    assert mind.states == ["then"]
    assert alone(write, "object.wait_inside", trigger="").states == ["lost"]
