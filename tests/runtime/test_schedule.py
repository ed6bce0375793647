from collections import Counter

import pytest

from support.charts import note, say, state
from support.games import game_of, thing, to
from support.graphs import through_json, toml, wire
from wirework.compiler import load_game
from wirework.runtime import Actor, Game, Statechart, Vec3

SLEEPER = {
    "inputs": {"name": {"default": ""}, "nap": {"default": 1.0}},
    "nodes": {
        "rung": {"type": "on.event", "event": "bell", "then": to("doze")},
        "doze": {"type": "flow.wait", "seconds": wire("inputs.nap"), "then": to("answer")},
        "answer": {"type": "event.wait", "event": "roll.call", "then": to("say")},
        "say": {"type": "flow.log", "message": wire("inputs.name")},
    },
}


@pytest.fixture
def dormitory(write):
    def dormitory(*naps):
        write("sleeper.graph.toml", toml("activity", **SLEEPER))
        nodes = {}
        for n, nap in enumerate(naps):
            nodes[f"o{n}"] = thing(f"g{n}")
            nodes[f"g{n}"] = {"type": "sleeper.graph.toml", "name": f"o{n}", "nap": nap}
        return game_of(write, nodes)

    return dormitory


def said(capsys):
    return [line.split()[-1] for line in capsys.readouterr().err.splitlines()]


def test_a_tick_touches_only_the_graphs_that_are_due_or_listening(dormitory, monkeypatch):
    game = dormitory(0.5, 9, 9)
    game.send("bell")
    game.step()
    touched = Counter()
    for method in ("update", "_deliver", "_listening"):

        def counted(actor, *arguments, call=getattr(Actor, method)):  # noqa: B008
            touched[actor.name] += 1
            return call(actor, *arguments)

        monkeypatch.setattr(Actor, method, counted)
    game.step()
    touched.clear()
    for _ in range(60):
        game.send("gossip")
        game.send("roll", to="o1")
        game.step()
    assert touched.keys() == {"o0"} and touched["o0"] < 5
    game.send("roll.call.loud")
    game.step()
    assert touched.keys() == {"o0"} and game.graphs["o0/g0"].running == []


def test_graphs_hear_in_the_trees_order_whenever_they_began_to_listen(dormitory, capsys):
    game = dormitory(0.3, 0.1, 0.4, 0.2)
    game.send("bell")
    game.advance(1)
    saved = through_json(game.snapshot())
    for _ in range(2):
        game.send("roll.call")
        game.step()
        assert said(capsys) == ["o0", "o1", "o2", "o3"]
        game.restore(saved)


def test_a_graph_that_is_sent_to_or_restored_directly_is_not_forgotten(dormitory, capsys):
    game = dormitory(0.5)
    game.advance(1)
    sleeper = game.graphs["o0/g0"]
    sleeper.send("bell")
    dozing = sleeper.snapshot()
    for _ in range(2):
        game.advance(1)
        game.send("roll.call")
        game.advance(1)
        assert said(capsys) == ["o0"]
        sleeper.restore(dozing)


def test_after_an_error_the_graphs_that_missed_their_turn_go_on(write):
    nodes = {
        "s": {"type": "chart.state", "tick": to("count")},
        "count": {"type": "variable.set", "variable": "n", "value": {"expr": "n + 1 / d"}},
    }
    write("sum.graph.toml", toml("statechart", variables={"n": 0.0, "d": 1}, nodes=nodes))
    graph = {"type": "sum.graph.toml"}
    game = game_of(write, {"a": thing("x", "y"), "x": graph, "y": graph})
    first, second = game.graphs.values()
    first.d = 0
    with pytest.raises(ZeroDivisionError):
        game.step()
    first.d = 1
    game.advance(1)
    assert first.n == second.n == 60


