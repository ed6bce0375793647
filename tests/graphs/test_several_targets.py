from pathlib import Path

import pytest

from wirework.graphs import Document, GraphFile
from wirework.graphs.fragments import copy_nodes, paste_nodes, read_fragment

CHART = """\
kind = "statechart"
initial = ["left", "right"]  # both

[events]
split = { type = "float" }
unused = {}

[nodes.both]
type = "chart.parallel"
children = ["left", "right"]

[nodes.idle]
type = "chart.state"
entry = { to = ["gate.open", "left"] }
transitions = [{ on = "split", to = ["left", "right"] }, { on = "stay" }]

[nodes.gate]
type = "flow.gate"

[nodes.left]
type = "chart.state"

[nodes.right]
type = "chart.state"
"""


@pytest.fixture
def document():
    return Document("chart.graph.toml", CHART.encode())


def targets(document, node="idle"):
    return [each.get("to") for each in document.graph.nodes[node].keys["transitions"]]


def test_each_target_is_a_wire():
    wires = list(GraphFile(Path("chart"), CHART).wires())
    assert [(wire.node, wire.port, wire.end[2:]) for wire in wires] == [
        ("gate", "open", ("entry", "to", 0)),
        ("left", None, ("entry", "to", 1)),
        ("left", None, ("transitions", 0, "to", 0)),
        ("right", None, ("transitions", 0, "to", 1)),
    ]


def test_renaming_changes_one_name_and_no_other_byte(document):
    with document.edit("Rename") as edit:
        edit.rename_node("right", "wing")
        edit.rename_node("gate", "door")
    assert document.text == (
        CHART.replace("right", "wing").replace("gate.open", "door.open")
    ).replace("nodes.gate", "nodes.door")


def test_deleting_a_target_leaves_the_rest_until_none_is_left(document):
    with document.edit("Delete") as edit:
        edit.remove_node("left")
    assert targets(document) == [["right"], None]
    assert document.graph.settings == {"initial": ["right"]}
    with document.edit("Delete") as edit:
        edit.remove_node("right")
    assert targets(document) == [None]  # not left behind as a targetless transition
    assert document.graph.settings == {}


def test_a_copy_leads_to_the_copies_of_its_targets(document):
    fragment = read_fragment(copy_nodes(document.graph, ["idle", "left"]))
    with document.edit("Paste") as edit:
        paste_nodes(edit, fragment, (0, 0))
    assert targets(document, "idle_2") == [["left_2", "right"], None]
    assert targets(document) == [["left", "right"], None]


def test_pasting_elsewhere_drops_missing_targets_one_by_one_and_brings_events(document):
    other = Document.new("other.graph.toml", "statechart")
    with other.edit("Paste") as edit:
        paste_nodes(edit, read_fragment(copy_nodes(document.graph, ["idle", "left"])), (0, 0))
    assert other.graph.nodes["idle"].keys["entry"] == {"to": ["left"]}
    assert targets(other) == [["left", "right"], None]  # a transition stays, to be reported
    assert other.graph.events == {"split": {"type": "float"}}
