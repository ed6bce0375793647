import pytest

from support.debugging import GUARD, LEGS
from wirework.compiler import load
from wirework.runtime.debugging import asking
from wirework.runtime.replay import Recorder, Timeline
from wirework.runtime.solo import solo_game

MENDED = GUARD, "health < 25", "health <= 25"


def test_scrubbing_shows_each_tick_as_it_was(client):
    client.do("choose", agent="bob").value("[health, left]")
    seen = {}
    for tick in range(1, 21):
        client.do("step")
        seen[tick] = (
            client.graphs,
            client.debug["watches"],
            client.debug["agent"],
            client.snapshot(),
        )
    for tick in (3, 4, 16, 15, 20, 1, 19):
        client.do("seek", tick=tick)
        now = client.graphs, client.debug["watches"], client.debug["agent"], client.snapshot()
        assert now == seen[tick] and client.span == (0, tick, 20)


def test_a_value_from_long_before_is_still_shown(client):
    client.play(400).do("choose", agent="bob").do("seek", tick=300)
    assert client.value("left") == "24"


def test_of_a_burst_of_seeks_only_the_last_is_made(client, monkeypatch):
    client.play(20)
    ends, replay = [], Timeline.replay
    monkeypatch.setattr(Timeline, "replay", lambda *a: (ends.append(a[2]), replay(*a)))
    client.send(*({"do": "seek", "tick": tick} for tick in (15, 10, 5)))
    assert client.tick == max(ends) == 5


def test_a_drag_replays_only_its_ticks_and_its_end_looks_back(client, monkeypatch):
    client.play(20)
    starts, replay = [], Timeline.replay
    monkeypatch.setattr(Timeline, "replay", lambda *a: (starts.append(a[1]), replay(*a)))
    monkeypatch.setattr(client.debugger._run, "ticks_in", lambda *_: 5)
    client.do("seek", tick=10, hurry=True).do("seek", tick=10)
    assert (starts, client.tick) == ([10, 6, 10], 10)


def test_of_a_state_that_was_left_long_ago_it_says_where_to_look(client, monkeypatch):
    monkeypatch.setattr(asking, "LOOK_BACK_TICKS", 1)
    client.play(80).do("choose", agent="bob").do("why", source=GUARD, node="patrol", transition=0)
    assert "'flee' is. It was last entered at tick 0" in client.told("why")["text"]


def test_a_designer_reads_why_a_guard_never_flees_and_mends_it_in_the_past(client, builder):
    client.play(40).do("choose", agent="ann").do("seek", tick=20)
    why = client.do("why", source=GUARD, node="patrol", transition=0).told("why")
    assert (why["reason"], why["graph"], why["tick"]) == ("guard", "ann/brain", 20)
    assert "health was 25" in why["text"] and client.span == (0, 20, 40)
    client.send(builder.load(*MENDED)).play(3)
    assert client.span == (0, 23, 23) and client.graphs[GUARD]["active"] == ["flee"]
    assert [mark[:3] for mark in client.marks if mark[0] > 1] == [
        [20, "edit", "The graphs were edited"],
        [21, "state", "flee"],
    ]
    # The new guard would have had her flee at tick 15.
    assert client.do("seek", tick=18).graphs[GUARD]["active"] == ["patrol"]
    assert client.play(1).span == (0, 19, 19) and client.graphs[GUARD]["active"] == ["flee"]
    assert [mark[:2] for mark in client.marks if mark[0] > 1] == [[19, "state"]]


def test_marks_are_the_chosen_agents_even_if_he_is_chosen_late(client):
    client.play(5).type("game.send('hurt', to='bob', damage=10.0)")
    assert [mark[1] for mark in client.play(5).marks] == ["change"]
    marks = [mark[:3] for mark in client.do("choose", agent="bob").marks if mark[1] != "change"]
    assert marks == [[0, "state", "patrol"], [6, "event", "hurt"], [6, "state", "flee"]]
    assert client.value("hurt.damage") == "10"


def test_an_error_is_marked_and_can_be_left_by_scrubbing(client):
    client.play(2).do("choose", agent="ann").do("set", variable="health", to="13")
    client.send({"do": "set", "variable": "floor", "to": "0"})
    assert client.do("step").told("fault")["node"] == "less"
    assert [3, "error", "Node 'less': AssertionError: unlucky", "", ""] in client.marks
    assert client.do("seek", tick=1).play(9).span == (0, 10, 10)
    assert "error" not in [mark[1] for mark in client.marks]


def test_the_timeline_keeps_to_its_budget(client):
    client.do("budget", bytes=2**16).do("choose", agent="ann")
    for number in range(110):
        client.do("set", variable="cries", to=str(number + 1)).do("step")
    assert client.debug["timeline"]["bytes"] <= 2**16 and client.span[0] > 0
    assert client.do("seek", tick=0).tick == client.span[0]


def test_a_saved_timeline_opens_at_its_end(client, start, builder, tmp_path):
    path = str(tmp_path / "run.trace")
    client.play(5).do("choose", agent="ann").do("set", variable="cries", to="7").play(20)
    assert client.do("save", path=path).told("saved") == {"is": "saved", "path": path}
    for other in (start().play(3).do("open", path=path), start(builder.first | {"trace": path})):
        assert other.told("opened")["changes"] == [] and not other.debug["playing"]
        assert other.span == (0, 25, 25) and other.snapshot() == client.snapshot()
        assert [16, "state", "flee"] in [each[:3] for each in other.do("choose", agent="bob").marks]


def test_a_lone_graphs_trace_opens_with_its_error_and_takes_edits(client, start, builder, tmp_path):
    graph, path = load(builder.root / GUARD), tmp_path / "lone.trace"
    with Recorder(lambda: solo_game(graph, builder.root, inputs={"floor": 13.0}), path) as recorder:
        recorder.game.advance(0.1)
        recorder.game.graph.health = 13.0
        recorder.replaced()
        with pytest.raises(AssertionError):
            recorder.game.step()
    assert "the trace is of" in client.do("open", path=str(path)).told("refused")["text"]
    lone = start(builder.load(alone=True) | {"trace": str(path)})
    assert "unlucky" in lone.told("log")["text"] and lone.marks[-1][:2] == [7, "error"]
    assert lone.do("seek", tick=3).value("[health, floor]") == "[37, 13]"
    lone.send(builder.load(GUARD, "health < 25", "health < 36", alone=True)).play(2)
    assert lone.graphs[GUARD]["active"] == ["flee"] and LEGS not in lone.graphs


def test_a_game_that_cant_be_saved_runs_on_and_says_why_it_cant_rewind(client):
    client.type("game.graphs['ann/brain'].cries = object()")
    assert client.play(3).tick == 3 and "not plain data" in client.debug["timeline"]["problem"]
    assert "can't be rewound" in client.do("seek", tick=1).told("refused")["text"]