def test_a_payload_goes_to_a_relative_path_and_is_saved_on_its_way(write):
    events = {"hit": {"fields": {"at": {"type": "vec3"}, "by": {"type": "str"}}}}
    blade = {
        "begin": {"type": "on.start", "then": to("tell")},
        "tell": {
            "type": "event.send",
            "event": "hit",
            "receiver": "..",
            "at": [1, 2, 3],
            "by": wire("me"),
        },
        "me": {"type": "object.path"},
    }
    knight = {
        "struck": {"type": "on.event", "event": "hit", "then": [to("where"), to("who")]},
        "where": {"type": "variable.set", "variable": "at", "value": {"expr": "hit.at"}},
        "who": {"type": "variable.set", "variable": "by", "value": {"expr": "hit.by"}},
    }
    variables = events["hit"]["fields"]
    write("blade.graph.toml", toml("activity", events=events, nodes=blade))
    write("mind.graph.toml", toml("activity", events=events, variables=variables, nodes=knight))
    nodes = {"knight": thing("mind", "sword"), "sword": thing("blade")}
    game = game_of(write, nodes | {n: {"type": f"{n}.graph.toml"} for n in ("mind", "blade")})
    game.restore(through_json(game.snapshot()))
    game.step()
    mind = game.graphs["knight/mind"]
    assert (mind.at, mind.by) == (Vec3(1, 2, 3), "knight/sword")


@pytest.mark.parametrize("is_restored", [False, True])
def test_events_that_an_error_held_up_are_delivered_once_and_in_order(write, is_restored):
    nodes = {
        "s": state({"on": "ping", "do": to("divide")}, {"on": "pong", "do": to("answer")}),
        "divide": say("ping.value // d"),
        "answer": note("pong"),
    }
    sections = {
        "variables": {"d": 1, "log": {"type": "list[str]"}},
        "events": {"ping": {"type": "int"}},
    }
    write("ear.graph.toml", toml("statechart", nodes=nodes, **sections))
    ears = {name: {"type": "ear.graph.toml"} for name in "wxyz"}
    game = game_of(write, {"a": thing("w", "x", "y"), "b": thing("z"), **ears})
    game.graphs["a/x"].d = 0
    game.send("ping", value=7)
    game.send("pong")
    with pytest.raises(ZeroDivisionError):
        game.step()
    if is_restored:
        saved, game = through_json(game.snapshot()), load_game(game.folder)
        game.restore(saved)
    game.send("ping", to="b", value=8)
    game.advance(1)
    logs = [" ".join(each.log) for each in game.graphs.values()]
    assert logs == ["7 pong", "pong", "7 pong", "7 pong 8"]


def test_a_busy_chart_skips_its_guards_between_timers_and_misses_nothing(write, monkeypatch):
    leaving = [
        {"if": "is_late", "poll": 0.25, "to": "resting"},
        {"on": "halt", "to": "resting"},
        {"after": 0.9, "to": "resting"},
    ]
    nodes = {
        "going": {"type": "chart.state", "entry": to("walk"), "transitions": leaving},
        "resting": {"type": "chart.state", "transitions": [{"after": 0.1, "to": "going"}]},
        "walk": {"type": "move.to", "point": [6, 0, 0], "arrived": to("there")},
        "there": {"type": "chart.state"},
    }
    chart = toml("statechart", initial="going", variables={"is_late": False}, nodes=nodes)
    write("errand.graph.toml", chart)
    game = game_of(write, {"o": thing("errand"), "errand": {"type": "errand.graph.toml"}})

    def history(game):
        graph, seen = game.graphs["o/errand"], []
        for tick in range(300):
            graph.is_late = tick in range(70, 90)
            if tick == 110:
                game.send("halt")
            if tick == 130:
                graph.send("halt")
            game.step()
            seen.append((graph.snapshot(), game.world.find("o").position))
        assert graph.states == ["there"]
        return seen

    kept, keep_on = [], Statechart._keep_on
    monkeypatch.setattr(Statechart, "_keep_on", lambda *all: kept.append(keep_on(*all)) or kept[-1])
    quick = history(game)
    assert sum(kept) > 140
    monkeypatch.setattr(Statechart, "_keep_on", lambda *_: False)
    assert quick == history(Game(game.settings, game.folder))
