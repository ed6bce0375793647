import pytest

from support import herds
from support.debugging import GUARD, LEGS, Builder
from wirework.runtime.crowds import uncompiled

SHEEP, HERD = "sheep.graph.toml", "herd/brain"


@pytest.mark.parametrize(
    ("point", "agent"),
    [([0.25, 0.5], "ann"), ([0.25, 0.25], "ann"), ([0.805, 0.5], "bob"), ([0.5, 0.5], None)],
)
def test_a_click_chooses_whoever_shows_there_or_carries_it(client, point, agent):
    assert client.do("choose", agent="bob").do("choose", at=point).debug["chosen"] == agent


def test_the_marker_is_round_the_agent_and_what_it_carries(client):
    marker = client.do("choose", agent="ann/spear").debug["agent"]["marker"]
    assert marker == pytest.approx([0.2, 0.2, 0.3, 0.55])
    client.type("game.destroy('ann')")
    assert client.debug["agent"] == {"name": "ann", "marker": None, "graphs": []}


def test_live_values_are_the_chosen_agents_alone_across_its_graphs(client):
    assert sorted(client.play(20).graphs[GUARD]["active"]) == ["flee", "patrol"]
    ann = client.do("choose", agent="ann/brain").graphs
    assert (ann[GUARD]["active"], ann[LEGS]["running"]) == (["patrol"], ["walk"])
    assert ann[GUARD]["values"]["left"] == ann[GUARD]["values"]["variables.health"] == "25"
    assert client.do("choose", agent="bob").graphs[GUARD]["values"]["left"] == "24"
    [graph] = client.debug["agent"]["graphs"]
    assert graph["states"] == ["flee"]
    assert graph["variables"] == {"floor": "20", "health": "24", "cries": "1"}


def test_agents_are_listed_and_a_slip_gets_a_guess(client):
    agents = client.do("agents").told("agents")["agents"]
    assert agents == [
        {"name": "ann", "sources": [GUARD, LEGS]},
        {"name": "bob", "sources": [GUARD]},
    ]
    assert len(client.do("agents", match="OB").told("agents")["agents"]) == 1
    assert "Did you mean 'bob'?" in client.do("choose", agent="bobb").told("refused")["text"]


def test_one_of_a_crowd_is_debugged_as_any_other(write, start):
    eye = {"type": "scene.camera", "position": [0, 3, 30]}
    builder = Builder(herds.write_game(write, herds.herd() | {"eye": eye}).resolve())
    with uncompiled():
        client = start(builder.load(SHEEP)).play(3)
        assert client.do("agents").told("agents")["crowds"] == {HERD: 4}
        client.type(f"game.crowds['{HERD}'].forwards = Vec3(0, 0, 1)")
        left, top, right, bottom = client.do("choose", agent=f"{HERD}#2").debug["agent"]["marker"]
        client.do("choose").do("choose", at=[(left + right) / 2, (top + bottom) / 2])
        assert client.debug["chosen"] == f"{HERD}#2"
        client.do("set", variable="calls", to="lambs + 2").break_at("count", SHEEP)
        client.type("game.send('call', place=Vec3(1, 2, 3))")
        assert client.play(5).place == (4, f"{HERD}#2", "count")
        assert client.value("[calls, In('called'), wool.g]") == "[7, true, 0]"
        assert client.do("step", by="back").graphs[SHEEP]["active"].count("walking") == 1
        client.do("breakpoints", breakpoints=[]).play(2)
        assert client.type(f"game.crowds['{HERD}'].calls.tolist()")["value"] == "[1, 1, 8, 1]"
        assert sorted(client.graphs[SHEEP]["active"]) == ["alive", "called"]
        assert [4, "state", "called"] in [mark[:3] for mark in client.marks]
        why = client.do("why", source=SHEEP, node="alive", transition=1).told("why")
        assert (why["reason"], why["tick"]) == ("fired", 4)
        late = client.do("choose", agent=f"{HERD}#1").marks
        assert [4, "state", "called", SHEEP, f"{HERD}#1"] in late and client.span == (0, 5, 5)
    builder.shelf.close()
