"""What the debugger tells of animation graphs."""

import pytest

from support.animated_games import clip, figure, moves, orders
from support.animation_graphs import animation, cross_fade, marks
from support.charts import state
from support.debugging import Builder, Client
from support.games import thing
from support.graphs import toml, wire
from support.rigs import arm
from wirework.runtime import trace
from wirework.runtime.animation.graph import AnimationGraph
from wirework.runtime.crowds import uncompiled

MOVES, LAYER = "moves.graph.toml", "layer.graph.toml"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    """The hero has a chart, the extra has only an animator, and the herd is a crowd."""
    root = tmp_path_factory.mktemp("weighed")
    layer = {
        "wave": clip("bend", loop=False, marks=marks(top=0.25)),
        "arms": cross_fade({"calm": "inputs.base", "greet": "wave"}, seconds=0.5),
    }
    graph = moves(
        doubled={"type": "math.multiply", "a": wire("inputs.pace"), "b": 2.0},
        still=clip("rest", speed=wire("doubled")),
        over={"type": LAYER, "base": wire("ease")},
        motions=cross_fade({"idle": "over", "strike": "swing", "walk": "stride"}),
    )
    nodes = figure("hero", "brain", animator={"type": MOVES, "pace": 0.25})
    nodes |= figure("extra", animator={"type": MOVES, "pace": 0.75})
    nodes |= {"brain": {"type": "brain.graph.toml"}, "idler": thing("mind")}
    nodes |= {"mind": {"type": "herd.graph.toml"}, "wits": {"type": "herd.graph.toml"}}
    crowd = {"type": "scene.crowd", "model": "arm.glb", "count": 3, "children": ["wits", "gait"]}
    nodes |= {"herd": crowd, "gait": {"type": MOVES}}
    texts = {
        MOVES: graph.replace('"agent"', '"game"'),
        LAYER: animation(layer, model="", inputs={"base": {"type": "pose"}}),
        "brain.graph.toml": orders(hello={"type": "animation.play", "motion": "greet"}),
        "herd.graph.toml": toml("statechart", nodes={"walk": state()}),
        "main.scene.toml": toml("scene", nodes=nodes),
        "wirework.toml": 'scene = "main.scene.toml"',
    }
    for name, text in texts.items():
        (root / name).write_text(text, "utf-8")
    arm().save(root / "arm.glb")
    builder = Builder(root)
    yield builder.load(MOVES)
    builder.shelf.close()


@pytest.fixture
def client(load):
    with uncompiled():
        yield (client := Client(load))
        client.close()


def weights(client, source=MOVES):
    return client.graphs[source]["weights"]


def wires(client, source):
    return {tuple(each[:3]): round(each[3], 3) for each in weights(client, source)["wires"]}


def test_weights_playheads_and_numbers_are_the_chosen_characters(client):
    client.do("weigh", source=MOVES).do("choose", agent="hero").play(30)
    seen = weights(client)
    assert seen["character"] == "hero/hero_moves"
    assert (seen["nodes"]["still"], seen["nodes"]["bent"]) == (0.75, 0.25)
    assert seen["points"]["ease"][1:] == [[0.25, 0], [[0, 0, 0.75], [1, 0, 0.25]]]
    assert client.graphs[MOVES]["values"]["doubled"] == "0.5"
    assert client.debug["agent"]["graphs"][-1]["states"] == seen["playing"] == ["calm", "idle"]
    client.do("choose", agent="extra/extra_moves")  # which has no graph but its animator
    assert (client.debug["chosen"], weights(client)["nodes"]["bent"]) == ("extra", 0.75)
    assert client.graphs[MOVES]["values"]["inputs.pace"] == "0.75"
    client.do("choose", agent="herd/wits#2")
    assert weights(client)["playheads"]["stride"][0] == pytest.approx(0.5)
    assert weights(client)["character"] == "herd/gait#2"
    client.do("choose", agent="idler")
    assert weights(client) == {"character": "", "is_used": True}
    client.do("weigh", source="other.graph.toml")
    assert not weights(client, "other.graph.toml")["is_used"]


def test_a_subgraph_shows_its_fade_at_any_tick_of_the_past(client):
    client.do("choose", agent="hero").play(5).type('game.send("hello", to="hero")')
    client.play(45).do("weigh", source=LAYER)
    assert weights(client, LAYER)["nodes"] == {"wave": 1, "arms": 1}
    client.do("seek", tick=11)
    assert wires(client, LAYER) == {
        ("inputs.base", "arms", "calm"): 0.8,
        ("wave", "arms", "greet"): 0.2,
        ("arms", "outputs", ""): 1,
    }
    assert weights(client, LAYER)["playheads"]["wave"] == [pytest.approx(0.1), 1, [0.25]]
    outer = wires(client.do("weigh", source=MOVES), MOVES)
    assert (outer["ease", "over", ""], outer["over", "motions", "idle"]) == (0.8, 1)
    assert outer["bent", "ease", ""] == 0.2


def test_no_character_is_traced_unless_it_is_shown_or_watched(client, monkeypatch):
    traced, value = set(), trace.value

    def note(graph, *rest):
        if isinstance(graph, AnimationGraph):
            traced.add(graph.context._agent.name)
        value(graph, *rest)

    monkeypatch.setattr(trace, "value", note)
    assert MOVES not in client.play(2).graphs or "weights" not in client.graphs[MOVES]
    assert not traced
    client.do("weigh", source=MOVES).play(2)
    assert traced == {"extra/extra_moves"}
    client.do("weigh").do("choose", agent="hero")
    client.value("doubled", MOVES)
    assert client.play(1).value("doubled", MOVES) == "0.5"
