import pytest

from wirework.graphs import Document, EditError
from wirework.graphs.fragments import copy_nodes, paste_nodes, read_fragment

SOURCE = b"""\
kind = "function"

[inputs]
x = { type = "float" }
idle = 1.0

[variables]
gain = 2.0

# About a.
[nodes.a]
type = "pack.missing"
value = { from = "inputs.x" } # beside
other = { from = "idle" }

[nodes.b]
type = "math.expression"
expression = "idle * gain"
idle = { from = "a" }

[nodes.idle]
type = "math.add"

[layout]
a = [100, 50]
b = [300, 90]
"""


def pasted(into, text, corner=(0, 0)):
    document = Document("b.graph.toml", into)
    with document.edit("Paste") as edit:
        names = paste_nodes(edit, read_fragment(text), corner)
    return document, names


@pytest.fixture
def graph():
    return Document("a.graph.toml", SOURCE).graph


def test_pasted_nodes_bring_their_comments_wires_and_just_the_declarations_they_use(graph):
    document, _ = pasted(b'kind = "function"\n', copy_nodes(graph, "ab"), (10, 10))
    result = document.graph
    assert (list(result.inputs), list(result.variables)) == (["x"], ["gain"])
    assert result.nodes["a"].keys == {"value": {"from": "inputs.x"}}
    assert result.nodes["b"].keys == graph.nodes["b"].keys
    assert result.positions == {"a": (10, 10), "b": (210, 50)}
    assert "# About a." in document.text and "# beside" in document.text


def test_a_duplicate_gets_new_names_and_is_wired_like_the_original(graph):
    document, names = pasted(SOURCE, copy_nodes(graph, "ab", keep_sources=True))
    assert names == {"a": "a_2", "b": "b_2"}
    nodes = document.graph.nodes
    assert nodes["a_2"].keys == nodes["a"].keys and nodes["b_2"].keys["idle"] == {"from": "a_2"}
    assert document.graph.inputs == graph.inputs


def test_an_input_that_is_a_variable_here_is_read_from_there(graph):
    document, _ = pasted(b"variables.x = 1.0\n", copy_nodes(graph, "a"))
    assert document.graph.nodes["a"].keys["value"] == {"from": "variables.x"}
    assert not document.graph.inputs


@pytest.mark.parametrize(
    "mangle",
    [
        lambda text: f"Try this:\r\n```toml\r\n{text}```\r\nDoes it work?",
        lambda text: (
            text.replace(' "', " \u201c").replace('"', "\u201d").replace(" = ", "\u00a0= ")
        ),
        lambda text: "".join(f"    {line}\r\n" for line in text.splitlines()),
    ],
)
def test_text_survives_a_chat_window(graph, mangle):
    text = copy_nodes(graph, "ab")
    assert pasted(b"", mangle(text))[0].graph.nodes == pasted(b"", text)[0].graph.nodes


@pytest.mark.parametrize(
    "text", ["hello there", "a = 1", "nodes.a = 1", "format = 9", "a = " + "[" * 999]
)
def test_other_text_is_refused(text):
    with pytest.raises(EditError, match="the pasted text"):
        read_fragment(text)


def test_only_an_expression_nodes_formula_is_hidden_from_by_its_ports():
    text = b"""
    inputs = { speed = 1.0, gain = 2.0, d = 3.0 }
    nodes.walk = { type = "pack.walk", speed = { expr = "speed * 2" } }
    nodes.sum = { type = "math.expression", expression = "d + gain", d = 1, gain.expr = "gain" }
    """
    copied = read_fragment(copy_nodes(Document("a.graph.toml", text).graph, ["walk", "sum"]))
    assert list(copied.inputs) == ["speed", "gain"]


def test_control_to_a_missing_node_is_left_out_but_a_transition_stays():
    text = b"""
    [nodes.a]
    type = "chart.state"
    entry = [{ to = "gone" }]
    exit = [{ to = "gone" }, { to = "there" }]
    transitions = [{ on = "hit", to = "a_2" }]
    """
    copied = copy_nodes(Document("a.graph.toml", text).graph, ["a"])
    document, names = pasted(b'nodes.there.type = "flow.log"\nnodes.a.type = "chart.state"', copied)
    assert names == {"a": "a_3"}
    assert document.graph.nodes["a_3"].keys == {
        "exit": [{"to": "there"}],
        "transitions": [{"on": "hit", "to": "a_2"}],
    }
