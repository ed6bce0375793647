import dataclasses
import enum
import re
import tomllib
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wirework.compiler import load
from wirework.graphs import EditError, GraphBuilder, GraphError, expr, to
from wirework.runtime import Color, Quat, Vec3

README = Path(__file__).parents[2] / "README.md"
TYPED = """\ufeff# Mine.\r
format = 1\r
kind = "function"\r
future = [1,2]\r
\r
[nodes.odd]   # unknown\r
type = "gone.type"\r
size   = 1  # metres\r
"""


@pytest.fixture
def graph(tmp_path):
    return GraphBuilder.new(tmp_path / "new" / "a.graph.toml", "function")


def test_it_writes_the_file_that_a_person_would(graph):
    graph.set(doc="How hard a guard hits.")
    strength = graph.input("strength", "float", default=1.0)
    hit = graph.add("hit", "math.multiply", a=strength)
    graph.output("damage", hit)
    distance = graph.input("distance", "float")
    hit["b"] = graph.add("falloff", "math.expression", expression="1 / (1 + d * d)", d=distance)
    hit.place(240, 0.2)
    graph["falloff"].place(0, 0)
    typed = re.findall(r"```toml\n(.*?)```", README.read_text("utf-8"), re.DOTALL)[0]
    assert graph.text == f"{typed}\n[layout]\nfalloff = [0, 0]\nhit = [240, 0]\n"
    assert load(graph.save())()(strength=2.0, distance=1.0).damage == 1.0


def test_an_edit_keeps_all_other_bytes(tmp_path):
    (path := tmp_path / "a.graph.toml").write_bytes(TYPED.encode())
    graph = GraphBuilder.open(path)
    assert graph.save().read_bytes() == TYPED.encode()
    assert [(node.name, node.type, dict(node)) for node in graph] == [
        ("odd", "gone.type", {"size": 1})
    ]
    for size in (2, 1):
        graph["odd"]["size"] = size
        assert graph.save().read_bytes() == TYPED.replace("= 1  #", f"= {size}  #").encode()


def test_saving_replaces_only_what_it_has_seen(graph, tmp_path):
    path = graph.save()
    assert GraphBuilder.new(path, "function").save() == path
    path.write_text("kind = 'rules'")
    for target in (None, path):
        with pytest.raises(GraphError, match="overwrite=True"):
            graph.save(target)
    assert graph.save(tmp_path / "copy.graph.toml").read_text() == graph.text
    assert path.read_text() == "kind = 'rules'"
    assert graph.save(overwrite=True).read_text() == graph.text


def test_values_become_literals(graph):
    @dataclasses.dataclass
    class Stats:
        speed: float

    values = {
        "place": (Vec3(0.1, 2, 3), [0.1, 2, 3]),
        "tint": (Color(1, 0, 0, 0.5), [1, 0, 0, 0.5]),
        "turn": (Quat(0.8, 0, 0.6, 0), [0, 0.6, 0, 0.8]),
        "route": (np.arange(4).reshape(2, 2), [[0, 1], [2, 3]]),
        "on": (np.True_, True),
        "small": ([np.float32(0.1), np.float32([0.2, 1e-9])], [0.1, [0.2, 1e-9]]),
        "mood": (enum.Enum("Mood", "CALM").CALM, "CALM"),
        "model": (PureWindowsPath(r"assets\a b.glb"), "assets/a b.glb"),
        "stats": (Stats(2.0), {"speed": 2.0}),
        "name": ((expr("a + 1"), "b"), [{"expr": "a + 1"}, "b"]),
    }
    node = graph.add("n", "t", unset=None, **{key: each for key, (each, _) in values.items()})
    assert dict(node) == {key: written for key, (_, written) in values.items()}
    node["code"] = "a\nb\n"
    assert 'code = """\na\nb\n"""' in graph.text


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text(st.sampled_from("a\n\r\t\\\"'é# \0")), st.text(min_size=1, max_size=4))
def test_text_comes_back_as_it_was_given(text, key):
    graph = GraphBuilder.new("a.graph.toml", "function", doc=text)
    graph.add("n", "t", text=text)[f"_{key}"] = text
    data = tomllib.loads(graph.text)
    assert data["doc"] == text and data["nodes"]["n"] == {
        "type": "t",
        "text": text,
        f"_{key}": text,
    }


