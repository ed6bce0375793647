import pytest

from support.debugging import GUARD, LEGS


def test_a_breakpoint_stops_before_its_node_with_that_moments_values(client):
    client.break_at("bleed", condition="left == 37 and floor == 20").play(50)
    assert client.place == (3, "bob", "bleed")
    assert client.told("state")["playing"] is False
    assert client.graphs[GUARD]["numbers"]["variables.health"] == 38
    assert client.graphs[GUARD]["numbers"]["left"] == 37
    assert LEGS not in client.graphs  # which is Ann's
    assert client.debug["breakpoints"] == [{"hits": 1, "error": ""}]
    assert client.do("choose", agent="ann").value("health") == "37"
    assert client.do("step").place is None and client.tick == 3


def test_states_and_transitions_stop_before_what_they_do(client):
    points = [{"node": "flee"}, {"node": "patrol", "transition": 0}]
    client.do("breakpoints", breakpoints=[each | {"source": GUARD} for each in points]).play(50)
    stop = client.debug["stop"]
    assert (client.tick, stop["at"], stop["breakpoint"]) == (16, "transition", 1)
    assert client.value("In('patrol')") == "true"
    assert client.play(50).place == (16, "bob", "flee")
    assert client.value("[In(flee), cries]") == "[true, 0]"
    assert client.play(5).place is None and client.do("choose", agent="bob").value("cries") == "1"


def test_a_breakpoint_may_be_for_the_chosen_agent_alone(client):
    assert client.break_at("bleed", only_chosen=True).play(2).place is None
    assert client.do("choose", agent="bob").play(5).place == (3, "bob", "bleed")
    assert client.play(5).place == (4, "bob", "bleed")


def test_steps_by_node_keep_to_the_chosen_agent_across_ticks(client):
    client.do("choose", agent="bob")
    places = [client.do("step", by="node").place for _ in range(6)]
    assert places == [(t, "bob", node) for t in (1, 2) for node in ("less", "left", "bleed")]
    assert client.do("step", by="back").place is None and client.span == (0, 1, 1)


def test_a_step_by_node_gives_up_on_an_agent_that_does_nothing(client):
    client.play(20).do("choose", agent="bob").do("step", by="node")
    assert (client.place, client.tick) == (None, 620) and "No node" in client.told("log")["text"]


def test_stopping_and_looking_never_changes_the_game(client, start):
    client.do("time", on=True).do("choose", at=[0.25, 0.5])
    while client.tick < 18:
        client.do("step", by="node").do("agents").value("health + left")
        client.do("why", source=GUARD, node="patrol", transition=0)
    client.do("step").do("seek", tick=4).do("why", source=GUARD, node="patrol", transition=0)
    client.play(50, replay=True)
    assert client.tick == 18 and client.snapshot() == start().play(18).snapshot()


@pytest.mark.parametrize("condition", ["1 / 0 > 1", "helth < 3", "health", "health <", "open('x')"])
def test_a_wrong_condition_is_shown_and_harms_nothing(client, condition):
    client.break_at("bleed", condition=condition).play(3)
    assert (client.place, client.tick) == (None, 3) and client.debug["breakpoints"][0]["error"]


def test_a_seek_abandons_a_stopped_tick(client, start):
    client.break_at("flee").play(50).do("seek", tick=99)
    assert client.span == (0, 15, 15) and client.graphs[GUARD]["active"] == ["patrol"]
    client.do("breakpoints", breakpoints=[]).play(5)
    assert client.snapshot() == start().play(20).snapshot()


def test_a_tick_is_abandoned_even_if_a_node_swallows_everything(client):
    client.type(
        "import contextlib\n"
        "brain, tick = game.graphs['ann/brain'], type(game.graphs['ann/brain'])._work\n"
        "def careless(self):\n"
        "    with contextlib.suppress(BaseException):\n"
        "        tick(self)\n"
        "type(brain)._work = careless\n"
    )
    client.break_at("bleed", condition="health == 38").play(9).do("step", by="back")
    client.type("del type(brain)._work")
    assert client.span == (0, 2, 2) and client.value("health") == "38"


def test_a_reload_abandons_a_stopped_tick_and_keeps_the_breakpoints(client, builder):
    client.break_at("flee").play(50).send(builder.load(GUARD, "health < 25", "health < 23"))
    assert client.told("loaded")["failure"] == "" and client.span == (0, 15, 15)
    assert client.play(50).place == (18, "bob", "flee")


def test_a_recorded_tick_can_be_stepped_through_without_losing_the_future(client):
    client.play(30).do("seek", tick=10).break_at("flee").play(50, replay=True)
    assert client.place == (16, "bob", "flee") and client.type("health")["value"] == "24.0"
    assert client.do("step").span == (0, 16, 30)
    client.do("step", by="back").do("step").do("seek", tick=2)
    assert client.span == (0, 2, 30)


def test_each_nodes_calls_are_timed_without_the_stops(client):
    assert client.debug["times"] is None
    client.do("time", on=True).break_at("less", condition="health == 39").play(9)
    client.type("import time; time.sleep(0.1)")
    times = client.do("breakpoints", breakpoints=[]).do("step").debug["times"]
    calls, seconds = times["graphs"][GUARD]["less"]
    assert (times["ticks"], calls) == (2, 4) and seconds < 0.1
    times = client.do("choose", agent="ann").play(3).debug["times"]["graphs"]
    assert times[GUARD]["less"][0] == times[LEGS]["walk"][0] == 3 and times[LEGS]["walk"][1] > 0
    assert times[GUARD]["bleed"][0] == 3


@pytest.mark.parametrize(
    "command",
    [
        {"do": "fly"},
        {"do": ["seek"]},
        {"do": "seek"},
        {"do": "seek", "tick": "3"},
        {"do": "choose", "at": [2, 0]},
        {"do": "choose", "agent": "eye"},
        {"do": "budget", "bytes": 0},
        {"do": "set", "variable": "health", "to": "1"},
        {"do": "why", "source": "none.graph.toml", "node": "a"},
        {"do": "why", "source": GUARD, "node": "patrol", "transition": 9},
        {"do": "open", "path": "no such file"},
    ],
)
def test_a_wrong_command_is_refused_in_a_line(client, command):
    assert "\n" not in client.send(command).told("refused")["text"]
    assert [each["is"] for each in client.heard] == ["refused"] and client.play(2).tick == 2


def test_a_breakpoint_in_the_games_start_stops_before_the_first_tick(client, start):
    points = [{"source": GUARD, "node": "patrol", "condition": "floor == 20"}]
    client.do("breakpoints", breakpoints=[*points, {"source": LEGS, "node": "walk"}])
    assert client.play(9).place == (0, "ann", "walk") and client.debug["stop"]["at"] == "start"
    assert client.play(9).place == (0, "bob", "patrol") and client.value("floor") == "20"
    client.do("breakpoints", breakpoints=points).play(9)
    assert (client.place, client.debug["agent"]) == (None, None)
    assert client.snapshot() == start().play(9).snapshot()


def test_a_condition_on_an_action_reads_what_feeds_it_in_that_tick(builder, start):
    setting = 'type = "variable.set"\nvariable = "health"\n\n[nodes.bleed.value]'
    client = start(builder.load(GUARD, setting, 'type = "flow.log"\n[nodes.bleed.message]'))
    assert client.break_at("bleed", condition="left == 39").play(1).place == (1, "ann", "bleed")
    assert client.do("step", by="node").place == (1, "ann", "walk")
