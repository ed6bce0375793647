import pytest

from support.charts import say, state, to
from support.games import game_of, thing
from support.graphs import ruff, toml
from wirework.compiler import load

LOG = {"log": {"type": "list[str]"}}
EVENTS = {
    "hurt": {"fields": {"damage": {"type": "float", "default": 10.0}}},
    "hurt.fire": {"fields": {"heat": {"type": "int"}}},
}


@pytest.fixture
def victim(write):
    def victim(name="victim", field="damage", events=EVENTS):
        nodes = {"s": state({"on": "hurt", "do": to("tell")}), "tell": say(f"hurt.{field}")}
        text = toml("statechart", variables=LOG, events=events, nodes=nodes)
        return write(f"{name}.graph.toml", text)

    return victim


def game_with(write, *graphs):
    nodes = {f"on_{name}": thing(name) for name in graphs}
    return game_of(write, nodes | {name: {"type": f"{name}.graph.toml"} for name in graphs})


@pytest.mark.parametrize("graph", ["victim", "host"])
@pytest.mark.parametrize(
    ("event", "payload", "message"),
    [
        ("hurt", {"damgae": 99}, "event 'hurt' has no field 'damgae'. Did you mean 'damage'?"),
        ("hurt.fire", {"haet": 1}, "event 'hurt.fire' has no field 'haet'. Did you mean 'heat'?"),
        ("hurt", {"heat": 1}, "has no field 'heat'. It has 'damage'."),
        ("hurt", {"damage": "x"}, "its field 'damage' takes float, and was given 'x'"),
        ("hurt.ice", {"damage": object()}, "its field 'damage' takes float, and was given <obj"),
    ],
)
def test_a_programs_wrong_field_is_refused_at_once(write, victim, graph, event, payload, message):
    victim()
    nodes = {"s": state(entry=to("inner")), "inner": {"type": "victim.graph.toml"}}
    write("host.graph.toml", toml("statechart", nodes=nodes))
    game = game_with(write, graph)
    for receiver in (game, *game.graphs.values()):
        with pytest.raises(TypeError) as refusal:
            receiver.send(event, **payload)
        assert message in str(refusal.value)
    assert [name for name, *_ in game.snapshot()["events"]] == ["level.start"]


def test_a_declared_field_that_the_graph_does_not_read_is_taken(victim):
    graph = load(path := victim())()
    graph.send("hurt.fire", damage=3, heat=1)
    assert graph.log == ["3.0"]
    (module,) = path.parent.glob("build/**/victim.py")
    assert ruff("check", module) == ruff("format", "--check", module) == ""


def test_one_listener_that_knows_a_field_is_enough(write, victim):
    victim()
    victim("witness", "by", {"hurt": {"fields": {"by": {"type": "str"}}}})
    game = game_with(write, "victim", "witness")
    game.send("hurt", by="axe")
    game.send("gossip", about="anything")
    game.step()
    assert [each.log for each in game.graphs.values()] == [["10.0"], ["axe"]]
    with pytest.raises(TypeError, match="no field 'by'"):
        game.send("hurt", to="on_victim", by="axe")