def test_wires_follow_renames_and_removals(graph):
    root = graph.add("root", "t")
    first = root.add("first", "t", then=to(["later", root], if_=graph.variable("v", "bool")))
    color = first.port("color")
    graph.set(initial=[first])
    first.rename("最初")
    later = root.add("later", "t", a=color, b=graph.input("x", "float"))
    data = tomllib.loads(graph.text)
    assert data["initial"] == ["最初"] and root["children"] == ["最初", "later"]
    assert first["then"] == {"if": {"from": "variables.v"}, "to": ["later", "root"]}
    assert graph["最初"] is first and later["a"] == {"from": "最初.color"}
    first.remove()
    graph.undeclare("x", "inputs")
    assert dict(later) == {} and "最初" not in graph.text and "最初" not in graph
    with pytest.raises(EditError, match="has been removed"):
        later["a"] = color


def test_declaring_again_keeps_the_other_keys(graph):
    graph.input("x", "int", doc="Mine.")
    graph.output("y", graph.input("x", "float", default=2), doc="Twice.")
    graph.output("y", expr("x * 2"))
    data = tomllib.loads(graph.text)
    assert data["inputs"] == {"x": {"type": "float", "doc": "Mine.", "default": 2}}
    assert data["outputs"] == {"y": {"doc": "Twice.", "expr": "x * 2"}}


def test_each_transition_has_its_own_line(graph):
    state = graph.add("a", "t", transitions=[to("b")], route=[[0, 1], [2, 3]])
    assert 'transitions = [{ to = "b" }]\n' in graph.text
    state.append("transitions", to("c"))
    graph.add("b", "t", transitions=state["transitions"])
    assert graph.text.count('[\n    { to = "b" },\n    { to = "c" },\n]\n') == 2
    assert "route = [[0, 1], [2, 3]]\n" in graph.text


def test_lines_of_text_outlast_later_edits(graph):
    first, second, third = (graph.add(name, "t", doc=f"{name}\n.") for name in "abc")
    second["doc"], third["doc"] = "One.", None
    first.rename("z")
    assert 'doc = """\na\n."""' in graph.text
    assert [node.get("doc") for node in graph.get("nodes").values()] == ["a\n.", "One.", None]


def test_it_reads_what_it_has_set_and_loses_nothing_silently(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = GraphBuilder.new("a.graph.toml", "function")
    graph.variable("health", default=1.0)
    assert (graph.get("kind"), graph.get("doc")) == ("function", None)
    assert graph.get("variables") == {"health": {"default": 1.0}}
    with pytest.raises(AttributeError):
        graph.add("n", "t").speed = 2
    monkeypatch.chdir(tmp_path.parent)
    assert graph.save() == tmp_path / "a.graph.toml"


def another():
    return GraphBuilder.new("b.graph.toml", "function").add("n", "t")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: g.add("node", "t"), "already a node"),
        (lambda g: g.add("a.b", "t"), "can't be blank, or have"),
        (lambda g: g.add("a", "t", b=1, c={1, 2}), "can't be written"),
        (lambda g: g.add("a", "t", b=[None]), "can't be written"),
        (lambda g: g.add("a", "t", b=1 << 64), "64 bits"),
        (lambda g: g.add("a", "t", b=another()), "another graph"),
        (lambda g: g.add("a", "t", bypass="yes"), "true or false"),
        (lambda g: g.add("a", "t", type="u"), "reserved"),
        (lambda g: g["node"].add("a", "t", b=b"bytes"), "can't be written"),
        (lambda g: g["node"].append("doc", "more"), "reserved"),
        (lambda g: g["node"].rename("inputs"), "own inputs"),
        (lambda g: g["nod"], "Did you mean 'node'"),
        (lambda g: g.variable("x", "int"), "already declared"),
        (lambda g: g.input("y", float), 'such as "float"'),
        (lambda g: g.add("a", "t", b="\udce9.glb"), "UTF-8"),
        (lambda g: g.save("a.toml"), "must end in"),
        (lambda g: g.output("y", "node"), "needs a node"),
        (lambda g: g.undeclare("node", "nodes"), "not declared"),
        (lambda g: g.set(doc="New.", nodes={}), "not a setting"),
        (lambda g: GraphBuilder.new("a.toml", "function"), r"must end in \.graph\.toml"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(graph, call, message):
    graph.add("node", "t", a=graph.input("x", "int"))
    before = graph.text
    with pytest.raises(EditError, match=message):
        call(graph)
    assert graph.text == before and [node.name for node in graph] == ["node"]
